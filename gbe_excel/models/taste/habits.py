"""What the choice of movies says, before any rating is read.

Critics who watch the same movies tend to agree, and so do movies with the same audience. The strongest
singular vectors of the who-rated-what matrix give each critic and movie a place among the others.
"""

from typing import NamedTuple

import numpy as np

from gbe_excel.core.ratings import Ratings
from gbe_excel.models.taste.algebra import principal_axes, ridge, singular_vectors
from gbe_excel.models.taste.pairs import Pairs, Singles

_AXES = 64
_BUSY_DISCOUNT = 0.3  # a pair counts (critic's ratings × movie's ratings) to the minus this power
_COUNT_WEIGHT = 0.5  # of the number of ratings, beside habits of length 1
_NEIGHBOUR_STRENGTH = np.full(1, 8, np.float32)
_ROUNDING = 1e-6


class Habits(NamedTuple):
    """Those of every critic, or of every movie, that has a rating."""

    pairs: Pairs  # with this side as its rows
    vectors: Singles  # centred, on orthogonal axes, and of length 1 on average
    features: Singles  # orthogonal columns from which bias and factors are guessed: 1, habits and count


def viewing_habits(ratings: Ratings) -> tuple[Habits, Habits]:
    """The critics' and the movies'."""
    critics, movies = np.cumsum(ratings.critic_counts > 0), np.cumsum(ratings.movie_counts > 0)
    pairs = Pairs(
        critics[ratings.critic_codes] - 1, movies[ratings.movie_codes] - 1, (critics[-1], movies[-1])
    )
    busyness = pairs.row_counts[pairs.rows] * pairs.column_counts[pairs.columns]
    rows, columns = singular_vectors(pairs.matrix(busyness.astype(np.float32) ** -_BUSY_DISCOUNT), _AXES)
    return _habits(pairs, _standardized(rows)), _habits(pairs.flipped(), _standardized(columns))


def _habits(pairs: Pairs, vectors: Singles) -> Habits:
    log_counts = _standardized(np.log1p(pairs.row_counts, dtype=np.float32)[:, None])
    varying = _standardized(np.hstack([vectors, _COUNT_WEIGHT * log_counts]))
    return Habits(pairs, vectors, np.hstack([np.ones((len(vectors), 1), np.float32), varying]))


def neighbour_factors(
    pairs: Pairs, column_habits: Singles, errors: Singles, weights: Singles
) -> tuple[Singles, Singles]:
    """Row and column factors that explain each row's remaining errors by the habits of its columns.

    With movies as rows: critics who watch what you watch liked this more than expected. Such effects are
    too many and too faint for the factorization to find one by one, but they add up.
    """
    directions = column_habits / np.maximum(np.linalg.norm(column_habits, axis=1, keepdims=True), _ROUNDING)
    return ridge(pairs, directions, errors, weights, _NEIGHBOUR_STRENGTH), directions


def _standardized(points: Singles) -> Singles:
    # Where everyone rated everything, all points coincide, and centring leaves only rounding error.
    floor = _ROUNDING * float(np.square(points).sum())
    axes = principal_axes((points - points.mean(axis=0, dtype=np.float64)).astype(np.float32), floor)
    scaled: Singles = axes / (float(np.square(axes).sum() / len(axes)) ** 0.5 or 1.0)
    return scaled
