"""Biases: μ, and for each critic and each movie the count, average and bias, under a chart of each."""

import numpy as np

from gbe_excel.output.pairs import few_flags
from gbe_excel.workbook import charts, formulas, page, theme
from gbe_excel.workbook.content import Side
from gbe_excel.workbook.live import Live
from gbe_excel.workbook.sheets.declaration import FRONT, Declaration
from gbe_excel.workbook.workings import Workings
from gbe_excel.workbook.writer import Column, Sheet

CHART_PIXELS, MOST_BARS = 226, 8
WIDEST_NAMES = {"critic": 130, "movie": 190}
_TIE_BREAK = 10**12  # the earlier name wins by a step that is far above float noise, and far below a bias


def write(sheet: Sheet, workings: Workings) -> None:
    content, tables = workings.content, workings.shape.biases
    explanation = "A bias is how far an average lies from μ: (average − μ) × rated / (rated + damping)."
    workings.heading(
        sheet, "Biases", f"{explanation} With no ratings it is 0.", "Do not sort here: {Ranking} does that."
    )
    mu = sheet.at(3, 3)
    sheet.book.define("mu", mu)
    sheet.put(mu.cell(0, -3).sized(1, 3), "Global mean μ", theme.CALLOUT | theme.BOLD)
    mean = Live("AVERAGE(ratings)", content.ratings.mean)
    sheet.put(mu.sized(1, 2), mean, theme.CALLOUT | theme.BOLD | theme.EXACT)
    for row, pixels in ((3, 26), (4, CHART_PIXELS + 8), (5, 26)):
        sheet.height(sheet.at(row), pixels)

    widths = [_write_table(sheet, workings, side) for side in content.sides]
    sheet.width(tables["critic"].next_header, theme.GAP_PIXELS)
    for side, pixels in zip(content.sides, widths, strict=True):
        _draw(sheet, workings, side, pixels)
    movies, pixels = tables["movie"], sum(widths) + theme.GAP_PIXELS
    printed = sheet.at(0).sized(movies.body.row + max(map(len, content.sides)), movies.next_header.column)
    is_too_wide = pixels > page.SCREEN_PIXELS
    page.set_up(sheet, printed, pixels, breaks=[movies.header.column] * is_too_wide)
    sheet.xlsx.repeat_rows(movies.header.row)


def _write_table(sheet: Sheet, workings: Workings, side: Side) -> int:
    shape, content = workings.shape, workings.content
    table, other, key = shape.biases[side.key], content.other(side), side.key
    stems = f"{key}_numbers", f"{key}s", f"{key}_rated", f"{key}_total", side.symbol
    for stem, named in zip(stems, ("number", "name", "rated", "total", "bias"), strict=True):
        sheet.book.define(stem, table[named])

    at, (name, rated, total) = table.here, shape.sources(side, workings.desk)
    bias = f"IF({at['rated']}=0,0,({at['average']}-mu)*({at['rated']}/({at['rated']}+{key}_damping)))"

    def in_use(formula: str) -> str:
        return formulas.unless_empty(at["name"], formula)

    def digits(largest: float, at_least: int) -> int:
        return max(theme.text_pixels(f"{largest:,.0f}") + 14, at_least)

    missing, flag = (
        in_use(f"{other.key}_count-{at['rated']}"),
        in_use(f'IF({formulas.is_few(at["rated"])},"few","")'),
    )
    average = f'IF(N({at["rated"]})=0,"",{at["total"]}/{at["rated"]})'
    columns = {
        "number": Column("No.", None, side.numbers, theme.SERIAL, digits(len(side), 38)),
        "name": Column(side.noun.title, name, side.names, *sheet.name_look(side.names, WIDEST_NAMES[key])),
        "rated": Column("Rated", rated, side.counts, theme.COUNT, digits(len(other), 56)),
        "missing": Column("Missing", missing, len(other) - side.counts, theme.COUNT, digits(len(other), 66)),
        "total": Column(
            "Total", total, side.totals, theme.numbers("#,##0.0"), digits(100 * np.abs(side.totals).max(), 56)
        ),
        "average": Column("Average", average, side.averages, theme.FINE, 68),
        "bias": Column(f"Bias {side.symbol}", in_use(bias), side.bias, theme.BIAS | theme.BOLD, 70),
        "flag": Column("Few", flag, few_flags(side.counts < content.settings.few_below), theme.CAUTION, 42),
    }
    numbers = columns.pop("number")
    sheet.column(table["number"].sized(len(side)), numbers)
    room = enumerate(table["name"].below(len(side)).cells_down, len(side) + 1)
    spare = [formulas.unless_empty(cell, str(number)) for number, cell in room]
    sheet.fill(table["number"].below(len(side)), [], [theme.SERIAL], spare)
    for column_key, column in columns.items():
        sheet.column(table[column_key], column)
    sheet.highlight(table["number"], f'{at["name"]}=""', theme.UNSEEN)
    sheet.rule_rows(table.body, table["name"])
    return numbers.width + sum(column.width for column in columns.values())


def _draw(sheet: Sheet, workings: Workings, side: Side, pixels: int) -> None:
    """Bars from highest to lowest; with too many names, the two ends."""
    desk, scale, key = workings.desk, workings.content.ratings.scale, side.key
    bars = min(len(side) + 1, MOST_BARS)
    feed, half = desk.small_table(("label", "above", "below", "place"), bars), bars // 2
    order = np.argsort(-(side.bias - side.numbers * (scale.high - scale.low) / _TIE_BREAK), kind="stable")
    if len(side) > bars:
        order = np.concatenate([order[:half], order[half - bars :]])
    biases, labels = np.pad(side.bias[order], (0, bars - len(order))), charts.labels(side.names[order], bars)
    above, below = np.maximum(biases, 0), np.minimum(biases, 0)

    number, bias = (desk.copy(side, column).local for column in ("number", "bias"))
    keys = f"({number}>0)*({bias}+(highest-lowest)*(2-{number}/{_TIE_BREAK}))"
    ranks = [f"{bar}" if bar <= half else f"{bar}+MAX({key}_count-{bars},0)" for bar in range(1, bars + 1)]
    places = [
        f'IF({bar}>{key}_count,"",MATCH(LARGE({keys},{rank}),{keys},0))' for bar, rank in enumerate(ranks, 1)
    ]
    place = feed["place"].here
    label = charts.label(f"LOOKUP({place},{key}_numbers,{key}s)")
    desk.write(
        feed,
        {
            "label": Column(f"Chart of {side.symbol}", formulas.unless_empty(place, label), labels),
            "above": Column("Above μ", f'IF({place}="",0,MAX(INDEX({bias},{place}),0))', above),
            "below": Column("Below μ", f'IF({place}="",0,MIN(INDEX({bias},{place}),0))', below),
            "place": Column("No.", places, order + 1, is_array=True),
        },
    )
    named = feed["label"], labels
    charts.draw(
        sheet,
        workings.shape.biases[key].header.cell(-1),
        (pixels, CHART_PIXELS),
        {"type": "bar"},
        [
            charts.series("Above μ", named, (feed["above"], above), theme.TEAL),
            charts.series("Below μ", named, (feed["below"], below), theme.RUST),
        ],
        title=f"{side.noun.titles}: the highest and the lowest {side.symbol}",
        alt_text=f"Bar chart of the {side.noun.many} furthest above and below μ. The table has the figures.",
    )


SHEET = Declaration("biases", "How far each {critic} and {movie} is from μ.", FRONT, write)
