"""What people put on our sheets. A refresh rebuilds those, so each such thing is listed with its text."""

from collections.abc import Iterator

from gbe_excel.core.provenance import Note
from gbe_excel.core.saved import Saved
from gbe_excel.workbook.theme import LEGEND
from gbe_excel.workbook.xlsx.hosting.host import Host
from gbe_excel.workbook.xlsx.hosting.parts import Element, Parts, Workbook, text_of
from gbe_excel.workbook.xlsx.hosting.typed import Typing

KIND = "Not carried over"
MOST_LISTED = 200  # for each sheet
LONGEST_TEXT = 30_000
_ADVICE = "Put it on a sheet of your own, which is kept."


def find(host: Host, typing: Typing) -> Iterator[Note]:
    for key, title in host.edited_titles.items():
        parts, part = host.parts, host.sheets[title]
        yield from listed(title, [*typing.on(key), *_comments(parts, part), *_objects(parts, part)])


def added_charts(host: Host, saved: Saved, new: Workbook) -> Iterator[Note]:
    for key, title in host.edited_titles.items():
        ours = saved.chart_counts.get(key)
        if ours is None and title in new.sheets:
            ours = _chart_count(new, title)
        if ours is not None and _chart_count(host, title) > ours:
            yield from listed(title, [("", f"A chart that was added. {_ADVICE}")])


def listed(title: str, found: list[tuple[str, str]]) -> Iterator[Note]:
    """From the address and the sentence for each thing on one sheet."""
    for address, text in found[:MOST_LISTED]:
        yield Note(KIND, text[:LONGEST_TEXT], f"{title}!{address}" if address else title, matters=True)
    if len(found) > MOST_LISTED:
        text = f"And {len(found) - MOST_LISTED:,} more, which only the earlier file has."
        yield Note(KIND, text, title, matters=True)


def _comments(parts: Parts, sheet: str) -> Iterator[tuple[str, str]]:
    def found(kind: str) -> Iterator[Element]:
        for part in parts.linked(sheet, kind):
            yield from parts.tree(part).iterfind(".//*[@ref]")

    threads = [(item.get("ref", ""), item.findtext("{*}text", "")) for item in found("threadedComment")]
    threaded = {address for address, _ in threads}  # each has a stand-in among the plain comments
    plain = [(item.get("ref", ""), text_of(item)) for item in found("comments")]
    for address, text in [*threads, *(comment for comment in plain if comment[0] not in threaded)]:
        yield address, f"A comment said: “{text}”"


def _objects(parts: Parts, sheet: str) -> Iterator[tuple[str, str]]:
    for drawing in map(parts.tree, parts.linked(sheet, "drawing")):
        for shape in drawing.iter("{*}sp"):
            text = " ".join(map(text_of, shape.iter("{*}p"))).strip()
            if text and text not in dict(LEGEND):
                yield "", f"A text box said: “{text}”"
        for _ in drawing.iter("{*}pic"):
            yield "", f"A picture. {_ADVICE}"
    for _ in parts.linked(sheet, "pivotTable"):
        yield "", f"A pivot table. {_ADVICE}"


def _chart_count(book: Workbook, title: str) -> int:
    drawings = book.parts.linked(book.sheets[title], "drawing")
    return sum(len(book.parts.linked(drawing, "chart")) for drawing in drawings)
