"""The columns that say whose rating a row holds, and of what: known by how their values recur together."""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import combinations, permutations

import numpy as np

from gbe_excel.core.ratings import Codes
from gbe_excel.reading import vocabulary as v
from gbe_excel.reading.detect.headings import CRITIC_TOPICS, ID_TOPICS, MOVIE_TOPICS, Topic
from gbe_excel.reading.detect.profile import Column, parts_of
from gbe_excel.reading.detect.table import Table

_ROWS_EXAMINED = 100_000
_MOST_CANDIDATES = 8
_MIXER = np.int64(1_000_000_007)  # folds several codes into one key
_MOST_SESSIONS = 20
_NEARLY_ALL = 0.85


def side_of(column: Column) -> int:
    """-2 if its header plainly says critics, 2 if movies, half that if it only suggests so."""
    topic, weight = column.heading.topic, 1 + column.heading.is_exact
    is_names = column.is_text and not column.has_shared_words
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
        self.is_total = cache(lambda score: parts_of(score, self.columns)[1])

    def _uses(self, *columns: Column) -> Codes:
        """How often each combination of these columns' values comes, in the rows that have them all."""
        codes = self._codes[:, [column.position for column in columns]]
        keys = np.sort(codes[codes.all(axis=1)] @ _MIXER ** np.arange(len(columns)))
        return np.diff(np.flatnonzero(np.diff(keys, prepend=0, append=0)))

    def _count(self, *columns: Column) -> tuple[int, int]:
        """The different combinations, and the rows."""
        uses = self._uses(*columns)
        return len(uses), int(uses.sum())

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

    def are_balanced(self, first: Column, second: Column) -> bool:
        """Every pair comes equally often, as when a panel tastes each wine in each of three sessions."""
        has_gaps = min(first.filled, second.filled) < 0.95 * first.rows
        if has_gaps or _MOST_SESSIONS * first.distinct * second.distinct < len(self._codes):
            return False
        pairs, rows = self.count(first, second)
        sizes = self.distinct(first), self.distinct(second)
        is_full = pairs == sizes[0] * sizes[1] > 11 and min(sizes) > 2 and not rows % pairs
        return is_full and np.ptp(self._uses(first, second)) == 0

    @cached_property
    def candidates(self) -> list[Column]:
        """The columns that could name critics or movies, the likeliest first."""
        has_own_words = sum(column.has_shared_words for column in self.columns) > 2

        def could_be_key(column: Column) -> bool:
            if column.is_private or column.heading.topic in ID_TOPICS:
                return True
            if column.high <= 1 and column.filled < 0.9 * column.rows and not column.is_text:  # a tick
                return False
            if column.is_dates:  # a mixture such as 75:25 looks like a time
                return column.repeats and column.heading.topic is Topic.NONE
            if column.computed > 2 or column.heading.says(Topic.SUMMARY, Topic.RATING):
                return False
            if column.heading.topic is Topic.DETAIL:  # a judge may rate schools or countries
                return column.is_text
            if column.is_text:
                return bool(side_of(column)) or not (has_own_words and column.has_shared_words)
            is_code = column.numbers > 0 == column.fractions  # nearly all: an ISBN may end in X
            return column.heading.is_exact or (is_code and column.low >= 0 and column.position < 6)

        found = [column for column in filter(could_be_key, self.columns) if column.filled > column.rows / 8]
        found.sort(key=lambda column: (-abs(side_of(column)), _is_detail(column), not column.is_text))
        found = [column for column in found if side_of(column) or column.distinct > 1]
        # Numbers further to the right are names only where they are laid out as such.
        far = [
            c
            for c in self.columns[6:60]
            if c.is_whole and c not in found and c.heading.topic is not Topic.RATING
        ]
        far = [
            column
            for column in far
            if found and self.is_like_names(found[0]) and self.are_balanced(found[0], column)
        ]
        return [*found[:1], *far, *found[1:]][: 2 * _MOST_CANDIDATES]

    def pairs(self) -> list[tuple[Column, Column]]:
        """Those that behave as a critic and a movie do, the likeliest first and each in column order."""
        found = [c for c in self.candidates if side_of(c) or c.repeats or self.uniqueness(c) < 1]
        pairs = combinations(sorted(found[:_MOST_CANDIDATES], key=lambda column: column.position), 2)
        likely = (pair for pair in pairs if are_opposed(*pair) or self._is_pair(*pair))
        critics = [c for c in found if side_of(c) == -2 and self.recurs(c)]
        # A pair that comes once for each critic is what they rate.
        return sorted(
            (pair for pair in likely if not critics or {*pair} & {*critics} or self._tell_rows_apart(*pair)),
            key=lambda pair: -self.merit(*pair),
        )

    def _tell_rows_apart(self, *columns: Column) -> bool:
        return self.uniqueness(*columns) > _NEARLY_ALL

    def things_of(self, critic: Column) -> list[Column]:
        """The codes that tell this critic's rows apart, however few rows there are."""
        columns = [c for c in self.columns if c is not critic and self._tell_rows_apart(critic, c)]
        if said := [column for column in columns if column.heading.says(Topic.MOVIE_ID)]:
            return said
        return [
            column
            for column in columns
            if self.uniqueness(critic) < 1 and column.heading.topic is not Topic.RATING
            if (column.heading.topic is Topic.ID and not column.heading.is_exact)
            or (self.are_crossed(critic, column) and self.recurs(column) and not column.is_dates)
        ]

    def unexplained(self, *names: Column) -> list[Column]:
        """The other columns that could name critics or movies, but for aliases and details of these."""
        return [
            column
            for column in self.columns[:_MOST_CANDIDATES]
            if column not in names and _could_name(column)
            if not any(side_of(name) * side_of(column) > 0 for name in names)
            if not any(self.recurs(name) and self.determines(name, column) for name in names)
        ]

    def is_like_names(self, column: Column) -> bool:
        is_labelled = bool(side_of(column)) or column.heading.topic in ID_TOPICS
        return column.is_text or column.is_dates or is_labelled or column.low > 10

    def _is_pair(self, first: Column, second: Column) -> bool:
        """Both recur, neither follows from the other, and hardly any pair comes twice."""
        if self.are_balanced(first, second) and not (_is_detail(first) or _is_detail(second)):
            return True
        small = [c for c in (first, second) if not self.is_like_names(c) and c.high <= 10]
        if len(small) > 1 and first.distinct * second.distinct < _NEARLY_ALL * first.filled:
            return False
        if any(self.uniqueness(a) == 1 or self.determines(a, b) for a, b in permutations((first, second))):
            return False
        told = [
            side_of(column) for column in (first, second) if column.heading.is_exact and self.recurs(column)
        ]
        if _is_detail(first) or _is_detail(second):
            is_full = self.are_crossed(first, second) and min(first.distinct, second.distinct) > 5
            return is_full or (-2 in told and self._tell_rows_apart(first, second))
        if not self._tell_rows_apart(first, second):
            are_names = all(c.is_text or c.heading.topic in ID_TOPICS for c in (first, second))
            return any(told) and are_names and bool(self.completing(first, second))
        return not small or not self.is_headed or self.are_crossed(first, second)

    def merit(self, *names: Column) -> float:
        """How much a critic and a movie, or one person's titles, look like people rating things."""
        kept = self.distinct(*names) / len(self._codes)  # the rest are lost as repeats
        look = sum(
            (self.is_like_names(name) - name.reads_like_sentences) / 2
            - (name.is_private or name.is_dates) / 4
            - 2 * _is_detail(name)
            for name in names
        )
        if len(names) == 1:
            return 2 * kept + look + 1 + side_of(names[0])
        first, second = names
        is_designed = self.are_crossed(first, second) or self.are_balanced(first, second)
        look -= 3 * sum(not (is_designed or self.is_like_names(name)) for name in names)
        follows = any(self.determines(one, other) and not one.is_dates for one, other in permutations(names))
        structure = 2 * kept + 2 * is_designed + 1.5 * (self.recurs(first) + self.recurs(second) - follows)
        return structure + look + abs(side_of(first) - side_of(second))

    def completing(self, *keys: Column, but: Sequence[Column] = ()) -> list[list[Column]]:
        """What tells apart the rows of a repeated pair: a round or a variety, or several such together."""
        if self._tell_rows_apart(*keys):
            return []
        found = [
            column
            for column in self.columns[:40]
            if column not in (*keys, *but) and column.repeats and column.filled > 0.9 * column.rows
            if column.is_text
            or column.is_years
            or (column.is_whole and (column.distinct < 13 or side_of(column)))
            if column.is_text or column.heading.topic is not Topic.RATING
        ]
        found.sort(key=lambda column: (not column.is_text, -self.uniqueness(*keys, column)))
        if alone := [[column] for column in found if self._tell_rows_apart(*keys, column)]:
            return alone[:3]
        together: list[Column] = []
        for column in found[:8]:
            together += [column] * (self.distinct(*keys, *together, column) > self.distinct(*keys, *together))
        is_shared = self.uniqueness(keys[-1], *together) <= 0.5  # among several critics
        return [together] if is_shared and self.uniqueness(*keys, *together) > 0.97 else []

    def tell_namesakes_apart(self, name: Column, other: Column | None, *, is_movie: bool) -> list[Column]:
        """An ID or an address, or else a year and a maker, that go with the name but for a few namesakes."""

        def is_steady(column: Column) -> bool:
            extra = self.distinct(name, column) - self.distinct(name)
            return other is None or (self.uniqueness(name, column) <= 0.8 and 2 * extra < self.distinct(name))

        columns = [column for column in self.columns if column not in (name, other)]
        topic = Topic.MOVIE_ID if is_movie else Topic.CRITIC_ID
        ids = [c for c in columns if c.heading.topic is topic and self.determines(c, name)]
        if ids := [column for column in ids if is_steady(column) or self.recurs(column)]:
            return ids[:1]
        if not is_movie:
            return [c for c in columns if c.is_private and "@" in c.examples[0] and is_steady(c)][:1]
        years = [c for c in columns if c.is_years and not c.heading.words & v.SEEN_WORDS and is_steady(c)]
        makers = [c for c in columns if c.is_text and c.heading.words & v.MAKER_WORDS and is_steady(c)]
        # A log numbers its entries in order. IDs in no order are those of a catalogue.
        ids = [c for c in columns if c.heading.says(Topic.ID) and c.is_whole and not (other or c.is_sorted)]
        shown = [*makers[:1], *years[:1]]
        tells_more = ids and self.distinct(name, *shown, ids[0]) > self.distinct(name, *shown)
        return shown if shown and not tells_more else ids[:1]


def _could_name(column: Column) -> bool:
    said = column.heading
    if column.distinct < 2 or column.filled < 0.9 * column.rows or column.is_dates:
        return False
    if _is_detail(column):
        return said.names(v.AUTHOR_WORDS)  # of a book, or of the review
    is_serial = said.says(Topic.ID) and not said.words & v.DETAIL_WORDS  # unlike an order's or a session's
    is_serial |= not column.position and column.counts_up and "id" not in said.words
    if side_of(column) or is_serial or said.topic in (Topic.RATING, Topic.SUMMARY):
        return bool(side_of(column))
    is_code = column.is_whole and (said.topic is Topic.ID or column.high > 10 or not column.repeats)
    return is_code or (column.is_text and not column.reads_like_sentences)


def _is_detail(column: Column) -> bool:
    is_year = column.is_years and column.low > 1850 and not (column.header or column.counts_up)
    return (is_year or column.heading.topic is Topic.DETAIL) and not (column.is_private or column.is_dates)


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
    namesakes = keys.tell_namesakes_apart(key, other, is_movie=is_movie)
    return [key, *([] if is_movie else _surname(keys, key)), *namesakes]


def _surname(keys: Keys, name: Column) -> list[Column]:
    is_first = name.heading.topic in (Topic.FIRST_NAME, Topic.NAME)
    return [column for column in keys.columns if is_first and column.heading.says(Topic.LAST_NAME)][:1]
