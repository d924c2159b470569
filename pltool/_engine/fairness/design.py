"""The feature matrix X, laid out for the two products that every round takes with it."""

from importlib.util import find_spec

import numpy as np

from pltool._engine.core.arrays import Array

_SPARSE_BELOW = 0.08
_SAMPLED_ROWS = 100
_CELLS_AT_ONCE = 200_000


def blocks(features: Array) -> list[slice]:
    """Stretches of rows that are small enough to copy in float64."""
    rows = max(_CELLS_AT_ONCE // max(features.shape[1], 1), 1000)
    return [slice(start, start + rows) for start in range(0, len(features), rows)]


class Design:
    """Most one-hot columns have one value in nearly every row: 0, unless they were standardised.

    Held apart, as that value and the sparse departures from it, they cost a round far less. With
    no SciPy, as in a browser, all stay dense.
    """

    def __init__(self, features: Array) -> None:
        self.count, self.width = features.shape
        self.precision = features.dtype
        sample = np.sort(features[:: self.count // _SAMPLED_ROWS + 1], axis=0)
        usual, rare = sample[len(sample) // 2], {}
        for index, column in enumerate(features.T if find_spec("scipy") else ()):
            if np.count_nonzero(filled := column != usual[index]) < _SPARSE_BELOW * self.count:
                rare[index] = np.flatnonzero(filled).astype(np.int32)
        self._rare = np.array([*rare], dtype=int)
        self._common = np.setdiff1d(np.arange(self.width), self._rare)
        self._usual = usual[self._rare]
        self._dense = features.T[self._common] if rare else features.T
        if rare:
            from scipy.sparse import csr_array

            rows = np.concatenate([*rare.values()])
            starts = np.cumsum([0, *map(len, rare.values())], dtype=np.int32)
            entries = features[rows, np.repeat(self._rare, np.diff(starts))]
            entries -= np.repeat(self._usual, np.diff(starts))
            self._sparse = csr_array((entries, rows, starts), shape=(len(rare), self.count))
            self._sparse_by_row = self._sparse.T

    def forward(self, weights: Array) -> Array:
        """WXᵀ: from a row of weights for each unit, that unit's sum in each row of X."""
        weights = weights.astype(self.precision)
        sums = weights[:, self._common] @ self._dense
        if len(self._rare):
            sums += (self._sparse_by_row @ weights[:, self._rare].T).T
            sums += (weights[:, self._rare] @ self._usual)[:, None]
        return sums

    def backward(self, score_slopes: Array) -> Array:
        """PX, the transpose of `forward`."""
        gradient = np.empty((len(score_slopes), self.width))
        gradient[:, self._common] = score_slopes @ self._dense.T
        if len(self._rare):
            gradient[:, self._rare] = (self._sparse @ score_slopes.T).T
            gradient[:, self._rare] += np.outer(score_slopes.sum(axis=1), self._usual)
        return gradient

    def gram(self, weights: Array | None = None) -> Array:
        """XᵀX in float64, with a last column of ones added to X, and its rows weighted."""
        roots = np.ones(self.count) if weights is None else np.sqrt(weights)
        common = np.r_[self._common, self.width]
        gram, by_row = np.zeros((self.width + 1,) * 2), None
        if len(self._rare):
            sparse = self._sparse.astype(np.float64)
            sparse.data *= roots[sparse.indices]
            by_row = sparse.T.tocsr()
            gram[np.ix_(self._rare, self._rare)] = (sparse @ by_row).toarray()
        for rows in blocks(self._dense.T):
            part = self._dense.T[rows]
            block = np.column_stack([part, np.ones(len(part))])
            block *= roots[rows, None]
            gram[np.ix_(common, common)] += block.T @ block
            if by_row is not None:
                gram[np.ix_(self._rare, common)] += by_row[rows].T @ block
        gram[np.ix_(common, self._rare)] = gram[np.ix_(self._rare, common)].T
        # A rare column is its departures, plus its usual value times the column of ones.
        gram[self._rare] += np.outer(self._usual, gram[-1])
        gram[:, self._rare] += np.outer(gram[:, -1], self._usual)
        return gram
