"""Recommendations: each critic's best unrated movies, a row per critic."""

import numpy as np

from gbe_excel.core.ratings import Objects
from gbe_excel.models.picks import NO_MOVIE
from gbe_excel.workbook import formulas, page, theme
from gbe_excel.workbook.addresses import Area
from gbe_excel.workbook.content import Side
from gbe_excel.workbook.live import Live, counted, joined
from gbe_excel.workbook.sheets.declaration import FRONT, Declaration
from gbe_excel.workbook.workings import Workings
from gbe_excel.workbook.workings.picks import Pick
from gbe_excel.workbook.writer import Column, Sheet

RATED_EVERYTHING, FEW = "Has rated everything", " (few)"
WIDEST_NAME, WIDEST_TITLE = 170, 205
COUNT = theme.numbers("#,##0;−#,##0;0;@")


def write(sheet: Sheet, workings: Workings) -> None:
    content, who, biases = workings.content, workings.picks.who, workings.shape.biases["critic"]
    better = content.evaluation and content.evaluation.personalized_wins
    workings.heading(
        sheet,
        "Recommendations",
        "Unrated {movies} by the textbook estimate, which orders them alike for everyone."
        + (" {Personalized} measurably does better on these ratings." if better else ""),
        joined(
            "A pick needs at least ",
            counted(content.setting("fewest_to_recommend")),
            content.say(": see “Fewest ratings to recommend” on {Summary}."),
        ),
    )
    style, width = sheet.name_look(content.critics.names, WIDEST_NAME)
    rated = _count(workings, content.critics)
    pixels = sheet.table(
        who,
        {
            "critic": Column(
                content.say("{Critic}"),
                biases["name"].there,
                content.critics.names,
                style | theme.BOLD,
                width,
            ),
            "rated": Column("Has rated", rated.formula, rated.value, COUNT, 72),
        },
    )
    _mark_few(sheet, who["rated"])
    desk, movies = workings.desk, content.movies
    flagged = _count(workings, movies)
    sheet.book.define("movie_shown_by_no", desk.column(movies, "Rated, as shown", flagged))
    counts = Live("movie_shown_by_no", flagged.value)
    for place, pick in enumerate(workings.picks.places, 1):
        sheet.put(pick.table.header.cell(-1), f"Pick {place}", theme.CAPTION | theme.LEFT)
        pixels += sheet.table(pick.table, _pick_columns(sheet, workings, pick, counts, is_first=place == 1))
        _mark_few(sheet, pick.table["rated"])
    sheet.height(who.header.cell(-1), theme.ROW_PIXELS)
    sheet.height(who.header, theme.TWO_LINE_HEADER_PIXELS)
    first, width = workings.picks.places[0].table, pick.table.next_header.column
    is_reason = f'AND({first["movie"].here}<>"",{first["estimate"].here}="")'
    sheet.highlight(first["movie"], is_reason, theme.MUTED | theme.RULE | {"italic": True})
    body = who.body.sized(who.height, width)
    sheet.rule_rows(body, who["critic"])
    sheet.refuse_typing(body, content.say("The picks follow the ratings on {Source}."))
    page.set_up(
        sheet, sheet.at(0).sized(body.row + len(content.critics), width), pixels, who.header.cell(0, 1)
    )


def _count(workings: Workings, side: Side) -> Live:
    """A count that says so itself when it is few, so that it is plain whose ratings are."""
    count, counts = workings.shape.biases[side.key]["rated"].there, side.counts
    is_few = counts < workings.content.settings.few_below
    shown: Objects = counts.astype(object)
    shown[is_few] = [f"{few}{FEW}" for few in counts[is_few].tolist()]
    formula = f'IF({formulas.is_few(count)},{count}&"{FEW}",{count})'  # empty text is above any number
    return Live(formula, shown if is_few.any() else counts)


def _mark_few(sheet: Sheet, counts: Area) -> None:
    sheet.highlight(counts, f'RIGHT({counts.here},1)=")"', theme.RULE | {"font_color": theme.AMBER})


def _pick_columns(
    sheet: Sheet, workings: Workings, pick: Pick, counts: Live, is_first: bool
) -> dict[str, Column]:
    content, number, is_picked = workings.content, pick.number.there, pick.movies != NO_MOVIE
    titles, title = np.where(is_picked, content.movies.names[pick.movies], ""), pick.if_any(pick.title)
    if is_first:
        too_few = joined("The rest have under ", counted(content.setting("fewest_to_recommend")))
        has_rated_all = content.critics.counts[~is_picked] == len(content.movies)
        titles[~is_picked] = np.where(has_rated_all, RATED_EVERYTHING, too_few.value).tolist()
        rated = workings.shape.biases["critic"]["rated"].there
        otherwise = workings.desk.figure("Why no pick", too_few).formula
        why = f'IF({rated}=movie_count,"{RATED_EVERYTHING}",{otherwise})'
        title = pick.if_any(pick.title, formulas.unless_empty(rated, why))
    look = sheet.name_look(set(titles), WIDEST_TITLE, WIDEST_TITLE if is_first else 130)
    estimate = pick.if_any(pick.estimate.formula)
    return {
        "movie": Column(content.say("{Movie}"), title, titles, *look),
        "estimate": Column("Estimate", estimate, pick.estimate.value, theme.SCORE | theme.BOLD, 76),
        "rated": Column(
            "Its ratings",
            pick.if_any(f"INDEX({counts.formula},{number})"),
            np.where(is_picked, counts.value[pick.movies], np.nan),
            COUNT | theme.MUTED,
            68,
        ),
    }


SHEET = Declaration("recommendations", "Each {critic}'s best unrated {movies}.", FRONT, write)
