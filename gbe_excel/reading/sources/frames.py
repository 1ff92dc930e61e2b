"""A pandas or polars DataFrame as cells: its labels are row 1, and its index follows its last column."""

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


def read_frame(source: object, options: Options) -> Cells:
    frame = _as_pandas(source)
    columns: list[tuple[Any, Any]] = list(
        zip(_labels(frame.columns), (column for _, column in frame.items()), strict=True)
    )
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


def _as_pandas(source: Any) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source
    if (type(source).__module__.partition(".")[0], type(source).__name__) != ("polars", "DataFrame"):
        raise InputError(f"A source is a path, a URL or a DataFrame, not {type(source).__name__}.")
    # Its own to_pandas needs pyarrow. Through NumPy, whole numbers beside a null would become floats.
    return pd.DataFrame(
        {
            column.name: column.to_numpy()
            if column.dtype.is_float() or (column.dtype.is_integer() and not column.has_nulls())
            else pd.Series(column.to_list(), dtype=object)
            for column in source
        }
    )


def _labels(columns: "pd.Index[Any]") -> list[object]:
    """Of several levels, the last that is filled; all of them, if that alone does not name the column."""
    if not isinstance(columns, pd.MultiIndex):
        return list(columns)
    paths = [[part for part in label if _cell(part) != ""] or [""] for label in columns]
    lasts = [path[-1] for path in paths]
    has_one_heading = len({tuple(path[:-1]) for path in paths if path[:-1]}) < 2
    are_names = len(set(lasts)) == len(lasts) and (
        has_one_heading or all(type(last) is str for last in lasts)
    )
    return lasts if are_names else [" ".join(map(str, path)) for path in paths]


def _factorized(column: Any) -> tuple[Codes, Objects]:
    if isinstance(column.dtype, pd.SparseDtype):
        column = pd.Series(np.asarray(column))
    if column.dtype == object and pd.api.types.infer_dtype(column) != "string":
        column = column.map(_cell)
    codes, distinct = pd.factorize(column)
    if distinct.dtype.kind in "mM":
        return codes, np.asarray(distinct.values, f"{distinct.dtype.kind}8[us]").astype(object)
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
