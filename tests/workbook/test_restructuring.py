"""Edits that move cells, made by LibreOffice itself so that references shift as they do for a user."""

import re
import subprocess
import zipfile

import pytest

import gbe_excel
from tests.engines import LibreOffice, cell_values, differences, needs_libreoffice, rewrite, without_charts
from tests.workbook.reference import Survey, mismatches, overall_check
from tests.workbook.surveys import SURVEYS, random_survey, survey_with_taste, write

pytestmark = needs_libreoffice


def cells(address, sheet="ratings"):
    return f'{sheet}.getCellRangeByName("{address}")'


def sheet(name):
    return f'book.Sheets.getByName("{name}")'


def cut(source, target):
    return f"ratings.moveRange({cells(target)}.CellAddress, {cells(source)}.RangeAddress)"


INSERT_ROW = f'ratings.Rows.insertByIndex(5, 1) : {cells("A6")}.String = "Eve" : {cells("C6")}.Value = 2'
# The statements, and how many critics, movies and ratings the file then holds.
RESTRUCTURED = {
    "insert a row": (INSERT_ROW, (17, 6, 62)),
    "insert a critic above the first": (
        f'ratings.Rows.insertByIndex(1, 1) : {cells("A2")}.String = "Eve" : {cells("C2")}.Value = 2',
        (17, 6, 62),
    ),
    "delete a row": ("ratings.Rows.removeByIndex(3, 1)", (15, 6, 59)),
    "delete the first row": ("ratings.Rows.removeByIndex(1, 1)", (15, 6, 59)),
    "insert one row and delete another": (f"{INSERT_ROW} : ratings.Rows.removeByIndex(3, 1)", (16, 6, 60)),
    "insert a column": ("ratings.Columns.insertByIndex(3, 1)", (16, 6, 61)),
    "delete a column": ("ratings.Columns.removeByIndex(2, 1)", (16, 5, 52)),
    "cut and paste a rating": (cut("D10", "E10"), (16, 6, 61)),
    "cut and paste a row": (cut("A4:G4", "A20"), (16, 6, 61)),
    **{
        f"delete a row on {name}": (f"{sheet(name)}.Rows.removeByIndex(7, 1)", (16, 6, 61))
        for name in ("Predictions", "Biases", "Recommendations", "Ranking", "Details")
    },
    "insert a column on Predictions, and type over an estimate": (
        f"{sheet('Predictions')}.Columns.insertByIndex(2, 1) : "
        f"{cells('G10', sheet('Predictions'))}.Value = 3",
        (16, 6, 61),
    ),
    "sort the biases": (f"SortDescending({cells('A7:H22', sheet('Biases'))}, 6)", (16, 6, 61)),
    "add an average": (
        f'{cells("H1")}.String = "Average" : For n = 2 To 17 : '
        'ratings.getCellRangeByName("H" & n).Formula = "=AVERAGE(B" & n & ":G" & n & ")" : Next',
        (16, 6, 61),
    ),
}
RESULT_SHEETS = ("Summary", "Predictions", "Biases", "Recommendations", "Ranking", "Explain", "Details")
INSERTED = {
    f"insert on {name} at {row}, {column}": (
        f"{sheet(name)}.Rows.insertByIndex({row}, 1) : {sheet(name)}.Columns.insertByIndex({column}, 1)"
    )
    for name in RESULT_SHEETS
    for row, column in ((1, 1), (9, 3))
} | {"insert a row above the ratings": "ratings.Rows.insertByIndex(0, 1)"}
FOLLOWED = {
    "sort the ratings": f"SortDescending({cells('A2:G17')}, 0)",
    "sort the details": f"SortDescending({cells('A2:M97', sheet('Details'))}, 7)",
    "fill and clear": f"{cells('F10')}.Value = 1 : {cells('C4')}.clearContents(1) : {cells('C17')}.Value = 5",
}


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    return LibreOffice(tmp_path_factory.mktemp("office"))


@pytest.fixture(scope="module")
def edited(office):
    source = without_charts(
        write(Survey.sample(), office.folder / "drawn.xlsx"), office.folder / "sample.xlsx"
    )
    edits = {name: statements for name, (statements, _) in RESTRUCTURED.items()} | FOLLOWED
    edits |= INSERTED | {"nothing": ""}
    targets = {name: office.folder / f"{name}.xlsx" for name in edits}
    office.edit([(source, statements, targets[name]) for name, statements in edits.items()])
    return targets


@pytest.mark.parametrize("edit", RESTRUCTURED)
def test_the_check_says_to_run_again_and_that_works(edited, edit, tmp_path):
    message = overall_check(cell_values(edited[edit]))
    assert message.startswith("✗")
    assert "run the tool on this file again" in message

    again = gbe_excel.augment(edited[edit], output=tmp_path / "again.xlsx", baseline_only=True).as_dict()
    assert (again["critics"], again["movies"], again["ratings"]) == RESTRUCTURED[edit][1]


@pytest.mark.parametrize("edit", INSERTED)
def test_inserting_a_line_on_a_result_sheet_changes_no_value(edited, edit):
    def in_order(path, name):
        """But for the addresses that Explain gives, which rightly move."""
        return [
            value for _, value in sorted(path[name].items()) if not re.fullmatch(r"\w+![A-Z]+\d+", str(value))
        ]

    before, after = cell_values(edited["nothing"]), cell_values(edited[edit])
    for name in RESULT_SHEETS:
        assert in_order(after, name) == pytest.approx(in_order(before, name)), name


def test_explain_names_the_cells_where_they_are_now(edited):
    def named(edit):
        explain = cell_values(edited[edit])["Explain"]
        return [explain[row, 3] for row in (10, 11, 12, 14)]

    assert named("nothing") == ["Biases!D4", "Biases!G15", "Biases!P11", "Predictions!F10"]
    assert named("insert on Biases at 9, 3") == ["Biases!E4", "Biases!H16", "Biases!Q12", "Predictions!F10"]
    assert named("insert on Predictions at 9, 3")[3] == "Predictions!G11"


def test_after_sorting_biases_the_remedy_starts_with_undo(edited):
    assert overall_check(cell_values(edited["sort the biases"])).startswith("✗ Check failed. Undo the sort")


def test_deleting_a_sheet_that_no_other_needs_leaves_the_rest_right_and_green(office):
    source = write(survey_with_taste(critics=30, movies=16), office.folder / "taste.xlsx")
    names = ("Details", "Accuracy", "Personalized", "Factors")
    jobs = [
        (source, f'book.Sheets.removeByName("{name}")', office.folder / f"no {name}.xlsx") for name in names
    ]
    office.edit(jobs)
    before = cell_values(source)
    for name, (*_, path) in zip(names, jobs, strict=True):
        after = cell_values(path)
        assert list(after) == [other for other in before if other != name]
        changed = {found[0] for found in differences(after, before)}
        assert changed <= ({"Explain", "Workings"} if name == "Factors" else set())
        assert overall_check(after) == "✓ All checks pass."
        assert after["Explain"][15, 2] == pytest.approx(before["Explain"][15, 2])
        assert not [
            value for cells in after.values() for value in cells.values() if str(value).startswith("#")
        ]


def test_sorted_ratings_keep_each_critics_estimates(edited):
    sheets = cell_values(edited["sort the ratings"])
    assert overall_check(sheets) == "✓ All checks pass."
    assert sheets["Predictions"][9, 1] == "Param"
    assert sheets["Predictions"][9, 6] == sheets["Explain"][14, 2] == pytest.approx(2.279859, abs=5e-7)


def test_details_can_be_sorted(edited):
    details = cell_values(edited["sort the details"])["Details"]
    estimates = [details[row, 8] for row in range(2, 98)]
    assert estimates == pytest.approx(sorted(estimates, reverse=True))
    assert len({(details[row, 1], details[row, 2]) for row in range(2, 98)}) == 96


def test_highlights_follow_edits(office, edited):
    survey = Survey.sample()
    survey.ratings |= {(8, 4): 1, (15, 1): 5}
    del survey.ratings[2, 1]
    assert_highlights(office, edited["fill and clear"], survey)


def test_highlights_are_right_without_the_rules_that_read_another_sheet(office):
    """Google Sheets drops those."""
    source = write(Survey.sample(), office.folder / "rules.xlsx")
    reads_a_name = r"<cfRule[^>]*><formula>[^<]*[a-z]{2}[^<]*</formula></cfRule>"
    emptied = r"<conditionalFormatting[^>]*></conditionalFormatting>"
    path = rewrite(
        source,
        office.folder / "no rules.xlsx",
        lambda xml: re.sub(emptied, "", re.sub(reads_a_name, "", xml)),
    )
    assert b"INDEX(ratings" not in zipfile.ZipFile(path).read("xl/worksheets/sheet3.xml")
    assert_highlights(office, path, Survey.sample())


def assert_highlights(office, path, survey):
    (page,) = office.convert([path], "html")
    table = page.read_text(encoding="utf-8").split("<table")[3]
    rows = [re.findall(r"<td.*?</td>", row, re.S)[1:7] for row in table.split("<tr>")[2:18]]
    # Only the printed page applies a conditional number format.
    printed = office.printed_pages(path)[2]
    flags = [mark == "†" for mark in re.findall(r"\d\.\d\d(†?)", printed)]
    assert len(rows) == 16
    for u, row in enumerate(rows):
        for i, cell in enumerate(row):
            is_estimate = (u, i) not in survey.ratings
            is_limited = is_estimate and survey.raw(u, i) != survey.estimate(u, i)
            fill = "#FBD9A5" if is_limited else "#FFF3D1" if is_estimate else "#FFFFFF"
            look = f'bgcolor="{fill}"' in cell, "<i>" in cell, "<b>" in cell, flags[6 * u + i]
            assert look == (True, is_estimate, is_limited, is_estimate and bool(survey.flag(u, i))), (u, i)


def test_the_unused_room_prints_no_page_and_no_cell_overflows(office):
    pages = office.printed_pages(write(Survey.sample(), office.folder / "printed.xlsx"))
    assert all(
        re.search(r"Burton|Param|Deadpool|Shipra|Xingjia|RMSE|survey.csv|typed over|every pair", page)
        for page in pages
    )
    assert not re.search(r"###|#[A-Z]+[!?/]|Err:", "".join(pages))


@pytest.mark.parametrize("name", ["sample", "awkward names"])
def test_nothing_prints_below_8_points_and_summary_takes_one_page(office, name):
    path = write(SURVEYS[name], office.folder / f"print {name}.xlsx")
    assert [page.split()[-5] for page in office.printed_pages(path)[:2]] == ["Summary", "MovieRatings"]
    zoom = 3  # the most that pdftohtml takes; it gives whole points
    command = [
        "pdftohtml",
        "-xml",
        "-i",
        "-stdout",
        "-zoom",
        str(zoom),
        "-noroundcoord",
        office.convert([path], "pdf")[0],
    ]
    sizes = re.findall(
        r'<fontspec[^>]* size="([\d.]+)"', subprocess.run(command, capture_output=True, text=True).stdout
    )
    assert min(map(float, sizes)) >= 8 * zoom


def test_names_that_differ_only_in_case_stay_apart(office):
    survey = random_survey(1, 3, 3)
    survey.critics, survey.movies, survey.pair = ["Al", "AL", "al"], ["Up", "UP", "up"], (1, 2)
    (recalculated,) = office.convert([write(survey, office.folder / "case.xlsx")], "xlsx")
    assert mismatches(cell_values(recalculated), survey) == []
