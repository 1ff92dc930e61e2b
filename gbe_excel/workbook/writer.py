"""The one way that anything reaches the file. Text is never taken for a formula, and no failure is quiet."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO, Any

import numpy as np

from gbe_excel.core.ratings import Codes, Objects
from gbe_excel.workbook import theme
from gbe_excel.workbook.addresses import Area, Table
from gbe_excel.workbook.live import Live
from gbe_excel.workbook.package import StreamedWorkbook
from gbe_excel.workbook.streaming import Block, BlockWorksheet
from gbe_excel.workbook.theme import Style

# The first cell's formula, to be filled across the rest; or one formula per cell; or None for constants.
Formulas = str | Sequence[str] | Objects | None


class _Checked:
    """An XlsxWriter object whose methods raise where they would return a negative number."""

    def __init__(self, target: Any) -> None:
        self._target = target

    def __getattr__(self, name: str) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            result = getattr(self._target, name)(*arguments, **keywords)
            if isinstance(result, int) and result < 0:
                raise RuntimeError(f"XlsxWriter refused {name} with code {result}")
            return result

        return call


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
    def __init__(self, target: IO[bytes], sheet_names: Sequence[str]) -> None:
        self.xlsx = _Checked(StreamedWorkbook(target, {}))
        self._formats: dict[frozenset[Any], Any] = {}
        self.sheets = {
            name: Sheet(self, self.xlsx.add_worksheet(name, BlockWorksheet)) for name in sheet_names
        }

    def format(self, style: Style) -> Any:
        key = frozenset(style.items())
        if key not in self._formats:
            self._formats[key] = self.xlsx.add_format(theme.BASE | style)
        return self._formats[key]

    def close(self, progress: Callable[[float], None]) -> None:
        worksheets = self.xlsx.worksheets()
        total = sum(block.values.size for worksheet in worksheets for block in worksheet.blocks)
        written = 0

        def advance(cells: int) -> None:
            nonlocal written
            written += cells
            progress(written / total)

        for worksheet in worksheets:
            worksheet.on_cells_written = advance
        self.xlsx.close()


class Sheet:
    def __init__(self, book: Book, worksheet: BlockWorksheet) -> None:
        self.book = book
        self.name: str = worksheet.name
        self.xlsx = _Checked(worksheet)
        self.xlsx.set_default_row(theme.ROW_PIXELS * 0.75)

    def at(self, row: int, column: int = 0) -> Area:
        return Area(self.name, row, column)

    def put(self, area: Area, content: Live | str | float, style: Style) -> None:
        """One cell, merged across `area` if that is larger."""
        cell_format = self.book.format(style)
        if area.height * area.width > 1:
            self.xlsx.merge_range(*area.corners, "", cell_format)
        if isinstance(content, Live):
            self.fill(area.cell(), [content.value], [style], content.formula, is_array=content.is_array)
        elif content == "":
            self.xlsx.write_blank(area.row, area.column, None, cell_format)
        elif isinstance(content, str):
            self.xlsx.write_string(area.row, area.column, content, cell_format)
        else:
            self.xlsx.write_number(area.row, area.column, content, cell_format)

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
        own = (
            formulas
            if formulas is None or isinstance(formulas, str)
            else np.array(formulas, object).reshape(shape)
        )
        formats = [self.book.format(style) for style in styles]
        self.xlsx.write_block(Block(area.row, area.column, cells, formats, style_choice, own, is_array))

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

    def width(self, area: Area, pixels: int, style: Style | None = None) -> None:
        cell_format = None if style is None else self.book.format(style)
        self.xlsx.set_column_pixels(area.column, area.column + area.width - 1, pixels, cell_format)

    def height(self, area: Area, pixels: int) -> None:
        self.xlsx.set_row_pixels(area.row, pixels)
