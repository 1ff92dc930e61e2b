"""Byte searches that tell whether a sheet needs a survey, which takes twice as long as calamine's own parse.

They find nothing out by themselves. Whatever is unusual, or is written in an unusual way, goes to the parser.
"""

from collections.abc import Iterator, Set
from dataclasses import dataclass
from string import digits
from typing import IO

from gbe_excel.reading.sources.cells import column_number
from gbe_excel.reading.sources.limits import MEGABYTE, MOST_SHEET_CELLS, check_filled

_PIECE_BYTES, _LONGEST_ROW = 100_000, 16 * MEGABYTE
_CELL_START, _ROW_END = b'<c r="', b"row>"
_HIDDEN = (b'hidden="1"', b'hidden="true"')
_FLAGS = (b' t="b"', b' t="e"')
_MOST_STYLES_SEARCHED = 20


@dataclass(frozen=True)
class Glance:
    """The defaults rule nothing out."""

    may_be_far_flung: bool = True
    may_be_formatted: bool = True  # with hidden lines or percentages
    may_have_flags: bool = True  # TRUE, FALSE and errors
    may_have_formulas: bool = True
    cells_with_content: int = 0


def glance_at(file: IO[bytes], percent_styles: Set[str]) -> Glance:
    formats = (*_HIDDEN, *(b' s="%b"' % style.encode() for style in percent_styles))
    is_formatted = "0" in percent_styles or len(percent_styles) > _MOST_STYLES_SEARCHED
    is_unusual = has_flags = has_formulas = False
    cells = rows = columns = 0
    for piece in _pieces(file):
        ended = piece.count(b"c>")
        cells += ended
        check_filled(cells)
        is_unusual = is_unusual or piece.count(_CELL_START) < ended
        if not is_unusual:
            rows, columns = map(max, (rows, columns), _reach(piece))
            is_formatted = is_formatted or _holds(piece, *formats)
            has_flags = has_flags or _holds(piece, *_FLAGS)
            has_formulas = has_formulas or _holds(piece, b"f>")
    if is_unusual or not cells:
        return Glance()
    return Glance(rows * columns > MOST_SHEET_CELLS, is_formatted, has_flags, has_formulas, cells)


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    """Each ends between rows, unless a row is absurdly long."""
    rest = b""
    while chunk := file.read(max(_PIECE_BYTES, len(rest))):
        rows, end, rest = (rest + chunk).rpartition(_ROW_END)
        yield rows + end
        if len(rest) > _LONGEST_ROW:
            yield rest
            rest = b""
    yield rest


def _holds(piece: bytes, *marks: bytes) -> bool:
    """Looking for a single letter is many times faster, and plain rows use few."""
    return any(all(letter in piece for letter in mark) and mark in piece for mark in marks)


def _reach(piece: bytes) -> tuple[int, int]:
    """How many rows and columns there are at most, from the last cell of each row."""
    size = len(_CELL_START) + len("XFD")
    ends = {
        row[start : start + size] for row in piece.split(_ROW_END) if (start := row.rfind(_CELL_START)) >= 0
    }
    if not ends:
        return 0, 0
    letters = {_address_at(end, 0).rstrip(digits) for end in ends}
    last = _address_at(piece, piece.rfind(_CELL_START))
    return int(last[len(last.rstrip(digits)) :]), max(map(column_number, letters)) + 1


def _address_at(piece: bytes, start: int) -> str:
    return piece[start : start + 20].split(b'"')[1].decode().upper()
