"""Choosing one draw for each batch of rows, so that together they meet the constraints.

A greedy search that raises the weights of the broken constraints whenever it is stuck.

Source: Morris, "The Breakout Method for Escaping from Local Minima".
"""

import numpy as np

from pltool._engine.core.arrays import Array, Integers

TOLERANCE = 1e-12
"""For rounding in a rate."""

_STEPS = 300


def choose_draws(fixed: Array, shares: Array) -> Integers:
    """The draws with which fixed + Σ_b shares[draws_b, b] ≤ 0, or else the nearest found.

    `shares` has the shape (draws, batches, constraints). Every batch starts on its first draw.
    """
    batches, weights = np.arange(shares.shape[1]), np.ones(len(fixed))
    draws = np.zeros(len(batches), dtype=np.intp)
    nearest, least = draws.copy(), np.inf
    for _ in range(_STEPS):
        taken = shares[draws, batches]
        values = fixed + taken.sum(axis=0)
        if (worst := values.max(initial=0)) < least:
            nearest, least = draws.copy(), worst
        if worst <= TOLERANCE:
            break
        costs = np.maximum(shares + (values - taken), 0) @ weights
        draw, batch = np.unravel_index(costs.argmin(), costs.shape)
        if costs[draw, batch] < (1 - 1e-9) * np.maximum(values, 0) @ weights:
            draws[batch] = draw
        else:
            weights[values > TOLERANCE] *= 2
    return nearest
