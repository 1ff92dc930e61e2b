"""Tells whether a sheet needs a survey, which takes twice as long as calamine's own parse.

It finds nothing out by itself. Whatever is unusual, or is written in an unusual way, goes to the parser.
"""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass

import numpy as np

from gbe_excel.core.sheet_xml import FilledCells
from gbe_excel.reading.sources.cells import column_number
from gbe_excel.reading.sources.limits import MOST_SHEET_CELLS, check_filled

_PREFIXED_CELL_END = re.compile(rb":c\s*>")
_MOST_STYLES_SEARCHED = 20


@dataclass(frozen=True)
class Glance:
    """The defaults rule nothing out."""

    may_be_far_flung: bool = True
    may_be_formatted: bool = True  # with hidden lines or percentages
    may_have_flags: bool = True  # TRUE, FALSE and errors
    may_have_formulas: bool = True
    cells_with_content: int = 0


def glance_at(pieces: Iterable[bytes], percent_styles: Set[str]) -> Glance:
    formats = (b'hidden="1', b'hidden="t', *(b' s="%b"' % style.encode() for style in percent_styles))
    is_formatted = "0" in percent_styles or len(percent_styles) > _MOST_STYLES_SEARCHED
    is_unusual = has_flags = has_formulas = False
    count = rows = columns = 0
    for piece in pieces:
        cells = FilledCells(piece)
        prefixed = len(_PREFIXED_CELL_END.findall(piece)) if _holds(piece, b":c") else 0
        count += len(cells.starts) + prefixed
        check_filled(count)
        is_unusual = is_unusual or prefixed > 0 or not cells.begin_usually
        is_formatted = is_formatted or _holds(piece, *formats)
        if len(cells.starts) and not is_unusual:
            rows, columns = map(max, (rows, columns), _reach(cells))
            has_flags = has_flags or _holds(piece, b't="b', b't="e')
            has_formulas = has_formulas or bool(cells.is_formula.any())
    if is_unusual or not count:
        return Glance()
    return Glance(rows * columns > MOST_SHEET_CELLS, is_formatted, has_flags, has_formulas, count)


def _reach(cells: FilledCells) -> tuple[int, int]:
    """How many rows and columns there are."""
    last = cells.texts_at(cells.starts[-1:], 20)[0].split(b'"')[1]
    ordered = np.sort(cells.columns)
    distinct = ordered[np.append(ordered[1:] != ordered[:-1], True)].view("S8").tolist()
    letters = max(distinct, key=lambda text: (len(text), text.upper()))
    return int(re.sub(rb"\D", b"", last)), column_number(letters.decode().upper()) + 1


def _holds(piece: bytes, *marks: bytes) -> bool:
    """Looking for a single letter is many times faster, and plain rows use few."""
    return any(all(letter in piece for letter in mark) and mark in piece for mark in marks)
