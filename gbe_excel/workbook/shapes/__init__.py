"""How the ratings are held: as a grid, a grid that follows the user's own sheet, or a list."""

from gbe_excel.core import stored
from gbe_excel.core.ratings import Ratings
from gbe_excel.errors import TOO_LARGE_REMEDY, InputError
from gbe_excel.workbook.content import Content
from gbe_excel.workbook.shapes.grid import Grid
from gbe_excel.workbook.shapes.linked import LinkedGrid, can_be_linked
from gbe_excel.workbook.shapes.listed import List
from gbe_excel.workbook.shapes.shape import Shape

MOST_GRID_CELLS, MOST_GRID_MOVIES, MOST_NAMES = 1_000_000, 16_000, 250_000


def shape_for(content: Content) -> Shape:
    critics, movies = map(len, content.sides)
    if critics * movies > MOST_GRID_CELLS or movies > MOST_GRID_MOVIES:
        return List(content)
    return LinkedGrid(content) if can_be_linked(content) else Grid(content)


def refuse_if_too_large(ratings: Ratings) -> None:
    unrated_names = int((ratings.critic_counts == 0).sum() + (ratings.movie_counts == 0).sum())
    for found, most, things in (
        (len(ratings.critics), MOST_NAMES, "critics"),
        (len(ratings.movies), MOST_NAMES, "movies"),
        (len(ratings) + unrated_names, stored.MOST_LIST_ROWS, "ratings and names without any"),
    ):
        if found > most:
            raise InputError(
                f"The source has {found:,} {things}, and a workbook takes {most:,}. {TOO_LARGE_REMEDY}"
            )
