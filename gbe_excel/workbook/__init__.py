"""Content → layout → sheets → one .xlsx file."""

import warnings
from collections.abc import Callable
from typing import IO

from gbe_excel.core import stored
from gbe_excel.workbook import layout as names
from gbe_excel.workbook import theme
from gbe_excel.workbook.layout import Layout
from gbe_excel.workbook.sheets import (
    accuracy,
    biases,
    details,
    explain,
    factors,
    movie_ratings,
    notes,
    original,
    personalized,
    predictions,
    recommendations,
    summary,
)
from gbe_excel.workbook.writer import Book
from gbe_excel.workbook.xlsx.package import Package, write_package

# Tab colours: navy to start from, blue to type in, teal for results, grey for reference.
SHEETS = {
    names.SUMMARY: (summary.write, theme.NAVY),
    names.RATINGS: (movie_ratings.write, theme.INPUT["font_color"]),
    names.PREDICTIONS: (predictions.write, theme.TEAL),
    names.BIASES: (biases.write, theme.TEAL),
    names.RECOMMENDATIONS: (recommendations.write, theme.TEAL),
    names.EXPLAIN: (explain.write, theme.TEAL),
    names.DETAILS: (details.write, theme.TEAL),
    names.ACCURACY: (accuracy.write, theme.TEAL),
    names.PERSONALIZED: (personalized.write, theme.TEAL),
    names.FACTORS: (factors.write, theme.GREY),
    names.NOTES: (notes.write, theme.GREY),
    names.ORIGINAL: (original.write, theme.GREY),
}


def write_workbook(target: IO[bytes], layout: Layout, progress: Callable[[float], None]) -> None:
    write_package(target, build(layout), progress)


def build(layout: Layout) -> Package:
    with warnings.catch_warnings():
        # XlsxWriter reports many failures only as a warning.
        warnings.filterwarnings("error", module="xlsxwriter")
        book = Book(layout.sheets)
        book.xlsx.set_properties({"title": "Global Baseline Estimate", "comments": "Written by gbe_excel"})
        for name, value in {
            stored.FORMAT_PROPERTY: stored.FORMAT_VERSION,
            stored.SHAPE_PROPERTY: stored.LIST if layout.is_list else stored.GRID,
            stored.TOP_PROPERTY: layout.content.settings.top,
        }.items():
            book.xlsx.set_custom_property(name, str(value))
        for name, area in layout.names.items():
            book.xlsx.define_name(name, area.ref)
        book.xlsx.set_size(1900, 1100)
        book.xlsx.set_tab_ratio(85)
        for name, sheet in book.sheets.items():
            write, colour = SHEETS[name]
            write(sheet, layout)
            sheet.xlsx.set_tab_color(colour)
        return book.close()
