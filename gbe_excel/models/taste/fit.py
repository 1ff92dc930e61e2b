"""The fitted numbers of the personalized method."""

from typing import NamedTuple, Self

import numpy as np

from gbe_excel.core.ratings import Codes, Floats
from gbe_excel.models.picks import Products
from gbe_excel.models.regularized import Regularized
from gbe_excel.models.taste.pairs import paired_dots


class Terms(NamedTuple):
    """Those of every critic, or of every movie."""

    bias: Floats
    factors: Floats
    variance: Floats


class Fit(NamedTuple):
    mean: float
    critics: Terms
    movies: Terms

    @classmethod
    def without_taste(cls, plain: Regularized) -> Self:
        return cls(
            plain.mean,
            Terms(plain.critic_bias, np.zeros((len(plain.critic_bias), 0)), plain.critic_variance),
            Terms(plain.movie_bias, np.zeros((len(plain.movie_bias), 0)), plain.movie_variance),
        )

    def estimate(self, critics: Codes, movies: Codes) -> Floats:
        return self.mean + self.critics.bias[critics] + self.movies.bias[movies] + self.taste(critics, movies)

    def taste(self, critics: Codes, movies: Codes) -> Floats:
        critics, movies = np.broadcast_arrays(critics, movies)
        dots = paired_dots(self.critics.factors, critics.ravel(), self.movies.factors, movies.ravel())
        return dots.reshape(critics.shape)

    def products(self, origin: float = 0.0, unit: float = 1.0) -> Products:
        """(estimate − origin) / unit for every pair."""
        critics, movies = self.critics, self.movies
        levels = self.mean - origin + critics.bias
        return Products(
            np.column_stack([levels, np.ones_like(levels), critics.factors]) / unit,
            np.column_stack([np.ones_like(movies.bias), movies.bias, movies.factors]),
        )
