"""Summary: a one-page report, with the settings and the way to the other sheets below it."""

from collections import defaultdict
from dataclasses import replace
from datetime import date
from itertools import count

from gbe_excel.core import stored
from gbe_excel.workbook import formulas, page, theme
from gbe_excel.workbook.addresses import Area
from gbe_excel.workbook.content import SETTINGS
from gbe_excel.workbook.live import Live, fixed, joined, signed, when
from gbe_excel.workbook.sheets import ranking, summary_findings
from gbe_excel.workbook.sheets.declaration import START, Declaration
from gbe_excel.workbook.workings import Workings
from gbe_excel.workbook.writer import Sheet

WIDTHS = (195, 76, 16, 135, 320, 16, 260, 100)
SHEETS_COLUMN, CHART_COLUMN = 3, 6
FINDINGS_ROW, NOTES_ROW, PANELS_ROW, RECORD_ROW = 7, 15, 17, 60
MOST_NOTES, LONGEST_NOTES = 4, 520
ROW = theme.LEFT | theme.RULE


def write(sheet: Sheet, workings: Workings) -> None:
    for column, pixels in enumerate(WIDTHS):
        sheet.width(sheet.at(0, column), pixels)
    _write_introduction(sheet, workings)
    _write_findings(sheet, workings)
    _write_notes(sheet, workings)
    _write_settings(sheet, workings, sheet.at(PANELS_ROW))
    _write_guide(sheet, sheet.at(PANELS_ROW, SHEETS_COLUMN))
    _write_figures(sheet, workings, sheet.at(PANELS_ROW, CHART_COLUMN))
    _write_record(sheet, workings)
    rows = PANELS_ROW + max(len(sheet.book.sheets), len(SETTINGS) + 1)
    page.set_up(sheet, sheet.at(0).sized(rows, len(WIDTHS)), sum(WIDTHS), is_one_page=True)


def _across(sheet: Sheet, row: int) -> Area:
    return sheet.at(row).sized(1, len(WIDTHS))


def _write_introduction(sheet: Sheet, workings: Workings) -> None:
    content, example, today = workings.content, workings.example, date.today()
    sheet.put(sheet.at(0), "Global Baseline Estimate", theme.TITLE | {"font_size": 20})
    sheet.put(
        sheet.at(0, len(WIDTHS) - 2).sized(1, 2), f"Run on {today.isoformat()}", theme.MUTED | theme.RIGHT
    )
    meaning = content.say("the mean of all ratings, plus the {critic}'s bias, plus the {movie}'s bias.")
    sheet.put(sheet.at(1), f"Estimate = μ + b_u + b_i:  {meaning}", theme.LEAD)
    source = f"Source: {content.source}"
    page.paragraph(sheet, _across(sheet, 2), source, theme.MUTED, sum(WIDTHS))

    banner = _across(sheet, 4)
    sheet.put(banner, workings.checks.banner, theme.PASSED | theme.LEFT | {"shrink": True})
    sheet.highlight(banner, f"NOT(IFERROR({formulas.CHECKS_PASS},FALSE))", theme.FAILED)
    sheet.book.define("overall_check", banner.cell())
    terms = (
        example.text(f"{key} with its sign", joined(" ", signed(example.step(key), 6)))
        for key in ("b_u", "b_i")
    )
    pair = joined("Estimate for ", example.critic.name, " and ", example.movie.name, ":   ")
    mean, raw = (fixed(example.step(key), 6) for key in ("mu", "raw"))
    worked = joined(pair, mean, *terms, " = ", raw, example.limit)
    shown = when(example.is_found, worked, content.say("Choose two names on {Explain}."))
    page.paragraph(sheet, _across(sheet, 5), shown, theme.CALLOUT, sum(WIDTHS))
    for row, pixels in {0: 36, 1: 24, 3: 4, 4: 26, FINDINGS_ROW - 1: 8, PANELS_ROW - 1: 8}.items():
        sheet.height(sheet.at(row), pixels)


def _write_findings(sheet: Sheet, workings: Workings) -> None:
    standings, header = workings.standings, sheet.at(FINDINGS_ROW).sized(1, CHART_COLUMN - 1)
    title: Live | str = "Findings"
    if not standings.passes:
        title = when(
            page.passes(standings.status),
            "Findings",
            "Findings: out of date. Run the tool on this file again.",
        )
    sheet.put(header, title, theme.HEADER | theme.LEFT)
    findings, pixels = summary_findings.findings(workings), sum(WIDTHS[1 : CHART_COLUMN - 1])
    for down, (label, sentence) in enumerate(findings.items(), 1):
        sheet.put(header.cell(down), workings.content.say(label), ROW | theme.BOLD | theme.WRAP)
        area = header.cell(down, 1).sized(1, header.width - 1)
        page.paragraph(sheet, area, sentence, ROW, pixels, lines=2)  # an edit may bring a longer name
    for row in range(FINDINGS_ROW + 1 + len(findings), NOTES_ROW):
        sheet.height(sheet.at(row), 8)
    height = sum(sheet.pixels(row) for row in range(FINDINGS_ROW, NOTES_ROW))
    ranking.draw_leaders(
        sheet, workings, sheet.at(FINDINGS_ROW, CHART_COLUMN), (sum(WIDTHS[CHART_COLUMN:]) - 2, height - 6)
    )


def _write_notes(sheet: Sheet, workings: Workings) -> None:
    """The reading notes that could change the result, and what a large result leaves out."""
    content = workings.content
    shown: list[str] = []
    # One of each kind comes first, so that many repeats do not hide a skipped column.
    turns: defaultdict[str, count[int]] = defaultdict(count)
    matter = (note for note in content.provenance.notes if note.matters)
    notes = list(map(str, sorted(matter, key=lambda note: next(turns[note.kind]))))
    while (
        notes and len(shown) < MOST_NOTES and (not shown or len("".join([*shown, notes[0]])) <= LONGEST_NOTES)
    ):
        shown.append(notes.pop(0))
    if notes:
        shown.append(content.say(f"And {len(notes):,} more, on {{Notes}}."))
    if text := "  ".join([*shown, *workings.shape.shortened]):
        page.paragraph(
            sheet, _across(sheet, NOTES_ROW), "Worth knowing:  " + text, theme.CAUTION, sum(WIDTHS)
        )
    else:
        sheet.height(sheet.at(NOTES_ROW), 4)


def _panel_header(sheet: Sheet, at: Area, title: str, second: str = "") -> None:
    sheet.put(at, title, theme.QUIET_HEADER | theme.LEFT)
    sheet.put(at.cell(0, 1), second, theme.QUIET_HEADER | theme.RIGHT)


def _write_settings(sheet: Sheet, workings: Workings, at: Area) -> None:
    content, allowed = workings.content, {"lowest": ("<", "=highest"), "highest": (">", "=lowest")}
    _panel_header(sheet, at, "Settings", "Editable")
    for down, (name, (label, advice)) in enumerate(SETTINGS.items(), 1):
        cell, (criteria, bound) = at.cell(down, 1), allowed.get(name, (">=", 0))
        sheet.put(cell.left, content.say(label), ROW)
        sheet.put(cell, content.setting(name).value, theme.INPUT | theme.RIGHT)
        sheet.book.define(name, cell)
        sheet.validate(
            cell,
            validate="decimal",
            criteria=criteria,
            value=bound,
            input_title=content.say(label),
            input_message=content.say(advice),
            error_message="The lowest rating must be below the highest."
            if name in allowed
            else "Type 0 or more.",
        )


def _write_guide(sheet: Sheet, at: Area) -> None:
    _panel_header(sheet, at, "Sheets")
    for down, other in enumerate(sheet.book.sheets[1:], 1):
        sheet.link(at.cell(down), other.at(0), other.title, theme.LINK | theme.RULE)
        sheet.put(at.cell(down, 1), other.guide, theme.RULE)
        sheet.height(at.cell(down), theme.ROW_PIXELS - 2)


def _write_figures(sheet: Sheet, workings: Workings, at: Area) -> None:
    content, (critics, movies) = workings.content, workings.content.sides
    blanks = len(critics) * len(movies) - len(content.ratings)
    figures = {
        **{
            f"{side.key}_count": (side.noun.titles, Live(f"COUNT({side.symbol})", len(side)))
            for side in content.sides
        },
        "rating_count": ("Ratings", Live("COUNT(ratings)", len(content.ratings))),
        "blank_count": ("Blanks to estimate", Live("critic_count*movie_count-rating_count", blanks)),
    }
    _panel_header(sheet, at, "Figures")
    for down, (name, (label, figure)) in enumerate(figures.items(), 1):
        sheet.put(at.cell(down), label, ROW)
        sheet.put(at.cell(down, 1), figure, theme.COUNT | theme.RULE)
        sheet.book.define(name, at.cell(down, 1))
    sheet.put(at.cell(len(figures) + 1), "Global mean μ", ROW)
    sheet.put(
        at.cell(len(figures) + 1, 1), Live("mu", content.ratings.mean), theme.EXACT | theme.BOLD | theme.RULE
    )


def _write_record(sheet: Sheet, workings: Workings) -> None:
    """For the next run. It stands here because this sheet is small, and nobody deletes it."""
    content, shape = workings.content, workings.shape
    record = replace(content.record, shape=shape.kind, link=shape.link, names=dict(sheet.book.names))
    cells = record.as_cells()
    area = sheet.at(RECORD_ROW).sized(len(cells))
    sheet.fill(area, cells, [theme.UNSEEN])
    sheet.book.hide_name(stored.RECORD_NAME, area.ref)


SHEET = Declaration("summary", "", START, write)
