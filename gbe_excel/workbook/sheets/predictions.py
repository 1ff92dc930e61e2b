"""Predictions: each rating where there is one, else μ + b_u + b_i limited to the scale."""

import math
from functools import partial

import numpy as np

from gbe_excel.core.ratings import Codes, Objects
from gbe_excel.core.stored import LIST_HEADER
from gbe_excel.output.pairs import rests_on_few
from gbe_excel.workbook import formulas, page, theme
from gbe_excel.workbook.live import Live, when
from gbe_excel.workbook.shapes import headings
from gbe_excel.workbook.shapes.shape import Shape
from gbe_excel.workbook.sheets.declaration import FRONT, Declaration
from gbe_excel.workbook.workings import Workings
from gbe_excel.workbook.writer import Sheet

LEGEND_PIXELS = 34
FOOTER = "Shaded italics: estimate.  Bold: limited to the scale.  † Rests on few ratings."

# A cell's look is UNUSED, RATED, or ESTIMATED + 2 if limited + 1 if it rests on few ratings.
UNUSED, RATED, ESTIMATED = range(3)
LOOKS = [
    theme.UNFLAGGED,
    theme.RATED | theme.UNFLAGGED | theme.RULE,
    *(
        fill | flag | theme.RULE
        for fill in (theme.ESTIMATED, theme.LIMITED)
        for flag in (theme.UNFLAGGED, theme.FLAGGED)
    ),
]


def write(sheet: Sheet, workings: Workings) -> None:
    shape, content = workings.shape, workings.content
    grid, critics, movies = shape.predictions, shape.biases["critic"], shape.biases["movie"]
    around = headings.Headings(content, grid, content.movies.names[shape.shown_movies])
    around.size(sheet, None, None, above=LEGEND_PIXELS)
    sheet.book.define("predictions", grid)

    slots = [*shape.shown_movies.tolist(), *range(len(content.movies), movies.height)]
    titles, biases = (
        movies.header.prefix + np.array(movies[key].cells_down, object)[slots] for key in ("name", "bias")
    )
    _write_headings(sheet, workings, around, titles)
    values, looks = shape.shown_predictions, _looks(shape)
    estimates = list(map(partial(formulas.estimate, critics["bias"].there), biases))
    sheet.fill(
        grid,
        values,
        [look | {"align": "right"} for look in LOOKS],
        shape.prediction_formulas(estimates),
        looks,
    )
    if shape.follows_edits:
        _follow_edits(sheet, workings)
    else:
        sheet.guide = content.say("Estimates for the most-rated {movies}.")
    sheet.refuse_typing(grid, content.say("Every cell here is a formula. Type ratings on {Source}."))
    # A table narrower than its legend prints a little of the empty room, so that the legend is whole.
    columns = math.ceil((_draw_legend(sheet, around.name_width) - around.name_width) / around.title_width) + 1
    printed = around.used.sized(around.used.height, max(around.used.width, columns))
    page.set_up(sheet, printed, around.pixels, around.titles.cell(), FOOTER)


def _looks(shape: Shape) -> Codes:
    content, grid, movies = shape.content, shape.predictions, shape.shown_movies
    is_limited = np.abs(shape.shown_raw_estimates - shape.shown_predictions) >= 5e-11
    is_few = rests_on_few(content.ratings, content.settings, content.critics.numbers[:, None] - 1, movies)
    looks = np.full((grid.height, grid.width), UNUSED)
    estimated = ESTIMATED + 2 * is_limited + is_few
    looks[: len(content.critics), : len(movies)] = np.where(np.isnan(shape.shown_ratings), estimated, RATED)
    return looks


def _write_headings(sheet: Sheet, workings: Workings, around: headings.Headings, titles: Objects) -> None:
    shape, content = workings.shape, workings.content
    header = Live(
        shape.ratings.cell(-1, -shape.ratings.column).ref + '&""',
        content.provenance.critic_header if shape.follows_edits else LIST_HEADER[0],
    )
    warning = content.say(formulas.FAIL_MARK + " See {Summary}")
    sheet.put(around.corner, when(page.passes(workings.checks.overall), header, warning), headings.CORNER)
    sheet.highlight(around.corner, f"NOT({formulas.CHECKS_PASS})", theme.FAILED)
    is_spare = (np.arange(len(titles)) >= len(shape.shown_movies)).astype(np.intp)[None, :]
    names = content.movies.names[shape.shown_movies]
    sheet.fill(around.titles, names, [headings.TITLE, headings.SPARE_TITLE], titles, is_spare)
    sheet.fill(around.names, content.critics.names, [theme.LEFT], shape.biases["critic"]["name"].there)
    around.follow_titles(sheet)
    sheet.rule_rows(around.names, around.names)


def _follow_edits(sheet: Sheet, workings: Workings) -> None:
    """Each rule gives a whole look, overriding the fixed one that viewers without these rules show.

    Google Sheets drops the rules that read another sheet, so none may count on an earlier one.
    """
    grid, desk, (critics, movies) = workings.shape.predictions, workings.desk, workings.content.sides
    cell, critic, movie = grid.first, "ROW()-1", "COLUMN()-1"
    biases, counts = (
        [
            f"INDEX({desk.by_number(side, key)},{number})"
            for side, number in ((critics, critic), (movies, movie))
        ]
        for key in ("bias", "rated")
    )
    rating = f"INDEX(ratings,{critic},{movie})"
    is_limited, is_few = (
        formulas.is_limited(formulas.raw_estimate(*biases), cell),
        formulas.is_few(f"MIN({','.join(counts)})"),
    )
    sheet.highlight(grid, f'{cell}=""', theme.RATED)
    for tests, look in (
        ([f"ISNUMBER({rating})"], RATED),
        ([f'{rating}=""', is_limited, is_few], ESTIMATED + 3),
        ([f'{rating}=""', is_limited], ESTIMATED + 2),
        ([f'{rating}=""', is_few], ESTIMATED + 1),
        ([f'{rating}=""'], ESTIMATED),
    ):
        sheet.highlight(grid, f"AND(highlights_follow=1,ISNUMBER({cell}),{','.join(tests)})", LOOKS[look])


def _draw_legend(sheet: Sheet, frozen: int) -> int:
    """Shapes over the header row, so that the cells stay one clean table for pandas. Returns their width."""
    left = 8
    for meaning, style in theme.LEGEND:
        width = theme.text_pixels(meaning) + 22
        font = {"name": theme.FONT, "size": 10.5, "color": style["font_color"]}
        box = {
            "width": width,
            "height": 24,
            "x_offset": left,
            "y_offset": 6,
            "object_position": 3,
            "font": font | {key: style.get(key, False) for key in ("bold", "italic")},
            "align": {"vertical": "middle", "horizontal": "center", "text": "center"},
            "fill": {"color": style["bg_color"]},
            "line": {"none": True},
            "description": f"Legend: {meaning}",
        }
        sheet.xlsx.insert_textbox(0, 0, meaning, box)
        left = max(left + width, frozen) + 6  # scrolling would cut a box that crossed the frozen edge
    return left


SHEET = Declaration("predictions", "The same grid, with every blank filled.", FRONT, write)
