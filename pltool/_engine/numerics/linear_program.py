"""The dual simplex method, for linear programs with few rows and many columns.

A basis is a set of columns in use and as many rows held tight, so each step solves a system no
larger than the solution's support. Source: Nocedal and Wright, "Numerical Optimization", 13.6.
"""

import numpy as np

from pltool._engine.core.arrays import Array

_FEASIBLE, _OPTIMAL, _PIVOT = 1e-11, 1e-11, 1e-11


def cheapest_mixture(
    costs: Array, loads: Array, limits: Array, sizes: Array
) -> tuple[Array, Array] | None:
    """Minimize costs·x over x ≥ 0 with loads @ x ≤ limits and sizes·x = 1.

    Gives a vertex and the prices of the limits, or None if no x was found. A column of size 0 must
    not have a negative cost.
    """
    rows, targets = np.vstack([sizes, loads]), np.concatenate([[1], limits])
    count, lengths = len(costs), np.abs(rows).max(axis=0)
    sized = np.flatnonzero(sizes)
    used, tight = [int(sized[(costs[sized] / sizes[sized]).argmin()])], [0]
    for _ in range(200 + 50 * len(rows)):
        held = rows[tight]
        try:
            inverse = np.linalg.inv(held[:, used])
        except np.linalg.LinAlgError:
            return None
        amounts, prices = inverse @ targets[tight], -costs[used] @ inverse
        amounts += inverse @ (targets[tight] - held[:, used] @ amounts)
        slacks = targets - rows[:, used] @ amounts
        slacks[tight] = 0
        shortfalls = np.concatenate([amounts * lengths[used], slacks])
        if shortfalls[worst := int(shortfalls.argmin())] >= -_FEASIBLE:
            solution, duals = np.zeros(count), np.zeros(len(rows))
            solution[used], duals[tight] = amounts, prices
            return np.maximum(solution, 0), np.maximum(duals[1:], 0)

        # How fast each idle column, and the slack of each tight row, makes up that shortfall.
        row = worst - len(used)
        through = -inverse[worst] if row < 0 else rows[row, used] @ inverse
        direct = 0 if row < 0 else rows[row]
        rates = np.concatenate([through @ held - direct, through])
        rates[[*used, count]] = 0
        noise = np.concatenate([np.abs(through) @ np.abs(held) + np.abs(direct), np.abs(through)])
        entering = _ratio_test(np.concatenate([costs + prices @ held, prices]), rates, noise)
        if entering is None:
            return None
        if row < 0:
            del used[worst]
        else:
            tight.append(row)
        if entering < count:
            used.append(entering)
        else:
            del tight[entering - count]
    return None


def _ratio_test(reduced_costs: Array, rates: Array, noise: Array) -> int | None:
    """Harris's: of the candidates that are nearly the cheapest, the one with the largest pivot."""
    candidates = np.flatnonzero(rates > _PIVOT * np.maximum(noise, 1e-2))
    if len(candidates) == 0:
        return None
    costs, rates = np.maximum(reduced_costs[candidates], 0), rates[candidates]
    nearly = costs / rates <= ((costs + _OPTIMAL) / rates).min()
    return int(candidates[np.where(nearly, rates, 0).argmax()])
