"""The questions for each `?` in `--columns`. They list every column, so no long table is out of reach."""

from gbe_excel.errors import Choice, Problem
from gbe_excel.options import ANY_COLUMN, NO_COLUMN
from gbe_excel.reading.detect import offers, rivals
from gbe_excel.reading.detect.keys import Keys, side_of
from gbe_excel.reading.detect.long import Long, columns_choice
from gbe_excel.reading.detect.profile import MOST_STEPS, Column
from gbe_excel.reading.detect.scores import score_columns, weight_of
from gbe_excel.reading.detect.table import Table
from gbe_excel.reading.plan import NO_RATINGS, NoRatingsError
from gbe_excel.reading.wording import counted, quoted

_MOST_LISTED = 60


def picked(table: Table, keys: Keys, given: Long, is_open: list[bool]) -> tuple[Long, list[Problem]]:
    """The likeliest reading that keeps the given columns, and a question for each role that is open."""
    taken = [column for role in given for column in role]
    free = [column for column in keys.columns if column not in taken]
    if not any(is_open[:2]):
        long = given._replace(scores=score_columns(keys, *taken) or _ordered(free, [], 2)[:1])
        if not long.scores:
            raise NoRatingsError(NO_RATINGS)
        choices = tuple(offers.score_choices(table, long))
        return offers.ways_to_score(long)[0], [Problem("Which is the rating?", choices=choices)]

    longs, roles, questions = rivals.possible(keys), list(given), []
    nouns = given.nouns(table)
    asked = f"Which column names the {nouns.critic.many}?", f"Which names the {nouns.movie.many}?"
    for role, message in enumerate((*asked, "Which is the rating?")):
        if not is_open[role]:
            continue
        columns = _ordered(free, [column for long in longs for column in long[role][:1]], role)
        roles[role] = [c for c in columns if not any(c in earlier for earlier in roles)][:1]
        choices = tuple(_choice(table, column, role) for column in columns[:_MOST_LISTED])
        nobody = Choice("None: one person gave them all", {"columns": (NO_COLUMN, ANY_COLUMN, ANY_COLUMN)})
        questions.append(Problem(message, choices=choices if role else (*choices[:2], nobody, *choices[2:])))
    if not all(roles[1:]):
        raise NoRatingsError(f"{NO_RATINGS} There are too few columns for one rating a row.")
    return Long(*roles), questions


def _ordered(columns: list[Column], likely: list[Column], role: int) -> list[Column]:
    """By what their headers say, and then by the readings that the structure suggests."""
    if role == 2:
        columns = [c for c in columns if c.is_rated or (c.is_text and c.repeats and c.distinct <= MOST_STEPS)]
    said = (side_of, lambda column: -side_of(column), lambda column: -weight_of(column))[role]
    rank = {column: place for place, column in enumerate(dict.fromkeys(likely))}
    return sorted(
        columns, key=lambda column: (said(column), rank.get(column, len(rank) + column.is_text * (role == 2)))
    )


def _choice(table: Table, column: Column, role: int) -> Choice:
    columns = tuple(table.key(column) if other == role else ANY_COLUMN for other in range(3))
    such = "" if column.is_private else f", such as {quoted(column.examples[0], 30)}"
    label = f"{quoted(column.label)}: {counted(column.distinct, 'value')}{such}"
    return columns_choice(label, columns, [] if role else [column], table)
