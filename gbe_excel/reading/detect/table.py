"""The table on a sheet: its header, and the cells that belong to it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gbe_excel.core.provenance import Note
from gbe_excel.core.ratings import Flags
from gbe_excel.errors import InputError
from gbe_excel.options import Options
from gbe_excel.reading.detect.extent import end_of_table
from gbe_excel.reading.detect.header_rows import Top, find_header, header_texts
from gbe_excel.reading.detect.headings import NAME_TOPICS, heading
from gbe_excel.reading.detect.profile import Column, profile
from gbe_excel.reading.detect.titles import Title, titles
from gbe_excel.reading.lines import ColumnFinder, find_rows
from gbe_excel.reading.plan import NO_RATINGS, NoRatingsError, Plan, Skip
from gbe_excel.reading.sources.cells import Cells, address
from gbe_excel.reading.values.spelling import Kind, is_rating
from gbe_excel.reading.wording import listed, notes_of_a_kind, quoted

IGNORED = Skip("it was to be ignored")


@dataclass(frozen=True, eq=False)
class Table:
    body: Cells
    headers: list[str]  # "" where a column has none
    header_rows: tuple[int, ...]  # in the source; the first gives the headers
    options: Options
    notes: tuple[Note, ...] = ()
    rest: int | None = None
    beside: int | None = None
    is_literal: bool = False  # the headers are names, not a form's questions

    @cached_property
    def columns(self) -> list[Column]:
        return profile(self.body, self.headers)

    @cached_property
    def titles(self) -> list[Title]:
        return list(map(Title, self.headers)) if self.is_literal else titles(self.headers)

    @cached_property
    def branches(self) -> set[Column]:
        """Where a form branches, a title has a column in each branch, and nobody fills in two."""
        found: dict[str, list[Column]] = {}
        left_alone = self.ignored | self.included
        for column, title in zip(self.columns, self.titles, strict=True):
            if title.text and column.ratings >= column.filled / 2 and column not in left_alone:
                found.setdefault(title.text, []).append(column)
        again = [columns for columns in found.values() if len(columns) > 1]
        answers = (
            self.body.take(columns=[c.position for c in columns]).kinds > Kind.UNRATED for columns in again
        )
        are_apart = len(again) > 1 and not self.is_literal and all(a.sum(axis=1).max() < 2 for a in answers)
        return {column for columns in again for column in columns} if are_apart else set()

    @cached_property
    def finder(self) -> ColumnFinder:
        return ColumnFinder(dict(zip(self.body.columns.tolist(), self.headers, strict=True)))

    @cached_property
    def ignored(self) -> set[Column]:
        return set(self.find(*self.options.ignore))

    @cached_property
    def included(self) -> set[Column]:
        return set(self.find(*self.options.include)) - self.ignored

    def find(self, *wanted: str) -> list[Column]:
        numbers = [number for name in wanted for number in self.finder.find(name)]
        return [self.columns[position] for position in self.body.columns.searchsorted(numbers)]

    def find_joined(self, wanted: str) -> list[Column]:
        """The columns of "A+B"."""
        if numbers := self.finder.find_joined(wanted):
            return [self.columns[position] for position in self.body.columns.searchsorted(numbers)]
        known = listed([column.name for column in self.columns])
        unknown = next((part for part in wanted.split("+") if not self.finder.find(part)), wanted)
        raise NoRatingsError(f"There is no column {quoted(unknown)}. The columns are {known}.")

    def header_cells(self, *columns: Column) -> tuple[str, ...]:
        """What a question about these columns points at."""
        top = (*self.header_rows, int(self.body.rows[0]))[0]
        return tuple(address(top, column.number) for column in columns)

    def key(self, *columns: Column) -> str:
        """What an option takes to find these columns."""
        return "+".join(self.finder.key(column.number) for column in columns)

    def find_rows(self, wanted: Iterable[str], named_by: list[list[Column]]) -> list[int]:
        """The positions of the rows that are meant by those of `wanted` that are no column."""
        groups = [[column.position for column in group] for group in named_by if group]
        return [row for name in wanted if not self.find(name) for row in find_rows(name, self.body, groups)]

    def plan(self, skipped_rows: dict[int, Skip], notes: Iterable[Note] = (), **decided: Any) -> Plan:
        """`skipped_rows` go by their position in the body."""
        return Plan(
            header_rows=self.header_rows,
            headers=self.finder.headers,
            rows=np.delete(self.body.rows, list(skipped_rows)),
            skipped_rows={int(self.body.rows[row]): skipped_rows[row] for row in sorted(skipped_rows)},
            rest=self.rest,
            beside=self.beside,
            notes=(*self.notes, *notes),
            **decided,
        )


def find_table(cells: Cells, options: Options) -> Table:
    cells = (cells.within(options.range) if options.range else cells).trimmed()
    notes = []
    if options.header_row:
        cells = cells.take(cells.rows >= options.header_row - 1).trimmed()
        if options.header_row - 1 not in cells.rows:
            raise InputError(f"Row {options.header_row} is empty, so it cannot be the header.")
    if not len(cells):
        raise NoRatingsError(NO_RATINGS)
    top = Top(cells)
    rows, best = find_header(top) if options.header_row is None else ([0] * bool(options.header_row), 0)
    first = rows[0] if rows else int(top.answers.any(axis=1).argmax())
    for row in range(first):
        text = "Skipped text above the table."
        notes.append(Note("Skipped row", text, cells.row_span(row), bool(top.answers[row].any())))
    further = [row for row in rows if row != best]
    notes += [Note("Header", "Read as a further header row.", cells.row_span(row)) for row in further]
    if not rows:
        notes.append(Note("No header", "No header row was found, so columns go by their letters.", "", True))

    head, body = cells.take(rows), cells.take(slice(rows[-1] + 1 if rows else first, None))
    if not len(body):
        raise NoRatingsError(f"{NO_RATINGS} Nothing stands below the header.")
    headers = header_texts(head, rows.index(best)) if rows else [""] * len(cells.columns)
    header_rows = tuple(cells.rows[[best, *further]].tolist()) if rows else ()
    table = Table(body, headers, header_rows, options, tuple(notes))
    return table if cells.headed else _without_surroundings(table, head, top)


def _without_surroundings(table: Table, head: Cells, top: Top) -> Table:
    own, notes, beside = _own_columns(table, head, top)
    body = table.body if own.all() else table.body.take(columns=own)
    body = body if own.all() else body.take(np.count_nonzero(body.codes, axis=1) > 0)
    headers = [header for header, is_own in zip(table.headers, own, strict=True) if is_own]
    if not len(body):
        raise NoRatingsError(NO_RATINGS)

    # Names and IDs may look like ratings, but they do not show where the ratings end.
    answers = top.columns[own]
    answers[[i for i, text in enumerate(headers[:20]) if heading(text).says(*NAME_TOPICS)]] = False
    end, is_header_again = end_of_table(body, head.take(columns=own), answers)
    again = np.flatnonzero(is_header_again[:end])
    text = "The header is repeated here; the rows below it were read as more of the same table."
    notes += notes_of_a_kind("Header", len(again), ((text, body.row_span(r)) for r in again), matters=True)
    rest = int(body.rows[end]) if end < len(body) else None
    body = body.take(np.flatnonzero(~is_header_again[:end])) if len(again) or rest else body

    used = np.array(headers, bool) | body.codes.any(axis=0)
    body = body if used.all() else body.take(columns=used)
    headers = [header for header, is_used in zip(headers, used, strict=True) if is_used]
    return replace(table, body=body, headers=headers, notes=(*table.notes, *notes), rest=rest, beside=beside)


def _own_columns(table: Table, head: Cells, top: Top) -> tuple[Flags, list[Note], int | None]:
    """All but what stands beside the table, beyond an empty column: a legend, or another table."""
    body = table.body
    own, notes = np.ones(len(body.columns), bool), list[Note]()
    groups = np.split(np.arange(len(body.columns)), np.flatnonzero(np.diff(body.columns) > 1) + 1)
    if len(groups) == 1:
        return own, notes, None
    has_header = np.array(table.headers, bool)
    included = [number for name in table.options.include for number in table.finder.find(name)]
    sizes = [top.answers[:, group].sum() for group in groups]
    main = next(index for index, size in enumerate(sizes) if 2 * size >= max(sizes))
    seen = {table.headers[column] for column in groups[main]}
    height = body.codes[:, groups[main]].any(axis=1).sum()
    for index, group in enumerate(groups):
        if index == main or np.isin(body.columns[group], included).any():
            continue
        headers = {table.headers[column] for column in group}
        if index > main and len(headers & seen - {""}) >= max(3, 0.8 * len(headers | seen)) and sizes[index]:
            own[group[0] :] = False  # it is read as a table of its own
            return own, notes, int(body.columns[group[0]])
        is_short = 2 * np.count_nonzero(body.codes[:, group], axis=0).max() < height
        is_filled = body.codes[:, group] > 0
        labels_most_rows = 2 * is_filled[:, 0].sum() > is_filled.any(axis=1).sum()
        has_own_labels = not top.columns[group[0]] and sizes[index] > 0 and labels_most_rows
        is_legend = len(group) > 1 and is_rating(head.kinds[:, group]).all()
        is_unheaded = has_header.any() and (is_legend or not has_header[group].all())
        if index > main:
            own[group] = not (is_unheaded or has_own_labels or (headers & seen) - {""})
            own[group] &= has_header.any() or not is_short
        else:
            own[group] = not (is_short and (is_unheaded or has_own_labels))
        if own[group].all():
            seen |= headers
        else:
            apart = body.take(columns=group).trimmed()
            text = "Skipped cells that stand apart from the table."
            notes.append(Note("Skipped cells", text, apart.span() if len(apart) else "", bool(sizes[index])))
    return own, notes, None
