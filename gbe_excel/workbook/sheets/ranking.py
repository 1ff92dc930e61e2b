"""Ranking: the movies by score, corrected for harsh and generous critics; the critics; and an appeal."""

from gbe_excel.core.stored import RANKING_ORDERS
from gbe_excel.workbook import charts, page, theme
from gbe_excel.workbook.addresses import Area, Table
from gbe_excel.workbook.content import Side
from gbe_excel.workbook.live import Live, when
from gbe_excel.workbook.sheets import ranking_appeal
from gbe_excel.workbook.sheets.declaration import FRONT, Declaration
from gbe_excel.workbook.workings import Workings
from gbe_excel.workbook.writer import Column, Sheet

CHART_SIZE, WIDEST_NAME = (395, 290), 235
SIGNED = theme.numbers("+0.00;−0.00;0.00")
MOVIE_COLUMNS = {
    "place": ("Place", theme.COUNT | theme.BOLD, 56),
    "score": ("Score", theme.SCORE | theme.BOLD, 64),
    "margin": ("95% margin", theme.MARGIN, 72),
    "mean": ("Plain average", theme.SCORE, 74),
    "gained": ("Places gained", theme.numbers("+0;−0;–"), 68),
    "rated": ("Ratings", theme.COUNT, 70),
    "spread": ("Spread", theme.SCORE, 66),
}
CRITIC_COLUMNS = {
    "rated": ("Ratings", theme.COUNT, 70),
    "harshness": ("Harsh (−) or generous (+)", SIGNED | theme.BOLD, 110),
    "agreement": ("Agreement with the rest", SIGNED, 110),
}


def write(sheet: Sheet, workings: Workings) -> None:
    content, standings, table = workings.content, workings.standings, workings.standings.table
    workings.heading(
        sheet,
        "Ranking",
        "A score is the average rating, each corrected for how harsh or generous its {critic} is.",
        "The correction is modest, and chance matters more: scores within their margins may be equal.",
    )
    pixels = _write_list(sheet, workings, table, content.movies, standings.movies)
    callout = table.header.cell(-2).sized(1, len(table.keys))
    page.paragraph(sheet, callout, _verdict(workings), theme.CALLOUT, pixels)
    _write_order(sheet, workings, table.header.cell(-1))
    sheet.height(
        table.header, theme.TWO_LINE_HEADER_PIXELS if standings.passes else theme.FILTER_HEADER_PIXELS
    )
    sheet.highlight(
        table["place"].sized(table.height, 3), f"{table['place'].here}=1", theme.PASSED | theme.RULE
    )
    sheet.rule_rows(table.body, table["name"])

    chart = table.next_header.cell(0, 1)
    critics = Table(chart.cell(0, 2), ("name", *CRITIC_COLUMNS), _height(workings))
    _write_list(sheet, workings, critics, content.critics, standings.critics)
    sheet.rule_rows(critics.body, critics["name"])
    caption = "{Critics}, the harshest first" + ": the two ends" * (critics.height < len(content.critics))
    sheet.put(critics.header.cell(-1), content.say(caption), theme.CAPTION | theme.LEFT)
    sheet.put(
        critics.header.cell(-2),
        "Agreement is a correlation: +1 is in step, 0 is unrelated.",
        theme.MUTED | theme.LEFT,
    )
    sheet.link(
        chart.cell(-1), critics["agreement"].above, content.say("Which {critics} are harsh?  →"), theme.LINK
    )
    last = critics
    if standings.passes:
        last = ranking_appeal.write(sheet, workings, critics.next_header.cell(0, 1))
        sheet.link(
            chart, last.next_header.cell(-2, -1), "For an appeal: one score, rating by rating  →", theme.LINK
        )
    for gap in (table.next_header, chart.cell(0, 1), critics.next_header):
        sheet.width(gap, theme.GAP_PIXELS)
    sheet.width(chart, CHART_SIZE[0] + 4)
    draw_leaders(sheet, workings, chart.cell(1), CHART_SIZE)
    rows = max(len(content.movies), len(standings.critics.value), CHART_SIZE[1] // sheet.row_pixels + 1)
    printed = sheet.at(0).sized(table.body.row + rows, last.next_header.column)
    page.set_up(sheet, printed, pixels + CHART_SIZE[0], table.header, breaks=[critics.header.column])


def draw_leaders(sheet: Sheet, workings: Workings, corner: Area, size: tuple[int, int]) -> None:
    labels, scores, margins = workings.standings.leaders
    charts.draw(
        sheet,
        corner,
        size,
        {"type": "bar"},
        [charts.series("Score", labels, scores, theme.TEAL, x_error_bars=charts.whiskers(margins))],
        title="The leaders' scores, with 95% margins",
        alt_text=workings.content.say(
            "Bar chart of the leading {movies}. The table on {Ranking} has the figures."
        ),
        crossing="min",
        **charts.axis_from(*workings.content.ratings.scale),
    )


def _height(workings: Workings) -> int:
    return (
        workings.shape.slots["critic"] if workings.standings.passes else len(workings.standings.critics.value)
    )


def _write_list(sheet: Sheet, workings: Workings, table: Table, side: Side, who: Live) -> int:
    described = MOVIE_COLUMNS if side is workings.content.movies else CRITIC_COLUMNS
    names = side.noun.title, *sheet.name_look(side.names[who.value], WIDEST_NAME, 130)
    columns = {}
    for key, (title, style, width) in (described | {"name": names}).items():
        cells = workings.standings.of(side, key, who)
        columns[key] = Column(title, cells.formula or None, cells.value, style, width)
    return sheet.table(
        table, columns, theme.HEADER | ({} if workings.standings.passes else theme.ABOVE_FILTER)
    )


def _verdict(workings: Workings) -> Live:
    """Groups that can't be compared come first, since they make the leader meaningless."""
    content, verdict = workings.content, workings.standings.verdict
    if warning := content.ranking.groups_warning(content.provenance.nouns):
        groups = workings.desk.figure("Ranking: the groups at the run", Live("", warning))
        return Live(
            f'IF(is_unedited,"","Before your edits: ")&{groups.formula}&" "&{verdict.formula}',
            f"{warning} {verdict.value}",
        )
    return verdict


def _write_order(sheet: Sheet, workings: Workings, cell: Area) -> None:
    standings = workings.standings
    if not standings.passes:
        page.status_line(sheet, cell, standings.status)
        sheet.filter(standings.table.header.sized(standings.table.height + 1, len(standings.table.keys)))
        return
    choice = cell.cell(0, 2).sized(1, 2)
    sheet.put(cell.sized(1, 2), "Order by", theme.RIGHT | theme.BOLD)
    sheet.put(choice, workings.content.settings.ranking_order, theme.INPUT | theme.LEFT | theme.BOLD)
    sheet.validate(choice.cell(), validate="list", source=list(RANKING_ORDERS))
    sheet.book.define("ranking_order", choice.cell())
    content, placed = workings.content, standings.placed
    some_unplaced = Live(f"{placed.formula}<movie_count", placed.value < len(content.movies))
    note = when(some_unplaced, "With too few ratings: listed last, no place.")
    sheet.put(cell.cell(0, 4), note, theme.MUTED | theme.LEFT)
    sheet.height(cell, 26)


SHEET = Declaration("ranking", "Which is best, allowing for harsh {critics}.", FRONT, write)
