"""A sheet's cells and blocks put together as rows, a band at a time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, pairwise

import numpy as np
from xlsxwriter.utility import xl_col_to_name

from gbe_excel.core.stored import SHEET_COLUMNS, SHEET_ROWS
from gbe_excel.workbook.xlsx.cells import Block, Cell, Piece, row_numerals, writers

BAND_CELLS, MOST_BAND_ROWS = 20_000, 4_000
# Rows whose numbers gain a digit must be closed up, which is slow, so they get short bands.
_CUTS = (1_010, 9_990, 10_010, 99_990, 100_010)
_ROW_END = np.frombuffer(b"</row>", np.uint8)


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

    def __call__(self, style_ids: Sequence[int]) -> Iterator[tuple[bytes | memoryview, int]]:
        """Stretches of XML, each with the number of cells that it covers."""
        cells = [item.piece(style_ids) for item in self.contents if isinstance(item, Cell)]
        shared_ids = count()
        blocks = [item for item in self.contents if isinstance(item, Block)]
        waiting = [writer for block in blocks for writer in writers(block, style_ids, shared_ids)]
        start, bottom = (
            0,
            max([*(item.row + item.height for item in self.contents), *(row + 1 for row in self.heights)]),
        )
        while start < bottom:
            waiting = [writer for writer in waiting if writer.block.row + writer.block.height > start]
            height = min(
                -(-BAND_CELLS // max((writer.block.width for writer in waiting), default=1)), MOST_BAND_ROWS
            )
            band = range(start, start := min(start + height, bottom, *(cut for cut in _CUTS if cut > start)))
            pieces = [piece for piece in cells if piece.row in band]
            for writer in waiting:
                top, end = writer.block.row, writer.block.row + writer.block.height
                if rows := range(max(top, band.start), min(end, band.stop)):
                    pieces.append(writer.piece(rows))
            yield from self._stretches(band, sorted(pieces, key=lambda piece: piece.column))

    def _stretches(self, band: range, pieces: list[Piece]) -> Iterator[tuple[bytes | memoryview, int]]:
        """Between two edges, the same pieces are present and every row is as high."""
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
            xml = np.concatenate(
                [
                    np.strings.add(numbered, height).view(np.uint8).reshape(stop - start, -1),
                    *(piece.xml[start - piece.row : stop - piece.row] for piece in present),
                    _ROW_END[None, :].repeat(stop - start, 0),
                ],
                axis=1,
            )
            cells = (stop - start) * sum(piece.width for piece in present)
            if any(piece.must_close_up for piece in present):
                yield xml.tobytes().translate(None, b"\0"), cells
            else:  # several times quicker: the padding becomes spaces, which XML allows between tags
                yield np.maximum(xml, np.full(xml.shape[1], ord(" "), np.uint8), out=xml).ravel().data, cells
