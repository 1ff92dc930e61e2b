"""What the sheets may ask of any shape, and the addresses that one sheet needs of another."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from gbe_excel.core import stored
from gbe_excel.core.provenance import FoundCells
from gbe_excel.core.ratings import Codes, Floats
from gbe_excel.workbook.addresses import Area, Table
from gbe_excel.workbook.content import Content, Side
from gbe_excel.workbook.desk import Check, Desk
from gbe_excel.workbook.live import Live
from gbe_excel.workbook.writer import Formulas, Sheet

RUN_AGAIN = "save and run the tool on this file again."
UNDO = f"Undo that, or {RUN_AGAIN}"
BIAS_KEYS = ("number", "name", "rated", "missing", "total", "average", "bias", "flag")
MOST_PICKS_IN_ALL, MOST_ORIGINAL_CELLS = 750_000, 4_200_000
_LINES_WATCHED = 2_000  # past the room; whole rows and columns take some programs minutes to count


class Shape(ABC):
    kind: str
    ratings: Area  # with the room
    shown_movies: Codes  # the columns of Predictions
    follows_edits = False  # the picks and the highlights do
    has_live_ranking = False
    has_details = False

    def __init__(self, content: Content, room: tuple[int, int]) -> None:
        self.content = content
        self.slots = {side.key: len(side) + spare for side, spare in zip(content.sides, room, strict=True)}
        self.top = min(content.settings.top, self.slots["movie"], MOST_PICKS_IN_ALL // len(content.critics))
        critics = Table(Area(content.title("biases"), 5, 0), BIAS_KEYS, self.slots["critic"])
        self.biases = {"critic": critics, "movie": critics.beside(BIAS_KEYS, self.slots["movie"])}

    @property
    def link(self) -> str:
        """How the ratings follow the user's own sheet, if they do."""
        return stored.BY_VALUES if self.content.link_sheet else ""

    @property
    def predictions(self) -> Area:
        width = len(self.shown_movies) + self.slots["movie"] - len(self.content.movies)
        return Area(self.content.title("predictions"), 1, 1, self.slots["critic"], width)

    @cached_property
    def _shown_columns(self) -> Codes:
        """For each rating, its column of Predictions; -1 where its movie is not shown."""
        column_of = np.full(len(self.content.movies), -1)
        column_of[self.shown_movies] = np.arange(len(self.shown_movies))
        return column_of[self.content.movies.codes]

    @cached_property
    def shown_ratings(self) -> Floats:
        """Critics × the movies on Predictions, with NaN where there is no rating."""
        ratings, columns = self.content.ratings, self._shown_columns
        grid = np.full((len(ratings.critics), len(self.shown_movies)), np.nan)
        grid[ratings.critic_codes[columns >= 0], columns[columns >= 0]] = ratings.values[columns >= 0]
        return grid

    @cached_property
    def shown_raw_estimates(self) -> Floats:
        return self.content.model.estimate(self.content.critics.numbers[:, None] - 1, self.shown_movies)

    @cached_property
    def shown_predictions(self) -> Floats:
        estimates = self.content.ratings.scale.limit(self.shown_raw_estimates)
        return np.where(np.isnan(self.shown_ratings), estimates, self.shown_ratings)

    @cached_property
    def original(self) -> FoundCells | None:
        """What the Original sheet shows."""
        found = self._found
        if found is None or found.rows[-1] >= stored.SHEET_ROWS or found.columns[-1] >= stored.SHEET_COLUMNS:
            return None
        fits = int(found.rows[-1] - found.rows[0] + 1) * len(found.columns) <= MOST_ORIGINAL_CELLS
        return found if fits else None

    @property
    def _found(self) -> FoundCells | None:
        whole, read = self.content.provenance.whole_sheet, self.content.provenance.original
        if not (whole and read and self.link) or self.content.provenance.stacked_sheets:
            return whole or read
        # Beside their own sheet, it is what that is compared with, so it must hold each cell as it stands.
        is_read = np.isin(whole.columns, read.columns)
        return FoundCells(whole.rows, whole.columns[is_read], whole.values[:, is_read])

    @property
    def shortened(self) -> tuple[str, ...]:
        content, said = self.content, []
        if not self.has_live_ranking:
            said.append("{Ranking} holds fixed values at this size, and says when they are out of date.")
        if self.top < min(content.settings.top, self.slots["movie"]):
            said.append(f"Each {{critic}} gets {self.top} of the {content.settings.top} picks asked for.")
        if not self.has_details:
            said.append("Details is left out at this size; an export to CSV holds every pair.")
        if self.link == stored.BY_VALUES:
            said.append(
                "An edit on {Source} takes effect at the next run: formulas follow only a grid "
                "of plain numbers, and {Notes} lists any cell that was converted."
            )
        if self._found and not self.original:
            said.append("Original is left out at this size; the source itself shows the cells as found.")
        return tuple(map(content.say, said))

    @abstractmethod
    def write_ratings(self, sheet: Sheet) -> None: ...

    @abstractmethod
    def sources(self, side: Side, desk: Desk) -> tuple[Formulas, Formulas, Formulas]:
        """How Biases reads each name, its count and its total."""

    @abstractmethod
    def prediction_formulas(self, estimates: list[str]) -> Formulas:
        """`estimates` are those of the first row."""

    @abstractmethod
    def rating_at(self, critic: str, movie: str, otherwise: str) -> str:
        """The rating of the pair with these numbers."""

    @abstractmethod
    def typed_names(self, side: Side) -> str | None:
        """A column of the names as they were typed, where they can be changed."""

    @abstractmethod
    def sum_by_place(self, desk: Desk) -> Live:
        """The ratings weighted by `place_weights`: it changes when a rating moves."""

    @abstractmethod
    def entry_checks(self, desk: Desk) -> list[Check]:
        """That the formulas still reach what was typed."""

    @abstractmethod
    def result_checks(self, desk: Desk, is_unedited: Live) -> list[Check]:
        """That the results are still right."""

    def reminder(self, desk: Desk) -> Live | str:
        """What needs another run although every figure is right."""
        return ""

    @cached_property
    def place_weights(self) -> Floats:
        # The fractions keep places with equal products apart, and are exact in binary.
        ratings = self.content.ratings
        return (ratings.critic_codes + 1 + 1 / 4) * (ratings.movie_codes + 1 + 1 / 16)

    def _nothing_beyond(self, within: list[Area], filled: int) -> Check:
        bottom, right = (max(area.corners[corner] for area in within) + _LINES_WATCHED for corner in (2, 3))
        around = Area(
            self.ratings.sheet, 0, 0, min(bottom, stored.SHEET_ROWS), min(right, stored.SHEET_COLUMNS)
        )
        columns = f"{around.prefix}$A:${around.cell(0, around.width - 1).letters[0]}"
        watched = columns if around.height == stored.SHEET_ROWS else around.ref
        return Check(
            "Nothing is typed beyond the room",
            Live(f"COUNTA({watched})", filled),
            Live(f"COUNTA({','.join(area.ref for area in within)})", filled),
            f"Something on {{Ratings}} lies beyond the reach of the formulas: {RUN_AGAIN}",
        )
