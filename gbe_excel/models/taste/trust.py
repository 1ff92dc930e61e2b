"""How much of a fit to believe, judged on ratings that it has not seen."""

from typing import NamedTuple

import numpy as np

from gbe_excel.core.ratings import Floats, Ratings

COVERAGE = 0.8
NORMAL_MULTIPLIER = 1.2816  # ± this many standard deviations hold 80% of a normal distribution
_MULTIPLIER_DOUBT = 30  # check ratings it takes to move the multiplier half-way to what they show
# A squared t statistic that luck alone seldom reaches. It is higher when ratings take turns in the check
# set, because a chance pattern among them is then counted from both ends.
_CHANCE, _CHANCE_IN_TURNS = 4.0, 13.0


class Trust(NamedTuple):
    """The weight of each part that is added to the regularized biases; 0 where it is not borne out."""

    factorization: float
    similar_movies: float
    similar_critics: float


class Checks(NamedTuple):
    """What a fit says of each rating in its check set."""

    values: Floats
    plain_errors: Floats  # the rating minus the estimate of the regularized biases
    parts: Floats  # a row for each part, in the order of `Trust`: what it would add to that estimate
    plain_variances: Floats
    fitted_variances: Floats


def judge(check_sets: list[Checks], ratings: Ratings) -> tuple[Trust, float]:
    """How far each part is borne out, and the multiplier with which ranges cover 80% of the check ratings."""
    checks = Checks(*(np.concatenate(field, axis=-1) for field in zip(*check_sets, strict=True)))
    errors, weights = checks.plain_errors, []
    chance = _CHANCE + (_CHANCE_IN_TURNS - _CHANCE) * len(errors) / len(ratings)
    for part in checks.parts:
        weights.append(_confirmed_weight(part, errors, chance))
        errors = errors - weights[-1] * part
    trust = Trust(*weights)
    variances = checks.plain_variances + trust.factorization * (
        checks.fitted_variances - checks.plain_variances
    )
    # A range is limited to the scale, so an estimate beyond an end covers a rating at that end.
    misses = np.abs(ratings.scale.limit(checks.values - errors) - checks.values)
    shown = float(np.sort(misses / np.sqrt(variances))[int(COVERAGE * len(misses))])
    return trust, shown + (NORMAL_MULTIPLIER - shown) * _MULTIPLIER_DOUBT / (len(errors) + _MULTIPLIER_DOUBT)


def _confirmed_weight(part: Floats, errors: Floats, chance: float) -> float:
    """The slope of `errors` on `part`, at most 1, and faded smoothly to 0 where it could be luck."""
    agreement, size = float(part @ errors), float(part @ part)
    if agreement <= 0:
        return 0.0
    explained = agreement**2 / size
    unexplained = max(float(errors @ errors) - explained, 0.0) / (len(errors) - 1)
    return min(agreement / size, 1.0) * max(1 - (chance * unexplained / explained) ** 2, 0.0)
