"""Everything that a workbook shows, before it has any address."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from gbe_excel.core.provenance import Provenance
from gbe_excel.core.ratings import Codes, Flags, Floats, Objects, Ratings
from gbe_excel.core.stored import SETTING_LABELS, Settings
from gbe_excel.models.baseline import Baseline
from gbe_excel.output.pairs import rests_on_few

if TYPE_CHECKING:
    from gbe_excel.models.evaluation import Evaluation
    from gbe_excel.models.personalized import Personalized


@dataclass(frozen=True, eq=False)
class Side:
    """The critics or the movies: the method treats them alike, and so do the sheets."""

    noun: str
    symbol: str
    names: Objects
    codes: Codes
    counts: Codes
    totals: Floats
    bias: Floats
    damping: float

    @property
    def title(self) -> str:
        return self.noun.capitalize()

    def __len__(self) -> int:
        return len(self.names)


@dataclass(frozen=True, eq=False)
class Content:
    model: Baseline
    settings: Settings
    provenance: Provenance
    example: tuple[int, int]
    personalized: Personalized | None = None
    evaluation: Evaluation | None = None

    @property
    def ratings(self) -> Ratings:
        return self.model.ratings

    @property
    def setting_values(self) -> dict[str, float]:
        """The settings cells, by defined name."""
        low, high = self.ratings.scale
        values = {"lowest": low, "highest": high, **asdict(self.settings)}
        return {name: values[name] for name in SETTING_LABELS}

    @property
    def taste_model(self) -> Personalized:
        assert self.personalized is not None
        return self.personalized

    @cached_property
    def critics(self) -> Side:
        ratings, model = self.ratings, self.model
        names = np.array(ratings.critics, object)
        figures = ratings.critic_counts, model.critic_totals, model.critic_bias, model.critic_damping
        return Side("critic", "b_u", names, ratings.critic_codes, *figures)

    @cached_property
    def movies(self) -> Side:
        ratings, model = self.ratings, self.model
        names = np.array(ratings.movies, object)
        figures = ratings.movie_counts, model.movie_totals, model.movie_bias, model.movie_damping
        return Side("movie", "b_i", names, ratings.movie_codes, *figures)

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.critics, self.movies

    def rests_on_few(self, critics: Codes, movies: Codes) -> Flags:
        return rests_on_few(self.ratings, self.settings, critics, movies)
