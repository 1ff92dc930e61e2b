"""Each critic's picks: the movie with the largest sort key among those that the critic has not rated."""

from dataclasses import dataclass

import numpy as np

from gbe_excel.core.ratings import Codes
from gbe_excel.models.picks import NO_MOVIE
from gbe_excel.workbook import formulas
from gbe_excel.workbook.addresses import Area, Table
from gbe_excel.workbook.desk import WHOLE, Check, Desk
from gbe_excel.workbook.live import Live
from gbe_excel.workbook.shapes.shape import UNDO, Shape


@dataclass(frozen=True)
class Pick:
    """One place in every critic's list. Its formulas hold where `number` is not empty."""

    table: Table  # on Recommendations
    movies: Codes
    number: Area
    title: str
    estimate: Live


class Picks:
    def __init__(self, shape: Shape, desk: Desk) -> None:
        self._shape, self._desk, content = shape, desk, shape.content
        self.who = table = Table(
            Area(content.title("recommendations"), 4, 0), ("critic", "rated"), shape.slots["critic"]
        )
        names, biases = (desk.copy(content.movies, key).ref for key in ("name", "bias"))
        choose = self._choosing() if shape.follows_edits else ""
        self.places = []
        for place, movies in enumerate(
            content.model.top_picks(shape.top, content.settings.fewest_to_recommend).T, 1
        ):
            table, is_picked = table.beside(("movie", "estimate", "rated"), gap=0), movies != NO_MOVIE
            chosen = Live(choose.replace("\0", str(place)), np.where(is_picked, movies + 1, np.nan))
            number = desk.column(content.critics, f"Pick {place}: no.", chosen)
            raw = content.model.estimate(content.critics.numbers - 1, movies)
            estimate = Live(
                formulas.estimate(shape.biases["critic"]["bias"].there, f"INDEX({biases},{number.there})"),
                np.where(is_picked, content.ratings.scale.limit(raw), np.nan),
            )
            self.places.append(Pick(table, movies, number, f"INDEX({names},{number.there})", estimate))

    def _choosing(self) -> str:
        """The formula for a pick, with NUL for its place in the list."""
        shape, desk, content = self._shape, self._desk, self._shape.content
        movies = content.movies
        number, bias, rated = (desk.copy(movies, key).here for key in ("number", "bias", "rated"))
        key = formulas.sort_key(
            formulas.steps(bias, movies.bias, content.ratings.scale), number, shape.slots["movie"]
        )
        keys = desk.column(
            movies, "Sort key by bias", Live(f'IF({number}=0,"",{key.formula})', key.value), style=WHOLE
        )
        allowed = Live(
            f"IF({rated}>=fewest_to_recommend,N({keys.here}),0)",
            key.value * (movies.counts >= content.settings.fewest_to_recommend),
        )
        offered = desk.across(
            desk.column(movies, "Key if it may be picked", allowed, 0, WHOLE), allowed.value
        )
        # SUMPRODUCT spares an array formula, which takes LibreOffice several times as long to open.
        best = f'SUMPRODUCT(LARGE(({shape.ratings.first_row}="")*{offered.local},\0))'
        return formulas.unless_empty(
            shape.biases["critic"]["name"].there, f'IFERROR(MATCH({best},{keys.local},0),"")'
        )

    def check(self) -> Check:
        content, critics = self._shape.content, self._shape.biases["critic"]["name"]
        counts = []
        for place, pick in enumerate(self.places, 1):
            title, estimate = pick.table["movie"].there, pick.table["estimate"].there
            differs = f"({title}<>{pick.title})+({estimate}<>{pick.estimate.formula})".replace(
                pick.number.prefix, ""
            )
            # Without a first pick, its cell says why.
            stray = f'--({estimate}<>"")' if place == 1 else f'--({title}&{estimate}<>"")'
            formula = f'IF({pick.number.here}="",{stray},{differs})'
            if place == 1:
                formula += f"+({self.who['critic'].there}<>{critics.there})"
            flags = Live(formula, np.zeros(len(content.critics)))
            counts.append(self._desk.column(content.critics, f"Pick {place} typed over", flags, 0))
        every = counts[0].sized(counts[0].height, len(counts))
        return Check(
            "No pick was typed over",
            Live(f"SUM({every.local})", 0),
            0,
            f"A cell on {{Recommendations}} was typed over, moved or deleted. {UNDO}",
        )
