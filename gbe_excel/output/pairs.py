"""The table of one row per critic and movie, which the Details sheet and the CSV export both show."""

import numpy as np

from gbe_excel.core.ratings import Codes, Flags, Objects, Ratings
from gbe_excel.core.stored import Settings
from gbe_excel.models.base import Model

TITLES = {
    "critic": "Critic",
    "movie": "Movie",
    "status": "Rated or predicted",
    "rating": "Rating",
    "mu": "μ",
    "b_u": "Critic bias b_u",
    "b_i": "Movie bias b_i",
    "raw": "Raw estimate",
    "estimate": "Limited estimate",
    "flag": "Few ratings",
}


def rests_on_few(ratings: Ratings, settings: Settings, critics: Codes, movies: Codes) -> Flags:
    return np.minimum(ratings.critic_counts[critics], ratings.movie_counts[movies]) < settings.few_below


def few_flags(is_few: Flags) -> Objects:
    return np.array(["", "few"], object)[is_few.astype(np.intp)]


def pair_columns(model: Model, settings: Settings, start: int, stop: int) -> dict[str, Objects]:
    """The columns for critics `start` to `stop`. Each broadcasts to those critics × all movies."""
    ratings = model.ratings
    grid = ratings.grid(start, stop)
    critics, movies = start + np.arange(len(grid))[:, None], np.arange(len(ratings.movies))
    raw = model.estimate(critics, movies)
    return {
        "critic": np.array(ratings.critics[start:stop], object)[:, None],
        "movie": np.array(ratings.movies, object),
        "status": np.array(["Rated", "Predicted"], object)[np.isnan(grid).astype(np.intp)],
        "rating": grid,
        "mu": np.array([model.mean]),
        "b_u": model.critic_bias[critics],
        "b_i": model.movie_bias,
        "raw": raw,
        "estimate": ratings.scale.limit(raw),
        "flag": few_flags(rests_on_few(ratings, settings, critics, movies)),
    }
