"""How far off each method is on ratings that it has not seen."""

from dataclasses import dataclass

import numpy as np

from gbe_excel.core.ratings import Flags, Floats, Ratings
from gbe_excel.models.base import Progress, portion
from gbe_excel.models.baseline import Baseline
from gbe_excel.models.damping import best_damping
from gbe_excel.models.folds import folds
from gbe_excel.models.personalized import Personalized
from gbe_excel.models.regularized import rating_unit

FEWEST_RATINGS = 10
_TEN_FOLDS_BELOW, _FIVE_FOLDS_BELOW = 100, 10_000
# The rows of every table of errors, simplest method first.
_NAMES = ("Global mean", "Textbook estimate", "Best damping", "Regularized", "Personalized")
_MEAN, _TEXTBOOK, _DAMPED, _REGULARIZED, _PERSONALIZED = range(len(_NAMES))
_IMMATERIAL = 0.002  # a gain under this share of the ratings' standard deviation is no reason to switch


@dataclass(frozen=True)
class Score:
    method: str
    rmse: float
    mae: float
    gain: float  # the textbook estimate's RMSE minus this one
    gain_margin: float  # half the width of the 95% interval of that paired difference


@dataclass(frozen=True)
class Evaluation:
    scores: tuple[Score, ...]  # global mean, textbook, best damping, regularized, personalized
    procedure: str
    held_out: int
    best_damping: tuple[
        float, float
    ]  # chosen on all ratings; its score comes from choices without the held-out
    range_coverage: float  # the share of held-out ratings inside the personalized 80% range
    verdict: str


def evaluate(ratings: Ratings, progress: Progress | None = None) -> Evaluation | None:
    """Score every method on held-out ratings, or return None if there are too few to hold any out."""
    if len(ratings) < FEWEST_RATINGS:
        return None
    held_sets, procedure = _plan(len(ratings))
    step = 1 / len(held_sets)
    outcomes = [
        _hold_out(ratings, held, portion(progress, done * step, step)) for done, held in enumerate(held_sets)
    ]
    errors, covered = (np.concatenate(parts, axis=-1) for parts in zip(*outcomes, strict=True))
    scores = tuple(
        Score(name, _rmse(row), float(np.abs(row).mean()), *_gain(row, errors[_TEXTBOOK]))
        for name, row in zip(_NAMES, errors, strict=True)
    )
    damping = best_damping(Baseline(ratings))
    verdict = _verdict(errors, scores, damping, rating_unit(ratings))
    return Evaluation(scores, procedure, len(covered), damping, float(covered.mean()), verdict)


def _plan(count: int) -> tuple[list[Flags], str]:
    if count >= _FIVE_FOLDS_BELOW:
        return (
            folds(count, 5, taken=1, seed=0),
            "A random fifth of the ratings was hidden and predicted by methods fitted and tuned on the rest.",
        )
    parts = 10 if count < _TEN_FOLDS_BELOW else 5
    return (
        folds(count, parts, taken=parts, seed=0),
        f"The ratings were dealt at random into {parts} groups; each group in turn was hidden "
        "and predicted by methods fitted and tuned on the rest.",
    )


def _hold_out(ratings: Ratings, held: Flags, progress: Progress) -> tuple[Floats, Flags]:
    """Methods × held-out ratings: estimate minus rating. And whether each rating lay in its range."""
    known, hidden = ratings.subset(~held), ratings.subset(held)
    pairs = hidden.critic_codes, hidden.movie_codes
    personalized, textbook = Personalized(known, progress), Baseline(known)
    models = textbook, Baseline(known, *best_damping(textbook)), personalized.regularized, personalized
    estimates = np.array([np.full(len(hidden), known.mean), *(model.estimate(*pairs) for model in models)])
    low, high = personalized.interval(*pairs)
    return ratings.scale.limit(estimates) - hidden.values, (low <= hidden.values) & (hidden.values <= high)


def _rmse(errors: Floats) -> float:
    return float(np.sqrt(np.square(errors).mean()))


def _gain(errors: Floats, rival: Floats) -> tuple[float, float]:
    """The rival's RMSE minus this one, and half the width of its 95% interval.

    RMSE_a − RMSE_b = mean(a² − b²) / (RMSE_a + RMSE_b), so the interval is that of a paired mean.
    """
    own_rmse, rival_rmse, count = _rmse(errors), _rmse(rival), len(errors)
    student_t = 1.96 + 2.5 / (count - 1)  # within 2% of the exact quantile from ten ratings up
    margin = student_t * float(np.std(np.square(rival) - np.square(errors), ddof=1)) / count**0.5
    return rival_rmse - own_rmse, margin / (own_rmse + rival_rmse or 1.0)


def _verdict(errors: Floats, scores: tuple[Score, ...], damping: tuple[float, float], unit: float) -> str:
    """Name the simplest method that clearly beats the textbook estimate and is not clearly beaten itself."""

    def beats(method: int, rival: int) -> bool:
        gain, margin = _gain(errors[method], errors[rival])
        return gain > max(margin, _IMMATERIAL * unit)

    def off_by(method: int) -> str:
        return f"{scores[method].rmse:,.{max(2 - int(np.floor(np.log10(3 * unit))), 0)}f}"

    methods = range(len(scores))
    unbeaten = [method for method in methods if not any(beats(rival, method) for rival in methods)]
    better = [method for method in unbeaten if beats(method, _TEXTBOOK)]
    opening = f"A textbook prediction is typically off by {off_by(_TEXTBOOK)} (RMSE)"
    if not better:
        if _TEXTBOOK not in unbeaten:
            return f"{opening}; other methods do better, but these ratings can't tell which is best."
        if _MEAN in unbeaten:
            return f"{opening}, and these ratings can't tell it from the other methods or the global mean."
        return f"{opening}, and these ratings can't tell it from the better-fitted methods, so it will do."
    choice = better[0]
    if choice == _MEAN:
        return f"{opening}, and no method clearly beats the global mean, which is off by {off_by(_MEAN)}."
    advice = {
        _DAMPED: f"set critic damping to {damping[0]:g} and movie damping to {damping[1]:g}",
        _REGULARIZED: "trust the regularized or the personalized estimate",
        _PERSONALIZED: "trust the personalized estimate",
    }
    return f"{opening}; {advice[choice]}, which does measurably better at {off_by(choice)}."
