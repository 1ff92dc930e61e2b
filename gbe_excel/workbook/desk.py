"""Hands out cells on the Workings sheet, for whatever a front sheet needs and should not show."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from gbe_excel.core.ratings import Objects
from gbe_excel.workbook import theme
from gbe_excel.workbook.addresses import Area, Table
from gbe_excel.workbook.content import Content, Side
from gbe_excel.workbook.live import Live
from gbe_excel.workbook.writer import Column, Sheet

HEADER_ROW = 4
# Left to right: the checks, single figures and small tables, a row per movie, a row per critic.
FIGURES_COLUMN, MOVIES_COLUMN, CRITICS_COLUMN = 6, 16, 52
NUMBER = {"align": "right"} | theme.MUTED
WHOLE = theme.numbers("0") | theme.MUTED
TEXT = theme.LEFT | theme.MUTED
_COPIED = {"number": "No.", "rated": "Rated", "total": "Total", "average": "Average", "bias": "Bias"}


@dataclass(frozen=True)
class Check:
    """Two routes to one figure, or a count of faults against 0. An error in either counts as a failure."""

    label: str
    found: Live
    expected: Live | float
    remedy: str  # like the label, it is still to be put in the user's words


class Desk:
    def __init__(self, sheet: Sheet, content: Content, biases: Mapping[str, Table]) -> None:
        self.sheet, self._content, self._biases = sheet, content, biases
        self._figure_rows = count(HEADER_ROW + 1)
        self._next_column = {"movie": MOVIES_COLUMN, "critic": CRITICS_COLUMN}
        self._copies: dict[tuple[str, str], Area] = {}

    def figure(self, label: str, content: Live, name: str = "") -> Live:
        """Puts one labelled figure on the sheet, and returns what other cells refer to it by."""
        cell = self.sheet.at(next(self._figure_rows), FIGURES_COLUMN + 1)
        value = "" if content.value != content.value else content.value  # NaN is no figure
        self.line(cell.left, label, replace(content, value=value))
        if name:
            self.sheet.book.define(name, cell)
        return Live(name or cell.ref, value)

    def line(self, first: Area, label: str, *figures: Live | float) -> None:
        for right, content in enumerate((self._content.say(label), *figures)):
            self.sheet.put(first.cell(0, right), content, TEXT)

    def small_table(self, keys: tuple[str, ...], height: int) -> Table:
        """Room below the figures so far, to be filled with `write`."""
        rows = [next(self._figure_rows) for _ in range(height + 3)]
        return Table(self.sheet.at(rows[1], FIGURES_COLUMN), keys, height)

    def title(self, cell: Area, text: str) -> None:
        self.sheet.put(cell, self._content.say(text), theme.QUIET_HEADER | theme.LEFT)

    def write(self, table: Table, columns: Mapping[str, Column]) -> None:
        for key, column in columns.items():
            self.title(table[key].above, column.title)
            self.sheet.fill(table[key], column.values, [TEXT], column.formulas, is_array=column.is_array)

    def next_column(self, side: Side) -> Area:
        return self.sheet.at(HEADER_ROW + 1, self._next_column[side.key]).sized(self._biases[side.key].height)

    def column(
        self, side: Side, title: str, content: Live, unused: float | str = "", style: theme.Style = NUMBER
    ) -> Area:
        """A cell for each name and each place in the room, where the formula gives `unused`."""
        return self.own_cells(
            side, title, content.formula or None, content.value, unused, style, content.is_array
        )

    def own_cells(
        self,
        side: Side,
        title: str,
        formulas: str | list[str] | None,
        values: Objects,
        unused: float | str = "",
        style: theme.Style = NUMBER,
        is_array: bool = False,
    ) -> Area:
        area = self.next_column(side)
        self._next_column[side.key] += 1
        if unused != "":
            values = np.append(values, np.full(area.height - len(values), unused))
        column = Column(self._content.say(title), formulas, values, style, 130, is_array)
        self.sheet.column(area, column, theme.QUIET_HEADER)
        return area

    def across(self, column: Area, values: Objects) -> Area:
        """A column of the movies laid along the top row, to face a row of ratings."""
        row = self.sheet.at(0, MOVIES_COLUMN).sized(1, column.height)
        self.sheet.put(row.cell(0, -1), f"Column {column.letters[0]}:", NUMBER)
        self.sheet.fill(row, np.pad(values, (0, row.width - len(values))), [WHOLE], column.cells_down)
        return row

    def copy(self, side: Side, key: str) -> Area:
        """A column of Biases with 0 in the room, and without any row that is inserted there.

        Its positions are always the numbers on Biases, so it is what formulas look names up in.
        """
        if (side.key, key) not in self._copies:
            cell = self._biases[side.key][key].there
            if key == "name":
                area = self.column(side, "Name", Live(cell, side.names), style=TEXT)
            else:
                figures = side.numbers, side.counts, side.totals, np.nan_to_num(side.averages), side.bias
                values = dict(zip(_COPIED, figures, strict=True))[key]
                formula = f"N({cell})"
                if key == "number":  # on Biases, a name that was cleared keeps its number
                    formula = f'IF({self._biases[side.key]["name"].there}="",0,{cell})'
                area = self.column(side, _COPIED[key], Live(formula, values), 0)
            self._copies[side.key, key] = area
        return self._copies[side.key, key]

    def by_number(self, side: Side, key: str) -> str:
        """The defined name of a `copy`."""
        name = f"{side.key}_{key}_by_no"
        if name not in self.sheet.book.names:
            self.sheet.book.define(name, self.copy(side, key))
        return name

    def close(self) -> None:
        sheet = self.sheet
        figures = sheet.at(HEADER_ROW, FIGURES_COLUMN)
        for right, (title, pixels) in enumerate((("Figure", 330), ("Value", 150))):
            self.title(figures.cell(0, right), title)
            sheet.width(figures.cell(0, right), pixels)
        sheet.width(figures.cell(0, 2).sized(1, MOVIES_COLUMN - FIGURES_COLUMN - 2), 90)
        for side, column in ((self._content.movies, MOVIES_COLUMN), (self._content.critics, CRITICS_COLUMN)):
            sheet.put(sheet.at(HEADER_ROW - 1, column), f"A row for each {side.noun.one}", theme.CAPTION)
        if (unused := CRITICS_COLUMN - self._next_column["movie"]) < 1:
            raise RuntimeError("The movies' workings have outgrown their columns")
        sheet.width(sheet.at(0, self._next_column["movie"]).sized(1, unused), 110)
