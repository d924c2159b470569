"""Weights on the simplex, kept as logarithms so that no step can overflow them."""

import numpy as np

from pltool._engine.core.arrays import Array

ADAPTIVE_FLOOR = 30.0
"""How far below the largest a logarithm may fall, so that it can come back in a few rounds."""
_LARGE_LOG = 30.0


def normalized(logs: Array, axis: int) -> Array:
    """The weights divided by their sum along an axis."""
    totals = np.logaddexp.reduce(logs, axis, keepdims=True)
    logs = logs - totals
    if np.vdot(totals, totals) > _LARGE_LOG**2:  # its rounding error is not small beside 1
        logs -= np.logaddexp.reduce(logs, axis, keepdims=True)
    return logs


def floored(logs: Array, axis: int) -> Array:
    """The weights as shares of the largest along an axis, none of them below the floor."""
    return np.maximum(logs - logs.max(axis=axis, keepdims=True), -ADAPTIVE_FLOOR)
