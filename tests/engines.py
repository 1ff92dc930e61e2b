"""Two spreadsheet engines that recalculate a workbook from its formulas alone."""

import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import formualizer
import openpyxl
import pytest
from python_calamine import CalamineWorkbook, CellError

SOFFICE = shutil.which("soffice")
needs_libreoffice = pytest.mark.skipif(not SOFFICE, reason="LibreOffice is not installed")
ENGINES = ["formualizer", pytest.param("libreoffice", marks=needs_libreoffice)]

ALWAYS_RECALCULATE = """<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item>{}</oor:items>"""
EMPTY_TEXT_IS_ZERO = """<item oor:path="/org.openoffice.Office.Calc/Formula/Syntax">
<prop oor:name="EmptyStringAsZero" oor:op="fuse"><value>true</value></prop></item>"""

MACRO_MODULE = """<?xml version="1.0" encoding="UTF-8"?>
<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1"
 script:language="StarBasic"><![CDATA[{}]]></script:module>"""


def rewrite(source, target, change):
    """Copies a workbook, passing each sheet's XML through `change`."""
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            part = old.read(name)
            new.writestr(name, change(part.decode()) if name.startswith("xl/worksheets/sheet") else part)
    return target


def without_charts(source, target):
    """LibreOffice spends most of a small workbook's time on them."""
    return rewrite(source, target, _undrawn)


def _undrawn(xml):
    return re.sub("<drawing [^>]*>", "", xml)


def without_cached_values(source, target):
    return rewrite(source, target, lambda xml: re.sub(r'(</f>|si="\d+"/>)<v>[^<]*</v>', r"\1", _undrawn(xml)))


def cell_values(path):
    """{sheet: {(row, column): value}}, counting from 1, without empty cells and empty text."""
    book = CalamineWorkbook.from_path(path)
    sheets = {}
    for name in book.sheet_names:
        lines = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
            skip_empty_area=False, preserve_errors=True
        )
        sheets[name] = _by_cell(lines)
    book.close()
    return sheets


def recalculate(engine, paths, folder):
    """The cell values of each workbook, once its cached values are removed and it is calculated afresh."""
    stripped = [without_cached_values(path, folder / f"{n}.xlsx") for n, path in enumerate(paths)]
    if engine == "formualizer":
        return list(map(_formualizer_values, stripped))
    return list(map(cell_values, LibreOffice(folder).convert(stripped, "xlsx")))


def _formualizer_values(path):
    engine = formualizer.load_workbook(str(path))
    engine.evaluate_all()
    book = openpyxl.load_workbook(path, read_only=True)
    areas = [formualizer.RangeAddress(sheet.title, 1, 1, sheet.max_row, sheet.max_column) for sheet in book]
    book.close()
    return {area.sheet: _by_cell(engine.sheet(area.sheet).get_values(area)) for area in areas}


def _by_cell(lines):
    return {
        (row, column): value.value if isinstance(value, CellError) else value
        for row, line in enumerate(lines, 1)
        for column, value in enumerate(line, 1)
        if value not in (None, "")
    }


class LibreOffice:
    """Headless, with a private profile that never trusts cached values."""

    def __init__(self, folder, empty_text_is_zero=False):
        self.folder = Path(folder)
        self.profile = self.folder / "profile"
        (self.profile / "user").mkdir(parents=True, exist_ok=True)
        (self.profile / "user" / "registrymodifications.xcu").write_text(
            ALWAYS_RECALCULATE.format(EMPTY_TEXT_IS_ZERO * empty_text_is_zero)
        )

    def run(self, *arguments):
        command = [SOFFICE, f"-env:UserInstallation={self.profile.as_uri()}", "--headless", *arguments]
        subprocess.run(command, check=True, capture_output=True, timeout=600)

    def convert(self, paths, extension):
        self.run("--convert-to", extension, "--outdir", self.folder / "converted", *paths)
        return [self.folder / "converted" / f"{path.stem}.{extension}" for path in paths]

    def printed_pages(self, path):
        """The text of each page."""
        if not shutil.which("pdftotext"):
            pytest.skip("pdftotext is not installed")
        (pdf,) = self.convert([path], "pdf")
        text = subprocess.run(["pdftotext", "-layout", pdf, "-"], check=True, capture_output=True).stdout
        return text.decode().split("\f")[:-1]

    def edit(self, jobs):
        """Each job is (source, Basic statements, target): the way to insert, cut and sort as a user does."""
        self.run("--terminate_after_init")
        lines = ["Sub Main", "Dim hidden(0) As New com.sun.star.beans.PropertyValue"]
        lines += ['hidden(0).Name = "Hidden" : hidden(0).Value = True']
        lines += ["Dim excel(0) As New com.sun.star.beans.PropertyValue"]
        lines += ['excel(0).Name = "FilterName" : excel(0).Value = "Calc MS Excel 2007 XML"']
        for source, statements, target in jobs:
            lines += [
                f'book = StarDesktop.loadComponentFromURL("{source.as_uri()}", "_blank", 0, hidden())',
                'ratings = book.Sheets.getByName("MovieRatings")',
                statements,
                f'book.storeToURL("{target.as_uri()}", excel()) : book.close(True)',
            ]
        lines += ["End Sub", SORT_MACRO]
        module = self.profile / "user" / "basic" / "Standard" / "Module1.xba"
        module.write_text(MACRO_MODULE.format("\n".join(lines)), encoding="utf-8")
        self.run("macro:///Standard.Module1.Main")


SORT_MACRO = """
Sub SortDescending(cells, column)
  Dim keys(0) As New com.sun.star.table.TableSortField
  keys(0).Field = column : keys(0).IsAscending = False
  Dim how(1) As New com.sun.star.beans.PropertyValue
  how(0).Name = "SortFields" : how(0).Value = keys()
  how(1).Name = "ContainsHeader" : how(1).Value = False
  cells.sort(how())
End Sub"""


def differences(one, other):
    """The cells in which two sets of cell values disagree."""
    return [
        (sheet, cell, one[sheet].get(cell), other[sheet].get(cell))
        for sheet in one
        for cell in sorted(one[sheet].keys() | other[sheet].keys())
        if not same(one[sheet].get(cell), other[sheet].get(cell))
    ]


def same(one, other):
    if isinstance(one, int | float) and isinstance(other, int | float):
        return abs(one - other) <= 1e-9 * max(1, abs(one)) if abs(one) < 1e8 else abs(one - other) < 0.1
    return one == other
