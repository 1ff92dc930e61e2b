"""The ranking put in order, and who stands out in it: as formulas over the passes, or as fixed values."""

from functools import cached_property
from typing import Any

import numpy as np

from gbe_excel.core.ratings import Codes, Flags, Floats, Objects
from gbe_excel.core.stored import RANKING_ORDERS
from gbe_excel.models.picks import SCORE_STEPS, score_steps
from gbe_excel.workbook import charts, formulas
from gbe_excel.workbook.addresses import Area, Table
from gbe_excel.workbook.content import Side
from gbe_excel.workbook.desk import WHOLE, Check, Desk
from gbe_excel.workbook.live import Live, counted, exceeds, is_number, joined, when
from gbe_excel.workbook.shapes.shape import UNDO, Shape
from gbe_excel.workbook.workings import stamp
from gbe_excel.workbook.workings.passes import Passes
from gbe_excel.workbook.writer import Column

KEYS = ("place", "name", "score", "margin", "mean", "gained", "rated", "spread")
MOST_LEADERS, MOST_FIXED_CRITICS = 10, 1_000
_TIER = 10 * SCORE_STEPS  # more than any steps, so that those with a place come first


class Standings:
    """A `Live` that stands for critics or movies has their numbers as its formula, and codes as its value."""

    def __init__(self, shape: Shape, desk: Desk, is_unedited: Live) -> None:
        self._shape, self._desk, self._is_unedited = shape, desk, is_unedited
        self._content = content = shape.content
        self.passes = Passes(shape, desk) if shape.has_live_ranking else None
        ranking, (critics, movies) = content.ranking, content.sides
        self.table = Table(Area(content.title("ranking"), 5, 0), KEYS, shape.slots["movie"])
        self._values: dict[Side, dict[str, Objects]] = {
            movies: {
                **{key: getattr(ranking, key) for key in ("place", "score", "margin", "spread")},
                "name": movies.names,
                "rated": movies.counts,
                "mean": ranking.average,
                "gained": ranking.plain_place - ranking.place,
            },
            critics: {
                "name": critics.names,
                "rated": critics.counts,
                "harshness": ranking.harshness,
                "agreement": ranking.agreement,
            },
        }
        centred = ranking.score - content.ratings.mean, ranking.average - content.ratings.mean, ranking.spread
        steps = [
            score_steps(np.nan_to_num(values), content.ratings.scale) * ~np.isnan(values)
            for values in centred
        ]
        self._steps = dict(zip(RANKING_ORDERS, (*steps, movies.counts), strict=True))
        self._by_score = self._movie_key("Sort key by score", self._here(movies, "score steps"), "score")

    def of(self, side: Side, key: str, who: Live) -> Live:
        """A figure of one critic or movie, or of each in a list. None gives empty text."""
        values = "" if who.value is None else self._values[side][key][who.value]
        if not self.passes:
            return Live("", values)
        return Live(
            formulas.unless_empty(who.formula, f"INDEX({self._area(side, key).ref},{who.formula})"), values
        )

    @cached_property
    def movies(self) -> Live:
        """In the order chosen on Ranking."""
        movies, chosen = self._content.movies, self._content.settings.ranking_order
        if not self.passes:
            return self._in_order(movies, self._by_score)
        orders = ",".join(f'"{order}"' for order in RANKING_ORDERS)
        number = Live(f"IFERROR(MATCH(ranking_order,{{{orders}}},0),1)", RANKING_ORDERS.index(chosen) + 1)
        steps = ",".join(
            self._here(movies, key) for key in ("score steps", "mean steps", "spread steps", "rated")
        )
        choice = f"CHOOSE({self._desk.figure('Ranking: the order chosen', number).formula},{steps})"
        return self._in_order(movies, self._movie_key("Sort key as chosen", choice, chosen))

    @cached_property
    def critics(self) -> Live:
        """The harshest first. Of very many, the two ends."""
        ordered, half = self._in_order(self._content.critics, self._by_harshness), MOST_FIXED_CRITICS // 2
        if self.passes or len(ordered.value) <= MOST_FIXED_CRITICS:
            return ordered
        rated = ordered.value[self._content.critics.counts[ordered.value] > 0]
        return Live("", np.concatenate([rated[:half], rated[half:][-half:]]))

    @cached_property
    def placed(self) -> Live:
        formula = f"SUM({self._all(self._content.movies, 'placed')})"
        return self._figure("how many have a place", formula, int(self._content.ranking.is_placed.sum()))

    @cached_property
    def best(self) -> Live:
        return self._kth("the leader", Live("1", 1), fewest=1)

    @cached_property
    def worst(self) -> Live:
        return self._kth("the last with a place", self.placed, fewest=2)

    @cached_property
    def most_divisive(self) -> Live:
        movies, few = self._content.movies, self._content.settings.few_below
        steps, spread = self._all(movies, "spread steps"), self._steps["spread"]
        allowed = (
            f"{self._all(movies, 'placed')}*({self._all(movies, 'rated')}>=few_below)*({steps}>{SCORE_STEPS})"
        )
        is_allowed = self._content.ranking.is_placed & (movies.counts >= few) & (spread > SCORE_STEPS)
        return self._highest("the most divisive", allowed, is_allowed, steps, spread)

    def most(self, sign: int) -> Live:
        """The harshest critic with enough ratings, for −1; the most generous, for 1."""
        content, critics = self._content, self._content.critics
        harshness, (low, high) = self._all(critics, "harshness"), content.ratings.scale
        allowed = f"({self._all(critics, 'rated')}>=few_below)*({sign}*{harshness}>(highest-lowest)/100)"
        is_allowed = (critics.counts >= content.settings.few_below) & (
            sign * content.ranking.harshness > (high - low) / 100
        )
        whole = score_steps(sign * content.ranking.harshness, content.ratings.scale)
        steps = (
            self._all(critics, "steps") if sign < 0 else f"({2 * SCORE_STEPS}-{self._all(critics, 'steps')})"
        )
        return self._highest(
            "the harshest" if sign < 0 else "the most generous", allowed, is_allowed, steps, whole
        )

    @cached_property
    def verdict(self) -> Live:
        """Whether the leader is clear of the rest."""
        content, desk, movies = self._content, self._desk, self._content.movies
        margin, score = (
            self.figure("the leader's " + key, movies, key, self.best) for key in ("margin", "score")
        )
        formula = ""
        if self.passes:
            place, own, own_score = (self._here(movies, key) for key in ("place", "margin", "score"))
            is_within = f"{score.formula}-{own_score}<=SQRT(SUMSQ({margin.formula},{own}))"
            is_close = f'IF(OR({place}=1,{own}=""),1,--({is_within}))'
            flags = np.isin(movies.numbers - 1, content.ranking.contenders)
            close = desk.column(
                movies, "As good as the leader", Live(f'IF({place}="",0,{is_close})', flags), 0
            )
            formula = f"MAX(SUM({close.local})-1,0)"
        rivals = self._figure("how many rivals it has", formula, max(len(content.ranking.contenders) - 1, 0))
        others = desk.figure(
            "Ranking: those in words",
            counted(rivals, f"other {movies.noun.one}", f"other {movies.noun.many}"),
        )
        too_close = when(
            is_number(margin),
            joined("Too close to call: ", others, " could be as good as the leader."),
            "There are too few ratings to tell the leaders apart.",
        )
        said = when(
            exceeds(rivals, 0),
            too_close,
            when(exceeds(self.placed, 1), "The leader is clear of all the rest."),
        )
        return desk.figure("Ranking: the verdict", said)

    @cached_property
    def leaders(self) -> tuple[charts.Cells, charts.Cells, charts.Cells]:
        """What the charts show: labels, scores and margins."""
        content, movies = self._content, self._content.movies
        low, high = content.ratings.scale  # a bar that is not in use lies far off the axis
        bars = min(len(movies) + 1, self._shape.slots["movie"], MOST_LEADERS)
        table = self._desk.small_table(("label", "score", "margin", "number"), bars)
        codes, bar = (
            np.argsort(-self._by_score.value)[: min(bars, self.placed.value)],
            f"ROW()-ROW({table.header.local})",
        )
        keys, who = self._by_score.formula, Live(table["number"].here, codes)
        number = f'IF({bar}>{self.placed.formula},"",MATCH(LARGE({keys},{bar}),{keys},0))'
        name = charts.label(f"INDEX({self._all(movies, 'name')},{who.formula})")
        columns: dict[str, tuple[str, str, Any]] = {
            "label": (
                "Chart of the leaders",
                formulas.unless_empty(who.formula, name),
                charts.labels(movies.names[codes], bars),
            ),
            "number": ("No.", number, codes + 1),
        }
        for key, empty, nothing in (("score", "2*lowest-highest", 2 * low - high), ("margin", "0", 0)):
            values = np.pad(
                np.nan_to_num(self._values[movies][key][codes]),
                (0, bars - len(codes)),
                constant_values=nothing,
            )
            columns[key] = (
                key.capitalize(),
                f'IF({who.formula}="",{empty},N(INDEX({self._all(movies, key)},{who.formula})))',
                values,
            )
        self._desk.write(
            table,
            {
                key: Column(title, formula if self.passes else None, values)
                for key, (title, formula, values) in columns.items()
            },
        )
        labels, scores, margins = ((table[key], columns[key][2]) for key in ("label", "score", "margin"))
        return labels, scores, margins

    @cached_property
    def status(self) -> Live:
        """For fixed values: whether they still hold."""
        unchanged = self._content.settings_unchanged("harshness_damping", "fewest_to_recommend", "few_below")
        return stamp.status(self._desk, "The fixed ranking", self._is_unedited, unchanged)

    def figure(self, label: str, side: Side, key: str, who: Live) -> Live:
        return self._desk.figure(f"Ranking: {label}", self.of(side, key, who))

    def check(self) -> Check | None:
        if not self.passes:
            return None
        movies = self._content.movies
        differences = (
            f"({self.table[key].there}<>{self.of(movies, key, self.movies).formula})"
            for key in ("place", "name", "score")
        )
        formula = "+".join(differences).replace(self.passes.movie["name"].prefix, "")
        flags = self._desk.column(movies, "{Ranking} typed over", Live(formula, np.zeros(len(movies))), 0)
        remedy = f"A place, name or score on {{Ranking}} was typed over, moved or deleted. {UNDO}"
        return Check("No place was typed over", Live(f"SUM({flags.local})", 0), 0, remedy)

    def _area(self, side: Side, key: str) -> Area:
        assert self.passes
        return (self.passes.movie if side is self._content.movies else self.passes.critic)[key]

    def _here(self, side: Side, key: str) -> str:
        return self._area(side, key).here if self.passes else ""

    def _all(self, side: Side, key: str) -> str:
        return self._area(side, key).local if self.passes else ""

    def _figure(self, label: str, formula: str, value: float | str, is_array: bool = False) -> Live:
        return self._desk.figure(f"Ranking: {label}", Live(formula if self.passes else "", value, is_array))

    def _key(self, side: Side, title: str, whole: Live) -> Live:
        number = self._here(side, "number")
        key = formulas.sort_key(whole, number, self._shape.slots[side.key])
        if not self.passes:
            return Live("", key.value)
        column = self._desk.column(
            side, title, Live(f'IF({number}=0,"",{key.formula})', key.value), style=WHOLE
        )
        return Live(column.local, key.value)

    def _movie_key(self, title: str, steps: str, order: str) -> Live:
        movies = self._content.movies
        tier = f"({self._here(movies, 'placed')}+({self._here(movies, 'rated')}>0))"
        tiers = self._content.ranking.is_placed.astype(np.int64) + (movies.counts > 0)
        return self._key(movies, title, Live(f"{tier}*{_TIER}+{steps}", tiers * _TIER + self._steps[order]))

    @cached_property
    def _by_harshness(self) -> Live:
        content, critics = self._content, self._content.critics
        steps = score_steps(-content.ranking.harshness, content.ratings.scale)
        whole = f"({self._here(critics, 'rated')}>0)*{_TIER}+{self._here(critics, 'steps')}"
        return self._key(critics, "Sort key by harshness", Live(whole, (critics.counts > 0) * _TIER + steps))

    def _in_order(self, side: Side, keys: Live) -> Live:
        codes: Codes = np.argsort(-keys.value)
        if not self.passes:
            return Live("", codes)
        row = f"ROW()-ROW({self._desk.next_column(side).above.local})"
        formula = f'IF({row}>{side.key}_count,"",MATCH(LARGE({keys.formula},{row}),{keys.formula},0))'
        return Live(
            self._desk.column(side, "No. on each row of {Ranking}", Live(formula, codes + 1)).there, codes
        )

    def _kth(self, label: str, place: Live, fewest: int) -> Live:
        keys = self._by_score
        found = f"MATCH(LARGE({keys.formula},{place.formula}),{keys.formula},0)"
        formula = f'IF({self.placed.formula}<{fewest},"",{found})'
        return self._one(
            label, formula, np.argsort(-keys.value)[place.value - 1] if self.placed.value >= fewest else None
        )

    def _highest(
        self, label: str, allowed: str, is_allowed: Flags, steps: str, whole: Floats | Codes
    ) -> Live:
        """The first of those allowed with the most steps."""
        formula = f'IF(SUM({allowed})=0,"",MATCH(MAX({allowed}*{steps}),{allowed}*{steps},0))'
        return self._one(label, formula, np.argmax(is_allowed * whole) if is_allowed.any() else None)

    def _one(self, label: str, formula: str, code: np.intp | None) -> Live:
        number = self._figure(
            f"no. of {label}", formula, "" if code is None else int(code) + 1, is_array=True
        )
        return Live(number.formula, code)
