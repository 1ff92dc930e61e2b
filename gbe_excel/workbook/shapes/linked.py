"""A grid whose ratings are formulas that read the user's own sheet, where they go on typing."""

from functools import cached_property

import numpy as np

from gbe_excel.core import stored
from gbe_excel.core.provenance import FoundCells, SourceGrid
from gbe_excel.core.ratings import Codes, Floats, Objects
from gbe_excel.workbook import theme
from gbe_excel.workbook.addresses import Area, column_name, sheet_prefix
from gbe_excel.workbook.content import Content, Side
from gbe_excel.workbook.desk import Check, Desk
from gbe_excel.workbook.live import Live, quoted
from gbe_excel.workbook.shapes import headings
from gbe_excel.workbook.shapes.grid import Grid
from gbe_excel.workbook.shapes.shape import RUN_AGAIN
from gbe_excel.workbook.writer import Column, Sheet

_LINES_WATCHED = 30  # past their last one, and past the room
_LONGEST_MARKS = 150
_CELL, _CRITIC, _NEXT = "\x01", "\x02", "\x03"  # stand-ins that no title or mark holds
_STRAY = 0.5  # the weight of an empty line that no formula reads, so that a rating typed there shows


def can_be_linked(content: Content) -> bool:
    grid = content.provenance.grid
    if not (content.link_sheet and grid and content.provenance.whole_sheet):
        return False
    # A formula cannot compare an error such as #N/A with anything.
    if (
        any(mark.startswith("#") for mark in grid.unrated_marks)
        or len(str(grid.unrated_marks)) > _LONGEST_MARKS
    ):
        return False
    # After a sort, names that are not read from their rows would stand beside someone else's ratings.
    side, names = (
        (content.movies, grid.movie_names_line)
        if grid.is_transposed
        else (content.critics, grid.critic_names_line)
    )
    return names is not None or all(name.startswith("Row ") for name in side.names)


class LinkedGrid(Grid):
    def __init__(self, content: Content) -> None:
        super().__init__(content)
        assert content.link_sheet and content.provenance.grid and content.provenance.whole_sheet
        self._sheet: str = content.link_sheet
        self._grid: SourceGrid = content.provenance.grid
        self._whole: FoundCells = content.provenance.whole_sheet

    @property
    def link(self) -> str:
        return stored.BY_FORMULAS

    @property
    def _found(self) -> None:
        return None

    def _is_rows(self, side: Side) -> bool:
        return (side is self.content.movies) == self._grid.is_transposed

    def _read_lines(self, side: Side) -> tuple[Codes, int | None]:
        """Their rows or columns that were read, and the line across them that holds the names."""
        if side is self.content.critics:
            return self._grid.critic_lines, self._grid.critic_names_line
        return self._grid.movie_lines, self._grid.movie_names_line

    @cached_property
    def _taken(self) -> dict[Side, Codes]:
        """Their lines that hold something else, such as an average, a year or a note, and so stay out."""
        whole = self._whole
        down, across = sorted(self.content.sides, key=self._is_rows, reverse=True)
        (rows, names_column), (columns, names_row) = self._read_lines(down), self._read_lines(across)
        is_read_row, is_read_column = np.isin(whole.rows, rows), np.isin(whole.columns, columns)
        # A row is free although an average was filled down into it: that column stays out anyway.
        in_table = whole.values[~is_read_row][:, is_read_column | (whole.columns == names_column)]
        taken_rows = whole.rows[~is_read_row][(in_table != "").any(axis=1)]
        counts = ~np.isin(whole.rows, taken_rows) | (whole.rows == names_row) | (names_row is None)
        beside = whole.values[:, ~is_read_column][counts]
        return {down: taken_rows, across: whole.columns[~is_read_column][(beside != "").any(axis=0)]}

    @cached_property
    def _lines(self) -> dict[Side, Codes]:
        """Their row or column for each of our slots. The room is their next free lines."""
        found = {}
        for side in self.content.sides:
            read, taken, slots = self._read_lines(side)[0], self._taken[side], self.slots[side.key]
            following = read[-1] + 1 + np.arange(slots - len(read) + len(taken))
            found[side] = np.concatenate([read, following[~np.isin(following, taken)]])[:slots]
        return found

    def _parts(self, side: Side, lines: Codes) -> list[str]:
        """Each line's share of an address: its number or its letters."""
        if self._is_rows(side):
            return list(map(str, (lines + 1).tolist()))
        return list(map(column_name, lines.tolist()))

    def _formulas(self, formula: str, critics: Codes, movies: Codes) -> Objects:
        """Critics × movies: the formula with `_CELL` standing for their cell at these lines."""
        prefix, is_turned = sheet_prefix(self._sheet), self._grid.is_transposed
        row = _NEXT.join(
            formula.replace(_CELL, prefix + (_CRITIC + movie if is_turned else movie + _CRITIC))
            for movie in self._parts(self.content.movies, movies)
        )
        rows = [
            row.replace(_CRITIC, critic).split(_NEXT) for critic in self._parts(self.content.critics, critics)
        ]
        return np.array(rows, object).reshape(len(critics), len(movies))

    def _readings(self, critics: Codes) -> Objects:
        marks = ",".join(quoted(mark.strip()) for mark in self._grid.unrated_marks)
        is_unrated = f'OR(TRIM({_CELL})={{"",{marks}}})' if marks else f'TRIM({_CELL})=""'
        return self._formulas(f'IF({is_unrated},"",{_CELL})', critics, self._lines[self.content.movies])

    def _write_cells(self, sheet: Sheet) -> None:
        content, grid = self.content, self.ratings
        critics = self._lines[content.critics]
        # As far as their rows follow one another, the first row's formulas can be filled down.
        run = (
            0
            if self._grid.is_transposed
            else int(np.count_nonzero(critics - critics[0] == np.arange(len(critics))))
        )
        for area, values, lines in (
            (grid.sized(run, grid.width), self.shown_ratings[:run], critics[:1]),
            (grid.below(run), self.shown_ratings[run:], critics[run:]),
        ):
            sheet.fill(area, values, [content.rating_style], self._readings(lines))
        self._write_names(sheet, content.critics, grid.left, [theme.LEFT, theme.LEFT])
        self._write_names(sheet, content.movies, grid.above, [headings.TITLE, headings.SPARE_TITLE])

    def _write_names(self, sheet: Sheet, side: Side, area: Area, styles: list[theme.Style]) -> None:
        lines, names = self._lines[side], self._read_lines(side)[1]
        cells = None
        if names is not None:
            pair = (lines, np.array([names])) if side is self.content.critics else (np.array([names]), lines)
            cells = self._formulas(f'{_CELL}&""', *pair)
        is_spare = (np.arange(len(lines)) >= len(side)).astype(np.intp).reshape(area.height, area.width)
        sheet.fill(area, side.names, styles, cells, is_spare)

    @property
    def _filled(self) -> int:
        named = (
            len(side) if self._read_lines(side)[1] is None else self.slots[side.key]
            for side in self.content.sides
        )
        return (
            bool(self.content.provenance.critic_header)
            + sum(named)
            + self.ratings.height * self.ratings.width
        )

    def entry_checks(self, desk: Desk) -> list[Check]:
        """Their cells are summed as ours are, with a weight for each line: 0 where it stays out."""
        content, ratings = self.content, self.content.ratings
        weights = {
            content.critics: self._weights(content.critics, 1 / 4),
            content.movies: self._weights(content.movies, 1 / 16),
        }
        rows, columns = sorted(content.sides, key=self._is_rows, reverse=True)
        areas = []
        for side, title in (
            (rows, "Weight of each row on {Source}"),
            (columns, "Weight of each column on {Source}"),
        ):
            table = desk.small_table(("weight",), len(weights[side]))
            desk.write(table, {"weight": Column(title, None, weights[side])})
            areas.append(table["weight"])
        theirs = Area(self._sheet, 0, 0, areas[0].height, areas[1].height)
        weighted = f"SUMPRODUCT(IFERROR({theirs.ref},0),{areas[0].local}*TRANSPOSE({areas[1].local}))"
        critic, movie = (weights[side][self._lines[side][side.codes]] for side in content.sides)
        followed = Check(
            "{Ratings} reads every rating on {Source}",
            Live(weighted, ratings.values @ (critic * movie), is_array=True),
            self.sum_by_place(desk),
            "On {Source}, lines were inserted or deleted, or a rating was moved or lies beyond the room; "
            f"or one was typed on {{Ratings}}: {RUN_AGAIN}",
        )
        return [followed, *super().entry_checks(desk)]

    def _weights(self, side: Side, fraction: float) -> Floats:
        lines, taken = self._lines[side], self._taken[side]
        most = stored.SHEET_ROWS if self._is_rows(side) else stored.SHEET_COLUMNS
        weights = np.full(min(lines[-1] + 1 + _LINES_WATCHED, most), _STRAY)
        weights[taken[taken < len(weights)]] = 0
        weights[lines] = np.arange(1, len(lines) + 1) + fraction
        return weights
