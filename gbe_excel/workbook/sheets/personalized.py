"""Personalized: each critic's picks when taste is allowed for, a row per pick."""

import numpy as np

from gbe_excel.models.picks import NO_MOVIE
from gbe_excel.workbook import page, theme
from gbe_excel.workbook.addresses import Table
from gbe_excel.workbook.layout import Layout
from gbe_excel.workbook.sheets import factors
from gbe_excel.workbook.writer import Column, Sheet

TERMS = {
    "estimate": ("Estimate", theme.SCORE | theme.BOLD),
    "low": ("80% range from", theme.SCORE),
    "high": ("80% range up to", theme.SCORE),
    "mu": ("Mean μ", theme.FINE | theme.MUTED),
    "b_u": ("Critic bias", theme.BIAS | theme.MUTED),
    "b_i": ("Movie bias", theme.BIAS | theme.MUTED),
    "taste": ("Taste", theme.BIAS | theme.MUTED),
    "raw": ("Raw estimate", theme.FINE | theme.MUTED),
}
KEYS = ("critic", "place", "movie", *TERMS, "because")


def write(sheet: Sheet, layout: Layout) -> None:
    content, model = layout.content, layout.content.taste_model
    finding = (
        "Estimate = μ + critic bias + movie bias + taste."
        if layout.tastes
        else "These ratings show no pattern of taste, so the picks rest on cautious biases alone."
    )
    page.heading(
        sheet,
        "Personalized",
        f"Picks chosen by the tool; estimates are formulas over Factors. {finding}",
        "“Fewest ratings to recommend” applies here from the next run of the tool.",
    )
    factors.show_status(sheet)
    picks = model.top_picks(layout.top, content.settings.fewest_to_recommend)
    critics, places = np.nonzero(picks != NO_MOVIE)
    if not len(critics):
        sheet.put(sheet.at(5), "There is no unseen movie left to pick for anyone.", theme.LEAD)
        page.set_up(sheet, sheet.at(0).sized(6, 16), page.WIDEST_ON_ONE_PAGE)
        return
    movies = picks[critics, places]
    because = model.because_of(critics, movies)

    table = Table(sheet.at(5), KEYS, len(critics))
    workings = table.beside(("critic", "movie", "because"), gap=0)
    at = workings.here
    no_reason = "(no one movie)" if layout.tastes else "(the biases alone)"
    reasons = np.where(because == NO_MOVIE, no_reason, content.movies.names[because])
    titles = content.movies.names[movies]
    columns = {
        "critic": Column(
            "Critic",
            f"INDEX(fitted_critics,{at['critic']})",
            content.critics.names[critics],
            theme.LEFT | theme.BOLD,
            theme.fitting_width(content.critics.names),
        ),
        "place": Column("Pick", None, places + 1, theme.SERIAL, 52),
        "movie": Column(
            "Movie", f"INDEX(fitted_movies,{at['movie']})", titles, width=theme.fitting_width(set(titles))
        ),
        "because": Column(
            "Best explained by their rating of",
            f'IF({at["because"]}="","{no_reason}",INDEX(fitted_movies,{at["because"]}))',
            reasons,
            width=theme.fitting_width(set(reasons), 150),
        ),
    }
    for key, term in factors.terms(layout, at["critic"], at["movie"], table.here, critics, movies).items():
        title, style = TERMS[key]
        columns[key] = Column(title, term.formula, term.value, style, 88)
    numbers = {
        "critic": Column("Critic no.", None, critics + 1, theme.SERIAL),
        "movie": Column("Movie no.", None, movies + 1, theme.SERIAL),
        "because": Column(
            "Explained by no.", None, np.where(because == NO_MOVIE, np.nan, because + 1), theme.SERIAL, 84
        ),
    }
    sheet.table(table, columns, theme.HEADER | theme.ABOVE_FILTER)
    sheet.table(workings, numbers, theme.QUIET_HEADER | theme.ABOVE_FILTER)
    sheet.filter(table.header.sized(table.height + 1, len(KEYS) + len(numbers)))
    sheet.highlight(table.body, f"{table.here['place']}=1", {"top": 1, "top_color": theme.HAIRLINE})
    pixels = sum(column.width for column in columns.values())
    page.set_up(sheet, sheet.at(0).sized(table.body.row + table.height, len(KEYS)), pixels, table.header)
