"""Applies a plan to the cells, literally. Nothing is guessed here."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from gbe_excel.core.nouns import Noun
from gbe_excel.core.provenance import Note
from gbe_excel.core.ratings import Codes, Floats, Ratings
from gbe_excel.errors import Choice, Problem
from gbe_excel.options import NO_COLUMN
from gbe_excel.reading.identity import NOBODY, Named, filled_down, identify, moments
from gbe_excel.reading.lines import NO_NAME, NO_TITLE, pick
from gbe_excel.reading.names import joined_texts, misspellings, private_among, same_name_key, settle, tidy
from gbe_excel.reading.plan import Plan
from gbe_excel.reading.sources.cells import Cells, address, column_letters
from gbe_excel.reading.sources.limits import LONGEST_NAME
from gbe_excel.reading.values.numbers import Spellings, conversions, faults
from gbe_excel.reading.values.spelling import Kind
from gbe_excel.reading.wording import MOST_NAMED, listed, notes_of_a_kind, quoted

PairAt = Callable[[int, int], tuple[str, str]]  # the critic and movie of a cell of ratings


class _Side(NamedTuple):
    """The critics or the movies as found, with the row or column of each, and the cell of its name."""

    names: list[str]
    place_of: Callable[[int], str]
    cell_of: Callable[[int], str]
    without_names: tuple[Choice, ...] = ()

    @classmethod
    def in_rows(cls, names: list[str], rows: Codes, column: int) -> Self:
        return cls(names, lambda index: f"Row {rows[index] + 1}", lambda index: address(rows[index], column))

    @property
    def nameless(self) -> list[int]:
        return [index for index, name in enumerate(self.names) if not name] if "" in self.names else []


@dataclass(eq=False)
class Extracted:
    ratings: Ratings = field(init=False)
    said: Spellings
    notes: list[Note] = field(default_factory=list)
    faults: list[Problem] = field(default_factory=list)
    marked: tuple[str, str] | None = None  # the first pair that holds a question mark
    movie_keys: list[str] = field(default_factory=list)  # each movie's year, if the plan has that column
    # The critics whose names are withheld: their rows in the source or, if transposed, their columns.
    withheld: dict[int, str] = field(default_factory=dict)
    true_names: list[str] = field(default_factory=list)  # of the critics, where they go by number
    nameless: list[int] = field(default_factory=list)  # the critics that go by their row or column

    def as_shown(self, critic: str, movie: str) -> tuple[str, str]:
        """A critic who goes by number may be asked for by name."""
        keys, key = list(map(same_name_key, self.true_names)), same_name_key(tidy(critic))
        is_hidden = key in keys and critic not in self.ratings.critics
        return self.ratings.critics[keys.index(key)] if is_hidden else critic, movie


def extract(cells: Cells, plan: Plan, owner: str = "Me") -> Extracted:
    """`owner` is the critic of a table that names none."""
    said = Spellings(pick(cells, plan.rows, list(plan.ratings)), plan.marking)
    found = Extracted(said, conversions(said))
    numbers = said.cell_numbers()
    if plan.layout == "long" and len(plan.ratings) > 1:
        numbers = _totals(numbers, found)
    given = sum(plan.marking.scale) - numbers if plan.marking.is_reversed else numbers
    pair_at = (
        _long(cells, plan, given[:, 0], owner, found)
        if plan.layout == "long"
        else _grid(cells, plan, given, found)
    )

    found.faults += faults(said, numbers, plan, pair_at)
    is_mark = said.kinds == Kind.UNRATED
    is_mark[is_mark] = [text == "?" for text in said.texts(is_mark)]
    if is_mark.any() and all(pair := pair_at(*np.argwhere(said.cells(is_mark))[0])):
        found.marked = pair
    return found


def _totals(numbers: Floats, found: Extracted) -> Floats:
    is_given = ~np.isnan(numbers)
    partial = np.flatnonzero(is_given.any(axis=1) & ~is_given.all(axis=1))
    text = "A part of this total is missing, so the row does not count."
    notes = ((text, found.said.area.row_span(row)) for row in partial)
    found.notes += notes_of_a_kind("Incomplete total", len(partial), notes, matters=True)
    totals: Floats = numbers.sum(axis=1, keepdims=True).round(10)
    return totals


def _shown(side: _Side, noun: Noun, found: Extracted) -> list[str]:
    """Unique and not empty: what has no name goes by its row or column."""
    names, nameless = list(side.names), side.nameless
    for index in nameless:
        names[index] = side.place_of(index)
    if len(nameless) == len(names) > 1:
        text = f"No names were found, so each {noun.one} goes by its {names[0].split()[0].lower()}."
        found.notes.append(Note("No name", text, matters=True))
    else:
        text = f"This {noun.one} has no name to show, and is called"
        notes = ((f"{text} {quoted(names[index])}.", side.cell_of(index)) for index in nameless)
        found.notes += notes_of_a_kind("No name", len(nameless), notes, matters=True)
    if max(map(len, names), default=0) > LONGEST_NAME:
        cells = [side.cell_of(index) for index, name in enumerate(names) if len(name) > LONGEST_NAME]
        message = f"A name may have at most {LONGEST_NAME:,} characters. Shorten {listed(cells)}."
        found.faults.append(Problem(message, tuple(cells[:MOST_NAMED]), side.without_names))
        names = [name[:LONGEST_NAME] for name in names]
    names, settled = settle(names, noun, side.cell_of)
    found.notes += settled
    return names


def _critics(side: _Side, plan: Plan, found: Extracted) -> tuple[list[str], list[int]]:
    """The names to show, and the critics whose own are withheld."""
    if plan.is_anonymous:
        found.true_names, everyone = side.names, list(range(len(side.names)))
        return [f"{plan.nouns.critic.title} {number + 1}" for number in everyone], everyone
    private = private_among(side.names) if plan.hides_addresses else []
    for index in private:
        side.names[index] = ""
    found.nameless = side.nameless
    return _shown(side, plan.nouns.critic, found), private


def _grid(cells: Cells, plan: Plan, given: Floats, found: Extracted) -> PairAt:
    is_transposed, columns = plan.layout == "transposed", list(plan.ratings)
    names = [""] * len(plan.rows)
    if plan.row_names.names:
        named_by = pick(cells, plan.rows, plan.row_names.names)
        names = named_by.column_texts(0) if plan.is_literal else joined_texts(named_by)
    down = _Side.in_rows(names, plan.rows, (*plan.row_names.names, *columns)[0])
    down = down._replace(without_names=(Choice("Go by row numbers", {"names": NO_COLUMN}),))
    titles, line_of = list(plan.ratings.values()), np.arange(len(columns))
    if plan.joins_titles:
        line_of = np.array(list(map(list(dict.fromkeys(titles)).index, titles)))
        firsts = np.unique(line_of, return_index=True)[1]
        given = np.column_stack(
            [np.fmax.reduce(given[:, line_of == line], axis=1) for line in line_of[firsts]]
        )
        text = f"Nobody filled in a title twice, so these {len(titles):,} columns count as {len(firsts):,}."
        found.notes.append(Note("Repeated name", text, matters=True))
        titles, columns = [titles[first] for first in firsts], [columns[first] for first in firsts]
    across = _Side(
        titles,
        lambda index: f"Column {column_letters(columns[index])}",
        lambda index: address(plan.first_row, columns[index]),
    )
    critic_side, movie_side = plan.down_and_across(down, across)
    critics, withheld = _critics(critic_side, plan, found)
    movies = _shown(movie_side, plan.nouns.movie, found)
    lines = columns if is_transposed else plan.rows
    found.withheld = {int(lines[index]): critics[index] for index in withheld}
    found.ratings = Ratings.from_grid(
        critics, movies, given.T if is_transposed else given, plan.marking.scale
    )
    return lambda row, column: (
        (critics[column], movies[row]) if is_transposed else (critics[row], movies[line_of[column]])
    )


def _long(cells: Cells, plan: Plan, given: Floats, owner: str, found: Extracted) -> PairAt:
    """A row without a rating still keeps its names."""
    nouns = plan.nouns
    movies = identify(cells, plan, plan.movies, nouns.movie)
    critics = Named([owner], np.zeros(len(given), np.intp), np.zeros(1, np.intp), [], [])
    if plan.critics.names:
        critics = identify(cells, plan, plan.critics, nouns.critic, is_secret=plan.is_anonymous)
    if plan.fills_down:
        critics, movies = filled_down(critics), filled_down(movies)
        found.notes.append(
            Note("No name", "A row without a name was read as that of the row above.", "", True)
        )
    found.notes += critics.notes + movies.notes
    critic_column, movie_column = (*plan.critics.names, *plan.movies.names)[0], plan.movies.names[0]

    is_rated = ~np.isnan(given)
    if len(lost := np.flatnonzero(is_rated & (movies.codes == NOBODY))):
        where = tuple(address(row, movie_column) for row in plan.rows[lost[:MOST_NAMED]])
        message = (
            f"A rating has no {nouns.movie.one} in {listed(where, len(lost))}. Fill it in, or delete the row."
        )
        found.faults.append(Problem(message, where, (Choice("Leave them out", {"ignore": (NO_TITLE,)}),)))
    if len(nameless := np.flatnonzero(is_rated & (critics.codes == NOBODY))):
        critics.codes[nameless] = len(critics.names)
        critics = critics._replace(
            names=[*critics.names, NO_NAME], first_rows=np.append(critics.first_rows, nameless[0])
        )
        text = f"Ratings without a name ({len(nameless):,} in all) count as those of one {nouns.critic.one}."
        found.notes.append(Note("No name", text, address(plan.rows[nameless[0]], critic_column), True))
    side = _Side.in_rows(critics.names, plan.rows[critics.first_rows], critic_column)
    critic_names, withheld = _critics(side, plan, found)
    movie_names = _shown(
        _Side.in_rows(movies.names, plan.rows[movies.first_rows], movie_column), nouns.movie, found
    )
    found.movie_keys = movies.keys
    for names, named, noun in ((critic_names, critics, nouns.critic), (movie_names, movies, nouns.movie)):
        found.notes += misspellings(names, named.codes[is_rated & (named.codes != NOBODY)], noun)
    hidden = np.flatnonzero(np.isin(critics.codes, withheld)) if withheld else nameless[:0]
    shown = map(critic_names.__getitem__, critics.codes[hidden].tolist())
    found.withheld = dict(zip(plan.rows[hidden].tolist(), shown, strict=True))

    def pair_at(row: int, _: int = 0) -> tuple[str, str]:
        critic, movie = critics.codes[row], movies.codes[row]
        return "" if critic == NOBODY else critic_names[critic], "" if movie == NOBODY else movie_names[movie]

    rows = np.flatnonzero(is_rated & (movies.codes != NOBODY))
    pairs = critics.codes * len(movie_names) + movies.codes
    if not (np.diff(pairs[rows]) > 0).all():
        rows = rows[np.argsort(pairs[rows], kind="stable")]
        rows, given = _without_repeats(cells, plan, rows, pairs, given, pair_at, found)
    found.ratings = Ratings(
        critic_names, movie_names, critics.codes[rows], movies.codes[rows], given[rows], plan.marking.scale
    )
    return pair_at


def _without_repeats(
    cells: Cells,
    plan: Plan,
    rows: Codes,
    pairs: Codes,
    given: Floats,
    pair_at: Callable[[int], tuple[str, str]],
    found: Extracted,
) -> tuple[Codes, Floats]:
    """`rows` come sorted by pair. Each pair's are put in order, and the last of them is kept."""
    is_last = np.append(np.diff(pairs[rows]) != 0, True)
    if is_last.all():
        return rows, given
    places = np.flatnonzero(~is_last | ~np.roll(is_last, 1))
    repeated = rows[places]
    times: list[Floats] = [repeated.astype(float) * (-1 if plan.repeats == "first" else 1)]
    if plan.repeats == "newest" and plan.dates is not None:
        times = moments(pick(cells, plan.rows, [plan.dates]), repeated)
    orders = [repeated[np.lexsort((time, pairs[repeated]))] for time in times]
    if not np.array_equal(*(given[order[is_last[places]]] for order in (orders[0], orders[-1]))):
        message = (
            "Some ratings are repeated, and their dates could start with the day or the month. Which counts?"
        )
        choices = (Choice(f"The {way} in the table", {"repeats": way}) for way in ("last", "first"))
        found.faults.append(Problem(message, choices=tuple(choices)))
    rows[places] = orders[0]
    group = np.cumsum(np.roll(is_last, 1)) - 1
    kept, area = rows[is_last], found.said.area

    def note(place: np.intp) -> tuple[str, str]:
        row, (critic, movie) = rows[place], map(quoted, pair_at(rows[place]))
        outcome = (
            "their average counts" if plan.repeats == "average" else f"this {given[row]:g} does not count"
        )
        other = "another table" if area.sheet == "" else area.address(kept[group[place]], 0)
        return f"{critic} rated {movie} in {other} too, so {outcome}.", area.address(row, 0)

    dropped = np.flatnonzero(~is_last)
    found.notes += notes_of_a_kind("Repeated rating", len(dropped), map(note, dropped), matters=True)
    if plan.repeats == "average":
        given = given.copy()
        given[kept] = np.bincount(group, given[rows]) / np.bincount(group)
    return kept, given
