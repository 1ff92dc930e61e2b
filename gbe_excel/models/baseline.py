"""The textbook Global Baseline Estimate: μ + b_u + b_i, each bias taken separately from μ."""

import numpy as np

from gbe_excel.core.ratings import Codes, Floats, Ratings
from gbe_excel.models.base import Model


class Baseline(Model):
    def __init__(self, ratings: Ratings, critic_damping: float = 0.0, movie_damping: float = 0.0) -> None:
        self.critic_damping, self.movie_damping = critic_damping, movie_damping
        self.critic_totals = _totals(ratings.critic_codes, ratings.values, len(ratings.critics))
        self.movie_totals = _totals(ratings.movie_codes, ratings.values, len(ratings.movies))
        super().__init__(
            ratings,
            ratings.mean,
            _damped_bias(self.critic_totals, ratings.critic_counts, ratings.mean, critic_damping),
            _damped_bias(self.movie_totals, ratings.movie_counts, ratings.mean, movie_damping),
        )


def _totals(codes: Codes, values: Floats, size: int) -> Floats:
    return np.bincount(codes, values, size).astype(np.float64)


def _damped_bias(totals: Floats, counts: Codes, mean: float, damping: float) -> Floats:
    """Σ(rating − μ) / (count + λ), and 0 without ratings.

    Written as (average − μ) × weight so that equal averages give exactly equal biases when λ is 0.
    """
    at_least_one = np.maximum(counts, 1)
    weight = at_least_one / (at_least_one + damping)
    return np.where(counts > 0, (totals / at_least_one - mean) * weight, 0.0)
