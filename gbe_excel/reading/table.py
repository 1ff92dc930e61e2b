"""The table on a sheet: its header, and the cells that belong to it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gbe_excel.core.ratings import Flags
from gbe_excel.reading.extent import rows_of_first_table
from gbe_excel.reading.findings import NO_RATINGS, Findings, NoRatingsError
from gbe_excel.reading.header_rows import Top, find_header, header_texts
from gbe_excel.reading.headers import NAME_ROLES, heading
from gbe_excel.reading.sources.cells import Cells, Lines, Selection, address
from gbe_excel.reading.values.spelling import is_rating


@dataclass(frozen=True, eq=False)
class Table:
    body: Cells
    header_row: Cells  # the one that gives the titles; empty if there is no header
    headers: list[str]  # "" where a column has none
    first_row: int  # in the source, counting any further header rows

    def with_columns(self, columns: Selection) -> Self:
        headers = [self.headers[position] for position in np.arange(len(self.headers))[columns]]
        return replace(
            self,
            body=self.body.take(columns=columns),
            header_row=self.header_row.take(columns=columns),
            headers=headers,
        )

    def with_rows(self, keep: Flags) -> Self:
        return self if keep.all() else replace(self, body=self.body.take(keep))

    def used_columns(self) -> Flags:
        used: Flags = np.array(self.headers, bool) | self.body.codes.any(axis=0)
        return used

    def header_cell(self, column: int) -> str:
        """The address of a column's header or, without one, of its first cell."""
        return (self.header_row if len(self.header_row) else self.body).address(0, column)

    def span(self) -> str:
        return f"{address(self.first_row, self.body.columns[0])}:{self.body.address(-1, -1)}"

    def whole(self) -> Cells:
        return replace(
            self.body,
            codes=np.vstack([self.header_row.codes, self.body.codes]),
            rows=np.concatenate([self.header_row.rows, self.body.rows]),
        )


def find_table(cells: Cells, findings: Findings, insisted: Lines) -> Table:
    cells = cells.trimmed()
    if not len(cells):
        raise NoRatingsError(NO_RATINGS)
    top = Top(cells)
    rows, best = find_header(top)
    header_rows = cells.take(rows)
    if rows:
        first, headers = rows[0], header_texts(header_rows, rows.index(best))
        table = Table(
            cells.take(slice(rows[-1] + 1, None)), cells.take([best]), headers, int(cells.rows[first])
        )
    else:
        first, headers = int(top.answers.any(axis=1).argmax()), [""] * len(cells.columns)
        table = Table(cells.take(slice(first, None)), header_rows, headers, int(cells.rows[first]))
        findings.note("No header", "No header row was found, so columns go by their letters.", matters=True)
    for row in range(first):
        note_above(cells, row, findings, matters=bool(top.answers[row].any()))
    for row in rows:
        if row != best:
            findings.note("Header", "Read as a further header row.", cells.row_span(row))
    if cells.headed:
        return table

    own = _own_columns(table, top, findings, insisted)
    if not own.all():
        table = table.with_columns(own)
        table = table.with_rows(np.count_nonzero(table.body.codes, axis=1) > 0)
    # Names and IDs may look like ratings, but they do not show where the ratings end.
    answers = top.columns[own]
    answers[[i for i, text in enumerate(table.headers[:20]) if heading(text).says(*NAME_ROLES)]] = False
    keep = rows_of_first_table(table.body, header_rows.take(columns=own), answers, findings)
    table = table.with_rows(keep | np.isin(table.body.rows, insisted.rows))
    used = table.used_columns()
    return table if used.all() else table.with_columns(used)


def note_above(cells: Cells, row: int, findings: Findings, *, matters: bool = False) -> None:
    findings.note("Skipped row", "Skipped text above the table.", cells.row_span(row), matters=matters)


def _own_columns(table: Table, top: Top, findings: Findings, insisted: Lines) -> Flags:
    """All but what stands beside the table, beyond an empty column: a legend, or another table."""
    body = table.body
    has_header = np.array(table.headers, bool)
    groups = np.split(np.arange(len(body.columns)), np.flatnonzero(np.diff(body.columns) > 1) + 1)
    sizes = [top.answers[:, group].sum() for group in groups]
    main = next(index for index, size in enumerate(sizes) if 2 * size >= max(sizes))
    own = np.ones(len(body.columns), bool)
    seen = {table.headers[column] for column in groups[main]}
    height = body.codes[:, groups[main]].any(axis=1).sum()
    for index, group in enumerate(groups):
        if index == main or np.isin(body.columns[group], insisted.columns).any():
            continue
        headers = {table.headers[column] for column in group}
        is_short = 2 * np.count_nonzero(body.codes[:, group], axis=0).max() < height
        has_own_labels = not top.columns[group[0]] and sizes[index] > 0 and body.codes[:, group[0]].any()
        is_legend = len(group) > 1 and is_rating(table.header_row.kinds[:, group]).all()
        is_unheaded = has_header.any() and (is_legend or not has_header[group].all())
        if index > main:
            own[group] = not (is_unheaded or has_own_labels or (headers & seen) - {""})
            own[group] &= has_header.any() or not is_short
        else:
            own[group] = not (is_short and (is_unheaded or has_own_labels))
        if own[group].all():
            seen |= headers
        else:
            span = table.with_columns(group).whole().trimmed()
            text = "Skipped cells that stand apart from the table."
            findings.note("Skipped cells", text, span.span() if len(span) else "", matters=bool(sizes[index]))
    return own
