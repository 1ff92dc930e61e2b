"""A look inside a zipped workbook for what calamine cannot tell: a sheet's reach and its formulas.

calamine sets aside memory for every cell up to the farthest one, so the reach must be known beforehand.
"""

import io
import posixpath
import re
import struct
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from gbe_excel.errors import InputError
from gbe_excel.reading.sources.cells import address, column_number
from gbe_excel.reading.sources.limits import (
    MEGABYTE,
    MOST_FILLED_CELLS,
    MOST_SHEET_CELLS,
    MOST_UNPACKED_BYTES,
)

_USE_CSV = "The Python interface (gbe_excel.fit) reads larger tables from a CSV file."
_CHUNK_BYTES = 4 * MEGABYTE
_TAG = rb"<(?:\w+:)?"
_FORMULA_CELL = re.compile(
    rb"%bc ([^>]*)(?<!/)>\s*%bf\b[^>]*?(?:/>|>[^<]*</[\w:]*f>)\s*(?:%bv>([^<]*))?" % (_TAG, _TAG, _TAG)
)
_CELL_ADDRESS = re.compile(rb'\br="([A-Z]+)(\d+)"')
_ODS_ELEMENT = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^>]*)>")
_ODS_REPEATS = re.compile(rb'-repeated="(\d+)"')
_XLSB_DIMENSION = b"\x94\x01\x10"


@dataclass
class SheetSurvey:
    is_far_flung: bool = False  # too much of its rectangle is empty to be loaded whole
    uncalculated: list[tuple[int, int]] = field(default_factory=list)


def refuse_cells(count: int, last_cell: str = "") -> None:
    if count > MOST_SHEET_CELLS:
        reach = f" It reaches as far as {last_cell}; delete any stray cells out there." if last_cell else ""
        raise InputError(
            f"A sheet is too large: it spans more than {MOST_SHEET_CELLS:,} cells.{reach} " + _USE_CSV
        )


class Package:
    def __init__(self, file: Path | io.BytesIO) -> None:
        self._zip = zipfile.ZipFile(file)
        names = self._zip.namelist()
        if not any(re.search(r"(workbook\.(xml|bin)|^content\.xml)$", name) for name in names):
            raise InputError(
                "This is a zip archive or another program's document, not a workbook. "
                "Unpack it, or export the ratings as an Excel workbook or a CSV file."
            )
        # Sheets are checked as they are read: the large ones in our own workbooks never are.
        for name in names:
            if not re.search(r"worksheets/|media/|calcChain|pivotCache|Pictures/", name):
                self._check_size(name)
        self._ods_surveys: list[SheetSurvey] = []
        if "content.xml" in names:
            self._check_ods()
        for name in names:
            if re.search(r"worksheets/[^/]*\.bin$", name):
                self._check_xlsb(name)
        self._workbook = next((name for name in names if name.endswith("workbook.xml")), None)

    def defined_names(self) -> dict[str, str]:
        names = ElementTree.fromstring(self._zip.read(self._workbook)) if self._workbook else None
        found = names.findall("{*}definedNames/{*}definedName") if names is not None else []
        return {name.attrib["name"]: name.text or "" for name in found if "localSheetId" not in name.attrib}

    def survey(self, sheet: int, *, trust_zeros: bool) -> SheetSurvey:
        """Of the sheet at this position. The formulas of an xlsb file cannot be looked at."""
        if self._workbook is None:
            return self._ods_surveys[sheet] if self._ods_surveys else SheetSurvey()
        workbook = self._zip.read(self._workbook)
        part = self._sheet_part(self._workbook, workbook, sheet)
        self._check_size(part)
        # XlsxWriter stores 0 for every formula, and asks for them all to be calculated on opening.
        zeros_are_false = not trust_zeros and b'fullCalcOnLoad="1"' in workbook
        cells = rows = columns = 0
        empty: list[bytes] = []
        zero: list[bytes] = []
        for chunk in self._chunks(part):
            cells += chunk.count(b"c>")
            if cells > MOST_FILLED_CELLS:
                raise InputError(
                    f"A sheet is too large: it has more than {MOST_FILLED_CELLS:,} filled cells. {_USE_CSV}"
                )
            rows, columns = map(max, (rows, columns), _reach(chunk))
            has_formulas = b"f>" in chunk or b"<f " in chunk
            for attributes, value in _FORMULA_CELL.findall(chunk) if has_formulas else ():
                if value == b"0":
                    zero += [attributes] * zeros_are_false
                elif value:
                    zeros_are_false = False
                elif b't="str"' not in attributes:
                    empty.append(attributes)
        places = filter(None, map(_CELL_ADDRESS.search, empty + zero if zeros_are_false else empty))
        uncalculated = [(int(place[2]) - 1, column_number(place[1].decode())) for place in places]
        return SheetSurvey(rows * columns > MOST_SHEET_CELLS, uncalculated)

    def _sheet_part(self, path: str, workbook: bytes, sheet: int) -> str:
        folder, name = posixpath.split(path)
        entry = ElementTree.fromstring(workbook).findall("{*}sheets/{*}sheet")[sheet]
        link = next(value for key, value in entry.items() if key.endswith("}id"))
        links = ElementTree.fromstring(self._zip.read(posixpath.join(folder, "_rels", f"{name}.rels")))
        target = next(item.attrib["Target"] for item in links if item.get("Id") == link)
        part = posixpath.normpath(posixpath.join(folder, target)).lstrip("/").lower()
        return next(name for name in self._zip.namelist() if name.lower() == part)

    def _check_size(self, part: str) -> None:
        if self._zip.getinfo(part).file_size > MOST_UNPACKED_BYTES:
            raise InputError(
                f"The workbook is too large: a part of it unpacks to more than "
                f"{MOST_UNPACKED_BYTES // MEGABYTE} MB. Save the ratings alone, as a CSV file."
            )

    def _chunks(self, part: str) -> Iterator[bytes]:
        """The part in pieces that end between rows."""
        rest = b""
        with self._zip.open(part) as file:
            while chunk := file.read(_CHUNK_BYTES):
                whole, end, rest = (rest + chunk).rpartition(b"row>")
                if len(rest) > 4 * _CHUNK_BYTES:
                    whole, rest = whole + end + rest, b""
                yield whole
        yield rest

    def _check_ods(self) -> None:
        """calamine loads every sheet of an OpenDocument file at once."""
        if b"encryption-data" in self._zip.read("META-INF/manifest.xml"):
            return  # calamine says so
        earlier = rows = column = height = width = 0
        for chunk in self._chunks("content.xml"):
            for element, attributes in _ODS_ELEMENT.findall(chunk):
                repeats = int(match[1]) if (match := _ODS_REPEATS.search(attributes)) else 1
                if element == b"table":
                    earlier, rows, height, width = earlier + height * width, 0, 0, 0
                    self._ods_surveys.append(SheetSurvey())
                elif element == b"table-row":
                    rows, column = rows + repeats, 0
                else:
                    column += repeats
                    if b"value" in attributes:
                        height, width = rows, max(width, column)
                    elif b":formula=" in attributes and attributes.endswith(b"/"):
                        self._ods_surveys[-1].uncalculated.append((rows - 1, column - 1))
            refuse_cells(earlier + height * width, address(height - 1, width - 1))

    def _check_xlsb(self, part: str) -> None:
        self._check_size(part)
        with self._zip.open(part) as file:
            _, found, rest = file.read(1024).partition(_XLSB_DIMENSION)
        if found:
            top, bottom, left, right = struct.unpack_from("<4I", rest)
            refuse_cells((bottom - top + 1) * (right - left + 1), address(bottom, right))


def _reach(chunk: bytes) -> tuple[int, int]:
    """How many rows and columns the filled cells reach, from the last such cell of each row."""
    ends = [
        row[start : start + 15]
        for row in chunk.split(b"row>")
        if (start := row.rfind(b' r="', 0, row.rfind(b"c>") + 1)) >= 0
    ]
    names = {end[4:7].partition(b'"')[0].rstrip(b"0123456789") for end in {end[:7] for end in ends}}
    last = _CELL_ADDRESS.search(ends[-1]) if ends else None
    columns = max((column_number(name.decode()) + 1 for name in names), default=0)
    return int(last[2]) if last else 0, columns
