"""The two dampings that give the textbook estimate its lowest leave-one-out error.

Leaving a rating out needs no refit: take it off each total, and 1 off each count.
"""

import numpy as np

from gbe_excel.core.ratings import Codes, Floats, Ratings

CANDIDATES = (0, 1, 2, 3, 5, 7, 10, 15, 25, 50, 100, 250)
_MOST_SCORED = 20_000  # the biases rest on every rating, but this many are enough to compare dampings


def best_damping(ratings: Ratings) -> tuple[float, float]:
    """Critic and movie damping. Of equally good pairs, the least damped is chosen."""
    critic, movie = divmod(int(np.argmin(left_out_losses(ratings))), len(CANDIDATES))
    return float(CANDIDATES[critic]), float(CANDIDATES[movie])


def left_out_losses(ratings: Ratings) -> Floats:
    """The mean squared leave-one-out error for each critic damping × each movie damping."""
    rows = np.linspace(0, len(ratings) - 1, min(len(ratings), _MOST_SCORED)).round().astype(np.intp)
    values = ratings.values[rows]
    mean = (ratings.values.sum() - values) / (len(ratings) - 1)

    def biases(codes: Codes, counts: Codes) -> Floats:
        others = counts[codes[rows]] - 1
        surplus = np.bincount(codes, ratings.values)[codes[rows]] - values - others * mean
        damped: Floats = np.where(others > 0, surplus, 0) / np.add.outer(CANDIDATES, np.maximum(others, 1))
        return damped

    movie_biases = biases(ratings.movie_codes, ratings.movie_counts)
    losses = np.empty((len(CANDIDATES), len(CANDIDATES)))
    for row, with_critic in enumerate(mean + biases(ratings.critic_codes, ratings.critic_counts)):
        errors = ratings.scale.limit(with_critic + movie_biases)
        errors -= values
        losses[row] = np.vecdot(errors, errors)
    return losses / len(rows)
