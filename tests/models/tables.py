"""Ratings for the tests of the models."""

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from gbe_excel.core.ratings import Ratings, Scale
from gbe_excel.sample import SURVEY

FIVE_STARS = Scale(1, 5)
BLANK = np.nan
seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


def from_grid(grid, scale=FIVE_STARS):
    grid = np.array(grid, float)
    critics, movies = (
        [f"{side}{number}" for number in range(size)] for side, size in zip("cm", grid.shape, strict=True)
    )
    return Ratings.from_grid(critics, movies, grid, scale)


def sample():
    header, *rows = (line.split(",") for line in SURVEY.splitlines())
    grid = np.array([[float(cell or BLANK) for cell in row[1:]] for row in rows])
    return Ratings.from_grid([row[0] for row in rows], header[1:], grid, FIVE_STARS)


def planted(critics=200, movies=60, *, filled=0.5, rank=2, bias=0.4, noise=0.4, seed=0):
    """Ratings with biases, `rank` dimensions of taste and noise; and the grid without the noise."""
    random = np.random.default_rng(seed)
    truth = 3 + random.normal(0, bias, (critics, 1)) + random.normal(0, bias, movies)
    truth += random.normal(0, 1, (critics, rank)) @ random.normal(0, 0.5, (rank, movies))
    grid = np.where(random.random(truth.shape) < filled, random.normal(truth, noise), BLANK)
    return from_grid(grid, Scale(-10, 16)), truth


def error_on_blanks(model, truth):
    blanks = np.nonzero(np.isnan(model.ratings.grid()))
    return np.sqrt(np.mean((model.estimate(*blanks) - truth[blanks]) ** 2))


def every_pair(ratings):
    return np.arange(len(ratings.critics))[:, None], np.arange(len(ratings.movies))


def small_tables(side=9, fewest=1):
    shapes = st.tuples(st.integers(1, side), st.integers(1, side))
    grids = arrays(float, shapes, elements=st.sampled_from([BLANK, BLANK, 1, 2, 3, 4, 5]))
    return grids.filter(lambda grid: np.isfinite(grid).sum() >= fewest).map(from_grid)


_STARS = np.random.default_rng(0).integers(1, 6, (110, 110)).astype(float)
_CAMPS = 3 + 2 * np.outer(np.arange(30) % 2 * 2 - 1, np.arange(20) % 2 * 2 - 1)
DEGENERATE = {
    "one rating": from_grid([[4]]),
    "one rating among blanks": from_grid([[BLANK, BLANK], [BLANK, 2]]),
    "one row": from_grid(_STARS[:1]),
    "one column": from_grid(_STARS[:, :1]),
    "two columns": from_grid(_STARS[:, :2]),
    "all equal": from_grid(np.full((15, 12), 4)),
    "all equal and inexact": from_grid(np.full((15, 12), 0.1), Scale(0, 1)),
    "a scale of one value": from_grid(np.full((15, 12), 3), Scale(3, 3)),
    "all equal but one": from_grid(np.pad([[1]], (0, 11), constant_values=5)),
    "nothing in common": from_grid(np.where(np.eye(110), _STARS, BLANK)),
    "empty rows and columns": from_grid(np.pad(_CAMPS[:, :12].astype(float), 2, constant_values=BLANK)),
    "biases without noise": from_grid(1 + np.add.outer(np.arange(20) % 3, np.arange(15) % 3)),
    "taste without noise": from_grid(_CAMPS),
    "yes or no": from_grid(_STARS[:20, :10] > 2, Scale(0, 1)),
}
