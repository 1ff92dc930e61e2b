"""What the reader tells about a reading: a sentence, the notes, and the cells as they were found."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gbe_excel.core.provenance import FoundCells, Note, SideColumn, SourceGrid
from gbe_excel.reading.lines import pick
from gbe_excel.reading.names import is_private
from gbe_excel.reading.parts import Part
from gbe_excel.reading.plan import USUAL_SCALE, NameColumns, Plan
from gbe_excel.reading.sources.cells import Cells, address, column_letters
from gbe_excel.reading.values.spelling import Kind
from gbe_excel.reading.wording import column_name, counted, listed, notes_of_a_kind, quoted


def shown_header(plan: Plan, column: int) -> str:
    """Where the columns are critics, any header may hold a name."""
    header = plan.headers[column]
    is_secret = plan.is_anonymous and plan.layout == "transposed" and column not in plan.movies.names
    return "" if is_secret or (plan.hides_addresses and is_private(header)) else header


def description(part: Part) -> str:
    plan, ratings = part.plan, part.found.ratings
    critics, movies = plan.nouns.critic, plan.nouns.movie

    def named(columns: tuple[int, ...]) -> str:
        return " and ".join(column_name(column, shown_header(plan, column)) for column in columns[:4])

    def source_of(side: NameColumns) -> str:
        return f"from {named(side.names)}" if side.names else "by row number"

    if plan.layout == "long":
        who = f"{critics.many} {source_of(plan.critics)}" if plan.critics.names else f"one {critics.one}"
        total = "as the total of" if len(plan.ratings) > 1 else "from"
        scores = listed([quoted(plan.headers[n] or column_letters(n), 30) for n in plan.ratings], most=5)
        scores = scores if len(plan.ratings) > 1 else named(tuple(plan.ratings))
        clauses = [who, f"{movies.many} {source_of(plan.movies)}", f"ratings {total} {scores}"]
    else:
        down, across, names = (
            (movies, critics, ratings.critics)
            if plan.layout == "transposed"
            else (critics, movies, ratings.movies)
        )
        examples = listed([quoted(name, 24) for name in names[:3]], len(names))
        clauses = [f"{down.many} {source_of(plan.row_names)}", f"a column for each {across.one} ({examples})"]
    if ratings.scale != USUAL_SCALE:
        clauses.append(f"on a scale of {ratings.scale}")

    headers = [shown_header(plan, column) for column in plan.skipped_columns]
    columns = [
        quoted(text, 24) if text else column_name(n, "")
        for n, text in zip(plan.skipped_columns, headers, strict=True)
    ]
    skipped = [listed(columns, most=3)] * bool(columns) + [counted(len(plan.skipped_rows), "row")] * bool(
        plan.skipped_rows
    )
    is_secret = plan.is_anonymous and len(ratings.critics) == 1
    sheet = f" of sheet {quoted(part.cells.sheet, 31)}" if part.cells.sheet and not is_secret else ""
    sentence = f"Read {_kept(part).span()}{sheet}: {', '.join(clauses)}."
    return sentence + (f" Skipped {' and '.join(skipped)}." if skipped else "")


def notes(part: Part) -> Iterator[Note]:
    plan, cells = part.plan, part.cells
    yield from (*cells.notes, *part.notes, *plan.notes)
    top = plan.first_row
    for column, (why, matters) in plan.skipped_columns.items():
        span = f"{address(top, column)}:{address(plan.rows[-1], column)}"
        text = f"Skipped {column_name(column, shown_header(plan, column))}: {why}."
        yield Note(
            "Skipped column", text + " It is carried along." * (column in plan.side_columns), span, matters
        )
    for matters in (True, False):
        rows = [row for row, skip in plan.skipped_rows.items() if skip.matters == matters]
        texts = (
            (
                f"Skipped row {row + 1}: {plan.skipped_rows[row].why}.",
                pick(cells, [row], cells.columns).row_span(0),
            )
            for row in rows
        )
        yield from notes_of_a_kind("Skipped row", len(rows), texts, matters=matters)
    retitled = [n for n, title in plan.ratings.items() if title != plan.headers[n] and shown_header(plan, n)]
    texts = (
        (f"{quoted(plan.headers[n], 120)} was read as {quoted(plan.ratings[n])}.", address(top, n))
        for n in retitled
    )
    yield from notes_of_a_kind("Title", len(retitled), texts)
    yield from part.found.notes

    hidden_rows = (
        [str(row + 1) for row in np.intersect1d(cells.hidden.rows, plan.rows).astype(int)]
        if cells.hidden.rows
        else []
    )
    hidden_columns = [column_letters(column) for column in cells.hidden.columns if column in plan.ratings]
    for noun, lines in (("row", hidden_rows), ("column", hidden_columns)):
        if lines:
            text = f"{counted(len(lines), f'hidden {noun}')} counted like any other: {listed(lines)}."
            yield Note("Hidden", text, matters=True)


def _kept(part: Part) -> Cells:
    """The header, the names and the ratings, and nothing else."""
    plan = part.plan
    keys = [side.key for side in (plan.critics, plan.movies) if side.key is not None and side.shows_key]
    columns = sorted({*plan.critics.names, *plan.movies.names, *keys, *plan.ratings})
    return pick(part.cells, np.sort(np.append(plan.rows, plan.header_rows[:1])).astype(np.intp), columns)


def _are_plain_numbers(part: Part) -> bool:
    said, marking = part.found.said, part.plan.marking
    return not marking.is_reversed and bool((said.kinds == Kind.NUMBER).all())


def original(part: Part) -> FoundCells | None:
    """None when the result's own sheet of ratings is a plain copy."""
    plan, ratings, kept = part.plan, part.found.ratings, _kept(part)
    if plan.layout == "wide" and _are_plain_numbers(part) and not (plan.skipped_columns or plan.skipped_rows):
        is_in_place = kept.address(-1, -1) == address(len(ratings.critics), len(ratings.movies))
        if (
            is_in_place
            and kept.row_texts(0)[1:] == ratings.movies
            and kept.column_texts(0)[1:] == ratings.critics
        ):
            return None
    if (
        plan.is_literal
        and not any(note.matters for note in part.found.notes)
        and _are_plain_numbers(part)
        and not plan.skipped_rows
        and not plan.skipped_columns
    ):
        return None
    return without_withheld(kept.found(), part)


def without_withheld(found: FoundCells, part: Part) -> FoundCells:
    plan, withheld = part.plan, part.found.withheld
    names = np.array(list(withheld.values()), object)
    if plan.layout == "transposed" and plan.header_rows:
        found.values[
            found.rows.searchsorted(plan.header_rows[0]), found.columns.searchsorted(list(withheld))
        ] = names
    for position, column in enumerate(plan.critics.names if withheld else ()):
        found.values[found.rows.searchsorted(list(withheld)), found.columns.searchsorted(column)] = (
            "" if position else names
        )
    return found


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
    if plan.layout == "long" or plan.marking.is_reversed or not is_as_it_stands or not part.cells.sheet:
        return None
    is_transposed, columns = plan.layout == "transposed", np.array(list(plan.ratings))
    down, across = (ratings.movies, ratings.critics) if is_transposed else (ratings.critics, ratings.movies)
    names, header = plan.row_names.names, plan.header_rows[:1]
    names_line = names[0] if names and pick(part.cells, plan.rows, names).column_texts(0) == down else None
    header_line = header[0] if header and pick(part.cells, header, columns).row_texts(0) == across else None
    marks = tuple(part.cells.lexicon.values[said.codes[is_mark]].tolist())
    if is_transposed:
        return SourceGrid(True, columns, plan.rows, header_line, names_line, marks)
    return SourceGrid(False, plan.rows, columns, names_line, header_line, marks)


def placed(note: Note, where: str) -> Note:
    return replace(note, text=f"In {where}: {note.text}")
