"""The pattern of rated pairs, and the two products over it that take nearly all the time of a fit."""

from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gbe_excel.core.ratings import Codes

# Single precision halves the memory traffic, and its error is far below the noise of any rating.
Singles = NDArray[np.float32]
Matrix = Any  # a NumPy array or a SciPy sparse array: only `@` and `.T` are used

# A small or well-filled grid is faster dense, and then SciPy's import is saved too.
_ALWAYS_DENSE_CELLS, _NEVER_DENSE_CELLS, _DENSE_CELLS_PER_PAIR = 1_000_000, 16_000_000, 12
_CACHED_NUMBERS = 1 << 16


class Pairs:
    """Who rated what, seen from one side. Pairs are sorted by critic."""

    def __init__(self, critics: Codes, movies: Codes, shape: tuple[int, int]) -> None:
        self.rows, self.columns = critics, movies
        self.row_counts, self.column_counts = (
            np.bincount(critics, minlength=shape[0]),
            np.bincount(movies, minlength=shape[1]),
        )
        self._shape = shape
        self._flipped = False
        dense_limit = max(_ALWAYS_DENSE_CELLS, min(_DENSE_CELLS_PER_PAIR * len(critics), _NEVER_DENSE_CELLS))
        self._dense = self._shape[0] * self._shape[1] <= dense_limit
        self._cells = critics * self._shape[1] + movies if self._dense else movies
        self._row_starts = np.append(0, np.cumsum(self.row_counts))

    def __len__(self) -> int:
        return len(self.rows)

    def flipped(self) -> Self:
        """The same pairs in the same order, with rows and columns exchanged."""
        other = copy(self)
        other.rows, other.columns = self.columns, self.rows
        other.row_counts, other.column_counts = self.column_counts, self.row_counts
        other._flipped = not self._flipped
        return other

    def matrix(self, values: Singles) -> Matrix:
        """Rows × columns, with one value for each pair and 0 elsewhere."""
        matrix: Matrix
        if self._dense:
            matrix = np.zeros(self._shape, np.float32)
            matrix.ravel()[self._cells] = values
        else:
            from scipy.sparse import csr_array

            matrix = csr_array((values, self._cells, self._row_starts), shape=self._shape)
        return matrix.T if self._flipped else matrix

    def dots(self, row_vectors: Singles, column_vectors: Singles) -> Singles:
        """For each pair, its row's vector · its column's vector."""
        if self._dense:
            grid = column_vectors @ row_vectors.T if self._flipped else row_vectors @ column_vectors.T
            return grid.take(self._cells)
        return paired_dots(row_vectors, self.rows, column_vectors, self.columns)

    def totals(self, values: Singles) -> Singles:
        """The sum of `values` in each row."""
        return np.bincount(self.rows, values, len(self.row_counts)).astype(np.float32)


def paired_dots(left: NDArray[Any], left_rows: Codes, right: NDArray[Any], right_rows: Codes) -> NDArray[Any]:
    """left[left_rows[n]] · right[right_rows[n]] for each n, in pieces that stay in the processor's cache."""
    left, right = np.ascontiguousarray(left), np.ascontiguousarray(right)
    dots = np.empty(len(left_rows), left.dtype)
    size = _CACHED_NUMBERS // max(left.shape[1], 1)
    for start in range(0, len(dots), size):
        piece = slice(start, start + size)
        np.einsum(
            "nk,nk->n", left.take(left_rows[piece], 0), right.take(right_rows[piece], 0), out=dots[piece]
        )
    return dots
