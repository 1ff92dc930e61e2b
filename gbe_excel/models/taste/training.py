"""The whole fit: learn taste on most ratings, and keep only as much as the others confirm.

A check set, put aside at first, decides when to stop, how far to trust each part of the estimate, and how
wide the ranges are. It then joins the last sweeps, so that no rating is wasted.
"""

from typing import NamedTuple

import numpy as np

from gbe_excel.core.ratings import Flags, Ratings
from gbe_excel.models.base import Progress, portion
from gbe_excel.models.folds import folds
from gbe_excel.models.regularized import Regularized
from gbe_excel.models.taste.trial import Terms, Trial
from gbe_excel.models.taste.trust import NORMAL_MULTIPLIER, judge

_FEWEST_RATINGS = 80  # with fewer, what looks like taste is too often luck
_AMPLE_CHECKS, _MOST_CHECKS = 1_000, 50_000
_CHECKING = 0.8  # the share of the work that comes before the check set is taken in


class Taste(NamedTuple):
    critics: Terms
    movies: Terms
    range_multiplier: float


def learn_taste(plain: Regularized, progress: Progress) -> Taste:
    """Improve on the regularized biases where the ratings allow, and otherwise return them as they are."""
    ratings = plain.ratings
    critics = Terms(plain.critic_bias, np.zeros((len(ratings.critics), 0)), plain.critic_variance)
    movies = Terms(plain.movie_bias, np.zeros((len(ratings.movies), 0)), plain.movie_variance)
    if len(ratings) < _FEWEST_RATINGS:
        return Taste(critics, movies, NORMAL_MULTIPLIER)
    check_sets, checks = _check_sets(ratings), []
    step = _CHECKING / len(check_sets)
    for done, check in enumerate(check_sets):
        trial = Trial(ratings, check)
        trial.sweep_while_it_helps(portion(progress, done * step, step))
        checks.append(trial.checks())
    trust, multiplier = judge(checks, ratings)
    if any(trust):
        trial.take_in_check_set(portion(progress, _CHECKING, (1 - _CHECKING) / 2))
        critics, movies = trial.blend(plain, trust)
    return Taste(critics, movies, multiplier)


def _check_sets(ratings: Ratings) -> list[Flags]:
    """A tenth of a large table. Of a small one, as many fifths in turn as it takes to have enough checks."""
    count = len(ratings)
    if count >= 10 * _AMPLE_CHECKS:
        return folds(count, max(10, count // _MOST_CHECKS), taken=1, seed=1)
    return folds(count, 5, taken=min(-(-5 * _AMPLE_CHECKS // count), 5), seed=1)
