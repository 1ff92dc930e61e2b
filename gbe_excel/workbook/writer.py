"""The one way that anything reaches the file. Text is never taken for a formula, and no failure is quiet."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gbe_excel.core.naming import Naming
from gbe_excel.core.ratings import Codes, Objects
from gbe_excel.workbook import theme
from gbe_excel.workbook.addresses import Area, Table, sheet_prefix
from gbe_excel.workbook.live import Live
from gbe_excel.workbook.theme import Style
from gbe_excel.workbook.xlsx.cells import Block, Cell
from gbe_excel.workbook.xlsx.frame import Checked, Frame
from gbe_excel.workbook.xlsx.package import Package
from gbe_excel.workbook.xlsx.rows import Rows

# The first row's formulas, to be filled down; or one formula per cell; or None for constants.
Formulas = str | Sequence[str] | Objects | None

_POINTS_PER_PIXEL, _MOST_SHRINKING, _MOST_IN_TWO_LINES = 0.75, 1.4, 2.25
_QUOTED_OR_NAME = re.compile(r""""[^"]*"|'[^']*'|(?<![\w.])([a-z][a-z_]*)(?![\w.(!])""")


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
    def __init__(self, naming: Naming) -> None:
        self._frame, self._naming = Frame(), naming
        self._styles: dict[frozenset[Any], int] = {}
        self._formats: list[Any] = []
        self._contested = naming.taken_names | {
            stem for stem, name in naming.kept_names.items() if name != stem
        }
        self.xlsx = self._frame.xlsx
        self.sheets: list[Sheet] = []
        self.names: dict[str, str] = {}  # by stem
        self.xlsx.set_size(1900, 1100)
        self.xlsx.set_tab_ratio(85)

    def add_sheet(self, title: str, guide: str, colour: str) -> "Sheet":
        self.sheets.append(sheet := Sheet(self, title, guide))
        sheet.xlsx.set_tab_color(colour)
        return sheet

    def define(self, stem: str, area: Area) -> None:
        self.names[stem] = self._naming.name(stem)
        self.xlsx.define_name(self.names[stem], area.ref)

    def hide_name(self, name: str, ref: str) -> None:
        self._frame.define_hidden(name, ref)

    def mark(self, name: str, title: str) -> None:
        """A hidden name for a sheet. It spans whole columns, so that deleting some leaves it alive."""
        self.hide_name(name, sheet_prefix(title) + "$A:$Z")

    def named(self, formula: str) -> str:
        """Formulas are written with the stems of our names, which give way where a workbook has its own."""
        if not any(stem in formula for stem in self._contested):
            return formula
        return _QUOTED_OR_NAME.sub(
            lambda found: self._naming.name(found[1]) if found[1] else found[0], formula
        )

    def style_id(self, style: Style) -> int:
        key = frozenset(style.items())
        if key not in self._styles:
            self._styles[key] = len(self._formats)
            self._formats.append(self.xlsx.add_format(theme.BASE | style))
        return self._styles[key]

    def close(self) -> Package:
        rows = [
            Rows(sheet.contents, sheet.heights, sheet.row_pixels * _POINTS_PER_PIXEL) for sheet in self.sheets
        ]
        return self._frame.close(rows, self._formats)


class Sheet:
    def __init__(self, book: Book, title: str, guide: str) -> None:
        self.book, self.title, self.guide = book, title, guide
        self.contents: list[Cell | Block] = []
        self.heights: dict[int, float] = {}
        self.xlsx = Checked(book.xlsx.add_worksheet(title))
        self.row_pixels = 0
        self.fit_lines(1)

    def at(self, row: int, column: int = 0) -> Area:
        return Area(self.title, row, column)

    def put(self, area: Area, content: Live | str | float, style: Style) -> None:
        """One cell, merged across `area` if that is larger."""
        if area.height * area.width > 1:
            self.xlsx.merge_range(*area.corners, "", None)
        live = content if isinstance(content, Live) else Live("", content)
        formula, style_id = self.book.named(live.formula), self.book.style_id(style)
        self.contents.append(Cell(area.row, area.column, live.value, style_id, formula, live.is_array))
        if area.width > 1:  # for the borders
            self.contents += [Cell(area.row, area.column + n, "", style_id) for n in range(1, area.width)]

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
        shape = area.height, area.width
        if 0 in shape:
            return
        given = values if isinstance(values, np.ndarray) else np.array(values, object)
        if given.ndim == 1:
            given = given[None, :] if area.width > 1 else given[:, None]
        cells = np.full(shape, np.nan) if given.dtype.kind in "fiub" else np.full(shape, "", object)
        cells[: given.shape[0], : given.shape[1]] = given
        own = None
        if formulas is not None:
            written = "\0".join(np.array(formulas, object).ravel().tolist())
            own = np.array(self.book.named(written).split("\0"), object).reshape(-1, area.width)
        style_ids = [self.book.style_id(style) for style in styles]
        self.contents.append(Block(area.row, area.column, cells, style_ids, style_choice, own, is_array))

    def column(self, area: Area, column: Column, header: Style = theme.HEADER) -> None:
        alignment = theme.RIGHT if column.style.get("align") == "right" else theme.LEFT
        self.put(area.cell(-1), column.title, header | alignment | theme.WRAP)
        self.width(area, column.width)
        self.fill(area, column.values, [column.style], column.formulas, is_array=column.is_array)

    def table(self, table: Table, columns: Mapping[str, Column], header: Style = theme.HEADER) -> int:
        """Returns its width in pixels."""
        for key in table.keys:
            self.column(table[key], columns[key], header)
        return sum(columns[key].width for key in table.keys)

    def rule_rows(self, body: Area, name: Area) -> None:
        """A hairline under each row that has a name, for the cells that no earlier rule has claimed."""
        self.highlight(body, f'{name.here}<>""', theme.RULE)

    def highlight(self, area: Area, test: str, style: Style) -> None:
        """Only the first rule that holds for a cell applies."""
        rule = {"type": "formula", "criteria": "=" + self.book.named(test), "stop_if_true": True}
        self.xlsx.conditional_format(*area.corners, rule | {"format": self.book.xlsx.add_format(style)})

    def filter(self, area: Area) -> None:
        self.xlsx.autofilter(*area.corners)

    def validate(self, area: Area, **rule: Any) -> None:
        for key in rule.keys() & {"value", "minimum", "maximum", "source"}:
            if isinstance(rule[key], str):
                rule[key] = self.book.named(rule[key])
        for key, most in (("input_title", 32), ("input_message", 255), ("error_message", 255)):
            if key in rule:
                rule[key] = rule[key][:most]  # the user's nouns may be long
        self.xlsx.data_validation(*area.corners, rule)

    def refuse_typing(self, area: Area, message: str) -> None:
        self.validate(
            area,
            validate="custom",
            value="=FALSE",
            error_title="Not the place to type",
            error_message=message,
        )

    def link(self, cell: Area, target: Area, text: str, style: Style) -> None:
        self.xlsx.write_url(cell.row, cell.column, f"internal:{target.prefix}{target.first}", None, text)
        self.put(cell, text, style)

    def width(self, area: Area, pixels: int, style: Style | None = None) -> None:
        """`style` is for what people type there. It lacks `theme.BASE`, which marks the cells we wrote."""
        cell_format = None if style is None else self.book.xlsx.add_format(style)
        self.xlsx.set_column_pixels(area.column, area.column + area.width - 1, pixels, cell_format)

    def height(self, area: Area, pixels: int) -> None:
        self.xlsx.set_row_pixels(area.row, pixels)
        self.heights[area.row] = pixels * _POINTS_PER_PIXEL

    def pixels(self, row: int) -> int:
        return round(self.heights[row] / _POINTS_PER_PIXEL) if row in self.heights else self.row_pixels

    def fit_lines(self, lines: int) -> None:
        """Makes the usual row tall enough for this many lines."""
        self.row_pixels = max(self.row_pixels, theme.ROW_PIXELS + (lines - 1) * theme.LINE_PIXELS)
        self.xlsx.set_default_row(self.row_pixels * _POINTS_PER_PIXEL)

    def name_look(self, names: Iterable[str], widest: int, at_least: int = 110) -> tuple[Style, int]:
        """A style and a width. Long names shrink a little, or wrap, rather than push the figures away."""
        width = theme.fitting_width(names, at_least)
        if width <= widest:
            return theme.LEFT, width
        if width <= widest * _MOST_SHRINKING:  # wrapping would double the height of every row
            return theme.LEFT | {"shrink": True}, widest
        self.fit_lines(2 if width <= widest * _MOST_IN_TWO_LINES else 3)
        return theme.LEFT | theme.WRAP, widest
