"""The readings of a table as one rating a row that deserve a hearing, the likeliest first."""

from typing import NamedTuple

from gbe_excel.core.provenance import Note
from gbe_excel.errors import Choice, InputError, Problem
from gbe_excel.reading.detect.headings import ID_TOPICS, Topic
from gbe_excel.reading.detect.keys import Keys, are_opposed, naming_columns, side_of
from gbe_excel.reading.detect.long import Long
from gbe_excel.reading.detect.one_person import grid_beside, is_plainly_own, nearly_a_row_each, one_person
from gbe_excel.reading.detect.profile import Column, usual_top
from gbe_excel.reading.detect.scores import NAMED, can_be_added, evident_scores, score_columns, weight_of
from gbe_excel.reading.detect.sides import look_as_usual, look_of
from gbe_excel.reading.detect.table import Table
from gbe_excel.reading.wording import a, listed, quoted

_MOST_SCORES = 12


class Rivals(NamedTuple):
    likeliest: Long
    questions: tuple[Problem, ...]
    notes: list[Note]


def long_rivals(table: Table, keys: Keys) -> Rivals | None:
    """None for a grid."""
    is_told = table.options.layout == "long"
    pairs = ((first, second, score_columns(keys, first, second)) for first, second in keys.pairs()[:6])
    pair = next((pair for pair in pairs if pair[2] and (is_told or _is_long(keys, *pair))), None)
    own = one_person(keys) or (nearly_a_row_each(keys, *pair) if pair else None)
    has_critics = pair and any(map(_says_critic, pair[:2]))
    if pair and own and has_critics and (own.movie[0] in pair or min(map(side_of, pair[:2])) < 0):
        own = None  # otherwise those people may be the cast
    if pair and (has_critics or not (own and is_plainly_own(own, keys))):
        first, second, scores = pair
        sides = [
            Long(
                naming_columns(keys, critic, movie, is_movie=False),
                naming_columns(keys, movie, critic, is_movie=True),
                [],
            )
            for critic, movie in _critic_and_movie(keys, first, second)
        ]
        is_alike = all(_is_like_scores(column, scores) for column in (first, second))
        is_unsaid = keys.is_headed and not (weight_of(scores[0]) or any(map(_says_critic, (first, second))))
        may_be_grid = len(evident_scores(scores)) > 1 and not are_opposed(first, second)
        is_open = may_be_grid or (is_alike and not keys.is_headed) or (is_unsaid and scores[0].high > 10)
        if own:
            sides.insert(0, own)
        return _weighed(table, sides, scores, "wide" if is_open and not is_told else "")
    if own:
        return _weighed(table, [own], own.scores, grid_beside(own, keys))
    if one_each := _a_movie_for_each_row(table, keys):
        return one_each
    if is_told and len(keys.columns) != 3:
        message = "It is not clear which columns hold the critic, the movie and the rating."
        raise InputError(Problem(message, hint="Name them with --columns CRITIC MOVIE RATING."))
    return Rivals(Long(*([column] for column in keys.columns)), (), []) if is_told else None


def _says_critic(column: Column) -> bool:
    is_told = side_of(column) < 0 and (column.heading.topic is not Topic.NAME or column.heading.is_exact)
    return is_told or (column.heading.topic is Topic.NONE and look_of(column.examples) < -0.7)


def _is_like_scores(key: Column, scores: list[Column]) -> bool:
    """Its numbers could be one more column of ratings."""
    is_labelled = side_of(key) or key.heading.topic in ID_TOPICS
    return not (key.is_text or is_labelled) and key.high <= max(10, usual_top(scores))


def _is_long(keys: Keys, first: Column, second: Column, scores: list[Column]) -> bool:
    """A grid may have a member, a title and a score too, but then its other columns are ratings as well."""
    both_recur, is_crossed = keys.recurs(first) and keys.recurs(second), keys.are_crossed(first, second)
    others = [column for column in keys.columns if column.is_rated and column not in (first, second)]
    if are_opposed(first, second):
        unlabelled = sum(not (weight_of(column) or column.heading.is_exact) for column in others)
        is_headed = weight_of(scores[0]) >= NAMED
        is_sure = len(scores) == 1 or all(
            key.heading.is_exact and key.distinct > 1 for key in (first, second)
        )
        is_mixed = is_headed or keys.uniqueness(first, second) > 0.3
        return (both_recur and is_mixed) or (is_headed and is_sure and unlabelled < 2)
    if keys.is_headed and not is_crossed and any(_is_like_scores(key, scores) for key in (first, second)):
        return False
    if len(scores) == 1:
        are_names = not keys.is_headed or all(key.is_text or side_of(key) for key in (first, second))
        return both_recur or (
            are_names and len(others) == 1 and max(map(keys.uniqueness, (first, second))) < 1
        )
    has_a_name_a_row = any(
        c.is_text and c.heading.is_exact and side_of(c) and not c.repeats for c in keys.columns
    )
    are_names = all(key.is_text and keys.uniqueness(key) <= 0.5 for key in (first, second))
    return (
        both_recur
        and not has_a_name_a_row
        and (are_names or is_crossed or bool(side_of(first) or side_of(second)))
    )


def _critic_and_movie(keys: Keys, first: Column, second: Column) -> list[tuple[Column, Column]]:
    """The plausible pairs of critic and movie."""
    if lean := side_of(second) - side_of(first):
        return [(first, second) if lean > 0 else (second, first)]
    are_ids = all(any(map(str.isdigit, text)) for column in (first, second) for text in column.examples)
    if (are_ids and not keys.is_headed) or look_as_usual(first.examples, second.examples):
        return [(first, second)]
    both = [(first, second), (second, first)]
    return both[::-1] if look_of(first.examples) > look_of(second.examples) else both


def _weighed(table: Table, sides: list[Long], scores: list[Column], grid: str) -> Rivals:
    """Each side with each score is a rival, as is the layout of a `grid`, if one is given."""
    evident = evident_scores(scores)
    ways = [[column] for column in evident[: _MOST_SCORES // len(sides)]]
    parts = sorted(
        (c for c in evident if not c.heading.words & {"total", "overall"}), key=lambda column: column.position
    )
    if 1 < len(parts) <= _MOST_SCORES and can_be_added(parts):
        ways.insert(len(ways) if weight_of(evident[0]) or len(parts) > 6 else 0, parts)
    rivals = [side._replace(scores=way) for side in sides for way in ways]
    likeliest, nouns = rivals[0], rivals[0].nouns(table)
    if len(rivals) == 1 and not grid:
        others = listed([quoted(column.header or column.name, 30) for column in scores[1:]], most=4)
        text = f"The rating was taken from {scores[0].name}, and not from {others}."
        return Rivals(likeliest, (), [Note("Layout", text, matters=True)] if scores[1:] else [])

    def label(rival: Long) -> str:
        headers = listed([quoted(column.header or column.name, 30) for column in rival.scores], most=4)
        what = f"the total of {headers}" if len(rival.scores) > 1 else headers
        if not rival.critic:
            return f"The ratings in {what} are all one person's"
        who = f"{nouns.critic.titles} such as {quoted(rival.critic[0].examples[0], 30)}"
        return f"The rating is {what}" + (f". {who} are in {rival.critic[0].name}" if len(sides) > 1 else "")

    choices = [rival.choice(label(rival), table) for rival in rivals]
    if grid:
        line = "column" if grid == "transposed" else "row"
        choices.append(Choice(f"Each {line} holds all the ratings of {a(nouns.critic)}", {"layout": grid}))
    names = " and ".join(side[0].name for side in likeliest[:2] if side)
    asked = f"Where are the {nouns.critic.many}?" if len(sides) > 1 else "Which is the rating?"
    hint = "Name any other with --columns CRITIC MOVIE RATING." if len(ways) < len(evident) else ""
    message = f"Each row seems to hold one rating, and is named by {names}. {asked}"
    asked_about = [*likeliest.critic, *likeliest.movie] if len(sides) > 1 else evident[:_MOST_SCORES]
    return Rivals(
        likeliest, (Problem(message, table.header_cells(*asked_about), tuple(choices), hint=hint),), []
    )


def _a_movie_for_each_row(table: Table, keys: Keys) -> Rivals | None:
    """In a form that first asks which course is meant, the other columns may be criteria, not movies."""
    texts = [column for column in keys.columns if column.is_text or column.is_dates]
    movies = [
        c
        for c in texts
        if side_of(c) == 2 and 1 < c.distinct <= c.filled / 3 and "team" not in c.heading.words
    ]
    critics = [c for c in texts if c.distinct > 0.9 * c.rows and (side_of(c) < 0 or c.is_dates)]
    scores = score_columns(keys, *movies[:1]) if movies and critics else []
    if len(scores) < 2 or table.titles[scores[0].position].question:
        return None
    return _weighed(table, [Long([min(critics, key=side_of)], movies[:1], [])], scores, "wide")
