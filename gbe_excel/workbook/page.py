"""What every sheet has in common: its heading, its window and its printed page."""

from gbe_excel.workbook import theme
from gbe_excel.workbook.addresses import Area
from gbe_excel.workbook.live import Live, when
from gbe_excel.workbook.writer import Sheet

PASS_MARK = "✓"
CHECKS_PASS = f'LEFT(overall_check,1)="{PASS_MARK}"'
WIDEST_ON_ONE_PAGE = 1700
PORTRAIT_PIXELS = 700


def heading(sheet: Sheet, title: str, explanation: str, more: Live | str = "") -> None:
    """Three rows: the title and two of explanation. A failing overall check takes over the last."""
    sheet.put(sheet.at(0), title, theme.TITLE)
    sheet.height(sheet.at(0), 36)
    sheet.put(sheet.at(1), explanation, theme.MUTED)
    sheet.put(sheet.at(2), when(Live(CHECKS_PASS, True), more, Live("overall_check", "")), theme.MUTED)
    sheet.highlight(sheet.at(2), f"NOT({CHECKS_PASS})", theme.ALERT)


def set_up(
    sheet: Sheet,
    printed: Area | None,
    pixels: int,
    header: Area | None = None,
    footer: str = "",
    grid: bool = False,
) -> None:
    """Prints `printed`, or else whatever the sheet holds, `pixels` wide.

    Rows down to `header`, and columns left of it, stay in view.
    """
    xlsx = sheet.xlsx
    xlsx.hide_gridlines(0 if grid else 2)
    if printed:
        xlsx.print_area(*printed.corners)
    xlsx.set_margins(left=0.5, right=0.5, top=0.6, bottom=0.75)
    xlsx.set_footer(f"&L&9&A&C&9{footer}&R&9Page &P of &N")
    if pixels > PORTRAIT_PIXELS:
        xlsx.set_landscape()
    if pixels <= WIDEST_ON_ONE_PAGE:
        xlsx.fit_to_pages(1, 0 if header else 1)
    else:
        xlsx.set_print_scale(70)
        xlsx.repeat_columns(0)
    if header:
        xlsx.freeze_panes(header.row + 1, header.column)
        xlsx.repeat_rows(header.row)
