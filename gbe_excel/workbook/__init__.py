"""Content → shape → workings and sheets → one xlsx package."""

import warnings

from gbe_excel.core import stored
from gbe_excel.workbook.content import Content
from gbe_excel.workbook.shapes import shape_for
from gbe_excel.workbook.sheets import SHEETS
from gbe_excel.workbook.workings import Workings
from gbe_excel.workbook.writer import Book
from gbe_excel.workbook.xlsx.package import Package


def shortened(content: Content) -> tuple[str, ...]:
    """What a large result leaves out, and what in it no longer follows edits."""
    return shape_for(content).shortened


def build(content: Content) -> Package:
    shape = shape_for(content)
    shown = [declared for declared in SHEETS if declared.appears(shape)]
    with warnings.catch_warnings():
        # XlsxWriter reports many failures only as a warning.
        warnings.filterwarnings("error", module="xlsxwriter")
        book = Book(content.naming)
        sheets = {
            declared.key: book.add_sheet(
                content.title(declared.key), content.say(declared.guide), declared.tab
            )
            for declared in shown
        }
        workings = Workings(shape, sheets["workings"])
        # Summary goes last, since it records the names that the others define.
        for declared in (*shown[1:], shown[0]):
            declared.write(sheets[declared.key], workings)
            book.mark(stored.sheet_mark(declared.key), sheets[declared.key].title)
        workings.desk.close()
        if content.link_sheet:
            book.mark(stored.sheet_mark(stored.SOURCE_KEY), content.link_sheet)
        book.xlsx.set_properties({"title": "Global Baseline Estimate", "comments": "Written by gbe_excel"})
        book.xlsx.set_custom_property(stored.FORMAT_PROPERTY, str(stored.FORMAT_VERSION))
        book.xlsx.set_custom_property(stored.SHAPE_PROPERTY, shape.kind)
        return book.close()
