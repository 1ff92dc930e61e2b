"""CSV, TSV and their relatives as cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np

from gbe_excel.errors import InputError, Problem
from gbe_excel.options import Options
from gbe_excel.reading.headers import heading
from gbe_excel.reading.sources.cells import Cells, Encoder
from gbe_excel.reading.sources.limits import Limits

if TYPE_CHECKING:
    from _csv import Reader

# On a tie the earlier one wins: a comma is the likeliest to be part of a value.
SEPARATORS = ("\t", "::", ";", "|", ",")
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_UNIT_SEPARATOR = "\x1f"
_SAMPLE_LINES = 100
_BATCH_ROWS = 500
# Millions of timestamps, all different and never used, would take most of the time and memory.
_ROWS_WITH_TIMES = 10_000


def read_delimited(data: bytes, options: Options, limits: Limits) -> Cells:
    lines = max(data.count(b"\n"), data.count(b"\r"))
    limits.check(lines, limits.text_lines, "lines")
    try:
        text = io.TextIOWrapper(io.BytesIO(data), options.encoding or _encoding(data), newline="")
        start = text.tell() if text.read(1) == "\ufeff" else 0
        text.seek(start)
        if declared := re.fullmatch(r'"?sep=(.)"?\W*', text.readline(20), re.IGNORECASE):
            separator = declared[1]  # Excel hides this line, so addresses start below it
        else:
            text.seek(start)
            separator = _separator(list(islice(iter(lambda: text.readline(100_000), ""), _SAMPLE_LINES)))
            text.seek(start)
        limits.check(data.count(separator.encode()) + lines, limits.text_cells, "cells")
        return _cells(text, separator, options, limits)
    except LookupError:
        raise InputError(f"There is no text encoding called {options.encoding!r}.") from None
    except UnicodeError:
        raise InputError(f"The file is not in the encoding {options.encoding}. Name another.") from None
    except csv.Error:
        raise InputError(
            "The file is damaged: a quotation mark is never closed, or it is no table."
        ) from None


def _encoding(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # By our order, not by the library's score, which makes "LÃ©on" of a short UTF-8 file.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0)
    match = min(matches, key=lambda found: _ENCODINGS.index(found.encoding), default=None)
    if match is None:
        raise InputError(
            Problem(
                "The file is damaged, or is neither a workbook nor text in UTF-8, UTF-16 or Windows-1252. "
                "Save it again as an Excel workbook or as CSV UTF-8.",
                hint="If it is text in another encoding, name that with --encoding.",
            )
        )
    return match.encoding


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


def _cells(text: io.TextIOWrapper, separator: str, options: Options, limits: Limits) -> Cells:
    encoder, rows = Encoder(), _rows(text, separator)
    batches, lengths, header = [encoder.codes([])], list[int](), list[str]()
    while batch := list(islice(rows, _BATCH_ROWS)):
        header = header or batch[0]
        values, batch_lengths = list(chain.from_iterable(batch)), list(map(len, batch))
        if len(lengths) > _ROWS_WITH_TIMES and set(batch_lengths) == {len(header)}:
            for column in _time_columns(tuple(header)):
                values[column :: len(header)] = [""] * len(batch)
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
    return cells


@lru_cache(maxsize=1)
def _time_columns(header: tuple[str, ...]) -> list[int]:
    return [column for column, text in enumerate(header) if heading(text).words == {"timestamp"}]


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
