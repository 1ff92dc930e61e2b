"""Accuracy: how far off each method is on ratings that it has not seen. No other sheet reads it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from gbe_excel.workbook import charts, page, theme
from gbe_excel.workbook.addresses import Table
from gbe_excel.workbook.sheets.declaration import BACK, Declaration
from gbe_excel.workbook.workings import Workings
from gbe_excel.workbook.writer import Column, Sheet

if TYPE_CHECKING:
    from gbe_excel.models.evaluation import Evaluation

WIDTHS = {"method": 220, "rmse": 110, "gain": 110, "margin": 110, "reading": 150}
TABLE_WIDTH = sum(WIDTHS.values())
CHART_SIZE = (400, 260)
TOO_FEW = "There are too few ratings to hold any out, so the methods cannot be compared."
TEXTBOOK = 1  # its place among the scores


def write(sheet: Sheet, workings: Workings) -> None:
    evaluation = workings.content.evaluation
    workings.heading(
        sheet,
        "Accuracy",
        "Each method was tried on ratings that were hidden from it. A smaller error is better.",
    )
    page.status_line(sheet, sheet.at(3), workings.fit_status)
    for column, pixels in enumerate([*WIDTHS.values(), theme.GAP_PIXELS, CHART_SIZE[0] + 4]):
        sheet.width(sheet.at(0, column), pixels)
    _paragraph(sheet, 4, evaluation.verdict if evaluation else TOO_FEW, theme.CALLOUT)
    if evaluation:
        _write_scores(sheet, workings, evaluation)
    page.set_up(sheet, sheet.at(0).sized(17, len(WIDTHS) + 2), TABLE_WIDTH + CHART_SIZE[0], is_one_page=True)


def _paragraph(sheet: Sheet, row: int, text: str, style: theme.Style) -> None:
    page.paragraph(sheet, sheet.at(row).sized(1, len(WIDTHS)), text, style, TABLE_WIDTH)


def _write_scores(sheet: Sheet, workings: Workings, evaluation: Evaluation) -> None:
    scores = evaluation.scores
    table = Table(sheet.at(6), tuple(WIDTHS), len(scores))
    at, textbook = table.here, table["rmse"].cell(TEXTBOOK).local
    methods, rmse = [score.method for score in scores], np.array([score.rmse for score in scores])
    gains, margins = np.array([(score.gain, score.gain_margin) for score in scores]).T
    readings = np.where(
        np.abs(gains) <= margins, "Too close to call", np.where(gains > 0, "Better", "Worse")
    ).astype(object)
    readings[TEXTBOOK] = "–"
    reading = f'IF(ABS({at["gain"]})<={at["margin"]},"Too close to call",IF({at["gain"]}>0,"Better","Worse"))'
    described = {
        "method": ("Method", None, methods, theme.LEFT),
        "rmse": ("Typical error (RMSE)", None, rmse, theme.FINE | theme.BOLD),
        "gain": ("Gain on the textbook", f"{textbook}-{at['rmse']}", gains, theme.BIAS),
        "margin": ("95% margin of the gain", None, margins, theme.numbers('"± "0.000')),
        "reading": ("Against the textbook", f'IF(ROW()=ROW({textbook}),"–",{reading})', readings, theme.LEFT),
    }
    sheet.table(
        table,
        {
            key: Column(title, formula, values, style | theme.RULE, WIDTHS[key])
            for key, (title, formula, values, style) in described.items()
        },
    )
    sheet.height(table.header, theme.TWO_LINE_HEADER_PIXELS)
    sheet.highlight(table["reading"], f'{at["reading"]}="Better"', theme.PASSED)

    critic, movie = evaluation.best_damping
    advice = f"For “Best damping”, set the two on {{Summary}} to {critic:g} and {movie:g}."
    below = table.body.row + table.height + 1
    _paragraph(sheet, below, workings.content.say(advice), theme.MUTED | theme.LEFT)
    _paragraph(
        sheet,
        below + 1,
        evaluation.procedure,
        theme.MUTED | theme.LEFT,
    )
    bars = charts.series(
        "RMSE",
        (table["method"], methods),
        (table["rmse"], rmse),
        theme.NAVY,
        data_labels=charts.value_labels("0.000"),
    )
    charts.draw(
        sheet,
        sheet.at(4, len(WIDTHS) + 1),
        CHART_SIZE,
        {"type": "bar"},
        [bars],
        title="Typical error on hidden ratings",
        axis="Rating points; shorter is better",
        alt_text="Bar chart of each method's RMSE. The table has the figures.",
        **charts.axis_from(0, rmse.max() or 1),
    )


SHEET = Declaration(
    "accuracy", "How far off each method typically is.", BACK, write, lambda shape: shape.content.personalized
)
