"""Seeded random shares of the ratings, to hold out."""

import numpy as np

from gbe_excel.core.ratings import Flags

FEWEST_FOR_TASTE = 80  # with fewer ratings, what looks like taste is too often luck
_AMPLE_CHECKS, _MOST_CHECKS = 1_000, 50_000


def check_sets(count: int) -> list[Flags]:
    """A tenth of a large table. Of a small one, as many fifths in turn as it takes to have enough checks.

    A tiny table can't spare a fifth, so all its tenths take turns.
    """
    if count >= 10 * _AMPLE_CHECKS:
        parts, taken = max(10, count // _MOST_CHECKS), 1
    elif count >= FEWEST_FOR_TASTE:
        parts, taken = 5, min(-(-5 * _AMPLE_CHECKS // count), 5)
    else:
        parts = taken = 10
    share = np.random.default_rng(1).permutation(count) % parts
    return [share == number for number in range(taken)]
