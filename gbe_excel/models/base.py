"""The interface that every method shares."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, overload

import numpy as np

from gbe_excel.core.ratings import Codes, Floats, Ratings
from gbe_excel.errors import InputError
from gbe_excel.models.names import UNKNOWN, Name, NameIndex, Names
from gbe_excel.models.picks import NO_MOVIE, picks_in_shared_order, usual_fewest
from gbe_excel.models.ranking import HARSHNESS_DAMPING, Ranking

if TYPE_CHECKING:
    import pandas as pd

Progress = Callable[[float], None]  # told the share of the work that is done; may raise to cancel


def portion(progress: Progress | None, start: float = 0.0, length: float = 1.0) -> Progress:
    """The callback for one stage, which takes up `length` of the whole work from `start` on."""
    return lambda done: progress(min(start + length * done, 1.0)) if progress else None


class Model:
    """A fitted method: μ, a bias for each critic and movie, and whatever a subclass adds to them."""

    def __init__(self, ratings: Ratings, mean: float, critic_bias: Floats, movie_bias: Floats) -> None:
        self.ratings, self.mean = ratings, mean
        self.critic_bias, self.movie_bias = critic_bias, movie_bias
        self.fewest: float = usual_fewest(ratings)  # a movie with fewer ratings is neither picked nor placed
        self.harshness_damping = HARSHNESS_DAMPING
        self.notes: list[str] = []  # what the reader assumed
        self._rankings: dict[tuple[float, float], Ranking] = {}  # the latest, by its settings

    def __repr__(self) -> str:
        ratings = self.ratings
        return (
            f"<{type(self).__name__}: {len(ratings):,} ratings, {len(ratings.critics):,} critics, "
            f"{len(ratings.movies):,} movies, mean {self.mean:.3f}>"
        )

    def estimate(self, critics: Codes, movies: Codes) -> Floats:
        """Raw estimates for codes, which broadcast against each other."""
        return self.mean + self.critic_bias[critics] + self.movie_bias[movies]

    def top_picks(self, n: int, fewest: float | None = None) -> Codes:
        """Critics × n movie codes: the best unrated first, and -1 where none is left.

        Only movies with at least `fewest` ratings are picked; by default, the model's own `fewest`.
        """
        everyone = np.arange(len(self.ratings.critics))
        return self.picks_of(everyone, n, self.fewest if fewest is None else fewest)

    def critic_code(self, name: Name) -> int:
        return self._critic_index.code(name)

    def movie_code(self, name: Name) -> int:
        return self._movie_index.code(name)

    @overload
    def predict(  # type: ignore[overload-overlap]  # a str is also an iterable of names
        self, critic: Name, movie: Name, *, clip: bool = True, strict: bool = True
    ) -> float: ...

    @overload
    def predict(self, critic: Names, movie: Names, *, clip: bool = True, strict: bool = True) -> Floats: ...

    def predict(
        self, critic: Names, movie: Names, *, clip: bool = True, strict: bool = True
    ) -> float | Floats:
        """The estimate for two names, or an array for two sequences; one name pairs with a whole sequence.

        `clip=False` gives the raw sum, which may leave the scale. With `strict=False` an unknown name
        counts as bias 0 instead of raising. A rated pair gives the estimate too, not the rating.
        """
        critics, movies = self._critic_index.codes(critic, strict), self._movie_index.codes(movie, strict)
        if critics.ndim and movies.ndim and len(critics) != len(movies):
            raise InputError(
                f"Critics and movies are paired one to one, but there are {len(critics):,} critics "
                f"and {len(movies):,} movies."
            )
        known_critic, known_movie = critics != UNKNOWN, movies != UNKNOWN
        estimates = np.where(
            known_critic & known_movie,
            self.estimate(critics, movies),
            self.mean + known_critic * self.critic_bias[critics] + known_movie * self.movie_bias[movies],
        )
        if clip:
            estimates = self.ratings.scale.limit(estimates)
        return estimates if estimates.ndim else float(estimates)

    def recommend(self, critic: Names | None = None, n: int = 3) -> "pd.DataFrame":
        """The `n` best unrated movies of one critic, of several, or of everyone, one pick a row.

        The columns are critic, rank, movie, estimate (limited to the scale), raw_estimate and
        movie_ratings (how many ratings the movie has). Only movies with at least `fewest` ratings are
        picked, and a critic who has rated all of those has no row.
        """
        import pandas as pd

        if not isinstance(n, int | np.integer) or n < 1:
            raise InputError(f"The number of recommendations must be a whole number from 1 up, not {n!r}.")
        ratings = self.ratings
        if critic is None:
            asked = np.arange(len(ratings.critics))
        else:
            asked = np.atleast_1d(self._critic_index.codes(critic))
        picks = self.picks_of(asked, min(n, len(ratings.movies)), self.fewest)
        rows, places = np.nonzero(picks != NO_MOVIE)
        critics, movies = asked[rows], picks[rows, places]
        raw = self.estimate(critics, movies)
        return pd.DataFrame(
            {
                "critic": np.array(ratings.critics, dtype=object)[critics],
                "rank": places + 1,
                "movie": np.array(ratings.movies, dtype=object)[movies],
                "estimate": ratings.scale.limit(raw),
                "raw_estimate": raw,
                "movie_ratings": ratings.movie_counts[movies],
            }
        )

    def ranking(self) -> "pd.DataFrame":
        """Every movie, best first, by its average corrected for its critics' harshness. All methods agree.

        The columns are place, movie, score, average, ratings, spread and margin (95%). Movies with under
        `fewest` ratings come last, with no place.
        """
        return self.ranked(self.harshness_damping, self.fewest).frame()

    def ranked(self, harshness_damping: float, fewest: float) -> Ranking:
        settings = harshness_damping, fewest
        if settings not in self._rankings:
            self._rankings = {settings: Ranking(self.ratings, *settings)}
        return self._rankings[settings]

    def picks_of(self, critics: Codes, n: int, fewest: float) -> Codes:
        """The rows of `top_picks` for some critics only."""
        return picks_in_shared_order(self.ratings, self.movie_bias, n, fewest)[critics]

    @cached_property
    def _critic_index(self) -> NameIndex:
        return NameIndex(self.ratings.critics, "critic")

    @cached_property
    def _movie_index(self) -> NameIndex:
        return NameIndex(self.ratings.movies, "movie")
