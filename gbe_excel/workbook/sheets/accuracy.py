"""Accuracy: how far off each method is on ratings that it has not seen."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from gbe_excel.workbook import charts, page, theme
from gbe_excel.workbook.addresses import Area, Table
from gbe_excel.workbook.layout import Layout
from gbe_excel.workbook.live import Live, joined
from gbe_excel.workbook.sheets import factors
from gbe_excel.workbook.writer import Column, Sheet

if TYPE_CHECKING:
    from gbe_excel.models.evaluation import Evaluation

WIDTHS = {"method": 230, "rmse": 90, "gain": 110, "margin": 100, "reading": 150}
TABLE_WIDTH = sum(WIDTHS.values())
CHART_SIZE = (440, 235)
TOO_FEW = "There are too few ratings to hold any out, so the methods cannot be compared."
TEXTBOOK = 1  # its place among the scores


def write(sheet: Sheet, layout: Layout) -> None:
    evaluation = layout.content.evaluation
    page.heading(
        sheet,
        "Accuracy",
        "In rating points; lower is better. MAE is the average miss; RMSE counts large misses more.",
    )
    factors.show_status(sheet)
    for column, pixels in enumerate([*WIDTHS.values(), theme.GAP_PIXELS, CHART_SIZE[0] + 4]):
        sheet.width(sheet.at(0, column), pixels)
    _paragraph(sheet, 4, evaluation.verdict if evaluation else TOO_FEW, theme.CALLOUT, 12)
    if evaluation:
        _write_scores(sheet, evaluation)
    if layout.has_left_out:
        _write_left_out(sheet, layout)
    page.set_up(sheet, sheet.at(0).sized(25, len(WIDTHS) + 2), TABLE_WIDTH + CHART_SIZE[0])


def left_out_errors(layout: Layout) -> list[tuple[Live, Live]]:
    """RMSE and MAE over the misses on Details: of the textbook estimate, then of μ alone."""
    values, left_out = layout.content.ratings.values, layout.content.model.leave_one_out()
    errors = []
    for key, estimates in (("miss", left_out.estimate), ("mean_miss", left_out.mean)):
        column, misses = layout.left_out[key].ref, np.abs(values - estimates)
        errors.append(
            (
                Live(
                    f'IF(COUNT({column})=0,"",SQRT(SUMSQ({column})/COUNT({column})))',
                    np.sqrt(np.mean(misses**2)),
                ),
                Live(f'IF(COUNT({column})=0,"",AVERAGE({column}))', misses.mean()),
            )
        )
    return errors


def _paragraph(sheet: Sheet, row: int, text: str, style: theme.Style, size: float = 11) -> None:
    sheet.put(sheet.at(row).sized(1, len(WIDTHS)), text, style | theme.WRAP)
    sheet.height(sheet.at(row), theme.wrapped_height(text, TABLE_WIDTH, size) + 8)


def _write_scores(sheet: Sheet, evaluation: Evaluation) -> None:
    scores = evaluation.scores
    table = Table(sheet.at(6), tuple(WIDTHS), len(scores))
    at = table.here
    methods, rmse = [score.method for score in scores], np.array([score.rmse for score in scores])
    gains, margins = np.array([(score.gain, score.gain_margin) for score in scores]).T
    readings = np.where(
        np.abs(gains) <= margins, "Too close to call", np.where(gains > 0, "Better", "Worse")
    ).astype(object)
    readings[TEXTBOOK] = "–"
    textbook = table["rmse"].cell(TEXTBOOK).local
    reading = f'IF(ABS({at["gain"]})<={at["margin"]},"Too close to call",IF({at["gain"]}>0,"Better","Worse"))'
    described = {
        "method": ("Method", None, methods, theme.LEFT),
        "rmse": ("RMSE", None, rmse, theme.FINE | theme.BOLD),
        "gain": ("RMSE gain on textbook", f"{textbook}-{at['rmse']}", gains, theme.BIAS),
        "margin": ("95% margin of the gain", None, margins, theme.numbers('"± "0.000')),
        "reading": ("Against textbook", f'IF(ROW()=ROW({textbook}),"–",{reading})', readings, theme.LEFT),
    }
    sheet.put(
        table.header.cell(-1),
        f"Measured by the tool on {evaluation.held_out:,} held-out ratings",
        theme.CAPTION | {"valign": "bottom"},
    )
    sheet.height(table.header.cell(-1), 32)
    sheet.table(
        table,
        {
            key: Column(title, formula, values, style | theme.RULE, WIDTHS[key])
            for key, (title, formula, values, style) in described.items()
        },
    )
    sheet.height(table.header, 42)
    sheet.highlight(table["reading"], f'{at["reading"]}="Better"', theme.PASSED)

    critic_damping, movie_damping = evaluation.best_damping
    below = table.body.row + table.height
    _paragraph(sheet, below, evaluation.procedure, theme.MUTED)
    advice = (
        f"For the best damping, set Critic damping to {critic_damping:g} and Movie damping to "
        f"{movie_damping:g} on Summary."
    )
    _paragraph(sheet, below + 1, advice, theme.MUTED)

    corner, labels = sheet.at(4, len(WIDTHS) + 1), (table["method"], methods)
    charts.draw(
        sheet,
        corner,
        CHART_SIZE,
        {"type": "bar"},
        [
            charts.series(
                "RMSE", labels, (table["rmse"], rmse), theme.NAVY, data_labels=charts.value_labels("0.000")
            )
        ],
        title="Error on held-out ratings",
        axis="RMSE in rating points; shorter is better",
        alt_text="Bar chart of each method's RMSE. The table has the figures.",
        min=0,
    )
    charts.draw(
        sheet,
        corner,
        CHART_SIZE,
        {"type": "column"},
        [
            charts.series(
                "Gain",
                labels,
                (table["gain"], gains),
                theme.TEAL,
                y_error_bars=_whiskers(table["margin"], margins.tolist()),
            )
        ],
        title="Gain on the textbook estimate, with 95% margins",
        axis="RMSE gain; higher is better",
        alt_text="Column chart of each method's gain in RMSE. A whisker that crosses 0 is too close to call.",
        down=CHART_SIZE[1] + 10,
        **charts.axis_spanning(min(gains - margins), max(gains + margins)),
    )


def _whiskers(cells: Area, margins: list[float]) -> dict[str, object]:
    ends = {f"{end}_values": "=" + cells.ref for end in ("plus", "minus")}
    return {
        "type": "custom",
        "line": {"color": theme.INK},
        "plus_data": margins,
        "minus_data": margins,
        **ends,
    }


def _write_left_out(sheet: Sheet, layout: Layout) -> None:
    first, settings = layout.left_out_errors.cell(), layout.content.settings
    sheet.put(
        first.cell(-2, -1),
        "Live: each rating estimated from all the others, on Details",
        theme.CAPTION | {"valign": "bottom"},
    )
    sheet.height(first.cell(-2), 32)
    for right, title in enumerate(("Leave-one-out error", "RMSE", "MAE"), -1):
        sheet.put(first.cell(-1, right), title, theme.HEADER | (theme.LEFT if right < 0 else theme.RIGHT))
    dampings = (
        Live("critic_damping", settings.critic_damping),
        " and ",
        Live("movie_damping", settings.movie_damping),
    )
    labels: tuple[Live, str] = joined("Estimate, damping ", *dampings), "Global mean alone"
    for down, errors in enumerate(left_out_errors(layout)):
        sheet.put(first.cell(down, -1), labels[down], theme.LEFT | theme.RULE)
        for right, error in enumerate(errors):
            sheet.put(first.cell(down, right), error, theme.EXACT | theme.RULE)
    if layout.content.evaluation:
        difference = (
            "Only one rating is hidden at a time here, so these differ a little from the figures above."
        )
        sheet.put(first.cell(3, -1), difference, theme.LEFT | theme.MUTED)
    advice = "Change a damping cell on Summary and watch this move."
    sheet.link(first.cell(2, -1), layout.names["critic_damping"], advice, theme.LINK | {"bold": False})
