"""Which column names a grid's rows, and which of two lists of names holds the critics."""

import re
from collections import Counter
from itertools import pairwise

from gbe_excel.options import NO_COLUMN
from gbe_excel.reading import vocabulary as v
from gbe_excel.reading.detect.headings import (
    CRITIC_TOPICS,
    ID_TOPICS,
    MOVIE_TOPICS,
    Heading,
    Topic,
    heading,
    words_of,
)
from gbe_excel.reading.detect.profile import Column
from gbe_excel.reading.detect.table import Table
from gbe_excel.reading.detect.titles import is_question

_EXAMINED = 60
_INITIALS = {"j": "judge", "u": "user"}
_TITLE_SIGNS = re.compile(r"[:!?&]|\(\d{4}\)|[A-Za-z] \d$|^\d+ [A-Za-z]")
_LIKE_A_NAME = re.compile(r"[^\W\d_]+([ -][^\W\d_]+\.?){0,2}")
_NUMBERED_WORD = re.compile(r"(?i)(?!Column|[imqvx][ _]?\d)[^\W\d_]+[ _]?\d+")  # but not Q1, or R's V1
_TIME_OF_DAY = re.compile(r"(?<![\d:])(?!00:00)\d\d?:\d\d")


def look_of(names: list[str]) -> float:
    """From -1, when all look like people, to 1, when all look like titles. Never proof by itself."""
    score = 0
    for name in names[:_EXAMINED]:
        first, *rest = words_of(name[:200]) or [""]
        if first in v.FAMOUS_TITLES or _TITLE_SIGNS.search(name) or v.TITLE_WORDS & {first, *rest} - {"a"}:
            score += 1
        elif first in v.GIVEN_NAMES:
            score -= 1
    return score / max(1, min(len(names), _EXAMINED))


def look_as_usual(first: list[str], second: list[str]) -> bool:
    """Critics come first by custom. That is enough where the names plainly bear it out."""
    return look_of(first) <= 0 <= look_of(second) >= look_of(first) + 0.5


def shared_noun(names: list[str]) -> str:
    """The "judge" of Judge Ann, J3, week1_judge2 and so on."""
    labels = [words_of(name[:50]) for name in names[:_EXAMINED]]
    known = {*v.CRITIC_NOUNS, *_INITIALS}
    numbered = ([w for w, n in pairwise(words) if n.isdigit() and w in known] for words in labels)
    firsts = ((*nouns, words[0])[0] for words, nouns in zip(labels, numbered, strict=True) if len(words) > 1)
    stems = Counter(_INITIALS.get(stem, stem) for stem in firsts)
    stem, count = stems.most_common(1)[0] if stems else ("", 0)
    return stem if count > max(1, len(labels) / 2) else ""


def is_form(spare: list[Column]) -> bool:
    """Each row is somebody's response: it has a time of day or an address."""
    times = (column.examples[:5] for column in spare if column.is_dates)
    return any(any(map(_TIME_OF_DAY.search, texts)) for texts in times) or any(c.is_private for c in spare)


def name_columns(table: Table, spare: list[Column], first_rated: int, hides_addresses: bool) -> list[Column]:
    """One column, or first and last name, or none. Text is a name only on evidence: it may be private."""
    if table.options.names is not None:
        return [] if table.options.names == NO_COLUMN else table.find_joined(table.options.names)
    usable = [
        column
        for column in spare
        if 4 * (column.filled + column.unrated) > column.rows
        and (column.distinct > 1 or column.rows < 3 or column.heading.topic is Topic.LAST_NAME)
        and (not column.is_dates or column.heading.says(Topic.MOVIE))  # 3:10, or 9/11
        and not (hides_addresses and column.is_private)
    ]

    def headed(*topics: Topic) -> list[Column]:
        return [column for column in usable if column.heading.says(*topics)]

    firsts = [column for column in usable if column.heading.topic is Topic.FIRST_NAME] or headed(Topic.NAME)
    lasts = [column for column in usable if column.heading.topic is Topic.LAST_NAME]
    if firsts and lasts and all(movie.distinct <= firsts[0].distinct for movie in headed(Topic.MOVIE)):
        return [firsts[0], lasts[0]]

    def is_evident(column: Column) -> bool:
        """By a word in its header, by holding given names, or by leading the rows of what is no form."""
        topic = column.heading.topic
        if v.plain(column.header) in v.PLACE_WORDS and not column.position:  # as where countries vote
            return column.distinct == column.rows > 10
        if topic in (Topic.DETAIL, Topic.SUMMARY) or 3 * column.distinct <= 2 * column.filled:
            return False
        is_leading = column.position < first_rated or not column.header
        if topic in (Topic.NAME, Topic.CRITIC, Topic.MOVIE) and column.heading.words & v.NAME_WORDS:
            return True
        if is_question(column.header) or column.header.endswith("?"):
            return False
        return look_of(column.examples) < -0.3 or (is_leading and not is_form(spare))

    wrong_side = {"wide": MOVIE_TOPICS, "transposed": CRITIC_TOPICS}.get(table.options.layout or "", ())
    named = sorted(
        headed(Topic.CRITIC, Topic.NAME, Topic.FIRST_NAME, Topic.MOVIE, Topic.LAST_NAME),
        key=lambda c: (not c.is_text, c.heading.topic in wrong_side, c.repeats, c.position > first_rated),
    )
    ids = headed(*ID_TOPICS) + [c for c in usable if not c.header and c.numbers and not c.position]
    candidates = [
        *(column for column in named if 2 * column.distinct > column.filled),
        *(column for column in usable if column.is_text and column not in named and is_evident(column)),
        *sorted((c for c in ids if not c.repeats), key=lambda column: column.heading.topic is Topic.ID),
        *(column for column in usable if "id" in column.heading.words and not column.repeats),
        *(column for column in usable if column.heading.topic is Topic.NONE and column.counts_up),
        *(column for column in named if column.heading.topic in CRITIC_TOPICS or not is_form(spare)),
    ]
    return candidates[:1]


def _may_be_judged(corner: Heading, across: list[str], spare: list[Column], rated: list[Column]) -> bool:
    """Students and other people get marks too: from people or markers across the top, or towards a total."""
    is_pupil = bool(corner.words & v.ASSESSED_WORDS)
    if corner.topic in CRITIC_TOPICS and not is_pupil:
        return False
    words = [set(words_of(text[:50])) for text in across]
    has_markers = 2 * sum(bool(said & v.MARKER_WORDS) for said in words) >= len(across)
    top = max(column.high for column in rated)
    has_total = any(c.heading.is_summary and c.middle > top for c in spare)
    has_outcome = is_pupil and any(
        c.computed or c.is_in_tenths for c in spare if c.position > rated[-1].position
    )
    return has_markers or look_of(across) < -0.3 or ((has_total or has_outcome) and look_of(across) <= 0)


def likely_layouts(
    table: Table, named_by: list[Column], spare: list[Column], rated: list[Column]
) -> list[str]:
    """The plausible ways round for a grid, the likeliest first."""
    titles = [table.titles[column.position] for column in rated[:_EXAMINED]]
    across, down = [title.text for title in titles], named_by[0].examples if named_by else []
    corner = named_by[0].heading if named_by else heading("")
    is_worded = 2 * sum(bool(title.question) for title in titles) > len(titles)
    other_names = [
        c.heading for c in spare if c.is_text and c.distinct == c.filled == c.rows > 3 and c not in named_by
    ]
    may_be_judged = _may_be_judged(corner, across, spare, rated)
    has_people = corner.topic in (*CRITIC_TOPICS, Topic.LAST_NAME)
    rows_are_critics = (
        (has_people and not may_be_judged)
        or any(other.says(*CRITIC_TOPICS) for other in other_names)
        or (not corner.says(Topic.MOVIE) and any(c.heading.names(v.CRITIC_DETAIL_WORDS) for c in spare))
        or is_form(spare)
        or is_worded
        or (not named_by and sum(is_question(column.header) for column in spare) > 1)
        or shared_noun(down) in v.CRITIC_WORDS
        or shared_noun(across) in v.MOVIE_WORDS
        or heading(down[0] if len(down) == 1 else "").says(Topic.RATING)
    )
    rows_are_movies = (
        corner.topic in MOVIE_TOPICS
        or any(other.says(*MOVIE_TOPICS) for other in other_names)
        or (not has_people and any(c.heading.names(v.MOVIE_DETAIL_WORDS) and c.filled for c in spare))
        or shared_noun(down) in v.MOVIE_WORDS
        or shared_noun(across) in v.CRITIC_WORDS
        or (len(across) > 14 and shared_noun(across) in v.SUBJECT_WORDS)
        or (len(across) > 9 and all(map(str.isdigit, across)) and look_of(down) > 0.8)
    )
    lean = look_of(down) - look_of(across)
    if rows_are_critics != rows_are_movies:
        critics, movies = (down, across) if rows_are_critics else (across, down)
        is_contradicted = look_of(critics) > 0.4 and look_of(movies) < -0.4
        is_contradicted &= shared_noun(critics) not in v.CRITIC_WORDS
        layouts = ["wide", "transposed"] if rows_are_critics else ["transposed", "wide"]
        return layouts if is_contradicted else layouts[:1]

    # A name or a number for each row, or nothing at all, is how responses are listed.
    is_bare = not named_by and not any(column.is_text for column in spare)
    is_listed = corner.says(Topic.NAME) or is_bare or (bool(named_by) and not named_by[0].is_text)
    is_listed |= corner.topic in ID_TOPICS or table.body.headed or (not table.header_rows and lean < -0.2)
    # Things have a name or an ID too, so there something must show that no people stand across the top.
    may_be_people = corner.is_exact and lean >= 0 and all(map(_LIKE_A_NAME.fullmatch, across))
    is_usual = is_listed and lean <= 0.2 and not (may_be_people and look_of(across) <= 0)
    # Nothing is a sign where the columns are numbered under a word that may mean "judge".
    is_numbered = all(map(_NUMBERED_WORD.fullmatch, across))
    is_numbered |= corner.topic is Topic.ID and all(text.removesuffix(".0").isdigit() for text in across)
    is_usual |= look_as_usual(down, across) or (not down and lean < -0.2)
    is_usual &= table.body.headed or not is_numbered
    if is_usual and not (rows_are_critics or may_be_judged):
        return ["wide"]
    is_few_down = len(table.body) < len(rated) / 3
    return (
        ["transposed", "wide"]
        if may_be_judged or lean > 0.3 * is_listed or (lean == 0 and is_few_down)
        else ["wide", "transposed"]
    )
