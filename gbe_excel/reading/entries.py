"""What every layout comes down to: who answered what about which movie, and in which cell."""

from dataclasses import dataclass

from gbe_excel.core.ratings import Codes
from gbe_excel.reading.sources.cells import Cells, Position
from gbe_excel.reading.table import Table
from gbe_excel.reading.values.spelling import CellCodes


@dataclass(frozen=True, eq=False)
class Entries:
    """One entry per cell in the rating area, in reading order; its text is not yet checked."""

    layout: str
    critics: list[str]
    movies: list[str]
    critic_codes: Codes
    movie_codes: Codes
    cells: Cells  # the rating area
    rows: Codes  # positions in `cells`, as are the columns
    columns: Codes
    codes: CellCodes
    headers: tuple[str, ...]  # of the columns of `cells`, as the `ignore` option takes them
    critic_header: str
    kept: Table  # the header, names and ratings, and nothing else
    hidden_codes: tuple[int, ...] = ()  # names that must not be passed on
    is_plain: bool = False  # names as they stand, in a grid that starts at A1 and has no gaps

    def address(self, entry: Position) -> str:
        return self.cells.address(self.rows[entry], self.columns[entry])

    def pair(self, entry: Position) -> tuple[str, str]:
        return self.critics[self.critic_codes[entry]], self.movies[self.movie_codes[entry]]
