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
    """One place in every critic's list. Its `number` is 0 where there is no pick."""

    table: Table  # on Recommendations
    movies: Codes
    number: Area
    title: str
    estimate: Live

    def if_any(self, formula: str, otherwise: str = '""') -> str:
        return f"IF({self.number.there}=0,{otherwise},{formula})"


class Picks:
    def __init__(self, shape: Shape, desk: Desk) -> None:
        self._shape, self._desk, content = shape, desk, shape.content
        self.who = table = Table(
            Area(content.title("recommendations"), 4, 0), ("critic", "rated"), shape.slots["critic"]
        )
        names, biases = (desk.by_number(content.movies, key) for key in ("name", "bias"))
        choose = self._choosing() if shape.follows_edits else ""
        self.places = []
        for place, movies in enumerate(
            content.model.top_picks(shape.top, content.settings.fewest_to_recommend).T, 1
        ):
            table, is_picked = table.beside(("movie", "estimate", "rated"), gap=0), movies != NO_MOVIE
            chosen = Live(choose.replace("\0", str(place)), np.where(is_picked, movies + 1, 0))
            number = desk.column(content.critics, f"Pick {place}: no.", chosen, 0)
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
        critic = desk.copy(content.critics, "number").here
        return f"IF({critic}=0,0,IFERROR({formulas.number_in(best, shape.slots['movie'])},0))"

    def check(self) -> Check:
        content, critics = self._shape.content, self._shape.biases["critic"]
        bias, counts = self._desk.copy(content.critics, "bias").here, []
        for place, pick in enumerate(self.places, 1):
            title, estimate = pick.table["movie"].there, pick.table["estimate"].there
            again = pick.if_any(pick.estimate.formula.replace(critics["bias"].there, bias))
            formula = f"({estimate}<>{again})+"
            if place == 1:  # without a first pick, its cell says why
                formula += pick.if_any(f"{title}<>{pick.title}", "0")
                formula += f"+({self.who['critic'].there}<>{critics['name'].there})"
            else:
                formula += f"({title}<>{pick.if_any(pick.title)})"
            formula = formula.replace(pick.number.prefix, "")
            flags = Live(formula, np.zeros(len(content.critics)))
            counts.append(self._desk.column(content.critics, f"Pick {place} typed over", flags, 0))
        every = counts[0].sized(counts[0].height, len(counts))
        return Check(
            "No pick was typed over",
            Live(f"SUM({every.local})", 0),
            0,
            f"A cell on {{Recommendations}} was typed over, moved or deleted. {UNDO}",
        )
