"""Our own cell XML gives the same cells as plain XlsxWriter, and nothing is dropped quietly."""

import io
import re
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
import xlsxwriter
from openpyxl.formula.translate import Translator
from python_calamine import CalamineWorkbook
from xlsxwriter.utility import xl_rowcol_to_cell

from gbe_excel.core.naming import Naming
from gbe_excel.workbook.writer import Book
from gbe_excel.workbook.xlsx import rows
from gbe_excel.workbook.xlsx.package import NO_CELLS, write_package

TEXTS = [
    "a<b & c",
    " padded ",
    "=1+1",
    "007",
    "bell\x07\x01",
    "_x0041_",
    "line\nbreak\t",
    "千",
    "",
    2.5,
    -1,
    "x" * 400,
]
STYLES = [{"num_format": "0.0"}, {"italic": True}]
HEIGHT = 120


def blocks():
    """Row, column, values, a style for each, formulas, and whether those are array formulas."""
    rng = np.random.default_rng(0)
    shape = HEIGHT, 4
    numbers = np.where(rng.random(shape) < 0.3, np.nan, (rng.normal(size=shape) * 100).round(9))
    texts, choice = np.array(TEXTS * 10, object)[:, None], rng.integers(2, size=shape)
    across = [
        f"IF('Q1 2024'!{at}2=\"A1 100%\",$A3+{at}$1+$B$2,LOG10(SUM(Z5:AA6))<b_u)"
        for at in ("Y", "Z", "AA", "AB")
    ]
    return [
        (1, 0, texts, choice[:, :1], None, False),
        (0, 1, numbers, choice, None, False),
        (0, 10, np.abs(numbers).round(), choice, None, False),
        (3, 24, numbers, choice, across, False),
        (2, 7, texts, choice[:, :1], [f'A{n}&"<"' for n in range(1, HEIGHT + 1)], False),
        (2, 8, texts, choice[:, :1], ['$A2&"<"&B$1'], False),
        (5, 9, numbers[:, :1], choice[:, :1], ["MAX(($B4:$E4>0)*2)"], True),
    ]


def ours():
    book = Book(Naming())
    sheet = book.add_sheet("Sheet", "", "red")
    sheet.put(sheet.at(4, 5), "a cell between blocks", STYLES[0])
    sheet.height(sheet.at(9), 40)
    for row, column, values, choice, formulas, is_array in blocks():
        sheet.fill(sheet.at(row, column).sized(*values.shape), values, STYLES, formulas, choice, is_array)
    return book


def saved(package):
    target = io.BytesIO()
    write_package(target, package, lambda share: None)
    return target


def plain():
    target = io.BytesIO()
    with xlsxwriter.Workbook(target) as book:
        sheet, formats = book.add_worksheet("Sheet"), list(map(book.add_format, STYLES))
        sheet.write_string(4, 5, "a cell between blocks", formats[0])
        for row, column, values, choice, formulas, is_array in blocks():
            for (down, right), value in np.ndenumerate(values):
                at, style = (row + down, column + right), formats[choice[down, right]]
                value = "" if value != value else value
                if formulas and len(formulas) == HEIGHT:
                    sheet.write_formula(*at, formulas[down], style, value)
                elif formulas:
                    filled = Translator("=" + formulas[right], xl_rowcol_to_cell(row, at[1]))
                    formula = filled.translate_formula(xl_rowcol_to_cell(*at))
                    sheet.write_formula(*at, f"{{{formula}}}" if is_array else formula, style, value)
                elif value != "":
                    (sheet.write_string if isinstance(value, str) else sheet.write_number)(*at, value, style)
    return target


def formulas_and_looks(target):
    return {
        cell.coordinate: (
            cell.data_type == "f" and (vars(cell.value) if hasattr(cell.value, "ref") else cell.value),
            cell.number_format,
            cell.font.i,
        )
        for row in openpyxl.load_workbook(target).active
        for cell in row
    }


@pytest.mark.parametrize("band_cells", [30, 10_000])
def test_blocks_give_the_same_cells_as_plain_xlsxwriter(monkeypatch, band_cells):
    monkeypatch.setattr(rows, "BAND_CELLS", band_cells)
    written = saved(ours().close())
    assert formulas_and_looks(written) == formulas_and_looks(plain())
    written.seek(0)
    cells = CalamineWorkbook.from_object(written).get_sheet_by_index(0, load_merged_cells=False).to_python()
    for row, column, values, _, formulas, _ in blocks():
        for (down, right), value in np.ndenumerate(values):
            # Calamine leaves the escapes in a formula's text as they are.
            if not (formulas and value in TEXTS[4:6]):
                assert cells[row + down][column + right] == ("" if value != value else value)


def test_no_padding_reaches_the_file():
    sheet = zipfile.ZipFile(saved(ours().close())).read("xl/worksheets/sheet1.xml")
    assert b'<c r="Y100" s="' in sheet
    assert not re.search(rb'\0|</c> |" >|"  ', sheet)


def test_cells_that_have_no_place_in_the_package_are_an_error():
    package = ours().close()
    (part,) = package.rows
    with pytest.raises(RuntimeError, match="no place for its cells"):
        saved(replace(package, parts=package.parts | {part: package.parts[part].replace(NO_CELLS, b"")}))
    with pytest.raises(RuntimeError, match="no sheet to go on"):
        saved(replace(package, rows={"xl/elsewhere.xml": package.rows[part]}))


@pytest.mark.parametrize(
    ("row", "column", "value", "cause"),
    [
        (1_048_576, 0, 1, "outside a sheet"),
        (0, 40, "x" * 40_000, "32,767"),
        (7, 2, 1, "twice"),
        (0, 40, np.nan, "finite"),
    ],
)
def test_a_cell_that_cannot_be_written_is_an_error(row, column, value, cause):
    book = ours()
    book.sheets[0].put(book.sheets[0].at(row, column), value, {})
    with pytest.raises(RuntimeError, match=cause):
        saved(book.close())


def test_a_refusal_by_xlsxwriter_is_an_error():
    (sheet,) = ours().sheets
    with pytest.raises(RuntimeError, match="set_row_pixels"):
        sheet.height(sheet.at(2_000_000), 20)


@pytest.mark.parametrize("odd", ["=1+1", "007", "a<b", " padded ", "bell\x07", "_x0041_"])
def test_a_long_column_of_names_reads_back_as_text(odd):
    book, names = Book(Naming()), [odd, *(f"Critic {number}" for number in range(6_000))]
    sheet = book.add_sheet("Sheet", "", "red")
    sheet.fill(sheet.at(0).sized(len(names)), names, STYLES)
    written = io.BytesIO(saved(book.close()).getvalue())
    cells = CalamineWorkbook.from_object(written).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [row[0] for row in cells] == names
