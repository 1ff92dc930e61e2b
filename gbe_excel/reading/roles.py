"""Whether a table has one rating a row and, if so, which columns hold the critic, movie and rating."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from gbe_excel.errors import Choice, InputError, Problem
from gbe_excel.reading.findings import NoRatingsError, listed, quoted
from gbe_excel.reading.headers import ID_ROLES, Role
from gbe_excel.reading.labels import first_texts, title_likeness
from gbe_excel.reading.profile import Column, sample
from gbe_excel.reading.request import Request, column_keys, find_columns, find_ignored
from gbe_excel.reading.sources.cells import Cells
from gbe_excel.reading.table import Table

_MOST_COLUMNS = 60
_MOST_KEYS = 8
_CLEAR_LEAN = 0.15
_CRITIC_ROLES = (Role.CRITIC, Role.FIRST_NAME, Role.CRITIC_ID, Role.NAME)
_MOVIE_ROLES = (Role.MOVIE, Role.MOVIE_ID)
_AS_GRID = Choice("A row holds one critic's ratings of several movies", {"layout": "wide"})


class Side(NamedTuple):
    """The critics or the movies: the columns that name them, and one that tells namesakes apart."""

    names: list[Column]
    id: Column | None = None


class Roles(NamedTuple):
    critic: Side
    movie: Side
    rating: Column


class _Finder:
    def __init__(self, table: Table, columns: list[Column]) -> None:
        self.cells: Cells = sample(table.body)
        self.columns = columns
        self.has_own_words = sum(2 * column.shared > column.filled for column in columns) > 1
        self.has_one_rating = sum(column.is_rated for column in columns) == 1
        # A DataFrame without labels numbers its columns.
        is_numbered = all(column.header in (str(column.position), "index") for column in columns)
        self.is_headed = any(table.headers) and not (table.body.headed and is_numbered)

    def pairs(self, first: Column, second: Column) -> int:
        codes = self.cells.codes[:, [first.position, second.position]].astype(np.int64)
        keys = np.sort((codes[:, 0] << 32 | codes[:, 1])[codes.all(axis=1)])
        return int(np.count_nonzero(np.diff(keys, prepend=-1)))

    def determines(self, key: Column, other: Column) -> bool:
        """Each value of `key` goes with one value of `other`, as a movie does with its year."""
        return self.pairs(key, other) <= self.pairs(key, key)

    def by_header(self, roles: tuple[Role, ...]) -> Column | None:
        found = [
            column
            for column in self.columns
            if column.heading.role in roles
            and column.filled
            and (
                column.heading.is_exact
                or (column.repeats and (column.is_text or column.heading.role in ID_ROLES))
            )
        ]
        return min(
            found,
            key=lambda column: (
                not column.repeats,
                not column.heading.is_exact,
                roles.index(column.heading.role),
            ),
            default=None,
        )

    def is_key(self, column: Column) -> bool:
        recurs = column.repeats or (self.has_one_rating and 1 < column.distinct < column.filled)
        if not recurs or column.dates or column.heading.says(Role.DETAIL, Role.SUMMARY, Role.RATING):
            return column.repeats and "email" in column.heading.words
        is_id = column.numbers == column.filled and not column.computed and column.low >= 0
        is_labelled = column.heading.role in ID_ROLES or column.heading.is_exact
        is_worded = self.has_own_words and 2 * column.shared > column.filled
        return (column.is_text and not is_worded) or (
            is_id and (is_labelled or column.high > 10 or not self.is_headed)
        )

    def ratings(self, critic: Column, movie: Column) -> list[Column]:
        """The columns that could be the rating: those headed so, or else those that vary as ratings do."""
        rest = [column for column in self.columns if column not in (critic, movie)]
        varying = [
            column
            for column in rest
            if not (self.determines(critic, column) and critic.repeats)
            and not (self.determines(movie, column) and movie.repeats)
        ]
        for among in (varying, rest):
            if headed := [column for column in among if column.heading.says(Role.RATING)]:
                rated = [column for column in headed if column.is_rated]
                return [column for column in rated if column.numbers] or rated or headed[:1]
        return [
            column
            for column in varying
            if (column.is_rated or (column.heading.role is Role.RATING and column.repeats))
            and not column.heading.says(Role.DETAIL, Role.SUMMARY, *ID_ROLES)
            and not (column.counts_up and column.distinct == column.filled)
        ]

    def by_values(self, critic: Column | None, movie: Column | None) -> tuple[Column, Column] | None:
        """Two columns whose values recur, but hardly ever as a pair."""
        known = [column for column in (critic, movie) if column and column.repeats]
        keys = sorted(filter(self.is_key, self.columns), key=lambda column: not column.is_text)[:_MOST_KEYS]
        for first, second in combinations([*known, *(key for key in keys if key not in known)], 2):
            are_pairs_unique = self.pairs(first, second) >= 0.85 * max(first.filled, second.filled)
            if not (are_pairs_unique and self.ratings(first, second)):
                continue
            return (first, second) if first.position < second.position else (second, first)
        return None

    def lean(self, first: Column, second: Column, critic: Column | None, movie: Column | None) -> float:
        """Above 0 if the first column holds the movies, below 0 if the second does."""
        if {critic, movie} & {first, second} and first.heading.role is not second.heading.role:
            return 1 if second is critic or first is movie else -1
        return self._likeness(first) - self._likeness(second)

    def is_named(self, column: Column) -> bool:
        """As opposed to IDs, of which the critic's comes first by custom."""
        return column.is_text and not all(
            any(map(str.isdigit, text)) for text in first_texts(self.cells, column)
        )

    def _likeness(self, column: Column) -> float:
        return title_likeness(first_texts(self.cells, column))

    def roles(self, critic: Column, movie: Column, rating: Column) -> Roles:
        critics = self._side(critic, (Role.CRITIC, Role.FIRST_NAME, Role.NAME), Role.CRITIC_ID)
        return Roles(critics, self._side(movie, (Role.MOVIE, Role.NAME), Role.MOVIE_ID), rating)

    def _side(self, key: Column, name_roles: tuple[Role, ...], id_role: Role) -> Side:
        """A name is shown rather than an ID, but the ID keeps two films called Hamlet apart."""
        names = [key]
        if key.heading.role is id_role:
            labels = (
                c
                for c in self.columns
                if c.heading.says(*name_roles)
                and c.is_text
                and self.determines(key, c)
                and 2 * c.distinct > key.distinct
            )
            names = [next(labels, key)]
        if id_role is Role.CRITIC_ID and names[0].heading.role in (Role.FIRST_NAME, Role.NAME):
            names += [column for column in self.columns if column.heading.says(Role.LAST_NAME)][:1]
        ids = (
            column
            for column in self.columns
            if column.heading.role is id_role
            and column not in names
            and column.filled == max(column.filled, names[0].filled)
            and self.determines(column, names[0])
            and (column.repeats or column.distinct == names[0].distinct or column is key)
        )
        return Side(names, next(ids, None))


def find_roles(table: Table, columns: list[Column], request: Request) -> Roles | None:
    """None for a grid."""
    layout = request.options.layout
    if request.options.columns:
        return _as_asked(table, columns, request)
    if layout in ("wide", "transposed") or (len(columns) > _MOST_COLUMNS and not layout):
        return None
    ignored = find_ignored(table, request)[0]
    finder = _Finder(table, [column for column in columns if column.position not in ignored])
    critic, movie = finder.by_header(_CRITIC_ROLES), finder.by_header(_MOVIE_ROLES)
    if critic and movie and _is_long(finder, critic, movie):
        return finder.roles(critic, movie, _only_rating(table, critic, movie, finder.ratings(critic, movie)))

    pair = finder.by_values(critic, movie)
    ratings = finder.ratings(*pair) if pair else []
    is_row_a_critic = critic and not critic.repeats
    if not pair or (len(ratings) > 1 and not layout and (is_row_a_critic or not _are_names(*pair))):
        return _in_order(finder.columns) if layout else None
    lean = finder.lean(*pair, critic, movie)
    critic, movie = pair[::-1] if lean > _CLEAR_LEAN else pair
    rating = _only_rating(table, critic, movie, ratings)
    if not (layout or finder.is_headed) and critic.high <= 10 and movie.high <= 10:
        choices = _choice("A critic, a movie and a rating", table, critic, movie, rating), _AS_GRID
        raise InputError(Problem("The table has no header. What does a row hold?", choices=choices))
    if not layout and abs(lean) <= _CLEAR_LEAN and finder.is_named(critic) and finder.is_named(movie):
        ways = tuple(
            _choice(
                f"In {one.name}, such as {quoted(first_texts(finder.cells, one)[0], 30)}",
                table,
                one,
                other,
                rating,
            )
            for one, other in (pair, pair[::-1])
        )
        raise InputError(
            Problem("Each row pairs a critic with a movie. Where are the critics?", choices=ways)
        )
    text = f"The critics were taken from {critic.name}, and the movies from {movie.name}."
    request.findings.note("Layout", text, matters=True)
    return finder.roles(critic, movie, rating)


def _choice(label: str, table: Table, *columns: Column) -> Choice:
    keys = column_keys(table.body, table.headers)
    return Choice(label, {"columns": tuple(keys[column.position] for column in columns)})


def _only_rating(table: Table, critic: Column, movie: Column, ratings: list[Column]) -> Column:
    if len(ratings) == 1:
        return ratings[0]
    choices = [
        _choice(f"The rating is in {rating.name}", table, critic, movie, rating) for rating in ratings[:6]
    ]
    message = f"Each row seems to pair a critic, in {critic.name}, with a movie, in {movie.name}."
    raise InputError(Problem(f"{message} Which column is the rating?", choices=(*choices, _AS_GRID)))


def _are_names(critic: Column, movie: Column) -> bool:
    """Both recur far more than two columns of a grid would by chance."""
    return all(column.is_text and 2 * column.distinct <= column.filled for column in (critic, movie))


def _is_long(finder: _Finder, critic: Column, movie: Column) -> bool:
    """A grid may have a member, a title and a score too, but then its other columns are ratings as well."""
    ratings = finder.ratings(critic, movie)
    others = sum(c.is_rated and c.heading.role is Role.NONE and c not in ratings for c in finder.columns)
    if len(ratings) == 1 and others < 2 and ratings[0].heading.role is Role.RATING:
        return True
    return (
        bool(ratings)
        and critic.repeats
        and movie.repeats
        and finder.pairs(critic, movie) > 0.7 * critic.filled
    )


def _in_order(columns: list[Column]) -> Roles:
    if len(columns) != 3:
        raise InputError(
            Problem(
                "It is not clear which columns hold the critic, the movie and the rating. "
                'Head them "Critic", "Movie" and "Rating".',
                hint="Or name them with --columns CRITIC MOVIE RATING.",
            )
        )
    return Roles(Side(columns[:1]), Side(columns[1:2]), columns[2])


def _as_asked(table: Table, columns: list[Column], request: Request) -> Roles:
    wanted = request.options.columns or ()
    found = [find_columns(name, table.body, table.headers) for name in wanted]
    if unknown := [quoted(name) for name, positions in zip(wanted, found, strict=True) if not positions]:
        known = listed([column.name for column in columns])
        raise NoRatingsError(f"There is no column {' or '.join(unknown)}. The columns are {known}.")
    if len({positions[0] for positions in found}) < len(wanted):
        raise InputError("The critic, the movie and the rating must be three different columns.")
    return _in_order([columns[positions[0]] for positions in found])
