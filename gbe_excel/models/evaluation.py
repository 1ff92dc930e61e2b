"""How far off each method is on ratings that it has not seen, and what that means for the reader."""

from dataclasses import dataclass

import numpy as np

from gbe_excel.core.nouns import Nouns
from gbe_excel.core.ratings import Floats, Ratings
from gbe_excel.models.base import Progress
from gbe_excel.models.baseline import Baseline
from gbe_excel.models.damping import best_damping
from gbe_excel.models.folds import check_sets
from gbe_excel.models.personalized import Personalized
from gbe_excel.models.ranking import student_t
from gbe_excel.models.regularized import Regularized, rating_unit
from gbe_excel.models.taste.fit import Fit
from gbe_excel.models.taste.training import Rehearsal

FEWEST_RATINGS = 10
# The rows of every table of errors, simplest method first.
_NAMES = ("Global mean", "Textbook estimate", "Best damping", "Regularized", "Personalized")
MEAN, TEXTBOOK, DAMPED, REGULARIZED, PERSONALIZED = range(len(_NAMES))
_FLOAT_NOISE = 1e-12
_IMMATERIAL = 0.002  # a gain under this share of the ratings' standard deviation is no reason to switch


@dataclass(frozen=True)
class Score:
    method: str
    rmse: float
    gain: float  # the textbook estimate's RMSE minus this one
    gain_margin: float  # half the width of the 95% interval of that paired difference


@dataclass(frozen=True)
class Evaluation:
    scores: tuple[Score, ...]  # in the order of `_NAMES`; the last only where taste was found
    procedure: str
    held_out: int
    best_damping: tuple[float, float]  # chosen on all ratings; its score comes from choices on fewer
    personalized_wins: bool  # taste was found, and measurably beats the textbook estimate
    verdict: str  # which estimate to trust, and why
    summary: str  # one sentence: how far off an estimate typically is, and which picks to trust


def assess(
    ratings: Ratings, nouns: Nouns, progress: Progress | None = None
) -> tuple[Evaluation | None, Personalized]:
    """Fit the personalized method, and score every method on the ratings that this fit put aside.

    There is no evaluation when the ratings are too few to hold any out.
    """
    model = Personalized(ratings, progress)
    if len(ratings) < FEWEST_RATINGS:
        return None, model
    rehearsals = model.rehearsals or _rehearsals_without_taste(ratings)
    errors = np.hstack([_errors(rehearsal) for rehearsal in rehearsals])[: PERSONALIZED + model.has_taste]
    scores = tuple(
        Score(name, _rmse(row), *_gain(row, errors[TEXTBOOK]))
        for name, row in zip(_NAMES, errors, strict=False)
    )
    damping, unit = best_damping(ratings), rating_unit(ratings)
    choice = _choice(errors, unit)
    places = max(2 - int(np.floor(np.log10(3 * unit))), 0)
    misses = [f"{score.rmse:,.{places}f}" for score in scores]
    beats_mean = _beats(errors[choice], errors[MEAN], unit)
    verdict, summary = _advice(choice, beats_mean, misses, damping, nouns)
    if len(ratings) == len(ratings.critics) * len(ratings.movies):
        summary = f"There is no blank to fill. An estimate would typically be off by {misses[TEXTBOOK]}."
    held_out = errors.shape[1]
    procedure = _procedure(len(rehearsals), held_out)
    return Evaluation(scores, procedure, held_out, damping, choice == PERSONALIZED, verdict, summary), model


def _rehearsals_without_taste(ratings: Ratings) -> list[Rehearsal]:
    fits = [(held, Regularized(ratings.subset(~held))) for held in check_sets(len(ratings))]
    return [Rehearsal(ratings.subset(held), plain, Fit.without_taste(plain)) for held, plain in fits]


def _procedure(turns: int, held_out: int) -> str:
    in_turns = f", in {turns} turns" if turns > 1 else ""
    return (
        f"{held_out:,} ratings, drawn at random, were hidden{in_turns}. "
        "Each method was fitted to the others, and its estimates were compared with the hidden ratings."
    )


def _errors(rehearsal: Rehearsal) -> Floats:
    """Methods × hidden ratings: estimate minus rating."""
    hidden, known = rehearsal.hidden, rehearsal.plain.ratings
    models = Baseline(known), Baseline(known, *best_damping(known)), rehearsal.plain, rehearsal.fit
    estimates = [model.estimate(hidden.critic_codes, hidden.movie_codes) for model in models]
    return known.scale.limit(np.array([np.full(len(hidden), known.mean), *estimates])) - hidden.values


def _rmse(errors: Floats) -> float:
    return float(np.sqrt(np.square(errors).mean()))


def _gain(errors: Floats, rival: Floats) -> tuple[float, float]:
    """The rival's RMSE minus this one, and half the width of its 95% interval.

    RMSE_a − RMSE_b = mean(a² − b²) / (RMSE_a + RMSE_b), so the interval is that of a paired mean.
    """
    own_rmse, rival_rmse, count = _rmse(errors), _rmse(rival), len(errors)
    margin = student_t(count - 1) * float(np.std(np.square(rival) - np.square(errors), ddof=1)) / count**0.5
    return rival_rmse - own_rmse, max(margin / (own_rmse + rival_rmse or 1.0), _FLOAT_NOISE * rival_rmse)


def _beats(errors: Floats, rival: Floats, unit: float) -> bool:
    gain, margin = _gain(errors, rival)
    return gain > max(margin, _IMMATERIAL * unit)


def _choice(errors: Floats, unit: float) -> int:
    """The most accurate method that measurably beats the textbook estimate, or else that estimate.

    The regularized method is only a yardstick here: a run offers none of its estimates.
    """
    offered = [method for method in (DAMPED, PERSONALIZED) if method < len(errors)]
    better = [method for method in offered if _beats(errors[method], errors[TEXTBOOK], unit)]
    return min(better, key=lambda method: _rmse(errors[method]), default=TEXTBOOK)


def _advice(
    choice: int, beats_mean: bool, misses: list[str], damping: tuple[float, float], nouns: Nouns
) -> tuple[str, str]:
    """The verdict and the summary. `misses` has each method's RMSE as text."""
    critic, movie = nouns.critic, nouns.movie
    usual = f"An estimate is typically off by {misses[TEXTBOOK]}"
    setting = f"{critic.one} damping to {damping[0]:g} and {movie.one} damping to {damping[1]:g}"
    if choice == PERSONALIZED:
        return (
            f"Trust the personalized estimates: {critic.many} here differ in taste. Those estimates are "
            f"typically off by {misses[choice]}, and the textbook ones by {misses[TEXTBOOK]}.",
            f"Trust the personalized picks: their estimates are typically off by {misses[choice]}, "
            f"against {misses[TEXTBOOK]} for the textbook ones.",
        )
    if not beats_mean:
        damped = f" Setting {setting} brings that to {misses[choice]}." if choice == DAMPED else ""
        return (
            f"Treat the estimates as rough. They are typically off by {misses[TEXTBOOK]}.{damped} That is "
            f"not clearly better than guessing the overall average every time (off by {misses[MEAN]}).",
            f"{usual}, not clearly better than guessing the overall average, so take the picks as hints.",
        )
    if choice == DAMPED:
        return (
            f"Set {setting}, so that a few ratings count for less. Estimates are then typically off by "
            f"{misses[choice]}, against {misses[TEXTBOOK]} with no damping.",
            f"{usual} with no damping; for picks to trust, set {setting} (off by {misses[choice]}).",
        )
    return (
        f"The textbook estimates will do. They are typically off by {misses[TEXTBOOK]}, while guessing the "
        f"overall average every time is off by {misses[MEAN]}.",
        f"{usual}, and the textbook picks will do.",
    )
