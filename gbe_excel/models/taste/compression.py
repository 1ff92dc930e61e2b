"""From many overlapping dimensions of taste to the few that a sheet can show."""

import numpy as np

from gbe_excel.core.ratings import Codes, Floats
from gbe_excel.models.taste.algebra import ridge
from gbe_excel.models.taste.pairs import Pairs, Singles

MOST_DIMENSIONS = 32
_STIFFNESS = 60  # how many ratings the truncated factors are worth when they are adjusted


def compress(pairs: Pairs, critics: Singles, movies: Singles, faint: float) -> tuple[Singles, Singles]:
    """Factors with nearly the same products, strongest first. Each critic column has a mean square near 1.

    A dimension that typically moves an estimate by less than `faint` is dropped.
    """
    if not critics.shape[1]:
        return critics, movies
    # The SVD of critics × moviesᵀ comes from the square roots of two small Gram matrices.
    critic_root, movie_root = _gram_root(critics, pairs.row_counts), _gram_root(movies, pairs.column_counts)
    left, strengths, right = np.linalg.svd(critic_root @ movie_root.T)
    worthwhile = int((strengths > faint).sum())
    count = min(worthwhile, MOST_DIMENSIONS)
    few_critics = critics @ (movie_root.T @ right[:count].T / strengths[:count]).astype(np.float32)
    few_movies = movies @ (critic_root.T @ left[:, :count]).astype(np.float32)
    if count < worthwhile:
        # The SVD serves the whole grid. Win back what it lost on the kind of pair that gets rated.
        products, ones = pairs.dots(critics, movies), np.ones(len(pairs), np.float32)
        for seen, own, partners in (
            (pairs, few_critics, few_movies),
            (pairs.flipped(), few_movies, few_critics),
        ):
            strength = _STIFFNESS * np.average(np.square(partners), 0, seen.column_counts).astype(np.float32)
            own += ridge(seen, partners, products - seen.dots(own, partners), ones, strength)
    return few_critics, few_movies


def _gram_root(factors: Singles, counts: Codes) -> Floats:
    """R such that RᵀR is the mean of factorᵀ × factor, leaning towards names with many ratings."""
    weights = np.sqrt(counts) / np.sqrt(counts).sum()
    lengths, axes = np.linalg.eigh((factors.T * weights) @ factors)
    root: Floats = (axes * np.sqrt(np.maximum(lengths, 0))).T
    return root
