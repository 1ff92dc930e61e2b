"""Which rows of a grid are no critic or, where the grid is transposed, no movie."""

import re
from functools import cache

import numpy as np

from gbe_excel.reading.detect.headings import Heading, heading, words_of
from gbe_excel.reading.detect.profile import Column
from gbe_excel.reading.detect.table import IGNORED, Table
from gbe_excel.reading.detect.worked_out import Finding, Lines
from gbe_excel.reading.sources.cells import Cells
from gbe_excel.reading.values.spelling import Kind, is_rating
from gbe_excel.reading.vocabulary import ROW_DETAIL_WORDS

UNUSED = Finding("it has neither a name nor ratings")
_ROWS_AT_EACH_END = 60
_MOST_CELLS = 100_000
_SECTION = re.compile(
    r"((season|round|group|class|section|week|month|year) (\d+[a-z]?|[a-z])|20(1[3-9]|[23]\d))( \w+s)?:?",
    re.IGNORECASE,
)


def row_name(table: Table, named_by: list[Column], row: int) -> str:
    return " ".join(table.body.text(row, column.position) for column in named_by).strip()


def _as_guide(name: str, area: Cells, row: int, rated: list[Column]) -> Finding | None:
    """A first or last row may be there for those who fill the sheet in."""
    marks = area.take([row]).numbers[0]
    if name.isdigit() and marks.tolist() == [column.position + 1 for column in rated]:
        return Finding("it only numbers the columns", False, False)
    if words_of(name[:20])[:1] == ["example"]:
        return Finding("it is called an example", False, False)
    if marks[0] >= 10 and np.ptp(marks) == 0 and (area.codes == area.codes[row]).all(axis=1).sum() == 1:
        return Finding("it has one figure throughout, as a maximum or a pass mark does", False, False)
    return None


def judge_rows(table: Table, named_by: list[Column], rated: list[Column], top: float) -> dict[int, Finding]:
    """A finding for each row, by its position, that is not plainly ratings."""
    body = table.body
    area = body.take(columns=[column.position for column in rated])
    spare = [column for column in table.columns[:20] if column not in rated]

    @cache
    def label(row: int) -> Heading:
        """A row without a name may be labelled in another column, such as that of the timestamps."""
        name = row_name(table, named_by, row)
        others = () if name else (heading(body.text(row, column.position)) for column in spare)
        return next((other for other in others if other.is_summary), heading(name))

    found = dict.fromkeys(table.find_rows(table.options.ignore, [named_by]), Finding(IGNORED.why))
    names = body.take(columns=[column.position for column in named_by])
    unrated = np.flatnonzero(~(area.kinds > Kind.UNRATED).any(axis=1))
    for row in unrated.tolist() if named_by else ():
        if not (name := " ".join(names.row_texts(row))).strip("-: "):
            found[row] = UNUSED
        elif _SECTION.fullmatch(name) and np.count_nonzero(body.codes[row]) == 1:
            found[row] = Finding("it heads a section", by_values=False)

    ends = sorted({*range(len(body))[:_ROWS_AT_EACH_END], *range(len(body))[-_ROWS_AT_EACH_END:]})
    details = [row for row in ends if label(row).names(ROW_DETAIL_WORDS) and not label(row).is_summary]
    # Review sites that fill the table are its critics.
    for row in details if 2 * len(details) <= len(body) else ():
        line = area.take([row])
        could_be_ratings = is_rating(line.kinds).any() and not (line.numbers > top).any()
        is_sure = not could_be_ratings
        found.setdefault(row, Finding("it holds details, not ratings", is_sure, is_sure))

    for row in {0, len(body) - 1} if len(body) > 3 and len(rated) > 2 else ():
        if guide := _as_guide(row_name(table, named_by, row), area, row, rated):
            found.setdefault(row, guide)

    rest = np.delete(np.arange(len(body)), list(found))
    if len(rest):
        lines = Lines(area.take(rest, slice(max(6, _MOST_CELLS // len(body)))).flipped(), top)
        odd = np.flatnonzero(lines.is_odd)[:_ROWS_AT_EACH_END]
        looked_at = {*rest.searchsorted([row for row in ends if row not in found]).tolist(), *odd.tolist()}
        summaries = lines.worked_out(lambda line: label(int(rest[line])), looked_at)
        found |= {int(rest[line]): finding for line, finding in summaries.items()}
    included = table.find_rows(table.options.include, [named_by])
    return {
        row: finding for row, finding in found.items() if row not in included or finding.why == IGNORED.why
    }
