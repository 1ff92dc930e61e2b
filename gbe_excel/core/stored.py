"""The stored format: what a written workbook promises to every later version that reads it."""

from dataclasses import dataclass

FORMAT_VERSION = 1

# Custom document properties.
FORMAT_PROPERTY = "gbe_excel format"
SHAPE_PROPERTY = "gbe_excel shape"  # GRID or LIST
TOP_PROPERTY = "gbe_excel top"

GRID, LIST = "grid", "list"
RATINGS_SHEET, SUMMARY_SHEET, EXPLAIN_SHEET = "MovieRatings", "Summary", "Explain"

# A list row without a rating keeps a name that has none. The numbers give the names their order.
LIST_HEADER = ("Critic", "Movie", "Rating", "Critic no.", "Movie no.")
MOST_LIST_ROWS = 1_048_000
SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384

# Each value stands directly right of its label, so it is still found after rows are inserted.
SETTING_LABELS = {
    "lowest": "Lowest rating",
    "highest": "Highest rating",
    "critic_damping": "Critic damping",
    "movie_damping": "Movie damping",
    "fewest_to_recommend": "Fewest ratings to recommend",
    "few_below": "Flag as few ratings below",
}
EXPLAIN_LABELS = ("Choose a critic", "Choose a movie")


@dataclass(frozen=True)
class Settings:
    """What a workbook keeps besides its ratings and their scale."""

    critic_damping: float = 0.0
    movie_damping: float = 0.0
    fewest_to_recommend: float = 0
    few_below: float = 3
    top: int = 3
