"""Where the ratings came from and what was decided on the way: what the reader tells the workbook."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gbe_excel.core.nouns import Nouns
from gbe_excel.core.ratings import Codes, Objects

_ROWS_BETWEEN = 20


@dataclass(frozen=True)
class Note:
    """One thing that was assumed, skipped, converted or doubted."""

    kind: str  # a word or two for the Notes sheet, such as "Skipped column"
    text: str  # a sentence that names no command-line option
    cell: str = ""  # in the source, such as "D3" or "H1:H17"
    matters: bool = False  # could change the result, so the terminal and the window show it

    def __str__(self) -> str:
        return f"{self.cell}: {self.text}" if self.cell else self.text


@dataclass(frozen=True, eq=False)
class FoundCells:
    """The names and ratings as they were found: `values[i, j]` stood at `rows[i]`, `columns[j]`."""

    rows: Codes  # zero-based and ascending, as are the columns
    columns: Codes
    values: Objects  # each a float or a str; "" is an empty cell


def stacked(sheets: Mapping[str, FoundCells]) -> tuple[FoundCells, dict[str, range]]:
    """One below another, each with some empty rows of its own; and the rows that each takes up."""
    columns = np.unique(np.concatenate([found.columns for found in sheets.values()]))
    places, rows, blocks, top = {}, [], [], 0
    for title, found in sheets.items():
        places[title] = range(top, top + int(found.rows[-1]) + 1 + _ROWS_BETWEEN)
        rows.append(found.rows + top)
        blocks.append(np.full((len(found.rows), len(columns)), "", object))
        blocks[-1][:, columns.searchsorted(found.columns)] = found.values
        top = places[title].stop
    return FoundCells(np.concatenate(rows), columns, np.concatenate(blocks)), places


@dataclass(frozen=True, eq=False)
class SourceGrid:
    """Where a grid of plain numbers stands on its sheet, so that formulas can read it. All from zero.

    A critic's line is a row, and a movie's a column; the other way round when `is_transposed`.
    """

    is_transposed: bool
    critic_lines: Codes  # one for each critic, ascending
    movie_lines: Codes
    critic_names_line: int | None  # it runs as the movies' lines do; None unless it holds each name whole
    movie_names_line: int | None
    unrated_marks: tuple[str, ...] = ()  # the texts among its ratings, such as "?" and "n/a"


@dataclass(frozen=True, eq=False)
class SideColumn:
    """A column of the user's own beside the ratings of an earlier result, such as their notes."""

    header: str
    values: Objects  # a float or a str for each critic; "" is an empty cell


@dataclass(frozen=True, eq=False)
class Provenance:
    name: str  # the file's name alone: no folder, host, credentials or query
    description: str  # one sentence on how the source was read
    layout: str  # wide, transposed or long
    sheet: str | None = None  # None for a text file or a DataFrame
    visible_sheets: tuple[str, ...] = ()
    critic_header: str = "Critic"
    notes: tuple[Note, ...] = ()
    original: FoundCells | None = None  # None when MovieRatings is a plain copy
    nouns: Nouns = field(default_factory=Nouns)
    answers: Mapping[str, Any] = field(default_factory=dict)  # the options that repeat this reading
    leaves_something_out: bool = False  # a column was skipped, or a sheet went unread
    side_columns: tuple[SideColumn, ...] = ()
    # These are for --keep-workbook alone, since they hold private columns.
    whole_sheet: FoundCells | None = None  # every filled row and column of the sheet that was read
    # Where tables of one workbook were combined: the rows of `whole_sheet` that each sheet takes up.
    stacked_sheets: Mapping[str, range] = field(default_factory=dict)
    grid: SourceGrid | None = None  # None for words, a long table, or ratings that were converted
