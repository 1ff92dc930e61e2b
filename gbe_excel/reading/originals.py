"""The source's own cells, as far as the result shows them, reads them or carries them along."""

from collections.abc import Iterator

import numpy as np

from gbe_excel.core.provenance import FoundCells, SideColumn, SourceGrid, stacked
from gbe_excel.reading.attempt import Attempt
from gbe_excel.reading.lines import pick
from gbe_excel.reading.parts import Part
from gbe_excel.reading.sources.cells import Cells, address
from gbe_excel.reading.values.spelling import Kind


def cells_read(part: Part) -> Cells:
    """The header, the names and the ratings, and nothing else."""
    plan = part.plan
    keys = [key for side in (plan.critics, plan.movies) if side.shows_key for key in side.keys]
    rows = np.sort(np.append(plan.rows, plan.header_rows[:1])).astype(np.intp)
    return pick(part.cells, rows, sorted({*plan.critics.names, *plan.movies.names, *keys, *plan.ratings}))


def _is_plain_copy(part: Part, cells: Cells) -> bool:
    plan, ratings = part.plan, part.found.ratings
    is_changed = plan.skipped_columns or plan.skipped_rows or plan.marking.is_reversed
    if is_changed or (part.found.said.kinds != Kind.NUMBER).any():
        return False
    if plan.layout != "wide":
        return plan.is_literal and not any(note.matters for note in part.found.notes)
    is_in_place = cells.address(-1, -1) == address(len(ratings.critics), len(ratings.movies))
    return is_in_place and (cells.row_texts(0)[1:], cells.column_texts(0)[1:]) == (
        ratings.movies,
        ratings.critics,
    )


def original(part: Part) -> FoundCells | None:
    """None when the result's own sheet of ratings is a plain copy. A withheld name is replaced here too."""
    plan, cells = part.plan, cells_read(part)
    if _is_plain_copy(part, cells):
        return None
    found, lines = cells.found(), list(part.found.withheld)
    names = np.array(list(part.found.withheld.values()), object)
    if plan.layout == "transposed" and plan.header_rows:
        found.values[found.rows.searchsorted(plan.first_row), found.columns.searchsorted(lines)] = names
    for position, column in enumerate(found.columns.searchsorted(plan.critics.names)):
        found.values[found.rows.searchsorted(lines), column] = "" if position else names
    return found


def whole_sheet(attempt: Attempt) -> tuple[FoundCells, dict[str, range]]:
    """All that was read from. Tables that were combined from one workbook come with each sheet's rows."""
    first = attempt.parts[0]
    if len(attempt.parts) > 1 and len(attempt.sources) == 1 and first.source.book:
        return stacked({part.cells.sheet or "": part.cells.trimmed().found() for part in attempt.parts})
    return (first if attempt.is_one_sheet else attempt.whole).cells.trimmed().found(), {}


def side_columns(part: Part) -> Iterator[SideColumn]:
    for column in () if part.plan.is_anonymous else part.plan.side_columns:
        values = pick(part.cells, part.plan.rows, [column]).found().values[:, 0]
        yield SideColumn(part.plan.headers[column], values)


def source_grid(part: Part) -> SourceGrid | None:
    """None unless a formula that reads each cell as it stands gets the same ratings."""
    plan, said, ratings = part.plan, part.found.said, part.found.ratings
    is_text = np.array([isinstance(value, str) for value in part.cells.lexicon.values[said.codes].tolist()])
    is_mark = said.kinds == Kind.UNRATED
    is_as_it_stands = np.where(is_text, is_mark, said.kinds == Kind.NUMBER).all()
    if (
        plan.layout == "long"
        or plan.joins_titles
        or plan.marking.is_reversed
        or not is_as_it_stands
        or not part.cells.sheet
    ):
        return None
    columns, (down, across) = (
        np.array(list(plan.ratings)),
        plan.down_and_across(ratings.critics, ratings.movies),
    )
    names, header = plan.row_names.names, plan.header_rows[:1]
    names_line = names[0] if names and pick(part.cells, plan.rows, names).column_texts(0) == down else None
    header_line = header[0] if header and pick(part.cells, header, columns).row_texts(0) == across else None
    marks = tuple(part.cells.lexicon.values[said.codes[is_mark]].tolist())
    lines, names_lines = (
        plan.down_and_across(plan.rows, columns),
        plan.down_and_across(names_line, header_line),
    )
    return SourceGrid(plan.layout == "transposed", *lines, *names_lines, marks)
