"""Options: their types, the answers that a result keeps, and the choices of a preview."""

import numpy as np
import pytest

from gbe_excel.cli import build_parser
from gbe_excel.core.stored import MOST_LIST_ROWS
from gbe_excel.errors import Choice, InputError
from gbe_excel.options import Options
from gbe_excel.reading import Role, preview, read
from tests.reading.files import (
    MOVIES,
    RATINGS,
    long,
    notes_of,
    ratings_of,
    transposed,
    wide,
    with_cell,
    with_column,
)

DOUBTED = with_column(wide(), "Year", [1, 5, 2, 1])


@pytest.mark.parametrize(
    "options",
    [
        *({"sheet": 1}, {"top": "3"}, {"top": 2.5}, {"top": True}, {"scale": 5}, {"scale": "15"}),
        *({"scale": (1, 1e200)}, {"damping": (10**400, 0)}, {"word": {"Wow": 1e200}}, {"word": 5}),
        *({"columns": "abc"}, {"ignore": [None]}, {"reverse": "yes"}, {"layout": ["wide"]}, {"output": 3}),
        *({"nouns": ("", "entry")}, {"repeats": "best"}, {"anonymous": True, "keep_workbook": True}),
    ],
    ids=lambda options: str(options)[:30],
)
def test_a_wrong_option_is_an_input_error(options):
    with pytest.raises(InputError):
        Options(**options)


def test_the_command_line_takes_any_choice():
    answer = {"missing": ("-1", "-x"), "word": {"1 = a": 1.5}, "columns": ("-", "A b", "C"), "reverse": False}
    parsed = vars(build_parser().parse_args(["a.csv", *Choice("", answer).args]))
    assert Options(**{name: parsed[name] for name in answer}) == Options(**answer)


def again(files, rows, answers, **options):
    return read(files.save(rows), Options(**options), MOST_LIST_ROWS, answers)


def test_answers_go_by_header(files):
    answers = files.read(DOUBTED, ignore=["F"], missing=["0"]).provenance.answers
    assert answers == {"ignore": ("Year",), "missing": ("0",)}
    moved = with_column(wide(unrated=0), "Year", [1, 5, 2, 1], at=1)
    assert ratings_of(again(files, moved, answers)) == ratings_of(again(files, wide(), answers)) == RATINGS
    assert "Year" in again(files, moved, answers, include=["Year"]).ratings.movies


def test_answers_that_no_longer_fit_are_asked_again(files):
    answers = files.read(long(("x", "y", "z")), columns=("A", "B", "C")).provenance.answers
    assert answers == {"columns": ("x", "y", "z")}
    with pytest.raises(InputError, match="Year"):
        again(files, DOUBTED, answers)
    turned = files.read(transposed("Kdo"), layout="transposed").provenance.answers
    reading = again(files, wide(), turned)
    assert ratings_of(reading) == RATINGS and notes_of(reading, "Earlier answers")
    assert again(files, wide(lambda rating: 2 * rating), {"scale": [1, 5]}).ratings.scale == (1, 10)


def test_a_range_does_not_cut_off_next_months_rows(files):
    answers = files.read(wide(), range="A1:E9").provenance.answers
    assert len(again(files, [*with_column(wide(), "Up", [3]), ["Ivo", 1]], answers).ratings) == 33
    answers = files.read([*wide()[:6], [], [], ["Ivo", 1]], range="A1:E6").provenance.answers
    assert ratings_of(again(files, wide(), answers)) == RATINGS


def test_a_range_that_cut_off_ratings_on_purpose_stays(files):
    reading = files.read(wide(), range="A1:D5")
    assert ratings_of(again(files, wide(), reading.provenance.answers)) == ratings_of(reading)


def test_where_a_grid_stands_for_formulas(book):
    rows = [[], *([None, *row] for row in with_column(with_cell(transposed(), "C2", "?"), "Year", [1999], 1))]
    told = book.read(rows, keep_workbook=True).provenance
    grid = told.grid
    assert (grid.is_transposed, grid.critic_names_line, grid.movie_names_line) == (True, 1, 1)
    assert (grid.critic_lines.tolist(), grid.movie_lines.tolist()) == ([*range(3, 11)], [2, 3, 4, 5])
    assert grid.unrated_marks == ("?",) and 1999 in told.whole_sheet.values
    assert book.read(rows).provenance.whole_sheet is None


@pytest.mark.parametrize(
    ("rows", "options"),
    [(long(), {}), (wide(str), {}), (wide(unrated=0), {"missing": ["0"]}), (wide(), {"reverse": True})],
)
def test_converted_ratings_cannot_be_read_by_formulas(book, rows, options):
    told = book.read(rows, keep_workbook=True, **options).provenance
    assert told.grid is None and np.shape(told.whole_sheet.values) == (len(rows), len(rows[0]))


def click(path, shown, choices, label):
    return preview(path, shown.after(next(choice for choice in choices if choice.label.startswith(label))))


def test_a_preview_shows_roles_and_follows_clicks(files):
    path = files.save([["Film night"], *DOUBTED])
    shown = preview(path, Options())
    assert [column.role for column in shown.columns] == [Role.CRITICS, *[Role.RATINGS] * 4, Role.SKIPPED]
    assert [row.role for row in shown.rows[:3]] == [Role.SKIPPED, Role.HEADER, Role.RATINGS]
    assert (shown.counts, len(shown.problems), shown.rows[1].texts[1:5]) == ((8, 4, 24), 1, MOVIES)
    shown = click(path, shown, shown.columns[5].offers, "One movie")
    assert (shown.counts, shown.problems) == ((8, 5, 32), ())
    shown = click(path, shown, shown.columns[5].offers, "Skip")
    shown = click(path, shown, shown.rows[2].offers, "Skip")
    assert preview(path, shown.after(shown.swap)).counts == (4, 7, 21)


def test_a_preview_of_a_long_table(files):
    path = files.save(with_column(long(), "Bonus", [1, 2]))
    shown = preview(path, Options())
    assert click(path, shown, shown.columns[3].offers, "Add it to the rating").scale == (2, 10)
    assert click(path, shown, shown.columns[0].offers, "The movies").counts == (4, 8, 24)


def test_a_preview_works_before_any_reading_and_notices_a_change(files):
    shown = preview(files.save([["Name", "City"], ["Ines", "Lyon"]]), Options())
    assert (shown.counts, shown.rows[1].texts) == (None, ["Ines", "Lyon"]) and shown.problems
    assert preview(files.save(wide()), Options()).counts == (8, 4, 24)
