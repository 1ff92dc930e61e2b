"""Which columns of a grid hold ratings: an ordered list of named rules, of which the first to apply wins."""

import re
from collections import Counter
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from gbe_excel.options import Options
from gbe_excel.reading.headers import ID_ROLES, NAME_ROLES, Role, Title, heading, is_question, titles
from gbe_excel.reading.profile import Column, sample, usual_top
from gbe_excel.reading.sources.cells import Cells
from gbe_excel.reading.vocabulary import HABIT_WORDS, MOVIE_WORDS, OTHER_TOPICS, SITE_WORDS

_PLACEHOLDER = re.compile(r"Column ?\d+")
_ENDS_AS_PROMPT = re.compile(r" [a-z]+[?:]$")  # "Anything else?", but not "Who Framed Roger Rabbit?"
_MISTYPED_RATING = re.compile(r"\D{0,8}\d{1,2}\D{0,8}")
_FRACTION_AS_DATE = re.compile(
    r"\d{4}-(\d\d-(05|10)|(05|10)-\d\d)( 00:00:00)?|\d\d?-(May|Oct)|(5|10)-[A-Z][a-z]{2}"
)


class Verdict(Enum):
    READ = auto()
    SKIP = auto()
    ASK = auto()


class Grid:
    """What is usual among the columns, against which each one is judged."""

    def __init__(self, body: Cells, columns: list[Column], ignored: set[int], options: Options) -> None:
        self.cells = sample(body)
        self.titles: list[Title] = titles([column.header for column in columns])
        columns = [column for column in columns if column.position not in ignored]
        self.top = options.scale[1] if options.scale else usual_top(columns)
        rated = [column for column in columns if column.is_rated and not column.heading.is_exact]
        worded = [column for column in columns if 2 * (column.shared + column.words) > column.filled]
        self.has_own_words = sum(not column.heading.is_exact for column in worded) > max(1, len(rated) / 2)
        self.has_standard_words = 2 * sum(column.words > 0 for column in rated) > len(rated)
        self.sites_are_critics = sum(map(_is_site, columns)) > len(rated)
        self.has_headers = 2 * sum(bool(column.header) for column in columns) > len(columns)
        self.has_zeros = any(column.low == 0 and column.high > 1 for column in rated)
        self.reaches_two = 2 * sum(column.high > 1 for column in rated) > len(rated)
        self.has_computed = 2 * sum(column.computed > 0 for column in rated) >= len(rated)
        self.asks_plainly = 2 * sum(is_question(column.header) for column in rated) > len(rated)

        answered = rated + worded * self.has_own_words
        questions = Counter(self.titles[column.position].question for column in answered)
        ranked = sorted(questions, key=lambda text: (_bearing(text), questions[text]), reverse=True)
        self.question = ranked[0] if ranked else ""
        self._asked = {title.text for title in self.titles if title.question == self.question}

    def values(self, column: Column) -> set[str]:
        return set(self.cells.column_texts(column.position)) - {""}

    def could_be_ratings(self, column: Column) -> bool:
        is_varied = column.high > 2 and column.low >= 0 and not (column.computed or column.texts)
        return column.is_rated and (column.words > 0 or (is_varied and column.high <= min(self.top, 10)))

    def is_other_question(self, column: Column) -> bool:
        title = self.titles[column.position]
        if title.question == self.question:
            return not (title.question or self.asks_plainly) and is_question(column.header)
        if title.question:
            return title.text in self._asked or _bearing(title.question) < 1
        return title.text == column.header


def _bearing(question: str) -> int:
    """1 if a form's question is plainly about movies, -1 if plainly about something else."""
    words = heading(question).words
    return -1 if words & OTHER_TOPICS else int(bool(words & MOVIE_WORDS))


def _is_id(column: Column, grid: Grid) -> bool:
    if not column.numbers or column.numbers < column.filled:
        return False
    if column.heading.role in ID_ROLES and "id" in column.heading.words:
        return True
    if column.heading.says(*ID_ROLES):  # "No" and "Key" are films too
        return not (column.repeats and grid.could_be_ratings(column))
    is_distinct, is_off_scale = column.distinct == column.filled, column.high > grid.top
    if column.heading.says(*NAME_ROLES):
        return is_off_scale or (is_distinct and (column.counts_up or not column.position))
    if not is_distinct or column.filled + column.unrated < column.rows:
        return False
    is_first_and_unheaded = not column.position and not column.header
    if is_off_scale:
        return (
            is_first_and_unheaded or column.counts_up or (column.rows > grid.top + 2 and not column.computed)
        )
    # Ratings of 1, 2, 3 in a row happen by chance; more hardly do.
    is_told = _is_detail(column, grid) or (is_first_and_unheaded and grid.has_headers)
    return column.counts_up and column.low <= 1 and (is_told or (not column.position and column.rows > 3))


def _is_names(column: Column, grid: Grid) -> bool:
    return column.heading.says(*NAME_ROLES) and 4 * column.ratings <= 3 * column.filled


def _is_site(column: Column) -> bool:
    return column.heading.is_exact and bool(column.heading.words & SITE_WORDS) and column.numbers > 0


def _is_dates(column: Column, grid: Grid) -> bool:
    if 2 * column.dates <= column.filled:
        return False
    # Typed into a spreadsheet, 4/5 turns into the 5th of April or the 4th of May.
    were_ratings = column.ratings or all(map(_FRACTION_AS_DATE.fullmatch, grid.values(column)))
    return column.heading.role in (Role.DETAIL, Role.SUMMARY) or not column.header or not were_ratings


def _is_own_words(column: Column, grid: Grid) -> bool:
    is_worded = 2 * (column.shared + column.words) > column.filled
    return (
        grid.has_own_words and is_worded and not (column.heading.is_exact or grid.is_other_question(column))
    )


def _is_text(column: Column, grid: Grid) -> bool:
    if not column.is_text:  # a status may be "OK" throughout, and a few comments "good" or "bad"
        is_remarks = column.heading.role is Role.DETAIL or column.distinct == 1 < column.filled == column.rows
        return is_remarks and column.words > 0 and not grid.has_standard_words
    if column.heading.is_exact or not column.header or grid.is_other_question(column):
        return True
    has_ratings = 4 * column.ratings >= column.filled and column.heading.role is not Role.DETAIL
    is_mistyped = column.filled <= 2 < column.rows and all(
        map(_MISTYPED_RATING.fullmatch, grid.values(column))
    )
    return not (has_ratings or is_mistyped)


def _is_unanswered(column: Column, grid: Grid) -> bool:
    """An empty column under a title is a movie that nobody has rated."""
    if column.filled:
        return False
    is_unnamed = not column.header or _PLACEHOLDER.fullmatch(column.header)
    is_prompt = _ENDS_AS_PROMPT.search(grid.titles[column.position].text)
    return bool(is_unnamed or is_prompt or column.heading.is_exact or grid.is_other_question(column))


def _is_detail(column: Column, grid: Grid) -> bool:
    return column.heading.says(Role.DETAIL, *ID_ROLES)


def _is_plain_detail(column: Column, grid: Grid) -> bool:
    if column.heading.says(Role.DETAIL) or grid.is_other_question(column):
        return not grid.could_be_ratings(column) or bool(column.heading.words & HABIT_WORDS)
    return False


def _is_far_off_scale(column: Column, grid: Grid) -> bool:
    is_large = 2 * column.numbers > column.filled and abs(column.middle) > max(10, grid.top)
    is_unrelated = column.low > grid.top or column.high < 0 or column.heading.role is not Role.NONE
    return is_large and is_unrelated and (column.filled > 2 or column.filled == column.rows)


def _is_flag(column: Column, grid: Grid) -> bool:
    is_binary = column.low == 0 and column.high == 1 and column.filled > 5
    return is_binary and grid.reaches_two and not grid.has_zeros


def _is_computed(column: Column, grid: Grid) -> bool:
    return 2 * column.computed >= column.filled and column.distinct > 2 and not grid.has_computed


def _is_numbers_among_words(column: Column, grid: Grid) -> bool:
    return grid.has_standard_words and column.numbers == column.filled > 2


class Rule(NamedTuple):
    applies: Callable[[Column, Grid], bool]
    verdict: Verdict
    reason: str  # completes "Skipped the column: …" or "Perhaps it is not a movie: …"


RULES = (
    Rule(_is_unanswered, Verdict.SKIP, "it is empty"),
    Rule(_is_names, Verdict.SKIP, "it holds names or IDs"),
    Rule(_is_dates, Verdict.SKIP, "it holds dates or times"),
    Rule(_is_own_words, Verdict.READ, "it holds ratings in words"),
    Rule(_is_text, Verdict.SKIP, "it holds text, not ratings"),
    Rule(
        lambda column, grid: _is_site(column) and grid.sites_are_critics, Verdict.READ, "sites are compared"
    ),
    Rule(lambda column, grid: _is_site(column), Verdict.SKIP, "it holds a review site's figures"),
    Rule(_is_plain_detail, Verdict.SKIP, "it holds details, not ratings"),
    Rule(_is_id, Verdict.SKIP, "it holds IDs or row numbers"),
    Rule(_is_far_off_scale, Verdict.SKIP, "its numbers are far off the scale"),
    Rule(_is_flag, Verdict.SKIP, "it holds only 0 and 1"),
    Rule(_is_computed, Verdict.SKIP, "its numbers were worked out, not given"),
    Rule(_is_detail, Verdict.ASK, "its header names a detail"),
    Rule(lambda column, grid: grid.is_other_question(column), Verdict.ASK, "it answers another question"),
    Rule(_is_numbers_among_words, Verdict.ASK, "it holds numbers where the others hold words"),
    Rule(lambda column, grid: grid.has_headers and not column.header, Verdict.ASK, "it has no header"),
    Rule(lambda column, grid: True, Verdict.READ, "it holds ratings"),
)


def judge(column: Column, grid: Grid) -> tuple[Verdict, str]:
    return next((verdict, reason) for applies, verdict, reason in RULES if applies(column, grid))
