"""Several files or sheets as one table, and results that name no critic."""

import time
import warnings
import zipfile

import pytest

import gbe_excel
from gbe_excel.core.stored import MOST_LIST_ROWS
from gbe_excel.errors import InputError
from gbe_excel.options import Options
from gbe_excel.reading import read
from tests.reading.files import (
    CRITICS,
    MOVIES,
    RATINGS,
    csv_text,
    everything_passed_on,
    long,
    notes_of,
    ratings_of,
    renamed,
    transposed,
    wide,
    with_column,
    write_book,
)

HEADER, *BODY = wide()
NUMBERS = [f"Critic {number}" for number in range(1, 9)]


def own(critic, header=("Entry", "Score")):
    return [header, *([movie, rating] for (who, movie), rating in RATINGS.items() if who == critic)]


def combined(folder, tables, **options):
    for name, rows in tables.items():
        (folder / f"{name}.csv").write_text(csv_text(rows), encoding="utf-8")
    return read([folder / f"{name}.csv" for name in tables], Options(combine=True, **options), MOST_LIST_ROWS)


def test_friends_exports_match_by_title_and_year(tmp_path):
    reading = combined(
        tmp_path,
        {
            "Ines": [["Title", "Year", "Your Rating"], ["Dune", 1984, 2], ["Jaws", 1975, 5], ["Up", 2009, 3]],
            "Bao": [["Name", "Year", "Rating"], ["dune", 2021, 4], ["JAWS", 1975, 3], ["Her", 2013, None]],
            "Dara": [["Title", "Rating"], ["Jaws", 1], ["Up", 4]],
        },
    )
    assert ratings_of(reading) == {
        ("Ines", "Dune (1984)"): 2,
        ("Ines", "Jaws"): 5,
        ("Ines", "Up"): 3,
        ("Bao", "dune (2021)"): 4,
        ("Bao", "Jaws"): 3,
        ("Dara", "Jaws"): 1,
        ("Dara", "Up"): 4,
    }
    assert "Her" in reading.ratings.movies


def test_exports_on_different_scales_are_asked_about(tmp_path):
    tables = {"Ines": own("Ines"), "Bao": [["Title", "Your Rating"], ["Frozen", 8], ["Dune", 9], ["Jaws", 6]]}
    with pytest.raises(InputError, match="share a scale") as caught:
        combined(tmp_path, tables)
    converted, as_given = (combined(tmp_path, tables, **c.options) for c in caught.value.problems[0].choices)
    assert (ratings_of(converted)["Ines", "Frozen"], ratings_of(as_given)["Ines", "Frozen"]) == (8, 4)


def test_tables_of_any_layout_and_without_names(tmp_path):
    tables = {"a": [HEADER, *BODY[:3]], "b": [row for row in long() if row[0] not in CRITICS[:3]]}
    assert ratings_of(combined(tmp_path, tables)) == RATINGS
    tables = {name: [row[1:] for row in wide()] for name in ("May", "June")}
    assert combined(tmp_path, tables).ratings.critics[7:9] == ["May row 9", "June row 2"]


def test_a_fault_names_its_file(tmp_path):
    with pytest.raises(InputError, match=r'(?s)In "Bao.csv".*B5'):
        combined(tmp_path, {"Ines": own("Ines"), "Bao": [*own("Bao"), ["Up", 44]]})


def test_a_sheet_for_each_judge_is_a_question(book, tmp_path):
    path = write_book(
        tmp_path / "a.xlsx", {"Read me": [["Rate from 1 to 5."]], **{c: own(c) for c in CRITICS}}
    )
    everyone, first, *_ = book.refusal(path).problems[0].choices
    assert everyone.label.endswith("(8 judges × 4 entries, 24 ratings)")
    assert book.ratings(path, **everyone.options) == RATINGS
    assert len(book.ratings(path, **first.options)) == 3


def test_a_sheet_for_each_judge_with_criteria(book, tmp_path):
    sheets = {c: with_column(own(c, ("Entry", "Idea")), "Build", [2]) for c in CRITICS}
    reading = book.settled(write_book(tmp_path / "a.xlsx", sheets), rounds=1)
    assert ratings_of(reading) == {pair: rating + 2 for pair, rating in RATINGS.items()}


def test_a_sheet_for_each_class_is_a_question_but_a_copy_is_none(book, tmp_path):
    path = write_book(tmp_path / "a.xlsx", {"A": [HEADER, *BODY[:4]], "B": [HEADER, *BODY[4:]]})
    assert ratings_of(book.settled(path, rounds=1)) == RATINGS
    centred = [HEADER, *([row[0], *(value and value - 3.43 for value in row[1:])] for row in BODY)]
    sheets = {"Centred": centred, "Data": wide(), "Turned": transposed(), "Backup": wide()}
    assert book.ratings(write_book(tmp_path / "b.xlsx", sheets)) == RATINGS


def test_time_follows_the_number_of_sheets(book, tmp_path):
    def seconds(count):
        path = write_book(tmp_path / "a.xlsx", {f"Judge {n}": own("Farid") for n in range(count)})
        start = time.process_time()
        assert len(book.read(path, combine=True).ratings.critics) == count
        return time.process_time() - start

    assert seconds(400) < 25 * seconds(40)


@pytest.mark.parametrize(
    "rows",
    [
        with_column(wide(), "Picked by", CRITICS[::-1]),
        with_column(transposed(), "Bao's remarks", ["slow", "long"]),
        [*long(), ["INES", "Frozen", 4], ["Ines ", "Dune", "?"]],
    ],
    ids=["wide", "transposed", "long"],
)
def test_an_anonymous_result_names_no_critic(files, rows):
    reading = files.read(rows, anonymous=True, ignore=["Hugo"])
    assert ratings_of(reading) == {pair: r for pair, r in renamed(NUMBERS).items() if pair[0] != "Critic 8"}
    said = (everything_passed_on(reading) + repr(reading.marked)).lower()
    assert not [name for name in CRITICS if name.lower() in said]


def test_files_and_sheets_that_are_named_after_critics_stay_anonymous(book, tmp_path):
    path = write_book(tmp_path / "a.xlsx", {critic: own(critic) for critic in CRITICS})
    readings = [
        combined(tmp_path, {critic: own(critic, ("Movie", "Rating")) for critic in CRITICS}, anonymous=True),
        book.read(path, combine=True, anonymous=True),
        book.read(path, sheet="Ines", anonymous=True),
        book.read(tmp_path / "Ines.csv", anonymous=True),
    ]
    assert ratings_of(readings[0]) == renamed(NUMBERS, MOVIES)
    assert not [name for name in CRITICS for reading in readings if name in everything_passed_on(reading)]
    assert not notes_of(readings[0], "One critic")


@pytest.mark.parametrize(
    "rows", [wide("{} stars".format), transposed(), long()], ids=["wide", "turned", "long"]
)
def test_no_part_of_an_anonymous_workbook_holds_a_name(text, rows):
    with warnings.catch_warnings(action="ignore"):
        output = gbe_excel.augment(
            text.save(rows), anonymous=True, ignore=["Hugo"], baseline_only=True
        ).output
    with zipfile.ZipFile(output) as package:
        whole = "".join(package.read(name).decode() for name in package.namelist())
    assert "Critic 7" in whole and not [name for name in CRITICS if name in whole]


def judges_sheets(change):
    """A sheet for each of four judges, with three criteria from 1 to 10."""
    sheets = {
        judge: [
            ["Entry", "Idea", "Build", "Demo"],
            *(
                [f"Team {team}", *(1 + (3 * n + k * part + k) % 10 for part in range(3))]
                for k, team in enumerate("ABCDEFGH")
            ),
        ]
        for n, judge in enumerate(("Ines", "Bao", "Dara", "Omar"))
    }
    change(sheets["Dara"])
    return sheets


@pytest.mark.parametrize(
    ("row", "typed", "cause"),
    [(2, 17, r"Dara.* above 10.*\n  C3 .*17"), (0, "Execution", r"Dara.*Build")],
)
def test_a_slip_or_a_renamed_criterion_on_one_judges_sheet_stops_the_run(tmp_path, row, typed, cause):
    options = Options(combine=True, columns=("-", "Entry", "Idea+Build+Demo"))
    assert len(read(write_book(tmp_path / "clean.xlsx", judges_sheets(len)), options).ratings) == 32
    path = write_book(tmp_path / "slip.xlsx", judges_sheets(lambda rows: rows[row].__setitem__(2, typed)))
    with pytest.raises(InputError, match=cause):
        read(path, options)
