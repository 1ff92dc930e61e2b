"""Predictions: each rating where there is one, else μ + b_u + b_i limited to the scale."""

import math

import numpy as np

from gbe_excel.core.ratings import Codes, Floats, Objects
from gbe_excel.core.stored import LIST_HEADER
from gbe_excel.workbook import grids, page, theme
from gbe_excel.workbook.layout import Layout
from gbe_excel.workbook.live import Live, limited
from gbe_excel.workbook.writer import Sheet

CRITIC, MOVIE = "ROW()-1", "COLUMN()-1"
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


def write(sheet: Sheet, layout: Layout) -> None:
    content, grid = layout.content, layout.predictions
    movies = np.arange(len(content.movies))
    if layout.is_list:
        movies = np.argsort(-content.movies.counts, kind="stable")[: grid.width]
    frame = grids.Frame(content, grid, content.movies.names[movies])
    frame.size(sheet, None, None, above=LEGEND_PIXELS)
    _write_names(sheet, layout, frame, movies)

    places = _places_in_ratings(layout, movies)
    values, looks = _cells(layout, movies, places)
    formulas = _list_formulas(layout, movies, places) if layout.is_list else _grid_formula(layout, frame)
    sheet.fill(grid, values, [look | {"align": "right"} for look in LOOKS], formulas, looks)
    if not layout.is_list:
        _follow_edits(sheet, frame)
    message = "Every cell here is a formula. Type ratings on MovieRatings, and this sheet will follow."
    sheet.validate(
        grid, validate="custom", value="=FALSE", error_title="Not the place to type", error_message=message
    )
    # A table narrower than its legend prints a little of the empty room, so that the legend is whole.
    columns = math.ceil((_draw_legend(sheet) - frame.name_width) / frame.title_width) + 1
    printed = frame.used.sized(frame.used.height, max(frame.used.width, columns))
    page.set_up(sheet, printed, frame.pixels, frame.titles.cell(), FOOTER)


def _estimate(movie: str | int) -> str:
    return f"mu+INDEX(b_u,{CRITIC})+INDEX(b_i,{movie})"


def _rating_or_estimate(rating: str, movie: str | int) -> str:
    return f"IF(ISNUMBER({rating}),{rating},{limited(_estimate(movie))})"


def _is_unused(frame: grids.Frame) -> str:
    return f'OR(${frame.names.first}="",{frame.titles.letter}${frame.titles.row + 1}="")'


def _grid_formula(layout: Layout, frame: grids.Frame) -> str:
    rating = f"{layout.ratings.sheet}!{layout.ratings.first}"
    return f'IF({_is_unused(frame)},"",{_rating_or_estimate(rating, MOVIE)})'


def _list_formulas(layout: Layout, movies: Codes, places: Codes) -> Objects:
    """A rated pair points at its own row of the list: a search from every cell would take minutes."""
    formulas = np.empty(places.shape, object)
    formulas[:] = [limited(_estimate(movie + 1)) for movie in movies]
    column = f"{layout.ratings.sheet}!{layout.ratings.letter}"
    rows = np.empty_like(layout.list_order)
    rows[layout.list_order] = layout.ratings.row + 1 + np.arange(len(rows))
    is_rated = places >= 0
    pairs = zip(rows[places[is_rated]].tolist(), movies[np.nonzero(is_rated)[1]].tolist(), strict=True)
    formulas[is_rated] = [_rating_or_estimate(f"{column}{row}", movie + 1) for row, movie in pairs]
    return formulas


def _places_in_ratings(layout: Layout, movies: Codes) -> Codes:
    """Critics × shown movies: each pair's index among the ratings, or -1."""
    ratings = layout.content.ratings
    column_of = np.full(len(ratings.movies), -1)
    column_of[movies] = np.arange(len(movies))
    columns = column_of[ratings.movie_codes]
    shown = np.flatnonzero(columns >= 0)
    places = np.full((len(ratings.critics), len(movies)), -1)
    places[ratings.critic_codes[shown], columns[shown]] = shown
    return places


def _cells(layout: Layout, movies: Codes, places: Codes) -> tuple[Floats, Codes]:
    content, grid = layout.content, layout.predictions
    critics = np.arange(len(content.critics))[:, None]
    raw = content.model.estimate(critics, movies)
    estimates = content.ratings.scale.limit(raw)
    is_limited = np.round(raw - estimates, 10) != 0
    looks = np.full((grid.height, grid.width), UNUSED)
    looks[: len(critics), : len(movies)] = np.where(
        places >= 0, RATED, ESTIMATED + 2 * is_limited + content.rests_on_few(critics, movies)
    )
    return np.where(places >= 0, content.ratings.values[places], estimates), looks


def _write_names(sheet: Sheet, layout: Layout, frame: grids.Frame, movies: Codes) -> None:
    content, grid = layout.content, layout.predictions
    header = layout.ratings.cell(-1, -layout.ratings.column).ref
    corner = LIST_HEADER[0] if layout.is_list else content.provenance.critic_header
    sheet.put(frame.corner, Live(f'IF({page.CHECKS_PASS},{header}&"","✗ See Summary")', corner), grids.CORNER)
    sheet.highlight(frame.corner, f"NOT({page.CHECKS_PASS})", theme.FAILED)

    titles = (
        [f"INDEX(movies,{movie + 1})" for movie in movies] if layout.is_list else f"INDEX(movies,{MOVIE})"
    )
    is_spare = (np.arange(grid.width) >= len(movies)).astype(np.intp)[None, :]
    sheet.fill(frame.titles, content.movies.names[movies], [grids.TITLE, grids.SPARE_TITLE], titles, is_spare)
    sheet.fill(frame.names, content.critics.names, [theme.LEFT], f"INDEX(critics,{CRITIC})")
    frame.follow_titles(sheet)
    sheet.highlight(frame.names, f'{frame.names.first}<>""', theme.RULE)


def _follow_edits(sheet: Sheet, frame: grids.Frame) -> None:
    """Each rule gives a whole look, overriding the fixed one that viewers without these rules show."""
    grid = frame.grid
    is_limited = f"ROUND({_estimate(MOVIE)}-{grid.first},10)<>0"
    is_few = f"MIN(INDEX(critic_rated,{CRITIC}),INDEX(movie_rated,{MOVIE}))<few_below"
    for test, look in (
        (f'{grid.first}=""', theme.RATED),
        (f"ISNUMBER(INDEX(ratings,{CRITIC},{MOVIE}))", LOOKS[RATED]),
        (f"AND({is_limited},{is_few})", LOOKS[ESTIMATED + 3]),
        (is_limited, LOOKS[ESTIMATED + 2]),
        (is_few, LOOKS[ESTIMATED + 1]),
        (f"ISNUMBER({grid.first})", LOOKS[ESTIMATED]),
    ):
        sheet.highlight(grid, test, look)


def _draw_legend(sheet: Sheet) -> int:
    """Shapes over the header row, so that the cells stay one clean table for pandas. Returns their width."""
    left = 8
    for meaning, style in theme.LEGEND:
        width = theme.text_pixels(meaning) + 14
        font = {"name": theme.FONT, "size": 9, "color": style["font_color"]}
        shape = {
            "width": width,
            "height": 22,
            "x_offset": left,
            "y_offset": 7,
            "object_position": 3,
            "font": font | {key: style.get(key, False) for key in ("bold", "italic")},
            "align": {"vertical": "middle", "horizontal": "center", "text": "center"},
            "fill": {"color": style["bg_color"]},
            "line": {"none": True},
            "description": f"Legend: {meaning}",
        }
        sheet.xlsx.insert_textbox(0, 0, meaning, shape)
        left += width + 6
    return left
