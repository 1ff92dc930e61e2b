"""A pandas DataFrame as cells: its labels are row 1, and its index follows its last column."""

import datetime
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from gbe_excel.core.ratings import Codes, Objects
from gbe_excel.core.stored import SHEET_ROWS
from gbe_excel.errors import InputError
from gbe_excel.options import Options
from gbe_excel.reading.sources.cells import Cells

_ANY_DATE = datetime.date(2000, 1, 1)  # no rule looks at a date's value


def read_frame(frame: object, options: Options) -> Cells:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"A source is a path, a URL or a DataFrame, not {type(frame).__name__}.")
    columns: list[tuple[Any, Any]] = [
        (label[-1] if isinstance(label, tuple) else label, column) for label, column in frame.items()
    ]
    # In a very long table, row numbers are no one's name.
    if not isinstance(frame.index, pd.RangeIndex) or len(frame) < SHEET_ROWS:
        for level, name in enumerate(frame.index.names):
            index = frame.index.get_level_values(level)
            columns.append((name or ("index" if index.dtype.kind in "iufM" else "name"), index))

    codes = np.zeros((len(frame) + 1, len(columns)), np.int32, order="F")
    values, size = [np.array([""], object)], 1
    for position, (label, column) in enumerate(columns):
        column_codes, distinct = _factorized(column)
        distinct = np.concatenate([np.array([_cell(label)], object), distinct])
        # The last entry is the one that pandas' code for "missing", -1, picks.
        renumbered = np.append(np.arange(size, size + len(distinct), dtype=np.int32), np.int32(0))
        renumbered[:-1][distinct == ""] = 0
        codes[0, position], codes[1:, position] = renumbered[0], renumbered[1:][column_codes]
        values.append(distinct)
        size += len(distinct)
    return replace(Cells.from_codes(codes, np.concatenate(values), options), headed=True)


def _factorized(column: Any) -> tuple[Codes, Objects]:
    if column.dtype.kind in "mM":
        return np.where(column.isna(), -1, 0), np.array([_ANY_DATE], object)
    if column.dtype == object and pd.api.types.infer_dtype(column) != "string":
        column = column.map(_cell)
    codes, distinct = pd.factorize(column)
    if distinct.dtype.kind == "f" and distinct.dtype.itemsize < 8:
        return codes, np.array([float(str(value)) for value in np.asarray(distinct)], object)
    if distinct.dtype.kind in "iuf":
        return codes, np.asarray(distinct).astype(object)
    return codes, np.array([_cell(value) for value in distinct.tolist()], object)


def _cell(value: Any) -> object:
    if isinstance(value, str):
        return "" if value.isspace() else value
    if value is None or value is pd.NA or value is pd.NaT or (isinstance(value, float) and np.isnan(value)):
        return ""
    if isinstance(value, int | float | datetime.date) and not isinstance(value, bool):
        return value
    return str(value)
