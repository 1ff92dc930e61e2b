"""What changes past the size limits. Most tests lower a limit, so that a small table crosses it."""

import re
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from openxml_audit import OpenXmlValidator

import gbe_excel
from gbe_excel.core import stored
from gbe_excel.workbook import shapes
from gbe_excel.workbook.shapes import grid, listed, shape
from tests.engines import LibreOffice, cell_values, differences, needs_libreoffice, recalculate
from tests.workbook.reference import mismatches, overall_check
from tests.workbook.surveys import random_survey, write
from tests.workbook.test_restructuring import cells, sheet
from tests.workbook.test_typing import type_into

LISTS = {
    "more movies": random_survey(1, 8, 21, 0.2, awkward=True, damping=(1, 2)),
    "more critics": random_survey(2, 45, 9, 0.25),
}
LIVE_PARTS = ["summary", "biases", "explain"]


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shapes, "MOST_GRID_CELLS", 100)
        patch.setattr(listed, "PREDICTION_CELLS", 50)
        return {name: write(survey, folder / f"{name}.xlsx") for name, survey in LISTS.items()}


@pytest.mark.parametrize("name", LISTS)
def test_a_list_holds_the_right_values_and_says_what_was_shortened(books, name):
    sheets, survey = cell_values(books[name]), LISTS[name]
    assert mismatches(sheets, survey, [*LIVE_PARTS, "recommendations", "ranking"]) == []
    assert [sheets["MovieRatings"][1, column] for column in (1, 2, 3)] == ["Critic", "Movie", "Rating"]

    shown = max(50 // len(survey.critics), 5)
    most_rated = sorted(survey.places(1), key=lambda movie: -len(survey.given(1, movie)))[:shown]
    for column, i in enumerate(most_rated, 2):
        wanted = [survey.ratings.get((u, i), float(survey.estimate(u, i))) for u in survey.places(0)]
        assert sheets["Predictions"][1, column] == survey.movies[i]
        assert [sheets["Predictions"][u + 2, column] for u in survey.places(0)] == pytest.approx(wanted)
    for said in (
        "one rating a row",
        f"the {shown} most-rated of {len(survey.movies)}",
        "Details is left out",
    ):
        assert said in sheets["Summary"][16, 1]
    assert "Details" not in sheets
    assert OpenXmlValidator().validate(books[name]).errors == []


@pytest.mark.parametrize("name", LISTS)
def test_a_list_is_a_valid_input_down_to_names_without_ratings(books, name, tmp_path):
    again = gbe_excel.augment(books[name], output=tmp_path / "again.xlsx")
    assert mismatches(cell_values(again.output), LISTS[name]) == []


@needs_libreoffice
def test_a_list_recalculates_to_its_cached_values(books, tmp_path):
    for path, sheets in zip(
        books.values(), recalculate("libreoffice", books.values(), tmp_path), strict=True
    ):
        assert differences(cell_values(path), sheets) == []


@needs_libreoffice
def test_a_lists_biases_follow_edits_and_the_check_owns_up_to_the_rest(books, tmp_path):
    survey = LISTS["more critics"]
    first, rows = min(survey.ratings), len(survey.ratings)
    free = max(row for row, _ in cell_values(books["more critics"])["MovieRatings"]) + 1
    blank = next((0, movie) for movie in range(9) if (0, movie) not in survey.ratings)
    typed = f'{cells(f"A{free}")}.String = "Critic 1" : {cells(f"B{free}")}.String = "Movie {blank[1] + 1}"'
    edits = [
        (f"{cells('C2')}.Value = 2.5", survey.ratings | {first: 2.5}),
        (f"{cells('C2')}.clearContents(1)", {k: v for k, v in survey.ratings.items() if k != first}),
        (f"SortDescending({cells(f'A2:E{rows + 1}')}, 2)", survey.ratings),
        (f"{typed} : {cells(f'C{free}')}.Value = 1", survey.ratings | {blank: 1}),
        (f'{cells("A2")}.String = "Someone else"', survey.ratings),
        (f"{cells('C3', sheet('Predictions'))}.Value = 1.5", survey.ratings),
    ]
    jobs = [(books["more critics"], edit[0], tmp_path / f"{n}.xlsx") for n, edit in enumerate(edits)]
    LibreOffice(tmp_path).edit(jobs)
    for (statements, ratings), (*_, target) in zip(edits, jobs, strict=True):
        sheets = cell_values(target)
        assert mismatches(sheets, replace(survey, ratings=ratings), LIVE_PARTS) == [], statements
        assert overall_check(sheets).startswith("✗"), statements
        assert "run the tool on this file again" in overall_check(sheets), statements


def test_details_gives_way_past_its_limit(monkeypatch, tmp_path):
    monkeypatch.setattr(grid, "MOST_DETAILS_ROWS", 100)
    survey = random_survey(3, 6, 6)
    path = write(survey, tmp_path / "book.xlsx")
    sheets = cell_values(path)
    assert mismatches(sheets, survey, [*LIVE_PARTS, "predictions", "recommendations"]) == []
    assert differences(sheets, recalculate("formualizer", [path], tmp_path)[0]) == []
    assert "Details" not in sheets
    assert "Details is left out" in sheets["Summary"][16, 1]


def test_beside_a_large_grid_the_ranking_is_fixed_and_says_when_it_is_stale(monkeypatch, tmp_path):
    monkeypatch.setattr(grid, "MOST_RANKED_CELLS", 10)
    survey = random_survey(3, 9, 6)
    path = write(survey, tmp_path / "book.xlsx")
    assert mismatches(cell_values(path), survey, ["ranking", "predictions", "recommendations"]) == []
    edits = [{}, {"MovieRatings": {"B2": 2.5}}, {"Summary": {"B25": 5}}]
    edited = [type_into(path, edit, tmp_path / f"edit {n}.xlsx") for n, edit in enumerate(edits)]
    after = recalculate("formualizer", edited, tmp_path)
    assert differences(cell_values(path), after[0]) == []
    assert [sheets["Ranking"][5, 1][0] for sheets in after] == ["✓", "✗", "✗"]
    assert ["out of date" in sheets["Summary"][8, 1] for sheets in after] == [False, True, True]


def test_a_lists_differing_neighbours_get_no_green_triangles(books):
    xml = zipfile.ZipFile(books["more critics"]).read("xl/worksheets/sheet3.xml").decode()
    (ignored,) = re.findall("<ignoredError [^>]*>", xml)
    assert ' formula="1"' in ignored


def test_fewer_picks_than_were_asked_for_are_reported(monkeypatch, sample):
    monkeypatch.setattr(shape, "MOST_PICKS_IN_ALL", 32)
    report = gbe_excel.augment(sample, baseline_only=True)
    assert report.shortened == ("Each critic gets 2 of the 3 picks asked for.",)


def test_the_file_follows_the_ratings_not_critics_times_movies(tmp_path):
    names = np.arange(17_000)
    frame = pd.DataFrame({"critic": names % 3_000, "movie": names, "rating": 1 + names % 5})
    report = gbe_excel.augment(frame, output=tmp_path / "sparse.xlsx", baseline_only=True)
    assert len(report.model.ratings.movies) == 17_000
    assert report.output.stat().st_size < 10_000_000  # a grid would be 51 million cells


def test_a_source_wider_than_a_sheet_does_without_original(tmp_path):
    titles = ",".join(f"Film {n}" for n in range(16_500))
    source = tmp_path / "wide.csv"
    source.write_text(f"Critic,{titles}\nAl{',4/5,NA,2' * 5_500}\nBo{',5,1,NA' * 5_500}\n")
    report = gbe_excel.augment(source, baseline_only=True)
    assert len(report.model.ratings) == 22_000
    assert report.shortened[-1].startswith("Original is left out")


@pytest.mark.parametrize(
    ("owner", "limit", "most", "cause"),
    [(shapes, "MOST_NAMES", 15, "16 critics"), (stored, "MOST_LIST_ROWS", 60, "61 ratings")],
)
def test_more_than_a_workbook_takes_is_refused(monkeypatch, sample, owner, limit, most, cause):
    monkeypatch.setattr(owner, limit, most)
    with pytest.raises(gbe_excel.InputError, match=rf"{cause}.*gbe_excel\.fit"):
        gbe_excel.augment(sample)
