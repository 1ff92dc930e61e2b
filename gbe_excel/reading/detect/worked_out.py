"""The author's own averages, totals, counts and spreads, in columns or (flipped) in rows."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from gbe_excel.core.ratings import Flags, Floats
from gbe_excel.reading.detect.headings import Heading, Topic
from gbe_excel.reading.sources.cells import Cells
from gbe_excel.reading.values.spelling import Kind, is_computed
from gbe_excel.reading.vocabulary import OWN_WORDS, RATING_WORDS

WORKED_OUT = "it was worked out from the ratings"
_STEPS = (1, 0.5, 0.05)  # that people rate in; anything finer is arithmetic
_ENOUGH_TO_RULE_OUT_CHANCE = 8
_MANY_LINES, _FEW_CELLS = 40, 20_000
_ODD, _UNLIKELY, _RULED_OUT = 1e-2, 1e-3, 1e-6
_MOST_WEIGHTS = 12
_EDGE = 4
_MOST_SUSPECTS = 60
_HAPPEN_BY_CHANCE = {"median", "highest", "lowest", "range", "rounded average"}


class Finding(NamedTuple):
    """Why a line may hold no ratings. One that is not sure becomes a question."""

    why: str
    is_sure: bool = True
    by_values: bool = True  # rather than by its label alone


class Lines:
    """The columns of `cells`, and how each differs from most of them."""

    def __init__(self, cells: Cells, top: float) -> None:
        self.cells = cells
        kinds, numbers = cells.kinds, cells.lexicon.number
        with np.errstate(all="ignore"):
            grades = sum(np.abs(numbers / step - np.round(numbers / step)) > 1e-6 for step in _STEPS)
        self.grades = np.asarray(grades, np.uint8)[cells.codes].max(axis=0)
        counts = np.count_nonzero(kinds > Kind.UNRATED, axis=0)
        beyond = np.count_nonzero(((numbers > top) | (numbers < -1))[cells.codes] & (kinds > Kind.UNRATED), 0)
        usual = np.sort(self.grades[counts > 0])[: (np.count_nonzero(counts) + 1) // 2].max(initial=0)
        self.is_finer: Flags = self.grades > usual
        self.is_computed: Flags = self.is_finer & (self.grades == len(_STEPS)) & (counts > 1)
        self.is_beyond: Flags = (2 * beyond > counts) & (counts > 1)
        self.is_odd: Flags = self.is_finer | self.is_beyond

    def worked_out(
        self, label: Callable[[int], Heading], looked_at: Iterable[int], doubted: Iterable[int] = ()
    ) -> dict[int, Finding]:
        """Of those `looked_at`, the lines that summarize the others, or may. No `doubted` one is summed."""
        size = len(self.grades)
        labels = {
            line: label(line)
            for line in looked_at
            if _is_labelled(label(line))
            or label(line).topic is Topic.SUMMARY
            or self.is_computed[line]
            or size <= _MANY_LINES
            or (line >= size - 2 * _EDGE and self.cells.codes.size <= _FEW_CELLS)
            or (self.is_odd[line] and not 0 < line < size - _EDGE)
        }
        is_given = ~self.is_computed
        is_given[[*doubted, *(line for line in labels if _is_labelled(labels[line]))]] = False
        if not is_given.any():
            return {line: Finding(WORKED_OUT, by_values=False) for line in labels if labels[line].is_summary}

        found: dict[int, Finding] = {}
        # One summary hides another until it is left out.
        for _ in range(2):
            before = len(found)
            for line in sorted(labels, reverse=True)[:_MOST_SUSPECTS]:
                if line in found and found[line].is_sure:
                    continue
                follows = line - 1 in found or line - 2 in found
                if finding := self._judge(line, labels, is_given, follows=follows):
                    found[line], is_given[line] = finding, False
            if len(found) == before:
                break
        return found

    def _judge(
        self, line: int, labels: Mapping[int, Heading], is_given: Flags, *, follows: bool
    ) -> Finding | None:
        """`follows` says that a summary stands just before the line."""
        label, values = labels[line], self.cells.numbers[:, line]
        others = is_given & (np.arange(len(is_given)) != line)
        given = values[~np.isnan(values)]
        is_edge = not 0 < line < len(is_given) - _EDGE
        is_telling = len(given) >= _ENOUGH_TO_RULE_OUT_CHANCE and len(set(given.tolist())) > 2
        is_odd = self.is_beyond[line] or (self.is_finer[line] and len(given) > 3 - self.grades[line])
        is_varied = len(set(given.tolist())) > 1 or (given == others.sum()).all()  # as a count may not be
        if not (_is_labelled(label) or label.may_be_name or is_odd or follows or (is_edge and is_varied)):
            return None
        # A summary has a figure wherever there are ratings, unless it was left unfinished at an edge.
        is_gappy = 2 * len(given) < np.isfinite(self.cells.numbers[:, others]).any(axis=1).sum()
        if is_gappy and not (is_edge and (_is_labelled(label) or not label.words)):
            return None
        # A line that only seems odd may be among those summed up, and so may a movie that is called Mean.
        bases = others, others & ~self.is_odd, (others | ~self.is_odd) & (np.arange(len(others)) < line)
        distinct = {base.tobytes(): base for base in bases[: 2 + _is_labelled(label)]}.values()
        equals = next(filter(None, (self._statistics_equal_to(line, base) for base in distinct)), {})
        said = f"{WORKED_OUT}, as their {next(iter(equals))}" if equals else WORKED_OUT

        if _is_labelled(label):
            is_broken = not len(given) or (self.cells.kinds[:, line] >= Kind.LARGE).any()
            is_unlike = (
                self.is_odd[line] or given.min(initial=0) < 0 or np.isnan(self.cells.numbers[:, others]).all()
            )
            is_no_title = "rank" in label.words or (label.is_summary and label.words & RATING_WORDS)
            if equals or is_unlike or is_broken or is_no_title:
                return Finding(said, by_values=bool(equals and len(given) > 2))
            return Finding("its label suggests an average, total or count", False, False)
        if label.may_be_name and ("highest" if "max" in label.words else "lowest") in equals:
            beside = [labels.get(other, Heading()) for other in (line - 1, line + 1)]
            if any(other.says(Topic.SUMMARY) for other in beside):
                is_sure = len(values) == len(given) > 3 < others.sum() and any(
                    other.may_be_name for other in beside
                )
                return Finding(said, is_sure, False)
        if set(equals) - _HAPPEN_BY_CHANCE and others.sum() > 1 and (is_odd or is_telling):
            return Finding(said)
        if is_odd and len(given) > 2 and self._is_subtotal(line, others):
            return Finding(f"{WORKED_OUT}, from those just before it", len(given) > 3)
        if is_odd and self._is_weighted(line, others):
            return Finding(f"{WORKED_OUT}, as a weighted sum of those before it")
        chance = min(equals.values(), default=1)
        may_be_agreed = equals.get("rounded average", 1) < _ODD and line == len(is_given) - 1
        if (others.sum() > 2 and chance < _UNLIKELY) or (others.sum() > 1 and may_be_agreed):
            # The two worst entries may get the same marks, and each then equals the lowest of the rest.
            has_twin = (self.cells.codes[:, others] == self.cells.codes[:, [line]]).all(axis=0).any()
            is_plain = bool(others.sum() > 2 and np.ptp(given) > 0 and not has_twin)
            return Finding(said, chance < _RULED_OUT and is_plain)
        if follows and set(equals) - {"rounded average"} and len(given) == len(values) > 2:
            return Finding(said, False)
        if self.is_computed[line] and 2 * is_computed(given).sum() > len(given):
            # Someone in the midst of the others may just be fond of decimals.
            is_apart = is_edge or label.topic is Topic.SUMMARY or self.is_computed.sum() > 2
            return Finding(WORKED_OUT, (len(given) > 2 and bool(is_apart)) or not label.words)
        if label.topic is Topic.SUMMARY and self.is_finer[line] and self.grades[line] > 1:
            return Finding("its label and its decimals suggest a weighted average", False)
        return None

    def _statistics_equal_to(self, line: int, others: Flags) -> dict[str, float]:
        """Nine times in ten, to within the decimals shown; each with the chance that ratings would be."""
        values, theirs, found = self.cells.numbers[:, line], self.cells.numbers[:, others], {}
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            for name, statistic, tolerance in _statistics(theirs) if others.any() else ():
                gaps = np.abs(values - statistic)
                # A figure where there is nothing to sum up tells against it, unless it is 0.
                is_equal = gaps[~np.isnan(gaps) | (np.nan_to_num(values) != 0)] <= tolerance + 1e-9
                if len(is_equal) and is_equal.mean() >= 0.9 and np.nan_to_num(statistic).any():
                    hits = (np.abs(theirs - statistic[:, None]) <= tolerance).sum(axis=1)
                    chances = np.maximum(hits, 1) / np.isfinite(theirs).sum(axis=1)
                    is_whole = is_equal.all() and len(is_equal) == np.isfinite(statistic).sum() > 4
                    found[name] = chances[~np.isnan(gaps)].prod() if is_whole else 1
        return found

    def _is_subtotal(self, line: int, others: Flags) -> bool:
        """The average or total of the last few lines before it, however many those are."""
        values = self.cells.numbers[:, [line]]
        before = self.cells.numbers[:, np.flatnonzero(others[:line])[::-1][:_MANY_LINES]]
        totals, counts = np.nancumsum(before, axis=1), np.isfinite(before).cumsum(axis=1)
        gaps = (np.abs(values - figure)[:, 1:] for figure in (totals, totals / np.maximum(counts, 1)))
        return any(((gap < 0.051) | np.isnan(gap)).all(axis=0).any() for gap in gaps)

    def _is_weighted(self, line: int, others: Flags) -> bool:
        """A weighted sum fits the lines before it, in more places than it has weights."""
        before = np.flatnonzero(others[:line])[::-1][:_MOST_WEIGHTS]
        for count in range(2, len(before) + 1):
            numbers = self.cells.numbers[:, [line, *before[:count]]]
            numbers = np.unique(numbers[np.isfinite(numbers).all(axis=1)], axis=0)
            if len(numbers) < count + 2:
                break
            weights = np.linalg.lstsq(numbers[:, 1:], numbers[:, 0])[0]
            if np.abs(numbers[:, 1:] @ weights - numbers[:, 0]).max() < 0.006 and weights.min() > 0:
                return True
        return False


def summed_run(figure: Floats, lines: Floats) -> range | None:
    """The lines whose average or total the figure is: all of them, or all but a few at the ends."""
    size, lines, figure = lines.shape[1], lines[np.isfinite(figure)], figure[np.isfinite(figure)]
    runs = (range(start, size - cut) for start in range(_EDGE) for cut in range(_EDGE - 1))
    for run in sorted(runs, key=len, reverse=True) if len(set(figure.tolist())) > 3 else ():
        total, count = np.nansum(lines[:, run], axis=1), np.isfinite(lines[:, run]).sum(axis=1)
        share = max(np.mean(np.abs(figure - x) < 0.051) for x in (total, total / np.maximum(count, 1)))
        if len(run) > 1 and share >= (0.9 if len(run) < size else 0.5):
            return run
    return None


def _is_labelled(label: Heading) -> bool:
    return label.is_summary or (label.says(Topic.RATING) and not label.words & OWN_WORDS)


def _statistics(numbers: Floats) -> Iterator[tuple[str, Floats, float]]:
    # The author may or may not have counted a 0 that means "not seen".
    for given in (numbers, np.where(numbers > 0, numbers, np.nan)) if (numbers <= 0).any() else (numbers,):
        count = np.count_nonzero(~np.isnan(given), axis=1).astype(float)
        total = np.nansum(given, axis=1)
        squares = np.nansum((given - (total / count)[:, None]) ** 2, axis=1)
        highest, lowest = np.fmax.reduce(given, axis=1), np.fmin.reduce(given, axis=1)
        yield "average", total / count, 0.05
        yield "total", total, 0
        yield from (("count", counted, 0) for counted in (count, given.shape[1] - count))
        for variance in (squares / count, squares / (count - 1)):
            yield "standard deviation", np.sqrt(variance), 0.05
            yield "variance", variance, 0.05
        yield from (("highest", highest, 0), ("lowest", lowest, 0), ("range", highest - lowest, 0))
        ordered, rows, last = np.sort(given, axis=1), np.arange(len(given)), count.astype(int) - 1
        yield "median", (ordered[rows, last // 2] + ordered[rows, (last + 1) // 2]) / 2, 0
        yield "rounded average", total / count, 0.5
        for score in (-total, -total / count):
            if 2 * len(set(score.tolist())) > len(score):
                yield "ranking", 1.0 + np.sort(score).searchsorted(score - 1e-9), 0
