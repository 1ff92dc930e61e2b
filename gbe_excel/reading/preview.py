"""A source's first rows with the role of each line, and the choices that change a role."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, NamedTuple

from gbe_excel.core.nouns import Nouns
from gbe_excel.core.provenance import Note
from gbe_excel.core.ratings import Scale
from gbe_excel.errors import Choice, InputError, Problem
from gbe_excel.options import NO_COLUMN, Options
from gbe_excel.reading.lines import ColumnFinder
from gbe_excel.reading.plan import NameColumns, Plan
from gbe_excel.reading.reader import Request
from gbe_excel.reading.sources.cells import Cells, column_letters

_ROWS_SHOWN, _COLUMNS_SHOWN = 40, 200


class Role(Enum):
    CRITICS = "critics"
    MOVIES = "movies"
    RATINGS = "ratings"
    HEADER = "header"
    SKIPPED = "skipped"


class ShownColumn(NamedTuple):
    letter: str
    header: str
    role: Role
    why: str  # it is skipped
    offers: tuple[Choice, ...]


class ShownRow(NamedTuple):
    number: int  # from 1
    role: Role
    texts: list[str]
    offers: tuple[Choice, ...]


@dataclass(frozen=True)
class Preview:
    """With open questions, it shows the likeliest reading. Without any reading, all is skipped."""

    name: str
    sheets: tuple[str, ...]
    sheet: str | None
    columns: list[ShownColumn]
    rows: list[ShownRow]
    options: Options  # in force, with the defaults that fit
    problems: tuple[Problem, ...]
    is_result: bool
    layouts: tuple[Choice, ...]  # the other ways to lay it out
    layout: str | None = None
    scale: Scale | None = None
    nouns: Nouns = field(default_factory=Nouns)
    counts: tuple[int, int, int] | None = None  # of critics, movies and ratings
    description: str = ""
    notes: tuple[Note, ...] = ()
    answers: Mapping[str, Any] = field(default_factory=dict)
    is_one_person: bool = False
    swap: Choice | None = None

    def after(self, choice: Choice) -> Options:
        """The options with a choice made, which takes back any contrary one."""
        said = {*choice.options.get("ignore", ()), *choice.options.get("include", ())}
        said |= {text.strip() for row in self.rows if f"Row {row.number}" in said for text in row.texts}
        # The answers name each line by itself, also one that was given by letter or in a run.
        known = self.answers if said and not self.is_result else vars(self.options)
        ignore, include = (
            [x for x in known.get(name, ()) if x not in said] for name in ("ignore", "include")
        )
        return replace(self.options, ignore=ignore, include=include).answered(choice.options)


def preview(
    source: object,
    options: Options,
    most_ratings: int | None = None,
    defaults: Mapping[str, Any] | None = None,
) -> Preview:
    """Takes what `read` takes. Raises only if the source cannot be loaded; of several, it shows one."""
    request = Request(source, options, most_ratings, defaults or {}, keep=True)
    opened, options = request.sources[0], request.options
    sheets = opened.book.visible_sheets if opened.book else ()
    try:
        attempt = request.attempt()
    except InputError as error:
        sheet = (options.sheet and opened.sheet_called(options.sheet)) or next(iter(sheets), None)
        cells = opened.cells(sheet or next(iter(opened.hidden_sheets), None), options)
        columns, rows = _shown(cells, None)
        layouts = tuple(_layouts(None, cells, Nouns()))
        return Preview(
            opened.name, sheets, sheet, columns, rows, options, error.problems, bool(request.saved), layouts
        )

    at_fault = (part for part in attempt.parts if part.plan.value_questions or part.found.faults)
    part = attempt.parts[0] if attempt.layout_questions else next(at_fault, attempt.parts[0])
    cells, plan, ratings = part.cells, part.plan, attempt.whole.found.ratings
    told = request.provenance(attempt)
    return Preview(
        part.source.name,
        sheets,
        cells.sheet,
        *_shown(cells, plan),
        request.options,
        tuple(request.problems(attempt)),
        bool(request.saved),
        tuple(_layouts(plan, cells, plan.nouns)),
        plan.layout,
        ratings.scale,
        plan.nouns,
        (len(ratings.critics), len(ratings.movies), len(ratings)),
        told.description,
        told.notes,
        told.answers,
        len(ratings.critics) == 1,
        _swap(plan),
    )


def _shown(cells: Cells, plan: Plan | None) -> tuple[list[ShownColumn], list[ShownRow]]:
    cells = cells.trimmed()
    first = max(0, int(cells.rows.searchsorted(min([*plan.header_rows, plan.rows[0]]))) - 10) if plan else 0
    cells = cells.take(slice(first, first + _ROWS_SHOWN), slice(_COLUMNS_SHOWN))
    finder = ColumnFinder(plan.headers if plan else {})
    columns = []
    for number in cells.columns.tolist():
        skip = plan.skipped_columns.get(number) if plan else None
        role = _role(plan, number) if plan else Role.SKIPPED
        offers = tuple(_offers(plan, finder, number, role)) if plan and number in plan.headers else ()
        columns.append(
            ShownColumn(
                column_letters(number), finder.headers.get(number, ""), role, skip.why if skip else "", offers
            )
        )
    rows = []
    for position, number in enumerate(cells.rows.tolist()):
        role, line = Role.SKIPPED, (f"Row {number + 1}",)
        offers = (Choice("These are the headers", {"header_row": number + 1}),)
        if plan and number in plan.header_rows:
            role, offers = Role.HEADER, (Choice("There are no headers", {"header_row": 0}),)
        elif plan and number in plan.rows:
            role, offers = Role.RATINGS, (Choice("Skip this row", {"ignore": line}), *offers)
        elif plan and number in plan.skipped_rows:
            offers = (Choice("Count this row", {"include": line}), *offers)
        rows.append(ShownRow(number + 1, role, cells.row_texts(position), offers))
    return columns, rows


def _role(plan: Plan, column: int) -> Role:
    for role, side in ((Role.CRITICS, plan.critics), (Role.MOVIES, plan.movies)):
        if column in _columns(side):
            return role
    return Role.RATINGS if column in plan.ratings else Role.SKIPPED


def _columns(side: NameColumns) -> list[int]:
    return [*side.names, *side.keys]


def _as_long(label: str, finder: ColumnFinder, *roles: list[int]) -> Choice:
    columns = tuple("+".join(map(finder.key, role)) or NO_COLUMN for role in roles)
    return Choice(label, {"columns": columns, "layout": None, "names": None})


def _as_grid(label: str, layout: str, names: str | None) -> Choice:
    return Choice(label, {"layout": layout, "names": names, "columns": None})


def _offers(plan: Plan, finder: ColumnFinder, column: int, role: Role) -> Iterator[Choice]:
    critic, movie, key = plan.nouns.critic, plan.nouns.movie, finder.key(column)
    if plan.layout != "long":
        down, across = plan.down_and_across(critic, movie)
        if role in (Role.CRITICS, Role.MOVIES):
            yield _as_grid(f"Skip it, and number the {down.many}", plan.layout, NO_COLUMN)
            return
        is_read = role is Role.RATINGS
        yield (
            Choice("Skip it", {"ignore": (key,)})
            if is_read
            else Choice(f"One {across.one}'s ratings", {"include": (key,)})
        )
        yield _as_grid(f"The names of the {down.many}", plan.layout, key)
        return

    roles = [_columns(plan.critics), _columns(plan.movies), list(plan.ratings)]
    without = [[other for other in columns if other != column] for columns in roles]
    labels = (f"The {critic.many}", f"The {movie.many}", "The rating")
    for index, label in enumerate(labels):
        # A role that would be left empty takes over the columns that this one gives up.
        changed = [[column] if i == index else without[i] or roles[index] * bool(roles[i]) for i in range(3)]
        if changed != roles and all(changed[1:]):
            yield _as_long(label, finder, *changed)
    if role is Role.SKIPPED:
        yield _as_long("Add it to the rating", finder, roles[0], roles[1], sorted([*roles[2], column]))
        yield _as_long(f"Add it to the {movie.one}'s name", finder, roles[0], [*roles[1], column], roles[2])
    elif all(without[1:]):
        yield _as_long("Skip it", finder, *without)


def _swap(plan: Plan) -> Choice | None:
    label, finder = f"Swap {plan.nouns.critic.many} and {plan.nouns.movie.many}", ColumnFinder(plan.headers)
    if plan.layout == "long":
        roles = _columns(plan.movies), _columns(plan.critics), list(plan.ratings)
        return _as_long(label, finder, *roles) if plan.critics.names else None
    names = "+".join(map(finder.key, plan.row_names.names)) or NO_COLUMN
    return _as_grid(label, "wide" if plan.layout == "transposed" else "transposed", names)


def _layouts(plan: Plan | None, cells: Cells, nouns: Nouns) -> Iterator[Choice]:
    for layout, noun in (("wide", nouns.critic), ("transposed", nouns.movie)):
        if not plan or plan.layout != layout:
            yield _as_grid(f"A row for each {noun.one}", layout, None)
    if (not plan or plan.layout != "long") and len(cells.columns) > 2:
        # Any three columns will do as a start, since a click then gives each its role.
        numbers = list(plan.headers) if plan else cells.trimmed().columns.tolist()
        last = next((n for n in (plan.ratings if plan else ()) if n not in numbers[:2]), numbers[-1])
        letters = tuple(f"Column {column_letters(number)}" for number in (*numbers[:2], last))
        yield Choice("One rating a row", {"columns": letters, "layout": None, "names": None})
