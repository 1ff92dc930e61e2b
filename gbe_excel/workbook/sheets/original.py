"""Original: the names and ratings as they were found, at their own addresses."""

from collections.abc import Iterator

import numpy as np

from gbe_excel.core.ratings import Codes
from gbe_excel.workbook import page, theme
from gbe_excel.workbook.sheets.declaration import BACK, Declaration
from gbe_excel.workbook.workings import Workings
from gbe_excel.workbook.writer import Sheet

ROWS_MEASURED = 30


def write(sheet: Sheet, workings: Workings) -> None:
    found = workings.shape.original
    assert found is not None
    values = np.full((found.rows[-1] - found.rows[0] + 1, len(found.columns)), "", object)
    values[found.rows - found.rows[0]] = found.values
    for run in _runs(found.columns):
        corner = sheet.at(int(found.rows[0]), int(found.columns[run.start]))
        sheet.fill(corner.sized(len(values), run.stop - run.start), values[:, run], [theme.LEFT])

    pixels = 0
    for column, cells in zip(found.columns.tolist(), found.values[:ROWS_MEASURED].T.tolist(), strict=True):
        width = theme.fitting_width([max(map(str, cells), key=len)], at_least=64)
        sheet.width(sheet.at(0, column), width)
        pixels += width
    printed = sheet.at(0).sized(int(found.rows[-1]) + 1, int(found.columns[-1]) + 1)
    page.set_up(
        sheet, printed, pixels, sheet.at(int(found.rows[0])) if found.rows[0] < 10 else None, gridlines=True
    )


def _runs(positions: Codes) -> Iterator[slice]:
    """The stretches of consecutive positions."""
    edges = [0, *(np.flatnonzero(np.diff(positions) > 1) + 1).tolist(), len(positions)]
    return map(slice, edges, edges[1:])


SHEET = Declaration("original", "The source as it was found.", BACK, write, lambda shape: shape.original)
