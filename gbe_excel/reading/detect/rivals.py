"""The readings of a table as one rating a row that deserve a hearing, the likeliest first."""

from typing import NamedTuple

from gbe_excel.core.provenance import Note
from gbe_excel.errors import Choice, InputError, Problem
from gbe_excel.reading import vocabulary as v
from gbe_excel.reading.detect.headings import ID_TOPICS, Topic
from gbe_excel.reading.detect.keys import Keys, are_opposed, side_of
from gbe_excel.reading.detect.long import Long
from gbe_excel.reading.detect.profile import Column, usual_top
from gbe_excel.reading.detect.sides import look_as_usual, look_of
from gbe_excel.reading.detect.table import Table
from gbe_excel.reading.detect.worked_out import Lines
from gbe_excel.reading.plan import NoRatingsError
from gbe_excel.reading.values.scale import stated_in
from gbe_excel.reading.wording import a, listed, quoted

_MOST_SCORES = 12
# How plainly a header names the rating: "Total", "Food rating", "Rating", "Overall rating", "My rating".
_HINTED, _NAMED, _EXACT, _OVERALL, _OWN = range(1, 6)
_WHOLE_WORDS = {"overall", "total", "liking"}


class Rivals(NamedTuple):
    likeliest: Long
    questions: tuple[Problem, ...]
    notes: list[Note]


def long_rivals(table: Table, keys: Keys) -> Rivals | None:
    """None for a grid."""
    is_told = table.options.layout == "long"
    pairs = ((first, second, _scores(keys, first, second)) for first, second in keys.pairs()[:6])
    pair = next((pair for pair in pairs if pair[2] and (is_told or _is_long(keys, *pair))), None)
    own = _one_person(keys) or (_nearly_a_row_each(keys, *pair) if pair else None)
    own = None if pair and any(map(_says_critic, pair[:2])) else own
    if pair and not (own and _is_plainly_own(own, keys)):
        first, second, scores = pair
        sides = [
            Long(_side(keys, critic, movie, is_movie=False), _side(keys, movie, critic, is_movie=True), [])
            for critic, movie in _critic_and_movie(keys, first, second)
        ]
        is_alike = all(_is_like_scores(column, scores) for column in (first, second))
        is_open = (is_alike and not keys.is_headed) or (
            len(_evident(scores)) > 1 and not are_opposed(first, second)
        )
        if own:
            sides.insert(0, own)
        return _weighed(table, sides, scores, "wide" if is_open and not is_told else "")
    if own:
        return _weighed(table, [own], own.scores, _grid_beside(own, keys))
    if one_each := _a_movie_for_each_row(table, keys):
        return one_each
    if is_told and len(keys.columns) != 3:
        message = "It is not clear which columns hold the critic, the movie and the rating."
        raise InputError(Problem(message, hint="Name them with --columns CRITIC MOVIE RATING."))
    return Rivals(Long(*([column] for column in keys.columns)), (), []) if is_told else None


def _says_critic(column: Column) -> bool:
    is_told = side_of(column) < 0 and (column.heading.topic is not Topic.NAME or column.heading.is_exact)
    return is_told or (column.heading.topic is Topic.NONE and look_of(column.examples) < -0.7)


def _weight(column: Column) -> int:
    """How plainly its header says that it is the rating."""
    said = column.heading
    if said.topic is not Topic.RATING or "global" in said.words:
        return _NAMED if stated_in([column.header])[1] else _HINTED * bool(said.words & _WHOLE_WORDS)
    if not said.is_exact or "liking" in said.words:
        return _NAMED
    return _OWN if said.words & v.OWN_WORDS else _OVERALL if "overall" in said.words else _EXACT


def _scores(keys: Keys, *names: Column) -> list[Column]:
    """The columns that vary from row to row as ratings do, those headed so first."""

    def could_be(column: Column) -> bool:
        if column in names or (column.counts_up and column.distinct == column.filled > 5):
            return False
        if _weight(column) >= _NAMED:
            return column.is_rated or column.repeats or (column.rows < 9 and not column.is_dates)
        is_other = column.heading.says(Topic.DETAIL, Topic.SUMMARY, Topic.CRITIC) and not _weight(column)
        is_other |= column.heading.topic in ID_TOPICS or bool(column.heading.words & v.SITE_WORDS)
        return column.is_rated and not is_other and column.filled > column.rows / 8

    found = list(filter(could_be, keys.columns))
    recurring = [name for name in names if keys.recurs(name)]
    varying = [c for c in found if not any(keys.determines(name, c) for name in recurring)]
    headed = [column for column in found if _weight(column) >= _NAMED]
    scores = varying or headed
    if any(column.numbers and column.is_rated for column in headed):  # then a review is no rating
        scores = [column for column in scores if column.is_rated and (column.numbers or column not in headed)]
    if any(_weight(column) >= _NAMED for column in scores):
        scores = [c for c in scores if _weight(c) or c.heading.topic not in (Topic.DETAIL, Topic.SUMMARY)]
    return sorted(scores, key=lambda column: (-_weight(column), column.distinct < 3))


def _on_its_scale(scores: list[Column]) -> list[Column]:
    return [
        column for column in scores[1:] if column.high > 1 and usual_top([column]) == usual_top(scores[:1])
    ]


def _evident(scores: list[Column]) -> list[Column]:
    """The first alone, if its header leaves no doubt that it is the rating."""
    weight, alike = _weight(scores[0]), _on_its_scale(scores)
    rival = max(map(_weight, scores[1:]), default=0)
    is_plain = (weight >= _OVERALL and weight > rival) or (
        rival < _NAMED and (weight == _EXACT or (weight == _NAMED and not alike))
    )
    return scores[:1] if is_plain else scores


def _is_like_scores(key: Column, scores: list[Column]) -> bool:
    """Its numbers could be one more column of ratings."""
    is_labelled = side_of(key) or key.heading.topic in ID_TOPICS
    return not (key.is_text or is_labelled) and key.high <= max(10, usual_top(scores))


def _is_long(keys: Keys, first: Column, second: Column, scores: list[Column]) -> bool:
    """A grid may have a member, a title and a score too, but then its other columns are ratings as well."""
    both_recur, is_crossed = keys.recurs(first) and keys.recurs(second), keys.are_crossed(first, second)
    others = [column for column in keys.columns if column.is_rated and column not in (first, second)]
    if are_opposed(first, second):
        unlabelled = sum(not (_weight(column) or column.heading.is_exact) for column in others)
        is_headed = _weight(scores[0]) >= _NAMED
        is_sure = len(scores) == 1 or all(
            key.heading.is_exact and key.distinct > 1 for key in (first, second)
        )
        return (both_recur and (is_headed or keys.uniqueness(first, second) > 0.3)) or (
            is_headed and is_sure and unlabelled < 2
        )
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


def _side(keys: Keys, key: Column, other: Column | None, *, is_movie: bool) -> list[Column]:
    """A name is shown rather than an ID, but the ID keeps two films called Hamlet apart."""
    topics = (Topic.MOVIE, Topic.NAME) if is_movie else (Topic.CRITIC, Topic.FIRST_NAME, Topic.NAME)
    if key.heading.topic in ID_TOPICS or key.is_private:
        for name in keys.columns:
            if name.heading.says(*topics) and name.is_text and name not in (key, other):
                is_its_name = keys.determines(key, name) and 2 * keys.distinct(name) >= keys.distinct(key)
                if is_its_name:
                    return [name, *_surname(keys, name), key]
        return [key]
    namesakes = keys.tells_namesakes_apart(key, other, is_movie=is_movie)
    return [key, *([] if is_movie else _surname(keys, key)), *([namesakes] if namesakes else [])]


def _surname(keys: Keys, name: Column) -> list[Column]:
    is_first = name.heading.topic in (Topic.FIRST_NAME, Topic.NAME)
    return [column for column in keys.columns if is_first and column.heading.says(Topic.LAST_NAME)][:1]


def _weighed(table: Table, sides: list[Long], scores: list[Column], grid: str) -> Rivals:
    """Each side with each score is a rival, as is the layout of a `grid`, if one is given."""
    evident = _evident(scores)
    ways = [[column] for column in evident[: _MOST_SCORES // len(sides)]]
    parts = sorted(
        (c for c in evident if not c.heading.words & {"total", "overall"}), key=lambda column: column.position
    )
    if 1 < len(parts) <= _MOST_SCORES and all(column.numbers for column in parts):
        ways.insert(len(ways) if _weight(evident[0]) or len(parts) > 6 else 0, parts)
    rivals = [side._replace(scores=way) for side in sides for way in ways]
    likeliest, nouns = rivals[0], rivals[0].nouns(table)
    if len(rivals) == 1 and not grid:
        others = listed([quoted(column.header or column.name, 30) for column in scores[1:]], most=4)
        text = f"The rating was taken from {scores[0].name}, and not from {others}."
        return Rivals(likeliest, (), [Note("Layout", text, matters=True)] if scores[1:] else [])

    def label(rival: Long) -> str:
        headers = listed([quoted(column.header or column.name, 30) for column in rival.scores], most=4)
        what = f"he rating is {'the total of ' * (len(rival.scores) > 1)}{headers}"
        if not rival.critic:
            return f"All are one person's; t{what}"
        who = f"{nouns.critic.titles} such as {quoted(rival.critic[0].examples[0], 30)}"
        return f"{who} are in {rival.critic[0].name}; t{what}" if len(sides) > 1 else f"T{what}"

    choices = [rival.choice(label(rival), table) for rival in rivals]
    if grid:
        line = "column" if grid == "transposed" else "row"
        choices.append(Choice(f"Each {line} holds all the ratings of {a(nouns.critic)}", {"layout": grid}))
    names = " and ".join(side[0].name for side in likeliest[:2] if side)
    asked = f"Where are the {nouns.critic.many}?" if len(sides) > 1 else "Which is the rating?"
    hint = "Name any other with --columns CRITIC MOVIE RATING." if len(ways) < len(evident) else ""
    message = f"Each row seems to hold one rating, and is named by {names}. {asked}"
    return Rivals(likeliest, (Problem(message, choices=tuple(choices), hint=hint),), [])


def _has_movie_details(keys: Keys) -> bool:
    return any(column.heading.words & (v.MOVIE_DETAIL_WORDS | v.YEAR_WORDS) for column in keys.columns)


def _one_person(keys: Keys) -> Long | None:
    """A column of titles and a column headed as the rating, but nobody to say whose it is."""
    names = [
        column
        for column in keys.columns
        if column.is_text and column.heading.topic in (Topic.MOVIE, Topic.NAME)
        if column.distinct > 0.6 * column.filled > column.rows / 4 and not column.heading.words & v.OWN_WORDS
    ]
    title = max(names, key=lambda c: (c.heading.is_exact, c.heading.topic is Topic.MOVIE), default=None)
    scores = [column for column in _scores(keys, title) if column.is_rated] if title else []
    if not title or not scores or _weight(scores[0]) < _NAMED:
        return None
    score = scores[0]
    named = [column for column in keys.columns if column.is_rated and _weight(column) >= _NAMED]
    if _weight(score) == _NAMED and not (len(scores) == len(named) == 1 and _has_movie_details(keys)):
        return None
    if _weight(score) < _OWN:
        lines = [*_on_its_scale(scores), score]
        cells = title.sample.take(columns=[column.position for column in lines])
        found = Lines(cells, usual_top(lines)).worked_out(lambda line: lines[line].heading, [len(lines) - 1])
        if len(scores) > 1 and (
            score.computed
            or score.high > usual_top(scores[1:]) * 2
            or any(f.by_values for f in found.values())
        ):
            return None
        if 2 * score.fractions > score.filled and any("votes" in c.heading.words for c in keys.columns):
            raise NoRatingsError(
                f"The figures in {score.name} are averages of many votes, and do not say who gave which. "
                "Use the individual ratings instead."
            )
    return Long([], _side(keys, title, None, is_movie=True), scores)


def _is_plainly_own(own: Long, keys: Keys) -> bool:
    is_catalogue = side_of(own.movie[0]) and keys.uniqueness(own.movie[0]) > 0.95 and _has_movie_details(keys)
    return _weight(own.scores[0]) == _OWN or bool(is_catalogue)


def _nearly_a_row_each(keys: Keys, first: Column, second: Column, scores: list[Column]) -> Long | None:
    """In any language, names that hardly recur beside a few that do may be one person's titles."""
    few, many = sorted((first, second), key=keys.uniqueness)
    is_lopsided = keys.uniqueness(many) > 0.9 > 0.5 > keys.uniqueness(few) and many.rows > 20
    return Long([], [many], scores) if is_lopsided and many.is_text and side_of(many) >= 0 else None


def _a_movie_for_each_row(table: Table, keys: Keys) -> Rivals | None:
    """In a form that first asks which course is meant, the other columns may be criteria, not movies."""
    texts = [column for column in keys.columns if column.is_text or column.is_dates]
    movies = [
        c
        for c in texts
        if side_of(c) == 2 and 1 < c.distinct <= c.filled / 3 and "team" not in c.heading.words
    ]
    critics = [c for c in texts if c.distinct > 0.9 * c.rows and (side_of(c) < 0 or c.is_dates)]
    scores = _scores(keys, *movies[:1]) if movies and critics else []
    if len(scores) < 2 or table.titles[scores[0].position].question:
        return None
    return _weighed(table, [Long([min(critics, key=side_of)], movies[:1], [])], scores, "wide")


def _grid_beside(own: Long, keys: Keys) -> str:
    """The layout of a grid that is as plausible as one person's export, if any is."""
    title, is_told = own.movie[0], _weight(own.scores[0]) == _OWN
    has_members = sum(column.heading.topic is Topic.NONE for column in _on_its_scale(own.scores)) > 1
    if title.heading.topic is Topic.NAME and not _has_movie_details(keys):
        return "wide" if has_members or look_of(title.examples) < -0.3 else ""
    return "transposed" if has_members and not is_told else ""
