"""Which columns of a grid hold no ratings. Each piece of evidence is a function; the first wins."""

import re
from collections.abc import Callable
from itertools import groupby

import numpy as np

from gbe_excel.core.ratings import Floats
from gbe_excel.reading import vocabulary as v
from gbe_excel.reading.detect.headings import ID_TOPICS, NAME_TOPICS, Topic
from gbe_excel.reading.detect.profile import ENOUGH_ROWS, Column
from gbe_excel.reading.detect.sides import look_of
from gbe_excel.reading.detect.table import IGNORED, Table
from gbe_excel.reading.detect.usual import Usual, is_site, is_worded, quantile
from gbe_excel.reading.detect.worked_out import WORKED_OUT, Finding, Lines, summed_run

_PLACEHOLDER = re.compile(r"Column ?\d+")
_ENDS_AS_PROMPT = re.compile(r" [a-z]+[?:]$")  # "Anything else?", but not "Who Framed Roger Rabbit?"
_MISTYPED_RATING = re.compile(r"\D{0,8}\d{1,2}\D{0,8}")
_FRACTION_AS_DATE = re.compile(
    r"\d{4}-(\d\d-(05|10)|(05|10)-\d\d)( 00:00:00)?|\d\d?-(May|Oct)|(5|10)-[A-Z][a-z]{2}"
)
_ABOUT_ONESELF = re.compile(
    r"(?!.* [A-Z][a-z]).*\b(are you|your(?! (rating|score|opinion|view|impression)))\b.*\?"
)
_NEAR_EDGE = 50
_UNLIKELY = 0.001
_RELATED = 0.2


def _is_detail(column: Column, usual: Usual) -> bool:
    return column.heading.says(Topic.DETAIL, *ID_TOPICS) and not (is_site(column) and usual.sites_are_critics)


def _ends_in_a_detail(column: Column, usual: Usual) -> bool:
    """As "Ticket price" does. A title such as Ice Age keeps its capitals."""
    first, _, last = column.header.rpartition(" ")
    is_told = last in v.DETAIL_WORDS or (last.islower() and v.plain(first) in v.PRICE_WORDS)
    return is_told and first[:1].isupper() and first.count(" ") < 3 and column.position not in usual.series


def _is_unanswered(column: Column, usual: Usual) -> bool:
    """An empty column under a title is a movie that nobody has rated."""
    if column.filled or column in usual.quiz_questions:
        return False
    is_unnamed = not column.header or _PLACEHOLDER.fullmatch(column.header)
    is_prompt = _ENDS_AS_PROMPT.search(usual.titles[column.position].text) or usual.is_other_question(column)
    return bool(is_unnamed or is_prompt or column.heading.is_exact or usual.quiz_questions)


def _is_dates(column: Column, usual: Usual) -> bool:
    if not column.is_dates:
        return False
    # Typed into a spreadsheet, 4/5 turns into the 5th of April or the 4th of May.
    were_ratings = column.ratings or all(map(_FRACTION_AS_DATE.fullmatch, column.examples))
    return column.heading.topic in (Topic.DETAIL, Topic.SUMMARY) or not column.header or not were_ratings


def _is_text(column: Column, usual: Usual) -> bool:
    if column.heading.says(*NAME_TOPICS) and 4 * column.ratings <= 3 * column.filled:
        return True
    if not (column.texts or column.words):
        return False
    is_no_title = column.heading.is_exact or usual.is_other_question(column)
    if usual.has_own_words and is_worded(column) and not is_no_title:
        return False
    if not column.is_text:  # a status may be "OK" throughout, and a few comments "good" or "bad"
        is_remarks = (
            column.heading.topic is Topic.DETAIL or column.distinct == 1 < column.filled == column.rows
        )
        return is_remarks and column.words > 0 and not usual.has_standard_words
    ratings = column.ratings - column.words * (not usual.has_standard_words)
    has_ratings = 4 * ratings >= column.filled and column.heading.topic is not Topic.DETAIL
    is_mistyped = column.filled <= 2 < column.rows and all(map(_MISTYPED_RATING.fullmatch, column.examples))
    return is_no_title or not column.header or not (has_ratings or is_mistyped)


def _is_id(column: Column, usual: Usual) -> bool:
    if not column.is_whole:
        return False
    if column.heading.topic in ID_TOPICS and "id" in column.heading.words:
        return True
    if usual.is_inner(column) and column.high <= usual.top:  # as the ratings of Friends are
        return False
    if column.heading.says(*ID_TOPICS):  # "No" and "Key" are films too
        return not (column.repeats and usual.could_be_ratings(column))
    is_distinct, is_off_scale = column.distinct == column.filled, column.high > usual.top
    if column.heading.says(*NAME_TOPICS):
        return is_off_scale or (is_distinct and (column.counts_up or not column.position))
    if not is_distinct or column.filled + column.unrated < column.rows:
        return False
    is_first_and_unheaded = not column.position and not column.header
    if is_off_scale:
        return is_first_and_unheaded or column.counts_up or column.rows > usual.top + 2
    # Ratings of 1, 2, 3 in a row happen by chance; more hardly do.
    is_told = _is_detail(column, usual) or (is_first_and_unheaded and usual.has_headers)
    return column.counts_up and column.low <= 1 and (is_told or (not column.position and column.rows > 3))


def _is_far_off_scale(column: Column, usual: Usual) -> bool:
    is_large = 2 * column.numbers > column.filled and abs(column.middle) > max(10, usual.top)
    is_unrelated = column.low > usual.top or column.high < 0 or column.heading.topic is not Topic.NONE
    is_unrelated |= abs(column.middle) > 10 * usual.top  # though 0 may stand for "unknown"
    return is_large and is_unrelated and (column.filled > 2 or column.filled == column.rows)


def _is_flag(column: Column, usual: Usual) -> bool:
    is_binary = column.is_whole and column.low >= 0 and column.high <= 1 and usual.high > 1
    is_binary &= column.low == 0 or bool(column.heading.is_exact)  # everyone may give the worst a 1
    is_mixed = column.distinct == 2 and not usual.has_zeros and look_of([column.header.rstrip("?")]) <= 0
    is_binary &= not (usual.most_reach_zero and usual.is_inner(column))
    return (
        is_binary and column.position not in usual.series and column.filled > (5 if is_mixed else ENOUGH_ROWS)
    )


def _is_plain_detail(column: Column, usual: Usual) -> bool:
    if is_site(column):
        return not usual.sites_are_critics
    if _is_outside_series(column, usual) and column.distinct <= 1 and column.rows >= ENOUGH_ROWS:
        return True
    if column.heading.says(Topic.DETAIL) or usual.is_other_question(column):
        is_unlike = column.filled and not usual.could_be_ratings(column) and not is_worded(column)
        return bool(is_unlike or column.heading.words & v.HABIT_WORDS)
    return False


def _is_outside_series(column: Column, usual: Usual) -> bool:
    return bool(usual.series) and column.position not in usual.series


def _has_another_range(column: Column, usual: Usual) -> bool:
    reach = usual.high - 2 if column.filled >= 10 * ENOUGH_ROWS and usual.high == 5 else usual.high / 2
    is_narrow = column.filled >= ENOUGH_ROWS and (column.distinct == 1 or column.high <= reach <= 10)
    is_narrow |= column.fractions > 0 and column.high <= 1 and usual.high > 2 and column.filled > 3
    is_narrow &= column.position not in usual.series and not (
        usual.most_reach_zero and usual.is_inner(column)
    )
    return len(usual.rated) > 2 and (
        is_narrow or (column.filled > 2 and column.middle > usual.top >= usual.high)
    )


def _beside(column: Column, usual: Usual) -> tuple[list[Column], Floats]:
    """The columns that it is compared with, and their numbers."""
    others = [other for other in usual.rated[:30] if other is not column]
    return others, column.sample.numbers[:, [other.position for other in others]]


def _has_another_step(column: Column, usual: Usual) -> bool:
    is_alone = column.fractions == usual.fractions and usual.ratings - column.ratings >= ENOUGH_ROWS
    is_alone &= column.is_in_tenths or column.filled == column.rows  # one member may just like half stars
    if is_alone and column.fractions > 1 and 4 * column.fractions >= column.filled:
        return True
    if column not in (*usual.rated[:2], *usual.rated[-2:]) or not column.numbers == column.rows > 4:
        return False
    own, theirs = column.sample.numbers[:, column.position], _beside(column, usual)[1]
    theirs = theirs[np.isfinite(theirs)]
    return len(theirs) >= ENOUGH_ROWS and any(
        not (theirs % step).any() and (own % step > 0).mean() > 0.5 for step in (0.5, 5)
    )


def _is_odd_one_out(column: Column, usual: Usual) -> bool:
    """It stands at an edge, and differs from the rest in two ways. Any film may differ in one."""
    if column not in (*usual.rated[:2], *usual.rated[-2:]) or len(usual.rated) < 4 or column.numbers < 6:
        return False
    if column.position in usual.series and len(usual.series) > _NEAR_EDGE:
        return False
    others, theirs = _beside(column, usual)
    as_low = (theirs <= column.high).sum() / max(1, np.isfinite(theirs).sum())
    relation, shapes = column.relation_to(others), {_shape(other.header) for other in others[1:-1]}
    signs = (
        column.filled == column.rows and (usual.fullest / column.rows) ** column.rows < _UNLIKELY,
        column.high <= 0.6 * usual.high and as_low**column.numbers < _UNLIKELY,
        column.high <= 0.6 * usual.high and column.filled == column.rows and column in usual.rated[:2],
        column.low == 0 and quantile([other.low for other in others], 0.25) > 0,
        len(shapes) == 1 and _shape(column.header) not in shapes and len(others) > 4,
        relation < _RELATED,
        relation < _RELATED / 2
        and column.numbers >= 2 * ENOUGH_ROWS
        and _usual_relation(others) > 2 * _RELATED,
    )
    return sum(signs) > 1


def _shape(header: str) -> tuple[bool, bool]:
    return header[:1].islower(), header.count(" ") > 1


def _usual_relation(columns: list[Column]) -> float:
    """To be unrelated means something only where most of the others rise and fall together."""
    return quantile([np.nan_to_num(column.relation_to(columns)) for column in columns[:9]], 0.3)


def _is_sorted_by(column: Column, usual: Usual) -> bool:
    """The rows come in its order, as they do by class or by table, and it stands at an edge."""
    is_at_edge = len(usual.rated) > 2 and column in (usual.rated[0], usual.rated[-1])
    is_groups = column.is_whole and column.filled == column.rows > 5 and column.repeats
    return is_at_edge and is_groups and bool((np.diff(column.sample.numbers[:, column.position]) >= 0).all())


Evidence = tuple[Callable[[Column, Usual], bool], Finding]
_EMPTY = Finding("it is empty", by_values=False)
_NO_RATINGS: tuple[Evidence, ...] = (
    (_is_unanswered, _EMPTY),
    (_is_dates, Finding("it holds dates or times")),
    (_is_text, Finding("it holds text, not ratings")),
    (_is_id, Finding("it holds IDs or row numbers", by_values=False)),
    (_is_far_off_scale, Finding("its numbers are far off the scale")),
    (_is_flag, Finding("it holds only 0 and 1", by_values=False)),
    (_is_plain_detail, Finding("it holds details, not ratings", by_values=False)),
)
_DOUBTS: tuple[tuple[Callable[[Column, Usual], bool], str], ...] = (
    (_is_detail, "its header names a detail"),
    (_ends_in_a_detail, "its header names a detail"),
    (lambda column, usual: usual.is_other_question(column), "it answers another question"),
    (
        lambda c, usual: usual.has_standard_words and c.numbers == c.filled > 2 and not usual.question,
        "it holds numbers among words",
    ),
    (lambda c, usual: usual.has_headers and not (c.header or usual.surrounds(c)), "it has no header"),
    (
        lambda c, usual: c.heading.says(*NAME_TOPICS) and c.repeats and not usual.surrounds(c),
        "its header suggests names or codes",
    ),
    (_is_outside_series, "it stands outside a series of like columns"),
    (_has_another_range, "its numbers cover another range than the rest"),
    (_has_another_step, "its steps are finer than the rest"),
    (_is_odd_one_out, "it stands at an edge, and behaves unlike the rest"),
    (_is_sorted_by, "the rows are grouped by it"),
)


def judge_columns(table: Table, usual: Usual) -> dict[Column, Finding]:
    """A finding for each column that is not plainly ratings."""
    found = dict.fromkeys(table.ignored, Finding(IGNORED.why))
    inside = {column for column in table.columns[_NEAR_EDGE:-_NEAR_EDGE] if usual.is_ordinary(column)}
    examined = [column for column in table.columns if column not in found and column not in inside]
    for column in examined:
        if finding := next((finding for holds, finding in _NO_RATINGS if holds(column, usual)), None):
            found[column] = finding
    # An empty column is an unrated movie only in the midst of the others, or right beside them.
    skipped = {column for column in found if column.filled}
    for run in (list(run) for _, run in groupby(table.columns, skipped.__contains__)):
        if not any(column.filled for column in run):
            found = dict.fromkeys(run, _EMPTY) | found
    left = [column for column in table.columns if column not in found]
    doubts = dict.fromkeys(left, "")
    for column in (column for column in examined if column not in found):
        doubts[column] = next((why for holds, why in _DOUBTS if holds(column, usual)), "")
    if left:
        lines = Lines(left[0].sample.take(columns=[column.position for column in left]), usual.top)
        details = [line for line, c in enumerate(left) if doubts[c] and c.heading.topic is Topic.DETAIL]
        summaries = lines.worked_out(lambda line: left[line].heading, range(len(left)), details)
        found |= {left[line]: finding for line, finding in summaries.items()}
    found |= _uncounted(table, doubts, found)
    doubts |= {c: doubts[c] or "it stands apart from the ratings" for c in _set_apart(left, found)}
    plain = [column for column in left if not doubts[column] and column not in found][:200]
    found = {
        c: Finding(why, _is_borne_out(c, usual, plain), False) for c, why in doubts.items() if why
    } | found
    return {
        column: found[column] for column in table.columns if column in found and column not in table.included
    }


def _is_borne_out(column: Column, usual: Usual, plain: list[Column]) -> bool:
    """A second piece of evidence, of another kind, settles a doubt. The `plain` columns raised none."""
    if len(plain) < 3 or is_worded(column):
        return False
    if usual.is_other_question(column) and column.numbers and not any(other.numbers for other in plain):
        return True
    if usual.is_other_question(column) and _ABOUT_ONESELF.fullmatch(column.header):
        return column.high <= usual.top / 2 or column.relation_to(plain) < _RELATED
    is_set_apart = _is_detail(column, usual) or _is_outside_series(column, usual)
    if is_set_apart and column.computed and not any(other.computed for other in plain):
        return True
    if column.filled < 5 * ENOUGH_ROWS or not (is_set_apart or _has_another_range(column, usual)):
        return False
    is_lower = all(column.low < other.low for other in plain)
    return is_lower or column.relation_to(plain) < _RELATED <= _usual_relation(plain)


def _uncounted(
    table: Table, doubts: dict[Column, str], found: dict[Column, Finding]
) -> dict[Column, Finding]:
    """The table's own average or total shows which columns its author takes for the ratings."""
    rated = [c for c in doubts if c.numbers and not (c in found and found[c].is_sure)]
    if not 2 < len(rated) <= _NEAR_EDGE:
        return {}
    figures = [c for c in table.columns if c.numbers and c not in rated and c.position > rated[1].position]
    numbers, runs = rated[0].sample.numbers, {}
    for figure in [*figures[:_NEAR_EDGE], *rated[-1:]]:
        lines = [column for column in rated if column.position < figure.position]
        if run := summed_run(numbers[:, figure.position], numbers[:, [line.position for line in lines]]):
            runs[figure] = lines, run
    counted = {lines[index] for lines, run in runs.values() for index in run} | runs.keys()
    uncounted: dict[Column, Finding] = {}
    for figure, (lines, run) in runs.items():
        # A new member may have been put outside the formula's reach, so it takes a second sign to be sure.
        why = f"the figures in {figure.name} leave it out"
        uncounted |= {c: Finding(why, bool(doubts[c]), False) for c in lines if c not in counted}
        if figure in rated and figure.fractions and len(run) < len(lines):
            uncounted[figure] = Finding(WORKED_OUT)
    return uncounted


def _set_apart(left: list[Column], found: dict[Column, Finding]) -> list[Column]:
    """The few columns after a closing total, such as a place; or a lone one that text cuts off."""
    rated = [column for column in left if column not in found and column.filled]
    sure = [column for column in found if found[column].is_sure and column.numbers]
    totals = [c.position for c in sure if c.heading.is_summary or found[c].why.startswith(WORKED_OUT)]
    beyond = [column for column in rated if column.position > max(totals, default=column.position)]
    # Someone who joined late stands there too, but has rated less than the others.
    usual_fill = quantile([column.filled for column in rated], 0.5)
    if 0 < 2 * len(beyond) < len(rated):
        return [column for column in beyond if 2 * column.filled >= usual_fill]
    texts = [column.position for column in found if column.is_text]
    blocks = [list(run) for _, run in groupby(rated, lambda c: sum(text < c.position for text in texts))]
    lone, *rest = sorted(blocks, key=len) or [[]]
    is_lone = len(lone) == len(rest) == 1 and len(rest[0]) > 2
    return lone if is_lone and lone[0].filled >= usual_fill else []
