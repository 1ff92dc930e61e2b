"""Which column of a grid names its rows, and whether those rows are critics or movies."""

import re

from gbe_excel.reading import vocabulary as v
from gbe_excel.reading.headers import ID_ROLES, Role, is_question, words_of
from gbe_excel.reading.names import is_private
from gbe_excel.reading.profile import Column
from gbe_excel.reading.sources.cells import Cells

_EXAMINED = 60
_LONGEST_USUAL_NAME = 60
_TITLE_SIGNS = re.compile(r"[:!?&]|\(\d{4}\)|[A-Za-z] \d$|^\d+ [A-Za-z]")
_NAMING_ROLES = (Role.CRITIC, Role.NAME, Role.FIRST_NAME, Role.MOVIE, Role.LAST_NAME)


def first_texts(body: Cells, column: Column) -> list[str]:
    return list(dict.fromkeys(filter(None, body.take(slice(20 * _EXAMINED)).column_texts(column.position))))[
        :_EXAMINED
    ]


def title_likeness(names: list[str]) -> float:
    """From -1, when all are plainly people, to 1, when all are plainly titles."""
    score = 0
    for name in names[:_EXAMINED]:
        words = words_of(name[:200])
        if not words:
            continue
        if len(words) == 2 and words[0] in v.CRITIC_WORDS | v.MOVIE_WORDS:  # "User 3", "Movie B"
            score += 1 if words[0] in v.MOVIE_WORDS else -1
        elif (
            _TITLE_SIGNS.search(name)
            or name.count(" ") > 2
            or not v.TITLE_WORDS.isdisjoint(set(words) - {"a"})
            or words[0] in v.FAMOUS_TITLES
        ):
            score += 1
        elif words[0] in v.GIVEN_NAMES:
            score -= 1
    return score / max(1, min(len(names), _EXAMINED))


def name_columns(body: Cells, spare: list[Column], first_rated: int, *, hide_private: bool) -> list[Column]:
    """One column, or first and last name, or none, out of those that hold no ratings."""

    def is_usable(column: Column) -> bool:
        texts = first_texts(body, column)
        is_hidden = hide_private and 2 * sum(map(is_private, texts)) > len(texts)
        is_filled = column.filled + column.unrated > column.rows / 4
        is_varied = column.distinct > 1 or column.rows < 3 or column.heading.role is Role.LAST_NAME
        return is_filled and is_varied and not is_hidden and 2 * column.dates <= column.filled

    def is_unlabelled_names(column: Column) -> bool:
        """Without a telling header, only a first text column will do: a later one may be private."""
        if not column.is_text or column.heading.says(Role.DETAIL, Role.SUMMARY) or is_question(column.header):
            return False
        texts = first_texts(body, column)
        is_short = sum(map(len, texts)) <= _LONGEST_USUAL_NAME * len(texts)
        is_placed = column.position < first_rated or not column.header or title_likeness(texts) < -0.2
        is_detail = column.heading.role is Role.DETAIL
        return is_short and is_placed and not is_detail and 3 * column.distinct > 2 * column.rows

    usable = [column for column in spare if is_usable(column)]
    first, last = (
        next((column for column in usable if column.heading.role is role), None)
        for role in (Role.FIRST_NAME, Role.LAST_NAME)
    )
    first = first or next((column for column in usable if column.heading.says(Role.NAME)), None)
    exact = [column for column in usable if column.heading.says(*_NAMING_ROLES)]
    movie = next((column for column in exact if column.heading.role is Role.MOVIE), None)
    if first and last and not (movie and movie.distinct > max(first.distinct, last.distinct)):
        return [first, last]
    loose = [
        column
        for column in usable
        if column.is_text
        and column.heading.role in (Role.NAME, Role.CRITIC)
        and (column.heading.role is Role.NAME or column.heading.words & v.NAME_WORDS)
    ]
    ids = [column for column in usable if column.heading.role in ID_ROLES and column.heading.is_exact]
    ids += [column for column in usable if not column.header and column.numbers and not column.position]
    for candidates in (
        sorted(exact, key=lambda column: (not column.is_text, column.repeats, column.position > first_rated)),
        loose,
        list(filter(is_unlabelled_names, usable)),
        sorted(ids, key=lambda column: (column.repeats, column.heading.role is Role.ID)),
        [column for column in usable if "id" in column.heading.words and not column.repeats],
        [column for column in usable if column.heading.role is Role.NONE and column.counts_up],
    ):
        if candidates:
            return candidates[:1]
    return []


def rows_are_movies(
    named_by: list[Column], spare: list[Column], row_names: list[str], column_names: list[str]
) -> bool | None:
    """None when the header says one thing and the names plainly say the other."""
    lean = title_likeness(row_names) - title_likeness(column_names)
    role = named_by[0].heading.role if named_by else Role.NONE
    if role in (Role.MOVIE, Role.MOVIE_ID):
        return None if lean < -0.5 else True
    if role in (Role.CRITIC, Role.CRITIC_ID, Role.FIRST_NAME):
        return None if lean > 0.7 else False
    has_movie_details = any(
        column.heading.is_exact and column.heading.words & v.MOVIE_DETAIL_WORDS for column in spare
    )
    return bool(named_by) and lean + 0.4 * has_movie_details > 0.25
