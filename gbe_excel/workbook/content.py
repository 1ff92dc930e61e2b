"""Everything that a workbook shows, before it has any address, and the words that it is shown in."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from gbe_excel.core.naming import Naming
from gbe_excel.core.nouns import Noun
from gbe_excel.core.provenance import Provenance
from gbe_excel.core.ratings import Codes, Floats, Objects, Ratings
from gbe_excel.core.stored import SHEET_KEYS, Record, Settings
from gbe_excel.models.baseline import Baseline
from gbe_excel.models.ranking import Ranking
from gbe_excel.workbook import theme
from gbe_excel.workbook.live import Live

if TYPE_CHECKING:
    from gbe_excel.models.evaluation import Evaluation
    from gbe_excel.models.personalized import Personalized

# Each setting's label and help, by the name that formulas know it by.
SETTINGS = {
    "lowest": ("Lowest rating", "Estimates below this are shown as this."),
    "highest": ("Highest rating", "Estimates above this are shown as this."),
    "critic_damping": (
        "{Critic} damping",
        "Pulls each b_u towards 0, as if it rested on this many more ratings of exactly μ. "
        "0 is the textbook estimate.",
    ),
    "movie_damping": (
        "{Movie} damping",
        "Pulls each b_i towards 0, as if it rested on this many more ratings of exactly μ. "
        "0 is the textbook estimate.",
    ),
    "fewest_to_recommend": (
        "Fewest ratings to recommend",
        "With fewer ratings than this, {movies} are not recommended and get no place in the ranking.",
    ),
    "few_below": ("Flag as few ratings below", "An estimate is flagged when it rests on fewer than this."),
    "harshness_damping": (
        "Harshness damping",
        "For the ranking: pulls harshness towards 0, as if it rested on this many more fair ratings.",
    ),
}


@dataclass(frozen=True, eq=False)
class Side:
    """The critics or the movies: the method treats them alike, and so do the sheets."""

    key: str  # "critic" or "movie", whatever the noun
    noun: Noun
    symbol: str
    names: Objects
    codes: Codes
    counts: Codes
    totals: Floats
    bias: Floats

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def numbers(self) -> Codes:
        return np.arange(1, len(self) + 1)

    @cached_property
    def averages(self) -> Floats:
        return self.totals / np.where(self.counts > 0, self.counts, np.nan)


@dataclass(frozen=True, eq=False)
class Content:
    model: Baseline
    settings: Settings
    provenance: Provenance
    example: tuple[int, int]
    personalized: Personalized | None = None
    evaluation: Evaluation | None = None
    naming: Naming = field(default_factory=Naming)
    record: Record = field(default_factory=Record)
    link_sheet: str | None = None  # the user's own sheet, when ours stand beside it and follow it

    @property
    def ratings(self) -> Ratings:
        return self.model.ratings

    @property
    def taste_model(self) -> Personalized | None:
        return self.personalized if self.personalized and self.personalized.has_taste else None

    @property
    def ranking(self) -> Ranking:
        return self.model.ranked(self.settings.harshness_damping, self.settings.fewest_to_recommend)

    @cached_property
    def critics(self) -> Side:
        ratings, model = self.ratings, self.model
        figures = ratings.critic_codes, ratings.critic_counts, model.critic_totals, model.critic_bias
        return Side(
            "critic", self.provenance.nouns.critic, "b_u", np.array(ratings.critics, object), *figures
        )

    @cached_property
    def movies(self) -> Side:
        ratings, model = self.ratings, self.model
        figures = ratings.movie_codes, ratings.movie_counts, model.movie_totals, model.movie_bias
        return Side("movie", self.provenance.nouns.movie, "b_i", np.array(ratings.movies, object), *figures)

    @cached_property
    def rating_style(self) -> theme.Style:
        """As typed, unless the decimals would overflow the column."""
        values = self.ratings.values
        return theme.AS_GIVEN if (values == values.round(4)).all() else theme.FINE

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.critics, self.movies

    def other(self, side: Side) -> Side:
        return self.movies if side is self.critics else self.critics

    @property
    def source(self) -> str:
        """What was read, and how. A file may be named after a critic."""
        name = "" if self.record.answers.get("anonymous") else f"{self.provenance.name}. "
        return name + self.provenance.description

    def setting(self, name: str) -> Live:
        low, high = self.ratings.scale
        return Live(name, {"lowest": low, "highest": high, **vars(self.settings)}[name])

    def settings_unchanged(self, *names: str) -> Live:
        """1 for as long as these settings are as the tool found them."""
        distance = "+".join(f"ABS({name}-({self.setting(name).value:.12g}))" for name in names)
        return Live(f"IF({distance}<(highest-lowest)/10^9,1,0)", 1)

    def title(self, key: str) -> str:
        return self.naming.title(key, "MovieRatings" if key == "ratings" else key.capitalize())

    def say(self, wording: str) -> str:
        """Our wording with `{critics}`, `{Movie}` or a sheet's `{Biases}` in this workbook's own words."""
        return wording.format_map(self._words)

    @cached_property
    def _words(self) -> dict[str, str]:
        words = {key.capitalize(): self.title(key) for key in SHEET_KEYS}
        for side in self.sides:
            key, title, noun = side.key, side.key.capitalize(), side.noun
            words |= {key: noun.one, f"{key}s": noun.many, title: noun.title, f"{title}s": noun.titles}
        typed_on = "your own sheets" if len(self.provenance.stacked_sheets) > 1 else self.link_sheet
        return words | {"Source": typed_on or words["Ratings"]}
