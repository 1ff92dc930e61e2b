"""The way from a source to a `Reading`: choose the sheet, find the table, read its layout."""

from __future__ import annotations

import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from gbe_excel.core.stored import RATINGS_SHEET
from gbe_excel.errors import Choice, InputError, Problem
from gbe_excel.options import FilePath, Options
from gbe_excel.reading import own
from gbe_excel.reading.entries import Entries
from gbe_excel.reading.findings import MOST_NAMED, NO_RATINGS, NoRatingsError, quoted
from gbe_excel.reading.grid import read_grid
from gbe_excel.reading.long import read_long
from gbe_excel.reading.profile import profile
from gbe_excel.reading.refusals import question_rankings
from gbe_excel.reading.request import Request, note_insisted
from gbe_excel.reading.result import Reading, finish
from gbe_excel.reading.roles import find_roles
from gbe_excel.reading.sources.cells import Cells
from gbe_excel.reading.sources.delimited import read_delimited
from gbe_excel.reading.sources.files import load
from gbe_excel.reading.sources.limits import Limits
from gbe_excel.reading.sources.sheets import Book
from gbe_excel.reading.table import find_table

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    import pandas as pd


def read(
    source: FilePath | pd.DataFrame | Sequence[FilePath | pd.DataFrame],
    options: Options,
    most_ratings: int | None = None,
    defaults: Mapping[str, Any] | None = None,
) -> Reading:
    """Reads a path, a URL or a DataFrame, or raises one InputError with all of its problems.

    `most_ratings` says that the result is for a workbook: it is limited in size, keeps the cells as they
    were found, and names nobody by an e-mail address.
    """
    limits = Limits.for_ratings(most_ratings)
    if isinstance(source, list) and len(source) == 1 and isinstance(source[0], str | os.PathLike):
        source = source[0]
    if not isinstance(source, str | os.PathLike):
        from gbe_excel.reading.sources.frames import read_frame

        return _read_cells("DataFrame", read_frame(source, options), Request(options, limits))
    file = load(source, limits)
    if not file.is_workbook:
        return _read_cells(file.name, read_delimited(file.data, options, limits), Request(options, limits))
    book = Book(file)
    reading = _read_book(file.name, book, options, limits)
    return replace(reading, provenance=replace(reading.provenance, visible_sheets=book.visible_sheets))


def _sheet_key(name: str) -> str:
    return "".join(filter(str.isalnum, name)).casefold() or name


def _sheets_called(name: str, sheets: tuple[str, ...]) -> list[str]:
    return (
        [name] if name in sheets else [sheet for sheet in sheets if _sheet_key(sheet) == _sheet_key(name)][:1]
    )


def _which_sheet(message: str, sheets: Sequence[str]) -> list[Problem]:
    choices = tuple(Choice(f"Read {quoted(sheet)}", {"sheet": sheet}) for sheet in sheets[:MOST_NAMED])
    return [Problem(message, choices=choices)] if choices else []


def _read_book(name: str, book: Book, options: Options, limits: Limits) -> Reading:
    sheets = _sheets_called(
        options.sheet or RATINGS_SHEET, book.sheets if options.sheet else book.visible_sheets
    )
    if own.is_own(book) and (not options.sheet or sheets == [RATINGS_SHEET]):
        return _read_own(name, book, Request(options, limits))
    if sheets:
        return _read_cells(name, book.cells(sheets[0], options), Request(options, limits))
    if options.sheet:
        raise InputError(*_which_sheet(f"There is no sheet {quoted(options.sheet)}.", book.sheets))
    return _read_first_with_ratings(name, book, options, limits)


def _read_first_with_ratings(name: str, book: Book, options: Options, limits: Limits) -> Reading:
    sheets = book.visible_sheets
    refusals: list[InputError] = []
    slight: list[tuple[Entries, Request]] = []
    for position, sheet in enumerate(sheets):
        request = Request(options, limits)
        if len(sheets) > 1:
            text = f"Of {len(sheets)} sheets, only {quoted(sheet)} was read: the first with ratings."
            request.findings.note("Sheet", text, matters=True)
        try:
            entries = _find_entries(book.cells(sheet, options), request)
            # One column of small numbers may as well be a legend or settings, so a later sheet comes first.
            if min(len(entries.critics), len(entries.movies)) > 1:
                return finish(name, entries, request)
            slight.append((entries, request))
        except NoRatingsError as error:
            refusals.append(error)
        except InputError as error:
            message = f"This concerns sheet {quoted(sheet)}. Are the ratings on another?"
            raise InputError(*error.problems, *_which_sheet(message, sheets[position + 1 :])) from None
    if slight:
        return finish(name, *slight[0])
    telling = min(
        refusals, key=lambda error: str(error).startswith(NO_RATINGS), default=InputError(NO_RATINGS)
    )
    hidden = [sheet for sheet in book.sheets if sheet not in sheets]
    raise InputError(*telling.problems, *_which_sheet("Hidden sheets were not looked at.", hidden))


def _read_own(name: str, book: Book, request: Request) -> Reading:
    saved = own.read_saved(book, request)
    options = replace(request.options, scale=request.options.scale or saved.scale)
    request = replace(request, options=options)
    cells = book.cells(RATINGS_SHEET, options)
    is_literal = not (options.range or options.layout or options.columns)
    entries = own.read_own(book, cells, request) if is_literal else _find_entries(cells, request)
    reading = finish(name, entries, request)
    is_still_there = saved.pair[0] in entries.critics and saved.pair[1] in entries.movies
    return replace(reading, marked=saved.pair if is_still_there else reading.marked, settings=saved.settings)


def _read_cells(name: str, cells: Cells, request: Request) -> Reading:
    return finish(name, _find_entries(cells, request), request)


def _find_entries(cells: Cells, request: Request) -> Entries:
    cells = cells.within(request.options.range) if request.options.range else cells
    table = find_table(cells, request.findings, request.insisted)
    if not len(table.body):
        raise NoRatingsError(f"{NO_RATINGS} Nothing stands below the header.")
    columns = profile(table.body, table.headers)
    roles = find_roles(table, columns, request)
    entries = read_long(table, columns, roles, request) if roles else read_grid(table, columns, request)
    question_rankings(entries, request)
    note_insisted(entries.cells, request)
    return entries
