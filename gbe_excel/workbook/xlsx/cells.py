"""Single cells and blocks of cells as XML.

XlsxWriter spends about ten microseconds on a cell, which would be nearly all of a run. Here no Python code
runs for a number in a block. Every cell of it is a record of one width, padded with NUL bytes, so NumPy can
copy a row's template down and drop the row numbers, styles and values into their places.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import count, repeat
from typing import NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray
from xlsxwriter.utility import xl_range

from gbe_excel.core.ratings import Codes, Flags, Floats, Objects
from gbe_excel.workbook.addresses import column_name

Bytes = NDArray[np.uint8]
Strings = NDArray[np.bytes_]

LONGEST_TEXT = 32_767
_SMALL_NUMBERS, _MUCH_TEXT = 1_000, 5_000
# Stand-ins for row numbers, by their distance from the cell's own. In text, control characters are escaped.
_ROW_MARKS = "\x01\x02\x03\x04\x05\x06\x07\x08"
_ROW = _ROW_MARKS[0]
_QUOTED_OR_MOVING_ROW = re.compile(r""""[^"]*"|'[^']*'|(?<![\w$.])(\$?[A-Z]{1,3})(\d+)(?![\w(!])""")
_NOT_FOR_XML = re.compile("_(?=x[0-9A-Fa-f]{4}_)|[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\n": "&#10;", "\t": "&#9;"}
_INLINE_TEXT, _VALUE = ('<is><t xml:space="preserve">', "</t></is></c>"), ("<v>", "</v></c>")


class Piece(NamedTuple):
    """The XML of some rows of a cell or a block, a row of padded bytes for each."""

    row: int
    column: int
    width: int
    xml: Bytes


@dataclass(frozen=True)
class Cell:
    row: int
    column: int
    value: str | float
    style: int
    formula: str = ""
    is_array: bool = False

    height = width = 1

    def piece(self, style_ids: Sequence[int]) -> Piece:
        address, kind = f"{column_name(self.column)}{self.row + 1}", ""
        formula = self.formula and f"{_formula_tag(address, self.is_array)}{_escaped([self.formula])[0]}</f>"
        if isinstance(self.value, str):
            kind, (opening, closing) = (' t="str"', _VALUE) if formula else (' t="inlineStr"', _INLINE_TEXT)
            rest = f">{formula}{opening}{_escaped([self.value])[0]}{closing}"
            if not formula and not self.value:
                kind, rest = "", "/>"
        elif math.isfinite(self.value):
            rest = f">{formula}<v>{repr(float(self.value)).removesuffix('.0')}</v></c>"
        else:
            raise RuntimeError(f"{address} has no finite value")
        xml = f'<c r="{address}" s="{style_ids[self.style]}"{kind}{rest}'.encode(errors="replace")
        return Piece(self.row, self.column, 1, np.frombuffer(xml, np.uint8)[None, :])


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

    def part(self, start: int, stop: int) -> "Block":
        choice = None if self.style_choice is None else self.style_choice[start:stop]
        return replace(self, row=self.row + start, values=self.values[start:stop], style_choice=choice)


class _Numbers:
    """The values of a block that holds no text."""

    text_type = ' t="str"'  # for a formula's empty text

    def __init__(self, block: Block) -> None:
        self._numbers = block.values

    def __getitem__(self, band: slice) -> tuple[Strings, Flags, Flags]:
        """Each cell's XML from its value on; which cells hold text; and which hold nothing."""
        is_empty = np.isnan(self._numbers[band])
        return _printed(self._numbers[band]), is_empty, is_empty


class _Mixed:
    """Likewise for text and numbers. Names recur, so each distinct value is printed once."""

    def __init__(self, block: Block) -> None:
        codes = defaultdict[object, int](count().__next__)
        found = np.fromiter(map(codes.__getitem__, block.values.flat), np.int32, block.values.size)
        self._codes, distinct = found.reshape(block.values.shape), np.fromiter(codes, object)
        is_text = np.fromiter(map(isinstance, codes, repeat(str)), bool)
        texts = distinct[is_text].tolist()
        # LibreOffice opens much text sooner as values than inline, but values keep no escape or outer space.
        is_inline = block.formulas is None and not (found.size >= _MUCH_TEXT and _is_plain(texts))
        self.text_type, around = (' t="inlineStr"', _INLINE_TEXT) if is_inline else (' t="str"', _VALUE)
        self._xml = np.empty(len(codes), object)
        self._xml[is_text] = _encoded(_escaped(texts), *around)
        self._xml[~is_text] = _printed(distinct[~is_text].astype(np.float64))
        self._is_empty = (distinct == "") | (distinct != distinct)
        self._is_text = is_text | self._is_empty

    def __getitem__(self, band: slice) -> tuple[Strings, Flags, Flags]:
        codes = self._codes[band]
        return self._xml.take(codes).astype(np.bytes_), self._is_text.take(codes), self._is_empty.take(codes)


class BlockWriter:
    def __init__(self, block: Block, style_ids: Sequence[int], shared: Sequence[str] = ()) -> None:
        """`shared` has each column's whole formula element, for a block that shares its formulas."""
        self.block, self._marks = block, {0: _ROW}
        is_own = not shared and block.formulas is not None and len(block.formulas) == block.height
        self._own = block.formulas if is_own else None
        self._values = _Mixed(block) if block.values.dtype == object else _Numbers(block)
        text = self._values.text_type
        self._looks = _lookup(
            [f' s="{style_ids[style]}"{kind}' for style in block.styles for kind in ("", text)]
        )

        addresses = [column_name(block.column + right) + _ROW for right in range(block.width)]
        elements = shared or [""] * block.width
        if not shared and block.formulas is not None:
            filled = repeat("") if is_own else self._filled_down(block.formulas[0].tolist())
            tags = (_formula_tag(address, block.is_array) for address in addresses)
            elements = list(map(str.__add__, tags, filled))
        self._digits = len(str(block.row + block.height + max(self._marks)))
        starts = self._with_room(addresses, '<c r="', '"')
        look = np.zeros((block.width, self._looks.itemsize), np.uint8)
        self._look_at = starts.shape[1]
        self._template = np.hstack([starts, look, self._with_room(elements, ">", "")])
        self._row_places = [np.nonzero(self._template == ord(mark)) for mark in self._marks.values()]

    def piece(self, rows: range) -> Piece:
        block = self.block
        band = slice(rows.start - block.row, rows.stop - block.row)
        values, is_text, is_empty = self._values[band]
        if self._own is not None:
            formulas = _encoded(_escaped(self._own[band].ravel().tolist()), "", "</f>").astype(np.bytes_)
            values = np.strings.add(formulas.reshape(values.shape), values)

        before_value = self._template.shape[1]
        cells = np.empty((*values.shape, before_value + values.itemsize), np.uint8)
        cells[:, :, :before_value] = self._template
        _field(cells, before_value, values.itemsize)[:] = values
        choice = 0 if block.style_choice is None else block.style_choice[band]
        looks = self._looks.take(2 * choice + is_text)
        _field(cells, self._look_at, looks.itemsize)[:] = looks
        xml = cells.reshape(len(rows), -1)
        for distance, (columns, offsets) in zip(self._marks, self._row_places, strict=True):
            numerals = row_numerals(rows, distance)[:, None]
            _windows(xml, self._digits)[:, columns * cells.shape[2] + offsets] = numerals
        if block.formulas is None:
            _field(cells, 0, cells.shape[2])[is_empty] = b""
        return Piece(rows.start, block.column, block.width, xml)

    def _filled_down(self, formulas: list[str]) -> Iterator[str]:
        """With a mark for each row number that moves."""

        def marked(found: re.Match[str]) -> str:
            if not found[1]:
                return found[0]
            distance = int(found[2]) - 1 - self.block.row
            return found[1] + self._marks.setdefault(distance, _ROW_MARKS[len(self._marks)])

        return (_QUOTED_OR_MOVING_ROW.sub(marked, formula) + "</f>" for formula in _escaped(formulas))

    def _with_room(self, texts: Sequence[str], opening: str, closing: str) -> Bytes:
        """A row of bytes for each, in which a mark is as long as a row number."""
        whole = "\0".join(texts)
        for mark in self._marks.values():
            whole = whole.replace(mark, mark.ljust(self._digits))
        padded = _encoded(whole.split("\0"), opening, closing).astype(np.bytes_)
        return padded.view(np.uint8).reshape(len(texts), -1)


def writers(block: Block, style_ids: Sequence[int], shared_ids: Iterator[int]) -> list[BlockWriter]:
    """A formula that is filled down is stored once for its column where that is safe, as Excel stores it.

    Excel misreads a shared formula that refers to another sheet, so each cell gets one of those in full.
    """
    first = (
        block.formulas[0].tolist()
        if block.formulas is not None and len(block.formulas) < block.height
        else []
    )
    if not first or block.is_array or any("!" in formula for formula in first):
        return [BlockWriter(block, style_ids)]
    masters, copies = [], []
    for right, (formula, number) in enumerate(zip(_escaped(first), shared_ids, strict=False)):
        column = xl_range(block.row, block.column + right, block.row + block.height - 1, block.column + right)
        masters.append(f'<f t="shared" ref="{column}" si="{number}">{formula}</f>')
        copies.append(f'<f t="shared" si="{number}"/>')
    return [
        BlockWriter(block.part(0, 1), style_ids, masters),
        BlockWriter(block.part(1, block.height), style_ids, copies),
    ]


@lru_cache(maxsize=8)
def row_numerals(rows: range, distance: int = 0) -> Strings:
    return _listed(np.arange(rows.start, rows.stop) + 1 + distance, "", "")


def _field(cells: Bytes, start: int, length: int) -> Strings:
    """These bytes of each cell, as one string."""
    return cells[:, :, start : start + length].view(f"S{length}")[:, :, 0]


def _windows(xml: Bytes, length: int) -> Strings:
    """A string of this length at every byte of each row."""
    return np.ndarray((len(xml), xml.shape[1] - length + 1), f"S{length}", xml.data, strides=xml.strides)


def _is_plain(texts: list[str]) -> bool:
    whole = "|" + "|".join(texts) + "|"
    return whole.isprintable() and not any(part in whole for part in ("_x", "| ", " |"))


def _printed(numbers: Floats) -> Strings:
    """Each as a cell's value, in the fewest digits that read back exactly; NaN in none."""
    is_missing = np.isnan(numbers)
    known = np.where(is_missing, 0, numbers)
    if (known == known.round()).all() and known.min(initial=0) >= 0 and known.max(initial=0) < _SMALL_NUMBERS:
        printed = _small_numbers().take(known.astype(np.intp))
    else:
        printed = _listed(known, *_VALUE)
    printed[is_missing] = "".join(_VALUE)
    return printed


@cache
def _small_numbers() -> Strings:
    """Most columns hold only ratings, counts or places."""
    return _lookup([f"<v>{number}</v></c>" for number in range(_SMALL_NUMBERS)])


def _lookup(texts: list[str]) -> Strings:
    """NumPy takes items several times faster when their size is a power of two."""
    return np.array(texts, f"S{1 << (max(map(len, texts)) - 1).bit_length()}")


def _listed(numbers: Floats | Codes, opening: str, closing: str) -> Strings:
    listed = orjson.dumps(numbers.ravel(), option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] + b","
    ends = np.flatnonzero(np.frombuffer(listed, np.uint8) == ord(","))
    starts = np.concatenate([[0], ends[:-1] + 1])
    longest = int((ends - starts).max())
    between = closing.encode() + bytes(longest) + opening.encode()
    spread = np.frombuffer(opening.encode() + listed.replace(b",", between), np.uint8)
    windows = _windows(spread[None, :], len(opening) + longest + len(closing))[0]
    printed: Strings = windows[starts + np.arange(len(starts)) * (len(between) - 1)]
    return printed.reshape(numbers.shape)


def _encoded(texts: list[str], opening: str, closing: str) -> Objects:
    whole = opening + f"{closing}\0{opening}".join(texts) + closing
    return np.fromiter(whole.encode(errors="replace").split(b"\0"), object, len(texts))


def _formula_tag(address: str, is_array: bool) -> str:
    return f'<f t="array" ref="{address}">' if is_array else "<f>"


def _escaped(texts: list[str]) -> list[str]:
    whole = "".join(texts)
    if len(whole) > LONGEST_TEXT and max(map(len, texts)) > LONGEST_TEXT:
        raise RuntimeError(f"A cell takes {LONGEST_TEXT:,} characters")
    if "_x" in whole or not whole.isprintable():
        texts = [_NOT_FOR_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", text) for text in texts]
    signs = [sign for sign in _ENTITIES if sign in whole]
    if not signs:
        return texts
    whole = "\0".join(texts)
    for sign in signs:
        whole = whole.replace(sign, _ENTITIES[sign])
    return whole.split("\0")
