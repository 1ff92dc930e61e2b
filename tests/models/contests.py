"""Simulated contests with a known truth, for the ranking's tests and its benchmark."""

import numpy as np

from gbe_excel.core.ratings import Scale
from tests.models.tables import BLANK, from_grid

# Judges drawn at random; fixed panels, where a fifth of the entries see one visitor; the same, with strong
# entries tending to share a panel; and every judge scoring every entry.
PANELS = ("random", "rooms", "tracks", "full")


def contest(panels, seed, harshness=1.0, judges=24, entries=60):
    """Whole scores from 1 to 10 by 3 to 5 judges an entry, and each entry's true merit.

    Merit and noise have a standard deviation of 1.2, and the judges' levels one of `harshness`.
    """
    random, size = np.random.default_rng(seed), 3 + seed % 3
    judges = size if panels == "full" else judges
    merit = random.normal(6, 1.2, entries)
    scores = random.normal(merit + random.normal(0, harshness, (judges, 1)), 1.2).round().clip(1, 10)
    distance = random.random((judges, entries))
    if panels in ("rooms", "tracks"):
        standing = random.normal(merit * (panels == "tracks"), 1.2).argsort().argsort()
        distance += np.not_equal.outer(np.arange(judges) // size, standing * (judges // size) // entries)
        visited = np.flatnonzero(random.random(entries) < 0.2)
        distance[distance.argmin(axis=0)[visited], visited] = np.inf
    is_judged = distance.argsort(axis=0).argsort(axis=0) < size
    return from_grid(np.where(is_judged, scores, BLANK), Scale(1, 10)), merit


def rank_correlation(scores, merit):
    def midranks(values):
        ordered = np.sort(values)
        return np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")

    return np.corrcoef(midranks(scores.round(9)), midranks(merit))[0, 1]


def coverage(ranking, merit):
    """The share of margins that hold the true merit. A shift of every score alike changes no place."""
    misses = ranking.score - merit
    return np.mean(np.abs(misses - misses.mean()) <= ranking.margin)
