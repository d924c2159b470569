"""The best mixture of some candidates: a linear program whose solution has at most m + 1 of them.

From Cotter, Jiang and Sridharan, "Two-Player Games for Efficient Non-Convex Constrained
Optimization".
"""

from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.numerics.linear_program import cheapest_mixture

_ALLOWANCE = 1e-9
ROUNDING = 1e-13


@dataclass(frozen=True)
class Blend:
    indices: Integers
    weights: Array
    feasible: bool
    prices: Array
    """The dual solution, as weights on g_0, …, g_m. That of g_0 is 0 if infeasible."""


def allowances(units: Array) -> Array:
    """The violation of each constraint that still counts as none.

    It is 1e-9, but less for a constraint in small units, and more where rounding alone exceeds it.
    """
    return np.maximum(_ALLOWANCE * np.minimum(units[1:], 1), ROUNDING * units[1:])


def _sizes(values: Array, units: Array | None) -> Array:
    if units is None:
        units = np.minimum(np.abs(values).max(axis=0), 1)
    return np.where(units > 0, units, 1)


def best_index(values: Array, units: Array | None = None) -> int:
    """The lowest objective among feasible rows; if there is none, the least violation."""
    feasible = np.all(values[:, 1:] <= allowances(_sizes(values, units)), axis=1)
    if feasible.any():
        return int(np.where(feasible, values[:, 0], np.inf).argmin())
    return int(values[:, 1:].max(axis=1).argmin())


def shrink(values: Array, units: Array | None = None) -> Blend:
    """Minimize E g_0 subject to E g_i ≤ 0, or failing that the largest E g_i.

    `values` has a row (g_0, …, g_m) for each candidate. `units` are the sizes of those functions,
    where they are known better than the values show.
    """
    units = _sizes(values, units)
    allowed, best = allowances(units), best_index(values, units)
    distinct = _distinct(values)
    rows = values[distinct] - np.eye(1, values.shape[1]) * values[best, 0]
    # The solver's tolerances are absolute, so each function is measured by its typical size here.
    scales = np.clip(np.median(np.abs(rows), axis=0), 1e-5 * units, 1e4 * units)
    solved = _vertex(rows / scales, 0.9 * allowed / scales[1:])
    alone = bool(np.all(values[best, 1:] <= allowed))
    if solved is not None and np.all(solved[0] @ rows[:, 1:] <= 2 * allowed):
        weights, prices = solved[0], np.r_[1, solved[1] * scales[0] / scales[1:]]
        # A gain that the allowance alone buys is no reason to mix.
        if alone and -weights @ rows[:, 0] <= 2 * prices[1:] @ allowed + ROUNDING * units[0]:
            return Blend(np.array([best]), np.ones(1), True, prices)
        return _blend(distinct, weights, True, prices)
    if not alone:
        rows[:, 0], scale = 0, max(values[best, 1:].max(), 1e-300)
        if solved := _vertex(rows / scale, np.zeros(len(allowed)), slack=True):
            feasible = bool(np.all(solved[0] @ rows[:, 1:] <= allowed))
            return _blend(distinct, solved[0], feasible, np.r_[0, solved[1]])
    return Blend(
        np.array([best]), np.ones(1), alone, np.r_[alone, values[best, 1:] > allowed] * 1.0
    )


def _distinct(values: Array) -> Integers:
    """The first of each set of equal rows, in the order of their values."""
    order = np.lexsort(values.T[::-1])
    ranked = values[order]
    return order[np.concatenate([[True], (ranked[1:] != ranked[:-1]).any(axis=1)])]


def _blend(indices: Integers, weights: Array, feasible: bool, prices: Array) -> Blend:
    kept = np.flatnonzero(weights)
    return Blend(indices[kept], weights[kept], feasible, prices)


def _vertex(rows: Array, limits: Array, slack: bool = False) -> tuple[Array, Array] | None:
    """Weights and duals by the simplex method, since only a vertex is sure to be sparse.

    With `slack`, one more variable loosens every limit at a cost of 1.
    """
    # A wild candidate is counted in smaller portions, so that it cannot swamp the rest.
    portions = 1 / np.maximum(np.abs(rows).max(axis=1) / 1e4, 1)
    table = np.c_[portions, rows * portions[:, None]]
    if slack:
        table = np.vstack([table, np.r_[0, 1, -np.ones(len(limits))]])
    if (found := cheapest_mixture(table[:, 1], table[:, 2:].T, limits, table[:, 0])) is None:
        return None
    weights = found[0][: len(rows)] * portions
    return weights / weights.sum(), found[1]
