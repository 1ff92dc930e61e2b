"""Cells, ranges and tables, and how a formula refers to them. Positions count from zero."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

from xlsxwriter.utility import quote_sheetname, xl_col_to_name, xl_range_abs, xl_rowcol_to_cell

column_name: Callable[[int], str] = cache(xl_col_to_name)


@lru_cache
def sheet_prefix(title: str) -> str:
    return f"{quote_sheetname(title)}!"


@dataclass(frozen=True)
class Area:
    """A rectangle of cells; by default a single one."""

    sheet: str
    row: int
    column: int
    height: int = 1
    width: int = 1

    @property
    def corners(self) -> tuple[int, int, int, int]:
        return self.row, self.column, self.row + self.height - 1, self.column + self.width - 1

    @property
    def prefix(self) -> str:
        return sheet_prefix(self.sheet)

    @property
    def local(self) -> str:
        """`$B$2:$G$17`, for a formula on the same sheet."""
        return str(xl_range_abs(*self.corners))

    @property
    def ref(self) -> str:
        """`Biases!$B$2:$G$17`, for a formula on any sheet."""
        return self.prefix + self.local

    @property
    def first(self) -> str:
        """`B2`: the first cell."""
        return str(xl_rowcol_to_cell(self.row, self.column))

    @property
    def here(self) -> str:
        """`$B2`: the first cell, moving with a formula on the same sheet as it is filled down."""
        return "$" + self.first

    @property
    def there(self) -> str:
        """`Biases!$B2`: likewise, for a formula on any sheet."""
        return self.prefix + self.here

    @property
    def first_row(self) -> str:
        """`MovieRatings!$B2:$G2`: the first row, moving with the formula as it is filled down."""
        return f"{self.there}:{self.cell(0, self.width - 1).here}"

    @property
    def letters(self) -> list[str]:
        return list(map(column_name, range(self.column, self.column + self.width)))

    @property
    def column_refs(self) -> list[str]:
        """`MovieRatings!$B$2:$B$17` and so on, since filling down cannot step through columns."""
        prefix, top, bottom = self.prefix, self.row + 1, self.row + self.height
        return [f"{prefix}${letter}${top}:${letter}${bottom}" for letter in self.letters]

    @property
    def cells_down(self) -> list[str]:
        """`$B$2`, `$B$3` and so on."""
        letter = column_name(self.column)
        return [f"${letter}${row}" for row in range(self.row + 1, self.row + 1 + self.height)]

    @property
    def left(self) -> "Area":
        return self.cell(0, -1).sized(self.height)

    @property
    def above(self) -> "Area":
        return self.cell(-1).sized(1, self.width)

    def cell(self, down: int = 0, right: int = 0) -> "Area":
        return Area(self.sheet, self.row + down, self.column + right)

    def sized(self, height: int = 1, width: int = 1) -> "Area":
        return Area(self.sheet, self.row, self.column, height, width)

    def below(self, rows: int) -> "Area":
        """What is left without the first rows."""
        return self.cell(rows).sized(self.height - rows, self.width)

    def beyond(self, columns: int) -> "Area":
        return self.cell(0, columns).sized(self.height, self.width - columns)


@dataclass(frozen=True)
class Table:
    """Named columns under one header row."""

    header: Area
    keys: tuple[str, ...]
    height: int

    def __getitem__(self, key: str) -> Area:
        return self.header.cell(1, self.keys.index(key)).sized(self.height)

    @property
    def body(self) -> Area:
        return self.header.cell(1).sized(self.height, len(self.keys))

    @property
    def here(self) -> dict[str, str]:
        return {key: self[key].here for key in self.keys}

    @property
    def next_header(self) -> Area:
        """The cell right of the last title."""
        return self.header.cell(0, len(self.keys))

    def beside(self, keys: tuple[str, ...], height: int | None = None, gap: int = 1) -> "Table":
        return Table(self.next_header.cell(0, gap), keys, height or self.height)
