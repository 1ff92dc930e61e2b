"""The file itself: valid, safe for any name, within Excel 2007, and laid out as promised."""

import html
import re
import zipfile
from dataclasses import replace

import openpyxl
import pandas as pd
import pytest
from openpyxl.formula import Tokenizer
from openxml_audit import OpenXmlValidator

import gbe_excel
from gbe_excel.core.naming import Naming
from gbe_excel.core.nouns import Noun, Nouns
from gbe_excel.workbook import build, theme
from gbe_excel.workbook.shapes import shape_for
from tests.engines import cell_values, same
from tests.workbook.surveys import AWKWARD_NAMES, SURVEYS, content_of, random_survey, survey_with_taste, write

EXCEL_2007_AND_NOT_VOLATILE = {
    *("ABS", "ADDRESS", "AND", "AVERAGE", "CHOOSE", "COLUMN", "COLUMNS", "COUNT", "COUNTA", "COUNTIF"),
    *("EXACT", "FIXED", "IF", "IFERROR", "INDEX", "INT", "ISNUMBER", "LARGE", "LEFT", "LEN", "MATCH"),
    *("MAX", "MEDIAN", "MIN", "MOD", "N", "OR", "ROUND", "ROW", "ROWS", "SQRT", "SUM", "SUMPRODUCT"),
    *("SUMSQ", "TRANSPOSE", "TRIM", "CORREL", "LOOKUP", "COUNTBLANK", "RIGHT", "ISERROR", "STDEV", "STDEVP"),
}
SHEETS = [
    "Summary",
    "MovieRatings",
    "Predictions",
    "Biases",
    "Recommendations",
    "Ranking",
    "Explain",
    "Details",
]


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    surveys = SURVEYS | {"taste": survey_with_taste()}
    return {name: write(survey, folder / f"{name}.xlsx") for name, survey in surveys.items()}


@pytest.fixture(scope="module")
def book(paths):
    return openpyxl.load_workbook(paths["sample"])


def formulas(book):
    cells = (cell for sheet in book for row in sheet for cell in row if cell.data_type == "f")
    return [getattr(cell.value, "text", cell.value) for cell in cells]


@pytest.mark.parametrize("name", [*SURVEYS, "taste"])
def test_openxml_audit_finds_no_error(paths, name):
    assert OpenXmlValidator().validate(paths[name]).errors == []


def test_an_output_with_notes_and_original_is_valid_too(tmp_path):
    source = tmp_path / "form.csv"
    source.write_text(
        "Film night\n\nName,Email,Up,Heat\nAl,al@example.com,4 stars,?\nBo,bo@example.com,3,5\n"
    )
    report = gbe_excel.augment(source, baseline_only=True)
    sheets = cell_values(report.output)
    assert list(sheets) == [*SHEETS, "Notes", "Original", "Workings"]
    assert sheets["Original"][4, 3] == "4 stars"
    assert OpenXmlValidator().validate(report.output).errors == []
    archive = zipfile.ZipFile(report.output)
    everything = b"".join(map(archive.read, archive.namelist()))
    assert b"example.com" not in everything
    assert tmp_path.name.encode() not in everything


def test_sheets_come_in_order_and_summary_opens_first(book, paths):
    assert book.sheetnames == [*SHEETS, "Accuracy", "Notes", "Workings"]
    with_taste = [*SHEETS[:-1], "Personalized", "Details", "Accuracy", "Factors", "Notes", "Workings"]
    assert openpyxl.load_workbook(paths["taste"], read_only=True).sheetnames == with_taste
    assert book.active.title == "Summary"
    links = {cell.hyperlink.location for row in book["Summary"] for cell in row if cell.hyperlink}
    assert links == {f"{name}!A1" for name in book.sheetnames[1:]}


def test_the_first_formula_that_anyone_checks(book):
    assert book["Predictions"]["F10"].value == (
        '=IF(OR($A10="",F$1=""),"",IF(ISNUMBER(MovieRatings!F10),MovieRatings!F10,'
        "MEDIAN(lowest,mu+Biases!$G15+Biases!$P$11,highest)))"
    )
    sheet, address = next(book.defined_names["mu"].destinations)
    assert book[sheet][address].value == "=AVERAGE(ratings)"


def test_formulas_keep_within_what_excel_2007_opens(paths):
    book = openpyxl.load_workbook(paths["taste"])
    written = formulas(book)
    rules = [rule for sheet in book for area in sheet.conditional_formatting for rule in area.rules]
    assert max(len(rule.formula[0]) for rule in rules) <= 300
    for formula in {re.sub(r"\d+", "1", text) for text in written}:
        tokens = Tokenizer(formula).items
        functions = {token.value[:-1] for token in tokens if token.type == "FUNC" and token.subtype == "OPEN"}
        assert functions <= EXCEL_2007_AND_NOT_VOLATILE
        assert all(len(token.value) <= 255 for token in tokens)


@pytest.mark.parametrize("size", [(60, 24), (900, 50), (1200, 30), (3, 16_001)])
def test_no_formula_is_over_300_characters_even_with_longer_names(size):
    survey = survey_with_taste() if size == (60, 24) else random_survey(1, *size, 0.3)
    stems = frozenset({"mu", "ratings", "lowest", "highest", "b_u", "b_i", "predictions"})
    naming = Naming(frozenset({"movieratings", "predictions", "biases", "recommendations"}), stems)
    nouns = Nouns(Noun.parse("panel member"), Noun.parse("competition entry"))
    package = build(content_of(survey, with_models=size == (60, 24), nouns=nouns, naming=naming))
    bands = (band for rows in package.rows.values() for band in rows.bands(package.style_ids))
    xml = b"".join(stretch for band in bands for stretch, _ in band)
    written = map(html.unescape, map(bytes.decode, set(re.findall(rb">([^<]{290,})</f>", xml))))
    assert [formula for formula in written if len(formula) >= 300][:1] == []


def test_no_defined_name_could_be_a_cell_address(book):
    assert not [name for name in book.defined_names if re.fullmatch(r"(?i)[a-z]{1,3}\d+|[rc]", name)]
    assert len({name.casefold() for name in book.defined_names}) == len(book.defined_names)


def test_users_text_is_never_a_formula_or_a_link(paths):
    book = openpyxl.load_workbook(paths["awkward names"])
    names = [cell for row in book["MovieRatings"] for cell in row if cell.value in AWKWARD_NAMES]
    assert {(cell.data_type, cell.hyperlink, cell.number_format) for cell in names} == {("s", None, "@")}
    assert len(names) == 42
    written = "\n".join(formulas(book))
    assert not [
        name for name in ("M*A*S*H", ">Why?", "=1+1", "Strangelove", "example.com") if name in written
    ]


def test_highlights_show_without_conditional_formats(book):
    def look(address):
        cell = book["Predictions"][address]
        return cell.fill.fgColor.rgb[2:], cell.font.i, cell.font.b, '"†"' in cell.number_format

    assert look("B10") == ("FFFFFF", False, False, False)
    assert look("F10") == ("FFF3D1", True, False, False)
    assert look("B2") == ("FFF3D1", True, False, True)
    assert look("C17") == ("FBD9A5", True, True, True)
    assert book["Predictions"]["B18"].fill.fill_type is None


def test_rating_cells_are_validated_and_headers_frozen(book):
    (rule,) = [
        rule for rule in book["MovieRatings"].data_validations.dataValidation if rule.type == "decimal"
    ]
    assert (str(rule.sqref), rule.formula1, rule.formula2) == ("B2:AA37", "lowest", "highest")
    assert book["MovieRatings"].freeze_panes == book["Predictions"].freeze_panes == "B2"
    assert book["Predictions"].print_area == "'Predictions'!$A$1:$G$17"


@pytest.mark.parametrize("name", ["sample", "awkward names", "more names than a chart shows"])
def test_charts_carry_alt_text_and_the_values_of_their_cells(paths, name):
    archive, sheets = zipfile.ZipFile(paths[name]), cell_values(paths[name])
    parts = {part: archive.read(part).decode() for part in archive.namelist()}
    charts = [xml for part, xml in parts.items() if part.startswith("xl/charts/chart")]
    assert len(charts) == len(re.findall(r'name="Chart \d+" descr="[^"]+"', "".join(parts.values()))) == 6
    for xml in charts:
        references = re.findall(r"<c:f>(\w+)!([^<]+)</c:f>(.*?)</c:(?:num|str)Ref>", xml)
        assert references
        for sheet, area, cache in references:
            column, top, _, bottom = openpyxl.utils.range_boundaries(area)
            cached = re.findall(r"<c:v>([^<]*)</c:v>", cache)
            for text, row in zip(cached, range(top, bottom + 1), strict=True):
                value = sheets[sheet].get((row, column), "")
                assert same(value, html.unescape(text) if isinstance(value, str) else float(text))


def test_chart_labels_tell_sequels_apart(tmp_path):
    survey = random_survey(1, 6, 2, 1)
    survey.movies = [f"Harry Potter and the Deathly Hallows: Part {part}" for part in (1, 2)]
    shown = cell_values(write(survey, tmp_path / "sequels.xlsx"))["Workings"].values()
    assert {"Harry Potter a…s: Part 1", "Harry Potter a…s: Part 2"} <= set(shown)


@pytest.mark.parametrize(
    ("title", "wraps"), [("Everything Everywhere All at Once", False), ("Long " * 12, True)]
)
def test_only_a_very_long_title_doubles_the_rows(tmp_path, title, wraps):
    survey = random_survey(1, 6, 4)
    survey.movies[0] = title.strip()
    sheet = openpyxl.load_workbook(write(survey, tmp_path / "long.xlsx"))["Biases"]
    assert (bool(sheet["K7"].alignment.wrap_text), bool(sheet["K7"].alignment.shrink_to_fit)) == (
        wraps,
        not wraps,
    )
    assert (sheet.row_dimensions[8].height > 20) == wraps


@pytest.mark.parametrize(("name", "lines"), [("Longish " * 4, 2), ("LONGISH " * 5, 3)])
def test_a_critics_name_gets_the_lines_that_it_needs(tmp_path, name, lines):
    survey = random_survey(1, 6, 4)
    survey.critics[0] = name.strip()
    sheet = openpyxl.load_workbook(write(survey, tmp_path / "long.xlsx"))["Biases"]
    assert sheet.row_dimensions[7].height == 0.75 * (theme.ROW_PIXELS + (lines - 1) * theme.LINE_PIXELS)


def test_no_shared_formula_refers_to_another_sheet(paths):
    """Excel would give every cell the first one's reference."""
    archive = zipfile.ZipFile(paths["taste"])
    shared = re.findall(rb'<f t="shared" ref[^>]*>([^<]*)', b"".join(map(archive.read, archive.namelist())))
    assert shared
    assert not [formula for formula in shared if b"!" in formula]


def test_a_survey_of_300_by_25_is_small_enough_to_mail(tmp_path):
    path = write(random_survey(1, 300, 25, 0.5), tmp_path / "survey.xlsx")
    assert "Details" in openpyxl.load_workbook(path, read_only=True).sheetnames
    assert path.stat().st_size < 2_500_000


@pytest.mark.parametrize(("layout", "size"), [("transposed", (300, 40)), ("wide", (8, 150))])
def test_a_club_has_room_for_twenty_more_films(layout, size):
    content = content_of(random_survey(1, *size), with_models=False)
    shape = shape_for(replace(content, provenance=replace(content.provenance, layout=layout)))
    assert shape.slots["movie"] == size[1] + 20


def test_pandas_reads_real_numbers_before_any_recalculation(paths):
    predictions = pd.read_excel(paths["sample"], "Predictions", index_col=0, engine="openpyxl")
    assert predictions.shape == (16, 6)
    assert predictions.loc["Param", "PitchPerfect2"] == pytest.approx(2.279859, abs=5e-7)
