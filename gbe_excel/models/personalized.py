"""μ + b_u + b_i + p_u·q_i: the biases, plus how well a movie suits a critic's taste."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gbe_excel.core.ratings import Codes, Floats, Ratings
from gbe_excel.models.base import Model, Progress, portion
from gbe_excel.models.choosing import Choosing, choosing_helps, own_means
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
            self._fit, self.range_multiplier, self.rehearsals = learn_taste(self.regularized, progress)
        critics, movies = self._fit.critics, self._fit.movies
        super().__init__(ratings, ratings.mean, critics.bias, movies.bias)
        self.critic_factors, self.movie_factors = critics.factors, movies.factors
        self.critic_variance, self.movie_variance = critics.variance, movies.variance
        progress(1.0)

    @property
    def has_taste(self) -> bool:
        return bool(self.movie_factors.shape[1])

    @property
    def weighs_choice(self) -> bool:
        """Whether picks allow for the chance that a critic would choose a movie, or go by estimate alone."""
        return self._choosing is not None

    def estimate(self, critics: Codes, movies: Codes) -> Floats:
        return self._fit.estimate(critics, movies)

    def taste(self, critics: Codes, movies: Codes) -> Floats:
        """p_u·q_i for codes, which broadcast against each other."""
        return self._fit.taste(critics, movies)

    def interval(self, critics: Codes, movies: Codes) -> tuple[Floats, Floats]:
        """The range that holds 80% of ratings: estimate ± multiplier × √(critic's + movie's variance)."""
        estimate, scale = self.estimate(critics, movies), self.ratings.scale
        reach = self.range_multiplier * np.sqrt(self.critic_variance[critics] + self.movie_variance[movies])
        return scale.limit(estimate - reach), scale.limit(estimate + reach)

    def because_of(self, critics: Codes, movies: Codes) -> Codes:
        """For each pair, the movie that the critic liked and that does most for the pick; -1 if none does."""
        reasons = np.full(len(critics), NO_MOVIE)
        liked, strengths, likeness = self._influences
        work = np.cumsum(liked.critic_counts[critics]) // _BLOCK_RATINGS
        for block in np.split(np.arange(len(critics)), np.flatnonzero(np.diff(work)) + 1):
            owners, rows = ratings_by(liked, critics[block])
            seen, picked = liked.movie_codes[rows], movies[block][owners]
            pull = strengths[rows] * paired_dots(likeness, seen, likeness, picked)
            pull[seen == picked] = 0
            strongest = np.zeros(len(block))
            np.maximum.at(strongest, owners, pull)
            winners = np.flatnonzero((pull > 0) & (pull == strongest[owners]))
            first = winners[np.diff(owners[winners], prepend=-1) > 0]
            reasons[block[owners[first]]] = seen[first]
        return reasons

    def picks_of(self, critics: Codes, n: int, fewest: float) -> Codes:
        with one_thread():
            if self._choosing:
                return self._choosing.picks(self._fit, critics, n, fewest)
            if self.has_taste:
                return picks_by_own_order(self.ratings, critics, self._fit.products(), n, fewest)
        return super().picks_of(critics, n, fewest)

    @cached_property
    def _choosing(self) -> Choosing | None:
        with one_thread():
            return Choosing(self.ratings) if self.rehearsals and choosing_helps(self.rehearsals[-1]) else None

    @cached_property
    def _influences(self) -> tuple[Ratings, Floats, NDArray[Any]]:
        """The liked ratings, their strengths, and a vector for each movie whose products tell likeness.

        Liked ratings reach both μ and their critic's mean. A rating of movie j pulls p_u along q_j by as much
        as it beats μ + b_u + b_j, and so raises the estimate of movie i by that surplus × q_j·q_i. Where
        picks weigh the chance of choosing, it is that chance which the reason raises most.
        """
        ratings = self.ratings
        critics, values = ratings.critic_codes, ratings.values
        likeness: NDArray[Any]
        if self._choosing:
            strengths, likeness = self._choosing.strengths, self._choosing.likeness
        else:
            strengths, likeness = values - super().estimate(critics, ratings.movie_codes), self.movie_factors
        liked = (strengths > 0) & (values >= np.maximum(own_means(ratings), self.mean))
        return ratings.subset(liked), strengths[liked], likeness
