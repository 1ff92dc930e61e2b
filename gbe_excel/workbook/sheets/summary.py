"""Summary: the equation, the counts, the settings, the checks and the way to every other sheet."""

from gbe_excel.core.stored import SETTING_LABELS
from gbe_excel.workbook import layout as names
from gbe_excel.workbook import page, theme
from gbe_excel.workbook.addresses import Area
from gbe_excel.workbook.checks import checks, reminder
from gbe_excel.workbook.example import Example
from gbe_excel.workbook.layout import Layout
from gbe_excel.workbook.live import Live, fixed, joined, signed, when
from gbe_excel.workbook.sheets.accuracy import left_out_errors
from gbe_excel.workbook.writer import Sheet

WIDTHS = (215, 100, 20, 140, 320, 20, 290, 60)
SHEETS_COLUMN, CHECKS_COLUMN = 3, 6
ROW = theme.LEFT | theme.RULE

SHEET_GUIDE = {
    names.RATINGS: "Your ratings. Change them or add to them here.",
    names.PREDICTIONS: "The same grid, with every blank filled.",
    names.BIASES: "How far each critic and movie is from μ.",
    names.RECOMMENDATIONS: "Each critic's best unseen movies.",
    names.EXPLAIN: "Any one estimate, step by step.",
    names.DETAILS: "Every pair on its own row, to filter and sort.",
    names.ACCURACY: "How far off each method typically is.",
    names.PERSONALIZED: "Picks that allow for each critic's taste.",
    names.FACTORS: "The fitted numbers behind those picks.",
    names.NOTES: "What was assumed or skipped in reading the source.",
    names.ORIGINAL: "The names and ratings as they were found.",
}
SETTING_HELP = {
    "lowest": "Estimates below this are shown as this.",
    "highest": "Estimates above this are shown as this.",
    "critic_damping": "Pulls each critic's bias towards 0, as if they had given this many more ratings of "
    "exactly μ. 0 is the textbook estimate.",
    "movie_damping": "Pulls each movie's bias towards 0, as if it had this many more ratings of exactly μ. "
    "0 is the textbook estimate.",
    "fewest_to_recommend": "Recommendations leaves out movies with fewer ratings than this.",
    "few_below": "An estimate is flagged when its critic or its movie has fewer ratings than this.",
}


def write(sheet: Sheet, layout: Layout) -> None:
    for column, pixels in enumerate(WIDTHS):
        sheet.width(sheet.at(0, column), pixels)
    _write_introduction(sheet, layout)
    _write_figures(sheet, layout)
    _write_settings(sheet, layout)
    top = layout.figures.row - 1
    _write_guide(sheet, layout, sheet.at(top, SHEETS_COLUMN))
    last = _write_checks(sheet, layout, sheet.at(top, CHECKS_COLUMN))
    _write_legend(sheet, last.cell(2))
    page.set_up(sheet, sheet.at(0).sized(last.row + 3 + len(theme.LEGEND), len(WIDTHS)), sum(WIDTHS))


def _across(sheet: Sheet, row: int) -> Area:
    return sheet.at(row).sized(1, len(WIDTHS))


def _write_introduction(sheet: Sheet, layout: Layout) -> None:
    sheet.put(sheet.at(0), "Global Baseline Estimate", theme.TITLE | {"font_size": 20})
    sheet.height(sheet.at(0), 38)
    equation = (
        "Estimate = μ + b_u + b_i:  the mean of all ratings, plus the critic's bias, plus the movie's bias."
    )
    sheet.put(sheet.at(1), equation, theme.LEAD)
    sheet.height(sheet.at(1), 26)

    provenance = layout.content.provenance
    source = f"Source: {provenance.name}. {provenance.description}"
    for row, text, style in (
        (2, source, theme.MUTED),
        (3, " ".join(layout.shortened), {"font_color": theme.AMBER}),
    ):
        sheet.put(_across(sheet, row), text, style | theme.WRAP)
        sheet.height(sheet.at(row), theme.wrapped_height(text, sum(WIDTHS)) if text else 6)

    example = Example(layout)
    worked = joined(
        "Estimate for ",
        example.critic.name,
        " and ",
        example.movie.name,
        ":   ",
        fixed(example.step("mu"), 6),
        " ",
        signed(example.step("b_u"), 6),
        " ",
        signed(example.step("b_i"), 6),
        " = ",
        fixed(example.step("raw"), 6),
        when(example.is_limited, joined(", limited to ", example.step("estimate"))),
    )
    shown = when(
        example.is_found, worked, "Choose a critic and a movie on Explain to see an estimate worked out."
    )
    row = layout.overall_check.row + 1
    sheet.put(_across(sheet, row), shown, theme.CALLOUT)
    sheet.height(sheet.at(row), theme.wrapped_height(shown.value, sum(WIDTHS), 12) + 6)
    sheet.height(sheet.at(row + 1), 10)


def _panel_header(sheet: Sheet, at: Area, title: str, second: str = "") -> None:
    sheet.put(at, title, theme.HEADER | theme.LEFT)
    sheet.put(at.cell(0, 1), second, theme.HEADER | theme.RIGHT)


def _write_figures(sheet: Sheet, layout: Layout) -> None:
    content, ratings = layout.content, layout.content.ratings
    figures = [
        *(
            (f"{side.title}s", Live(f"COUNT({layout.of(side).table['number'].ref})", len(side)), theme.COUNT)
            for side in content.sides
        ),
        ("Ratings", Live("COUNT(ratings)", len(ratings)), theme.COUNT),
        (
            "Blanks to estimate",
            Live(
                "critic_count*movie_count-rating_count",
                len(content.critics) * len(content.movies) - len(ratings),
            ),
            theme.COUNT,
        ),
        ("Global mean μ", Live("mu", ratings.mean), theme.EXACT | theme.BOLD),
    ]
    if layout.has_left_out:
        rmse = Live(layout.left_out_errors.cell().ref, left_out_errors(layout)[0][0].value)
        figures.append(("Leave-one-out error (RMSE)", rmse, theme.EXACT))
    _panel_header(sheet, layout.figures.cell(-1, -1), "Figures")
    for down, (label, figure, style) in enumerate(figures):
        sheet.put(layout.figures.cell(down, -1), label, ROW)
        sheet.put(layout.figures.cell(down), figure, style | theme.RULE)


def _write_settings(sheet: Sheet, layout: Layout) -> None:
    values = layout.content.setting_values
    allowed = {"lowest": ("<", "=highest"), "highest": (">", "=lowest")}
    _panel_header(sheet, layout.settings.cell(-1, -1), "Settings", "Editable")
    for name, label in SETTING_LABELS.items():
        cell = layout.names[name]
        sheet.put(cell.cell(0, -1), label, ROW)
        sheet.put(cell, values[name], theme.INPUT | theme.RIGHT)
        criteria, bound = allowed.get(name, (">=", 0))
        sheet.validate(
            cell,
            validate="decimal",
            criteria=criteria,
            value=bound,
            input_title=label,
            input_message=SETTING_HELP[name],
            error_message="The lowest rating must be below the highest."
            if name in allowed
            else "Type 0 or more.",
        )


def _write_guide(sheet: Sheet, layout: Layout, at: Area) -> None:
    _panel_header(sheet, at, "Sheets")
    guide = dict(SHEET_GUIDE)
    if layout.is_list:
        guide[names.PREDICTIONS] = "Every critic's estimate for the most-rated movies."
    if not layout.has_details:
        guide[names.DETAILS] = "Left out at this size; says how to export it."
    for down, name in enumerate(layout.sheets[1:], 1):
        sheet.link(at.cell(down), Area(name, 0, 0), name, theme.LINK | theme.RULE)
        sheet.put(at.cell(down, 1), guide[name], theme.RULE)


def _write_checks(sheet: Sheet, layout: Layout, at: Area) -> Area:
    """Returns the last check's label cell."""
    _panel_header(sheet, at, "Checks")
    listed = checks(layout)
    for down, check in enumerate(listed, 1):
        sheet.put(at.cell(down), check.label, ROW)
        result = Live(f'IF(IFERROR({check.test},FALSE),"OK","Fails")', "OK", is_array=True)
        sheet.put(
            at.cell(down, 1), result, theme.RIGHT | theme.RULE | theme.BOLD | {"font_color": theme.GREEN}
        )
    results = at.cell(1, 1).sized(len(listed))
    sheet.highlight(results, f'{results.first}<>"OK"', theme.FAILED)

    remedies = ",".join(f'"{check.remedy}"' for check in listed)
    overall = when(
        Live(f'COUNTIF({results.local},"OK")={len(listed)}', True),
        joined(f"{page.PASS_MARK} All checks pass.", reminder(layout)),
        Live(f'"✗ Check failed. "&CHOOSE(MATCH("Fails",{results.local},0),{remedies})', ""),
    )
    banner = _across(sheet, layout.overall_check.row)
    sheet.put(banner, overall, theme.PASSED | theme.LEFT)
    sheet.height(banner, 28)
    sheet.highlight(banner, f"NOT(IFERROR({page.CHECKS_PASS},FALSE))", theme.FAILED)
    return at.cell(len(listed))


def _write_legend(sheet: Sheet, at: Area) -> None:
    _panel_header(sheet, at, "Legend for Predictions")
    for down, (meaning, style) in enumerate(theme.LEGEND, 1):
        sheet.put(at.cell(down), meaning, ROW | style)
        sheet.put(at.cell(down, 1), "", ROW | style)
