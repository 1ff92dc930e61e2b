"""The readings of a table as one rating a row: those that are plausible, and all that are possible."""

import math
from itertools import combinations

from gbe_excel.reading import vocabulary as v
from gbe_excel.reading.detect.blocks import numbered_series
from gbe_excel.reading.detect.headings import CRITIC_TOPICS, ID_TOPICS, Topic
from gbe_excel.reading.detect.keys import Keys, are_opposed, naming_columns, side_of
from gbe_excel.reading.detect.long import Long
from gbe_excel.reading.detect.one_person import is_plainly_own, may_be_grid, one_person
from gbe_excel.reading.detect.profile import Column, usual_top
from gbe_excel.reading.detect.scores import NAMED, OWN, evident_scores, score_columns, weight_of
from gbe_excel.reading.detect.sides import look_as_usual, look_of

_CLOSE_CALL = 0.3  # of merit
_FEW_COLUMNS, _MANY_ROWS = 6, 50


def plausible(keys: Keys, *, is_told: bool) -> tuple[list[Long], bool]:
    """The likeliest first, each with all its scores; and whether a grid is plausible too."""
    pairs = [(*pair, score_columns(keys, *pair)) for pair in keys.pairs()[:6]]
    pairs = [pair for pair in pairs if pair[2] and (is_told or _is_long(keys, *pair))]
    own = one_person(keys)
    if not pairs:
        return ([own], may_be_grid(own, keys)) if own else (headed := _as_headed(keys), not headed)
    first, second, scores = pairs[0]
    few, many = sorted((first, second), key=keys.uniqueness)
    # In any language, names that hardly recur beside a few that do may be one person's titles.
    is_lopsided = keys.uniqueness(many) > 0.9 > 0.5 > keys.uniqueness(few) and many.rows > 20
    if not own and is_lopsided and many.is_text and side_of(many) >= 0:
        own = Long([], naming_columns(keys, many, None, is_movie=True), scores)
    if not (_says_critic(first) or _says_critic(second)):
        if own and (is_plainly_own(own, keys) or _is_list(few)):
            return [own], may_be_grid(own, keys)
    elif own and (own.movie[0] in (first, second) or min(side_of(first), side_of(second)) < 0):
        # Under a plain "Name", beside a catalogue's details, those people may be the artists.
        are_makers = any(c.heading.topic in (Topic.NAME, Topic.FIRST_NAME) for c in (first, second))
        own = own if are_makers and side_of(own.movie[0]) > 0 and is_plainly_own(own, keys) else None

    found = [own] if own else []
    if not (_says_critic(first) or _says_critic(second)) and any(map(_is_signature, keys.columns)):
        found.append(Long([], [first, second], scores))
    found += _both_ways(keys, first, second)[: 1 if _is_told(keys, first, second) else 2]
    for one, other, _ in pairs[1:]:
        is_close = keys.merit(one, other) > keys.merit(first, second) - _CLOSE_CALL
        sizes = {
            keys.distinct(one, other),
            keys.distinct(first, second),
            keys.distinct(one, other, first, second),
        }
        is_as_plain = _plainness(one, other) >= _plainness(first, second) or not are_opposed(first, second)
        takes_the_stars = not keys.is_headed and scores[0].distinct <= 11 and scores[0] in (one, other)
        is_other = len(sizes) > 1  # rather than the same pairs under other names
        if is_close and is_as_plain and is_other and not takes_the_stars:
            found += [long for long in _both_ways(keys, one, other)[:1] if long not in found]
    is_alike = not keys.is_headed and all(_is_like_scores(column, scores) for column in (first, second))
    is_unsaid = keys.is_headed and not (weight_of(scores[0]) or _says_critic(first) or _says_critic(second))
    is_headed_so = len(evident := evident_scores(scores)) == 1 and weight_of(evident[0]) >= NAMED
    has_several = len(scores) > 1 and not (is_headed_so or are_opposed(first, second))
    return found, has_several or is_alike or (is_unsaid and scores[0].high > 10)


def with_overlooked(keys: Keys, longs: list[Long]) -> list[Long]:
    """A reading is in doubt if it skips a column that is as fit to name a side as those that it takes."""
    if len(longs) != 1:
        return longs
    critic, movie, scores = longs[0]
    names = [*critic[:1], movie[0]]

    def is_overlooked(column: Column) -> bool:
        if critic:
            return bool(side_of(column)) or any(_is_poor_name(name) for name in names)
        if column.heading.topic is Topic.NAME and look_of(column.examples) >= 0:
            return False
        is_leading = len(keys.columns) <= _FEW_COLUMNS and column.position < scores[0].position
        is_leading &= column.heading.topic is not Topic.DETAIL
        is_leading &= column.rows < _MANY_ROWS or min(map(keys.uniqueness, (column, *names))) < 0.95
        return weight_of(scores[0]) < OWN and (side_of(column) < 0 or is_leading)

    skipped = [c for c in keys.unexplained(*critic, *movie) if c not in scores and is_overlooked(c)]
    pairs = [(one, other) for one, other in combinations([*skipped, *names], 2) if one in skipped]
    pairs.sort(key=lambda pair: -keys.merit(*pair))
    rivals = [long for pair in pairs[:2] for long in _both_ways(keys, *pair)[: 2 - _is_told(keys, *pair)]]
    rivals = [long for long in rivals if long.scores]
    return [*rivals, *longs] if critic or any(map(side_of, skipped)) else [*longs, *rivals]


def _is_poor_name(column: Column) -> bool:
    is_remarks = column.reads_like_sentences or column.heading.names(v.REMARK_WORDS)
    return (is_remarks or column.is_dates or column.heading.says(Topic.ID)) and not side_of(column)


def possible(keys: Keys, within: float = math.inf) -> list[Long]:
    """Any two columns either way round, or one as a person's titles, `within` this merit of the best."""
    times = [column for column in keys.columns if column.is_dates and column.distinct > 0.9 * column.rows]
    columns = [column for column in (*keys.candidates, *times[:1]) if not _is_list(column)]
    found: list[tuple[float, Long]] = []
    for pair in combinations(sorted(columns, key=lambda column: column.position), 2):
        is_nested = keys.distinct(*pair) == max(map(keys.distinct, pair))
        # A column of names may have one row each; small numbers beside it are then no names.
        is_sparse = keys.uniqueness(*pair) > 0.5 and all(map(keys.is_like_names, pair))
        is_shared = any(keys.recurs(column) or side_of(column) < -1 for column in pair)
        if is_shared and (is_sparse or not is_nested):
            merit, (likelier, turned) = keys.merit(*pair), _both_ways(keys, *pair)
            found += [(merit, likelier), (merit - (3 if _is_told(keys, *pair) else 0.5), turned)]
    for column in keys.candidates:
        if keys.uniqueness(column) > 0.5 and (column.is_text or side_of(column) > 0):
            names = naming_columns(keys, column, None, is_movie=True)
            found.append((keys.merit(column), Long([], names, score_columns(keys, column))))
    found = [(merit, long) for merit, long in found if long.scores and not long.movie[0].is_dates]
    found.sort(key=lambda item: -item[0])
    return [long for merit, long in found if merit > found[0][0] - within and not long.movie[0].is_private]


def _as_headed(keys: Keys) -> list[Long]:
    """Too few rows recur to show a pair, but a header names the critics, and one column is left to rate."""
    found = []
    for critic in [column for column in keys.candidates if side_of(column) == -2][:1]:
        for thing in keys.things_of(critic):
            scores = score_columns(keys, critic, thing)
            is_said = thing.heading.says(Topic.MOVIE_ID)
            if len(scores) == 1 and (is_said or weight_of(scores[0]) >= NAMED):
                found.append(_both_ways(keys, critic, thing)[0])
    return found


def _is_signature(column: Column) -> bool:
    """The same person's name or address in every row."""
    is_person = column.heading.says(*CRITIC_TOPICS) or column.heading.words == {"email"}
    return column.distinct == 1 and column.filled == column.rows and (is_person or column.is_private)


def _plainness(*names: Column) -> int:
    return sum(column.heading.is_exact for column in names)


def _is_list(column: Column) -> bool:
    """As of genres, or of a cast."""
    return 4 * sum(text.count(",") > 1 for text in column.examples) > len(column.examples)


def _says_critic(column: Column) -> bool:
    is_told = side_of(column) < 0 and (column.heading.topic is not Topic.NAME or column.heading.is_exact)
    return is_told or (column.heading.topic is Topic.NONE and look_of(column.examples) < -0.7)


def _is_like_scores(key: Column, scores: list[Column]) -> bool:
    """Its numbers could be one more column of ratings."""
    is_labelled = side_of(key) or key.heading.topic in ID_TOPICS
    return not (key.is_text or is_labelled) and key.high <= max(10, usual_top(scores))


def _is_long(keys: Keys, first: Column, second: Column, scores: list[Column]) -> bool:
    """A grid may have a member, a title and a score too, but then its other columns are ratings as well."""
    both_recur = keys.recurs(first) and keys.recurs(second)
    is_crossed = keys.are_crossed(first, second) or keys.are_balanced(first, second)
    others = [column for column in keys.columns if column.is_rated and column not in (first, second)]
    if are_opposed(first, second):
        unlabelled = sum(not (weight_of(column) or column.heading.is_exact) for column in others)
        is_headed = weight_of(scores[0]) >= NAMED
        is_sure = len(scores) == 1 or all(
            key.heading.is_exact and key.distinct > 1 for key in (first, second)
        )
        if is_headed and all(key.heading.says(Topic.CRITIC_ID, Topic.MOVIE_ID) for key in (first, second)):
            return True
        is_mixed = is_headed or keys.uniqueness(first, second) > 0.3
        is_shared = first.rows < 10 or min(map(keys.uniqueness, (first, second))) < 0.9
        return (both_recur and is_mixed) or (is_headed and is_sure and is_shared and unlabelled < 2)
    series = numbered_series(scores)
    if len(series) > 2 and series[0].heading.words & (v.CRITIC_WORDS | v.MOVIE_WORDS):  # Judge 1, Judge 2 …
        return False
    if keys.is_headed and not is_crossed and any(_is_like_scores(key, scores) for key in (first, second)):
        return False
    if len(scores) == 1:
        are_names = not keys.is_headed or all(key.is_text or side_of(key) for key in (first, second))
        few, many = sorted(map(keys.uniqueness, (first, second)))
        is_shared = many < 1 and (few < 0.95 or first.rows < 100)  # unlike a title and its translation
        return both_recur or (are_names and len(others) == 1 and is_shared)
    has_a_name_a_row = any(
        c.is_text and c.heading.is_exact and side_of(c) and not c.repeats for c in keys.columns
    )
    are_names = all(key.is_text and keys.uniqueness(key) <= 0.5 for key in (first, second))
    return (
        both_recur
        and not has_a_name_a_row
        and (are_names or is_crossed or bool(side_of(first) or side_of(second)))
    )


def _is_told(keys: Keys, first: Column, second: Column) -> bool:
    """Which of the two holds the critics."""
    are_ids = all(any(map(str.isdigit, text)) for column in (first, second) for text in column.examples)
    is_usual = (are_ids and not keys.is_headed) or look_as_usual(first.examples, second.examples)
    is_usual &= not second.is_dates
    sides = {side_of(column) for column in (first, second)}
    # A thing has a name too, so "Name" settles it only beside a header that says more.
    is_said = any(side_of(c) and c.heading.topic is not Topic.NAME for c in (first, second))
    named, other = sorted((first, second), key=side_of)
    return is_usual or (len(sides) > 1 and (is_said or look_as_usual(named.examples, other.examples)))


def _both_ways(keys: Keys, first: Column, second: Column) -> list[Long]:
    """The likelier first. Where nothing shows it, critics come first by custom."""
    ordered = sorted((first, second), key=lambda c: (side_of(c), not c.is_dates, look_of(c.examples)))
    scores = score_columns(keys, first, second)
    return [
        Long(
            naming_columns(keys, critic, movie, is_movie=False),
            naming_columns(keys, movie, critic, is_movie=True),
            scores,
        )
        for critic, movie in (ordered, ordered[::-1])
    ]
