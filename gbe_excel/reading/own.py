"""One of our own workbooks, read literally: its users may have edited it, but no name in it is guessed at."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gbe_excel.core import stored
from gbe_excel.core.ratings import Codes, Scale
from gbe_excel.errors import InputError, Problem
from gbe_excel.options import MOST_PICKS, Options
from gbe_excel.reading.entries import Entries
from gbe_excel.reading.findings import NO_RATINGS, NoRatingsError, quoted
from gbe_excel.reading.grid import grid_entries
from gbe_excel.reading.headers import heading
from gbe_excel.reading.long import Named, exact_names, ignored_rows, long_entries, without_rows
from gbe_excel.reading.request import IGNORED, Request, find_ignored, find_named_rows
from gbe_excel.reading.rows import examined_rows
from gbe_excel.reading.rules import Verdict
from gbe_excel.reading.sources.cells import Cells, address, column_letters
from gbe_excel.reading.sources.sheets import Book
from gbe_excel.reading.summaries import REASONS, find_proven_summaries
from gbe_excel.reading.table import Table, note_above
from gbe_excel.reading.values.spelling import Kind

_MOST_ROWS_ABOVE = 200


@dataclass(frozen=True)
class Saved:
    scale: Scale | None
    settings: stored.Settings
    pair: tuple[str, str]


def is_own(book: Book) -> bool:
    version = book.properties.get(stored.FORMAT_PROPERTY)
    if version is None:
        return False
    if not _number(version) <= stored.FORMAT_VERSION:
        raise InputError("This workbook was written by a newer version of gbe_excel. Upgrade to read it.")
    return stored.RATINGS_SHEET in book.sheets


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _beside(book: Book, sheet: str, labels: tuple[str, ...]) -> dict[str, tuple[str, str]]:
    """For each label that is still there, the text and address of the cell to its right."""
    if sheet not in book.sheets:
        return {}
    cells = book.cells(sheet, Options())
    found = {}
    for code, value in enumerate(cells.lexicon.values.tolist()):
        if value in labels:
            row, column = np.argwhere(cells.codes == code)[0]
            right = cells.take([row], cells.columns == cells.columns[column] + 1).row_texts(0)
            found[value] = "".join(right), address(cells.rows[row], cells.columns[column] + 1)
    return found


def read_saved(book: Book, request: Request) -> Saved:
    found = _beside(book, stored.SUMMARY_SHEET, tuple(stored.SETTING_LABELS.values()))
    overruled = ("lowest", "highest") * bool(request.options.scale) + (
        "critic_damping",
        "movie_damping",
    ) * bool(request.options.damping)
    numbers: dict[str, Any] = {}

    def fault(name: str, need: str) -> None:
        label = stored.SETTING_LABELS[name]
        text, cell = found[label]
        where = f"Sheet {quoted(stored.SUMMARY_SHEET)}, cell {cell}"
        message = f"{where}: {quoted(label)} must be {need}, not {quoted(text)}."
        request.findings.problems.append(Problem(message, (cell,)))

    for name, label in stored.SETTING_LABELS.items():
        if name in overruled:
            continue
        if label not in found:
            request.findings.note(
                "Setting", f"{quoted(label)} is no longer on Summary, so it was reset.", matters=True
            )
        elif not math.isfinite(number := _number(found[label][0])):
            fault(name, "a number")
        elif number < 0 and name not in ("lowest", "highest"):
            fault(name, "0 or more")
        else:
            numbers[name] = number
    scale = Scale(numbers.pop("lowest", math.nan), numbers.pop("highest", math.nan))
    if scale.low >= scale.high:
        fault("highest", "above the lowest rating")
    top = _number(book.properties.get(stored.TOP_PROPERTY, ""))
    settings = stored.Settings(**numbers, top=int(top) if 1 <= top <= MOST_PICKS else stored.Settings.top)
    chosen = _beside(book, stored.EXPLAIN_SHEET, stored.EXPLAIN_LABELS)
    critic, movie = (chosen.get(label, ("", ""))[0] for label in stored.EXPLAIN_LABELS)
    return Saved(scale if scale.low < scale.high else None, settings, (critic, movie))


def read_own(book: Book, cells: Cells, request: Request) -> Entries:
    cells = cells.trimmed()
    if len(cells) < 2 or len(cells.columns) < 2:
        raise NoRatingsError(NO_RATINGS)
    is_list = book.properties.get(stored.SHAPE_PROPERTY) == stored.LIST
    return replace(_read_list(cells, request), is_plain=True) if is_list else _read_grid(cells, request)


def _table_from(cells: Cells, header: int, request: Request) -> Table:
    for row in range(header):
        note_above(cells, row, request.findings)
    return Table(
        cells.take(slice(header + 1, None)),
        cells.take([header]),
        cells.row_texts(header),
        int(cells.rows[header]),
    )


def _text_counts(cells: Cells) -> Codes:
    """How many different texts each row holds."""
    rows = cells.lexicon.values[cells.codes].tolist()
    return np.array([sum(isinstance(value, str) for value in set(row) - {""}) for row in rows])


def _read_grid(cells: Cells, request: Request) -> Entries:
    # Names are stored as text and ratings as numbers, so the header and the names are where the text is.
    across = _text_counts(cells.take(slice(_MOST_ROWS_ABOVE), slice(_MOST_ROWS_ABOVE)))
    table = _table_from(cells, int((across >= 0.8 * across.max()).argmax()), request)
    down = _text_counts(table.body.take(slice(_MOST_ROWS_ABOVE), slice(20)).flipped())
    names = int((down >= 0.8 * down.max()).argmax())
    ignored, ignored_names = find_ignored(table, request)
    used = table.used_columns()
    for column in np.flatnonzero(used).tolist():
        if column < names or column in ignored:
            reason = IGNORED if column in ignored else "it stands left of the names"
            request.findings.note(
                "Skipped column",
                f"Skipped this column: {reason}.",
                table.header_cell(column),
                matters=column < names,
            )
            used[column] = False
    rated = [column for column in np.flatnonzero(used).tolist() if column > names]

    row_names = table.body.column_texts(names)
    keep = np.array(row_names, bool) | (table.body.take(columns=rated).kinds > Kind.UNRATED).any(axis=1)
    keep[find_named_rows(ignored_names, row_names, table, request)] = False
    summary_rows, summary_columns = _added_summaries(table, row_names, rated, request)
    keep[summary_rows] = False
    rated = [column for column in rated if column not in summary_columns]
    table = table.with_rows(keep)
    if not rated or not keep.any():
        raise NoRatingsError(NO_RATINGS)
    return grid_entries(
        table,
        [names],
        rated,
        table.body.column_texts(names),
        [table.headers[column] for column in rated],
        request,
    )


def _added_summaries(
    table: Table, row_names: list[str], rated: list[int], request: Request
) -> tuple[list[int], list[int]]:
    """The rows and columns in which the user has worked out averages, totals or counts."""
    body, titles = table.body, [table.headers[column] for column in rated]
    rows, columns = (
        [line for line in examined_rows(names) if heading(names[line]).is_summary]
        for names in (row_names, titles)
    )
    if not rows and not columns:
        return [], []
    # Where two such lines cross, the figure suits only one of them.
    area = body.take(columns=rated)
    across = area.take(np.delete(np.arange(len(area)), rows))
    down = area.take(columns=np.delete(np.arange(len(rated)), columns)).flipped()
    rows = find_proven_summaries(down, rows)
    columns = [rated[column] for column in find_proven_summaries(across, columns)]
    reason = REASONS[Verdict.SKIP]
    for row in rows:
        text = f"Skipped row {body.rows[row] + 1} ({quoted(row_names[row])}): {reason}."
        request.findings.note("Skipped row", text, body.row_span(row), matters=True)
    for column in columns:
        letters = column_letters(body.columns[column])
        text = f"Skipped column {letters} ({quoted(table.headers[column])}): {reason}."
        request.findings.note("Skipped column", text, table.header_cell(column), matters=True)
    return rows, columns


def _read_list(cells: Cells, request: Request) -> Entries:
    needed = stored.LIST_HEADER[:3]
    rows = range(min(len(cells) - 1, _MOST_ROWS_ABOVE))
    header = next((row for row in rows if set(needed) <= set(cells.row_texts(row))), None)
    if header is None:
        remedy = f"Restore {', '.join(needed)} above those columns."
        raise InputError(f"Sheet {quoted(stored.RATINGS_SHEET)} has lost its header. {remedy}")
    table = _table_from(cells, header, request)
    critic, movie, rating = map(table.headers.index, needed)
    request.limits.check_ratings(table.body.take(columns=[rating]).rating_count())
    critics, movies = exact_names(table.body, critic), exact_names(table.body, movie)
    table, critics, movies = without_rows(ignored_rows(table, movies, movie, request), table, critics, movies)
    critics = _in_saved_order(critics, table, stored.LIST_HEADER[3])
    movies = _in_saved_order(movies, table, stored.LIST_HEADER[4])
    return long_entries(table, critics, movies, (critic, movie, rating), request)


def _in_saved_order(named: Named, table: Table, header: str) -> Named:
    """Names without a number come last, in the order in which they appear."""
    if header not in table.headers:
        return named
    numbers = table.body.take(columns=[table.headers.index(header)]).numbers[:, 0]
    numbered = (numbers > 0) & (named.codes >= 0)
    places = np.full(len(named.names), np.inf)
    np.minimum.at(places, named.codes[numbered], numbers[numbered])
    return named.renumbered(np.argsort(places, kind="stable"))
