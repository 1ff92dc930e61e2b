"""Top-ten lists against the hidden ratings: how many liked ones they find, and how their picks were rated."""

import numpy as np

from gbe_excel.models import fit_method
from tests.models.tables import every_pair

PICKS = 10
PENALTIES = (50, 100, 200, 400)
ATTENTION = 1 / np.log2(np.arange(PICKS) + 2)


def ease(chosen, penalty):
    """Steck's EASE (2019), through the critics × critics matrix. Exact for the pairs not in `chosen`."""
    chosen = chosen.astype(np.float32)
    gram = chosen @ chosen.T
    solved = np.linalg.solve(gram + penalty * np.eye(len(gram), dtype=np.float32), chosen)
    return gram @ solved / (1 - (chosen * solved).sum(axis=0))


def judged(picks, later, liked):
    """nDCG@10 over the critics with a hidden liked rating, and the mean hidden rating of all picks."""
    ratings = np.where(picks >= 0, np.take_along_axis(later, picks, axis=1), np.nan)
    hits = np.minimum((later >= liked).sum(axis=1), PICKS)
    gains = (ratings >= liked)[hits > 0] @ ATTENTION / np.cumsum(ATTENTION)[hits[hits > 0] - 1]
    return gains.mean(), np.nanmean(ratings)


def compare(known, hidden):
    """Each method's two figures, and whether ours weighed the chance of choosing."""
    grid, later = known.grid(), hidden.grid()
    liked = 0.8 * known.scale.high  # 4 of 5 stars
    model = fit_method(known, "personalized")

    def by(scores):
        scores = np.where(np.isnan(grid), scores, -np.inf)
        best = np.argsort(-scores, axis=1, kind="stable")[:, :PICKS]
        return judged(np.where(np.take_along_axis(scores, best, axis=1) > -np.inf, best, -1), later, liked)

    estimates = np.where(known.movie_counts >= model.fewest, model.estimate(*every_pair(known)), -np.inf)
    return {
        "Most liked overall": by((grid >= liked).sum(axis=0)),
        "EASE on the upper half of the scale": max(
            by(ease(grid > known.scale.high / 2, p)) for p in PENALTIES
        ),
        "EASE on the liked ratings": max(by(ease(grid >= liked, p)) for p in PENALTIES),
        "Personalized estimate alone": by(estimates),
        "`personalized` picks": judged(model.top_picks(PICKS), later, liked),
    }, model.weighs_choice


def pick_rows(splits):
    """`splits` has a list of (known, hidden) for each data set."""
    results = [[compare(*pair) for pair in pairs] for pairs in splits]
    for method in results[0][0][0]:
        means = [np.mean([figures[method] for figures, _ in runs], axis=0) for runs in results]
        yield method, [f"{ndcg:.3f} / {rating:.2f}" for ndcg, rating in means]
    yield "Splits that weighed choice", [f"{sum(on for _, on in runs)} of {len(runs)}" for runs in results]
