"""Which of a sheet's first rows are the header, and the text that they give each column."""

import re

import numpy as np

from gbe_excel.core.ratings import Flags, Floats
from gbe_excel.reading.detect.headings import NAME_TOPICS, Topic, heading
from gbe_excel.reading.detect.profile import shared_words
from gbe_excel.reading.detect.titles import asks_for_ratings
from gbe_excel.reading.names import tidy
from gbe_excel.reading.sources.cells import Cells
from gbe_excel.reading.values.spelling import Kind, is_answer
from gbe_excel.reading.vocabulary import SURVEY_SUBHEADINGS

_TOP_ROWS, _TOP_CELLS = 300, 20_000
_MOST_ROWS_ABOVE = 60
_CODE = re.compile(r"(q|qid|question|movie|film|column|var|v)[ _]?\d+([_.]\w+)?|\{.ImportId.*", re.IGNORECASE)
_MAIN_TOPICS = (*NAME_TOPICS, Topic.FIRST_NAME, Topic.RATING)
_UNNAMED = re.compile(r"Unnamed: [\d.]+|\.\.\.\d+")


class Top:
    """The first rows of a sheet, seen as answers and the labels over them."""

    def __init__(self, cells: Cells) -> None:
        self.cells = top = cells.take(
            slice(min(_TOP_ROWS, _MOST_ROWS_ABOVE + _TOP_CELLS // len(cells.columns)))
        )
        self.filled = top.codes != 0
        answers = is_answer(top.kinds)
        shared = shared_words(top)
        if shared.sum() > 2 * answers.sum():  # ratings in words of the author's own
            answers |= shared
        # Over a column of numbers, "Average" is a label and no step of a scale.
        words = top.kinds == Kind.WORD
        answers &= ~(words & (words.sum(axis=0) == 1) & ((top.kinds == Kind.NUMBER).sum(axis=0) > 2))
        counts = answers.sum(axis=0)
        # Header rows can outnumber the answers of a tiny table, so the measure is its best column.
        surplus = 2 * counts - self.filled.sum(axis=0)
        self.columns: Flags = (counts > 0) & (surplus >= max(-3, min(0, surplus.max())))
        self.answers = answers & self.columns
        # 1917 labels a column of small numbers, but not a column of IDs.
        large = top.kinds == Kind.LARGE
        self.labels = self.filled & ~answers & self.columns & ~(large & (large.sum(axis=0) > 2))
        self._weights = counts * self.columns / max(1, self.answers.sum())

    def share(self, marked: Flags) -> Floats:
        """For each row, the share of all answers that stand in its marked columns."""
        shares: Floats = (marked * self._weights).sum(axis=-1)
        return shares

    def telling_headers(self, row: int, among: tuple[Topic, ...] = tuple(Topic)) -> int:
        """How many of the row's cells say what their column is, and do not recur in it."""
        texts = np.flatnonzero(self.cells.kinds[row] == Kind.TEXT)[:30]
        return sum(
            heading(self.cells.text(row, column)).says(*among)
            and (self.cells.codes[row : row + 3, column] == self.cells.codes[row, column]).sum() == 1
            for column in texts
        )

    def is_header(self, row: int) -> bool:
        if self.filled[row].sum() < min(2, self.filled.shape[1]):
            return False
        return bool(self.share(self.labels[row]) >= 0.5)

    def is_header_of_numbers(self, row: int) -> bool:
        """Movies may be numbered, or called 9 and 42: then only the corner or the order tells."""
        codes = self.cells.codes[row, self.columns]
        if self.share(self.filled[row]) < 0.9 or len(set(codes.tolist())) < len(codes) - 1:
            return False
        corner = heading(self.cells.text(row, 0))
        if corner.is_exact and corner.topic is not Topic.SUMMARY and self.telling_headers(row):
            return True
        numbers = self.cells.numbers[row, self.columns]
        is_blank_corner = not self.filled[row, 0] and self.filled[row + 1 :, 0].all() and len(codes) > 1
        is_unrated = (self.cells.kinds[row, self.columns] <= Kind.UNRATED).any()
        rising = np.diff(numbers[~np.isnan(numbers)]) > 0
        return bool(
            is_blank_corner or (len(numbers) > 5 and len(rising) > 3 and rising.all() and not is_unrated)
        )

    def is_name_of_index(self, row: int) -> bool:
        """A pivot table writes what its rows are in a row of its own, below the header."""
        is_lone = row < len(self.cells) and self.filled[row, 0] and self.filled[row].sum() == 1
        return bool(is_lone and self.telling_headers(row, _MAIN_TOPICS))

    def title_count(self, row: int) -> int:
        texts = self.cells.take(columns=self.filled[row] & self.columns).row_texts(row)
        return len({text for text in texts[:100] if not _CODE.fullmatch(text)})


def find_header(top: Top) -> tuple[list[int], int]:
    """The header's rows, if any, and the one among them that gives the titles."""
    if top.cells.headed:
        return [0], 0
    rows, best = _header_rows(top)
    return ([*rows, rows[-1] + 1] if rows and top.is_name_of_index(rows[-1] + 1) else rows), best


def _header_rows(top: Top) -> tuple[list[int], int]:
    searched = range(min(_MOST_ROWS_ABOVE, len(top.cells)))
    if not top.columns.any():
        widths = top.filled.sum(axis=1)
        best = max(
            searched, key=lambda row: (2 * widths[row] > widths.max(), top.telling_headers(row) > 0, -row)
        )
        return [best], best

    is_data = top.share(top.answers) >= 0.5
    first_data = int(is_data.argmax())
    first = next((row for row in searched if top.is_header(row)), None)
    if first is None or is_data[:first].sum() > 1 or 3 * top.answers[:first].sum() > top.answers.sum():
        widest = int(top.answers.any(axis=1).argmax())
        numbered = [row for row in (widest, first_data) if top.is_header_of_numbers(row)]
        return numbered[:1], numbered[0] if numbered else -1

    candidates = [first]
    for row in searched[first + 1 :]:
        if top.is_header(row):
            candidates.append(row)
        elif top.answers[row].any():
            if (
                not top.telling_headers(first)
                and top.telling_headers(row, _MAIN_TOPICS)
                and top.is_header_of_numbers(row)
            ):
                return [row], row
            break
    best = max(
        candidates, key=lambda row: (top.title_count(row), top.telling_headers(row, _MAIN_TOPICS), -row)
    )
    rows = [best]
    while rows[-1] + 1 in candidates and _continues_header(top, rows[-1] + 1, best):
        rows.append(rows[-1] + 1)
    if best and top.cells.rows[best] - top.cells.rows[best - 1] == 1 and top.filled[best - 1].sum() > 1:
        rows.insert(0, best - 1)
    return rows, best


def _continues_header(top: Top, row: int, best: int) -> bool:
    """Genres or units under the titles, as opposed to a first critic who answered in words."""
    corner = top.cells.text(row, 0)
    return not (top.cells.kinds[row] == Kind.NUMBER).any() and (
        not corner
        or heading(corner).is_exact
        or bool(_CODE.match(corner))
        or corner == top.cells.text(best, 0)
    )


def header_texts(header_rows: Cells, best: int) -> list[str]:
    """The best row's texts, with its blanks filled from the rows around it."""
    rows = [list(map(_label, header_rows.row_texts(row))) for row in range(len(header_rows))]
    nearest_first = sorted(range(len(rows)), key=lambda row: abs(row - best))
    headers = [
        next(filter(None, texts), "") for texts in zip(*(rows[row] for row in nearest_first), strict=True)
    ]
    if not any(rows[-1][1:]):  # the name of the index
        headers[0] = rows[-1][0] or headers[0]

    # Each judge's name may stand once above the same few criteria.
    upper, lower = rows[max(0, len(rows) - 2)][1:], rows[-1][1:]
    criteria = [text for text in lower if text]
    if any(upper) and not all(upper) and 1 < len(set(criteria)) <= len(criteria) / 2 > len(lower) / 4:
        group = ""
        pairs = zip(upper, lower, strict=True)
        headers[1:] = [f"{(group := name or group)} {text}".strip() if text else name for name, text in pairs]

    # Where several questions each stand once above their titles, they are joined, as other forms write it.
    above = rows[best - 1] if best else []
    questions = {text for text in above[1:] if text.count(" ") > 1 and asks_for_ratings(text)}
    question = ""
    for column, title in enumerate(rows[best] if len(questions) > 1 else ()):
        question = above[column] or question
        if title and question in questions and not heading(title).is_exact:
            headers[column] = f"{question.replace('[', '(')} [{title}]"
    return headers


def _label(text: str) -> str:
    return "" if text.lower() in SURVEY_SUBHEADINGS or _UNNAMED.fullmatch(text) else tidy(text)
