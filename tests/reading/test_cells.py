"""From bytes to cells: what is seen of a sheet or a text beside its values."""

import datetime
import struct
import time
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from gbe_excel.errors import InputError
from gbe_excel.options import Options
from gbe_excel.reading.sources import package
from gbe_excel.reading.sources.cells import Lines, column_letters, column_number
from gbe_excel.reading.sources.decoding import encoding_notes
from gbe_excel.reading.sources.delimited import read_delimited
from gbe_excel.reading.sources.files import load
from gbe_excel.reading.sources.frames import read_frame
from gbe_excel.reading.sources.limits import Limits
from gbe_excel.reading.sources.sheets import Book
from tests.reading.files import csv_text, edit_part, wide, with_cell, write_book
from tests.reading.formats import write_ods, write_xls

SHEET = "xl/worksheets/sheet1.xml"
LIMITS = Limits.for_ratings(None)


def open_book(path):
    return Book(load(path, LIMITS))


def first_sheet(path):
    book = open_book(path)
    return book.cells(book.sheets[0], Options())


def from_text(content, **options):
    return read_delimited(
        content.encode() if isinstance(content, str) else content, Options(**options), LIMITS
    )


def texts(cells):
    return [cells.row_texts(row) for row in range(len(cells))]


def as_texts(rows):
    return [["" if value is None else str(value) for value in row] for row in rows]


@pytest.fixture
def dressed(tmp_path):
    """Two hidden rows, two hidden columns, three percentages, a flag and a formula with no value."""
    book = openpyxl.Workbook()
    sheet = book.active
    for row in wide():
        sheet.append(row)
    for row in (3, 5, 400):
        sheet.row_dimensions[row].hidden = True
    sheet.column_dimensions.group("C", "D", hidden=True)
    sheet.column_dimensions["Z"].hidden = True
    formats = {"B2": "0%", "C2": "0.0%;[Red]-0.0%", "D2": '0.00"%"', "E2": "0.00\\%"}
    for cell, code in formats.items():
        sheet[cell], sheet[cell].number_format = 0.57, code
    sheet["B3"], sheet["C3"], sheet["D3"] = 1, True, "=2+2"
    sheet["B3"].number_format = sheet["A3"].number_format = "0.00%"
    book.save(tmp_path / "dressed.xlsx")
    return tmp_path / "dressed.xlsx"


SPELLINGS = {
    "as written": (b"<sheetData>", b"<sheetData>"),
    "a prefix on every tag": (rb"<(/?)(\w)", rb"<\1x:\2"),
    "single quotes": (b'"', b"'"),
    "no addresses": (rb'<c r="\w[1-3]"', b"<c"),
    "the address last": (rb'<c (r="\w+") ([^>/]*)', rb"<c \2 \1"),
    "true for 1": (b'hidden="1"', b'hidden="true"'),
    "indented": (rb"<(row|c|f)\b", rb"\n  <\1"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_sheet_is_seen_alike_however_its_xml_is_spelled(dressed, spelling):
    edit_part(dressed, SHEET, *SPELLINGS[spelling])
    if "prefix" in spelling:
        edit_part(dressed, SHEET, b"xmlns=", b"xmlns:x=")
    cells = first_sheet(dressed)
    assert cells.hidden == Lines(rows=(2, 4), columns=(2, 3))
    assert texts(cells)[1:3] == [["Ines", "57%", "57%", "0.57", "0.57"], ["Bao", "100%", "TRUE", "=…", "4"]]


def test_a_percentage_is_found_as_the_number_it_is(dressed):
    assert first_sheet(dressed).found().values[1].tolist() == ["Ines", 0.57, 0.57, 0.57, 0.57]


def test_a_text_file_gives_numbers_only_where_they_would_look_the_same():
    row = ["4", "-2.5", "0", "007", "4.0", "1e3", "-0", "nan", "1234567890123456"]
    assert from_text(",".join(row)).found().values[0].tolist() == [4, -2.5, 0, *row[3:]]


def test_what_stands_far_down_a_long_sheet_is_seen(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "long.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, [1] * 9_000)
        sheet.set_row(8_000, options={"hidden": True})
        sheet.write_boolean(8_500, 0, True)
    cells = first_sheet(tmp_path / "long.xlsx")
    assert (cells.hidden.rows, cells.text(8_500, 0)) == ((8_000,), "TRUE")


def test_a_formula_marked_as_text_needs_a_value_too(tmp_path):
    path = write_book(tmp_path / "a.xlsx", {"A": with_cell(wide(), "C3", ("=B3", "x"))})
    assert first_sheet(edit_part(path, SHEET, b"<v>x</v>", b"")).text(2, 2) == "=…"


def test_zeros_are_true_beside_another_stored_result(tmp_path):
    rows = with_cell(wide(), "B2", ("=1-1", 0))
    for other, shown in ((("=A2", "Ines"), "0"), (("=2+2", 4), "0"), (("=2+2", 0), "=…")):
        path = write_book(tmp_path / "a.xlsx", {"A": with_cell(rows, "C2", other)})
        assert first_sheet(path).text(1, 1) == shown


def test_a_web_page_exported_as_xls(tmp_path):
    (tmp_path / "votes.xls").write_text("<html><table><tr><td>4</td></tr></table>")
    with pytest.raises(InputError, match="Open it in a spreadsheet program"):
        open_book(tmp_path / "votes.xls")


def test_a_workbook_that_was_calculated_is_not_parsed_twice(tmp_path, monkeypatch):
    path = write_book(tmp_path / "a.xlsx", {"A": with_cell(wide(), "B2", ("=2+2", 4))})
    edit_part(path, "xl/workbook.xml", b' fullCalcOnLoad="1"', b"")
    monkeypatch.delattr(package, "survey_xlsx")
    assert texts(first_sheet(path)) == as_texts(wide())
    with pytest.raises(InputError):
        first_sheet(edit_part(path, SHEET, b"</f><v>4</v>", b"</f>"))


def test_an_ods_file(tmp_path):
    cell = '<table:table-cell table:number-columns-repeated="2" '
    cell += 'office:value-type="percentage" office:value="0.8"/>'
    blank = '<table:table-cell table:formula="of:=T(1)"><text:p/></table:table-cell>'
    rows = f'<table:table-row table:visibility="filter">{cell}{blank}</table:table-row>'
    rows += '<table:table-row table:visibility="collapse" table:number-rows-repeated="9999"/>'
    path = write_ods(tmp_path / "a.ods", wide(), rows)
    columns = b'<table:table-column/><table:table-column table:visibility="collapse"/>'
    name = b"""<table:named-range table:name="mu" table:cell-range-address="$'No. 1'.$A$1:.$B$2"/>"""
    edit_part(path, "content.xml", b'"Answers">', b'"Answers">' + columns)
    edit_part(path, "content.xml", b"</table:table>", b"</table:table>" + name)
    cells = first_sheet(path)
    assert (cells.hidden, texts(cells)[-1]) == (Lines((9,), (1,)), ["80%", "80%", "", "", ""])
    assert open_book(path).defined_names == {"mu": "'No. 1'!$A$1:$B$2"}


def test_defined_names_are_those_of_the_whole_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("My sheet")
        book.add_worksheet("Copy")
        book.define_name("mu", "='My sheet'!$B$4")
        book.define_name("Copy!mu", "=Copy!$B$4")
    assert open_book(tmp_path / "a.xlsx").defined_names == {"mu": "'My sheet'!$B$4"}


def test_time_follows_the_number_of_sheets(tmp_path):
    def seconds(count):
        with zipfile.ZipFile(write_book(tmp_path / "one.xlsx", {"A": wide()})) as one:
            parts = {name: one.read(name) for name in one.namelist()}
        sheets = "".join(f'<sheet name="S{n}" sheetId="{n + 9}" r:id="rId1"/>' for n in range(count))
        parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace(
            b"</sheets>", f"{sheets}</sheets>".encode()
        )
        with zipfile.ZipFile(tmp_path / "many.xlsx", "w") as many:
            for name, content in parts.items():
                many.writestr(name, content)
        start = time.process_time()
        book = open_book(tmp_path / "many.xlsx")
        assert all(len(book.cells(sheet, Options())) == 9 for sheet in book.sheets)
        return time.process_time() - start

    assert seconds(2_000) < 25 * seconds(200)


@pytest.mark.parametrize("name", ["ratings.xls", "download"])
def test_a_password_in_an_xls_file(tmp_path, name):
    data = write_xls(tmp_path / name, wide()).read_bytes()
    first_record_ends = 3 * 512 + 20
    password_record = struct.pack("<HHH52x", 0x2F, 54, 1)
    data = (data[:first_record_ends] + password_record + data[first_record_ends:])[: len(data)]
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match="password"):
        open_book(tmp_path / name)


@pytest.mark.parametrize(("letters", "number"), [("A", 0), ("Z", 25), ("AA", 26), ("XFD", 16_383)])
def test_column_letters(letters, number):
    assert (column_letters(np.int64(number)), column_number(letters)) == (letters, number)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("quoted", [range(9), range(1, 9), [4]], ids=["all", "the body", "one"])
def test_whole_lines_in_quotes(separator, quoted):
    rows = with_cell(wide(), "A5", "Dara, Q.")
    lines = csv_text(rows, separator).splitlines()
    for number in quoted:
        lines[number] = '"{}"'.format(lines[number].replace('"', '""'))
    cells = from_text("\r\n".join(['"Film night, March"', *lines]))
    assert texts(cells) == [["Film night, March", "", "", "", ""], *as_texts(rows)]
    assert [note.text[-2:] for note in cells.notes] == [f"{len(quoted)}."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_an_accent_far_down_the_file(encoding):
    cells = from_text(("Ann,Up,4\n" * 30_000 + "José,Up,3").encode(encoding))
    assert cells.text(-1, 0) == "José"
    assert len(encoding_notes(cells.encoding, ["José"])) == (encoding == "cp1252")


def test_the_encoding_note_shows_how_names_came_out():
    content = csv_text(with_cell(wide(), "A3", "Пётр")).encode("cp1251")
    for options, shown in (({}, "Windows-1252. That gives “Ï¸òð”."), ({"encoding": "cp1251"}, "“Пётр”.")):
        cells = from_text(content, **options)
        (note,) = encoding_notes(cells.encoding, cells.column_texts(0))
        assert note.matters and shown in note.text
    assert encoding_notes(from_text(csv_text(wide())).encoding, ["Ines"]) == []


def test_every_timestamp_of_a_long_file_is_kept():
    lines = [f"{n % 50},{n % 7},4,{10**9 + n}" for n in range(12_000)]
    lines[11_111] = "1,1,4,unknown"
    cells = from_text("\n".join(["user,movie,rating,timestamp", *lines]))
    assert cells.column_texts(3)[1:] == [line.rpartition(",")[2] for line in lines]


WIDE = pd.DataFrame(wide()[1:], columns=wide()[0])
FRAMES = {
    "sparse": WIDE.astype(dict.fromkeys(wide()[0][1:], pd.SparseDtype(float))),
    "sparse names": WIDE.astype({"Critic": pd.SparseDtype(object)}),
    "sparse, filled with 4": WIDE.astype({"Dune": pd.SparseDtype("float32", 4)}),
    "levels": pd.concat({"Rating": WIDE.set_index("Critic")}, axis=1).reset_index(),
    "polars": pl.DataFrame(wide()[1:], schema=wide()[0], orient="row"),
    "polars, other types": pl.DataFrame(wide()[1:], schema=wide()[0], orient="row").cast(
        {"Critic": pl.Categorical, "Dune": pl.Float32}
    ),
}


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_kinds_of_frame(frame):
    assert [row[:-1] for row in texts(read_frame(frame, Options()))] == as_texts(wide())


def test_levels_that_tell_columns_apart_are_kept():
    frame = pd.DataFrame([[1, 2, 3]], columns=pd.MultiIndex.from_product([["rating"], [7, 8, 9]]))
    assert texts(read_frame(frame, Options()))[0][:3] == ["7", "8", "9"]
    frame.columns = pd.MultiIndex.from_tuples([("Dune", 1984), ("Dune", 2021), ("Up", 2009)])
    assert texts(read_frame(frame, Options()))[0][:3] == ["Dune 1984", "Dune 2021", "Up 2009"]
    frame.columns = pd.MultiIndex.from_tuples([("Drama", "Her"), ("Drama", "Up"), ("Horror", "Jaws")])
    assert texts(read_frame(frame, Options()))[0][:3] == ["Her", "Up", "Jaws"]
    frame.columns = pd.MultiIndex.from_tuples([("Up", "Plot"), ("Up", "Music"), ("Her", "Plot")])
    assert texts(read_frame(frame, Options()))[0][:3] == ["Up Plot", "Up Music", "Her Plot"]


@pytest.mark.parametrize("library", [pd, pl])
def test_a_frame_keeps_its_dates_and_long_ids(library):
    day, long_id = datetime.datetime(2026, 3, 2, 9), 2**60 + 1
    ids = pd.array([long_id, None]) if library is pd else [long_id, None]
    cells = read_frame(library.DataFrame({"when": [day, None], "id": ids}), Options())
    assert cells.lexicon.values[cells.codes[1:, :2]].tolist() == [[day, long_id], ["", ""]]


@pytest.mark.parametrize(
    "source", [None, 4, b"a,b", {"a": [1]}, np.ones((2, 2)), WIDE["Dune"], pl.LazyFrame()]
)
def test_a_wrong_type_is_named(source):
    with pytest.raises(InputError, match=f"not {type(source).__name__}"):
        read_frame(source, Options())
