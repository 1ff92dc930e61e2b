"""The sheets of an xlsx, xlsm, xlsb, xls or ods workbook as cells."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
from python_calamine import CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from gbe_excel.core.ratings import Codes
from gbe_excel.core.stored import FORMAT_PROPERTY
from gbe_excel.errors import GbeError, InputError
from gbe_excel.options import Options
from gbe_excel.reading.sources.cells import Cells, Encoder, address
from gbe_excel.reading.sources.files import ZIP_START, Source
from gbe_excel.reading.sources.packages import Package, SheetSurvey, refuse_cells
from gbe_excel.reading.values.spelling import CellCodes, Formula

_BATCH_CELLS = 20_000
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")

Placed = dict[tuple[int, int], object]


class _Block(NamedTuple):
    codes: CellCodes
    rows: Codes
    columns: Codes


_EMPTY = _Block(np.zeros((0, 0), np.int32), np.arange(0), np.arange(0))


def _with_placed(block: _Block, placed: Placed, encoder: Encoder) -> _Block:
    """The block, grown by just the rows and columns that these further cells need."""
    placed_rows, placed_columns = np.array(list(placed)).T
    rows, columns = np.union1d(block.rows, placed_rows), np.union1d(block.columns, placed_columns)
    refuse_cells(len(rows) * len(columns), address(rows[-1], columns[-1]))
    codes = np.zeros((len(rows), len(columns)), np.int32)
    codes[np.ix_(rows.searchsorted(block.rows), columns.searchsorted(block.columns))] = block.codes
    codes[rows.searchsorted(placed_rows), columns.searchsorted(placed_columns)] = encoder.codes(
        placed.values()
    )
    return _Block(codes, rows, columns)


@contextmanager
def _failures_as_messages(data: bytes) -> Iterator[None]:
    try:
        yield
    except (GbeError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        if isinstance(error, PasswordError) or _ENCRYPTED_STREAM in data:
            message = "The workbook is protected by a password. Save a copy without one, and use that."
        else:
            message = (
                "The file is damaged, or is not a workbook. Download it again, "
                "or open it in a spreadsheet program and save a copy."
            )
        raise InputError(message) from error


def _hashable(value: object) -> object:
    """As a dictionary key, TRUE would pass for 1."""
    if isinstance(value, bool):
        return str(value).upper()
    return value.value if isinstance(value, CellError) else value


class Book:
    def __init__(self, source: Source) -> None:
        self._data = data = source.data
        self._path = source.path
        with _failures_as_messages(data):
            self._package = Package(self._path or io.BytesIO(data)) if data.startswith(ZIP_START) else None
            self._book = CalamineWorkbook.from_object(self._path or io.BytesIO(data))
            self.properties = self._book.workbook_properties.custom_properties
            self.defined_names = self._package.defined_names() if self._package else {}
            sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.sheets = tuple(sheet.name for sheet in sheets)
        self.visible_sheets = tuple(
            sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible
        )

    def cells(self, sheet: str, options: Options) -> Cells:
        with _failures_as_messages(self._data):
            survey = SheetSurvey()
            if self._package:
                position = self._book.sheet_names.index(sheet)
                survey = self._package.survey(position, trust_zeros=FORMAT_PROPERTY in self.properties)
            encoder = Encoder()
            block = _EMPTY if survey.is_far_flung else self._block(sheet, encoder)
            placed = self._scattered(sheet) if survey.is_far_flung else {}
        placed |= dict.fromkeys(survey.uncalculated, Formula.WITHOUT_VALUE)
        codes, rows, columns = _with_placed(block, placed, encoder) if placed else block
        return replace(encoder.cells(codes, options), rows=rows, columns=columns, sheet=sheet)

    def _block(self, name: str, encoder: Encoder) -> _Block:
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.start is None:
            return _EMPTY
        top, left = sheet.start
        rows: Iterator[Any] = islice(sheet.iter_rows(preserve_errors=True), top, None)
        batches = []
        while values := list(chain.from_iterable(islice(rows, _BATCH_CELLS // sheet.width + 1))):
            is_plain = {bool, CellError}.isdisjoint(map(type, values))
            batches.append(encoder.codes(values if is_plain else map(_hashable, values)))
        codes = np.concatenate(batches).reshape(sheet.height, sheet.width)
        return _Block(codes, top + np.arange(sheet.height), left + np.arange(sheet.width))

    def _scattered(self, name: str) -> Placed:
        """The filled cells one by one: slow, but a stray cell far away costs nothing."""
        import openpyxl

        placed: Placed = {}
        spanned = 0
        file = self._path.open("rb") if self._path else io.BytesIO(self._data)
        with file, warnings.catch_warnings(action="ignore"):
            sheet = openpyxl.load_workbook(file, read_only=True, data_only=True)[name]
            sheet.reset_dimensions()
            for row, values in enumerate(sheet.iter_rows(values_only=True)):
                if values:
                    spanned += len(values)
                    refuse_cells(spanned, address(row, len(values) - 1))
                    filled = ((column, value) for column, value in enumerate(values) if value is not None)
                    placed |= {(row, column): _hashable(value) for column, value in filled}
        return placed
