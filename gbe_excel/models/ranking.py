"""Which movie is really best: averages corrected for how harsh or generous each movie's critics were.

Start from each movie's average. Then, `PASSES` times:

    harshness = Σ(rating − the movie's score) / (count + damping)        below 0 for a harsh critic
    score     = the mean of (rating − that critic's harshness)

Only the critics are damped. Damping the movies too would mistake a panel's strong entries for its generosity.
"""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from gbe_excel.core.nouns import Nouns
from gbe_excel.core.ratings import Codes, Flags, Floats, Ratings
from gbe_excel.models.picks import SCORE_STEPS, score_steps

if TYPE_CHECKING:
    import pandas as pd

PASSES = 5
HARSHNESS_DAMPING = 2.0
FEWEST_TO_AGREE = 3  # any two ratings agree or disagree perfectly
_GROUPS_NAMED, _MOVIES_NAMED = 8, 3


class Ranking:
    """Every array has a number for each movie or each critic, by code, and NaN where there is none."""

    def __init__(self, ratings: Ratings, damping: float = HARSHNESS_DAMPING, fewest: float = 0) -> None:
        self.ratings, self.damping = ratings, damping
        self.is_placed: Flags = ratings.movie_counts >= max(fewest, 1)
        self.average = score = self._movie_means(ratings.values)
        self.harshness_passes: list[Floats] = []
        self.score_passes: list[Floats] = []
        weights = np.where(ratings.critic_counts > 0, ratings.critic_counts + damping, 1)
        for _ in range(PASSES):
            harshness = self._critic_totals(ratings.values - score[ratings.movie_codes]) / weights
            score = self._movie_means(ratings.values - harshness[ratings.critic_codes])
            self.harshness_passes.append(harshness)
            self.score_passes.append(score)
        self.harshness, self.score = harshness, score  # a critic without ratings has harshness 0

    @cached_property
    def place(self) -> Floats:
        """By score. Equal scores share the better place, as in 1, 1, 3."""
        return self._places(self.score)

    @cached_property
    def plain_place(self) -> Floats:
        return self._places(self.average)

    @cached_property
    def order(self) -> Codes:
        """The placed movies, then the others; each by score, and then in the order of the source."""
        return np.lexsort((-self._steps(self.score), ~self.is_placed))

    @cached_property
    def spread(self) -> Floats:
        """The sample standard deviation of a movie's ratings as they were given."""
        return np.sqrt(_ratio(self._movie_squares, self.ratings.movie_counts - 1))

    @cached_property
    def freedom(self) -> float:
        """How many ratings are left over to measure the noise by, once scores and harshness are fitted."""
        ratings = self.ratings
        counts = ratings.critic_counts[ratings.critic_counts > 0]
        fitted = np.count_nonzero(ratings.movie_counts) + (counts / (counts + self.damping)).sum() - 1
        return float(len(ratings) - fitted)

    @cached_property
    def noise(self) -> float:
        return float(np.square(self._residuals).sum() / self.freedom) if self.freedom >= 2 else np.nan

    @cached_property
    def rating_variance(self) -> float:
        """The variance with which one corrected rating misses the movie's true score.

        That is the noise, plus the harshness that is still in the scores. Where panels hardly overlap, the
        correction moves the averages less than the critics' differences should, and the rest stays as doubt.
        """
        ratings, counts = self.ratings, self.ratings.movie_counts
        if self.freedom < 2:
            return np.nan
        critics, movies = np.count_nonzero(ratings.critic_counts), np.count_nonzero(counts)
        among_critics = self._movie_squares.sum() / (len(ratings) - movies) - self.noise
        # Harshness cancels as far as every critic rates every movie.
        in_averages = among_critics * (1 - len(ratings) / (critics * movies))
        corrected = np.nansum(counts * np.square(self.score - self.average)) / movies
        return float(self.noise + max(in_averages - corrected, 0))

    @cached_property
    def margin(self) -> Floats:
        """Half the width of a score's 95% interval, relative to the other movies."""
        variance = np.full(len(self.score), self.rating_variance)
        return student_t(max(self.freedom, 2)) * np.sqrt(_ratio(variance, self.ratings.movie_counts))

    @cached_property
    def contenders(self) -> Codes:
        """The leader, and the placed movies that it does not clearly beat. Two are too close to call."""
        placed = self.order[: np.count_nonzero(self.is_placed)]
        score, margin = self.score[placed], self.margin[placed]
        is_beaten = score[:1] - score > np.hypot(margin[:1], margin)
        contenders: Codes = placed[~is_beaten | (self.place[placed] == 1)]
        return contenders

    @cached_property
    def agreement(self) -> Floats:
        """For each critic, the correlation of their ratings with the scores that the others alone give."""
        ratings = self.ratings
        is_shared = ratings.movie_counts[ratings.movie_codes] > 1
        shared = ratings.subset(is_shared)
        critics, movies, counts = shared.critic_codes, shared.movie_codes, shared.critic_counts
        others = self.score[movies] - self._residuals[is_shared] / (ratings.movie_counts[movies] - 1)

        def means(values: Floats) -> Floats:
            return _ratio(np.bincount(critics, values, len(counts)), counts)

        own, others = shared.values - means(shared.values)[critics], others - means(others)[critics]
        deviations = np.sqrt([means(np.square(own)), means(np.square(others))])
        varies = (deviations > (ratings.scale.high - ratings.scale.low) / SCORE_STEPS).all(axis=0)
        is_told = varies & (counts >= FEWEST_TO_AGREE)
        return np.clip(_ratio(means(own * others), deviations.prod(axis=0) * is_told), -1, 1)

    @cached_property
    def groups(self) -> list[Codes]:
        """The placed movies in groups that no chain of critics links, largest first and each in order."""
        placed = self.order[: np.count_nonzero(self.is_placed)]
        labels = _linked_movies(self.ratings)[placed]
        by_label = np.argsort(labels, kind="stable")
        groups = np.split(placed[by_label], np.flatnonzero(np.diff(labels[by_label])) + 1)
        return sorted(groups, key=len, reverse=True) if len(placed) else []

    def groups_warning(self, nouns: Nouns) -> str:
        """Names the groups that can't be compared; empty when all placed movies can."""
        if len(self.groups) < 2:
            return ""
        named = [
            _shortened([self.ratings.movies[movie] for movie in group[:_MOVIES_NAMED]], len(group), ", ")
            for group in self.groups[:_GROUPS_NAMED]
        ]
        listed = _shortened([f"({names})" for names in named], len(self.groups), "; ")
        return (
            f"The {nouns.movie.many} fall into {len(self.groups):,} groups that share no {nouns.critic.one}, "
            f"so places can be compared only within a group: {listed}."
        )

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        order = self.order
        return pd.DataFrame(
            {
                "place": pd.Series(self.place[order]).astype("Int64"),
                "movie": np.array(self.ratings.movies, dtype=object)[order],
                "score": self.score[order],
                "average": self.average[order],
                "ratings": self.ratings.movie_counts[order],
                "spread": self.spread[order],
                "margin": self.margin[order],
            }
        )

    @cached_property
    def _residuals(self) -> Floats:
        ratings = self.ratings
        return ratings.values - self.harshness[ratings.critic_codes] - self.score[ratings.movie_codes]

    @cached_property
    def _movie_squares(self) -> Floats:
        """Σ(rating − the movie's average)²."""
        return self._movie_totals(np.square(self.ratings.values - self.average[self.ratings.movie_codes]))

    def _critic_totals(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self.ratings.critic_codes, values, len(self.ratings.critics)), float)

    def _movie_totals(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self.ratings.movie_codes, values, len(self.ratings.movies)), float)

    def _movie_means(self, values: Floats) -> Floats:
        return _ratio(self._movie_totals(values), self.ratings.movie_counts)

    def _steps(self, scores: Floats) -> Floats:
        """Scores as whole numbers, so that rounding error breaks no tie; −∞ for an unrated movie."""
        steps = score_steps(np.nan_to_num(scores - self.ratings.mean), self.ratings.scale)
        return np.where(np.isnan(scores), -np.inf, steps)

    def _places(self, scores: Floats) -> Floats:
        behind = -self._steps(scores)
        return np.where(self.is_placed, np.searchsorted(np.sort(behind[self.is_placed]), behind) + 1, np.nan)


def student_t(freedom: float) -> float:
    """The standard errors in a 95% margin: within 1.5% of the exact quantile, from 2 degrees of freedom."""
    return 1.96 + 2.4 / (freedom - 1)


def _ratio(totals: Floats | Codes, divisors: Floats | Codes) -> Floats:
    return totals / np.where(divisors > 0, divisors, np.nan)


def _shortened(first: list[str], count: int, separator: str) -> str:
    return separator.join(first) + (f" and {count - len(first):,} more" if count > len(first) else "")


def _linked_movies(ratings: Ratings) -> Codes:
    """For each movie, the first movie that a chain of critics links it to.

    SciPy's `connected_components` does this, but takes longer to import than a whole run on a small table.
    """
    labels = np.arange(len(ratings.movies))
    same_critic = ratings.critic_codes[1:] == ratings.critic_codes[:-1]
    left, right = ratings.movie_codes[:-1][same_critic], ratings.movie_codes[1:][same_critic]
    while len(left):
        np.minimum.at(labels, np.maximum(left, right), np.minimum(left, right))
        while (labels != labels[labels]).any():
            labels = labels[labels]
        apart = labels[left] != labels[right]
        left, right = labels[left[apart]], labels[right[apart]]
    return labels
