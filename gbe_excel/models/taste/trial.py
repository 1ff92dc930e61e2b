"""One factorization with a check set put aside, and the way from its numbers to those of the model."""

import numpy as np

from gbe_excel.core.ratings import Flags, Floats, Ratings
from gbe_excel.models.base import Progress
from gbe_excel.models.regularized import Regularized, rating_unit
from gbe_excel.models.taste.compression import compress
from gbe_excel.models.taste.factorization import Factorization, Side
from gbe_excel.models.taste.fit import Fit, Terms
from gbe_excel.models.taste.habits import Habits, neighbour_factors
from gbe_excel.models.taste.pairs import Singles, paired_dots
from gbe_excel.models.taste.trust import Checks, Trust

_FEWEST_SWEEPS, _MOST_SWEEPS = 4, 20
_WORTHWHILE = 1e-3  # the share by which a sweep must lower the check set's squared error
_CRITICS_NOISE_SHARE = 0.7
# The least that a dimension must move a standardized estimate. Neighbours work through many faint ones.
_FAINT, _FAINT_WITH_NEIGHBOURS = 0.02, 0.0015


class Trial:
    """A factorization in progress, and the way between its numbers and those of the ratings.

    The factorization is standardized, and leaves out critics and movies that have no rating.
    """

    def __init__(self, ratings: Ratings, habits: tuple[Habits, Habits], check: Flags) -> None:
        self._ratings, self._check, self._unit = ratings, np.flatnonzero(check), rating_unit(ratings)
        self._rated_critics, self._rated_movies = ratings.critic_counts > 0, ratings.movie_counts > 0
        self._pairs = habits[0].pairs
        self.hidden = ratings.subset(check)
        self.plain = plain = Regularized(ratings.subset(~check))
        critic_bias = plain.critic_bias[self._rated_critics] + plain.mean - ratings.mean
        self._factorization = Factorization(
            habits,
            self._standardized(ratings.values - ratings.mean),
            (~check).astype(np.float32),
            (self._standardized(critic_bias), self._standardized(plain.movie_bias[self._rated_movies])),
        )
        self._plain_errors = self._factorization.errors[self._check]

    def sweep_while_it_helps(self, progress: Progress) -> None:
        losses: list[float] = []
        for done in range(_MOST_SWEEPS):
            progress(1 - 0.8 ** (done + 1))
            self._factorization.sweep()
            losses.append(float(np.square(self._factorization.errors[self._check]).sum()))
            if len(losses) >= _FEWEST_SWEEPS and losses[-1] >= losses[-2] * (1 - _WORTHWHILE):
                break

    def checks(self) -> Checks:
        rows, columns = self._pairs.rows[self._check], self._pairs.columns[self._check]
        parts = [self._plain_errors - self._factorization.errors[self._check]]
        for critic_factors, movie_factors in self._similar_movies(), self._similar_critics():
            parts.append(paired_dots(critic_factors, rows, movie_factors, columns))
        critics, movies = self.hidden.critic_codes, self.hidden.movie_codes
        plain = self.plain
        critic_variance, movie_variance = self._variances(plain, 1.0)
        return Checks(
            self.hidden.values,
            self._unit * self._plain_errors.astype(np.float64),
            self._unit * np.array(parts, np.float64),
            plain.critic_variance[critics] + plain.movie_variance[movies],
            critic_variance[critics] + movie_variance[movies],
        )

    def take_in_check_set(self, progress: Progress) -> None:
        self._factorization.used = np.ones_like(self._factorization.used)
        sweeps = max(round(10 * len(self.hidden) / len(self._ratings)), 1)  # one for each tenth
        for done in range(sweeps):
            self._factorization.sweep()
            progress((done + 1) / sweeps)

    def blend(self, plain: Regularized, trust: Trust) -> Fit:
        """The regularized biases, moved by each part as far as it is trusted, as one set of factors."""
        if not any(trust):
            return Fit.without_taste(plain)
        fit, share = self._factorization, trust.factorization
        parts = [(share, fit.critics.means[:, 1:], fit.movies.means[:, 1:])]
        if trust.similar_movies:
            parts.append((trust.similar_movies, *self._similar_movies()))
        if trust.similar_critics:
            parts.append((trust.similar_critics, *self._similar_critics()))
        critics = np.hstack([weight * factors for weight, factors, _ in parts])
        movies = np.hstack([factors for _, _, factors in parts])
        # Centre both sides, so that taste averages 0 and what is common to everyone shows in the biases.
        critic_centre, movie_centre = critics.mean(axis=0), movies.mean(axis=0)
        critic_bias = share * fit.critics.means[:, 0] + critics @ movie_centre
        movies -= movie_centre
        movie_bias = share * fit.movies.means[:, 0] + movies @ critic_centre
        faint = _FAINT_WITH_NEIGHBOURS if len(parts) > 1 else _FAINT
        critics, movies = compress(self._pairs, critics - critic_centre, movies, faint)
        critic_bias += share * (self._ratings.mean - plain.mean) / self._unit  # the two differ in their μ
        biases = (
            (1 - share) * plain.critic_bias + self._unit * _spread_out(critic_bias, self._rated_critics),
            (1 - share) * plain.movie_bias + self._unit * _spread_out(movie_bias, self._rated_movies),
        )
        variances = self._variances(plain, share)
        return Fit(
            plain.mean,
            Terms(biases[0], _spread_out(critics, self._rated_critics), variances[0]),
            Terms(biases[1], self._unit * _spread_out(movies, self._rated_movies), variances[1]),
        )

    def _similar_movies(self) -> tuple[Singles, Singles]:
        fit = self._factorization
        return neighbour_factors(fit.critics.pairs, fit.movies.habits, fit.errors, fit.weights())

    def _similar_critics(self) -> tuple[Singles, Singles]:
        fit = self._factorization
        return neighbour_factors(fit.movies.pairs, fit.critics.habits, fit.errors, fit.weights())[::-1]

    def _variances(self, plain: Regularized, share: float) -> tuple[Floats, Floats]:
        """Those of the regularized biases, moved by `share` towards those of the factorization."""
        fit = self._factorization

        def moved(variance: Floats, side: Side, rated: Flags, noise_share: float) -> Floats:
            # noisiness_u × noisiness_i is near noisiness_u + noisiness_i − 1, which splits into two sides.
            noise = fit.noise * np.maximum(side.noisiness - 1 + noise_share, noise_share / 4)
            fitted = self._unit**2 * _spread_out(noise + side.doubt, rated)
            return np.where(rated, variance + share * (fitted - variance), variance)

        return (
            moved(plain.critic_variance, fit.critics, self._rated_critics, _CRITICS_NOISE_SHARE),
            moved(plain.movie_variance, fit.movies, self._rated_movies, 1 - _CRITICS_NOISE_SHARE),
        )

    def _standardized(self, values: Floats) -> Singles:
        return (values / self._unit).astype(np.float32)


def _spread_out(values: Singles, rated: Flags) -> Floats:
    """One row for every name: 0 for those without a rating."""
    everyone = np.zeros((len(rated), *values.shape[1:]))
    everyone[rated] = values
    return everyone
