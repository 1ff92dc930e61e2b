"""CSV, TSV and their relatives as cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np

from gbe_excel.core.provenance import Note
from gbe_excel.core.ratings import Codes, Floats
from gbe_excel.errors import InputError, Problem
from gbe_excel.options import Options
from gbe_excel.reading.sources.cells import Cells, Encoder
from gbe_excel.reading.sources.decoding import detect_encoding, undecodable
from gbe_excel.reading.sources.limits import Limits

if TYPE_CHECKING:
    from _csv import Reader

# On a tie the earlier one wins: a comma is the likeliest to be part of a value.
SEPARATORS = ("\t", "::", ";", "|", ",")
_UNIT_SEPARATOR = "\x1f"
_SAMPLE_LINES = 100
_BATCH_ROWS = 500
_ROWS_LOOKED_UP = 10_000
_WHOLE_LINE_QUOTED = re.compile(r'"((?:[^"]|"")*+)"\s*')


def read_delimited(data: bytes, options: Options, limits: Limits) -> Cells:
    lines = max(data.count(b"\n"), data.count(b"\r"))
    limits.check(lines, limits.text_lines, "lines")
    encoding = options.encoding or detect_encoding(data)
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
        start = text.tell() if text.read(1) == "\ufeff" else 0
        text.seek(start)
        declared = re.fullmatch(r'"?sep=(.)"?\W*', text.readline(20), re.IGNORECASE)
        start = text.tell() if declared else start  # Excel hides that line, so addresses start below it
        text.seek(start)
        sample = list(islice(iter(lambda: text.readline(100_000), ""), _SAMPLE_LINES))
        text.seek(start)
        separator = declared[1] if declared else _separator(list(map(_unquoted, sample)))
        limits.check(data.count(separator.encode()) + lines, limits.text_cells, "cells")
        return replace(_cells(text, separator, options, limits), encoding=encoding)
    except LookupError:
        raise InputError(f"There is no text encoding called {options.encoding!r}.") from None
    except UnicodeError:
        if options.encoding:
            raise InputError(f"The file is not in the encoding {encoding}. Name another.") from None
        raise undecodable(data) from None
    except csv.Error:
        raise InputError(
            "The file is damaged: a quotation mark is never closed, or it is no table."
        ) from None


def _rows(lines: Iterable[str], separator: str) -> "Reader":
    if len(separator) > 1:
        lines, separator = (line.replace("::", _UNIT_SEPARATOR) for line in lines), _UNIT_SEPARATOR
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _separator(lines: list[str]) -> str:
    """The one that splits the most lines, and the most evenly; spaces, if no other splits any."""

    def evenness(separator: str) -> int:
        try:
            widths = Counter(len(row) for row in _rows(lines, separator) if len(row) > 1)
        except csv.Error:
            return 0
        return widths.total() + max(widths.values(), default=0)

    best = max(SEPARATORS, key=evenness)
    return " " if not evenness(best) and evenness(" ") == 2 * len(lines) else best


def _unquoted(line: str) -> str:
    whole = _WHOLE_LINE_QUOTED.fullmatch(line)
    return whole[1].replace('""', '"') if whole else line


def _split_again(row: list[str], separator: str) -> list[str]:
    """A program that took a whole line for one cell saves it in quotes. In prose, a space follows a comma."""
    is_whole_line = len(row) == 1 and len(row[0].splitlines()) == 1
    is_divided = is_whole_line and row[0].count(separator) > row[0].count(f"{separator} ")
    return next(_rows(row, separator)) if is_divided else row


class _Timestamps:
    """Millions of them, all different, would take most of the time and memory if each were looked up."""

    def __init__(self, header: list[str]) -> None:
        names = [name.strip().casefold() for name in header]
        self._width, self._column = len(names), names.index("timestamp") if "timestamp" in names else None
        self._rows: list[Codes] = []
        self._seconds: list[Floats] = []

    def take_from(self, values: list[str], first_row: int, lengths: list[int]) -> None:
        if self._column is not None and first_row > _ROWS_LOOKED_UP and set(lengths) == {self._width}:
            with suppress(ValueError):
                self._seconds.append(np.array(values[self._column :: self._width], float))
                self._rows.append(first_row + np.arange(len(lengths)))
                values[self._column :: self._width] = [""] * len(lengths)

    def put_into(self, cells: Cells, options: Options) -> Cells:
        if not self._rows:
            return cells
        rows, values = np.concatenate(self._rows), cells.lexicon.values
        cells.codes[rows, self._column] = len(values) + np.arange(len(rows))
        return Cells.from_codes(cells.codes, np.concatenate([values, *self._seconds]), options)


def _cells(text: io.TextIOWrapper, separator: str, options: Options, limits: Limits) -> Cells:
    encoder, rows = Encoder(), _rows(text, separator)
    batches, lengths, quoted_lines = [encoder.codes([])], list[int](), 0
    timestamps = _Timestamps([])
    while batch := list(islice(rows, _BATCH_ROWS)):
        batch_lengths = list(map(len, batch))
        if undivided := batch_lengths.count(1):
            batch = [_split_again(row, separator) for row in batch]
            batch_lengths = list(map(len, batch))
            quoted_lines += undivided - batch_lengths.count(1)
        timestamps = timestamps if lengths else _Timestamps(batch[0])
        values = list(chain.from_iterable(batch))
        timestamps.take_from(values, len(lengths), batch_lengths)
        batches.append(encoder.codes(values))
        lengths += batch_lengths
    widths = np.array(lengths, np.intp)
    width = int(widths.max(initial=0))
    limits.check(len(widths) * width, limits.text_cells, "cells")
    codes = np.zeros((len(widths), width), np.int32)
    codes[np.arange(width) < widths[:, None]] = np.concatenate(batches)
    del batches

    # R writes no header above its row names, so every title would stand one column too far left.
    if len(widths) > 2 and widths[0] == width - 1 > 1 and widths[1:].min() == width and codes[1:, -1].any():
        codes[0] = np.roll(codes[0], 1)
    cells = encoder.cells(codes, options)
    if rows.line_num > len(cells):
        _refuse_swallowed_rows(cells, separator)
    note = Note(
        "Quoted lines", f"Lines that stood in quotes as a whole were split into cells: {quoted_lines:,}."
    )
    return replace(timestamps.put_into(cells, options), notes=(note,) if quoted_lines else ())


def _refuse_swallowed_rows(cells: Cells, separator: str) -> None:
    """A quotation mark that is never closed takes the rows after it into one cell."""
    separators = cells.codes.shape[1] - 1
    for code, value in enumerate(cells.lexicon.values.tolist()):
        if "\n" in value or "\r" in value:
            first, *later = (line.count(separator) for line in value.splitlines())
            row, column = np.argwhere(cells.codes == code)[0] if separators in later and first else (0, -1)
            if column >= 0 and first == separators - column:
                cell = cells.address(row, column)
                message = f"The file is damaged: the quotation mark that opens cell {cell} is never closed."
                raise InputError(Problem(f"{message} Close or remove it.", (cell,)))
