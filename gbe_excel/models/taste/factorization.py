"""Bayesian matrix factorization by approximate message passing, with its priors learned as it goes.

    rating = b_u + b_i + p_u·q_i + noise,   noise ~ N(0, σ² × noisiness_u × noisiness_i)
    (b_u, p_u) ~ N(features_u W, spread),   W ~ N(0, feature_spread),   and likewise for movies

Ratings are standardized. Each bias and factor has a mean and a variance. The variances keep the fit
honest: a factor is penalized by how unsure its partners are, and errors count as if left out of the fit.
"""

import numpy as np

from gbe_excel.models.taste.algebra import LinearMap, column_sums, descend, singular_vectors
from gbe_excel.models.taste.habits import Habits
from gbe_excel.models.taste.pairs import Pairs, Singles

_RANK = 24
# Dimensions start from the errors of the biases; where there is room for more, some start from habits.
_ERROR_STARTS, _HABIT_STARTS = 8, 8
_STEPS = 3  # of conjugate gradients, for each side in a sweep
_START_SIZE = 0.3
# First guesses, as shares of the ratings' variance.
_GUESSED_BIAS_SPREAD, _GUESSED_SPREAD, _GUESSED_FEATURE_SPREAD = 0.1, 0.1, 0.05
_LEVEL_SPREAD = 0.1  # of the constant feature's weight, which is not learned
_NOISINESS_DOUBT = 100  # ratings it takes to move a name's noisiness half-way from 1 to what they show
_LEAST_NOISINESS = 0.7  # or one busy name could take a dimension for itself and look free of noise
_LEAST_NOISE = 0.005
_FAINT = 1e-5  # the mean square of a dimension that is no longer worth its time


class Side:
    """What is believed of every critic, or of every movie. Column 0 is the bias; the rest are factors."""

    def __init__(self, habits: Habits, bias: Singles, factors: Singles) -> None:
        self.pairs, self.habits, self.features = habits
        self.squared_features = np.square(self.features)
        self.feature_lengths = column_sums(self.squared_features)[:, None]
        self.means: Singles = np.column_stack([bias, factors])
        self.variances: Singles = np.zeros_like(self.means)
        self.spread: Singles = np.array(
            [_GUESSED_BIAS_SPREAD] + [_GUESSED_SPREAD] * factors.shape[1], np.float32
        )
        self.feature_spread: Singles = np.full_like(self.spread, _GUESSED_FEATURE_SPREAD)
        self.noisiness: Singles = np.ones_like(bias)
        self.doubt: Singles = np.zeros_like(bias)  # what a name's uncertainty adds to an error's variance

    def keep(self, columns: list[int]) -> None:
        self.means, self.variances = self.means.take(columns, 1), self.variances.take(columns, 1)
        self.spread, self.feature_spread = self.spread[columns], self.feature_spread[columns]

    def strengths(self) -> Singles:
        """The mean square of each column over the ratings."""
        return (self.pairs.row_counts / len(self.pairs)).astype(np.float32) @ np.square(self.means)


class _Prior:
    """A side's prior with W integrated out: each column is N(0, spread × I + feature_spread × F Fᵀ)."""

    def __init__(self, side: Side) -> None:
        self._side = side
        self._spread = np.tile(side.spread, (len(side.means), 1))  # broadcasting a short row is slow
        self._weight_spread = np.tile(side.feature_spread, (side.features.shape[1], 1))
        self._weight_spread[0] = _LEVEL_SPREAD
        self._shrinkage = self._weight_spread / (side.spread + self._weight_spread * side.feature_lengths)

    def penalty(self, caution: Singles) -> LinearMap:
        """caution + the prior's precision."""
        features = self._side.features
        diagonal, core = caution + np.reciprocal(self._spread), self._shrinkage / self._side.spread
        return lambda x: diagonal * x - features @ (core * (features.T @ x))

    def solver(self, evidence: Singles) -> LinearMap:
        """Nearly (evidence + the prior's precision)⁻¹, by Woodbury's identity with a diagonal core."""
        features = self._side.features
        unsure, weight_variances = self._posterior(evidence)
        return lambda x: (
            unsure * (self._spread * x + features @ (weight_variances * (features.T @ (unsure * x))))
        )

    def learn(self, evidence: Singles) -> None:
        """Set the side's variances, and re-estimate each spread as Σ deviation² / degrees of freedom."""
        side = self._side
        unsure, weight_variances = self._posterior(evidence)
        side.variances = unsure * self._spread
        weights = self._shrinkage * (side.features.T @ side.means)
        deviations = np.square(side.means - side.features @ weights)
        # The first guess keeps a tenth of a degree of freedom, so that a spread is never 0 / 0.
        side.spread = (column_sums(deviations) + _GUESSED_SPREAD / 10) / (column_sums(1 - unsure) + 0.1)
        freedom = (1 - weight_variances / self._weight_spread)[1:].sum(axis=0)
        side.feature_spread = (np.square(weights[1:]).sum(axis=0) + _GUESSED_FEATURE_SPREAD) / (freedom + 1)

    def _posterior(self, evidence: Singles) -> tuple[Singles, Singles]:
        """The share of its prior spread that each value's variance is, and the variances of W."""
        unsure: Singles = np.reciprocal(1 + evidence * self._spread)
        weight_precision = self._side.squared_features.T @ (evidence * unsure) + 1 / self._weight_spread
        return unsure, np.reciprocal(weight_precision)


class Factorization:
    """Only the ratings where `used` is 1 are fitted, but `errors` is kept up to date for all of them."""

    def __init__(
        self, habits: tuple[Habits, Habits], values: Singles, used: Singles, biases: tuple[Singles, Singles]
    ) -> None:
        pairs, (critic_bias, movie_bias) = habits[0].pairs, biases
        self.used = used
        self.errors: Singles = values - critic_bias[pairs.rows] - movie_bias[pairs.columns]
        self.noise = max(float(np.average(np.square(self.errors), weights=used)), _LEAST_NOISE)
        # The smaller side has more ratings to a name, so it gives the better start. Started from the larger
        # side, the dimensions would begin as copies of its noise.
        order = 1 if len(critic_bias) >= len(movie_bias) else -1
        (larger, smaller), (larger_bias, smaller_bias) = habits[::order], biases[::order]
        start = _starting_factors(larger.pairs, self.errors * used, smaller.vectors)
        self._larger = Side(larger, larger_bias, np.zeros((len(larger_bias), start.shape[1]), np.float32))
        self._smaller = Side(smaller, smaller_bias, start)
        self.critics, self.movies = (self._larger, self._smaller)[::order]

    def sweep(self) -> None:
        """Refit each side in turn, and drop the dimensions that have faded away."""
        self._refit(self._larger, self._smaller)
        self._refit(self._smaller, self._larger)
        strengths = self.critics.strengths() * self.movies.strengths()
        kept = [0, *(column for column in range(1, len(strengths)) if strengths[column] > _FAINT)]
        if len(kept) < len(strengths):
            dropped = [column for column in range(len(strengths)) if column not in kept]
            self.errors += self.critics.pairs.dots(
                self.critics.means[:, dropped], self.movies.means[:, dropped]
            )
            self.critics.keep(kept)
            self.movies.keep(kept)

    def weights(self) -> Singles:
        """How much each rating counts, relative to one of ordinary noise."""
        pairs = self.critics.pairs
        noisiness = self.critics.noisiness.take(pairs.rows) * self.movies.noisiness.take(pairs.columns)
        return self.used / noisiness

    def _refit(self, side: Side, other: Side) -> None:
        pairs, prior = side.pairs, _Prior(side)
        partners, partner_variances = other.means.copy(), other.variances.copy()
        partners[:, 0], partner_variances[:, 0] = 1, 0  # a bias is a factor whose partner is exactly 1
        squares = np.square(partners)
        weights = self.weights() / self.noise
        other_doubt = other.doubt.take(pairs.columns)
        # 1 / (noise + both doubts): the precision of a rating's error, had it been left out.
        precisions = weights / (1 + weights * (side.doubt.take(pairs.rows) + other_doubt))
        by_precision = pairs.matrix(precisions)
        evidence, caution = by_precision @ squares, by_precision @ partner_variances
        descend(
            pairs,
            side.means,
            partners,
            self.errors,
            weights,
            prior.penalty(caution),
            prior.solver(pairs.matrix(weights) @ squares + caution),
            _STEPS,
        )
        prior.learn(evidence)
        # Σ variance × partner², averaged over a row's ratings; a typical partner stands in if none is used.
        typical = column_sums(squares) / (100 * len(squares))
        side.doubt = np.einsum("nk,nk->n", side.variances, evidence + typical) / (evidence[:, 0] + typical[0])
        # A left-out error is error × (1 + weight × doubts), and error × left-out error estimates the noise.
        doubts = side.doubt.take(pairs.rows) + other_doubt
        surprises = weights * np.square(self.errors) * (1 + weights * doubts)
        self._learn_noise(side, pairs.totals(surprises), pairs.totals(self.used))

    def _learn_noise(self, side: Side, surprises: Singles, counts: Singles) -> None:
        """`surprises` would equal `counts` in every row if σ² and the noisiness were right."""
        ratio = float(surprises.sum() / counts.sum())
        shown = surprises * side.noisiness / max(ratio, _LEAST_NOISE / self.noise)
        side.noisiness = np.maximum(
            (_NOISINESS_DOUBT + shown) / (_NOISINESS_DOUBT + counts), _LEAST_NOISINESS
        )
        self.noise = max(self.noise * ratio, _LEAST_NOISE)


def _starting_factors(pairs: Pairs, errors: Singles, column_habits: Singles) -> Singles:
    """Column factors to start from: the main axes of the biases' errors, then of viewing habits."""
    rows, columns = len(pairs.row_counts), len(pairs.column_counts)
    # A thin table cannot support many dimensions, and surplus ones slow the real ones down.
    affordable = int(len(pairs) / max((rows * columns) ** 0.5, rows / 2))
    rank = min(_RANK, affordable, columns - 1)
    from_errors = rank - min(max(rank - _ERROR_STARTS, 0), _HABIT_STARTS, column_habits.shape[1])
    evened = errors / (pairs.row_counts[pairs.rows] ** 0.25 * pairs.column_counts[pairs.columns] ** 0.5)
    axes = singular_vectors(pairs.matrix(evened.astype(np.float32)), 2 * from_errors)[1][:, :from_errors]
    groups = [group for group in (axes, column_habits[:, : rank - axes.shape[1]]) if group.size]
    scaled = [group * (_START_SIZE / np.sqrt(np.square(group).mean())) for group in groups]
    return np.hstack([np.empty((len(axes), 0), np.float32), *scaled])
