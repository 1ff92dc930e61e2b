"""The sheets of an xlsx, xlsm, xlsb, xls or ods workbook as cells."""

import io
import warnings
from array import array
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import ZipFile

import numpy as np
from python_calamine import CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from gbe_excel.core.ratings import Codes
from gbe_excel.errors import GbeError, InputError
from gbe_excel.options import Options
from gbe_excel.reading.sources.cells import Cells, Encoder, Lines, Percent
from gbe_excel.reading.sources.files import OLE_START, ZIP_START, Source
from gbe_excel.reading.sources.limits import MOST_SHEET_CELLS, check_span
from gbe_excel.reading.sources.package import Package, open_package
from gbe_excel.reading.sources.survey import Survey
from gbe_excel.reading.values.spelling import CellCodes, Formula

_BATCH_CELLS = 20_000
_SUFFIXES = {".xls", ".xlsx", ".xlsm", ".xlsb", ".ods"}
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")


class _Block(NamedTuple):
    """`codes[i, j]` stood at `rows[i]`, `columns[j]`. Places are an array of rows and one of columns."""

    codes: CellCodes
    rows: Codes
    columns: Codes

    def including(self, places: Codes) -> "_Block":
        """Grown by just the rows and columns that these places need."""
        rows, columns = np.union1d(self.rows, places[0]), np.union1d(self.columns, places[1])
        if (len(rows), len(columns)) == self.codes.shape:
            return self
        check_span(len(rows) * len(columns), rows[-1], columns[-1])
        codes = np.zeros((len(rows), len(columns)), np.int32)
        codes[np.ix_(rows.searchsorted(self.rows), columns.searchsorted(self.columns))] = self.codes
        return _Block(codes, rows, columns)

    def at(self, places: Codes) -> tuple[Codes, Codes]:
        return self.rows.searchsorted(places[0]), self.columns.searchsorted(places[1])


_EMPTY = _Block(np.zeros((0, 0), np.int32), np.arange(0), np.arange(0))


class Book:
    def __init__(self, source: Source) -> None:
        self._source, self._open = source, ExitStack()
        with _failures_as_messages(source.data):
            self._package = Package()
            if source.data.startswith(ZIP_START):
                self._package = open_package(self._open.enter_context(ZipFile(source.path or self._stream())))
            # calamine copies a stream several times over, but believes a path's ending if it knows it.
            path = source.path
            is_misnamed = path and path.suffix in _SUFFIXES.difference(self._package.suffixes)
            self._book = CalamineWorkbook.from_object(path if path and not is_misnamed else self._stream())
            self._open.callback(self._book.close)
            self.properties = self._book.workbook_properties.custom_properties
            sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.defined_names = self._package.defined_names  # of the whole workbook, as Sheet!$A$1
        self.sheets = tuple(sheet.name for sheet in sheets)
        self.visible_sheets = tuple(
            sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible
        )

    def close(self) -> None:
        """Windows cannot replace a file that is open."""
        self._open.close()

    def _stream(self) -> IO[bytes]:
        path = self._source.path
        return self._open.enter_context(path.open("rb")) if path else io.BytesIO(self._source.data)

    def cells(self, sheet: str, options: Options) -> Cells:
        encoder, package = Encoder(), self._package
        with _failures_as_messages(self._source.data):
            glance = package.glance(sheet)
            survey = package.survey(sheet) if glance.may_be_far_flung or glance.may_be_formatted else None
            if survey and survey.height * survey.width > MOST_SHEET_CELLS:
                block = self._scattered(sheet, encoder)
            else:
                block = self._dense(sheet, encoder, glance.may_have_flags)
            # A formula that was never calculated reads as empty, or else as 0.
            is_short = np.count_nonzero(block.codes) < glance.cells_with_content
            if not survey and glance.may_have_formulas and (is_short or package.asks_to_be_calculated):
                survey = package.survey(sheet)
        survey = survey or Survey()
        if survey.formulas:
            zeros_may_be_false = package.asks_to_be_calculated and not survey.has_text_results
            block = _with_uncalculated(block, _places(survey.formulas), encoder, zeros_may_be_false)
        if survey.percents:
            block = _with_percents(block, _places(survey.percents), encoder)
        hidden = Lines(_among(block.rows, survey.hidden_rows), _among(block.columns, survey.hidden_columns))
        cells = encoder.cells(block.codes, options)
        return replace(cells, rows=block.rows, columns=block.columns, sheet=sheet, hidden=hidden)

    def _dense(self, name: str, encoder: Encoder, may_have_flags: bool) -> _Block:
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.start is None:
            return _EMPTY
        top, left = sheet.start
        rows: Iterator[Any] = islice(sheet.iter_rows(preserve_errors=True), top, None)
        batches = []
        while values := list(chain.from_iterable(islice(rows, _BATCH_CELLS // sheet.width + 1))):
            has_flags = may_have_flags and not {bool, CellError}.isdisjoint(map(type, values))
            batches.append(encoder.codes(map(_hashable, values) if has_flags else values))
        codes = np.concatenate(batches).reshape(sheet.height, sheet.width)
        return _Block(codes, top + np.arange(sheet.height), left + np.arange(sheet.width))

    def _scattered(self, name: str, encoder: Encoder) -> _Block:
        """The filled cells one by one: slow, but a stray cell far away costs nothing."""
        import openpyxl

        filled: dict[tuple[int, int], object] = {}
        spanned = 0
        with warnings.catch_warnings(action="ignore"):
            sheet = openpyxl.load_workbook(self._stream(), read_only=True, data_only=True)[name]
            sheet.reset_dimensions()
            for row, values in enumerate(sheet.iter_rows(values_only=True)):
                spanned += len(values)
                check_span(spanned, row, len(values) - 1)
                filled |= {(row, column): value for column, value in enumerate(values) if value is not None}
        places = np.array(list(filled), np.intp).reshape(-1, 2).T
        block = _EMPTY.including(places)
        block.codes[block.at(places)] = encoder.codes(map(_hashable, filled.values()))
        return block


def _hashable(value: object) -> object:
    """As a dictionary key, TRUE would pass for 1."""
    if isinstance(value, bool):
        return str(value).upper()
    return value.value if isinstance(value, CellError) else value


def _places(cells: "array[int]") -> Codes:
    return np.array(cells, np.intp).reshape(-1, 2).T


def _with_uncalculated(block: _Block, formulas: Codes, encoder: Encoder, zeros_may_be_false: bool) -> _Block:
    block = block.including(formulas)
    codes = block.codes[block.at(formulas)]
    uncalculated = codes == 0
    # XlsxWriter stores 0 for every formula, and asks for them all to be calculated on opening.
    if zeros_may_be_false and (encoder.values()[codes[~uncalculated]] == 0).all():
        uncalculated[:] = True
    if uncalculated.any():
        block.codes[block.at(formulas[:, uncalculated])] = encoder.codes([Formula.WITHOUT_VALUE])
    return block


def _with_percents(block: _Block, percents: Codes, encoder: Encoder) -> _Block:
    block = block.including(percents)
    distinct, which = np.unique(block.codes[block.at(percents)], return_inverse=True)
    values = encoder.values()[distinct].tolist()
    shown = (Percent(value) if isinstance(value, float | int) else value for value in values)
    block.codes[block.at(percents)] = encoder.codes(shown)[which]
    return block


def _among(lines: Codes, spans: list[range]) -> tuple[int, ...]:
    is_inside = np.zeros(len(lines), bool)
    for start, stop in lines.searchsorted([(span.start, span.stop) for span in spans]).tolist():
        is_inside[start:stop] = True
    return tuple(lines[is_inside].tolist())


@contextmanager
def _failures_as_messages(data: bytes) -> Iterator[None]:
    try:
        yield
    except (GbeError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        if isinstance(error, PasswordError) or (data.startswith(OLE_START) and _is_encrypted(data)):
            message = "The workbook is protected by a password. Save a copy without one, and use that."
        else:
            message = (
                "The file is damaged, or is not a workbook. Download it again, "
                "or open it in a spreadsheet program and save a copy."
            )
        raise InputError(message) from error


def _is_encrypted(data: bytes) -> bool:
    """calamine tells why it cannot read a file only when the file's name gives the format."""
    from tempfile import TemporaryDirectory

    with suppress(BaseException), TemporaryDirectory() as folder:
        path = Path(folder, "workbook.xls")
        path.write_bytes(data)
        try:
            CalamineWorkbook.from_path(path).close()
        except PasswordError:
            return True
    return _ENCRYPTED_STREAM in data
