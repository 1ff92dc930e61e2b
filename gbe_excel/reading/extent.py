"""Where a table ends. An empty row alone does not end it; a footnote or a further table does."""

import re

import numpy as np

from gbe_excel.core.ratings import Codes, Flags
from gbe_excel.reading.findings import Findings
from gbe_excel.reading.headers import heading
from gbe_excel.reading.sources.cells import Cells
from gbe_excel.reading.values.spelling import Kind, is_answer, is_computed, is_rating

_MOST_BREAKS_EXAMINED = 50
_ROWS_EXAMINED = 200
_MIXER = np.int64(1_000_000_007)  # folds several codes into one key
_FOOTNOTE = re.compile(
    r"[*#`†(]\D.*|(notes?|source|key|legend|scale|nb|n\.b\.)\s*:.*|.* = .*|\(\d+ rows?.*"
    r"|(\S+ ){3,}\S*[a-z]{3}\.",
    re.IGNORECASE | re.DOTALL,
)
_MISTYPED = re.compile(r".{0,6}\d.{0,3}")


class _Rows:
    def __init__(self, body: Cells, answer_columns: Flags) -> None:
        self.body = body
        self.answers = body.take(columns=answer_columns)
        self.has_answers: Flags = np.count_nonzero(is_answer(self.answers.kinds), axis=1) > 0
        self.has_labels: Flags = (self.answers.kinds == Kind.TEXT).any(axis=1)
        self.after_gap: Flags = np.diff(body.rows, prepend=body.rows[0]) > 1
        others = body.take(columns=~answer_columns)
        first = others.take(np.flatnonzero(self.has_answers)[:_ROWS_EXAMINED])
        is_text = 4 * (first.kinds == Kind.TEXT).sum(axis=0) >= np.count_nonzero(first.codes, axis=0)
        self.names = others.take(columns=is_text) if is_text.any() else others

    def starts_table(self, row: int, end: int) -> bool:
        """Texts over the very columns that go on to hold numbers; a typing error is not that."""
        labelled = self.answers.codes[row] != 0
        texts = self.answers.take(columns=labelled).row_texts(row)
        if np.count_nonzero(self.body.codes[row]) < 2 or all(map(_MISTYPED.fullmatch, texts)):
            return False
        is_known_name = self.names.codes.size and self.names.codes[row, 0] in self.names.codes[:row, 0]
        spills_over = is_rating(self.answers.kinds[row + 1 : end, ~labelled]).any()
        is_like_data = len(texts) == 1 and is_known_name and self.names.codes[row].all()
        return not (spills_over or is_like_data)

    def repeats_names(self, start: int, end: int) -> bool:
        """In all the name columns that both parts fill: months or hosts alone may well come round again."""
        names = self.names.codes[:end]
        names = names[:, names[start:].any(axis=0)]
        keys = names @ _MIXER ** np.arange(names.shape[1])
        named = keys[start:][keys[start:] != 0]
        return len(named) > 1 and bool(np.isin(named, keys[:start]).mean() > 0.7)

    def starts_over(self, start: int, end: int) -> bool:
        """The table's first names again, in the same order."""
        first = self.names.codes[:start][self.has_answers[:start]][:3]
        again = self.names.codes[start:end][self.has_answers[start:end]][:3]
        return len(first) > 2 and bool(first.any()) and np.array_equal(first, again)

    def is_unlike_ratings(self, start: int, end: int) -> bool:
        """Worked-out figures below a table that has none, or a legend of the scale."""
        numbers = self.answers.numbers
        first = numbers[start:end][self.has_answers[start:end]][:1]
        is_mostly = 2 * is_computed(numbers[start:end]).sum() >= np.isfinite(numbers[start:end]).sum()
        if is_mostly and is_computed(first).any() and not is_computed(numbers[:start]).any():
            return True
        labels = self.names.take(slice(start, end), slice(1))
        labels_above = self.names.take(slice(min(start, _ROWS_EXAMINED)), slice(1))
        steps = set(labels.codes[is_rating(labels.kinds)].tolist())
        return len(steps) > max(2, len(labels) / 2) and not is_rating(labels_above.kinds).any()


def rows_of_first_table(body: Cells, header_rows: Cells, answer_columns: Flags, findings: Findings) -> Flags:
    keep = np.ones(len(body), bool)
    if not len(body) or not answer_columns.any():
        return keep
    rows = _Rows(body, answer_columns)
    repeated = np.zeros(len(body), bool)
    for header in header_rows.codes[:, answer_columns]:
        if header.any():
            repeated |= rows.has_labels & (rows.answers.codes == header).all(axis=1)

    end = _end(rows, repeated)
    keep[end:] = False
    if end < len(body):
        text = "Skipped what stands below the table: notes, workings or a further table."
        span = body.take(slice(end, None)).trimmed().span()
        findings.note("Skipped cells", text, span, matters=bool(rows.has_answers[end:].any()))
    again = np.flatnonzero(repeated[:end])
    keep[again] = False
    text = "The header is repeated here; the rows below it were read as more of the same table."
    findings.note_each("Header", len(again), ((text, body.row_span(row)) for row in again), matters=True)
    return keep


def _end(rows: _Rows, repeated: Flags) -> int:
    size = len(rows.body)
    answered = np.flatnonzero(rows.has_answers & ~repeated)
    if not len(answered):
        return size
    is_label_row = (rows.has_labels & ~rows.has_answers) | repeated
    breaks: Codes = np.flatnonzero(rows.after_gap | is_label_row)
    breaks = breaks[breaks > answered[0]]
    run_starts = np.append(np.flatnonzero(rows.after_gap | repeated), size)
    if len(breaks) > _MOST_BREAKS_EXAMINED:  # a double-spaced file has a gap before every row
        run_lengths = run_starts[run_starts.searchsorted(breaks, "right")] - breaks
        breaks = breaks[is_label_row[breaks] | (run_lengths > 1)][:_MOST_BREAKS_EXAMINED]

    for row in breaks.tolist():
        last_answered = int(answered[answered.searchsorted(row) - 1])
        gaps = np.flatnonzero(rows.after_gap[last_answered + 1 : row + 1])
        cut = last_answered + 1 + int(gaps[0]) if len(gaps) else row
        next_answered = answered[min(answered.searchsorted(row), len(answered) - 1)]
        run_end = int(run_starts[run_starts.searchsorted(max(row, next_answered), "right")])
        if repeated[row]:
            next_header = row + 1 + int(np.append(repeated[row + 1 :], True).argmax())
            ends = rows.repeats_names(row + 1, run_end) or rows.repeats_names(row + 1, next_header)
            ends = ends or rows.is_unlike_ratings(row + 1, run_end)
        elif is_label_row[row]:
            is_apart = len(gaps) or heading(rows.body.text(row, 0)).is_exact
            ends = bool(is_apart) and rows.starts_table(row, run_end)
        else:
            ends = rows.starts_over(row, run_end) or rows.is_unlike_ratings(row, run_end)
        if ends:
            return _before_footnotes(rows, last_answered, cut)
    return _before_footnotes(rows, int(answered[-1]), size)


def _before_footnotes(rows: _Rows, last_answered: int, end: int) -> int:
    """A lone text after the last rating is a critic who rated nothing, unless it is apart or is prose."""
    for row in range(last_answered + 1, min(end, last_answered + _MOST_BREAKS_EXAMINED)):
        texts = [text for text in rows.body.row_texts(row) if text]
        if len(texts) == 1 and _FOOTNOTE.fullmatch(texts[0]):
            return row
        if rows.after_gap[row] and not (rows.answers.codes[row].any() and len(texts) > 1):
            return row
    return end
