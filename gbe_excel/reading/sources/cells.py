"""A rectangle of cells that remembers its addresses, whatever the source was."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple, Self

import numpy as np

from gbe_excel.core.provenance import FoundCells, Note
from gbe_excel.core.ratings import Codes, Flags, Floats, Objects
from gbe_excel.errors import InputError
from gbe_excel.options import Options
from gbe_excel.reading.values.spelling import CellCodes, Kind, Kinds, Lexicon, as_text, is_rating

Selection = slice | Codes | Flags | list[int] | np.bool_  # the last, since numpy's `any` is typed so
Position = int | np.integer[Any]
ALL = slice(None)

_RANGE = re.compile(r"([A-Z]{1,3})([1-9]\d{0,8})?:([A-Z]{1,3})([1-9]\d{0,8})?")
_NUMERAL = re.compile(r"(?=.{1,15}$)(?!-0$)-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?")  # as a number would be shown


class Lines(NamedTuple):
    """Rows and columns, by their numbers in the source."""

    rows: tuple[int, ...] = ()
    columns: tuple[int, ...] = ()


NO_LINES = Lines()


def lines_after(cell_range: str) -> Lines:
    """Column F and row 17 of `A1:G17,F,17`."""
    parts = re.sub(r"[$\s]", "", cell_range).upper().split(",")[1:]
    if not all(re.fullmatch(r"[A-Z]{1,3}|[1-9]\d{0,8}", part) for part in parts):
        raise InputError(
            f"{cell_range!r} is not a range followed by columns or rows. Write it like A1:G17,F,17."
        )
    rows = tuple(int(part) - 1 for part in parts if part.isdigit())
    return Lines(rows, tuple(column_number(part) for part in parts if not part.isdigit()))


def corners_of(cell_range: str) -> tuple[int, int, int, int] | None:
    """Its top, left, bottom and right, from zero; None if it is no range."""
    match = _RANGE.fullmatch(re.sub(r"[$\s]", "", cell_range).upper().partition(",")[0])
    if not match:
        return None
    left, right = sorted([column_number(match[1]), column_number(match[3])])
    top, bottom = sorted([int(match[2] or 1) - 1, int(match[4] or 10**9) - 1])
    return top, left, bottom, right


def column_letters(column: Position) -> str:
    from xlsxwriter.utility import xl_col_to_name

    return str(xl_col_to_name(int(column)))


def column_number(letters: str) -> int:
    from xlsxwriter.utility import xl_cell_to_rowcol

    return int(xl_cell_to_rowcol(f"{letters}1")[1])


def address(row: Position, column: Position) -> str:
    return f"{column_letters(column)}{row + 1}"


class Percent(str):
    """A number that its sheet shows as a percentage. It reads "76%", as it would in a CSV file."""

    fraction: float

    def __new__(cls, fraction: float) -> Self:
        shown = super().__new__(cls, f"{fraction * 100:.12g}%")
        shown.fraction = float(fraction)
        return shown


@dataclass(frozen=True, eq=False)
class Cells:
    """`codes[i, j]` points into the lexicon, and stood at `rows[i]`, `columns[j]` of the source."""

    codes: CellCodes
    lexicon: Lexicon
    rows: Codes
    columns: Codes
    sheet: str | None = None
    headed: bool = False  # the first row is known to be the header
    hidden: Lines = NO_LINES  # of the whole sheet, whether hidden by hand or by a filter
    encoding: str | None = None  # of a text file
    notes: tuple[Note, ...] = ()  # what was assumed on the way from bytes to cells

    @classmethod
    def from_codes(cls, codes: CellCodes, values: Objects, options: Options) -> Self:
        return cls(codes, Lexicon(values, options), np.arange(codes.shape[0]), np.arange(codes.shape[1]))

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def kinds(self) -> Kinds:
        return self.lexicon.kinds(self.codes)

    @cached_property
    def numbers(self) -> Floats:
        """NaN where a cell has no number, or says "not rated"."""
        return np.where(self.kinds == Kind.UNRATED, np.nan, self.lexicon.number[self.codes])

    def take(self, rows: Selection = ALL, columns: Selection = ALL) -> Self:
        return replace(
            self, codes=self.codes[rows][:, columns], rows=self.rows[rows], columns=self.columns[columns]
        )

    def flipped(self) -> Self:
        """Rows as columns, so that one rule serves both. Addresses make no sense afterwards."""
        return replace(self, codes=self.codes.T, rows=self.columns, columns=self.rows)

    def trimmed(self) -> Self:
        """Without empty rows and columns; their gaps still show in `rows` and `columns`."""
        rows, columns = self.codes.any(axis=1), self.codes.any(axis=0)
        return self.take(ALL if rows.all() else rows, ALL if columns.all() else columns)

    def within(self, cell_range: str) -> Self:
        if not (corners := corners_of(cell_range)):
            raise InputError(f"{cell_range!r} is not a range of cells. Write it like A1:G17.")
        top, left, bottom, right = corners
        return self.take(
            (self.rows >= top) & (self.rows <= bottom), (self.columns >= left) & (self.columns <= right)
        )

    def rating_count(self) -> int:
        return int(np.count_nonzero(is_rating(self.kinds)))

    def text(self, row: Position, column: Position) -> str:
        return self.lexicon.text(self.codes[row, column])

    def row_texts(self, row: Position) -> list[str]:
        values = self.lexicon.values[self.codes[row]].tolist()
        return [value if type(value) is str else as_text(value) for value in values]

    def column_texts(self, column: Position) -> list[str]:
        return self.flipped().row_texts(column)

    def address(self, row: Position, column: Position) -> str:
        return address(self.rows[row], self.columns[column])

    def span(self) -> str:
        first, last = self.address(0, 0), self.address(-1, -1)
        return first if first == last else f"{first}:{last}"

    def row_span(self, row: Position) -> str:
        """From the row's first filled cell to its last."""
        return self.take([int(row)], self.codes[row] != 0).span() if self.codes[row].any() else ""

    def found(self) -> FoundCells:
        """The values as they stood, except that a text file's "4" is the number 4."""
        used = np.zeros(len(self.lexicon.values), bool)
        used[self.codes] = True
        values = np.full(len(used), "", dtype=object)
        values[used] = [_as_found(value, self.sheet is None) for value in self.lexicon.values[used].tolist()]
        return FoundCells(self.rows, self.columns, values[self.codes])


def _as_found(value: object, is_untyped: bool) -> float | str:
    if isinstance(value, Percent):
        return value.fraction
    if isinstance(value, float) and math.isfinite(value):
        return value
    text = as_text(value)
    is_number = (is_untyped or isinstance(value, int)) and _NUMERAL.fullmatch(text)
    return float(text) if is_number else text


class Encoder:
    """Gives each distinct value a code, a batch of rows at a time."""

    def __init__(self) -> None:
        self._code_of: defaultdict[object, int] = defaultdict(count().__next__)
        self.codes([""])

    def codes(self, values: Iterable[object]) -> CellCodes:
        return np.fromiter(map(self._code_of.__getitem__, values), np.int32)

    def values(self) -> Objects:
        return np.fromiter(self._code_of, object, len(self._code_of))

    def cells(self, codes: CellCodes, options: Options) -> Cells:
        spaces = [self._code_of[text] for text in filter(str.isspace, map(str, self._code_of))]
        if spaces:
            codes[np.isin(codes, spaces)] = 0
        return Cells.from_codes(codes, self.values(), options)
