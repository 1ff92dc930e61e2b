"""Workbooks of every released format keep opening. The files in stored/ are never regenerated."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import gbe_excel
from gbe_excel.core.stored import FORMAT_VERSION, GRID, LIST, Settings


@pytest.mark.parametrize(
    ("version", "shape"), [*product(range(1, FORMAT_VERSION + 1), [GRID, LIST]), (2, "linked")]
)
def test_ratings_and_settings_are_read_whole(version, shape, tmp_path):
    source = Path(__file__).with_name("stored") / f"format-{version}-{shape}.xlsx"
    report = gbe_excel.augment(source, output=tmp_path / "again.xlsx")
    ratings, blank = report.model.ratings, np.nan
    assert (ratings.critics, ratings.movies) == (["007", "Average", "Nobody"], ["M*A*S*H", "Age", "Unseen"])
    np.testing.assert_array_equal(ratings.grid(), [[0, 7.5, blank], [blank, 10, blank], [blank] * 3])
    assert ratings.scale == (0, 10)
    assert replace(report.settings, appeal_movie="") == Settings(
        2, 0.5, fewest_to_recommend=1, few_below=2, top=2
    )
    assert report.example == ("Average", "M*A*S*H")
