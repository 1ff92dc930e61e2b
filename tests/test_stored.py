"""Workbooks of every released format keep opening. The files in stored/ are never regenerated."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import openpyxl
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


def test_format_1_tells_its_own_lines_from_an_added_average(tmp_path):
    workbook = openpyxl.load_workbook(Path(__file__).with_name("stored") / "format-1-every-sheet.xlsx")
    sheet = workbook["MovieRatings"]
    for row, given in zip(
        sheet["B2:F6"], ((1, 2, 2), (5, 4, 4), (3, 3, 4), (2, 5, 1), (4, 1, 2)), strict=True
    ):
        for cell, value in zip(row, (*given, *[round(sum(given) / 3, 2)] * 2), strict=True):
            cell.value = value
    sheet["F1"] = "Ka"
    workbook.save(tmp_path / "edited.xlsx")
    assert gbe_excel.fit(tmp_path / "edited.xlsx").ratings.movies == ["Heat", "Up", "Dune", "Alien"]
