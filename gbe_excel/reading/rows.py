"""Which rows of a grid are no critic or, where the grid is transposed, no movie."""

import re

import numpy as np

from gbe_excel.core.ratings import Flags
from gbe_excel.reading.columns import JudgedColumns
from gbe_excel.reading.findings import quoted
from gbe_excel.reading.headers import Heading, heading
from gbe_excel.reading.request import IGNORED, find_named_rows
from gbe_excel.reading.rules import Verdict
from gbe_excel.reading.summaries import REASONS, find_summaries
from gbe_excel.reading.values.spelling import Kind, is_rating
from gbe_excel.reading.vocabulary import ROW_DETAIL_WORDS, SUMMARY_WORDS

_ROWS_EXAMINED_AT_EACH_END = 100
_MOST_CELLS_EXAMINED = 1_000_000
_SECTION = re.compile(
    r"((season|round|group|class|section|week|month|year) (\d+|[a-z])|20(1[3-9]|[23]\d))( \w+s)?:?",
    re.IGNORECASE,
)


def keep_rows(judged: JudgedColumns, names: list[str], noun: str) -> tuple[Flags, dict[str, str]]:
    """The rows to read, and a doubt for each name that has to be asked about."""
    table, request = judged.table, judged.request
    verdicts = _judge_rows(judged, names)
    verdicts = {
        row: verdict for row, verdict in verdicts.items() if table.body.rows[row] not in request.insisted.rows
    }
    for row in find_named_rows(judged.ignored_rows, names, table, request):
        verdicts[row] = Verdict.SKIP, IGNORED
    if any(names):
        nameless = np.array([row for row, name in enumerate(names) if not name.strip("-:")], np.intp)
        kinds = table.body.take(nameless, [column.position for column in judged.rated]).kinds
        for row in nameless[(kinds <= Kind.UNRATED).all(axis=1)].tolist():
            verdicts[row] = Verdict.SKIP, "it has neither a name nor ratings"

    keep = np.ones(len(names), bool)
    doubts = {}
    for row, (verdict, reason) in sorted(verdicts.items()):
        number = table.body.rows[row] + 1
        if verdict is Verdict.SKIP:
            keep[row] = False
            text, matters = f"Skipped row {number}: {reason}.", reason == REASONS[verdict]
            request.findings.note("Skipped row", text, table.body.row_span(row), matters=matters)
        elif names[row]:
            doubts[names[row]] = f"Perhaps row {number} ({quoted(names[row])}) is not a {noun}: {reason}"
    return keep, doubts


def _judge_rows(judged: JudgedColumns, names: list[str]) -> dict[int, tuple[Verdict, str]]:
    body = judged.table.body
    positions = [column.position for column in judged.rated][: max(10, _MOST_CELLS_EXAMINED // len(body))]
    lines = body.take(columns=positions).flipped()
    labels = {row: _row_label(judged, row, names[row]) for row in examined_rows(names)}
    details = [row for row, label in labels.items() if label.is_exact and label.words & ROW_DETAIL_WORDS]
    verdicts = {}
    for row, label in labels.items():
        if _SECTION.fullmatch(names[row]) and np.count_nonzero(body.codes[row]) == 1:
            verdicts[row] = Verdict.SKIP, "it heads a section"
        # Review sites that fill the table are its critics.
        elif row in details and 2 * len(details) <= len(body) and not label.is_summary:
            could_be_ratings = (
                is_rating(lines.kinds[:, row]).any() and not (lines.numbers[:, row] > judged.top).any()
            )
            verdicts[row] = Verdict.ASK if could_be_ratings else Verdict.SKIP, "it holds details, not ratings"

    rest = np.delete(np.arange(len(body)), list(verdicts))
    headings = {int(rest.searchsorted(row)): label for row, label in labels.items() if row not in verdicts}
    summaries = find_summaries(lines.take(columns=rest), headings, judged.top)
    return verdicts | {int(rest[index]): (verdict, REASONS[verdict]) for index, verdict in summaries.items()}


def examined_rows(row_names: list[str]) -> list[int]:
    """Both ends of the table, and any row between them whose last word is "average" or the like."""
    rows = range(len(row_names))
    inner = [
        row
        for row, name in enumerate(row_names)
        if name[-1:].isalpha() and name.split()[-1].lower() in SUMMARY_WORDS
    ]
    ends = [*rows[:_ROWS_EXAMINED_AT_EACH_END], *rows[-_ROWS_EXAMINED_AT_EACH_END:]]
    return sorted({*ends, *inner[:_ROWS_EXAMINED_AT_EACH_END]})


def _row_label(judged: JudgedColumns, row: int, name: str) -> Heading:
    """A row without a name may be labelled in another column, such as that of the timestamps."""
    others = () if name else (judged.table.body.text(row, column.position) for column in judged.spare[:20])
    return next((label for label in map(heading, others) if label.is_summary), heading(name))
