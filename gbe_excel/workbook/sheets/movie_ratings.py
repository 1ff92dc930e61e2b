"""MovieRatings: the ratings as values. It is the only data that formulas read, and the place to type."""

import numpy as np

from gbe_excel.core.stored import LIST_HEADER
from gbe_excel.workbook import grids, page, theme
from gbe_excel.workbook.addresses import Area
from gbe_excel.workbook.layout import Layout
from gbe_excel.workbook.writer import Sheet

NAME = theme.LEFT | theme.AS_TYPED


def write(sheet: Sheet, layout: Layout) -> None:
    (_write_list if layout.is_list else _write_grid)(sheet, layout)
    ratings = layout.ratings
    sheet.validate(
        ratings,
        validate="decimal",
        criteria="between",
        minimum="=lowest",
        maximum="=highest",
        error_title="Not a rating",
        error_message="Type a number on the scale set on Summary, or leave the cell blank for “not rated”.",
    )
    cell = ratings.first
    is_bad = f"IF(ISNUMBER({cell}),OR({cell}<lowest,{cell}>highest),NOT(ISBLANK({cell})))"
    sheet.highlight(ratings, is_bad, theme.FAILED)


def _write_grid(sheet: Sheet, layout: Layout) -> None:
    content, grid = layout.content, layout.ratings
    critics, movies = len(content.critics), len(content.movies)
    frame = grids.Frame(content, grid, content.movies.names)
    frame.size(sheet, name_style=NAME, cell_style=theme.AS_GIVEN)
    sheet.put(frame.corner, content.provenance.critic_header, grids.CORNER | theme.AS_TYPED)
    sheet.fill(frame.titles.sized(1, movies), content.movies.names, [grids.TITLE | theme.AS_TYPED])
    sheet.fill(frame.names.sized(critics), content.critics.names, [NAME])
    sheet.fill(grid.sized(critics, movies), content.ratings.grid(), [theme.AS_GIVEN])

    for right in range(movies, grid.width):
        sheet.put(frame.titles.cell(0, right), "", grids.SPARE_TITLE | theme.AS_TYPED)
    frame.follow_titles(sheet)
    _invite(sheet, frame.names.cell(critics).sized(grid.height - critics), "critic", "row")
    _invite(sheet, frame.titles.cell(0, movies).sized(1, grid.width - movies), "movie", "column")
    page.set_up(sheet, None, frame.pixels, frame.titles.cell(), grid=True)


def _invite(sheet: Sheet, room: Area, noun: str, line: str) -> None:
    message = f"Type the name here and the ratings in this {line}. The other sheets follow at once."
    sheet.validate(room, validate="any", input_title=f"New {noun}", input_message=message)


def _write_list(sheet: Sheet, layout: Layout) -> None:
    content, table = layout.content, layout.list
    values = content.ratings.values[layout.list_order]
    sheet.fill(table["rating"].sized(len(values)), values, [theme.AS_GIVEN])
    widths = {"rating": 80}
    for side in content.sides:
        numbers, names, codes = table[f"{side.noun}_number"], table[side.noun], layout.listed_codes(side)
        sheet.fill(names.sized(len(codes)), np.append(side.names, "")[codes], [NAME])
        sheet.fill(numbers.sized(len(codes)), np.where(codes < 0, np.nan, codes + 1), [theme.SERIAL])
        room = numbers.cell(layout.listed_rows).sized(table.height - layout.listed_rows)
        typed = names.cell(layout.listed_rows).first
        known = layout.of(side).table["number"].ref
        sheet.fill(
            room, [], [theme.SERIAL], f'IF({typed}="","",SUMPRODUCT(EXACT({side.noun}s,{typed})*{known}))'
        )
        widths |= {side.noun: theme.fitting_width(side.names), f"{side.noun}_number": 90}

    for key, title in zip(table.keys, LIST_HEADER, strict=True):
        is_name = key in ("critic", "movie")
        sheet.put(table[key].cell(-1), title, theme.HEADER | (theme.LEFT if is_name else theme.RIGHT))
        sheet.width(table[key], widths[key], NAME if is_name else theme.AS_GIVEN)
    printed = table.header.sized(layout.listed_rows + 1, len(table.keys))
    page.set_up(sheet, printed, sum(widths.values()), table.header, grid=True)
