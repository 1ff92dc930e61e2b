"""How large a source may be. Each limit is checked before the memory is spent."""

from dataclasses import dataclass

from gbe_excel.errors import TOO_LARGE_REMEDY, InputError, Problem
from gbe_excel.reading.sources.cells import Position, address

MEGABYTE = 1_000_000
MOST_ZIP_BYTES = 600 * MEGABYTE  # on disk, where only the needed parts are read; our own pass 300 MB
MOST_UNPACKED_BYTES = 500 * MEGABYTE  # of any one part of a workbook that has to be read
MOST_SHEET_CELLS = 10_000_000  # up to the farthest filled one
MOST_FILLED_CELLS = 6_000_000
LONGEST_NAME = 1_000

_USE_CSV = "The Python interface (gbe_excel.fit) reads larger tables from a CSV file."


@dataclass(frozen=True)
class Limits:
    """A workbook has to hold what is read, so it allows less than a model fitted in Python."""

    file_bytes: int
    text_lines: int
    text_cells: int
    ratings: int | None = None

    @classmethod
    def for_ratings(cls, most_ratings: int | None) -> "Limits":
        if most_ratings is None:
            return cls(2_000 * MEGABYTE, 50_000_000, 250_000_000)
        return cls(200 * MEGABYTE, 1_100_000, 30_000_000, most_ratings)

    def check(self, found: int, most: int | None, things: str) -> None:
        if most is not None and found > most:
            remedy = "Use a part of it." if self.ratings is None else TOO_LARGE_REMEDY
            raise InputError(
                Problem(f"The source is too large: it has more than {most:,} {things}. {remedy}")
            )

    def check_bytes(self, size: int, *, is_zip_on_disk: bool = False) -> None:
        most = max(self.file_bytes, MOST_ZIP_BYTES) if is_zip_on_disk else self.file_bytes
        self.check(-(-size // MEGABYTE), most // MEGABYTE, "MB")

    def check_ratings(self, count: int) -> None:
        self.check(count, self.ratings, "ratings")


def check_unpacked(size: int) -> None:
    if size > MOST_UNPACKED_BYTES:
        raise InputError(
            f"The workbook is too large: a part of it unpacks to more than "
            f"{MOST_UNPACKED_BYTES // MEGABYTE} MB. Save the ratings alone, as a CSV file."
        )


def check_filled(cells: int) -> None:
    if cells > MOST_FILLED_CELLS:
        raise InputError(
            f"A sheet is too large: it has more than {MOST_FILLED_CELLS:,} filled cells. {_USE_CSV}"
        )


def check_span(cells: int, last_row: Position, last_column: Position) -> None:
    if cells > MOST_SHEET_CELLS:
        raise InputError(
            f"A sheet is too large: it spans more than {MOST_SHEET_CELLS:,} cells. It reaches as far as "
            f"{address(last_row, last_column)}; delete any stray cells out there. {_USE_CSV}"
        )
