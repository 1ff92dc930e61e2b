"""The author's own averages, totals and counts, in columns or in rows: by label and by value."""

import warnings
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from gbe_excel.core.ratings import Flags, Floats
from gbe_excel.reading.headers import Heading, Role
from gbe_excel.reading.rules import Verdict
from gbe_excel.reading.sources.cells import Cells
from gbe_excel.reading.values.spelling import Kind, is_computed

REASONS = {
    Verdict.SKIP: "it holds averages, totals or counts",
    Verdict.ASK: "its label suggests an average, total or count",
}
_ENOUGH_TO_RULE_OUT_CHANCE = 8
_MANY_LINES = 40
_EDGE = 4


def find_summaries(
    cells: Cells, headings: Mapping[int, Heading], top: float, doubted: Sequence[int] = ()
) -> dict[int, Verdict]:
    """Of the columns that have a heading here, those that summarize the others (SKIP) or may (ASK).

    One without a telling label is looked for at the edges only. The `doubted` may be no ratings either.
    """
    suspects = {
        column: heading
        for column, heading in headings.items()
        if heading.role is Role.SUMMARY
        or _is_labelled(heading)
        or not 0 < column < len(cells.columns) - _EDGE
    }
    numbers = cells.numbers
    computed = is_computed(numbers).sum(axis=0)
    is_worked_out = (computed > 0) & (3 * computed >= np.count_nonzero(~np.isnan(numbers), axis=0))
    is_given: Flags = ~is_worked_out | (2 * is_worked_out.sum() > len(computed))
    is_given[[*doubted, *(column for column, heading in suspects.items() if _is_labelled(heading))]] = False

    verdicts = {}
    for column in sorted(suspects, reverse=True):
        others = is_given & (np.arange(len(is_given)) != column)
        if others.any():
            is_odd = bool(is_worked_out[column] and not computed[others].any())
            verdicts[column] = _verdict(cells, column, others, suspects[column], is_odd, top)
            is_given[column] &= verdicts[column] is Verdict.READ
        elif suspects[column].is_summary:
            verdicts[column] = Verdict.SKIP

    # Max is a person, unless he holds the maximum of every line and stands beside another summary.
    names = [column for column in verdicts if suspects[column].may_be_name]
    extremes = {column for column in names if _is_extreme(numbers, column, is_given)}
    skipped = {column for column, verdict in verdicts.items() if verdict is Verdict.SKIP}
    for column in extremes:
        if extremes & {column - 1, column + 1} and is_given.sum() > 4:
            verdicts[column] = Verdict.SKIP
        elif (skipped | extremes) & {column - 1, column + 1}:
            verdicts[column] = Verdict.ASK
    return {column: verdict for column, verdict in verdicts.items() if verdict is not Verdict.READ}


def find_proven_summaries(cells: Cells, labelled: Sequence[int]) -> list[int]:
    """Of the `labelled` columns, those that agree with the ratings beside them too often for chance."""
    numbers = cells.numbers
    counts = np.count_nonzero(~np.isnan(numbers), axis=0)
    is_suspect = np.isin(np.arange(len(counts)), labelled)
    is_proven = np.zeros(len(counts), bool)
    # The second round allows for a movie that is called Average among those summed up.
    for is_left_out in (is_suspect, is_proven):
        for column in labelled:
            others = ~is_left_out & (np.arange(len(counts)) != column)
            if others.any() and counts[column] >= max(2, min(3, len(numbers))):
                is_proven[column] |= bool(_matches(numbers, column, others, 0.05))
    return [column for column in labelled if is_proven[column]]


def _is_labelled(heading: Heading) -> bool:
    return heading.is_summary or heading.says(Role.RATING)


def _is_extreme(numbers: Floats, column: int, is_given: Flags) -> bool:
    extremes = (pick.reduce(numbers[:, is_given], axis=1, initial=np.nan) for pick in (np.fmax, np.fmin))
    return any(np.array_equal(numbers[:, column], extreme) for extreme in extremes)


def _verdict(cells: Cells, column: int, others: Flags, heading: Heading, is_odd: bool, top: float) -> Verdict:
    values = cells.numbers[:, column]
    given = values[~np.isnan(values)]
    is_broken = (cells.kinds[:, column] >= Kind.LARGE).any()
    looks_given = len(given) and not (
        is_broken or (given * 2 % 1).any() or (given > top).any() or given.min() < -1
    )
    steps = (0.5, 1) if _is_labelled(heading) or len(given) > 2 else (0.5,)
    is_finer = is_odd or any(
        (given % step).any() and not (cells.numbers[:, others] % step > 0).any() for step in steps
    )
    if _is_labelled(heading):
        # A figure shown without decimals may have been rounded that far.
        tolerance = 0.05 if (given % 1).any() else 0.5
        is_among_words = np.isnan(cells.numbers[:, others]).all()
        if not looks_given or is_finer or is_among_words or "rank" in heading.words:
            return Verdict.SKIP
        return Verdict.SKIP if _matches(cells.numbers, column, others, tolerance) else Verdict.ASK
    if is_odd and (heading.role is Role.SUMMARY or not heading.words):
        return Verdict.SKIP
    if not len(given) or others.sum() < 2 or (looks_given and others.sum() > _MANY_LINES):
        return Verdict.READ

    # Without a label, agreement with the other lines must be more than chance.
    is_telling = len(given) >= _ENOUGH_TO_RULE_OUT_CHANCE and len(set(given.tolist())) > 2
    is_beyond = len(given) > 1 and bool((given > top).mean() > 0.5)
    evidence = {"average": is_finer, "total": is_beyond, "count": is_telling or is_beyond, "median": False}
    if any(evidence.values()) and any(map(evidence.get, _matches(cells.numbers, column, others, 0.05))):
        return Verdict.SKIP
    return Verdict.READ


def _matches(numbers: Floats, column: int, others: Flags, tolerance: float) -> list[str]:
    """The statistics of the other columns that this one agrees with, nine times in ten."""
    values, found = numbers[:, column], []
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        for name, statistic in _statistics(numbers[:, others]):
            gaps = np.abs(values - statistic)
            gaps = gaps[~np.isnan(gaps)]
            if len(gaps) and (gaps <= (tolerance if name == "average" else 0) + 1e-9).mean() >= 0.9:
                found.append(name)
    return found


def _statistics(numbers: Floats) -> Iterator[tuple[str, Floats]]:
    # The author may or may not have counted a 0 that means "not seen".
    for given in (numbers, np.where(numbers > 0, numbers, np.nan)) if (numbers <= 0).any() else (numbers,):
        count = np.count_nonzero(~np.isnan(given), axis=1).astype(float)
        yield "average", np.nanmean(given, axis=1)
        yield "total", np.nansum(given, axis=1)
        yield "count", count
        yield "count", given.shape[1] - count
        if given.shape[1] <= _MANY_LINES:
            yield "median", np.nanmedian(given, axis=1)
