"""The columns that say whose rating a row holds, and of what: known by how their values recur together."""

from functools import cache
from itertools import combinations, permutations

import numpy as np

from gbe_excel.reading import vocabulary as v
from gbe_excel.reading.detect.headings import CRITIC_TOPICS, ID_TOPICS, MOVIE_TOPICS, Topic
from gbe_excel.reading.detect.profile import Column
from gbe_excel.reading.detect.table import Table

_ROWS_EXAMINED = 100_000
_MOST_CANDIDATES = 8
_MIXER = np.int64(1_000_000_007)  # folds several codes into one key
_NEARLY_ALL = 0.85


def side_of(column: Column) -> int:
    """-2 if its header plainly says critics, 2 if movies, half that if it only suggests so."""
    topic, weight = column.heading.topic, 1 + column.heading.is_exact
    is_names = column.is_text and 2 * column.shared <= column.filled
    if not (column.heading.is_exact or is_names or topic in ID_TOPICS):  # ratings of The Jungle Book
        return 0
    if topic in MOVIE_TOPICS:
        return weight
    return -weight if topic in CRITIC_TOPICS else -1 if topic is Topic.NAME or column.is_private else 0


class Keys:
    def __init__(self, table: Table) -> None:
        self.columns = [column for column in table.columns if column not in table.ignored and column.filled]
        self.is_headed = any(table.headers) and not (
            table.body.headed and all(c.header in (str(c.position), "index") for c in table.columns)
        )
        self._codes = table.body.codes[:_ROWS_EXAMINED]
        self.count = cache(self._count)

    def _count(self, *columns: Column) -> tuple[int, int]:
        """The different combinations of these columns' values, and the rows that have them all."""
        codes = self._codes[:, [column.position for column in columns]]
        keys = np.sort(codes[codes.all(axis=1)] @ _MIXER ** np.arange(len(columns)))
        return int(np.count_nonzero(np.diff(keys)) + bool(len(keys))), len(keys)

    def distinct(self, *columns: Column) -> int:
        return self.count(*columns)[0]

    def uniqueness(self, *columns: Column) -> float:
        combinations, rows = self.count(*columns)
        return combinations / max(1, rows)

    def recurs(self, column: Column) -> bool:
        return self.distinct(column) > 1 and self.uniqueness(column) <= 0.8

    def determines(self, key: Column, other: Column) -> bool:
        """Each value of `key` goes with one value of `other`, as a movie does with its year."""
        return self.distinct(key, other) <= self.distinct(key)

    def are_crossed(self, first: Column, second: Column) -> bool:
        """Nearly every pair once and none twice, which a dozen rows of two movies' ratings hardly give."""
        pairs, rows = self.count(first, second)
        return pairs == rows >= max(12, 0.8 * self.distinct(first) * self.distinct(second))

    def _candidates(self) -> list[Column]:
        has_own_words = sum(2 * column.shared > column.filled for column in self.columns) > 2

        def could_be_key(column: Column) -> bool:
            if column.is_private or column.heading.topic in ID_TOPICS:
                return True
            if column.is_dates or column.computed > 2 or column.heading.says(Topic.SUMMARY, Topic.RATING):
                return False
            if column.heading.topic is Topic.DETAIL:  # a judge may rate schools or countries
                return column.is_text
            if column.is_text:
                return bool(side_of(column)) or not (has_own_words and 2 * column.shared > column.filled)
            return column.heading.is_exact or (column.is_whole and column.low >= 0 and column.position < 6)

        found = [column for column in filter(could_be_key, self.columns) if column.filled > column.rows / 8]
        found.sort(key=lambda column: (-abs(side_of(column)), _is_detail(column), not column.is_text))
        return [column for column in found if side_of(column) or column.distinct > 1][: 2 * _MOST_CANDIDATES]

    def pairs(self) -> list[tuple[Column, Column]]:
        """Those that could be the critic and the movie, the likeliest first and each in column order."""
        found = [c for c in self._candidates() if side_of(c) or c.repeats or self.uniqueness(c) < 1]
        found = found[:_MOST_CANDIDATES]
        pairs = [
            (first, second)
            for first, second in combinations(sorted(found, key=lambda column: column.position), 2)
            if are_opposed(first, second) or self._is_pair(first, second)
        ]
        return sorted(pairs, key=lambda pair: self._merit(*pair), reverse=True)

    def _is_like_names(self, column: Column) -> bool:
        return column.is_text or bool(side_of(column)) or column.heading.topic in ID_TOPICS or column.low > 10

    def _is_pair(self, first: Column, second: Column) -> bool:
        """Both recur, neither follows from the other, and hardly any pair comes twice."""
        small = [c for c in (first, second) if not self._is_like_names(c) and c.high <= 10]
        if len(small) > 1 and first.distinct * second.distinct < _NEARLY_ALL * first.filled:
            return False
        if any(self.uniqueness(a) == 1 or self.determines(a, b) for a, b in permutations((first, second))):
            return False
        told = [
            side_of(column) for column in (first, second) if column.heading.is_exact and self.recurs(column)
        ]
        if _is_detail(first) or _is_detail(second):
            is_full = self.are_crossed(first, second) and min(first.distinct, second.distinct) > 5
            return is_full or (-2 in told and self.uniqueness(first, second) > _NEARLY_ALL)
        if self.uniqueness(first, second) < _NEARLY_ALL:
            return any(told) and first.is_text and second.is_text and bool(self.completing(first, second))
        return not small or not self.is_headed or self.are_crossed(first, second)

    def _merit(self, first: Column, second: Column) -> tuple[object, ...]:
        """The evidence for a pair, the weightiest first: structure, then headers, then the look of names."""
        return (
            not (_is_detail(first) or _is_detail(second)),
            self.recurs(first) + self.recurs(second),
            self.uniqueness(first, second) > 0.15,
            abs(side_of(first) - side_of(second)),
            -(first.is_private + second.is_private),
            min(first.filled, second.filled) > 0.9 * first.rows,
            sum(column.is_text or column.heading.topic in ID_TOPICS for column in (first, second)),
            round(self.uniqueness(first, second), 1),
        )

    def completing(self, *keys: Column) -> list[Column]:
        """The columns that tell apart the rows of a repeated pair, as a round or a variety does."""
        found = [
            column
            for column in self.columns[:40]
            if column not in keys and column.repeats and not column.is_dates
            if column.is_text or (column.is_whole and column.distinct < 5) or column.is_years
        ]
        return [column for column in found if self.uniqueness(*keys, column) > 0.97][:3]

    def tells_namesakes_apart(self, name: Column, other: Column | None, *, is_movie: bool) -> Column | None:
        """An ID, an address, a year or an author that goes with the name, except for a few namesakes."""
        id_topic = Topic.MOVIE_ID if is_movie else Topic.CRITIC_ID
        found = [c for c in self.columns if c.heading.topic is id_topic and self.determines(c, name)]
        if is_movie:
            found += [c for c in self.columns if c.is_years and not c.heading.words & v.SEEN_WORDS]
            found += [c for c in self.columns if c.is_text and c.heading.words & v.MAKER_WORDS]
        else:
            found += [c for c in self.columns if c.is_private and "@" in c.examples[0]]
        for column in found:
            extra, names = self.distinct(name, column) - self.distinct(name), self.distinct(name)
            is_steady = other is None or (self.uniqueness(name, column) <= 0.8 and 2 * extra < names)
            if column not in (name, other) and (
                is_steady or (column.heading.topic is id_topic and self.recurs(column))
            ):
                return column
        return None


def _is_detail(column: Column) -> bool:
    return column.heading.topic is Topic.DETAIL and not column.is_private


def are_opposed(first: Column, second: Column) -> bool:
    """One header says critics and the other movies."""
    return side_of(first) * side_of(second) < 0


def naming_columns(keys: Keys, key: Column, other: Column | None, *, is_movie: bool) -> list[Column]:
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
