"""A contest with a sheet for each judge: criteria, totals that a formula fills, and what goes wrong."""

import pytest

import gbe_excel
from gbe_excel import pipeline
from gbe_excel.errors import InputError
from gbe_excel.options import Options
from gbe_excel.reading import read
from tests.reading.files import notes_of, ratings_of, write_book

pytestmark = pytest.mark.filterwarnings("ignore::gbe_excel.ReadingWarning")

ENTRIES = ["Solar Still", "Tide Clock", "Mycelium Brick", "Smart Cane", "Rain Radar", "Algae Lamp"]
JUDGES = ["Okafor", "Lindqvist", "Patel", "Tanaka"]
SUMMED = {"combine": True, "columns": ("-", "Entry", "Idea+Build+Demo")}


def marks(judge, entry):
    """Each judge leaves out one entry."""
    one, other = JUDGES.index(judge), ENTRIES.index(entry)
    return [] if one == other else [3 + (one + other * step) % 8 for step in (1, 2, 3)]


def sheet(judge):
    rows = ([entry, *(marks(judge, entry) or [None] * 3), sum(marks(judge, entry))] for entry in ENTRIES)
    return [["Entry", "Idea", "Build", "Demo", "Total"], *rows]


TOTALS = {
    (judge, entry): sum(given) for judge in JUDGES for entry in ENTRIES if (given := marks(judge, entry))
}


@pytest.fixture
def sheets():
    return {judge: sheet(judge) for judge in JUDGES}


def questions(source, **options):
    with pytest.raises(InputError) as caught:
        read(source, Options(**options))
    return caught.value.problems


def test_a_late_judges_file_joins_every_sheet_of_the_rest(tmp_path, sheets):
    late = write_book(tmp_path / "Tanaka.xlsx", {"Sheet1": sheets.pop("Tanaka")})
    sources = [write_book(tmp_path / "Fair.xlsx", sheets), late]
    assert ratings_of(read(sources, Options(**SUMMED))) == TOTALS


def test_two_score_sheets_never_overwrite_each_other_unasked(tmp_path, sheets):
    sources = [write_book(tmp_path / f"{judge}.xlsx", {"Marks": sheets[judge]}) for judge in JUDGES[:2]]
    (problem,) = questions(sources, combine=True, layout="transposed")
    assert "same names both ways" in problem.message


def test_one_persons_years_stay_one_critic_among_several_files(tmp_path):
    def log(*titles):
        return [["Title", "Your Rating"], *([title, 2 + n] for n, title in enumerate(titles))]

    ines = write_book(
        tmp_path / "Ines.xlsx", {"2025": log("Heat", "Up", "Jaws"), "2026": log("Her", "Big", "Ran")}
    )
    bao = write_book(tmp_path / "Bao.xlsx", {"All": log("Up", "Her", "Dune")})
    ratings = read([ines, bao], Options(combine=True)).ratings
    assert dict(zip(ratings.critics, ratings.critic_counts, strict=True)) == {"Ines": 6, "Bao": 3}


def test_the_zero_total_of_an_unjudged_entry_is_asked_about(tmp_path, sheets):
    path, options = (
        write_book(tmp_path / "Fair.xlsx", sheets),
        Options(combine=True, columns=("-", "Entry", "Total")),
    )
    (problem,) = questions(path, combine=True, columns=options.columns)
    reading = read(path, options.answered(problem.choices[0].options))
    assert (ratings_of(reading), reading.ratings.scale) == (TOTALS, (0, 30))


def test_a_slip_in_one_mark_is_named_once_and_shown_on_its_sheet(tmp_path, sheets):
    sheets["Patel"][2][2] = 77
    path = write_book(tmp_path / "Fair.xlsx", sheets)
    (problem,) = questions(path, **SUMMED)
    assert problem.message.startswith('Sheet "Patel" has 1 cell above 10')
    assert 'C3 (judge "Patel", entry "Tide Clock"): "77"' in problem.message
    assert [choice.args for choice in problem.choices] == [["--missing", "77"]]
    shown = pipeline.preview(path, Options(**SUMMED))
    assert (shown.sheet, shown.rows[2].texts[2]) == ("Patel", "77")


@pytest.mark.parametrize(("typed", "is_noted"), [("Mycelium Brik", True), ("Mycelium Brick 2", False)])
def test_a_misspelt_entry_is_noted_but_no_sequel(tmp_path, sheets, typed, is_noted):
    sheets["Tanaka"][3][0] = typed
    reading = read(write_book(tmp_path / "Fair.xlsx", sheets), Options(**SUMMED))
    said = f'"{typed}" may be a slip for "Mycelium Brick"; they were kept as two entries.'
    assert notes_of(reading, "Near-duplicate") == [said] * is_noted


def test_the_one_missing_column_of_a_sum_is_named(tmp_path, sheets):
    sheets["Tanaka"][0][3] = "Pitch"
    (problem,) = questions(write_book(tmp_path / "Fair.xlsx", sheets), **SUMMED)
    assert problem.message.startswith('On sheet "Tanaka": There is no column "Demo".')


def test_an_anonymous_result_is_found_again_unless_a_file_is_a_judges(tmp_path, sheets):
    path = write_book(tmp_path / "Fair.xlsx", sheets)
    assert gbe_excel.augment(path, anonymous=True, **SUMMED).output == pipeline.earlier_result(path)
    own = write_book(tmp_path / "Patel.xlsx", {"Marks": sheets["Patel"]})
    assert "Patel" not in gbe_excel.augment(own, anonymous=True, columns=SUMMED["columns"]).output.name


def test_a_kept_workbook_says_when_it_cannot_follow_edits(tmp_path):
    def told(mark):
        rows = [
            ["Critic", "Heat", "Up", "Jaws"],
            ["Ines", 4, 5, mark],
            ["Bao", 2, None, 3],
            ["Dara", 1, 4, 4],
        ]
        path = write_book(tmp_path / "Club.xlsx", {"Marks": rows})
        return " ".join(gbe_excel.augment(path, keep_workbook=True, dry_run=True).shortened)

    assert "An edit on Marks takes effect at the next run" in told("4 (rewatch)")
    assert told(4) == ""
