"""Least squares and singular vectors, at a cost that follows the number of ratings."""

from collections.abc import Callable

import numpy as np

from gbe_excel.models.taste.pairs import Matrix, Pairs, Singles

LinearMap = Callable[[Singles], Singles]
_NEGLIGIBLE = 1e-9  # a share of squared length that single precision cannot tell from nothing
_UNDERFLOW = 1e-20  # shorter axes are rounding error, and could not be scaled in single precision


def descend(
    pairs: Pairs,
    vectors: Singles,
    partners: Singles,
    errors: Singles,
    weights: Singles,
    penalty: LinearMap,
    precondition: LinearMap,
    steps: int,
) -> None:
    """Lower Σ weight × error² + vectors · penalty(vectors) by conjugate gradients.

    Row vectors meet their `partners`, the column vectors, in a dot product. `vectors` and `errors` are
    changed in place. All rows are solved at once, so that no k × k system is formed for any of them.
    """
    downhill = pairs.matrix(weights * errors) @ partners - penalty(vectors)
    direction, last_size = np.zeros_like(vectors), 1.0
    for steps_left in reversed(range(steps)):
        scaled = precondition(downhill)
        size = _inner(scaled, downhill)
        direction *= size / last_size
        direction += scaled
        last_size = size
        change, resistance = pairs.dots(direction, partners), penalty(direction)
        weighted_change = weights * change
        curvature = _inner(weighted_change, change) + _inner(direction, resistance)
        if min(size, curvature) < _NEGLIGIBLE:
            return
        length = size / curvature
        vectors += length * direction
        errors -= length * change
        if steps_left:
            downhill -= length * (pairs.matrix(weighted_change) @ partners + resistance)


def ridge(pairs: Pairs, partners: Singles, targets: Singles, weights: Singles, strength: Singles) -> Singles:
    """For each row, the x that minimizes Σ weight × (target − x · partner)² + Σ strength × x²."""
    diagonal = pairs.matrix(weights) @ np.square(partners) + strength
    vectors: Singles = np.zeros_like(diagonal)
    descend(
        pairs, vectors, partners, targets.copy(), weights, lambda x: x * strength, lambda x: x / diagonal, 4
    )
    return vectors


def singular_vectors(matrix: Matrix, count: int, rounds: int = 3) -> tuple[Singles, Singles]:
    """The coordinates of the rows and of the columns on the `count` strongest axes of a matrix.

    Randomized subspace iteration with a fixed seed. Fewer axes come back if the matrix has no more.
    """
    if matrix.shape[0] > matrix.shape[1]:
        columns, rows = singular_vectors(matrix.T, count, rounds)
        return rows, columns
    size = matrix.shape[0]
    basis = np.random.default_rng(0).standard_normal((size, min(count, size)), np.float32)
    for _ in range(rounds):
        basis = _unit_columns(principal_axes(matrix @ (matrix.T @ basis)))
    columns = principal_axes(matrix.T @ basis)
    return matrix @ _unit_columns(columns), columns


def principal_axes(points: Singles, floor: float = 0.0) -> Singles:
    """The same points on orthogonal axes, longest first, less those of squared length under `floor`."""
    precise = points.astype(np.float64)
    lengths, axes = np.linalg.eigh(precise.T @ precise)
    kept = lengths > max(floor, _UNDERFLOW, _NEGLIGIBLE * lengths.max(initial=0.0))
    return np.asarray(precise @ axes[:, kept][:, ::-1], np.float32)


def column_sums(points: Singles) -> Singles:
    """As `sum(axis=0)`, which is ten times slower on a tall, narrow array."""
    return np.ones(len(points), np.float32) @ points


def _unit_columns(points: Singles) -> Singles:
    return points * np.reciprocal(np.sqrt(column_sums(np.square(points))))


def _inner(left: Singles, right: Singles) -> float:
    return float(np.vdot(left, right))
