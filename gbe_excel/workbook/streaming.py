"""A worksheet that also takes rectangular blocks and writes their XML a band of rows at a time.

XlsxWriter spends about ten microseconds on a cell, which is nearly all of a run. This extends its
internals, so setup.cfg pins its version and a test compares the cells with plain XlsxWriter's.

Every cell gets its formula in full. Shared formulas are a little quicker to write, but LibreOffice
then takes twice the time and four times the memory to open a large grid.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name
from xlsxwriter.worksheet import Worksheet

from gbe_excel.core.numerals import numerals
from gbe_excel.core.ratings import Codes, Objects

BAND_CELLS = 10_000
CELL_END = "</v></c>"
# Stand-ins for row numbers until a row is written. Text never holds them, as control characters are escaped.
ROW_MARKS = "\x01\x02\x03\x04\x05\x06\x07\x08"
_TEXT_OR_REFERENCE = re.compile(r'"[^"]*"|(?<![\w$.])(\$?)([A-Z]{1,3})(\$?)(\d+)(?![\w(])')


@dataclass(frozen=True, eq=False)
class Block:
    """A rectangle of constants, or of formulas with their cached values."""

    row: int
    column: int
    values: Objects  # floats, or floats and strings; NaN or "" is no constant, or a formula's empty text
    formats: Sequence[Any]
    format_choice: Codes | None = None  # per cell, an index into `formats`
    formulas: str | Objects | None = None  # one per cell, or the first cell's, to be filled across the rest
    is_array: bool = False

    @property
    def end_row(self) -> int:
        return self.row + len(self.values)

    @property
    def width(self) -> int:
        return int(self.values.shape[1])


class BlockWorksheet(Worksheet):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        self.on_cells_written: Callable[[int], None] | None = None
        self._marks = {0: ROW_MARKS[0]}  # by distance from the row being written

    def write_block(self, block: Block) -> int:
        corners = (block.row, block.column), (block.end_row - 1, block.column + block.width - 1)
        if any(self._check_dimensions(*corner) for corner in corners):
            return -1
        self.table.get(block.row, {}).pop(block.column, None)  # the blank that merging leaves there
        self.blocks.append(block)
        return 0

    def _write_rows(self) -> None:
        self.blocks.sort(key=lambda block: block.column)
        self._openings = {block: self._cell_openings(block) for block in self.blocks}
        # Between two edges, the same blocks are present and only the first row can hold plain cells.
        edges = {row + step for row in (*self.table, *self.row_info) for step in (0, 1)}
        edges.update(edge for block in self.blocks for edge in (block.row, block.end_row))
        for start, stop in pairwise(sorted(edges)):
            present = [block for block in self.blocks if block.row <= start < block.end_row]
            if self.table.get(start) or start in self.row_info:
                self._write_mixed_row(start, present)
            elif present:
                step = max(1, BAND_CELLS // sum(block.width for block in present))
                for first in range(start, stop, step):
                    self._write_band(first, min(first + step, stop), present)

    def _write_mixed_row(self, row: int, present: list[Block]) -> None:
        plain = self.table.get(row, {})
        writers = {column: partial(self._write_cell, row, column, cell) for column, cell in plain.items()}
        for block in present:
            cells = self._numbered(self._pieces(block, row, row + 1), row)
            writers[block.column] = partial(self.fh.write, cells)
        self._write_row(row, None, self.row_info.get(row))
        for column in sorted(writers):
            writers[column]()
        self._xml_end_tag("row")

    def _write_band(self, start: int, stop: int, present: list[Block]) -> None:
        # A stated height spares spreadsheet programs from measuring every row as they open the file.
        opening = f'<row r="{self._marks[0]}" ht="{self.default_row_height * 0.75:g}" customHeight="1">'
        first, last = (np.array([[tag]] * (stop - start), object) for tag in (opening, "</row>"))
        band = np.hstack([first, *(self._pieces(block, start, stop) for block in present), last])
        self.fh.write(self._numbered(band, start))
        if self.on_cells_written:
            self.on_cells_written((stop - start) * sum(block.width for block in present))

    def _numbered(self, pieces: Objects, start: int) -> str:
        rows = list(map("".join, pieces.tolist()))
        for distance, mark in self._marks.items():
            rows = [row.replace(mark, str(number)) for number, row in enumerate(rows, start + 1 + distance)]
        return "".join(rows)

    def _cell_openings(self, block: Block) -> Objects:
        """Columns × formats × (number, text): a cell's XML up to its value, or up to a formula of its own."""
        types = ("", ' t="s"' if block.formulas is None else ' t="str"')
        looks = [[f'" s="{style._get_xf_index()}"{kind}>' for kind in types] for style in block.formats]
        addresses = [xl_col_to_name(block.column + right) + self._marks[0] for right in range(block.width)]
        endings = [f'<f t="array" ref="{address}">' if block.is_array else "<f>" for address in addresses]
        if block.formulas is None:
            endings = ["<v>"] * block.width
        elif isinstance(block.formulas, str):
            endings = [f"{tag}{text}</f><v>" for tag, text in zip(endings, self._filled(block), strict=True)]
        starts, ends = (np.array(texts, object)[:, None, None] for texts in (addresses, endings))
        openings: Objects = '<c r="' + starts + np.array(looks, object) + ends
        return openings

    def _filled(self, block: Block) -> list[str]:
        """The first cell's formula as it reads in each column, with marks for the rows that move."""
        columns: list[int] = []

        def loosen(match: re.Match[str]) -> str:
            fixed_column, letters, fixed_row, digits = match.groups()
            if letters and not fixed_column and block.width > 1:
                columns.append(xl_cell_to_rowcol(letters + digits)[1])
                letters = "%s"
            if letters and not fixed_row and len(block.values) > 1:
                distance = int(digits) - 1 - block.row
                digits = self._marks.get(distance) or self._marks.setdefault(
                    distance, ROW_MARKS[len(self._marks)]
                )
            return f"{fixed_column}{letters}{fixed_row}{digits}" if letters else match[0]

        template = _TEXT_OR_REFERENCE.sub(loosen, self._escape_data(block.formulas).replace("%", "%%"))
        return [
            template % tuple(xl_col_to_name(at + right) for at in columns) for right in range(block.width)
        ]

    def _pieces(self, block: Block, start: int, stop: int) -> Objects:
        """Two strings a cell: everything up to `<v>`, and the value with the closing tags."""
        rows = slice(start - block.row, stop - block.row)
        is_text, is_empty, texts = self._encode(block.values[rows], block.formulas is None)
        choice = 0 if block.format_choice is None else block.format_choice[rows]
        pieces = np.empty((*texts.shape, 2), object)
        pieces[..., 0] = self._openings[block][np.arange(block.width), choice, is_text.astype(np.intp)]
        pieces[..., 1] = texts
        if block.formulas is None:
            pieces[is_empty] = ""
        elif not isinstance(block.formulas, str):
            escaped = self._escape_data("\0".join(block.formulas[rows].ravel().tolist())).split("\0")
            pieces[..., 0] += np.array(escaped, object).reshape(texts.shape) + "</f><v>"
        return pieces.reshape(stop - start, -1)

    def _encode(self, values: Objects, is_constant: bool) -> tuple[Objects, Objects, Objects]:
        """Which values are text, which are empty, and each one's XML."""
        if values.dtype != object:
            is_empty = np.isnan(values)
            return is_empty, is_empty, numerals(values, CELL_END)
        flat = values.ravel().tolist()
        distinct = {value: code for code, value in enumerate(dict.fromkeys(flat))}
        codes = np.fromiter(map(distinct.__getitem__, flat), np.intp, len(flat)).reshape(values.shape)
        encoded = [self._encode_one(value, is_constant) + CELL_END for value in distinct]
        is_text = np.array([isinstance(value, str) for value in distinct])
        is_empty = codes == distinct.get("", -1)
        if is_constant:  # the table counts every use of a string, and has so far been told of one each
            self.str_table.count += int(is_text[codes[~is_empty]].sum() - is_text.sum()) + ("" in distinct)
        return is_text[codes], is_empty, np.array(encoded, object)[codes]

    def _encode_one(self, value: str | float, is_constant: bool) -> str:
        if not isinstance(value, str):
            return repr(float(value)).removesuffix(".0")
        if is_constant:
            return str(self.str_table._get_shared_string_index(value)) if value else ""
        if "_x" in value or not value.isprintable():
            value = self._escape_control_characters(value)
        return str(self._escape_data(value))
