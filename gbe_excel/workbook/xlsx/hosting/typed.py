"""The cells that people typed on our sheets. Each sheet is searched whole, and only suspects are parsed."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from xlsxwriter.utility import xl_cell_to_rowcol

from gbe_excel.core import stored
from gbe_excel.core.ratings import Flags
from gbe_excel.core.saved import Saved
from gbe_excel.core.sheet_xml import FilledCells, Words, as_words, pieces
from gbe_excel.workbook.xlsx.hosting.host import Host
from gbe_excel.workbook.xlsx.hosting.parts import Element, parse, text_of

MOST_SEARCHED_BYTES = 2_000_000_000  # of one sheet; far more than we ever write

# Every cell that we write has one of these alignments, and an empty cell has none.
_OUR_ALIGNMENTS = {("vertical", "center"), ("vertical", "top"), ("indent", "1")}
_FORMULA_TABLES = ("predictions", "biases", "recommendations", "ranking", "details")
_FORMULA_GRIDS = ("ratings", "predictions")  # each has a defined name of the same stem
_PREFIX = re.compile(rb"<(\w+:)worksheet\b")


class Typing:
    """Searches in the background from the moment it is made."""

    def __init__(self, host: Host, saved: Saved) -> None:
        self._host, self._saved = host, saved
        keys = list(host.edited_titles)
        # Otherwise the ratings sheet is what was read, or is compared as a whole.
        if "ratings" in keys and not (saved.source_sheet and saved.record.link == stored.BY_FORMULAS):
            keys.remove("ratings")
        self._entries = {key: host.archive.getinfo(host.sheets[host.old_titles[key]]) for key in keys}
        self._our_styles = self._find_our_styles() if keys else []
        worker = ThreadPoolExecutor(1)
        largest_first = sorted(keys, key=lambda key: -self._entries[key].file_size)
        self._found = {key: worker.submit(self._typed_cells, key) for key in largest_first}
        worker.shutdown(wait=False)

    @property
    def is_done(self) -> bool:
        return all(found.done() for found in self._found.values())

    def on(self, key: str) -> Iterator[tuple[str, str]]:
        """The address and a sentence for each cell."""
        if not (found := self._found.get(key)):
            return
        cells = self._typed_cells(key) if found.cancel() else found.result()  # rather than wait its turn
        if cells is None:
            yield (
                "",
                "This sheet is too large to search. Whatever was typed here is only in the earlier file.",
            )
            return
        why = "on a sheet that is built anew each time."
        if key == "ratings":
            why = f"but only “{self._saved.source_sheet}” is read. Type it there."
        for cell in cells:
            if (text := self._text(cell)) and not text.startswith(self._saved.plain_captions):
                yield cell.get("r", ""), f"“{text}” was typed here, {why}"

    def _typed_cells(self, key: str) -> list[Element] | None:
        if self._entries[key].file_size > MOST_SEARCHED_BYTES:
            return None
        is_table, ours = key in _FORMULA_TABLES, np.sort(as_words([*self._our_styles, "none"]))
        starts, is_foreign, is_formula, groups, values = [], [], [], [], []
        for piece in self._pieces(key):
            cells = FilledCells(piece)
            styles = cells.styles
            starts.append(cells.starts)
            is_foreign.append(ours.take(ours.searchsorted(styles), mode="clip") != styles)
            is_formula.append(cells.is_formula)
            if is_table:
                groups.append(cells.columns | styles << 24)
            if key == "biases":
                values.append(cells.texts_at(cells.contents, 16))
        is_constant, corner = ~np.concatenate(is_formula), self._corner(key)
        is_odd = np.zeros_like(is_constant)
        if is_table:
            is_odd = _among_formulas(np.concatenate(groups), is_constant, values)
        is_suspect = np.concatenate(is_foreign) | is_odd | (is_constant & bool(corner))
        if not is_suspect.any():
            return []

        def is_typed(cell: Element) -> bool:
            if cell.get("s") not in self._our_styles:
                return True
            row, column = xl_cell_to_rowcol(cell.get("r", ""))
            return bool(corner and cell[0].tag != "f" and row >= corner[0] and column >= corner[1])

        chosen = np.split(is_suspect, np.cumsum([len(some) for some in starts]))
        last = max(number for number, flags in enumerate(chosen) if flags.any())
        xml = (
            piece[start : piece.find(b"</c>", start) + len(b"</c>")]
            for some, flags, piece in zip(starts[: last + 1], chosen, self._pieces(key), strict=False)
            for start in some[flags].tolist()
        )
        suspects = zip(parse(b"<row>%b</row>" % b"".join(xml)), is_odd[is_suspect], strict=True)
        return [cell for cell, stands_out in suspects if stands_out or is_typed(cell)]

    def _pieces(self, key: str) -> Iterator[bytes]:
        """Without the prefix that some libraries give to every tag."""
        prefix = None
        for piece in pieces(self._host.archive, self._entries[key]):
            prefix = prefix or _PREFIX.search(piece, 0, 1000)
            yield piece.replace(b"<" + prefix[1], b"<").replace(b"</" + prefix[1], b"</") if prefix else piece

    def _corner(self, key: str) -> tuple[int, int] | None:
        """The row and column from which on the sheet holds nothing but formulas."""
        host = self._host
        grid = host.names.get(host.old_names.get(key, ""), "").rpartition("!")[2]
        if key in _FORMULA_GRIDS and (corner := re.match(r"\$[A-Z]+\$\d+", grid)):
            row, column = xl_cell_to_rowcol(corner[0])
            return row, column
        return (1, 1) if key == "ratings" else None

    def _find_our_styles(self) -> list[str]:
        parts = self._host.parts
        return [
            str(number)
            for part in parts.linked(self._host.part, "styles")
            for number, style in enumerate(parts.tree(part).iterfind("{*}cellXfs/*"))
            if number and any(_OUR_ALIGNMENTS.intersection(item.items()) for item in style)
        ]

    @cached_property
    def _strings(self) -> list[Element]:
        parts = self._host.parts
        return [item for part in parts.linked(self._host.part, "sharedStrings") for item in parts.tree(part)]

    def _text(self, cell: Element) -> str:
        if (formula := cell.findtext("f")) is not None:
            return formula and f"={formula}"  # one that was filled down is stated once
        value = cell.findtext("v", "")
        return text_of(self._strings[int(value)]) if cell.get("t") == "s" else value or text_of(cell)


def _among_formulas(groups: Words, is_constant: Flags, values: list[NDArray[np.bytes_]]) -> Flags:
    """The constants in a column of formulas of their style, but for serial numbers, if `values` are given.

    Those end in formulas for the room.
    """
    is_odd, ordered = np.zeros_like(is_constant), np.sort(groups)
    some, constants = np.unique(groups[is_constant], return_counts=True)
    sizes = ordered.searchsorted(some, "right") - ordered.searchsorted(some)
    for group in some[(3 * constants < sizes) | bool(values)]:
        column = np.flatnonzero(groups == group)
        is_suspect = is_constant[column]
        if values:
            is_suspect &= ~_is_serial(np.concatenate(values)[column])
        is_odd[column] = is_suspect & (3 * is_suspect.sum() < len(column))
    return is_odd


def _is_serial(values: NDArray[np.bytes_]) -> Flags:
    starts = np.strings.add(b"<v>", np.arange(1, len(values) + 1).astype("S7"))
    whole, decimal = (np.strings.startswith(values, np.strings.add(starts, end)) for end in (b"<", b".0<"))
    return whole | decimal
