"""Compact records of what happens in each round."""

import numpy as np
from numpy.typing import ArrayLike

from pltool._engine.core.arrays import Array

_MOST_POINTS = 20
_MOST_NUMBERS = 1_000_000


class Rows:
    """Packed as they come, since a list of short arrays takes ten times the memory."""

    def __init__(self, *shape: int) -> None:
        self._shape, self._bytes = shape, bytearray()

    def add(self, row: ArrayLike) -> None:
        self._bytes += np.asarray(row, float).tobytes()

    def __bool__(self) -> bool:
        return bool(self._bytes)

    def array(self) -> Array:
        return np.frombuffer(self._bytes).reshape(-1, *self._shape)


class InnerPaths:
    """For drawing: a round's first steps, which are its longest, and its last, padded with NaN."""

    def __init__(self, rounds: int, dimension: int) -> None:
        width = min(_MOST_NUMBERS // (rounds * dimension), _MOST_POINTS)
        self._width = width if width >= 2 else 0
        self._points = Rows(dimension)
        self._lengths: list[int] = []

    def add(self, path: list[Array]) -> None:
        if len(path) > self._width:
            path = [*path[: self._width - 1], path[-1]] if self._width else []
        self._lengths.append(len(path))
        self._points.add(path)

    def array(self) -> Array:
        points, lengths = self._points.array(), np.array(self._lengths, int)
        taken = np.arange(lengths.max(initial=0)) < lengths[:, None]
        paths = np.full((*taken.shape, points.shape[1]), np.nan, dtype=np.float32)
        paths[taken] = points
        return paths
