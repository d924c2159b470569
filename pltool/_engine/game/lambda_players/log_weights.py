"""Weights on the simplex, kept as logarithms so that no step can overflow them."""

import numpy as np

from pltool._engine.core.arrays import Array

ADAPTIVE_FLOOR = 30.0
"""How far below the largest a logarithm may fall, so that it can come back in a few rounds."""


def normalized(logs: Array, axis: int, floor: float | None = None) -> Array:
    """The weights divided by their sum along an axis."""
    logs = logs - logs.max(axis=axis, keepdims=True)
    if floor is not None:
        logs = np.maximum(logs, -floor)
    return logs - np.logaddexp.reduce(logs, axis=axis, keepdims=True)
