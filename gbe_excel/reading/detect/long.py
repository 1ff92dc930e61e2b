"""The plan for a table with one rating a row, one person's export included."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gbe_excel.core.nouns import Nouns
from gbe_excel.core.ratings import Flags, Floats
from gbe_excel.errors import Choice, InputError, Problem
from gbe_excel.options import ANY_COLUMN, NO_COLUMN
from gbe_excel.reading import vocabulary as v
from gbe_excel.reading.detect.headings import ID_TOPICS, heading, nouns_in
from gbe_excel.reading.detect.keys import Keys
from gbe_excel.reading.detect.profile import Column, parts_of, usual_top
from gbe_excel.reading.detect.table import IGNORED, Table
from gbe_excel.reading.detect.worked_out import WORKED_OUT
from gbe_excel.reading.lines import NO_NAME, pick
from gbe_excel.reading.plan import NO_RATINGS, NameColumns, NoRatingsError, Plan, Skip
from gbe_excel.reading.values.scale import stated_in
from gbe_excel.reading.values.spelling import CellCodes, is_rating
from gbe_excel.reading.wording import MOST_NAMED, a, some_of

_NAMES_AT_EACH_END = 300
_MANY_REPEATS = 0.15
_MANY_NAMELESS = 5


class Long(NamedTuple):
    """One reading of a long table. Each side's first column names it; any other adds to the name."""

    critic: list[Column]  # none in one person's export
    movie: list[Column]
    scores: list[Column]

    def choice(self, label: str, table: Table) -> Choice:
        columns = (
            table.key(*self.critic) or NO_COLUMN,
            table.key(*self.movie),
            table.key(*self.scores) or ANY_COLUMN,
        )
        return columns_choice(label, columns, self.critic, table)

    def completed(self, keys: Keys) -> list["Long"]:
        """With further columns in the movie's name, so that no critic rates one again and again."""
        parts = [part for score in self.scores[:1] for part in parts_of(score, keys.columns)[0]]
        found = keys.completing(*self.critic, *self.movie, but=parts)
        return [
            self._replace(movie=[*self.movie, *more], scores=scores)
            for more in found
            if (scores := [column for column in self.scores if column not in more])
        ]

    def nouns(self, table: Table) -> Nouns:
        critics, movies = ([c.header for c in side if c.heading.is_exact] for side in self[:2])
        return nouns_in(critics, movies, table.options.nouns)


def columns_choice(label: str, columns: tuple[str, ...], critic: list[Column], table: Table) -> Choice:
    """Naming a column of addresses or times would show them, so such critics go by number."""
    is_private = any(c.is_private or c.is_dates for c in critic[:1]) and not table.options.keep_workbook
    return Choice(label, {"columns": columns} | ({"anonymous": True} if is_private else {}))


def as_asked(table: Table) -> tuple[Long, list[bool]]:
    """The columns that were named, and which of the three roles are still open."""
    wanted = table.options.columns or ()
    is_open = [name == ANY_COLUMN and not table.find(name) for name in wanted]
    is_none = [is_open[0] or (wanted[0] == NO_COLUMN and not table.find(NO_COLUMN)), *is_open[1:]]
    long = Long(
        *([] if none else table.find_joined(name) for name, none in zip(wanted, is_none, strict=True))
    )
    if len({*long.critic, *long.movie, *long.scores}) < sum(map(len, long)):
        raise InputError("The critic, the movie and the rating must be different columns.")
    return long, is_open


def plan_long(table: Table, keys: Keys, long: Long) -> Plan:
    critics, movies, nouns = _name_columns(long.critic), _name_columns(long.movie), long.nouns(table)
    dates = _dates(keys)
    repeats = table.options.repeats or ("newest" if dates else "last")
    if repeats == "newest" and not dates:
        raise InputError("The newest rating cannot be told, since no column holds dates.")

    used = {*long.critic, *long.movie, *long.scores}
    skipped = {
        column.number: IGNORED
        if column in table.ignored
        else Skip(f"it is not the {nouns.critic.one}, the {nouns.movie.one} or the rating")
        for column in table.columns
        if column not in used
    }
    skipped_rows = summary_rows(table, long)
    for row in table.find_rows(table.options.include, [long.critic[:1], long.movie[:1]]):
        skipped_rows.pop(row, None)
    ignored = table.find_rows(table.options.ignore, [long.movie[:1], long.critic[:1]])
    skipped_rows |= dict.fromkeys(ignored, IGNORED)
    if len(skipped_rows) == len(table.body):
        raise NoRatingsError(NO_RATINGS)
    plan = table.plan(
        skipped_rows,
        layout="long",
        ratings={column.number: column.header for column in sorted(long.scores, key=lambda c: c.number)},
        critics=critics,
        movies=movies,
        skipped_columns=skipped,
        repeats=repeats,
        dates=dates.number if dates else None,
        fills_down=any(_is_written_once(table, side[0], long.scores[0]) for side in long[:2] if side),
        out_of=_out_of(long.scores[0], table) if len(long.scores) == 1 else 0,
        nouns=nouns,
    )
    questions = (*_nameless_question(table, long, plan), *_repeats_question(table, keys, long, bool(dates)))
    return replace(plan, value_questions=questions)


def _nameless_question(table: Table, long: Long, plan: Plan) -> Iterator[Problem]:
    """A few ratings without a name are a slip. Many may be of one person, or each of another."""
    if plan.fills_down or not long.critic or NO_NAME in table.options.include:
        return
    names, marks = (
        pick(table.body, plan.rows, [c.number for c in side]) for side in (long.critic, long.scores)
    )
    rows = np.flatnonzero(~names.codes.any(axis=1))
    rows = rows[is_rating(marks.take(rows).kinds).all(axis=1)]
    if len(rows) >= _MANY_NAMELESS:
        cells, noun = tuple(names.address(row, 0) for row in rows[:MOST_NAMED]), plan.nouns.critic.one
        choices = (
            Choice("Leave them out", {"ignore": (NO_NAME,)}),
            Choice(f"They are all of one {noun}", {"include": (NO_NAME,)}),
        )
        yield Problem(
            f"{len(rows):,} ratings name no {noun}, as in {cells[0]}. Do they count?", cells, choices
        )


def _out_of(score: Column, table: Table) -> float:
    """The top of a typed total or average follows from that of its parts."""
    parts, is_total = parts_of(score, table.columns)
    if not parts:
        return 0
    tops = [stated_in([part.header])[1] or max(usual_top(parts), usual_top([part])) for part in parts]
    # Marks out of 15 or 25 are not out of 100 each, but as a rule add up to it.
    return (100 if score.high <= 100 < sum(tops) else sum(tops)) if is_total else max(tops)


def _name_columns(side: list[Column]) -> NameColumns:
    """Texts are joined to the name. An ID, an address, a year or an author only tells namesakes apart."""
    hidden = [c for c in side[1:] if c.is_private or c.heading.topic in ID_TOPICS]
    keys = hidden[:1] or [c for c in side[1:] if c.is_years or c.heading.words & v.MAKER_WORDS]
    names = tuple(column.number for column in side if column not in keys)
    return NameColumns(names, tuple(column.number for column in keys), bool(keys) and not hidden)


def _dates(keys: Keys) -> Column | None:
    """When each rating was given; not when the movie came out."""
    found = [
        column
        for column in keys.columns
        if column.is_dates or (column.is_whole and column.low > 10**7 and column.heading.words & v.TIME_WORDS)
        if not column.heading.words & {*v.MOVIE_DETAIL_WORDS, "birth", "dob"}
    ]
    return max(found, key=lambda column: (column.filled, column.distinct), default=None)


def _is_written_once(table: Table, names: Column, scores: Column) -> bool:
    """Atop the rows that belong to it, as merged cells and pivot tables have it."""
    is_once_each = names.distinct >= 0.9 * names.filled and table.body.codes[0, names.position] != 0
    return bool(is_once_each and 3 * (scores.filled - names.filled) >= scores.filled)


def summary_rows(table: Table, long: Long, *, by_values: bool = False) -> dict[int, Skip]:
    """Rows with "Average" or the like for a name, if their values bear that out or their label repeats."""
    sides = [side[0].position for side in long[:2] if side]
    found = np.zeros(len(table.body), bool)
    for names, others in zip(table.body.codes.T[sides], table.body.codes.T[sides[::-1]], strict=True):
        for code in {*names[:_NAMES_AT_EACH_END].tolist(), *names[-_NAMES_AT_EACH_END:].tolist()}:
            text = table.body.lexicon.values[code]
            if isinstance(text, str) and len(text) < 30 and heading(text).is_summary:
                rows, given = names == code, table.body.take(columns=[long.scores[0].position]).numbers[:, 0]
                is_plain = not by_values and heading(text).words & v.SUMMARY_ENDINGS
                found |= rows & bool(is_plain or _are_worked_out(given, rows, others))
    return dict.fromkeys(np.flatnonzero(found).tolist(), Skip(WORKED_OUT, matters=True))


def _are_worked_out(given: Floats, rows: Flags, others: CellCodes) -> bool:
    """They lack the other name, or hold the average, total or count of the ratings that share it."""
    rest, rows = ~rows & ~np.isnan(given), rows & ~np.isnan(given)
    count, total = (np.bincount(others[rest], w, others.max() + 1)[others[rows]] for w in (None, given[rest]))
    figures = (total / np.maximum(count, 1), total, count)
    is_equal = (count > 1).all() and any(np.abs(given[rows] - x).max(initial=0) < 0.051 for x in figures)
    return bool(rows.any() and (is_equal or not others[rows].all()))


def _repeats_question(table: Table, keys: Keys, long: Long, has_dates: bool) -> Iterator[Problem]:
    """A few repeats are second thoughts. Many show that something else varies from row to row."""
    names = [column for column in (*long.critic, *long.movie) if column.filled == column.rows]
    if table.options.repeats or len(names) < len(long.critic) + len(long.movie):
        return
    pairs, rows = keys.count(*names)
    thirds = long.completed(keys)
    if keys.distinct(*names, *long.scores) == pairs and not any(t.movie[-1].is_text for t in thirds):
        return  # a join has copied the rows
    has_more = any(c.repeats and not c.is_dates for c in keys.columns if c not in (*names, *long.scores))
    is_systematic = thirds or (not has_dates and (has_more or rows % pairs == 0))
    if rows - pairs < max(3, _MANY_REPEATS * rows) or not is_systematic:
        return
    nouns = long.nouns(table)
    choices = []
    for third in thirds:
        added = some_of((column.label for column in third.movie[len(long.movie) :]), 5, " + ")
        choices.append(third.choice(f"{added} makes it another {nouns.movie.one}", table))
    ways = ("average", "newest") if has_dates else ("average", "last", "first")
    choices += [Choice(f"The {way} counts", {"repeats": way}) for way in ways]
    message = (
        f"In {rows - pairs:,} rows, {a(nouns.critic)} rates the same {nouns.movie.one} again. What counts?"
    )
    yield Problem(message, table.header_cells(*(third.movie[-1] for third in thirds)), tuple(choices))
