"""Where a table ends. An empty row alone does not end it; a footnote or a further table does."""

import re

import numpy as np

from gbe_excel.core.ratings import Codes, Flags
from gbe_excel.reading.detect.headings import heading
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
        self.has_answers: Flags = np.asarray(is_answer(self.answers.kinds).any(axis=1))
        self.has_labels: Flags = np.asarray((self.answers.kinds == Kind.TEXT).any(axis=1))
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


def end_of_table(body: Cells, header_rows: Cells, answer_columns: Flags) -> tuple[int, Flags]:
    """How many rows belong to the first table, and which rows repeat or introduce its header."""
    repeated, size = np.zeros(len(body), bool), len(body)
    for header in header_rows.codes:
        known = np.zeros(len(body.lexicon.values), bool)
        known[header] = body.lexicon.kinds(header) == Kind.TEXT
        rows = np.flatnonzero(known[body.codes[:, :4]].any(axis=1))
        rows = rows[known[body.codes[rows]].sum(axis=1) > max(1, np.count_nonzero(header) / 2)]
        compared = answer_columns | known[body.codes[rows]]
        repeated[rows] |= ((body.codes[rows] == header) | ~compared).all(axis=1)
        if not known.any() and len(header_rows) > 1:  # one that only numbers the columns
            repeated[:-1] |= (body.codes[:-1] == header).all(axis=1)
        # The same headers in another order, or with others among them, start a table of their own.
        size = min([size, *rows[~repeated[rows] & (rows > 0)][:1].tolist()])
    if answer_columns.any():
        size = min(size, _end(_Rows(body, answer_columns), repeated))
    captions = np.flatnonzero(repeated[1:])
    is_lone = np.count_nonzero(body.codes[captions], axis=1) == 1
    repeated[captions[is_lone & (body.take(captions, answer_columns).kinds == Kind.TEXT).any(axis=1)]] = True
    return size, repeated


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
        start = row + int(is_label_row[row])
        is_apart = repeated[row] or len(gaps) or heading(rows.body.text(row, 0)).is_exact
        ends = rows.starts_over(start, run_end) or rows.is_unlike_ratings(start, run_end)
        if repeated[row]:
            next_header = start + int(np.append(repeated[start:], True).argmax())
            ends = ends or rows.repeats_names(start, run_end) or rows.repeats_names(start, next_header)
        elif is_label_row[row]:
            heads_figures = len(gaps) and heading(rows.answers.text(row, 0)).is_summary
            ends = bool(is_apart) and bool(ends or heads_figures or rows.starts_table(row, run_end))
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
