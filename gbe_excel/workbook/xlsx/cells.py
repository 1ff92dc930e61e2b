"""A sheet's cells as XML, a band of rows at a time.

XlsxWriter spends about ten microseconds on a cell, which would be nearly all of a run. Here no Python code
runs for a single cell of a block: its numbers are printed in one call, with a slot between each two for
the XML that is the same all the way down a column.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, repeat

import numpy as np
import orjson
from xlsxwriter.utility import xl_col_to_name

from gbe_excel.core.ratings import Codes, Floats, Objects
from gbe_excel.core.stored import SHEET_COLUMNS, SHEET_ROWS

BAND_CELLS = 20_000
LONGEST_TEXT = 32_767
# Stand-ins until a row is written. Text never holds them, as its control characters are escaped.
_ROW_END, _ROW_MARKS = b"\x7f", "\x01\x02\x03\x04\x05\x06\x07\x08"
_OWN_ROW = _ROW_MARKS[0]
_QUOTED_OR_MOVING_ROW = re.compile(r""""[^"]*"|'[^']*'|(?<![\w$.])(\$?[A-Z]{1,3})(\d+)(?![\w(!])""")
_NOT_FOR_XML = re.compile("_(?=x[0-9A-Fa-f]{4}_)|[\x00-\x08\x0b-\x1f\x7f\ufffe\uffff]")
_NUMBER, _NOTHING, _TEXT = range(3)
_INLINE_TEXT = ' t="inlineStr"><is><t xml:space="preserve">'


@dataclass(frozen=True)
class Cell:
    row: int
    column: int
    value: str | float
    style: int
    formula: str = ""
    is_array: bool = False

    height = width = 1


@dataclass(frozen=True, eq=False)
class Block:
    """A rectangle of constants, or of formulas with their cached values."""

    row: int
    column: int
    values: Objects  # floats, or floats and strings; NaN or "" is no constant, or a formula's empty text
    styles: Sequence[int]
    style_choice: Codes | None = None  # per cell, an index into `styles`
    formulas: Objects | None = None  # one per cell, or those of the first row, to be filled down
    is_array: bool = False

    @property
    def height(self) -> int:
        return len(self.values)

    @property
    def width(self) -> int:
        return int(self.values.shape[1])


@dataclass(frozen=True, eq=False)
class Rows:
    """What goes inside one sheet's `<sheetData>`. Heights are in points."""

    contents: Sequence[Cell | Block]
    heights: Mapping[int, float]
    usual_height: float

    def __len__(self) -> int:
        return sum(item.height * item.width for item in self.contents)

    @property
    def extent(self) -> str:
        bottom = max((item.row + item.height for item in self.contents), default=1)
        right = max((item.column + item.width for item in self.contents), default=1)
        if bottom > SHEET_ROWS or right > SHEET_COLUMNS:
            raise RuntimeError(f"Row {bottom}, column {right} lies outside a sheet")
        return f"A1:{xl_col_to_name(right - 1)}{bottom}"

    def __call__(self, style_ids: Sequence[int]) -> Iterator[tuple[bytes, int]]:
        """Each band's XML, and how many cells it covers."""
        marks = {0: _OWN_ROW}  # by distance from the row being written
        waiting = sorted(self.contents, key=lambda item: -item.row)
        present: list[_CellWriter | _BlockWriter] = []
        edges = {row + step for row in self.heights for step in (0, 1)}
        edges.update(edge for item in waiting for edge in (item.row, item.row + item.height))
        for start, stop in pairwise(sorted(edges)):
            present = [writer for writer in present if writer.item.row + writer.item.height > start]
            while waiting and waiting[-1].row == start:
                item = waiting.pop()
                is_cell = isinstance(item, Cell)
                present.append((_CellWriter if is_cell else _BlockWriter)(item, style_ids, marks))  # type: ignore[arg-type]
            present.sort(key=lambda writer: writer.item.column)
            for left, right in pairwise(writer.item for writer in present):
                if left.column + left.width > right.column:
                    raise RuntimeError(f"Row {start + 1}, column {right.column + 1} was written twice")
            if not present and start not in self.heights:
                continue
            width = sum(writer.item.width for writer in present)
            step = max(1, BAND_CELLS // (width + 1))
            for first in range(start, stop, step):
                rows = range(first, min(first + step, stop))
                yield self._band(rows, width, present, marks), len(rows) * width

    def _band(
        self, rows: range, width: int, present: "list[_CellWriter | _BlockWriter]", marks: dict[int, str]
    ) -> bytes:
        openings, numbers = np.empty((len(rows), width + 2), object), np.full((len(rows), width + 2), np.nan)
        # A stated height spares spreadsheet programs from measuring every row as they open the file.
        height = self.heights.get(rows.start, self.usual_height)
        openings[:, 0] = f'<row r="{_OWN_ROW}" ht="{height:g}" customHeight="1">'.encode()
        openings[:, -1] = b"</row>" + _ROW_END
        left = 1
        for writer in present:
            columns = slice(left, left := left + writer.item.width)
            writer.write(rows, openings[:, columns], numbers[:, columns])
        printed = orjson.dumps(numbers.ravel(), option=orjson.OPT_SERIALIZE_NUMPY)
        slots = printed[1 : -len("null]")].replace(b"null,", b"%b").replace(b",", b"</v></c>%b")
        lines = ((b"%b" + slots) % tuple(openings.ravel().tolist())).split(_ROW_END)
        for distance, mark in marks.items():
            numerals = (b"%d" % (row + 1 + distance) for row in rows)
            lines = list(map(bytes.replace, lines, repeat(mark.encode()), numerals))
        return b"".join(lines)


class _CellWriter:
    def __init__(self, item: Cell, style_ids: Sequence[int], marks: dict[int, str]) -> None:
        self.item, self._style = item, style_ids[item.style]

    def write(self, rows: range, openings: Objects, numbers: Floats) -> None:
        cell, address = self.item, xl_col_to_name(self.item.column) + _OWN_ROW
        formula = cell.formula and f"{_formula_tag(address, cell.is_array)}{_escaped([cell.formula])[0]}</f>"
        if not isinstance(cell.value, str):
            numbers[0, 0], rest = cell.value, f">{formula}<v>"
            if not np.isfinite(cell.value):
                raise RuntimeError(f"Row {cell.row + 1}, column {cell.column + 1} has no finite value")
        elif formula:
            rest = f' t="str">{formula}<v>{_escaped([cell.value])[0]}</v></c>'
        else:
            rest = f"{_INLINE_TEXT}{_escaped([cell.value])[0]}</t></is></c>" if cell.value else "/>"
        openings[0, 0] = f'<c r="{address}" s="{self._style}"{rest}'.encode(errors="replace")


class _BlockWriter:
    def __init__(self, item: Block, style_ids: Sequence[int], marks: dict[int, str]) -> None:
        self.item = item
        addresses = [xl_col_to_name(item.column + right) + _OWN_ROW for right in range(item.width)]
        tags = [_formula_tag(address, item.is_array) for address in addresses]
        self._has_own_formulas = item.formulas is not None and len(item.formulas) > 1
        # What follows the style, and what follows the formula, for a number, for nothing and for text.
        if item.formulas is None:
            types, formulas, ends = (">", "", _INLINE_TEXT), [""] * item.width, ("<v>", "", "")
        else:
            types, ends = (">", ' t="str">', ' t="str">'), ("</f><v>", "</f><v></v></c>", "</f><v>")
            filled = repeat("") if self._has_own_formulas else _filled_down(item, marks)
            formulas = list(map(str.__add__, tags, filled))
        looks = [[f'" s="{style_ids[style]}"{kind}' for kind in types] for style in item.styles]
        starts, formulas_by_column = (
            _encoded(texts)[:, None, None] for texts in (['<c r="' + at for at in addresses], formulas)
        )
        self._ends = _encoded(ends)
        # Columns × styles × kinds: a cell's XML up to its value, or up to a formula of its own.
        self._openings = starts + np.array([_encoded(look) for look in looks]) + formulas_by_column
        if not self._has_own_formulas:
            self._openings += self._ends
        if item.formulas is None:
            self._openings[..., _NOTHING] = b""

    def write(self, rows: range, openings: Objects, numbers: Floats) -> None:
        block = self.item
        band = slice(rows.start - block.row, rows.stop - block.row)
        values = block.values[band]
        if values.dtype == object:
            is_text = np.fromiter(map(isinstance, values.flat, repeat(str)), bool).reshape(values.shape)
            numbers[~is_text] = values[~is_text]
            is_text &= values != ""
            kinds = np.where(is_text, _TEXT, np.isnan(numbers))
        else:
            numbers[:] = values
            kinds = np.isnan(values).astype(np.intp)
        choice = 0 if block.style_choice is None else block.style_choice[band]
        openings[:] = self._openings.take((np.arange(block.width) * len(block.styles) + choice) * 3 + kinds)
        if block.formulas is not None and self._has_own_formulas:
            formulas = _encoded(_escaped(block.formulas[band].ravel().tolist())).reshape(values.shape)
            openings += formulas + self._ends[kinds]
        if values.dtype == object and is_text.any():
            closing = b"</t></is></c>" if block.formulas is None else b"</v></c>"
            openings[is_text] += _encoded(_escaped(values[is_text].tolist()), closing)


def _formula_tag(address: str, is_array: bool) -> str:
    return f'<f t="array" ref="{address}">' if is_array else "<f>"


def _filled_down(block: Block, marks: dict[int, str]) -> list[str]:
    """The first row's formulas, with a mark for each row number that moves as they are filled down."""

    def marked(match: re.Match[str]) -> str:
        if not match[1]:
            return match[0]
        distance = int(match[2]) - 1 - block.row
        return match[1] + (marks.get(distance) or marks.setdefault(distance, _ROW_MARKS[len(marks)]))

    assert block.formulas is not None
    formulas = _escaped(block.formulas[0].tolist())
    return formulas if block.height == 1 else [_QUOTED_OR_MOVING_ROW.sub(marked, text) for text in formulas]


def _escaped(texts: list[str]) -> list[str]:
    whole = "".join(texts)
    if len(whole) > LONGEST_TEXT and max(map(len, texts)) > LONGEST_TEXT:
        raise RuntimeError(f"A cell takes {LONGEST_TEXT:,} characters")
    if "_x" in whole or not whole.isprintable():
        texts = [_NOT_FOR_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", text) for text in texts]
    if "&" in whole or "<" in whole or ">" in whole:
        return "\0".join(texts).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").split("\0")
    return texts


def _encoded(texts: Sequence[str], closing: bytes = b"") -> Objects:
    whole = ("\0".join(texts) + "\0").encode(errors="replace").replace(b"\0", closing + b"\0")
    return np.fromiter(whole.split(b"\0"), object, len(texts))
