"""How options name columns and rows: by header or name, else as "Column F" and "Row 17", or F and 17."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import groupby

import numpy as np

from gbe_excel.core.ratings import Codes
from gbe_excel.reading.detect.titles import titles
from gbe_excel.reading.names import joined_texts, same_name_key, tidy
from gbe_excel.reading.sources.cells import Cells, Selection, column_letters, column_number

NO_NAME, NO_TITLE = "(no name)", "(no title)"
_LONG_RUN = 5


class ColumnFinder:
    """Columns go by their numbers in the source."""

    def __init__(self, headers: Mapping[int, str]) -> None:
        self.headers = headers

    @cached_property
    def _spellings(self) -> list[dict[str, list[int]]]:
        """Exact headers, and letters in capitals; then headers, titles and letters in any case."""
        headers, letters = list(self.headers.values()), list(map(column_letters, self.headers))
        loose = headers, [title.text for title in titles(headers)], letters, map("Column {}".format, letters)
        indexes: list[dict[str, list[int]]] = []
        for names in (headers, letters, *(map(same_name_key, names) for names in loose)):
            indexes.append({})
            for number, name in zip(self.headers, names, strict=True):
                indexes[-1].setdefault(name, []).append(number)
        return indexes

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(self.headers.values())

    def find(self, wanted: str) -> list[int]:
        names = [wanted] * 2 + [same_name_key(tidy(wanted))] * 4
        found = (index.get(name) for index, name in zip(self._spellings, names, strict=True) if name)
        return next(filter(None, found), None) or self._between(wanted)

    def _between(self, wanted: str) -> list[int]:
        """The columns of "C:BZ"."""
        ends = re.fullmatch(r"([A-Z]{1,3}):([A-Z]{1,3})", wanted)
        first, last = map(column_number, ends.groups()) if ends else (0, -1)
        return [number for number in self.headers if first <= number <= last] if ends else []

    def find_joined(self, wanted: str) -> list[int]:
        """The columns of "A+B", where a header may itself hold a plus sign; none if a part is unknown."""
        if whole := self.find(wanted):
            return whole[:1]
        for sign in re.finditer(r"\+", wanted):
            if first := self.find(wanted[: sign.start()]):
                rest = self.find_joined(wanted[sign.end() :])
                if rest:
                    return [first[0], *rest]
        return []

    def key(self, number: int) -> str:
        """What finds this column alone."""
        header = self.headers[number]
        return header if header and self._uses[header] == 1 else f"Column {column_letters(number)}"


def shortened(keys: list[str], numbers: list[int]) -> tuple[str, ...]:
    """The keys of these columns, but each long run of them as "C:BZ"."""
    found: list[str] = []
    for _, group in groupby(range(len(keys)), lambda index: numbers[index] - index):
        run = list(group)
        ends = f"{column_letters(numbers[run[0]])}:{column_letters(numbers[run[-1]])}"
        found += [ends] if len(run) > _LONG_RUN else [keys[index] for index in run]
    return tuple(found)


def find_rows(wanted: str, body: Cells, name_columns: list[list[int]]) -> list[int]:
    """The positions of the rows with this name in any one group of columns, or with this number."""
    key = same_name_key(tidy(wanted))
    blank = NO_TITLE if wanted == NO_TITLE else NO_NAME
    for columns in {NO_TITLE: name_columns[:1], NO_NAME: name_columns[-1:]}.get(wanted, name_columns):
        names = joined_texts(body.take(columns=columns))
        if rows := [row for row, name in enumerate(names) if same_name_key(name or blank) == key]:
            return rows
    number = re.fullmatch(r"(?:row )?(\d{1,9})", key)
    return [int(row) for row in (body.rows == int(number[1]) - 1).nonzero()[0]] if number else []


def pick(cells: Cells, rows: Codes | Sequence[int], columns: Codes | Sequence[int]) -> Cells:
    """The cells in these rows and columns of the source."""
    return cells.take(_selection(cells.rows, rows), _selection(cells.columns, columns))


def _selection(lines: Codes, wanted: Codes | Sequence[int]) -> Selection:
    """A slice where one will do, since that copies nothing."""
    found = lines.searchsorted(np.asarray(wanted, np.intp))
    return slice(found[0], found[-1] + 1) if len(found) and (np.diff(found) == 1).all() else found
