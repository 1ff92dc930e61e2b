"""Factors: the fitted values behind the personalized estimate, and the formulas that read them."""

from collections.abc import Mapping

import numpy as np

from gbe_excel.core.ratings import Codes
from gbe_excel.workbook import page, theme
from gbe_excel.workbook.fingerprints import rating_checksums
from gbe_excel.workbook.layout import Layout
from gbe_excel.workbook.live import Live, limited, when
from gbe_excel.workbook.writer import Column, Sheet

NO_TASTE = "These ratings show no pattern of taste, so taste is 0."
CURRENT = f"{page.PASS_MARK} The ratings have not changed since the tool fitted these values."
STALE = (
    "✗ Out of date: names or ratings were edited or sorted after the fit. Run the tool on this file again."
)


def write(sheet: Sheet, layout: Layout) -> None:
    model = layout.content.taste_model
    taste = "A pair's taste is the sum of critic × movie taste." if layout.tastes else NO_TASTE
    page.heading(sheet, "Factors", f"Fitted values, not formulas: they do not follow edits. {taste}")
    pixels = _write_fit(sheet, layout)
    for side, bias, variance, tastes in (
        (layout.content.critics, model.critic_bias, model.critic_variance, model.critic_factors),
        (layout.content.movies, model.movie_bias, model.movie_variance, model.movie_factors),
    ):
        table = layout.factors[side.noun]
        columns = {
            "name": Column(
                side.title, None, side.names, theme.LEFT | theme.RULE, theme.fitting_width(side.names, 160)
            ),
            "bias": Column("Bias", None, bias, theme.BIAS | theme.RULE, 80),
            "variance": Column("Variance", None, variance, theme.FINE | theme.RULE, 80),
        }
        for key, taste in zip(table.keys[len(columns) :], tastes.T, strict=True):
            columns[key] = Column(key.capitalize(), None, taste, theme.BIAS | theme.RULE, 76)
        sheet.put(table.header.cell(-1), f"{side.title}s", theme.CAPTION)
        sheet.table(table, columns)
        sheet.width(table.header.cell(0, len(columns)), theme.GAP_PIXELS)
        pixels += sum(column.width for column in columns.values())
    rows = table.body.row + max(layout.fit.height, *map(len, layout.content.sides))
    page.set_up(
        sheet,
        sheet.at(0).sized(rows, table.header.column + len(table.keys)),
        pixels,
        sheet.at(table.header.row),
    )


def _write_fit(sheet: Sheet, layout: Layout) -> int:
    """The fit's constants, and checksums that tell whether the ratings have changed. Returns the width."""
    model, table, checksums = layout.content.taste_model, layout.fit, rating_checksums(layout)
    figures = {"Mean μ": model.mean, "80% range multiplier": model.range_multiplier}
    figures |= {label: checksum.value for label, checksum in checksums.items()}
    width = theme.fitting_width([f"{figure:,.3f}" for figure in figures.values()])
    sheet.put(table.header.cell(-1), "The fit", theme.CAPTION)
    for key, title, pixels in (
        ("label", "Figure", 210),
        ("fitted", "At the fit", width),
        ("now", "Now", width),
    ):
        sheet.put(table[key].cell(-1), title, theme.HEADER | (theme.LEFT if key == "label" else theme.RIGHT))
        sheet.width(table[key], pixels)
    sheet.width(table["now"].cell(0, 1), theme.GAP_PIXELS)

    unchanged = []
    for down, (label, figure) in enumerate(figures.items()):
        style = theme.RULE | (theme.COUNT if isinstance(figure, int) else theme.numbers("#,##0.000"))
        then, now = table["fitted"].cell(down), table["now"].cell(down)
        sheet.put(table["label"].cell(down), label, theme.LEFT | theme.RULE)
        sheet.put(then, figure, style)
        sheet.put(now, checksums.get(label, ""), style)
        if label in checksums:
            unchanged.append(f"ABS({now.local}-{then.local})<=MAX(ABS({then.local}),1000)/10^11")
    show_status(sheet, when(Live(f"IFERROR(AND({','.join(unchanged)}),FALSE)", True), CURRENT, STALE))
    return 210 + 2 * width


def show_status(sheet: Sheet, status: Live | None = None) -> None:
    """The line under the heading that says whether the fit still matches the ratings."""
    cell = sheet.at(3)
    sheet.put(cell, status or Live("fit_status", CURRENT), {"font_color": theme.GREEN})
    sheet.highlight(cell, f'LEFT({cell.local},1)<>"{page.PASS_MARK}"', theme.ALERT)


def terms(
    layout: Layout, critic: str, movie: str, at: Mapping[str, str], critics: Codes, movies: Codes
) -> dict[str, Live]:
    """The personalized estimate, term by term, with an array of values for the pairs `critics`, `movies`.

    `critic` and `movie` are the cells with the pair's places on Factors; `at` has the cells of the terms.
    """
    model = layout.content.taste_model
    raw, (low, high) = model.estimate(critics, movies), model.interval(critics, movies)
    taste = (
        f"SUMPRODUCT(INDEX(critic_taste,{critic},0),INDEX(movie_taste,{movie},0))" if layout.tastes else "0"
    )
    reach = f"range_multiplier*SQRT(INDEX(critic_variance,{critic})+INDEX(movie_variance,{movie}))"
    return {
        "mu": Live("fitted_mu", np.full(len(raw), model.mean)),
        "b_u": Live(f"INDEX(fitted_critic_bias,{critic})", model.critic_bias[critics]),
        "b_i": Live(f"INDEX(fitted_movie_bias,{movie})", model.movie_bias[movies]),
        "taste": Live(taste, model.taste(critics, movies)),
        "raw": Live("+".join(at[key] for key in ("mu", "b_u", "b_i", "taste")), raw),
        "estimate": Live(limited(at["raw"]), model.ratings.scale.limit(raw)),
        "low": Live(limited(f"{at['raw']}-{reach}"), low),
        "high": Live(limited(f"{at['raw']}+{reach}"), high),
    }
