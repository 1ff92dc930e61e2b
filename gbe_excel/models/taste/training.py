"""The whole fit: learn taste on most ratings, and keep only as much as the others confirm.

A check set, put aside at first, decides when to stop, how far to trust each part of the estimate, and how
wide the ranges are. It then joins the last sweeps, so that no rating is wasted.
"""

from typing import NamedTuple

from gbe_excel.core.ratings import Ratings
from gbe_excel.models.base import Progress, portion
from gbe_excel.models.folds import FEWEST_FOR_TASTE, check_sets
from gbe_excel.models.regularized import Regularized
from gbe_excel.models.taste.fit import Fit
from gbe_excel.models.taste.habits import viewing_habits
from gbe_excel.models.taste.trial import Trial
from gbe_excel.models.taste.trust import NORMAL_MULTIPLIER, judge

_CHECKING = 0.8  # the share of the work that comes before the check set is taken in


class Rehearsal(NamedTuple):
    """The methods as they stood without one check set, so that it can test them with no further fit."""

    hidden: Ratings
    plain: Regularized
    fit: Fit


class Taste(NamedTuple):
    fit: Fit
    range_multiplier: float
    rehearsals: list[Rehearsal]  # none for a table too small to show taste


def learn_taste(plain: Regularized, progress: Progress) -> Taste:
    """Improve on the regularized biases where the ratings allow, and otherwise return them as they are."""
    ratings = plain.ratings
    if len(ratings) < FEWEST_FOR_TASTE:
        return Taste(Fit.without_taste(plain), NORMAL_MULTIPLIER, [])
    habits = viewing_habits(ratings)
    trials = [Trial(ratings, habits, check) for check in check_sets(len(ratings))]
    step = _CHECKING / len(trials)
    for done, trial in enumerate(trials):
        trial.sweep_while_it_helps(portion(progress, done * step, step))
    trust, multiplier = judge([trial.checks() for trial in trials], ratings)
    rehearsals = [Rehearsal(trial.hidden, trial.plain, trial.blend(trial.plain, trust)) for trial in trials]
    if any(trust):
        trials[-1].take_in_check_set(portion(progress, _CHECKING, (1 - _CHECKING) / 2))
    return Taste(trials[-1].blend(plain, trust), multiplier, rehearsals)
