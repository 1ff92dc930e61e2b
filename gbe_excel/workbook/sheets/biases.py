"""Biases: μ, and for each critic and each movie the count, average and bias, with a chart of each."""

import numpy as np

from gbe_excel.output.pairs import few_flags
from gbe_excel.workbook import page, theme
from gbe_excel.workbook.content import Side
from gbe_excel.workbook.fingerprints import list_in_order
from gbe_excel.workbook.layout import Layout
from gbe_excel.workbook.live import Live
from gbe_excel.workbook.sheets import biases_chart, biases_workings
from gbe_excel.workbook.sheets.biases_sources import sources
from gbe_excel.workbook.writer import Column, Sheet


def write(sheet: Sheet, layout: Layout) -> None:
    content = layout.content
    page.heading(
        sheet,
        "Biases",
        "A bias is how far an average lies from μ: (average − μ) × rated / (rated + damping). "
        "With no ratings it is 0.",
        "The charts, and the workings that other sheets use, are to the right.",
    )
    mu = layout.names["mu"]
    sheet.put(mu.cell(0, -2).sized(1, 2), "Global mean μ", theme.CALLOUT | theme.BOLD)
    sheet.put(
        mu.sized(1, 2),
        Live("AVERAGE(ratings)", content.ratings.mean),
        theme.CALLOUT | theme.BOLD | theme.EXACT,
    )
    sheet.height(mu, 28)

    if layout.is_list:
        in_order = layout.names["list_in_order"]
        sheet.put(in_order.cell(-1), "Is MovieRatings still in the order written?", theme.MUTED)
        sheet.put(in_order, list_in_order(layout), theme.MUTED | theme.LEFT)

    pixels, chart_top = biases_chart.WIDTH, 0
    for side, other in (content.sides, content.sides[::-1]):
        place = layout.of(side)
        columns = _columns(layout, side, other)
        sheet.put(place.table.header.cell(-1), f"{side.title}s", theme.CAPTION)
        sheet.table(place.table, columns)
        sheet.rule_rows(place.table)
        pixels += sum(column.width for column in columns.values()) + theme.GAP_PIXELS

        keys = biases_workings.write(sheet, layout, side)
        chart_top += biases_chart.write(sheet, layout, side, keys, chart_top) + 10
        for table in (place.table, place.workings, place.chart):
            sheet.width(table.header.cell(0, len(table.keys)), theme.GAP_PIXELS)

    corner = layout.bias_charts
    sheet.width(corner, biases_chart.WIDTH + 4)
    sheet.height(corner.cell(-1), 42)
    rows = max(len(content.critics), len(content.movies), chart_top // theme.ROW_PIXELS + 1)
    page.set_up(
        sheet, sheet.at(0).sized(corner.row + rows, corner.column + 1), pixels, sheet.at(corner.row - 1)
    )


def _columns(layout: Layout, side: Side, other: Side) -> dict[str, Column]:
    table = layout.of(side).table
    at, noun = table.here, side.noun
    name, rated, total = sources(layout, side)
    averages = np.divide(side.totals, side.counts, out=np.full(len(side), np.nan), where=side.counts > 0)
    weight = f"({at['rated']}/({at['rated']}+{noun}_damping))"
    flags = few_flags(side.counts < layout.content.settings.few_below)

    def in_use(formula: str) -> str:
        return f'IF({at["name"]}="","",{formula})'

    def digits(largest: float, at_least: int) -> int:
        return theme.fitting_width([f"{largest:,.1f}"], at_least)

    return {
        "number": Column(
            "No.",
            in_use(f"ROW()-ROW({table.header.local})"),
            np.arange(len(side)) + 1,
            theme.SERIAL,
            digits(len(side), 0) - 6,
        ),
        "name": Column(side.title, name, side.names, width=theme.fitting_width(side.names)),
        "rated": Column("Rated", rated, side.counts, theme.COUNT, digits(len(other), 60)),
        "missing": Column(
            "Missing",
            in_use(f"{other.noun}_count-{at['rated']}"),
            len(other) - side.counts,
            theme.COUNT,
            digits(len(other), 70),
        ),
        "total": Column(
            "Total",
            total,
            side.totals,
            theme.numbers("#,##0.0"),
            digits(np.abs(side.totals).max(), 60),
        ),
        "average": Column(
            "Average", f'IF(N({at["rated"]})=0,"",{at["total"]}/{at["rated"]})', averages, theme.FINE, 74
        ),
        "bias": Column(
            f"Bias {side.symbol}",
            in_use(f"IF({at['rated']}=0,0,({at['average']}-mu)*{weight})"),
            side.bias,
            theme.BIAS | theme.BOLD,
            76,
        ),
        "flag": Column(
            "Few ratings", in_use(f'IF({at["rated"]}<few_below,"few","")'), flags, theme.CAUTION, 64
        ),
    }
