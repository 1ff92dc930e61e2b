"""How one table is to be read. Plain data: rows and columns go by their numbers in the source, from zero."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from gbe_excel.core.nouns import Nouns
from gbe_excel.core.provenance import Note
from gbe_excel.core.ratings import Codes, Scale
from gbe_excel.errors import InputError, Problem

Thing = TypeVar("Thing")

USUAL_SCALE = Scale(1, 5)
NO_RATINGS = "There are no ratings here."


class NoRatingsError(InputError):
    """These cells hold no ratings, so another sheet may."""


class NameColumns(NamedTuple):
    """Where the critics, or the movies, are named."""

    names: tuple[int, ...] = ()  # joined, as first and last names are
    keys: tuple[int, ...] = ()  # tell namesakes apart: an ID or an address, or a year and a maker
    shows_key: bool = False  # "Dune (1984)" rather than "Dune (2)"
    order: int | None = None  # holds each name's place in the result


class Skip(NamedTuple):
    why: str  # completes "Skipped the column: …"
    matters: bool = False  # it might have been ratings


@dataclass(frozen=True)
class Marking:
    """What the cells of ratings mean, beyond what each says by itself."""

    scale: Scale = USUAL_SCALE
    words: Mapping[str, float] = field(default_factory=dict)  # the steps of a standard scale
    is_zero_unrated: bool = False
    is_reversed: bool = False
    highest_part: float = math.inf  # of the marks that a total adds up
    asked: tuple[float, ...] = ()  # numbers that an open question is about


@dataclass(frozen=True, eq=False)
class Plan:
    layout: str  # wide, transposed or long
    header_rows: tuple[int, ...]  # the first gives the headers; none if there is no header
    headers: Mapping[int, str]  # of every column of the table; "" where it has none
    rows: Codes  # those that are read
    ratings: Mapping[int, str]  # the columns of ratings, with their titles; a long table's are added up
    critics: NameColumns = field(default_factory=NameColumns)  # a grid has just one of these two
    movies: NameColumns = field(default_factory=NameColumns)
    skipped_columns: Mapping[int, Skip] = field(default_factory=dict)
    skipped_rows: Mapping[int, Skip] = field(default_factory=dict)
    side_columns: tuple[int, ...] = ()  # skipped, but carried along as the user's own
    rest: int | None = None  # the row from which a further table may stand below
    beside: int | None = None  # the column at which a table with the same headers starts

    repeats: str = "last"  # which of several ratings of one pair counts
    dates: int | None = None  # the column that shows the newest
    fills_down: bool = False  # a name is written once, atop the rows that belong to it
    joins_titles: bool = False  # a grid's columns with the same title are one movie
    is_literal: bool = False  # names are neither tidied nor matched
    hides_addresses: bool = False
    is_anonymous: bool = False

    out_of: float = 0  # the top of the scale, where the parts of a typed total show it
    marking: Marking = Marking()
    nouns: Nouns = field(default_factory=Nouns)
    notes: tuple[Note, ...] = ()
    is_far_fetched: bool = False  # no reading is plausible, so another sheet comes first
    # While any is open, the plan holds the likeliest answer.
    layout_questions: tuple[Problem, ...] = ()
    value_questions: tuple[Problem, ...] = ()

    @property
    def first_row(self) -> int:
        """That of the headers, if there are any."""
        return self.header_rows[0] if self.header_rows else int(self.rows[0])

    @property
    def row_names(self) -> NameColumns:
        """Of a grid."""
        return self.down_and_across(self.critics, self.movies)[0]

    def down_and_across(self, critics: Thing, movies: Thing) -> tuple[Thing, Thing]:
        """The two in the order of a grid's rows and columns; and back again."""
        return (movies, critics) if self.layout == "transposed" else (critics, movies)

    @property
    def is_one_person(self) -> bool:
        return self.layout == "long" and not self.critics.names
