"""After an edit on their own sheet, our estimates are right or the check is red."""

import shutil
from datetime import datetime

import openpyxl
import pytest

from tests.engines import LibreOffice, cell_values, needs_libreoffice
from tests.hosting.hosts import (
    CLUB,
    FILMS,
    MEMBERS,
    augment,
    edit,
    keep,
    named,
    notes_of,
    plain_host,
    ratings_of,
)

pytestmark = needs_libreoffice

BY_MEMBER = [
    ["Member", *(row[0] for row in FILMS)],
    *map(list, zip(MEMBERS, *(row[2:7] for row in FILMS), strict=True)),
]
# A cell of spaces among the ratings, and a stray number where the room would be.
UNTIDY = [*CLUB[:3], ["Seven Lemons", 1993, " ", 4, 4, 5], *CLUB[4:], [], [*[None] * 9, 3]]
WORDS = {1: "Awful", 2: "Poor", 3: "Fair", 4: "Good", 5: "Great"}


def put(address, *rows):
    arrays = ", ".join("Array({})".format(", ".join(map(repr, row)).replace("'", '"')) for row in rows)
    return f'theirs.getCellRangeByName("{address}").setDataArray(Array({arrays}))'


# The table, whether the edit must be followed rather than just flagged, and the edit.
EDITS = {
    "a changed rating": (CLUB, True, put("C2", [1])),
    "a filled blank": (CLUB, True, put("E2", [5])),
    "a cleared rating": (CLUB, True, put("C2", [""])),
    "a new film": (CLUB, True, put("A8:D8", ["Blue Monday", 2001, 2, 5])),
    "a changed year and comment": (CLUB, True, put("B2", [1]) + " : " + put("H3", ["Fine"])),
    "a member inserted": (
        CLUB,
        False,
        "theirs.Columns.insertByIndex(4, 1) : " + put("E1:E3", ["Nadia"], [1], [5]),
    ),
    "a member after the last": (
        CLUB,
        False,
        "theirs.Columns.insertByIndex(7, 1) : " + put("H1:H3", ["Nadia"], [1], [5]),
    ),
    "a member past the comments": (CLUB, False, put("I1:I3", ["Nadia"], [1], [5])),
    "a film inserted": (
        CLUB,
        False,
        "theirs.Rows.insertByIndex(3, 1) : " + put("A4:D4", ["Blue Monday", 2001, 2, 5]),
    ),
    "a film inserted first": (
        CLUB,
        False,
        "theirs.Rows.insertByIndex(1, 1) : " + put("A2:D2", ["Blue Monday", 2001, 2, 5]),
    ),
    "a title above": (CLUB, False, "theirs.Rows.insertByIndex(0, 2) : " + put("A1", ["Our club"])),
    "the first film deleted": (CLUB, False, "theirs.Rows.removeByIndex(1, 1)"),
    "a member deleted": (CLUB, False, "theirs.Columns.removeByIndex(3, 1)"),
    "the year deleted": (CLUB, False, "theirs.Columns.removeByIndex(1, 1)"),
    "sorted by year": (CLUB, True, 'SortDescending(theirs.getCellRangeByName("A2:H7"), 1)'),
    "renamed": (CLUB, True, 'theirs.Name = "Our films" : ' + put("C2", [1])),
    "untidy: a changed rating": (UNTIDY, True, put("C2", [1])),
    "by member: a changed rating": (BY_MEMBER, True, put("B2", [1])),
    "by member: a new member": (BY_MEMBER, True, put("A7:C7", ["Nadia", 1, 5])),
    "by member: a new film": (BY_MEMBER, True, put("H1:H3", ["Blue Monday"], [2], [5])),
    "by member: a film deleted": (BY_MEMBER, False, "theirs.Columns.removeByIndex(1, 1)"),
    "by member: sorted": (BY_MEMBER, True, 'SortDescending(theirs.getCellRangeByName("A2:G6"), 0)'),
}


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("edited")
    words = [[WORDS.get(cell, cell) for cell in row] for row in BY_MEMBER]
    results = {
        id(CLUB): keep(plain_host(folder / "club.xlsx")).output,
        id(UNTIDY): keep(plain_host(folder / "untidy.xlsx", UNTIDY)).output,
        id(BY_MEMBER): keep(plain_host(folder / "members.xlsx", BY_MEMBER)).output,
        id(words): keep(
            plain_host(folder / "words.xlsx", words), word={w: n for n, w in WORDS.items()}
        ).output,
    }
    edits = EDITS | {"words": (words, False, put("B2", ["Awful"])), "words, untouched": (words, True, "")}
    jobs = {
        name: (
            results[id(rows)],
            f'theirs = book.Sheets.getByName("Films")\n{statements}',
            folder / f"{number}.xlsx",
        )
        for number, (name, (rows, _, statements)) in enumerate(edits.items())
    }
    LibreOffice(folder).edit(jobs.values())
    return {name: target for name, (_, _, target) in jobs.items()}


def is_green(path):
    return named(openpyxl.load_workbook(path, data_only=True), "overall_check").value.startswith("✓")


def estimates(path):
    cells = cell_values(path)["Predictions"]
    numbers = {cell: value for cell, value in cells.items() if not isinstance(value, str)}
    return {(cells.get((row, 1)), cells.get((1, column))): value for (row, column), value in numbers.items()}


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_is_followed_or_red(edited, name):
    afresh = augment(edited[name]).output
    assert is_green(afresh)
    if EDITS[name][1] or is_green(edited[name]):
        assert is_green(edited[name])
        assert estimates(edited[name]) == pytest.approx(estimates(afresh))


def test_words_cannot_be_linked_so_a_change_turns_the_check_red(edited):
    assert (is_green(edited["words, untouched"]), is_green(edited["words"])) == (True, False)
    assert augment(edited["words"]).model.ratings.grid()[0, 0] == 1


def test_a_sheet_for_each_judge_is_watched_and_read_again(tmp_path):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, judge in enumerate(MEMBERS[:3]):
        sheet = book.create_sheet(judge)
        for row in [
            [datetime(2027, 3, 4, 19, 30, 5)],
            [],
            ["Entry", "Score"],
            *([film[0], film[2 + number]] for film in FILMS),
        ]:
            sheet.append(row)
    book.save(tmp_path / "Contest.xlsx")
    first = keep(tmp_path / "Contest.xlsx", combine=True)
    changed = edit(
        shutil.copy(first.output, tmp_path / "changed.xlsx"), lambda book: book["Kemal"].cell(4, 2, 5)
    )
    recalculated = LibreOffice(tmp_path).convert([first.output, changed], "xlsx")
    assert list(map(is_green, recalculated)) == [True, False]
    report = augment(changed)
    assert (ratings_of(report), notes_of(report)) == (ratings_of(first) | {("Kemal", "Harvest Moon"): 5}, [])
