"""Every address that one sheet needs of another, every defined name, and the limits that shape them."""

from dataclasses import dataclass

import numpy as np

from gbe_excel.core import stored
from gbe_excel.core.provenance import FoundCells
from gbe_excel.core.ratings import Codes, Ratings
from gbe_excel.errors import TOO_LARGE_REMEDY, InputError
from gbe_excel.workbook.addresses import Area, Table
from gbe_excel.workbook.content import Content, Side

SUMMARY, RATINGS, EXPLAIN = stored.SUMMARY_SHEET, stored.RATINGS_SHEET, stored.EXPLAIN_SHEET
PREDICTIONS, BIASES, RECOMMENDATIONS, DETAILS = "Predictions", "Biases", "Recommendations", "Details"
ACCURACY, PERSONALIZED, FACTORS = "Accuracy", "Personalized", "Factors"
NOTES, ORIGINAL = "Notes", "Original"

SPARE_CRITICS, SPARE_MOVIES, SPARE_LIST_ROWS = 20, 5, 200
MOST_GRID_CELLS, MOST_GRID_MOVIES = 1_000_000, 16_000
MOST_DETAILS_ROWS = 30_000
MOST_NAMES, MOST_PICKS_IN_ALL = 250_000, 750_000
LIST_PREDICTION_CELLS, FEWEST_PREDICTION_MOVIES = 100_000, 5
MOST_ORIGINAL_CELLS = 4_200_000
MOST_CHART_BARS = 24
ALPHABETICAL_FROM = 40

BIAS_KEYS = ("number", "name", "rated", "missing", "total", "average", "bias", "flag")
CHART_KEYS = ("position", "name", "above", "below")
DETAIL_KEYS = ("critic", "movie", "status", "rating", "mu", "b_u", "b_i", "raw", "estimate", "flag")
LEFT_OUT_KEYS = ("mu", "b_u", "b_i", "estimate", "miss", "mean_miss")
FIGURE_KEYS = ("critic_count", "movie_count", "rating_count", "blank_count")
STEP_KEYS = ("mu", "b_u", "b_i", "taste", "raw", "estimate", "range", "rating")


@dataclass(frozen=True)
class SideLayout:
    """Where the critics, or the movies, stand on Biases."""

    table: Table
    workings: Table
    chart: Table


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


def _fits_a_sheet(found: FoundCells | None) -> bool:
    if found is None or found.rows[-1] >= stored.SHEET_ROWS or found.columns[-1] >= stored.SHEET_COLUMNS:
        return False
    return int(found.rows[-1] - found.rows[0] + 1) * len(found.columns) <= MOST_ORIGINAL_CELLS


class Layout:
    def __init__(self, content: Content) -> None:
        self.content = content
        critics, movies = len(content.critics), len(content.movies)
        self.is_list = critics * movies > MOST_GRID_CELLS or movies > MOST_GRID_MOVIES
        self.critic_slots = critics + (0 if self.is_list else SPARE_CRITICS)
        self.movie_slots = movies + (0 if self.is_list else SPARE_MOVIES)
        self.has_details = not self.is_list and self.critic_slots * self.movie_slots <= MOST_DETAILS_ROWS
        self.has_models = content.personalized is not None
        self.has_left_out = self.has_details and self.has_models and len(content.ratings) > 1
        self.top = min(content.settings.top, self.movie_slots, MOST_PICKS_IN_ALL // critics)
        self.has_original = _fits_a_sheet(content.provenance.original)
        self.names: dict[str, Area] = {}
        self._place_summary()
        self._place_ratings()
        self._place_biases()
        self.recommendations = Table(Area(RECOMMENDATIONS, 4, 0), ("critic", "rated"), self.critic_slots)
        self._place_details()
        self._place_explain()
        self._place_factors()

    @property
    def sheets(self) -> list[str]:
        return [
            *(SUMMARY, RATINGS, PREDICTIONS, BIASES, RECOMMENDATIONS, EXPLAIN, DETAILS),
            *((ACCURACY, PERSONALIZED, FACTORS) if self.has_models else ()),
            NOTES,
            *((ORIGINAL,) if self.has_original else ()),
        ]

    @property
    def shortened(self) -> tuple[str, ...]:
        """What a large result leaves out, and what in it no longer follows edits."""
        movies, said = len(self.content.movies), []
        if self.is_list:
            said.append(
                "The table is too large for a grid, so MovieRatings lists one rating a row. μ, the biases, "
                "every estimate and Explain are live. The choice of picks and the highlights are fixed: "
                "run the tool on this file again to refresh them."
            )
        if self.is_list and self.predictions.width < movies:
            said.append(f"Predictions shows the {self.predictions.width:,} most-rated of {movies:,} movies.")
        if self.top < min(self.content.settings.top, self.movie_slots):
            said.append(f"Each critic gets {self.top} of the {self.content.settings.top} picks asked for.")
        if not self.has_details:
            said.append("Details is left out at this size; an export to CSV holds every pair.")
        if self.content.provenance.original and not self.has_original:
            said.append("Original is left out at this size; the source itself shows the cells as found.")
        return tuple(said)

    def of(self, side: Side) -> SideLayout:
        return self._sides[side.noun]

    def listed_codes(self, side: Side) -> Codes:
        """The critic, or the movie, on each row of the list; -1 for none.

        After the ratings, each name without one gets a row, so that it is still there on the next reading.
        """
        unrated = [(other, np.flatnonzero(other.counts == 0)) for other in self.content.sides]
        kept = [codes if other is side else np.full(len(codes), -1) for other, codes in unrated]
        return np.concatenate([side.codes[self.list_order], *kept])

    def _place_summary(self) -> None:
        self.overall_check = Area(SUMMARY, 4, 0)
        self.figures = Area(SUMMARY, 8, 1)
        self.settings = Area(SUMMARY, 16, 1, len(stored.SETTING_LABELS))
        self.names["overall_check"] = self.overall_check
        self.names |= {name: self.figures.cell(down) for down, name in enumerate(FIGURE_KEYS)}
        self.names |= {name: self.settings.cell(down) for down, name in enumerate(stored.SETTING_LABELS)}

    def _place_ratings(self) -> None:
        if self.is_list:
            self.listed_by = max(self.content.sides, key=len)
            # For each row of the list, its index among the ratings.
            self.list_order = np.argsort(self.listed_by.codes, kind="stable")
            self.listed_rows = len(self.listed_codes(self.listed_by))
            keys = ("critic", "movie", "rating", "critic_number", "movie_number")
            self.list = Table(Area(RATINGS, 0, 0), keys, self.listed_rows + SPARE_LIST_ROWS)
            self.ratings = self.list["rating"]
            self.names |= {f"listed_{noun}": self.list[f"{noun}_number"] for noun in ("critic", "movie")}
            fitting = max(LIST_PREDICTION_CELLS // self.critic_slots, FEWEST_PREDICTION_MOVIES)
            shown = min(fitting, self.movie_slots, MOST_GRID_MOVIES)
        else:
            self.ratings = Area(RATINGS, 1, 1, self.critic_slots, self.movie_slots)
            shown = self.movie_slots
        self.predictions = Area(PREDICTIONS, 1, 1, self.critic_slots, shown)
        self.names["ratings"] = self.ratings

    def _place_biases(self) -> None:
        self.names["mu"] = Area(BIASES, 3, 3)
        critics = Table(Area(BIASES, 5, 0), BIAS_KEYS, self.critic_slots)
        movies = critics.beside(BIAS_KEYS, self.movie_slots)
        previous = movies.beside(("charts",))
        self.bias_charts = previous["charts"].cell()
        if self.is_list:
            self.names["list_in_order"] = self.bias_charts.cell(-3, 2)
        self._sides = {}
        for side, table in zip(self.content.sides, (critics, movies), strict=True):
            is_long = len(side) > ALPHABETICAL_FROM
            keys = (
                "key",
                *(["priority"] if table is movies and not self.is_list else []),
                *(["before"] if self.has_details else []),
                *(["alphabetical"] if is_long else []),
            )
            workings = previous.beside(keys, table.height)
            previous = workings.beside(CHART_KEYS, min(len(side) + 2, MOST_CHART_BARS))
            self.names[f"{side.noun}_choices"] = workings["alphabetical"] if is_long else table["name"]
            self._sides[side.noun] = SideLayout(table, workings, previous)
            self.names |= {side.symbol: table["bias"], f"{side.noun}s": table["name"]}
            self.names |= {f"{side.noun}_{key}": table[key] for key in ("rated", "total")}
            self.names |= {f"{side.noun}_{key}": workings[key] for key in keys if key != "alphabetical"}

    def _place_details(self) -> None:
        self.details = Table(Area(DETAILS, 0, 0), DETAIL_KEYS, self.critic_slots * self.movie_slots)
        self.left_out = self.details.beside(LEFT_OUT_KEYS, gap=0)
        last = self.left_out if self.has_left_out else self.details
        self.left_out_errors = Area(ACCURACY, 16, 1, 2, 2)  # textbook, then μ alone; RMSE, then MAE
        self.pairs = last.beside(("pair", "critic", "movie"), gap=0)

    def _place_explain(self) -> None:
        self.chosen = {"critic": Area(EXPLAIN, 3, 1), "movie": Area(EXPLAIN, 4, 1)}
        keys = [key for key in STEP_KEYS if self.has_models or key not in ("taste", "range")]
        self.steps = {key: Area(EXPLAIN, 9 + down, 1) for down, key in enumerate(keys)}
        keys = ["number", "rated", "total", *(["fitted"] if self.has_models else [])]
        first = self.steps["rating"].cell(8)
        self.lookups = {
            noun: {key: first.cell(side * len(keys) + down) for down, key in enumerate(keys)}
            for side, noun in enumerate(self.chosen)
        }

    def _place_factors(self) -> None:
        if not self.has_models:
            return
        self.tastes = tastes = self.content.taste_model.critic_factors.shape[1]
        keys = ("name", "bias", "variance", *(f"taste {number}" for number in range(1, tastes + 1)))
        self.fit = Table(Area(FACTORS, 5, 0), ("label", "fitted", "now"), 6)
        critics = self.fit.beside(keys, len(self.content.critics))
        self.factors = {"critic": critics, "movie": critics.beside(keys, len(self.content.movies))}
        self.names |= {
            "fitted_mu": self.fit["fitted"].cell(0),
            "range_multiplier": self.fit["fitted"].cell(1),
        }
        self.names["fit_status"] = Area(FACTORS, 3, 0)
        for noun, table in self.factors.items():
            self.names |= {f"fitted_{noun}s": table["name"], f"fitted_{noun}_bias": table["bias"]}
            self.names[f"{noun}_variance"] = table["variance"]
            if tastes:
                self.names[f"{noun}_taste"] = table["taste 1"].sized(table.height, tastes)
