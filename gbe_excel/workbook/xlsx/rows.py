"""A sheet's cells and blocks put together as rows, a band at a time."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, pairwise

import numpy as np

from gbe_excel.core.stored import SHEET_COLUMNS, SHEET_ROWS
from gbe_excel.workbook.addresses import column_name
from gbe_excel.workbook.xlsx.cells import Block, BlockWriter, Cell, Piece, row_numerals, writers

BAND_CELLS, MOST_BAND_ROWS = 20_000, 4_000
_ROW_END = np.frombuffer(b"</row>", np.uint8)

# Makes its XML only when asked: stretches of whole rows, each with the number of cells that it covers.
Band = Iterator[tuple[memoryview, int]]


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
        return f"A1:{column_name(right - 1)}{bottom}"

    def bands(self, style_ids: Sequence[int]) -> Iterator[Band]:
        cells = [item.piece(style_ids) for item in self.contents if isinstance(item, Cell)]
        shared_ids = count()
        blocks = [item for item in self.contents if isinstance(item, Block)]
        waiting = [writer for block in blocks for writer in writers(block, style_ids, shared_ids)]
        ends = *(item.row + item.height for item in self.contents), *(row + 1 for row in self.heights)
        start, bottom = 0, max(ends)
        while start < bottom:
            waiting = [writer for writer in waiting if writer.block.row + writer.block.height > start]
            widest = max((writer.block.width for writer in waiting), default=1)
            rows = range(start, min(start + math.ceil(BAND_CELLS / widest), start + MOST_BAND_ROWS, bottom))
            yield self._band(rows, cells, waiting)
            start = rows.stop

    def _band(self, band: range, cells: list[Piece], blocks: list[BlockWriter]) -> Band:
        pieces = [piece for piece in cells if piece.row in band]
        for writer in blocks:
            top, end = writer.block.row, writer.block.row + writer.block.height
            if rows := range(max(top, band.start), min(end, band.stop)):
                pieces.append(writer.piece(rows))
        pieces.sort(key=lambda piece: piece.column)
        # Between two edges, the same pieces are present and every row is as high.
        edges = {row + step for row in self.heights if row in band for step in (0, 1)}
        edges.update(edge for piece in pieces for edge in (piece.row, piece.row + len(piece.xml)))
        tops, bottoms = (
            np.array([(piece.row, piece.row + len(piece.xml)) for piece in pieces]).reshape(-1, 2).T
        )
        numerals = row_numerals(band)
        for start, stop in pairwise(sorted(edges)):
            present = [pieces[index] for index in np.flatnonzero((tops <= start) & (start < bottoms))]
            if not present and start not in self.heights:
                continue
            for left, right in pairwise(present):
                if left.column + left.width > right.column:
                    raise RuntimeError(f"Row {start + 1}, column {right.column + 1} was written twice")
            # A stated height spares spreadsheet programs from measuring every row as they open the file.
            height = f'" ht="{self.heights.get(start, self.usual_height):g}" customHeight="1">'.encode()
            numbered = np.strings.add(b'<row r="', numerals[start - band.start : stop - band.start])
            columns = [
                np.strings.add(numbered, height).view(np.uint8).reshape(stop - start, -1),
                *(piece.xml[start - piece.row : stop - piece.row] for piece in present),
                _ROW_END[None, :].repeat(stop - start, 0),
            ]
            padded = np.concatenate(columns, axis=1)
            yield padded[padded != 0].data, (stop - start) * sum(piece.width for piece in present)
