"""What every sheet has in common: its heading, its window and its printed page."""

from collections.abc import Sequence

from gbe_excel.workbook import theme
from gbe_excel.workbook.addresses import Area
from gbe_excel.workbook.formulas import CHECKS_PASS, PASS_MARK
from gbe_excel.workbook.live import Live, when
from gbe_excel.workbook.writer import Sheet

# What a 1366-pixel screen shows, and what prints on one page without shrinking the smallest type below
# 8 points. Both allow for LibreOffice, which draws columns a tenth wider than Excel.
SCREEN_PIXELS, PORTRAIT_PIXELS, SMALLEST_PERCENT = 1125, 700, 77


def heading(sheet: Sheet, title: str, explanation: str, more: Live | str, overall: Live) -> None:
    """Three rows: the title and two of explanation. A failing overall check takes over the last."""
    sheet.put(sheet.at(0), title, theme.TITLE)
    sheet.put(sheet.at(1), explanation, theme.MUTED)
    sheet.put(sheet.at(2), when(passes(overall), more, overall), theme.MUTED)
    sheet.highlight(sheet.at(2), f"NOT({CHECKS_PASS})", theme.ALERT)
    for row, pixels in enumerate((34, theme.ROW_PIXELS, theme.ROW_PIXELS)):
        sheet.height(sheet.at(row), pixels)


def passes(status: Live) -> Live:
    return Live(f'LEFT({status.formula},1)="{PASS_MARK}"', status.value.startswith(PASS_MARK))


def status_line(sheet: Sheet, cell: Area, status: Live) -> None:
    """Says whether fixed values still match the ratings."""
    sheet.put(cell, status, {"font_color": theme.GREEN})
    sheet.height(cell, theme.ROW_PIXELS)
    sheet.highlight(cell, f'LEFT({cell.local},1)<>"{PASS_MARK}"', theme.ALERT)


def paragraph(
    sheet: Sheet, area: Area, text: Live | str, style: theme.Style, pixels: int, lines: int = 1
) -> None:
    """Wrapped across `area`, which is `pixels` wide, with room for at least so many lines."""
    size, shown = style.get("font_size", 11), text.value if isinstance(text, Live) else text
    sheet.put(area, text, style | theme.WRAP)
    sheet.height(
        area, max(theme.wrapped_height(filler, pixels, size) for filler in (shown, "\n" * (lines - 1)))
    )


def set_up(
    sheet: Sheet,
    printed: Area | None,
    pixels: int,
    header: Area | None = None,
    footer: str = "",
    gridlines: bool = False,
    breaks: Sequence[int] = (),
    is_one_page: bool = False,
) -> None:
    """Prints `printed`, or else whatever the sheet holds, `pixels` wide or up to the first of `breaks`.

    Rows down to `header`, and columns left of it, stay in view.
    """
    xlsx = sheet.xlsx
    xlsx.hide_gridlines(0 if gridlines else 2)
    if printed:
        xlsx.print_area(*printed.corners)
    xlsx.set_margins(left=0.4, right=0.4, top=0.5, bottom=0.65)
    xlsx.set_footer(f"&L&11&A&C&11{footer.replace('&', '&&')}&R&11Page &P of &N")
    if pixels > PORTRAIT_PIXELS:
        xlsx.set_landscape()
    if breaks or pixels > SCREEN_PIXELS:
        xlsx.set_print_scale(SMALLEST_PERCENT)
        xlsx.set_v_pagebreaks(list(breaks))
    else:
        xlsx.fit_to_pages(1, int(is_one_page))
    if header:
        xlsx.freeze_panes(header.row + 1, header.column)
        xlsx.repeat_rows(header.row)
    if header and header.column:
        xlsx.repeat_columns(0, header.column - 1)
