"""The helper columns on Biases, which other sheets rank and list by."""

import numpy as np

from gbe_excel.core.ratings import Codes
from gbe_excel.models.picks import SCORE_STEPS, score_steps
from gbe_excel.workbook import theme
from gbe_excel.workbook.content import Side
from gbe_excel.workbook.layout import Layout
from gbe_excel.workbook.writer import Column, Sheet


def write(sheet: Sheet, layout: Layout, side: Side) -> Codes:
    """Returns the sort keys: whole numbers that order by bias, then by position, and never tie."""
    place, settings = layout.of(side), layout.content.settings
    at, workings = place.table.here, place.workings
    places = 10 ** len(str(place.table.height))
    keys: Codes = (
        score_steps(side.bias, layout.content.ratings.scale) * places + places - 1 - np.arange(len(side))
    )
    steps = f"ROUND((1+{at['bias']}/(highest-lowest))*{SCORE_STEPS},0)"
    spare = workings.height - len(side)
    columns = {
        "key": Column(
            "Sort key", f'IF({at["name"]}="","",({steps}+1)*{places}-{at["number"]})', keys, theme.SERIAL, 130
        )
    }
    if "priority" in workings.keys:
        columns["priority"] = Column(
            "Key if it may be recommended",
            f"IF(N({at['rated']})>=fewest_to_recommend,N({workings.here['key']}),0)",
            np.pad(keys * (side.counts >= settings.fewest_to_recommend), (0, spare)),
            theme.MUTED | theme.numbers("0;;"),
            130,
        )
    if "before" in workings.keys:
        above = workings["before"].cell(-1).first, place.table["number"].cell(-1).first
        columns["before"] = Column(
            "Names above",
            "N({})+COUNT({})".format(*above),
            np.minimum(np.arange(workings.height), len(side)),
            theme.SERIAL,
        )
        sheet.highlight(workings["before"], f'{at["name"]}=""', {"num_format": ";;;"})
    if "alphabetical" in workings.keys:
        folded = [name.casefold() for name in side.names]
        order = sorted(range(len(side)), key=folded.__getitem__)
        formulas = [
            f"INDEX({side.noun}s,{code + 1})" for code in (*order, *range(len(side), workings.height))
        ]
        style, width = theme.LEFT | theme.MUTED, theme.fitting_width(side.names)
        columns["alphabetical"] = Column("A to Z, for Explain", formulas, side.names[order], style, width)
    sheet.put(workings.header.cell(-1), f"Workings: {side.noun}s", theme.MUTED | theme.BOLD)
    sheet.table(workings, columns, theme.QUIET_HEADER)
    return keys
