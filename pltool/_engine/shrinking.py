"""The best mixture of some candidates: a linear program whose solution has at most m + 1 of them.

From Cotter, Jiang and Sridharan, "Two-Player Games for Efficient Non-Convex Constrained
Optimization".
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linprog

from pltool._engine.arrays import Array, Integers

_ALLOWANCE = 1e-9


@dataclass(frozen=True)
class Blend:
    indices: Integers
    weights: Array
    feasible: bool
    prices: Array
    """The dual solution, as weights on g_0, …, g_m. That of g_0 is 0 if infeasible."""


def allowances(values: Array) -> Array:
    """The violation that still counts as none, smaller for a constraint in small units."""
    return _ALLOWANCE * np.minimum(np.abs(values[:, 1:]).max(axis=0), 1)


def shrink(values: Array) -> Blend:
    """Minimize E g_0 subject to E g_i ≤ 0, or failing that the largest E g_i.

    `values` has a row (g_0, …, g_m) for each candidate.
    """
    _, distinct = np.unique(values, axis=0, return_index=True)
    objective, constraints = values[distinct, 0], values[distinct, 1:].T
    # The solver's tolerances are absolute, so every row is brought to one size.
    unit = max(float(np.ptp(objective)), 1e-300) / 1e3
    units = np.maximum(np.abs(constraints).max(axis=1), 1e-300) / 1e3
    scaled = constraints / units[:, None]
    solved = _vertex((objective - objective.min()) / unit, scaled, allowances(values) / units, 0)
    feasible = solved is not None
    if solved is None:
        unit = float(units.max())
        slack = -unit / units[:, None]
        costs = np.r_[np.zeros(len(objective)), 1]
        solved = _vertex(costs, np.hstack([scaled, slack]), np.zeros(len(units)), 1)
    if solved is None:  # too badly scaled even for that: fall back on the best single candidate
        least = constraints.max(axis=0).argmin()
        solved = np.eye(1, len(objective), least)[0], np.ones(len(units))
    weights, duals = solved
    kept = np.flatnonzero(weights > 0)
    prices = np.r_[float(feasible), duals * unit / units]
    return Blend(distinct[kept], weights[kept] / weights[kept].sum(), feasible, prices)


def _vertex(costs: Array, rows: Array, limits: Array, slacks: int) -> tuple[Array, Array] | None:
    """Weights and duals by the simplex method, since only a vertex is sure to be sparse."""
    count = len(costs) - slacks
    total = np.r_[np.ones(count), np.zeros(slacks)][None]
    options = {"primal_feasibility_tolerance": 1e-10, "presolve": False}
    result = linprog(costs, rows, limits, total, [1], method="highs-ds", options=options)
    return (result.x[:count], -result.ineqlin.marginals) if result.success else None
