"""Who rated what, held sparsely: no critics × movies array is needed to fit."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]
Flags = NDArray[np.bool_]
Objects = NDArray[Any]


class Scale(NamedTuple):
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}"

    def limit(self, estimates: Floats) -> Floats:
        return np.clip(estimates, self.low, self.high)


@dataclass(frozen=True, eq=False)
class Ratings:
    """One entry per rating, sorted by critic and then movie; no pair is repeated.

    A code is a position in `critics` or `movies`. Names are unique and not empty, and may have no rating.
    """

    critics: list[str]
    movies: list[str]
    critic_codes: Codes
    movie_codes: Codes
    values: Floats
    scale: Scale

    @classmethod
    def from_grid(cls, critics: list[str], movies: list[str], grid: Floats, scale: Scale) -> Self:
        """From a critics × movies array with NaN where there is no rating."""
        critic_codes, movie_codes = np.nonzero(~np.isnan(grid))
        return cls(critics, movies, critic_codes, movie_codes, grid[critic_codes, movie_codes], scale)

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def mean(self) -> float:
        return float(self.values.mean())

    @cached_property
    def critic_counts(self) -> Codes:
        return np.bincount(self.critic_codes, minlength=len(self.critics))

    @cached_property
    def movie_counts(self) -> Codes:
        return np.bincount(self.movie_codes, minlength=len(self.movies))

    def subset(self, keep: Flags) -> Self:
        """The ratings marked in `keep`, with every name and code unchanged."""
        return replace(
            self,
            critic_codes=self.critic_codes[keep],
            movie_codes=self.movie_codes[keep],
            values=self.values[keep],
        )

    def grid(self, start: int = 0, stop: int | None = None) -> Floats:
        """The rows of critics `start` to `stop` as a dense array, with NaN where there is no rating."""
        stop = len(self.critics) if stop is None else min(stop, len(self.critics))
        rows = slice(*np.searchsorted(self.critic_codes, [start, stop]))
        grid = np.full((stop - start, len(self.movies)), np.nan)
        grid[self.critic_codes[rows] - start, self.movie_codes[rows]] = self.values[rows]
        return grid

    def first_blank(self) -> tuple[int, int]:
        """The codes of the first unrated pair, row by row; of the first pair if all are rated."""
        critic = int(np.argmax(self.critic_counts < len(self.movies)))
        return critic, int(np.argmax(np.isnan(self.grid(critic, critic + 1)[0])))
