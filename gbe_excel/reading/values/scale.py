"""The scale: what the table states, or else 1 to 5, unless the ratings as a whole plainly use another."""

import math
import re
from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gbe_excel.core.ratings import Codes, Flags, Floats, Scale
from gbe_excel.errors import Choice, Problem
from gbe_excel.reading.values.numbers import Spellings, missing_choice
from gbe_excel.reading.values.spelling import Kind, is_computed
from gbe_excel.reading.wording import counted, listed

_PLAIN_SHARE = 0.15
_PLENTY = 100  # ratings, among which the top of the scale would surely have been given
_RANGE = re.compile(r"(?<![\w.-])([01]) ?(?:-|–|to|bis|à|a|\.\.) ?(\d\d?|100)(?![\w.-]*\d)")
_ENDS = re.compile(r"\b([01]) ?(?:=|being|is)\D+(\d\d?) ?(?:=|being|is)(?!.*\d ?=)")
_OUT_OF = re.compile(r"(?:out of|(?:^|[ (\[])/|\bsur|\bmax\.?) ?(\d\d?|100)\b")


class Judged(NamedTuple):
    scale: Scale
    question: Problem | None = None
    asked: tuple[float, ...] = ()


def stated_in(headers: list[str]) -> tuple[float | None, float]:
    """The ends that most headers give, as in "Dune (1-4)" or "Score out of 20"; None and 0 if they don't."""
    found: Counter[tuple[float | None, float]] = Counter()
    for header in (header[:500].lower() for header in headers[:50]):
        if match := _RANGE.search(header) or _ENDS.search(header):
            found[float(match[1]), float(match[2])] += 1
        elif match := _OUT_OF.search(header):
            found[None, float(match[1])] += 1
    ends, count = found.most_common(1)[0] if found else ((None, 0), 0)
    return ends if 2 * count > len(headers[:50]) and ends[1] > 1 else (None, 0)


class ScaleEvidence:
    """`owners` give each cell's critic and movie, as codes that broadcast to the cells."""

    def __init__(self, said: Spellings, owners: list[Codes], parts: int, *, is_own: bool) -> None:
        self.said, self.owners, self.parts, self.is_own = said, owners, parts, is_own
        self.total = self.uses(~np.isnan(said.numbers))
        self.distinct = np.array(sorted(set(said.numbers[~np.isnan(said.numbers)].tolist())))

    @cached_property
    def numbers(self) -> Floats:
        return self.said.cell_numbers()

    def uses(self, chosen: Flags) -> int:
        return int(self.said.counts[chosen].sum())

    def are_widespread(self, above: float, up_to: float) -> bool:
        """Not a few slips, and not one critic's or one movie's alone."""
        count = self.uses((self.said.numbers > above) & (self.said.numbers <= up_to))
        total = self.total - self.uses(self.said.numbers == 0)  # which may stand for blanks
        if count == total or count < max(3, min(_PLAIN_SHARE * total, 30 + total / 50)):
            return count == total > 0
        cells = (self.numbers > above) & (self.numbers <= up_to)
        return all(
            np.ptp(owner) == 0 or np.ptp(np.broadcast_to(owner, cells.shape)[cells]) > 0
            for owner in self.owners
        )

    def _tops(self) -> list[float]:
        """The plausible highest ratings, the likeliest first."""
        out_of = self.said.out_of
        for top in sorted(set(out_of[out_of > 0].tolist())):
            if 3 * self.uses(out_of == top) >= self.total:
                return [top]
        for floor, usual, lesser in ((10, 100, 20), (5, 10, 7)):
            steps = self.distinct[(self.distinct > floor) & (self.distinct <= usual)]
            is_gapless = len(steps) > 1 + (floor > 5) or not (self.distinct[self.distinct > 0] <= floor).any()
            if len(steps) and (is_gapless or steps[0] <= 1.2 * floor) and self.are_widespread(floor, usual):
                highest = math.ceil(steps[-1])
                if highest > lesser:
                    return [usual]
                is_reached = self.total >= _PLENTY and (is_gapless or len(steps) > 1)
                is_reached |= highest == 20 and self.total >= _PLENTY / 5
                if is_reached and highest in (*steps, lesser):
                    return [highest]
                return [highest if highest in (6, 12) else lesser, usual]
        high_marks = self.uses((self.said.numbers > 5) & (self.said.numbers <= 10))
        if 3 < self.total <= 3 * high_marks < 30:  # too few to tell generosity from another scale
            return [10, 5]
        return [1] if len(self.distinct) > 2 and 0 <= self.distinct[0] < self.distinct[-1] <= 1 else [5]

    def choice(self, label: str, scale: Scale, **more: tuple[str, ...]) -> Choice:
        ends = (float(scale.low * self.parts), float(scale.high * self.parts))
        return Choice(label.format(scale), {**more, "scale": ends})

    def judge(self, stated_low: float | None, stated_top: float) -> Judged:
        fits = stated_top and not self.are_widespread(stated_top, math.inf)
        stated_low, tops = (stated_low, [stated_top]) if fits else (None, self._tops())
        within = self.distinct[(self.distinct > 0) & (self.distinct <= tops[0])]
        low = stated_low if stated_low is not None else 0 if tops[0] in (1, 100) else 1
        if len(within) > 1 and (within[within >= 1] % 1).any() and within[0] < low:
            low = 0.5 if within[0] >= 0.5 and not (within * 2 % 1).any() else 0.0
        scale = Scale(low, tops[0])
        if self._is_signed():
            return Judged(Scale(self.distinct[0], max(self.distinct[-1], -self.distinct[0])))
        if doubt := self._unlike_ratings(scale, is_stated=bool(fits)):
            return self._ask_whether_ratings(doubt, tops[0])

        codes = [code for code in (0.0, -1.0) if code in self.distinct]
        if self.total >= _PLENTY and self.distinct.tolist() == [0, 1, 2]:  # nobody rates from 1 to 2
            return Judged(Scale(0, 2))
        if stated_low == 0 or (stated_low is None and 0 in codes and self._are_zeros_in_step(scale)):
            low, scale = (0, Scale(0, scale.high)) if 0 in codes else (low, scale)
            codes = [code for code in codes if code]
        if not codes and len(tops) == 1:
            return Judged(scale)
        return self._question(codes, [Scale(low, top) for top in tops], within)

    def _is_signed(self) -> bool:
        """As from -2 to 2, or a judge's marks for execution: every whole step, and few others."""
        low, high = self.distinct[[0, -1]] if self.total else (0, 0)
        is_plain = low == -high or (
            low < -2 and len(self.said.area.columns) == 1 and self.total >= 3 * _PLENTY
        )
        is_small = -10 <= low < -1 and 1 < high <= 10 and not (self.distinct * 4 % 1).any()
        return bool(is_plain and is_small and np.isin(np.arange(low, high + 1), self.distinct).all())

    def _ask_whether_ratings(self, doubt: str, top: float) -> Judged:
        """A scale is offered only if it holds the numbers."""
        reach = math.ceil(-self.distinct[self.distinct > -99].min(initial=0))
        within = np.where(self.said.numbers < 99, self.said.numbers, 0)
        tops = reach, top, 10, min(100, math.ceil(np.fmax.reduce(within)))
        holding = (x for x in tops if x > 1 and self.uses(within > x) < min(3, _PLAIN_SHARE * self.total))
        scale = Scale(-reach, next(holding, 100))
        is_coded = 99 in self.distinct and scale.high < 99
        label = "They are ratings, from {}" + ', and 99 means "not rated"' * is_coded
        choice = self.choice(label, scale, **{"missing": ("99",)} if is_coded else {})
        fits = 20 * self.uses(np.abs(self.said.numbers) > 100) < self.total
        hint = "" if fits else "If so, give their scale with --scale LOW HIGH."
        question = Problem(f"{doubt} Are these really the ratings?", choices=(choice,) * fits, hint=hint)
        return Judged(scale, question, tuple(self.distinct.tolist()))

    def _are_zeros_in_step(self, scale: Scale) -> bool:
        """On a fine scale, the other low marks lead one to expect them."""
        labelled = set(self.said.numbers[self.said.kinds == Kind.SPELLED].tolist())
        if labelled == {0, self.distinct[-1]} < set(self.distinct.tolist()):  # a form labels the two ends
            return True
        zeros = self.uses(self.said.numbers == 0)
        low_marks = self.uses((self.said.numbers > 0) & (self.said.numbers <= scale.high / 10))
        if scale.low == 0:  # where the bottom is in real use, marks pile up at the end of the slider
            return zeros <= max(self.total / 200, low_marks * (5 if low_marks > 20 + self.total / 30 else 1))
        # In a list, what was not rated has no row. Where the low marks are in use, a rare 0 is one of them.
        is_list = len(self.said.area.columns) == 1 and np.ptp(self.owners[0]) > 0
        is_fine = scale.high >= 10 or (self.distinct % 1).any()
        lowest_fifth = self.uses((self.said.numbers > 0) & (self.said.numbers <= scale.high / 5))
        if is_list and is_fine and max(3, 2 * zeros) <= lowest_fifth and 20 * zeros <= self.total:
            return True
        # Blanks show that "not rated" has a spelling of its own. Without them, 0 would be far more common.
        has_blanks = np.isnan(self.numbers).sum() > zeros
        is_expected = 0 < zeros <= (1 + has_blanks) * low_marks >= (10 if has_blanks else 30)
        if not (is_expected and (scale.high >= 10 or scale.low == 0.5)):
            return scale.high >= 10 and 0 < zeros <= self.total / 1000
        critics = np.broadcast_to(self.owners[0], self.numbers.shape)[self.numbers == 0]
        return bool(2 * np.bincount(critics).max() < zeros)  # rather than one person's habit

    def _unlike_ratings(self, scale: Scale, *, is_stated: bool) -> str:
        """Why the numbers as a whole do not look like people rating things."""
        if (self.distinct < 0).sum() > 1 and self.are_widespread(-math.inf, -1e-9):
            return f"The numbers run from {self.distinct[0]:g} to {self.distinct[-1]:g}, as differences do."
        if is_stated or self.parts > 1:
            return ""
        if 3 * self.uses(is_computed(self.said.numbers)) > max(3, self.total) and not self.said.out_of.any():
            return "Many numbers have several decimals, as averages, estimates and measurements do."
        under_ten, given = (self.uses((self.said.numbers > 0) & (self.said.numbers < x)) for x in (10, 101))
        if scale.high == 100 and given > _PLENTY / 2 and under_ten > 0.9 * given:
            return "Nearly all numbers are under 10 out of 100, as shares and counts are."
        is_one_critic = np.ptp(self.owners[0]) == 0 and not self.is_own
        if is_one_critic and 2 * self.uses(self.said.numbers * 4 % 1 > 0) > self.total > 5:
            return "By their decimals, these may be averages of many votes rather than one person's ratings."
        if 1 < len(self.said.area.columns) < 50 and len(self.said.area) >= 20 and len(self.distinct) > 15:
            full = self.numbers[:, np.isfinite(self.numbers).sum(axis=0) >= 15]
            lows, highs = np.fmin.reduce(full), np.fmax.reduce(full)
            if (
                len(lows)
                and lows.max() > highs.min()
                and 2 * self.uses(self.said.numbers % 1 > 0) > self.total
            ):
                return "The columns cover ranges that do not even overlap, as different measures do."
        for owner in self.owners if scale.high == 100 and not self.said.out_of.any() else ():
            codes = np.broadcast_to(owner, self.numbers.shape)
            small, large = (
                np.bincount(codes[chosen], minlength=owner.max() + 1)
                for chosen in ((self.numbers > 0) & (self.numbers <= 10), self.numbers > 10)
            )
            if self.total < 20 * _PLENTY and ((small > 2) & (large == 0)).any():
                cell = np.argwhere(codes == ((small > 2) & (large == 0)).argmax())[-1]
                where = self.said.area.address(*cell)
                return f"Most numbers are out of 100, but those in line with {where} may be out of 10."
        return ""

    def _question(self, codes: list[float], scales: list[Scale], within: Floats) -> Judged:
        """0 and -1 are how many people write "not seen", and how others write "terrible"."""
        highest = within.max(initial=0)
        texts = tuple(f"{code:g}" for code in codes)
        sentences, choices = [], []
        if codes:
            is_code = np.isin(self.said.numbers, codes)
            cells, count = self.said.addresses(is_code), self.uses(is_code)
            sentences.append(
                f'Does {" or ".join(texts)} mean "not rated", or is it the lowest rating? '
                f"It stands in {counted(count, 'cell')}: {listed(cells, count)}."
            )
        if len(scales) > 1:
            sentences.append(f"The highest rating is {highest:g}. What are the ratings out of?")
        for scale in scales:
            ending = ", and the scale is {}" if len(scales) > 1 else ""
            unseen = missing_choice(*texts)
            if not codes:
                choices.append(self.choice("The scale is {}", scale))
                continue
            choices.append(self.choice(unseen.label + ending, scale, missing=texts) if ending else unseen)
            top = highest if self.total >= _PLENTY and highest in (1, 2, 3, 4) else scale.high
            if len(codes) > 1:
                choices.append(
                    self.choice('-1 means "not rated"; the scale is {}', Scale(0, top), missing=("-1",))
                )
            choices.append(
                self.choice(f"{min(codes):g} is the lowest rating{ending}", Scale(min(codes), top))
            )
        if len(scales) > 1 and highest == 6 and not codes:
            choices.append(missing_choice("6"))
        problem = Problem(" ".join(sentences), cells if codes else (), tuple(choices))
        return Judged(scales[0], problem, tuple(codes))
