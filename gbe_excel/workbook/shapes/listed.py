"""The ratings one to a row, where a grid would be too large. Estimates follow an edit; picks do not."""

from functools import cached_property

import numpy as np

from gbe_excel.core import stored
from gbe_excel.core.ratings import Codes
from gbe_excel.workbook import formulas, page, theme
from gbe_excel.workbook.addresses import Area, Table
from gbe_excel.workbook.content import SETTINGS, Content, Side
from gbe_excel.workbook.desk import Check, Desk
from gbe_excel.workbook.live import Live
from gbe_excel.workbook.shapes.shape import RUN_AGAIN, UNDO, Shape
from gbe_excel.workbook.writer import Formulas, Sheet

SPARE_ROWS = 200
PREDICTION_CELLS, FEWEST_PREDICTION_MOVIES, MOST_PREDICTION_MOVIES = 100_000, 5, 16_000
KEYS = ("critic", "movie", "rating", "critic_number", "movie_number")


class List(Shape):
    kind = stored.LIST

    def __init__(self, content: Content) -> None:
        super().__init__(content, (0, 0))
        self._listed_by = max(content.sides, key=len)
        self._rows = len(content.ratings) + sum(int((side.counts == 0).sum()) for side in content.sides)
        self._table = Table(Area(content.title("ratings"), 0, 0), KEYS, self._rows + SPARE_ROWS)
        self.ratings = self._table["rating"]
        fitting = np.clip(
            PREDICTION_CELLS // len(content.critics), FEWEST_PREDICTION_MOVIES, MOST_PREDICTION_MOVIES
        )
        self.shown_movies = np.argsort(-content.movies.counts, kind="stable")[:fitting]

    @property
    def shortened(self) -> tuple[str, ...]:
        said = [
            "The table is too large for a grid, so {Ratings} lists one rating a row. μ, the biases, every "
            "estimate and {Explain} are live. The choice of picks and the highlights are fixed: "
            "run the tool on this file again to refresh them."
        ]
        if (shown := len(self.shown_movies)) < (movies := len(self.content.movies)):
            said.append(f"{{Predictions}} shows the {shown:,} most-rated of {movies:,} {{movies}}.")
        return (*map(self.content.say, said), *super().shortened)

    @cached_property
    def _order(self) -> Codes:
        """For each row of the list, its index among the ratings."""
        return np.argsort(self._listed_by.codes, kind="stable")

    def _codes(self, side: Side) -> Codes:
        """The critic, or the movie, on each row of the list; -1 for none.

        After the ratings, each name without one gets a row, so that it is still there on the next reading.
        """
        unrated = [(other, np.flatnonzero(other.counts == 0)) for other in self.content.sides]
        kept = [codes if other is side else np.full(len(codes), -1) for other, codes in unrated]
        return np.concatenate([side.codes[self._order], *kept])

    def write_ratings(self, sheet: Sheet) -> None:
        content, table = self.content, self._table
        name_style, widths = theme.LEFT | theme.AS_TYPED, {"rating": 80}
        sheet.fill(
            self.ratings.sized(len(self._order)), content.ratings.values[self._order], [content.rating_style]
        )
        for side in content.sides:
            numbers, names, codes = table[f"{side.key}_number"], table[side.key], self._codes(side)
            sheet.fill(names.sized(self._rows), np.append(side.names, "")[codes], [name_style])
            sheet.fill(numbers.sized(self._rows), np.where(codes < 0, np.nan, codes + 1), [theme.SERIAL])
            typed = names.below(self._rows).here
            number = f"SUMPRODUCT(--EXACT({side.key}s,{typed}),{side.key}_numbers)"
            sheet.fill(numbers.below(self._rows), [], [theme.SERIAL], formulas.unless_empty(typed, number))
            sheet.book.define(f"listed_{side.key}", numbers)
            widths |= {side.key: theme.fitting_width(side.names), f"{side.key}_number": 90}
        for key, title in zip(KEYS, stored.LIST_HEADER, strict=True):
            is_name = key in ("critic", "movie")
            sheet.put(table[key].cell(-1), title, theme.HEADER | (theme.LEFT if is_name else theme.RIGHT))
            sheet.width(table[key], widths[key], name_style if is_name else content.rating_style)
        printed = table.header.sized(self._rows + 1, len(KEYS))
        page.set_up(sheet, printed, sum(widths.values()), table.header, gridlines=True)

    def sources(self, side: Side, desk: Desk) -> tuple[Formulas, Formulas, Formulas]:
        numbers = self.biases[side.key]["number"]
        searches = {"COUNT": 'COUNTIFS({0},{1},{2},"<>")', "SUM": "SUMIF({0},{1},{2})"}
        if side is not self._listed_by:
            rated, total = (
                text.format(f"listed_{side.key}", numbers.here, "ratings") for text in searches.values()
            )
            return None, rated, total
        # Thousands of searches of the whole list take minutes, so each name reads its own run of rows and the
        # room. Once rows have moved, the figures of the run stand in, which a sort leaves right.
        prefix, letter, workings = self.ratings.prefix, self.ratings.letters[0], desk.sheet.at(0).prefix
        stops = self.ratings.row + np.cumsum(side.counts)
        runs = [
            f"{prefix}{letter}{stop - count + 1}:{letter}{stop}" if count else ""
            for count, stop in zip(side.counts.tolist(), stops.tolist(), strict=True)
        ]
        desk.sheet.book.define("added_numbers", self._table[f"{side.key}_number"].below(self._rows))
        desk.sheet.book.define("added_ratings", self.ratings.below(self._rows))
        cells = []
        for (function, search), figures in zip(searches.items(), (side.counts, side.totals), strict=True):
            kept = desk.own_cells(side, f"{function.capitalize()} at the run", None, figures)
            cells.append(
                [
                    f"IF(list_in_order,{f'{function}({run})+' if run else ''}"
                    f"{search.format('added_numbers', number, 'added_ratings')},{workings}{then})"
                    for run, then, number in zip(runs, kept.cells_down, numbers.cells_down, strict=True)
                ]
            )
        return None, cells[0], cells[1]

    def prediction_formulas(self, estimates: list[str]) -> Formulas:
        """A rated pair points at its own row of the list: a search from every cell would take minutes."""
        biases = self.biases["critic"]["bias"]
        before, after = (
            np.array(parts, object)
            for parts in zip(*(text.split(biases.there) for text in estimates), strict=True)
        )
        cells = before + (biases.prefix + np.array(biases.cells_down, object))[:, None] + after
        columns = self._shown_columns[self._order]
        rows = np.flatnonzero(columns >= 0)
        rated = self.content.critics.codes[self._order[rows]], columns[rows]
        column = self.ratings.prefix + self.ratings.letters[0]
        cells[rated] = [
            formulas.rating_or(f"{column}{row}", estimate)
            for row, estimate in zip((self.ratings.row + 1 + rows).tolist(), cells[rated], strict=True)
        ]
        return np.asarray(cells)

    def rating_at(self, critic: str, movie: str, otherwise: str) -> str:
        return f"IFERROR(AVERAGEIFS(ratings,listed_critic,{critic},listed_movie,{movie}),{otherwise})"

    def typed_names(self, side: Side) -> None:
        return None

    def sum_by_place(self, desk: Desk) -> Live:
        critics, movies = (
            self._table[f"{side.key}_number"].sized(self._rows).ref for side in self.content.sides
        )
        formula = f"SUMPRODUCT({self.ratings.sized(self._rows).ref},({critics}+1/4)*({movies}+1/16))"
        return Live(formula, self.content.ratings.values @ self.place_weights)

    def entry_checks(self, desk: Desk) -> list[Check]:
        content, listed = self.content, {side: self._codes(side) + 1 for side in self.content.sides}
        rows = self.ratings.row + 1 + np.arange(self._rows)
        checksum = float(listed[content.critics] @ np.sin(rows) + listed[content.movies] @ np.cos(rows))
        critics, movies = (self._table[f"{side.key}_number"].sized(self._rows).ref for side in content.sides)
        now = f"SUMPRODUCT({critics},SIN(ROW({critics})))+SUMPRODUCT({movies},COS(ROW({movies})))"
        in_order = desk.figure(
            "{Ratings} is still in the order written",
            Live(f"IF(ABS({now}-({checksum!r}))<10^-4,1,0)", 1),
            "list_in_order",
        )
        names = sum(int(np.count_nonzero(numbers)) for numbers in listed.values())
        typed = [self._table[side.key].ref for side in content.sides]
        matching = (
            f"COUNT(1/EXACT({cells},LOOKUP(listed_{side.key},{side.key}_numbers,{side.key}s)))"
            for side, cells in zip(content.sides, typed, strict=True)
        )
        filled = len(KEYS) + 2 * names + len(content.ratings) + 2 * SPARE_ROWS
        return [
            Check(
                "No rating was added, removed or moved",
                Live(f"{in_order.formula}*COUNT(ratings)", in_order.value * len(self._order)),
                len(content.ratings),
                "Ratings were added, removed or sorted, which {Predictions} and the picks cannot follow: "
                + RUN_AGAIN,
            ),
            self._nothing_beyond([self._table.header.sized(self._table.height + 1, len(KEYS))], filled),
            Check(
                "Every name matches its number",
                Live("+".join(matching), names, is_array=True),
                Live(f"COUNTA({','.join(typed)})", names),
                f"A name on {{Ratings}} is new or was changed: {RUN_AGAIN}",
            ),
        ]

    def result_checks(self, desk: Desk, is_unedited: Live) -> list[Check]:
        same, shown = self.content.settings_unchanged(*SETTINGS), self.shown_predictions
        checksum = shown.size + shown.sum() + np.square(shown).sum()
        return [
            Check(
                "The picks and highlights are up to date",
                Live(f"{is_unedited.formula}*{same.formula}", is_unedited.value * same.value),
                1,
                f"The estimates followed your edit, but the picks and highlights cannot: {RUN_AGAIN}",
            ),
            Check(
                "{Predictions} is as the tool worked it out",
                Live("COUNT(predictions)+SUM(predictions)+SUMSQ(predictions)", checksum),
                checksum,
                f"A cell on {{Predictions}} was typed over or deleted. {UNDO}",
            ),
        ]
