"""Each critic's best unrated movies."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gbe_excel.core.ratings import Codes, Floats, Ratings, Scale

SCORE_STEPS = 10**8
STEP_OFFSET = 0.3  # averages land exactly on whole and half steps, where rounding error would decide
NO_MOVIE = -1
_AMPLE_RATINGS = 20
_BLOCK_CELLS = 1 << 18
_FEW_PICKS = 32  # up to here, taking the best again and again beats sorting
_LEAST_CHANCE = 1e-9  # movies that seem to have none still go by their estimate
_LONGEST_ODDS = 50  # as a logarithm; with the least chance, that still fits single precision


class Products(NamedTuple):
    """A number for every pair, held as the critic's vector · the movie's vector."""

    critics: NDArray[Any]
    movies: NDArray[Any]


def usual_fewest(ratings: Ratings) -> int:
    """The ratings that a movie needs to be picked or placed: a third of those behind the median rating."""
    counts = np.sort(ratings.movie_counts)
    behind_median = counts[np.searchsorted(np.cumsum(counts), len(ratings) / 2)]
    return int(np.clip(np.ceil(behind_median / 3), 1, _AMPLE_RATINGS))


def score_steps(movie_bias: Floats, scale: Scale) -> NDArray[np.int64]:
    """(1 + b_i / (high − low)) × SCORE_STEPS + STEP_OFFSET, rounded down.

    Whole numbers, so that biases which differ only by rounding error tie, in whatever order they were summed.
    """
    scores = (1 + movie_bias / (scale.high - scale.low or 1.0)) * SCORE_STEPS
    return np.floor(scores + STEP_OFFSET).astype(np.int64)


def picks_in_shared_order(ratings: Ratings, movie_scores: Floats, n: int, fewest: float) -> Codes:
    """The first `n` unrated movies of each critic, when all rank movies alike. Ties go to the earlier movie.

    The work follows the ratings and the picks, never critics × movies.
    """
    critic_count, movie_count = len(ratings.critics), len(ratings.movies)
    order = np.argsort(-score_steps(movie_scores, ratings.scale), kind="stable")
    order = order[ratings.movie_counts[order] >= fewest]
    place_of = np.full(movie_count, movie_count + n)
    place_of[order] = np.arange(len(order))

    places = place_of[ratings.movie_codes]
    in_the_way = places < np.minimum(ratings.critic_counts + n, len(order))[ratings.critic_codes]
    critics = ratings.critic_codes[in_the_way]
    places = np.sort(critics * movie_count + places[in_the_way]) - critics * movie_count
    counts = np.bincount(critics, minlength=critic_count)
    rated_ahead = np.arange(len(critics)) - (np.cumsum(counts) - counts)[critics]

    # Pick j lies at place j, plus one for each rated movie that has at most j unrated ones ahead of it.
    unrated_ahead = np.minimum(places - rated_ahead, n)
    skipped = np.bincount(critics * (n + 1) + unrated_ahead, minlength=critic_count * (n + 1))
    picked = np.arange(n) + skipped.reshape(critic_count, n + 1)[:, :n].cumsum(axis=1)
    picks: Codes = np.append(order, NO_MOVIE)[np.minimum(picked, len(order))]
    return picks


def picks_by_own_order(
    ratings: Ratings, critics: Codes, merits: Products, n: int, fewest: float, chances: Products | None = None
) -> Codes:
    """The first `n` unrated movies of the given critics, by merit.

    With `chances`, a merit is the log-odds of liking, and movies go by chance × the probability of liking.
    Ties go to the earlier movie. Every pair is scored, but only a block of critics at a time.
    """
    offered = np.flatnonzero(ratings.movie_counts >= fewest)
    picks = np.full((len(critics), n), NO_MOVIE)
    if not len(offered):
        return picks
    # A last column, never offered, takes the marks of rated movies that are not on offer.
    column_of = np.full(len(ratings.movies), len(offered))
    column_of[offered] = np.arange(len(offered))
    columns = np.append(offered, 0)
    precision = np.float32 if chances else np.float64
    merit_columns = merits.movies[columns].astype(precision).T
    chance_columns = (chances or merits).movies[columns].T
    size = max(_BLOCK_CELLS // len(offered), 16)
    for start in range(0, len(critics), size):
        block = critics[start : start + size]
        scores = merits.critics[block].astype(precision) @ merit_columns
        if chances:
            odds_against = np.exp(np.minimum(-scores, _LONGEST_ODDS))
            scores = np.maximum(chances.critics[block] @ chance_columns, _LEAST_CHANCE) / (1 + odds_against)
        owners, rows = ratings_by(ratings, block)
        scores[owners, column_of[ratings.movie_codes[rows]]] = scores[:, -1] = -np.inf
        best = _best_columns(scores, min(n, len(offered)))
        picks[start : start + size, : best.shape[1]] = np.append(offered, NO_MOVIE)[best]
    return picks


def ratings_by(ratings: Ratings, critics: Codes) -> tuple[Codes, Codes]:
    """Every rating of the given critics in turn: its critic's position among them, and its row."""
    counts = ratings.critic_counts[critics]
    owners = np.repeat(np.arange(len(critics)), counts)
    offsets = np.searchsorted(ratings.critic_codes, critics) - (np.cumsum(counts) - counts)
    return owners, np.arange(len(owners)) + offsets[owners]


def _best_columns(scores: Floats, n: int) -> Codes:
    """The `n` highest columns of each row, and -1 where only −∞ is left. Spoils `scores`."""
    rows = np.arange(len(scores))
    if n > _FEW_PICKS:
        best = np.argsort(-scores, axis=1, kind="stable")[:, :n]
        return np.where(scores[rows[:, None], best] > -np.inf, best, -1)
    best = np.empty((len(scores), n), np.intp)
    for place in range(n):
        columns = scores.argmax(axis=1)
        best[:, place] = np.where(scores[rows, columns] > -np.inf, columns, -1)
        scores[rows, columns] = -np.inf
    return best
