"""Seeded random shares of the ratings, to hold out."""

import numpy as np

from gbe_excel.core.ratings import Flags


def folds(count: int, parts: int, *, taken: int, seed: int) -> list[Flags]:
    """Deal `count` ratings into `parts` equal shares, and mark the first `taken` of those."""
    share = np.random.default_rng(seed).permutation(count) % parts
    return [share == number for number in range(taken)]
