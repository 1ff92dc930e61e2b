"""The pair chosen on Explain: the look-ups behind it, and the steps that Explain and Summary both quote."""

from dataclasses import dataclass

import numpy as np

from gbe_excel.workbook import formulas
from gbe_excel.workbook.addresses import Area
from gbe_excel.workbook.content import Side
from gbe_excel.workbook.desk import TEXT, Check, Desk
from gbe_excel.workbook.live import Live, is_number, joined, when
from gbe_excel.workbook.shapes.shape import UNDO, Shape

STEPS = ("mu", "b_u", "b_i", "taste", "raw", "estimate", "range", "rating")
TASTE_STEPS = ("taste", "range")
ALPHABETICAL = range(41, 2_001)  # fewer names are found at a glance, and more are typed


@dataclass(frozen=True)
class Chosen:
    """The chosen critic, or the chosen movie. Its figures are empty text when no such name exists."""

    side: Side
    code: int
    name: Live
    place: Live  # among the rows of Biases
    number: Live
    rated: Live
    average: Live


class Example:
    def __init__(self, shape: Shape, desk: Desk) -> None:
        self._shape, self._desk, content = shape, desk, shape.content
        keys = [key for key in STEPS if content.taste_model or key not in TASTE_STEPS]
        self.cells = {key: Area(content.title("explain"), 9 + down, 1) for down, key in enumerate(keys)}
        self.critic, self.movie = map(self._chosen, content.sides, content.example)
        both = f"COUNT({self.critic.place.formula},{self.movie.place.formula})=2"
        self.is_found = Live(
            desk.figure("Explain: both names exist", Live(f"IF({both},1,0)", 1)).formula, True
        )

        (critic, movie), at = content.example, {key: cell.local for key, cell in self.cells.items()}
        raw = float(content.model.estimate(np.array([critic]), np.array([movie]))[0])
        rating = content.ratings.grid(critic, critic + 1)[0, movie]
        found = shape.rating_at(self.critic.number.formula, self.movie.number.formula, '"not rated"')
        self.steps = {
            "mu": Live("mu", content.ratings.mean),
            "b_u": Live(f"INDEX(b_u,{self.critic.place.formula})", content.critics.bias[critic]),
            "b_i": Live(f"INDEX(b_i,{self.movie.place.formula})", content.movies.bias[movie]),
            "raw": Live(formulas.raw_estimate(at["b_u"], at["b_i"], at["mu"]), raw),
            "estimate": Live(formulas.limited(at["raw"]), float(np.clip(raw, *content.ratings.scale))),
            "rating": Live(found, "not rated" if np.isnan(rating) else rating),
        }
        self.is_rated = is_number(self.step("rating"))
        raw_step, estimate = self.step("raw"), self.step("estimate")
        self.is_limited = Live(
            formulas.is_limited(raw_step.formula, estimate.formula), round(raw - estimate.value, 10) != 0
        )
        self.limit = self.text("limit", when(self.is_limited, joined(", limited to ", estimate)))

    def step(self, key: str) -> Live:
        return Live(self.cells[key].ref, self.steps[key].value)

    def text(self, label: str, wording: Live) -> Live:
        """A piece of a sentence, so that the sentence's own formula stays short."""
        return self._desk.figure(f"Explain, in words: {label}", when(self.is_found, wording))

    def choices(self, side: Side) -> Area:
        """The list for a cell that takes a name."""
        names = self._shape.biases[side.key]["name"]
        if len(side) not in ALPHABETICAL:
            return names
        folded, cells = [name.casefold() for name in side.names], names.cells_down
        order = sorted(range(len(side)), key=folded.__getitem__)
        listed = [names.prefix + cells[code] for code in (*order, *range(len(side), names.height))]
        return self._desk.own_cells(side, "A to Z", listed, side.names[order], style=TEXT)

    def check(self) -> Check:
        again = formulas.estimate(self.steps["b_u"].formula, self.steps["b_i"].formula)
        estimate = self.step("estimate")
        return Check(
            "{Explain} gives the same estimate",
            when(self.is_found, estimate, Live("0", 0)),
            when(self.is_found, Live(again, self.steps["estimate"].value), Live("0", 0)),
            f"A step on {{Explain}} was typed over. {UNDO}",
        )

    def _chosen(self, side: Side, code: int) -> Chosen:
        desk, key, name = self._desk, side.key, Live(f"chosen_{side.key}", side.names[code])
        label = f"Explain: the {{{key}}}'s"
        found = Live(formulas.place_among(f"{key}s", name.formula), code + 1, is_array=True)
        place = desk.figure(f"{label} place on {{Biases}}", found)
        table = self._shape.biases[key]
        figures = (
            desk.figure(
                f"{label} {column}",
                Live(
                    formulas.unless_empty(place.formula, f"INDEX({table[column].ref},{place.formula})"),
                    values[code],
                ),
            )
            for column, values in (
                ("number", side.numbers),
                ("rated", side.counts),
                ("average", side.averages),
            )
        )
        return Chosen(side, code, name, place, *figures)
