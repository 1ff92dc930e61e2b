"""What is usual among a grid's columns."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from gbe_excel.reading import vocabulary as v
from gbe_excel.reading.detect.blocks import numbered_series
from gbe_excel.reading.detect.headings import heading
from gbe_excel.reading.detect.profile import MOST_STEPS, Column, usual_top
from gbe_excel.reading.detect.table import Table
from gbe_excel.reading.detect.titles import is_question

_ENDS_IN_YEAR = re.compile(r"\(\d{4}\)$")


class Usual:
    """The measure against which each column is judged."""

    def __init__(self, table: Table) -> None:
        self.titles, self.branches = table.titles, table.branches
        columns = [column for column in table.columns if column not in table.ignored]
        self.top = table.options.scale[1] if table.options.scale else usual_top(columns)
        self.rated = rated = [column for column in columns if column.is_rated and not column.heading.is_exact]
        worded = [column for column in columns if is_worded(column) and not column.heading.is_exact]
        self.series = _series([column for column in rated if column.high > 1])
        self.has_own_words = len(worded) > max(1, len(rated) / 2, 2 * len(rated) * bool(self.series))
        self.has_standard_words = self._most(lambda column: column.words > 0)
        self.asks_plainly = self._most(lambda column: is_question(column.header))
        self.has_zeros = any(column.low == 0 and column.high > 1 for column in rated)
        self.most_reach_zero = self._most(lambda column: column.low == 0 and column.high > 1)
        self.has_headers = 2 * sum(bool(column.header) for column in columns) > len(columns)
        self.sites_are_critics = sum(map(is_site, columns)) > len(rated)
        stepped = [column.high for column in rated if column.high > 1 and not column.counts_up]
        self.high = quantile(stepped, 0.5)
        self.fullest = quantile([column.filled for column in rated], 0.6)
        self.fractions = sum(column.fractions for column in rated)
        self.ratings = sum(column.ratings for column in rated)

        questions = Counter(self.titles[c.position].question for c in rated + worded * self.has_own_words)
        self.question = max(questions, key=lambda text: (_bearing(text), questions[text]), default="")
        self._asked = {title.text for title in self.titles if title.question == self.question}
        self.quiz_questions = _quiz_questions(columns)

    def _most(self, holds: Callable[[Column], bool]) -> bool:
        spread = self.rated[:: 1 + len(self.rated) // 200]
        return 2 * sum(map(holds, spread)) > len(spread)

    def could_be_ratings(self, column: Column) -> bool:
        is_varied = column.high > 2 and column.low >= 0 and not (column.computed or column.texts)
        return column.is_rated and (column.words > 0 or (is_varied and column.high <= min(self.top, 10)))

    def is_inner(self, column: Column) -> bool:
        return len(self.rated) > 5 and self.rated[2].position < column.position < self.rated[-3].position

    def surrounds(self, column: Column) -> bool:
        return self.is_inner(column) and self.could_be_ratings(column)

    def is_ordinary(self, column: Column) -> bool:
        """Far inside a wide table, that is all it takes."""
        is_varied = column.numbers == column.filled and column.distinct > 2 and column.high <= self.top
        is_in_series = not self.series or column.position in self.series
        return is_varied and is_in_series and not (column.heading.is_exact or self.is_other_question(column))

    def is_other_question(self, column: Column) -> bool:
        title = self.titles[column.position]
        if column in self.branches:
            return False
        if title.question == self.question:
            return not (title.question or self.asks_plainly) and is_question(column.header)
        if title.question:
            return title.text in self._asked or _bearing(title.question) < 1
        return title.text == column.header or is_question(column.header)


def quantile(values: list[float], share: float) -> float:
    return sorted(values)[int(share * len(values))] if values else 0


def _bearing(question: str) -> int:
    """1 if a form's question is plainly about movies, -1 if plainly about something else."""
    words = heading(question).words
    return -1 if words & v.OTHER_TOPICS else int(bool(words & v.MOVIE_WORDS))


def _quiz_questions(columns: list[Column]) -> set[Column]:
    """In any language, a quiz follows each question with empty columns that repeat it after a fixed word."""
    followed: dict[str, set[Column]] = {}
    for before, column in pairwise(columns):
        if not column.filled and before.header and column.header.endswith(f" {before.header}"):
            followed.setdefault(column.header.removesuffix(before.header), set()).add(before)
    most = max(followed.values(), key=len, default=set())
    return most if len(most) > 1 else set()


def _series(rated: list[Column]) -> range:
    """The positions of the like headers, if most are: Judge 1 to Judge 4, or many that share a word."""

    def marks(column: Column) -> frozenset[str]:
        return frozenset({"(year)"}) if _ENDS_IN_YEAR.search(column.header) else column.heading.words

    uses = Counter(word for column in rated[:300] for word in marks(column) - v.TITLE_WORDS)
    word, count = uses.most_common(1)[0] if uses else ("", 0)
    members = [column.position for column in rated if word in marks(column) and not word.isdigit()]
    is_run = count >= 10 or 2 * len(numbered_series(rated[:300])) > max(5, len(rated))
    return range(members[0], members[-1] + 1) if is_run and 2 * len(members) > len(rated) else range(0)


def is_worded(column: Column) -> bool:
    is_varied = 1 < column.distinct <= MOST_STEPS or column.filled < 10
    is_remarks = column.heading.words & v.REMARK_WORDS
    return 2 * (column.shared + column.words) > column.filled and is_varied and not is_remarks


def is_site(column: Column) -> bool:
    return column.heading.names(v.SITE_WORDS) and column.numbers > 0
