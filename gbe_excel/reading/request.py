"""What the caller asked for, and the look-ups that turn its options into columns and rows."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from gbe_excel.errors import Problem
from gbe_excel.options import Options
from gbe_excel.reading.findings import Findings, listed, quoted
from gbe_excel.reading.headers import titles
from gbe_excel.reading.names import same_name_key, tidy
from gbe_excel.reading.sources.cells import Cells, Lines, column_letters, lines_after
from gbe_excel.reading.sources.limits import Limits
from gbe_excel.reading.table import Table

IGNORED = "it was to be ignored"


@dataclass(frozen=True)
class Request:
    """One attempt to read one sheet."""

    options: Options
    limits: Limits
    findings: Findings = field(default_factory=Findings)

    @property
    def is_passed_on(self) -> bool:
        """The result is a workbook for other people's eyes, not a model in the caller's own program."""
        return self.limits.ratings is not None

    @cached_property
    def insisted(self) -> Lines:
        """What is to be read as ratings, whatever it looks like."""
        return lines_after(self.options.range or "")


def find_columns(wanted: str, cells: Cells, headers: list[str]) -> list[int]:
    """By exact header; else by letter in capitals; else by header, title or letter in any case."""
    letters = list(map(column_letters, cells.columns))
    for names in (headers, letters):
        if found := [position for position, name in enumerate(names) if name == wanted != ""]:
            return found
    key = same_name_key(tidy(wanted))
    for names in (headers, [title.text for title in titles(headers)], letters):
        if found := [position for position, name in enumerate(names) if same_name_key(name) == key != ""]:
            return found
    return []


def column_keys(cells: Cells, headers: list[str]) -> list[str]:
    """For each column, what `find_columns` takes to find it alone."""
    counts = Counter(headers)
    return [
        header if header and counts[header] == 1 else _letter_key(column_letters(number), counts)
        for header, number in zip(headers, cells.columns.tolist(), strict=True)
    ]


def _letter_key(letter: str, headers: Counter[str]) -> str:
    return letter.lower() if letter in headers else letter


def find_ignored(table: Table, request: Request) -> tuple[set[int], list[str]]:
    """The columns to ignore, and the names that match no column and so may be those of rows."""
    found = {name: find_columns(name, table.body, table.headers) for name in request.options.ignore}
    return set().union(*found.values()), [name for name, positions in found.items() if not positions]


def find_named_rows(wanted: list[str], row_names: list[str], table: Table, request: Request) -> list[int]:
    keys = {same_name_key(tidy(name)): name for name in wanted}
    found = {
        row: key for row, name in enumerate(row_names if keys else ()) if (key := same_name_key(name)) in keys
    }
    for key in sorted(keys.keys() - found.values()):
        known = listed([quoted(header) for header in table.headers if header])
        message = (
            f"There is no column or row {quoted(keys[key])} to ignore. The columns are {known or 'unnamed'}."
        )
        request.findings.problems.append(Problem(message))
    return list(found)


def note_insisted(rating_cells: Cells, request: Request) -> None:
    rows, columns = request.insisted
    lines = [(f"Row {row + 1}", row in rating_cells.rows) for row in rows]
    lines += [(f"Column {column_letters(column)}", column in rating_cells.columns) for column in columns]
    for name, is_read in lines:
        if is_read:
            request.findings.note("Doubt", f"{name} was read as ratings, as asked.", matters=True)
        else:
            message = f"{name} was to be read as ratings, but is not among those in {rating_cells.span()}."
            request.findings.problems.append(Problem(message))
