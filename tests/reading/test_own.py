"""Our own workbooks, as their users leave them."""

import pytest

from gbe_excel.core import stored
from gbe_excel.core.stored import Settings
from tests.reading.files import (
    CRITICS,
    MOVIES,
    RATINGS,
    long,
    notes_of,
    ratings_of,
    renamed,
    wide,
    with_cell,
    with_column,
    write_book,
)

SETTINGS = {
    "lowest": 0,
    "highest": 5,
    "critic_damping": 2,
    "movie_damping": 1.5,
    "fewest_to_recommend": 4,
    "few_below": 6,
}
LIST = [
    list(stored.LIST_HEADER),
    *([*row, CRITICS.index(row[0]) + 1, MOVIES.index(row[1]) + 1] for row in reversed(long()[1:])),
]


@pytest.fixture
def saved(tmp_path):
    def save(rows, shape=stored.GRID, version=stored.FORMAT_VERSION, pair=("Ines", "Dune"), **changed):
        settings = {**SETTINGS, **changed}
        sheets = {
            stored.SUMMARY_SHEET: [
                ["Summary"],
                [],
                *([None, stored.SETTING_LABELS[name], value, "why"] for name, value in settings.items()),
            ],
            stored.RATINGS_SHEET: rows,
            stored.EXPLAIN_SHEET: [[], *zip(stored.EXPLAIN_LABELS, pair, strict=True)],
        }
        properties = {stored.FORMAT_PROPERTY: version, stored.SHAPE_PROPERTY: shape, stored.TOP_PROPERTY: "7"}
        return write_book(tmp_path / "own.xlsx", sheets, properties=properties)

    return save


def test_settings_come_back(book, saved):
    reading = book.read(saved(wide()))
    assert ratings_of(reading) == RATINGS
    assert (reading.settings, reading.ratings.scale) == (Settings(2, 1.5, 4, 6, 7), (0, 5))
    assert (reading.marked, reading.provenance.original) == (("Ines", "Dune"), None)


def test_a_pair_whose_name_is_gone_is_dropped(book, saved):
    assert book.read(saved(wide(), pair=("Ivo", "Dune"))).marked is None


def test_nothing_is_guessed(book, saved):
    critics = ["NA", "Total", "Average", " a  b", "007", "Movie", "ann@example.org", "Blank = not seen."]
    movies = ["Age", "Average", "Rate [Up]", "1"]
    rows = [
        ["Title", *movies, "Comments"],
        *([name, *row[1:]] for name, row in zip(critics, wide()[1:], strict=True)),
    ]
    reading = book.read(saved([*with_cell(rows, "C2", 0), ["Count"]]))
    assert ratings_of(reading) == {**renamed(critics, movies), ("NA", "Average"): 0}
    assert (reading.ratings.critics, reading.ratings.movies) == ([*critics, "Count"], [*movies, "Comments"])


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


@pytest.mark.parametrize(
    ("changed", "cell"),
    [
        ({"critic_damping": "lots"}, "C5"),
        ({"movie_damping": -1}, "C6"),
        ({"lowest": 5}, "C4"),
        ({"highest": None}, "C4"),
    ],
)
def test_a_bad_setting(book, saved, changed, cell):
    assert book.refusal(saved(wide(), **changed)).problems[0].cells == (cell,)


def test_a_deleted_setting_is_reset(book, tmp_path):
    path = write_book(
        tmp_path / "own.xlsx", {stored.RATINGS_SHEET: wide()}, properties={stored.FORMAT_PROPERTY: 1}
    )
    reading = book.read(path)
    assert (reading.settings, reading.ratings.scale) == (Settings(), (1, 5))
    assert len(notes_of(reading, "Setting")) == len(SETTINGS)


def test_a_newer_format_is_refused(book, saved):
    assert "newer version" in str(book.refusal(saved(wide(), version=stored.FORMAT_VERSION + 1)))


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
