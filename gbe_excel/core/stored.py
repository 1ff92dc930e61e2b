"""The stored format: what a written workbook promises to every later version that reads it."""

import json
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, Self

from gbe_excel.core.nouns import Noun, Nouns

if TYPE_CHECKING:
    from gbe_excel.core.ratings import Ratings

FORMAT_VERSION = 2


# Custom document properties.
FORMAT_PROPERTY = "gbe_excel format"
SHAPE_PROPERTY = "gbe_excel shape"  # GRID or LIST

AS_WRITTEN = b"As gbe_excel wrote it"  # the zip comment, which no program keeps when it saves the file

GRID, LIST = "grid", "list"
RATINGS_SHEET = "MovieRatings"
ENDING = "_predictions"  # of a result's file name

# A list row without a rating keeps a name that has none. The numbers give the names their order.
LIST_HEADER = ("Critic", "Movie", "Rating", "Critic no.", "Movie no.")
MOST_LIST_ROWS = 1_048_000
SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384

# Format 2 is found by workbook-level defined names, which follow a sheet that is renamed or moved.
SHEET_KEYS = (
    "summary",
    "ratings",
    "predictions",
    "biases",
    "recommendations",
    "ranking",
    "explain",
    "personalized",
    "details",
    "accuracy",
    "factors",
    "notes",
    "original",
    "workings",
)
SOURCE_KEY = "source"  # marks the user's own sheet, when the ratings follow it
MARK_PREFIX = "gbe_excel_"
RECORD_NAME = MARK_PREFIX + "record"  # a column of text cells: `Record.as_cells()`

BY_FORMULAS, BY_VALUES = "formulas", "values"  # how our ratings follow the user's sheet
WRITTEN_NAMES = "Name at the run"  # heads a grid's critics, and its movies, on Workings
RANKING_ORDERS = ("score", "average", "spread", "count")  # what the cell `ranking_order` may hold

_RECORD_CELL_LENGTH = 8_000


def sheet_mark(key: str) -> str:
    """The hidden defined name that points somewhere into this sheet."""
    return MARK_PREFIX + key


def fingerprint(ratings: "Ratings") -> int:
    """Changes with any rating. Rounded, since some programs save fewer digits."""
    numbers = ratings.critic_codes, ratings.movie_codes, ratings.values.round(9) + 0.0  # −0 is 0
    return zlib.crc32(b"".join(column.astype("<f8").tobytes() for column in numbers))


@dataclass(frozen=True)
class Settings:
    """What a workbook keeps besides its ratings and their scale. All but `top` are named cells."""

    critic_damping: float = 0.0
    movie_damping: float = 0.0
    fewest_to_recommend: float = 0
    few_below: float = 3
    top: int = 3
    harshness_damping: float = 2
    ranking_order: str = RANKING_ORDERS[0]
    appeal_movie: str = ""  # empty, or no movie's name, leaves the choice to the sheet


@dataclass(frozen=True)
class Record:
    """What the next run needs to know and no setting shows."""

    version: int = FORMAT_VERSION
    shape: str = GRID
    top: int = Settings.top
    nouns: Nouns = field(default_factory=Nouns)
    answers: Mapping[str, Any] = field(default_factory=dict)  # the options that repeat the reading
    size: Sequence[int] = (0, 0)  # how many critics and movies were written; zeros if that is not known
    fingerprint: int = 0  # of the ratings that were written, to tell whether they were typed over
    link: str = ""  # BY_FORMULAS or BY_VALUES, when the ratings are typed on the user's own sheet
    names: Mapping[str, str] = field(default_factory=dict)  # every defined name of ours, by its stem

    def as_cells(self) -> list[str]:
        nouns = [str(self.nouns.critic), str(self.nouns.movie)]
        text = json.dumps(vars(self) | {"nouns": nouns}, default=dict)
        return [text[at : at + _RECORD_CELL_LENGTH] for at in range(0, len(text), _RECORD_CELL_LENGTH)]

    @classmethod
    def from_cells(cls, cells: Iterable[str]) -> Self:
        """Raises ValueError if they were typed over."""
        found = json.loads("".join(cells))
        try:
            known: dict[str, Any] = {
                item.name: found[item.name] for item in fields(cls) if item.name in found
            }
            known["nouns"] = Nouns(*map(Noun.parse, found["nouns"]))
        except (KeyError, TypeError) as error:
            raise ValueError("not a record") from error
        return cls(**known)
