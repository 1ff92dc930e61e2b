"""DataFrames, and tables too tall or wide to be profiled whole."""

import numpy as np
import pandas as pd
import pytest

from gbe_excel.errors import InputError
from gbe_excel.options import Options
from gbe_excel.reading import read
from tests.reading.files import CRITICS, EMAILS, MOVIES, RATINGS, long, ratings_of, renamed, wide

WIDE = pd.DataFrame(wide()[1:], columns=wide()[0])
LONG = pd.DataFrame(long()[1:], columns=long()[0])
FRAMES = {
    "names in a column": WIDE,
    "names in the index": WIDE.set_index("Critic"),
    "names in a nameless index": WIDE.set_index("Critic").rename_axis(None),
    "shuffled": WIDE.sample(frac=1, random_state=1),
    "nullable types": WIDE.convert_dtypes(),
    "objects": WIDE.astype(object),
    "transposed": WIDE.set_index("Critic").rename_axis(columns="Movie").T,
    "pivot": LONG.pivot(index="Critic", columns="Movie"),
    "long": LONG,
    "long, shuffled": LONG.sample(frac=1, random_state=1),
    "long, categories": LONG.astype("category"),
    "long, two index levels": LONG.set_index(["Critic", "Movie"]),
    "long, no labels": pd.DataFrame(long()[1:]),
    "long, among others": LONG.assign(
        when=pd.date_range("2026-03-02", periods=len(LONG)), tags=[[1]] * len(LONG)
    ),
    "melted": WIDE.melt("Critic"),
}


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_a_frame(frame):
    reading = read(frame, Options())
    assert ratings_of(reading) == RATINGS
    assert (reading.provenance.name, reading.provenance.original) == ("DataFrame", None)


def test_a_bare_array_goes_by_its_labels():
    frame = pd.DataFrame(WIDE[MOVIES].to_numpy())
    assert ratings_of(read(frame, Options())) == renamed(list("01234567"), list("0123"))


def test_single_precision_keeps_its_decimals():
    frame = pd.DataFrame({"user": [1, 1, 2], "item": [1, 2, 1], "rating": np.float32([3.7, 4.1, 2])})
    assert read(frame, Options()).ratings.values.tolist() == [3.7, 4.1, 2]


def test_a_model_may_know_its_critics_by_address():
    frame = LONG.assign(Critic=[EMAILS[CRITICS.index(name)] for name in LONG["Critic"]])
    assert ratings_of(read(frame, Options())) == renamed(EMAILS)


@pytest.mark.parametrize(
    ("source", "said"), [(pd.DataFrame(), "no ratings"), (WIDE[:0], "no ratings"), (1, "not int")]
)
def test_what_is_no_source(source, said):
    with pytest.raises(InputError, match=said):
        read(source, Options())


@pytest.mark.parametrize("shape", [(20_000, 4), (6, 5_000)])
def test_every_cell_of_a_large_grid_is_read_and_checked(shape, tmp_path):
    grid = np.random.default_rng(1).choice([np.nan, np.nan, 1, 2, 3, 4, 5], shape)
    frame = pd.DataFrame(grid).add_prefix("Film ").rename(index="Fan {}".format)
    frame.to_csv(tmp_path / "a.csv")
    np.testing.assert_array_equal(read(tmp_path / "a.csv", Options()).ratings.grid(), grid)
    frame.iloc[-3, -2] = 44
    with pytest.raises(InputError, match=f"Fan {shape[0] - 3}"):
        read(frame, Options())


@pytest.mark.parametrize("header", [True, False])
def test_a_long_file_with_many_ids(header, tmp_path):
    random = np.random.default_rng(2)
    pairs = np.sort(random.choice(300 * 2_000, 30_000, replace=False))
    frame = pd.DataFrame({"userId": pairs // 2_000 + 1, "movieId": pairs % 2_000 + 1})
    frame = frame.assign(rating=random.integers(1, 11, len(frame)) / 2, timestamp=10**9 + pairs)
    frame.to_csv(tmp_path / "a.csv", index=False, header=header)
    reading = read(tmp_path / "a.csv", Options())
    assert ratings_of(reading) == {
        (str(row.userId), str(row.movieId)): row.rating for row in frame.itertuples()
    }
    assert reading.ratings.scale == (0.5, 5)
