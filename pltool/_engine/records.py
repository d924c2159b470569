"""Compact records of what happens in each round."""

import numpy as np
from numpy.typing import ArrayLike

from pltool._engine.arrays import Array

_MOST_POINTS = 20
_MOST_NUMBERS = 1_000_000


class Rows:
    """Packed as they come, since a list of short arrays takes ten times the memory."""

    def __init__(self, *shape: int) -> None:
        self._shape, self._bytes = shape, bytearray()

    def add(self, row: ArrayLike) -> None:
        self._bytes += np.asarray(row, dtype=float).tobytes()

    def __bool__(self) -> bool:
        return bool(self._bytes)

    def array(self) -> Array:
        return np.frombuffer(self._bytes).reshape(-1, *self._shape)


class InnerPaths:
    """For drawing: a round's first steps, which are its longest, and its last, padded with NaN."""

    def __init__(self, rounds: int, dimension: int) -> None:
        self._width = int(np.clip(_MOST_NUMBERS // (rounds * dimension), 0, _MOST_POINTS))
        self._paths = np.full((rounds, self._width, dimension), np.nan, dtype=np.float32)
        self._count = self._longest = 0

    def add(self, path: list[Array]) -> None:
        if self._width >= 2:
            kept = path if len(path) <= self._width else [*path[: self._width - 1], path[-1]]
            self._paths[self._count, : len(kept)] = kept
            self._longest = max(self._longest, len(kept))
        self._count += 1

    def array(self) -> Array:
        return self._paths[: self._count, : self._longest].copy()
