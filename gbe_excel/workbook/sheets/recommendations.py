"""Recommendations: each critic's best unseen movies, a row per critic."""

import numpy as np

from gbe_excel.core.ratings import Codes, Floats, Objects
from gbe_excel.models.picks import NO_MOVIE
from gbe_excel.output.pairs import few_flags
from gbe_excel.workbook import page, theme
from gbe_excel.workbook.addresses import Area, Table
from gbe_excel.workbook.layout import Layout
from gbe_excel.workbook.live import Live, counted, joined, limited
from gbe_excel.workbook.writer import Column, Sheet

PICK_KEYS = ("movie", "estimate", "raw", "ratings", "flag")
RATED_EVERYTHING, NONE_QUALIFIES = "Has rated everything", "Too few ratings to pick"


def write(sheet: Sheet, layout: Layout) -> None:
    critics = layout.content.critics
    page.heading(
        sheet,
        "Recommendations",
        "Unseen movies by raw estimate. This method orders movies the same way for every critic: "
        "lists differ only by what each has already seen.",
        joined(
            "“few” marks a critic or movie with fewer than ",
            counted(Live("few_below", layout.content.settings.few_below), "rating"),
            ". To leave such movies out, raise “Fewest ratings to recommend” on Summary",
            " and run the tool again: at this size, the tool chooses the picks." if layout.is_list else ".",
        ),
    )
    who = layout.recommendations
    number = f"ROW()-ROW({who.header.local})"
    columns = {
        "critic": Column(
            "Critic",
            f"INDEX(critics,{number})",
            critics.names,
            theme.LEFT | theme.BOLD,
            theme.fitting_width(critics.names),
        ),
        "rated": Column("Has rated", f"INDEX(critic_rated,{number})", critics.counts, theme.COUNT, 60),
    }
    sheet.table(who, columns)
    sheet.height(who.header, 42)
    pixels = sum(column.width for column in columns.values())

    used_width = len(who.keys) + len(PICK_KEYS) * layout.top
    workings = Table(who.header.cell(0, used_width + 1), tuple(map(str, range(layout.top))), who.height)
    picks = layout.content.model.top_picks(layout.top, layout.content.settings.fewest_to_recommend)
    numbers = {}
    for place, movies in enumerate(picks.T):
        pick = Table(who.header.cell(0, len(who.keys) + len(PICK_KEYS) * place), PICK_KEYS, who.height)
        rank = pick.header.cell(-1)
        sheet.put(rank, place + 1, theme.CAPTION | theme.LEFT | {"num_format": '"Pick "0'})
        columns = _pick_columns(layout, place, movies, who, pick, workings.here[str(place)], number)
        sheet.table(pick, columns)
        pixels += sum(column.width for column in columns.values())
        numbers[str(place)] = _number_column(layout, place, movies, who, rank)
        if place == 0:
            is_message = f'{workings.here["0"]}=""'
            in_use = f'{who.here["critic"]}<>""'
            sheet.highlight(
                pick["movie"], f"AND({in_use},{is_message})", theme.MUTED | theme.RULE | {"italic": True}
            )

    sheet.width(workings.header.cell(0, -1), theme.GAP_PIXELS)
    sheet.put(workings.header.cell(-1), "Workings: movie no. on Biases", theme.MUTED | theme.BOLD)
    sheet.table(workings, numbers, theme.QUIET_HEADER)
    sheet.highlight(who.body.sized(who.height, used_width), f'{who.here["critic"]}<>""', theme.RULE)
    printed = sheet.at(0).sized(who.body.row + len(critics), used_width)
    page.set_up(sheet, printed, pixels, who.header.cell(0, 1), "few: the critic or the movie has few ratings")


def _number_column(layout: Layout, place: int, picks: Codes, who: Table, rank: Area) -> Column:
    """The largest sort key among the movies that the critic has not rated, traced back to its movie."""
    numbers = np.where(picks == NO_MOVIE, np.nan, picks + 1)
    formulas = None
    if not layout.is_list:
        best = f'LARGE(({layout.ratings.first_row}="")*TRANSPOSE(movie_priority),{rank.local})'
        formulas = f'IF({who.here["critic"]}="","",IFERROR(MATCH({best},movie_key,0),""))'
    return Column(f"Pick {place + 1}", formulas, numbers, theme.SERIAL, is_array=True)


def _pick_columns(
    layout: Layout, place: int, picks: Codes, who: Table, pick: Table, movie: str, critic: str
) -> dict[str, Column]:
    content, at = layout.content, pick.here
    critics = np.arange(len(content.critics))
    is_picked = picks != NO_MOVIE
    raw = content.model.estimate(critics, picks)

    def if_picked(formula: str) -> str:
        return f'IF({movie}="","",{formula})'

    def where_picked(values: Floats | Objects) -> Floats:
        return np.where(is_picked, values, np.nan)

    titles = np.where(is_picked, content.movies.names[picks], "")
    title = if_picked(f"INDEX(movies,{movie})")
    if place == 0:
        has_rated_all = content.critics.counts == len(content.movies)
        titles[~is_picked] = np.where(has_rated_all, RATED_EVERYTHING, NONE_QUALIFIES)[~is_picked].tolist()
        why = f'IF({who.here["rated"]}=movie_count,"{RATED_EVERYTHING}","{NONE_QUALIFIES}")'
        title = f'IF({who.here["critic"]}="","",IF({movie}="",{why},INDEX(movies,{movie})))'
    flags = few_flags(is_picked & content.rests_on_few(critics, picks))
    is_few = f"MIN({who.here['rated']},{at['ratings']})<few_below"
    return {
        "movie": Column(
            "Movie", title, titles, width=theme.fitting_width(set(titles), 130 if place else 160)
        ),
        "estimate": Column(
            "Estimate",
            if_picked(limited(at["raw"])),
            where_picked(content.ratings.scale.limit(raw)),
            theme.SCORE | theme.BOLD,
            76,
        ),
        "raw": Column(
            "Raw",
            if_picked(f"mu+INDEX(b_u,{critic})+INDEX(b_i,{movie})"),
            where_picked(raw),
            theme.SCORE | theme.MUTED,
            60,
        ),
        "ratings": Column(
            "Movie's ratings",
            if_picked(f"INDEX(movie_rated,{movie})"),
            where_picked(content.movies.counts[picks]),
            theme.COUNT | theme.MUTED,
            70,
        ),
        "flag": Column("Few ratings", if_picked(f'IF({is_few},"few","")'), flags, theme.CAUTION, 64),
    }
