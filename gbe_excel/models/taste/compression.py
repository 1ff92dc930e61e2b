"""From many overlapping dimensions of taste to the few that a reader can look through."""

import numpy as np

from gbe_excel.core.ratings import Codes, Floats
from gbe_excel.models.taste.pairs import Pairs, Singles

MOST_DIMENSIONS = 32


def compress(pairs: Pairs, critics: Singles, movies: Singles, faint: float) -> tuple[Singles, Singles]:
    """Factors with nearly the same products, strongest first. Each critic column has a mean square near 1.

    A dimension that typically moves an estimate by less than `faint` is dropped.
    """
    # The SVD of critics × moviesᵀ comes from the square roots of two small Gram matrices.
    critic_root, movie_root = _gram_root(critics, pairs.row_counts), _gram_root(movies, pairs.column_counts)
    left, strengths, right = np.linalg.svd(critic_root @ movie_root.T)
    count = min(int((strengths > faint).sum()), MOST_DIMENSIONS)
    return (
        critics @ (movie_root.T @ right[:count].T / strengths[:count]).astype(np.float32),
        movies @ (critic_root.T @ left[:, :count]).astype(np.float32),
    )


def _gram_root(factors: Singles, counts: Codes) -> Floats:
    """R such that RᵀR is the mean of factorᵀ × factor, leaning towards names with many ratings."""
    weights = np.sqrt(counts) / np.sqrt(counts).sum()
    lengths, axes = np.linalg.eigh((factors.T * weights) @ factors)
    root: Floats = (axes * np.sqrt(np.maximum(lengths, 0))).T
    return root
