"""Personalized: each critic's picks when taste is allowed for, a row per pick. It reads no other sheet."""

import numpy as np

from gbe_excel.models.picks import NO_MOVIE
from gbe_excel.workbook import page, theme
from gbe_excel.workbook.addresses import Table
from gbe_excel.workbook.sheets.declaration import FRONT, Declaration
from gbe_excel.workbook.workings import Workings, stamp
from gbe_excel.workbook.writer import Column, Sheet

WIDEST_NAME = 265


def write(sheet: Sheet, workings: Workings) -> None:
    content, model = workings.content, workings.content.taste_model
    assert model
    order = (
        "Picks favour what each {critic} is likely both to choose and to like, so a lower estimate may lead."
        if model.weighs_choice
        else "The highest estimate leads."
    )
    workings.heading(
        sheet,
        "Personalized",
        f"Estimate = μ + b_u + b_i + taste. {order}",
        "Fixed values, which {Explain} works out. Those not listed have nothing left with enough ratings.",
    )
    unchanged = content.settings_unchanged("lowest", "highest", "fewest_to_recommend")
    page.status_line(
        sheet,
        sheet.at(3),
        stamp.status(workings.desk, "The personalized picks", workings.is_unedited, unchanged),
    )
    picks = workings.personal_picks
    critics, places = np.nonzero(picks != NO_MOVIE)
    if not len(critics):
        sheet.put(sheet.at(5), content.say("No unrated {movie} has enough ratings to be picked."), theme.LEAD)
        page.set_up(sheet, sheet.at(0).sized(6, 14), page.SCREEN_PIXELS)
        return
    movies, names = picks[critics, places], content.movies.names
    because, (low, high) = model.because_of(critics, movies), model.interval(critics, movies)
    reasons = np.append(names, "(widely liked)")[because]
    style, width = sheet.name_look(content.critics.names, WIDEST_NAME)
    columns = {
        "critic": Column(
            content.say("{Critic}"), None, content.critics.names[critics], style | theme.BOLD, width
        ),
        "place": Column("Pick", None, places + 1, theme.SERIAL, 56),
        "movie": Column(
            content.say("{Movie}"),
            None,
            names[movies],
            *sheet.name_look(names[np.unique(movies)], WIDEST_NAME),
        ),
        "estimate": Column(
            "Estimate",
            None,
            model.ratings.scale.limit(model.estimate(critics, movies)),
            theme.SCORE | theme.BOLD,
            84,
        ),
        "low": Column("80% range from", None, low, theme.SCORE, 88),
        "high": Column("80% range up to", None, high, theme.SCORE, 88),
        "because": Column(
            "Because they liked", None, reasons, *sheet.name_look(names[np.unique(because)], WIDEST_NAME, 170)
        ),
    }
    table = Table(sheet.at(4), tuple(columns), len(critics))
    pixels = sheet.table(table, columns, theme.HEADER | theme.ABOVE_FILTER)
    sheet.filter(table.header.sized(table.height + 1, len(columns)))
    sheet.height(table.header, theme.FILTER_HEADER_PIXELS)
    sheet.highlight(table.body, f"{table['place'].here}=1", {"top": 1, "top_color": theme.HAIRLINE})
    page.set_up(sheet, sheet.at(0).sized(table.body.row + table.height, len(columns)), pixels, table.header)


SHEET = Declaration(
    "personalized",
    "Picks that allow for each {critic}'s taste.",
    FRONT,
    write,
    lambda shape: shape.content.taste_model,
)
