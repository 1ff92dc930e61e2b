"""The bar chart of one side's biases, and the figures that feed it."""

import numpy as np

from gbe_excel.core.ratings import Codes
from gbe_excel.workbook import charts, theme
from gbe_excel.workbook.content import Side
from gbe_excel.workbook.layout import Layout
from gbe_excel.workbook.live import Live, joined, when
from gbe_excel.workbook.writer import Column, Sheet

WIDTH, MARGINS, BAR_PIXELS = 420, 96, 15
LONGEST_LABEL = 26


def write(sheet: Sheet, layout: Layout, side: Side, keys: Codes, down: int) -> int:
    """Bars from highest to lowest; with too many names, the two ends. Returns the chart's height."""
    feed, noun = layout.of(side).chart, side.noun
    at, bars, half = feed.here, feed.height, feed.height // 2
    order = np.argsort(-keys)
    if len(side) > bars:
        order = np.concatenate([order[:half], order[half - bars :]])
    bar = f"ROW()-ROW({feed.header.local})"
    rank = f"{bar}+({bar}>{half})*MAX({noun}_count-{bars},0)"
    name = f"INDEX({noun}s,{at['position']})"
    short_name = f'IF(LEN({name})>{LONGEST_LABEL},LEFT({name},{LONGEST_LABEL - 1})&"…",{name})'
    labels = [_shortened(text) for text in side.names[order]] + [""] * (bars - len(order))
    biases = np.pad(side.bias[order], (0, bars - len(order)))
    above, below = np.maximum(biases, 0), np.minimum(biases, 0)
    bias = f"INDEX({side.symbol},{at['position']})"
    quiet_bias = theme.MUTED | theme.numbers("+0.000;−0.000;")
    columns = {
        "position": Column(
            "No.",
            f'IF({bar}>{noun}_count,"",MATCH(LARGE({noun}_key,{rank}),{noun}_key,0))',
            order + 1,
            theme.SERIAL,
        ),
        "name": Column(
            "Chart label",
            f'IF({at["position"]}="","",{short_name})',
            labels,
            theme.LEFT | theme.MUTED,
            theme.fitting_width(labels),
        ),
        "above": Column("Above μ", f'IF({at["position"]}="",0,MAX({bias},0))', above, quiet_bias, 80),
        "below": Column("Below μ", f'IF({at["position"]}="",0,MIN({bias},0))', below, quiet_bias, 80),
    }
    sheet.table(feed, columns, theme.QUIET_HEADER)

    count = Live(f"{noun}_count", len(side))
    ends = joined(f": the {half} highest and {bars - half} lowest of ", count)
    title = joined(
        f"{side.title} bias {side.symbol}", when(Live(f"{count.formula}>{bars}", len(side) > bars), ends)
    )
    sheet.put(feed.header.cell(-1), title, theme.MUTED | theme.BOLD)
    height = MARGINS + BAR_PIXELS * bars
    charts.draw(
        sheet,
        layout.bias_charts,
        (WIDTH, height),
        {"type": "bar"},
        [
            charts.series("Above μ", (feed["name"], labels), (feed["above"], above), theme.TEAL),
            charts.series("Below μ", (feed["name"], labels), (feed["below"], below), theme.RUST),
        ],
        title=(feed.header.cell(-1), title.value),
        axis="Rating points above or below μ",
        alt_text=f"Bar chart of {noun} biases from highest to lowest. The table has the figures.",
        down=down,
    )
    return height


def _shortened(name: str) -> str:
    return name if len(name) <= LONGEST_LABEL else name[: LONGEST_LABEL - 1] + "…"
