"""What people put on our sheets. A refresh rebuilds those, so each such thing is listed with its text."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from lxml import etree
from xlsxwriter.utility import xl_cell_to_rowcol

from gbe_excel.core import stored
from gbe_excel.core.provenance import Note
from gbe_excel.core.saved import Saved
from gbe_excel.workbook.theme import LEGEND
from gbe_excel.workbook.xlsx.hosting.host import Host
from gbe_excel.workbook.xlsx.hosting.parts import MAIN, Element, Workbook, parse, text_of

KIND = "Not carried over"
MOST_LISTED = 200  # for each sheet
LONGEST_TEXT = 30_000
# A larger sheet is searched only at its top, since reading it would take longer than the whole run.
LARGEST_SEARCHED_BYTES, TOP_BYTES = 3_000_000, 200_000

# Every cell that we write has one of these alignments, and an empty cell has none.
_OUR_ALIGNMENTS = {("vertical", "center"), ("vertical", "top"), ("indent", "1")}
_FORMULA_TABLES = ("predictions", "biases", "recommendations", "ranking", "details")


class _Cell(NamedTuple):
    address: str
    style: int
    is_formula: bool
    element: Element


def find(host: Host, saved: Saved, new: Workbook) -> Iterator[Note]:
    search = _Search(host, saved, new)
    for key, title in () if host.is_as_written else host.old_titles.items():
        yield from listed(title, [*search.cells(key), *search.comments(key), *search.drawings(key)])


def listed(title: str, found: list[tuple[str, str]]) -> Iterator[Note]:
    """From the address and the sentence for each thing on one sheet."""
    for address, text in found[:MOST_LISTED]:
        yield Note(KIND, text[:LONGEST_TEXT], f"{title}!{address}" if address else title, matters=True)
    if len(found) > MOST_LISTED:
        text = f"And {len(found) - MOST_LISTED:,} more, which only the earlier file has."
        yield Note(KIND, text, title, matters=True)


class _Search:
    """Each method gives the address and a sentence for all that it finds on the sheet with this key."""

    def __init__(self, host: Host, saved: Saved, new: Workbook) -> None:
        self.host, self.parts, self.saved, self.new = host, host.parts, saved, new
        self.sheet_parts = {key: host.sheets[title] for key, title in host.old_titles.items()}

    def cells(self, key: str) -> Iterator[tuple[str, str]]:
        if key == "ratings":
            # Otherwise that sheet is what was read, or is compared as a whole.
            if self.saved.source_sheet and self.saved.record.link == stored.BY_FORMULAS:
                yield from self._typed_over_links(self.sheet_parts[key])
            return
        cells = list(_filled(self._searched_rows(self.sheet_parts[key])))
        odd = set(_among_formulas(cells, is_numbered=key == "biases")) if key in _FORMULA_TABLES else set()
        for cell in cells:
            if (cell.address in odd or cell.style not in self._our_styles) and (text := self._text(cell)):
                yield cell.address, f"“{text}” was typed here, on a sheet that is built anew each time."

    def _searched_rows(self, part: str) -> Iterator[Element]:
        is_large = self.host.archive.getinfo(part).file_size > LARGEST_SEARCHED_BYTES
        parser = etree.XMLPullParser(tag="{*}row", resolve_entities=False)
        with self.host.archive.open(part) as file:
            parser.feed(file.read(TOP_BYTES if is_large else -1))
        return (row for _, row in parser.read_events() if isinstance(row, Element))

    def _typed_over_links(self, part: str) -> Iterator[tuple[str, str]]:
        """At any size: rows that hold nothing but formulas are dropped unread."""
        first, *rows = self.parts.read(part).split(b"</row>")
        rows[:-1] = [row for row in rows[:-1] if row.count(b"</c>") != row.count(b"<f")]
        grid = self.host.names.get(self.host.old_names.get("ratings", ""), "").rpartition("!")[2]
        top, left = xl_cell_to_rowcol(grid.partition(":")[0]) if grid.startswith("$") else (1, 1)
        for cell in _filled(parse(b"</row>".join([first, *rows])).iter("{*}row")):
            row, column = xl_cell_to_rowcol(cell.address)
            is_typed = not cell.is_formula and row >= top and column >= left
            if (is_typed or cell.style not in self._our_styles) and (text := self._text(cell)):
                source = self.saved.source_sheet
                yield cell.address, f"“{text}” was typed here, but only “{source}” is read. Type it there."

    def comments(self, key: str) -> Iterator[tuple[str, str]]:
        def found(kind: str) -> Iterator[Element]:
            for part in self.parts.linked(self.sheet_parts[key], kind):
                yield from self.parts.tree(part).iterfind(".//*[@ref]")

        threads = [(item.get("ref", ""), item.findtext("{*}text", "")) for item in found("threadedComment")]
        threaded = {address for address, _ in threads}  # each has a stand-in among the plain comments
        plain = [(item.get("ref", ""), text_of(item)) for item in found("comments")]
        for address, text in [*threads, *(comment for comment in plain if comment[0] not in threaded)]:
            yield address, f"A comment said: “{text}”"

    def drawings(self, key: str) -> Iterator[tuple[str, str]]:
        part, title = self.sheet_parts[key], self.host.old_titles[key]
        for drawing in map(self.parts.tree, self.parts.linked(part, "drawing")):
            for shape in drawing.iter("{*}sp"):
                text = " ".join(map(text_of, shape.iter("{*}p"))).strip()
                if text and text not in dict(LEGEND):
                    yield "", f"A text box said: “{text}”"
            for _ in drawing.iter("{*}pic"):
                yield "", "A picture. Put it on a sheet of your own, which is kept."
        ours = self.saved.chart_counts.get(key)
        if ours is None and title in self.new.sheets:
            ours = _chart_count(self.new, title)
        if ours is not None and _chart_count(self.host, title) > ours:
            yield "", "A chart that was added. Put it on a sheet of your own, which is kept."
        for _ in self.parts.linked(part, "pivotTable"):
            yield "", "A pivot table. Put it on a sheet of your own, which is kept."

    @cached_property
    def _our_styles(self) -> set[int]:
        return {
            number
            for part in self.parts.linked(self.host.part, "styles")
            for number, style in enumerate(self.parts.tree(part).iterfind("{*}cellXfs/*"))
            if number and any(_OUR_ALIGNMENTS.intersection(item.items()) for item in style)
        }

    @cached_property
    def _strings(self) -> list[Element]:
        return [
            item
            for part in self.parts.linked(self.host.part, "sharedStrings")
            for item in self.parts.tree(part)
        ]

    def _text(self, cell: _Cell) -> str:
        if cell.is_formula:
            formula = cell.element.findtext("{*}f")
            return f"={formula}" if formula else ""  # one that was filled down is stated once
        value = cell.element.findtext("{*}v", "")
        return (
            text_of(self._strings[int(value)])
            if cell.element.get("t") == "s"
            else value or text_of(cell.element)
        )


def _filled(rows: Iterator[Element]) -> Iterator[_Cell]:
    for row in rows:
        for cell in row:
            if len(cell):
                yield _Cell(cell.get("r", ""), int(cell.get("s", 0)), cell[0].tag == MAIN + "f", cell)


def _among_formulas(cells: list[_Cell], is_numbered: bool) -> Iterator[str]:
    """The constants in a column of formulas of their style. Serial numbers end in formulas for the room."""
    columns = defaultdict(list)
    for cell in cells:
        columns[cell.address.rstrip("0123456789"), cell.style].append(cell)
    for column in columns.values():
        constants = [
            cell.address
            for number, cell in enumerate(column, 1)
            if not cell.is_formula and not (is_numbered and cell.element.findtext("{*}v") == str(number))
        ]
        if 3 * len(constants) < len(column):
            yield from constants


def _chart_count(book: Workbook, title: str) -> int:
    drawings = book.parts.linked(book.sheets[title], "drawing")
    return sum(len(book.parts.linked(drawing, "chart")) for drawing in drawings)
