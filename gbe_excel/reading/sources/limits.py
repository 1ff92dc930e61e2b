"""How large a source may be. Each limit is checked before the memory is spent."""

from dataclasses import dataclass

from gbe_excel.errors import TOO_LARGE_REMEDY, InputError, Problem

MEGABYTE = 1_000_000
MOST_ZIP_BYTES = 600 * MEGABYTE  # on disk, where only the needed parts are read; our own pass 300 MB
MOST_UNPACKED_BYTES = 500 * MEGABYTE  # of any one part of a workbook that has to be read
MOST_SHEET_CELLS = 10_000_000  # up to the farthest filled one
MOST_FILLED_CELLS = 6_000_000
LONGEST_NAME = 1_000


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
