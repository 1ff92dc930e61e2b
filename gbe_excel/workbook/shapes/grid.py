"""The ratings as a grid, with room for new names. Everything follows an edit."""

import numpy as np

from gbe_excel.core import stored
from gbe_excel.workbook import formulas, page, theme
from gbe_excel.workbook.addresses import Area
from gbe_excel.workbook.content import Content, Side
from gbe_excel.workbook.desk import Check, Desk
from gbe_excel.workbook.live import Live, when
from gbe_excel.workbook.shapes import grid_checks, headings
from gbe_excel.workbook.shapes.shape import RUN_AGAIN, Shape
from gbe_excel.workbook.writer import Formulas, Sheet

MOST_ROOM = 20
# The cells that room may cost: more on the side to which the source adds rows.
ROOM_CELLS, GROWING_ROOM_CELLS = 2_000, 20_000
MOST_DETAILS_ROWS = 12_000
MOST_RANKED_NAMES, MOST_RANKED_CELLS = 1_000, 50_000


def _room(content: Content, side: Side) -> int:
    grows = (side is content.movies) == (content.provenance.layout == "transposed")
    affordable = (GROWING_ROOM_CELLS if grows else ROOM_CELLS) // len(content.other(side))
    return min(max(affordable, len(side) // MOST_ROOM, 1), MOST_ROOM)


class Grid(Shape):
    kind = stored.GRID
    follows_edits = True

    def __init__(self, content: Content) -> None:
        super().__init__(content, (_room(content, content.critics), _room(content, content.movies)))
        critics, movies = map(len, content.sides)
        self.ratings = Area(content.title("ratings"), 1, 1, *self.slots.values())
        self.shown_movies = np.arange(movies)
        self.has_live_ranking = (
            max(critics, movies) <= MOST_RANKED_NAMES and critics * movies <= MOST_RANKED_CELLS
        )
        self.has_details = (
            self.has_live_ranking and self.ratings.height * self.ratings.width <= MOST_DETAILS_ROWS
        )

    def write_ratings(self, sheet: Sheet) -> None:
        content = self.content
        around = headings.Headings(content, self.ratings, content.movies.names)
        around.size(sheet, theme.LEFT | theme.AS_TYPED, content.rating_style)
        sheet.put(around.corner, content.provenance.critic_header, headings.CORNER | theme.AS_TYPED)
        self._write_cells(sheet)
        around.follow_titles(sheet)
        self._write_side_columns(sheet)
        page.set_up(sheet, None, around.pixels, around.titles.cell(), gridlines=True)

    def _write_cells(self, sheet: Sheet) -> None:
        content, grid = self.content, self.ratings
        critics, movies = map(len, content.sides)
        sheet.fill(grid.above.sized(1, movies), content.movies.names, [headings.TITLE | theme.AS_TYPED])
        sheet.fill(grid.left.sized(critics), content.critics.names, [theme.LEFT | theme.AS_TYPED])
        sheet.fill(grid.sized(critics, movies), self.shown_ratings, [content.rating_style])
        for right in range(movies, grid.width):
            sheet.put(grid.cell(-1, right), "", headings.SPARE_TITLE | theme.AS_TYPED)
        for room, side, line in (
            (grid.left.below(critics), content.critics, "row"),
            (grid.above.beyond(movies), content.movies, "column"),
        ):
            message = f"Type the name here and the ratings in this {line}. The other sheets follow at once."
            sheet.validate(room, validate="any", input_title=f"New {side.noun.one}", input_message=message)

    @property
    def _with_side_columns(self) -> Area:
        width = self.ratings.width + 1 + len(self.content.provenance.side_columns)
        return self.ratings.cell(-1, -1).sized(self.ratings.height + 1, width)

    def _write_side_columns(self, sheet: Sheet) -> None:
        for right, column in enumerate(self.content.provenance.side_columns, self.ratings.width):
            cells = self.ratings.cell(0, right).sized(len(column.values))
            sheet.put(cells.above, column.header, theme.QUIET_HEADER | theme.LEFT | theme.WRAP)
            sheet.fill(cells, column.values, [theme.LEFT])
            sheet.width(cells, theme.fitting_width(map(str, [column.header, *column.values])))
        if self.content.provenance.side_columns:
            sheet.filter(self._with_side_columns)  # so that a sort takes them along, across the room

    def sources(self, side: Side, desk: Desk) -> tuple[Formulas, Formulas, Formulas]:
        """Ratings under no name still count, under their row or column."""
        grid, names = self.ratings, self.biases[side.key]["name"]

        def reading(typed: str, line: str, stand_in: str, name: str) -> tuple[str, str, str]:
            return (
                f'IF(TRIM({typed})<>"",{typed}&"",IF(COUNT({line})=0,"",{stand_in}))',
                formulas.unless_empty(name, f"COUNT({line})"),
                formulas.unless_empty(name, f"SUM({line})"),
            )

        if side is self.content.critics:
            return reading(grid.left.there, grid.first_row, f'"Row "&ROW({grid.left.there})', names.here)
        each = zip(grid.letters, grid.column_refs, names.cells_down, strict=True)
        name, rated, total = zip(
            *(
                reading(f"{grid.prefix}${at}${grid.row}", line, f'"Column {at}"', name)
                for at, line, name in each
            ),
            strict=True,
        )
        return name, rated, total

    def prediction_formulas(self, estimates: list[str]) -> Formulas:
        grid, shown = self.ratings, self.predictions
        prefix, critic = grid.prefix, shown.left.here
        return [
            f'IF(OR({critic}="",{letter}${shown.row}=""),"",'
            f"{formulas.rating_or(f'{prefix}{letter}{grid.row + 1}', estimate)})"
            for letter, estimate in zip(grid.letters, estimates, strict=True)
        ]

    def rating_at(self, critic: str, movie: str, otherwise: str) -> str:
        return formulas.rating_or(f"INDEX(ratings,{critic},{movie})", otherwise)

    def typed_names(self, side: Side) -> str:
        if side is self.content.critics:
            return self.ratings.left.sized(len(side)).ref
        return f"TRANSPOSE({self.ratings.above.sized(1, len(side)).ref})"

    def sum_by_place(self, desk: Desk) -> Live:
        critics, movies = (desk.copy(side, "number").local for side in self.content.sides)
        formula = f"SUMPRODUCT(ratings,({critics}+1/4)*TRANSPOSE({movies}+1/16))"
        return Live(formula, self.content.ratings.values @ self.place_weights, is_array=True)

    def entry_checks(self, desk: Desk) -> list[Check]:
        content, grid = self.content, self.ratings
        lines = (desk.copy(side, "number") for side in content.sides)
        sizes = (
            f"ABS({count}(ratings)-ROWS({copy.local}))"
            for count, copy in zip(("ROWS", "COLUMNS"), lines, strict=True)
        )
        moved = Check(
            "No row or column of ratings was inserted or deleted",
            Live(
                "+".join(sizes),
                abs(grid.height - self.slots["critic"]) + abs(grid.width - self.slots["movie"]),
            ),
            0,
            f"Rows or columns were inserted or deleted on {{Ratings}}: {RUN_AGAIN}",
        )
        within = [grid.cell(-1, -1), grid.left, grid.above, grid]
        if beside := len(content.provenance.side_columns):
            within.append(grid.cell(-1, grid.width).sized(grid.height + 1, beside))
        return [moved, self._nothing_beyond(within, self._filled), grid_checks.worked_out_lines(self, desk)]

    @property
    def _filled(self) -> int:
        content = self.content
        beside = sum(
            bool(column.header) + int((column.values != "").sum())
            for column in content.provenance.side_columns
        )
        return (
            bool(content.provenance.critic_header)
            + sum(map(len, content.sides))
            + len(content.ratings)
            + beside
        )

    def result_checks(self, desk: Desk, is_unedited: Live) -> list[Check]:
        return grid_checks.second_calculation(self, desk)

    def reminder(self, desk: Desk) -> Live:
        corner = self.predictions.cell().ref
        in_place = Live(f"IF(AND({grid_checks.IS_ALIGNED},ROW({corner})=2,COLUMN({corner})=2),1,0)", 1)
        desk.figure("1 until a line is inserted on {Predictions}", in_place, "highlights_follow")
        frozen = " The highlights cannot follow edits after an insertion: run the tool again."
        grown = (
            f"COUNT({self.biases[side.key]['bias'].below(len(side)).ref})" for side in self.content.sides
        )
        unprinted = " Added names lie outside the print areas: before printing, run the tool again."
        return when(
            Live("highlights_follow+is_unedited=0", False),
            frozen,
            when(Live("+".join(grown) + ">0", False), unprinted),
        )
