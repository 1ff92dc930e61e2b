"""The one way that anything reaches the file. Text is never taken for a formula, and no failure is quiet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gbe_excel.core.ratings import Codes, Objects
from gbe_excel.workbook import theme
from gbe_excel.workbook.addresses import Area, Table
from gbe_excel.workbook.live import Live
from gbe_excel.workbook.theme import Style
from gbe_excel.workbook.xlsx.cells import Block, Cell, Rows
from gbe_excel.workbook.xlsx.frame import Checked, Frame
from gbe_excel.workbook.xlsx.package import Package

# The first cell's formula, to be filled across the rest; or one formula per cell; or None for constants.
Formulas = str | Sequence[str] | Objects | None


@dataclass(frozen=True)
class Column:
    """A table column. Rows past the end of `values` are unused room, whose formulas give empty text."""

    title: str
    formulas: Formulas
    values: Objects | Sequence[Any]
    style: Style = field(default_factory=lambda: theme.LEFT)
    width: int = 72
    is_array: bool = False


class Book:
    def __init__(self, sheet_names: Sequence[str]) -> None:
        self._frame = Frame()
        self.xlsx = self._frame.xlsx
        self._styles: dict[frozenset[Any], int] = {}
        self._formats: list[Any] = []
        self.sheets = {name: Sheet(self, name) for name in sheet_names}

    def style_id(self, style: Style) -> int:
        key = frozenset(style.items())
        if key not in self._styles:
            self._styles[key] = len(self._formats)
            self._formats.append(self.xlsx.add_format(theme.BASE | style))
        return self._styles[key]

    def format(self, style: Style) -> Any:
        return self._formats[self.style_id(style)]

    def close(self) -> Package:
        rows = [
            Rows(sheet.contents, sheet.heights, theme.ROW_PIXELS * 0.75) for sheet in self.sheets.values()
        ]
        return self._frame.close(rows, self._formats)


class Sheet:
    def __init__(self, book: Book, name: str) -> None:
        self.book, self.name = book, name
        self.contents: list[Cell | Block] = []
        self.heights: dict[int, float] = {}
        self.xlsx = Checked(book.xlsx.add_worksheet(name))
        self.xlsx.set_default_row(theme.ROW_PIXELS * 0.75)

    def at(self, row: int, column: int = 0) -> Area:
        return Area(self.name, row, column)

    def put(self, area: Area, content: Live | str | float, style: Style) -> None:
        """One cell, merged across `area` if that is larger."""
        if area.height * area.width > 1:
            self.xlsx.merge_range(*area.corners, "", None)
        live = content if isinstance(content, Live) else Live(None, content)  # type: ignore[arg-type]
        value = "" if live.value != live.value else live.value
        self.contents.append(
            Cell(area.row, area.column, value, self.book.style_id(style), live.formula, live.is_array)
        )

    def fill(
        self,
        area: Area,
        values: Objects | Sequence[Any],
        styles: Sequence[Style],
        formulas: Formulas = None,
        style_choice: Codes | None = None,
        is_array: bool = False,
    ) -> None:
        """A block. Flat values run along a single row or column; cells past them hold nothing."""
        given = values if isinstance(values, np.ndarray) else np.array(values, object)
        if given.ndim == 1:
            given = given[None, :] if area.width > 1 else given[:, None]
        shape = area.height, area.width
        cells = np.full(shape, np.nan) if given.dtype.kind in "fiu" else np.full(shape, "", object)
        cells[: given.shape[0], : given.shape[1]] = given
        if isinstance(formulas, str):
            from openpyxl.formula.translate import Translator

            across = Translator("=" + formulas, area.first)
            formulas = [across.translate_formula(col_delta=right)[1:] for right in range(area.width)]
        own = None if formulas is None else np.array(formulas, object).reshape(-1, area.width)
        ids = [self.book.style_id(style) for style in styles]
        self.contents.append(Block(area.row, area.column, cells, ids, style_choice, own, is_array))

    def table(self, table: Table, columns: Mapping[str, Column], header: Style = theme.HEADER) -> None:
        for key in table.keys:
            column, area = columns[key], table[key]
            alignment = theme.RIGHT if column.style.get("align") == "right" else theme.LEFT
            self.put(area.cell(-1), column.title, header | alignment | theme.WRAP)
            self.width(area, column.width)
            self.fill(area, column.values, [column.style], column.formulas, is_array=column.is_array)

    def rule_rows(self, table: Table) -> None:
        """A hairline under each row in use, for the cells that no earlier rule has claimed."""
        self.highlight(table.body, f'{table.here[table.keys[0]]}<>""', theme.RULE)

    def highlight(self, area: Area, test: str, style: Style) -> None:
        """Only the first rule that holds for a cell applies."""
        rule = {"type": "formula", "criteria": "=" + test, "stop_if_true": True}
        self.xlsx.conditional_format(*area.corners, rule | {"format": self.book.xlsx.add_format(style)})

    def filter(self, area: Area) -> None:
        self.xlsx.autofilter(*area.corners)
        self.height(area, theme.FILTER_HEADER_PIXELS)

    def validate(self, area: Area, **rule: Any) -> None:
        self.xlsx.data_validation(*area.corners, rule)

    def link(self, cell: Area, target: Area, text: str, style: Style) -> None:
        destination = f"internal:{target.sheet}!{target.first}"
        self.xlsx.write_url(cell.row, cell.column, destination, self.book.format(style), text)
        self.put(cell, text, style)

    def width(self, area: Area, pixels: int, style: Style | None = None) -> None:
        cell_format = None if style is None else self.book.format(style)
        self.xlsx.set_column_pixels(area.column, area.column + area.width - 1, pixels, cell_format)

    def height(self, area: Area, pixels: int) -> None:
        self.xlsx.set_row_pixels(area.row, pixels)
        self.heights[area.row] = pixels * 0.75
