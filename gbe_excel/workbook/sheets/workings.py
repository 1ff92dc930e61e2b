"""Workings: the checks, and the cells that the other sheets have asked for."""

from gbe_excel.workbook import page, theme
from gbe_excel.workbook.sheets.declaration import BACK, Declaration
from gbe_excel.workbook.workings import Workings
from gbe_excel.workbook.writer import Sheet

COLUMNS = {"Check": 340, "Found": 110, "Expected": 110, "Result": 66, "If it fails": 490}
FIGURE = {"align": "right"} | theme.RULE


def write(sheet: Sheet, workings: Workings) -> None:
    checks, say = workings.checks, workings.content.say
    explanation = "Each check reaches one figure by two routes, or counts faults."
    workings.heading(
        sheet,
        "Checks and workings",
        explanation,
        "To the right are workings that the other sheets read: leave them as they are.",
    )
    table, text = checks.table, theme.LEFT | theme.RULE | theme.WRAP
    for right, (title, pixels) in enumerate(COLUMNS.items()):
        sheet.put(
            table.header.cell(0, right),
            title,
            theme.HEADER | (theme.RIGHT if right in (1, 2) else theme.LEFT),
        )
        sheet.width(table.header.cell(0, right), pixels)
    sheet.height(table.header, theme.TWO_LINE_HEADER_PIXELS)
    sheet.width(table.next_header, theme.GAP_PIXELS)
    for down, (check, result) in enumerate(zip(checks.listed, checks.results, strict=True)):
        cells = say(check.label), check.found, check.expected, result, say(check.remedy)
        styles = text, FIGURE, FIGURE, text | theme.BOLD | {"font_color": theme.GREEN}, text | theme.MUTED
        for right, (content, style) in enumerate(zip(cells, styles, strict=True)):
            sheet.put(table.body.cell(down, right), content, style)
        sheet.height(table.body.cell(down), theme.wrapped_height(say(check.remedy), COLUMNS["If it fails"]))
    sheet.highlight(table["result"], f'{table["result"].here}<>"OK"', theme.FAILED)
    page.set_up(
        sheet,
        sheet.at(0).sized(table.body.row + table.height, len(COLUMNS)),
        sum(COLUMNS.values()),
        table.header,
    )


SHEET = Declaration("workings", "The checks, and the other sheets' workings.", BACK, write)
