"""Our own workbooks, as their users leave them."""

from statistics import mean

import openpyxl
import pytest

import gbe_excel
from gbe_excel.core import stored
from tests.reading.files import (
    CRITICS,
    MOVIES,
    RATINGS,
    long,
    ratings_of,
    renamed,
    wide,
    with_cell,
    with_column,
    write_book,
)

LIST = [
    list(stored.LIST_HEADER),
    *([*row, CRITICS.index(row[0]) + 1, MOVIES.index(row[1]) + 1] for row in reversed(long()[1:])),
]


@pytest.fixture
def saved(tmp_path):
    """A workbook with the marks of format 1, which does not say how many names it was written with."""

    def save(rows, shape=stored.GRID):
        sheets = {"Summary": [["Lowest rating", 0], ["Highest rating", 5]], stored.RATINGS_SHEET: rows}
        properties = {stored.FORMAT_PROPERTY: 1, stored.SHAPE_PROPERTY: shape}
        return write_book(tmp_path / "own.xlsx", sheets, properties=properties)

    return save


@pytest.fixture
def edited(text, tmp_path):
    """A result as it is written today, with more cells on its sheet of ratings."""

    def edit(cells):
        path = gbe_excel.augment(text.save(wide()), baseline_only=True).output
        workbook = openpyxl.load_workbook(path)
        for start, values in cells.items():
            for row, value in enumerate(values):
                workbook[stored.RATINGS_SHEET][start].offset(row).value = value
        workbook.save(path)
        return path

    return edit


def test_nothing_is_guessed(book, saved):
    critics = ["NA", "Total", "Average", " a  b", "007", "Movie", "ann@example.org", "Blank = not seen."]
    movies = ["Age", "Average", "Rate [Up]", "1"]
    rows = [
        ["Title", *movies, "Sequel"],
        *([name, *row[1:]] for name, row in zip(critics, wide()[1:], strict=True)),
    ]
    reading = book.read(saved([*with_cell(rows, "C2", 0), ["Count"]]))
    assert ratings_of(reading) == {**renamed(critics, movies), ("NA", "Average"): 0}
    assert (reading.ratings.critics, reading.ratings.movies) == ([*critics, "Count"], [*movies, "Sequel"])


@pytest.mark.parametrize(
    "rows",
    [
        [[], ["Our club"], *([None, None, *row] for row in wide())],
        [["Our club", None, "March", None, "2026"], *wide()],
        [*wide()[:4], [], [], *wide()[4:]],
        with_column(wide(), None, [None], 3),
        with_column(wide(), "No.", range(1, 9), 0),
        with_column(wide(), "House", ["Red", "Blue"], 0),
        wide(corner=None),
    ],
    ids=["moved", "titled", "cleared rows", "cleared column", "numbered", "grouped", "no corner"],
)
def test_inserted_rows_and_columns(book, saved, rows):
    assert book.ratings(saved(rows)) == RATINGS


def test_additions_past_a_gap_and_without_names(book, saved):
    rows = [
        *with_cell(with_column(wide(), "Alien", [None]), "F2", 2),
        [],
        ["Bao", 1],
        [None, 2, None, None, None, None, None, 3],
    ]
    added = {
        ("Ines", "Alien"): 2,
        ("Bao (2)", "Frozen"): 1,
        ("Row 12", "Frozen"): 2,
        ("Row 12", "Column H"): 3,
    }
    assert book.ratings(saved(rows)) == {**RATINGS, **added}


def test_a_rating_off_the_saved_scale(book, saved):
    path = saved(with_cell(wide(), "B2", 7))
    assert book.refusal(path).problems[0].cells == ("B2",)
    assert book.read(path, scale=(1, 10)).ratings.scale == (1, 10)


def test_ignoring_a_movie(book, saved):
    assert book.read(saved(wide()), ignore=["Dune"]).ratings.movies == ["Frozen", "Barbie", "Jaws"]
    assert book.read(saved(LIST, stored.LIST), ignore=["Dune"]).ratings.movies == ["Frozen", "Barbie", "Jaws"]


def test_a_list_keeps_its_order_and_its_exact_names(book, saved):
    added = [["Ivo", "JAWS", 2, ('=""', "x"), 0], ["Jo", None, None, 9], [None, "Alien", None, None, 5]]
    reading = book.read(saved([*LIST, [], *added], stored.LIST))
    assert ratings_of(reading) == {**RATINGS, ("Ivo", "JAWS"): 2}
    assert (reading.ratings.critics, reading.ratings.movies) == (
        [*CRITICS, "Jo", "Ivo"],
        [*MOVIES, "Alien", "JAWS"],
    )


def test_a_list_without_its_numbers_or_its_header(book, saved):
    assert book.ratings(saved([["Ours"], *([None, *row[:3]] for row in LIST)], stored.LIST)) == RATINGS
    assert "lost its header" in str(book.refusal(saved(LIST[1:], stored.LIST)))


@pytest.mark.parametrize(
    ("label", "work_out"),
    [("Average", lambda given: sum(given) / len(given)), ("Total", sum), ("Count", len)],
)
@pytest.mark.parametrize("last_movie", ["Jaws", "Mean"])
def test_added_summaries_are_skipped(book, saved, label, work_out, last_movie):
    rows = with_cell(wide(), "E1", last_movie)
    rows = with_column(rows, label, [work_out(list(filter(None, row[1:]))) for row in rows[1:]])
    rows.append(
        [label, *(work_out(list(filter(None, column))) for column in [*zip(*rows[1:], strict=True)][1:])]
    )
    reading = book.read(saved(rows))
    assert ratings_of(reading) == renamed(CRITICS, [*MOVIES[:3], last_movie])
    skipped = [note for note in reading.provenance.notes if note.kind.startswith("Skipped")]
    assert [note.matters for note in skipped] == [True, True]


AVERAGES = [mean(filter(None, row[1:])) for row in wide()[1:]]


@pytest.mark.parametrize("header", ["Avg rating", "Moyenne", "Ka", None])
@pytest.mark.parametrize("decimals", [1, 9])
def test_an_added_average_is_no_movie(book, saved, edited, header, decimals):
    averages = [round(value, decimals) for value in AVERAGES]
    for path in (saved(with_column(wide(), header, averages)), edited({"F1": [header, *averages]})):
        reading = book.read(path)
        assert (ratings_of(reading), reading.provenance.side_columns) == (RATINGS, ())


@pytest.mark.parametrize("start", ["F1", "Z1"])
@pytest.mark.parametrize("remarks", [[], [None, "late", "good"]])
def test_a_column_of_notes_is_carried_along(book, edited, start, remarks):
    reading = book.read(edited({start: ["Notes", *remarks]}))
    (side,) = reading.provenance.side_columns
    assert reading.ratings.movies == MOVIES
    assert (side.header, side.values[:3].tolist()) == ("Notes", [text or "" for text in remarks or [""] * 3])


LOOK_ALIKES = {
    "count": len,
    "lowest": min,
    "average": lambda given: round(mean(given), 2),
}


@pytest.mark.parametrize("kind", LOOK_ALIKES)
@pytest.mark.parametrize("is_turned", [False, True])
def test_ratings_that_we_wrote_stay_though_they_look_worked_out(text, kind, is_turned):
    rows = [
        ["Critic", *MOVIES],
        *([f"{name} {n}", *row[n:], *row[:n]] for n in range(2) for name, *row in wide()[1:]),
    ]
    rows = with_column(rows, "Alien", [LOOK_ALIKES[kind](list(filter(None, row[1:]))) for row in rows[1:]])
    told = {"layout": "transposed" if is_turned else "wide", "include": ["Alien"]}
    result = gbe_excel.augment(text.save(rows), baseline_only=True, **told).output
    assert text.ratings(result) == text.ratings(rows, **told)

    workbook = openpyxl.load_workbook(result)
    workbook[stored.RATINGS_SHEET]["B2"] = 1
    workbook.save(result)
    assert len(text.ratings(result)) == len(text.ratings(rows, **told))


def test_format_1_drops_no_movie_for_equalling_a_count(book, saved):
    rows = [*wide(), *([f"{name} 2", *row[:2], None, None] for name, *row in wide()[1:])]
    rows = with_column(rows, "Alien", [len(list(filter(None, row[1:]))) for row in rows[1:]])
    without, including = book.answers(saved(rows))
    assert (without.ratings.movies, including.ratings.movies) == (MOVIES, [*MOVIES, "Alien"])


def test_an_added_line_gets_the_usual_scrutiny(book, edited):
    path = edited({"F1": ["Alien", 4, 2], "G1": ["Year", 1, 5, 2]})
    without, including = book.answers(path)
    assert (without.ratings.movies, including.ratings.movies[4:]) == ([*MOVIES, "Alien"], ["Alien", "Year"])


@pytest.mark.parametrize("descending", [False, True])
def test_a_result_sorted_with_its_header_row(book, saved, descending):
    for rows, shape in ((wide(), stored.GRID), (LIST, stored.LIST)):
        assert book.ratings(saved(sorted(rows, key=lambda row: row[0], reverse=descending), shape)) == RATINGS
