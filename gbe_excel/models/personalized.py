"""μ + b_u + b_i + p_u·q_i: the biases, plus how well a movie suits a critic's taste."""

from functools import cached_property

import numpy as np

from gbe_excel.core.ratings import Codes, Floats, Ratings
from gbe_excel.models.base import Model, Progress, portion
from gbe_excel.models.picks import NO_MOVIE, picks_by_own_order, ratings_by
from gbe_excel.models.regularized import Regularized
from gbe_excel.models.taste.pairs import paired_dots
from gbe_excel.models.taste.training import learn_taste
from gbe_excel.models.threads import one_thread

_BLOCK_RATINGS = 1 << 20


class Personalized(Model):
    """`critic_factors` (p) and `movie_factors` (q) have one column for each dimension of taste, if any.

    The strongest dimension comes first. p is in standard deviations among critics, and q in rating points.
    """

    def __init__(self, ratings: Ratings, progress: Progress | None = None) -> None:
        progress = portion(progress)
        progress(0.0)
        with one_thread():
            self.regularized = Regularized(ratings)
            critics, movies, self.range_multiplier = learn_taste(self.regularized, progress)
        super().__init__(ratings, ratings.mean, critics.bias, movies.bias)
        self.critic_factors, self.movie_factors = critics.factors, movies.factors
        self.critic_variance, self.movie_variance = critics.variance, movies.variance
        progress(1.0)

    @property
    def has_taste(self) -> bool:
        return bool(self.movie_factors.shape[1])

    def estimate(self, critics: Codes, movies: Codes) -> Floats:
        return super().estimate(critics, movies) + self.taste(critics, movies)

    def taste(self, critics: Codes, movies: Codes) -> Floats:
        """p_u·q_i for codes, which broadcast against each other."""
        critics, movies = np.broadcast_arrays(critics, movies)
        dots = paired_dots(self.critic_factors, critics.ravel(), self.movie_factors, movies.ravel())
        return dots.reshape(critics.shape)

    def interval(self, critics: Codes, movies: Codes) -> tuple[Floats, Floats]:
        """The range that holds 80% of ratings: estimate ± multiplier × √(critic's + movie's variance)."""
        estimate, scale = self.estimate(critics, movies), self.ratings.scale
        reach = self.range_multiplier * np.sqrt(self.critic_variance[critics] + self.movie_variance[movies])
        return scale.limit(estimate - reach), scale.limit(estimate + reach)

    def because_of(self, critics: Codes, movies: Codes) -> Codes:
        """For each pair, the movie that the critic liked and that most raises the estimate; -1 if none does.

        A rating of movie j pulls p_u along q_j by as much as it beats μ + b_u + b_j, and so raises the
        estimate of movie i in proportion to that surplus × q_j·q_i.
        """
        reasons = np.full(len(critics), NO_MOVIE)
        if not self.has_taste:
            return reasons
        liked, surplus = self._liked
        work = np.cumsum(liked.critic_counts[critics]) // _BLOCK_RATINGS
        for block in np.split(np.arange(len(critics)), np.flatnonzero(np.diff(work)) + 1):
            owners, rows = ratings_by(liked, critics[block])
            seen, picked = liked.movie_codes[rows], movies[block][owners]
            pull = surplus[rows] * paired_dots(self.movie_factors, seen, self.movie_factors, picked)
            pull[seen == picked] = 0
            strongest = np.zeros(len(block))
            np.maximum.at(strongest, owners, pull)
            winners = np.flatnonzero((pull > 0) & (pull == strongest[owners]))
            explained, first = np.unique(owners[winners], return_index=True)
            reasons[block[explained]] = seen[winners[first]]
        return reasons

    def _picks_of(self, critics: Codes, n: int, fewest: float) -> Codes:
        ratings = self.ratings
        if not self.has_taste:
            return super()._picks_of(critics, n, fewest)
        critic_vectors = np.column_stack([np.ones(len(ratings.critics)), self.critic_factors])
        movie_vectors = np.column_stack([self.movie_bias, self.movie_factors])
        with one_thread():
            return picks_by_own_order(ratings, critics, critic_vectors, movie_vectors, n, fewest)

    @cached_property
    def _liked(self) -> tuple[Ratings, Floats]:
        """The ratings that reach μ and their critic's mean and beat the biases; and by how much they do."""
        ratings = self.ratings
        critics, values = ratings.critic_codes, ratings.values
        surplus = values - super().estimate(critics, ratings.movie_codes)
        own_mean = np.bincount(critics, values)[critics] / ratings.critic_counts[critics]
        liked = (surplus > 0) & (values >= np.maximum(own_mean, self.mean))
        return ratings.subset(liked), surplus[liked]
