"""A table with critics along one side and movies along the other."""

from dataclasses import replace

import numpy as np

from gbe_excel.errors import Choice, Problem
from gbe_excel.reading import refusals
from gbe_excel.reading.columns import judge_columns
from gbe_excel.reading.entries import Entries
from gbe_excel.reading.findings import NO_RATINGS, NoRatingsError, listed, quoted
from gbe_excel.reading.headers import titles
from gbe_excel.reading.labels import name_columns, rows_are_movies
from gbe_excel.reading.names import is_private, settle, tidy_all
from gbe_excel.reading.profile import Column
from gbe_excel.reading.request import Request, column_keys
from gbe_excel.reading.rows import keep_rows
from gbe_excel.reading.sources.cells import address, column_letters
from gbe_excel.reading.table import Table
from gbe_excel.reading.values.spelling import CellCodes


def read_grid(table: Table, columns: list[Column], request: Request) -> Entries:
    judged = judge_columns(table, columns, request)
    rated, spare = judged.rated, judged.spare
    first_rated = next((column.position for column in rated if column.filled), len(columns))
    named_by = name_columns(table.body, spare, first_rated, hide_private=request.is_passed_on)
    refusals.refuse_tally(table, columns, named_by, request)
    positions = [column.position for column in rated]
    if not table.body.codes[:, positions].any():
        raise NoRatingsError(
            f"{NO_RATINGS} No column holds numbers on a rating scale, stars or rating words."
        )
    refusals.refuse_unattributed(columns, named_by, rated)

    row_names = _row_names(table, named_by)
    column_names = [title.text for title in titles([column.header for column in rated])]
    is_transposed = _is_transposed(named_by, spare, row_names, column_names, request)
    row_noun, column_noun = _nouns(is_transposed)
    judged.note_skipped(named_by)
    keep, doubts = keep_rows(judged, row_names, row_noun)
    _ask(judged.doubts(column_noun) | doubts, table, request)
    if not keep.any():
        raise NoRatingsError(NO_RATINGS)
    if not keep.all():
        table = table.with_rows(keep)
        row_names = [name for name, kept in zip(row_names, keep.tolist(), strict=True) if kept]

    _note_titles(table, rated, column_names, request)
    name_positions = [column.position for column in named_by]
    hidden = []
    if request.is_passed_on:
        hidden = _hide_private(row_names, table.body.codes[:, name_positions])
        hidden += _hide_private(column_names, table.header_row.codes[:, positions].T)
    entries = grid_entries(table, name_positions, positions, row_names, column_names, request, is_transposed)
    return replace(entries, hidden_codes=tuple(hidden))


def _row_names(table: Table, named_by: list[Column]) -> list[str]:
    parts = [tidy_all(table.body.column_texts(column.position)) for column in named_by]
    if len(parts) > 1:
        return [" ".join(names).strip() for names in zip(*parts, strict=True)]
    return parts[0] if parts else [""] * len(table.body)


def _note_titles(table: Table, rated: list[Column], names: list[str], request: Request) -> None:
    changed = [(column, name) for column, name in zip(rated, names, strict=True) if name != column.header]
    notes = (
        (f"{quoted(column.header, 120)} was read as {quoted(name)}.", table.header_cell(column.position))
        for column, name in changed
    )
    request.findings.note_each("Title", len(changed), notes)


def _is_transposed(
    named_by: list[Column],
    spare: list[Column],
    row_names: list[str],
    column_names: list[str],
    request: Request,
) -> bool:
    if request.options.layout:
        return request.options.layout == "transposed"
    are_movies = rows_are_movies(named_by, spare, row_names, column_names)
    if are_movies is None:
        choices = Choice("Critics", {"layout": "wide"}), Choice("Movies", {"layout": "transposed"})
        message = f"The names in {named_by[0].name} do not suit its header. Are they critics or movies?"
        request.findings.problems.append(Problem(message, choices=choices))
    elif are_movies:
        request.findings.note(
            "Layout", "Each row was read as a movie, and each column as a critic.", matters=True
        )
    return bool(are_movies)


def _nouns(is_transposed: bool) -> tuple[str, str]:
    """What a row is, and what a column is."""
    return ("movie", "critic") if is_transposed else ("critic", "movie")


def _ask(doubts: dict[str, str], table: Table, request: Request) -> None:
    """A range that was asked for settles every doubt: all that could be ratings in it are."""
    if request.options.range:
        for doubt in doubts.values():
            request.findings.note(
                "Doubt", f"{doubt}. It lies in the chosen range, so it was read.", matters=True
            )
    elif doubts:
        them = "it" if len(doubts) == 1 else "them"
        choices = [Choice(f"Leave {them} out", {"ignore": tuple(doubts)})]
        if 1 < len(doubts) <= 4:
            choices += [Choice(f"Leave out {quoted(key, 30)}", {"ignore": (key,)}) for key in doubts]
        choices.append(Choice(f"Read {them} as ratings", {"range": table.span()}))
        message = listed([f"{doubt}." for doubt in doubts.values()], separator="\n")
        request.findings.problems.append(Problem(message, choices=tuple(choices)))


def _hide_private(names: list[str], codes: CellCodes) -> list[int]:
    """Blanks the names that are e-mail addresses. `codes` has a row for each name; returns those hidden."""
    private = [index for index, name in enumerate(names) if is_private(name)]
    for index in private:
        names[index] = ""
    return list(codes[private].ravel().tolist())


def grid_entries(
    table: Table,
    name_columns: list[int],
    rating_columns: list[int],
    row_names: list[str],
    column_names: list[str],
    request: Request,
    is_transposed: bool = False,
) -> Entries:
    """The entries of a grid whose rows and columns are settled. A line without a name goes by its address."""
    body, findings = table.body, request.findings
    area = body.take(columns=rating_columns)
    request.limits.check_ratings(area.rating_count())
    row_noun, column_noun = _nouns(is_transposed)

    def row_cell(row: int) -> str:
        return body.address(row, (name_columns or rating_columns)[0])

    nameless = [row for row, name in enumerate(row_names) if not name]
    if name_columns:
        notes = (
            (f'This {row_noun} has no name to show, and is called "Row {body.rows[row] + 1}".', row_cell(row))
            for row in nameless
        )
        findings.note_each("No name", len(nameless), notes, matters=True)
    else:
        findings.note(
            "No name", f"No column of names was found, so each {row_noun} goes by its row.", matters=True
        )
    across = [
        name or f"Column {column_letters(number)}"
        for name, number in zip(column_names, area.columns.tolist(), strict=True)
    ]
    down = [name or f"Row {number + 1}" for name, number in zip(row_names, body.rows.tolist(), strict=True)]
    down = settle(down, row_noun, row_cell, findings)
    across = settle(across, column_noun, lambda column: table.header_cell(rating_columns[column]), findings)

    kept = table.with_columns(sorted([*name_columns, *rating_columns]))
    is_plain = (
        not is_transposed
        and name_columns == [0]
        and len(table.header_row) == 1
        and kept.body.address(-1, -1) == address(len(down), len(across))
        and across == table.header_row.take(columns=rating_columns).row_texts(0)
        and down == body.column_texts(0)
    )
    corner = table.headers[name_columns[0]] if len(name_columns) == 1 and not is_transposed else ""
    rows, columns = np.nonzero(area.codes)
    keys = column_keys(body, ["" if is_private(header) else header for header in table.headers])
    return Entries(
        layout="transposed" if is_transposed else "wide",
        critics=across if is_transposed else down,
        movies=down if is_transposed else across,
        critic_codes=columns if is_transposed else rows,
        movie_codes=rows if is_transposed else columns,
        cells=area,
        rows=rows,
        columns=columns,
        codes=area.codes[rows, columns],
        headers=tuple(keys[column] for column in rating_columns),
        critic_header=corner if 0 < len(corner) <= 30 and not body.headed else "Critic",
        kept=kept,
        is_plain=is_plain,
    )
