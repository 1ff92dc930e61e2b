"""Critic and movie biases fitted jointly, with the shrinkage learned from the ratings.

    rating = μ + b_u + b_i + noise,   noise ~ N(0, σ²),   b ~ N(trend, τ²)

Each side has its own τ² and its own trend, a straight line in the logarithm of the number of ratings:
much-watched movies tend to be better liked. σ², τ² and the trends maximize the evidence (empirical Bayes).
"""

import numpy as np

from gbe_excel.core.ratings import Codes, Floats, Ratings
from gbe_excel.models.base import Model

_MOST_ROUNDS = 40
_SETTLED = 1e-3  # the largest step of any bias, in standard deviations of the ratings
# First guesses, as shares of the ratings' variance. Each keeps the weight of one observation.
_GUESSED_SPREAD, _GUESSED_NOISE, _GUESSED_TREND = 0.2, 0.6, 0.02
_NEWCOMER_DOUBT = 20  # how many once-rated names it takes to move the biases half-way to their level


class Regularized(Model):
    """The error of an estimate has variance `critic_variance[u] + movie_variance[i]`, noise included."""

    def __init__(self, ratings: Ratings) -> None:
        unit = rating_unit(ratings)
        centred = (ratings.values - ratings.mean) / unit
        critics = _Biases(ratings.critic_codes, ratings.critic_counts)
        movies = _Biases(ratings.movie_codes, ratings.movie_counts)
        noise, errors = _GUESSED_NOISE, centred
        for _ in range(_MOST_ROUNDS):
            step = max(movies.refit(errors, noise), critics.refit(errors, noise))
            spare = max(len(ratings) - critics.freedom - movies.freedom, 0.0)
            noise = (float(np.square(errors).sum()) + _GUESSED_NOISE) / (spare + 1)
            if step < _SETTLED:
                break
        super().__init__(
            ratings, ratings.mean, *level_for_newcomers(ratings, critics.bias * unit, movies.bias * unit)
        )
        self.critic_shrinkage, self.movie_shrinkage = noise / critics.spread, noise / movies.spread
        self.critic_variance: Floats = (noise + critics.variance) * unit**2
        self.movie_variance: Floats = movies.variance * unit**2


class _Biases:
    """The biases of one side, critics or movies, in standard deviations of the ratings."""

    def __init__(self, codes: Codes, counts: Codes) -> None:
        self._codes, self._counts = codes, counts
        log_counts = np.log(np.maximum(counts, 1))
        self._features = np.stack([np.ones(len(counts)), log_counts - log_counts[counts > 0].mean()])
        self.bias: Floats = np.zeros(len(counts))
        self.variance: Floats = np.zeros(len(counts))
        self.spread = _GUESSED_SPREAD  # τ²
        self.freedom = 0.0  # how many parameters these biases are worth

    def refit(self, errors: Floats, noise: float) -> float:
        """Fit this side with the other held still, bring `errors` up to date, and return the largest step."""
        counts, features = self._counts, self._features
        totals = np.bincount(self._codes, errors, len(counts)) + counts * self.bias
        # A mean of n ratings lies around the trend with variance τ² + σ²/n.
        per_rating = 1 / (counts * self.spread + noise)
        normal = (features * (counts * per_rating)) @ features.T + np.eye(2) / _GUESSED_TREND
        trend = np.linalg.solve(normal, features @ (totals * per_rating)) @ features
        # b = trend + Σ(rating − μ − other bias − trend) / (n + σ²/τ²)
        own = (totals - counts * trend) * per_rating * self.spread
        step = trend + own - self.bias
        errors -= step[self._codes]
        self.bias += step
        self.variance = noise * self.spread * per_rating
        self.freedom = float((counts * per_rating).sum()) * self.spread
        self.spread = (float(np.square(own).sum()) + _GUESSED_SPREAD) / (self.freedom + 1)
        return float(np.abs(step).max())


def rating_unit(ratings: Ratings) -> float:
    """The size of a typical difference between ratings. Fitting in this unit makes every scale alike."""
    if np.ptp(ratings.values) > 0:
        return float(ratings.values.std())
    return (ratings.scale.high - ratings.scale.low) / 4 or 1.0


def level_for_newcomers(ratings: Ratings, critic_bias: Floats, movie_bias: Floats) -> tuple[Floats, Floats]:
    """The same sums b_u + b_i, divided so that bias 0 is a good guess for a name without ratings.

    A constant can move from one side to the other freely. Names with one rating are the best picture of
    names with none, so it is chosen to bring their biases nearest to 0.
    """
    lone_critics, lone_movies = critic_bias[ratings.critic_counts == 1], movie_bias[ratings.movie_counts == 1]
    shift = (lone_movies.sum() - lone_critics.sum()) / (
        len(lone_movies) + len(lone_critics) + _NEWCOMER_DOUBT
    )
    return (
        np.where(ratings.critic_counts > 0, critic_bias + shift, 0.0),
        np.where(ratings.movie_counts > 0, movie_bias - shift, 0.0),
    )
