"""The textbook Global Baseline Estimate: μ + b_u + b_i, each bias taken separately from μ."""

from typing import NamedTuple

import numpy as np

from gbe_excel.core.ratings import Codes, Floats, Ratings
from gbe_excel.models.base import Model


class LeftOut(NamedTuple):
    """For each rating, in the order of `Ratings`: what the other ratings alone would have said."""

    mean: Floats
    critic_bias: Floats
    movie_bias: Floats
    estimate: Floats  # limited to the scale


class Baseline(Model):
    def __init__(self, ratings: Ratings, critic_damping: float = 0.0, movie_damping: float = 0.0) -> None:
        self.critic_damping, self.movie_damping = critic_damping, movie_damping
        self.critic_totals = _totals(ratings.critic_codes, ratings.values, len(ratings.critics))
        self.movie_totals = _totals(ratings.movie_codes, ratings.values, len(ratings.movies))
        super().__init__(
            ratings,
            ratings.mean,
            damped_bias(self.critic_totals, ratings.critic_counts, ratings.mean, critic_damping),
            damped_bias(self.movie_totals, ratings.movie_counts, ratings.mean, movie_damping),
        )

    def leave_one_out(self, rows: Codes | None = None, damping: tuple[float, float] | None = None) -> LeftOut:
        """Every refit without one rating, in closed form: take it off each total, and 1 off each count.

        `rows` asks for some ratings only, and `damping` tries other values than the model's own.
        """
        ratings, chosen = self.ratings, slice(None) if rows is None else rows
        values, critics, movies = (
            ratings.values[chosen],
            ratings.critic_codes[chosen],
            ratings.movie_codes[chosen],
        )
        if len(ratings) < 2:
            return LeftOut(*np.full((4, len(values)), np.nan))
        critic_damping, movie_damping = damping or (self.critic_damping, self.movie_damping)
        mean = (ratings.values.sum() - values) / (len(ratings) - 1)
        critic_bias = damped_bias(
            self.critic_totals[critics] - values, ratings.critic_counts[critics] - 1, mean, critic_damping
        )
        movie_bias = damped_bias(
            self.movie_totals[movies] - values, ratings.movie_counts[movies] - 1, mean, movie_damping
        )
        return LeftOut(mean, critic_bias, movie_bias, ratings.scale.limit(mean + critic_bias + movie_bias))


def _totals(codes: Codes, values: Floats, size: int) -> Floats:
    return np.bincount(codes, values, size).astype(np.float64)


def damped_bias(totals: Floats, counts: Codes, mean: float | Floats, damping: float) -> Floats:
    """Σ(rating − μ) / (count + λ), and 0 without ratings.

    Written as (average − μ) × weight so that equal averages give exactly equal biases when λ is 0.
    """
    at_least_one = np.maximum(counts, 1)
    weight = at_least_one / (at_least_one + damping)
    return np.where(counts > 0, (totals / at_least_one - mean) * weight, 0.0)
