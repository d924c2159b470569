"""Array conventions. Points have shape (..., d), so that one call serves a whole batch."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Vector = tuple[float, ...]
"""A point as an experiment holds it."""

ZERO = np.zeros(())
"""For inner loops. Converting the number 0 takes NumPy as long as a short operation."""
_FAR = 1e100
"""Past this, floats may raise an error where NumPy gives ∞ or NaN."""


def dot(left: Array, right: Array) -> Array:
    # For two lone vectors the method gives the same, in a quarter of the time.
    return left.dot(right) if left.ndim == right.ndim == 1 else np.vecdot(left, right)


def norm(vectors: Array) -> Array:
    return np.sqrt(dot(vectors, vectors))


def weighted_sum(weights: Array, rows: Array) -> Array:
    """Shapes (..., n) and (..., n, d) to (..., d)."""
    if rows.ndim > 2:
        return np.vecmat(weights, rows)
    return weights.dot(rows) if weights.ndim == 1 else weights @ rows


def planar_coordinates(points: Array) -> tuple[Any, Any, Any]:
    """The module whose functions suit x and y, then those. One point is far quicker in floats."""
    if points.ndim == 1:
        x, y = points.tolist()
        if abs(x) + abs(y) < _FAR:
            return math, x, y
    return np, points[..., 0], points[..., 1]


def joined(parts: list[Any]) -> Array:
    """Along a last axis."""
    whole = np.array(parts)
    return whole if whole.ndim == 1 else whole.transpose(*range(1, whole.ndim), 0)


def all_true(conditions: NDArray[Any]) -> bool:
    """For inner loops. On a short array `np.all` takes six times as long."""
    return np.count_nonzero(conditions) == conditions.size


def running_mean(series: Array) -> Array:
    """Row t is the mean of rows 0 to t."""
    counts = np.arange(1, len(series) + 1).reshape(-1, *[1] * (series.ndim - 1))
    return np.cumsum(series, axis=0) / counts


def padded(series: Array | Integers, count: int) -> Array:
    """Cut or filled with NaN to so many rows."""
    rows = np.full((count, *series.shape[1:]), np.nan)
    rows[: len(series)] = series[:count]
    return rows


def rotated(points: Array, angle: float | Array) -> Array:
    """The points turned anticlockwise in the plane of their first two coordinates."""
    cosine, sine = np.cos(angle), np.sin(angle)
    x, y = points[..., 0], points[..., 1]
    turned = np.empty((*np.broadcast_shapes(x.shape, np.shape(angle)), points.shape[-1]))
    turned[..., 0] = cosine * x - sine * y
    turned[..., 1] = sine * x + cosine * y
    turned[..., 2:] = points[..., 2:]
    return turned


def as_vector(point: Array) -> Vector:
    return tuple(float(coordinate) for coordinate in point)
