"""Least squares with no negative coefficient.

Source: Lawson and Hanson, "Solving Least Squares Problems", chapter 23.
"""

import numpy as np

from pltool._engine.arrays import Array


def nonnegative_least_squares(matrix: Array, target: Array) -> Array:
    """The x ≥ 0 that brings matrix @ x nearest to the target."""
    lengths = np.linalg.norm(matrix, axis=0)
    lengths = np.where(lengths > 0, lengths, 1)
    columns, count = matrix / lengths, matrix.shape[1]
    found, free = np.zeros(count), np.zeros(count, dtype=bool)
    for _ in range(3 * count):
        gains = np.where(free, 0, (target - columns @ found) @ columns)
        if gains.max() <= 1e-13 * np.linalg.norm(target):
            break
        free[gains.argmax()] = True
        while True:
            trial = np.zeros(count)
            trial[free] = np.linalg.lstsq(columns[:, free], target)[0]
            blocked = np.flatnonzero(trial < 0)
            if len(blocked) == 0:
                break
            # Go towards the trial until a coefficient reaches 0, and hold that one there.
            shares = found[blocked] / (found[blocked] - trial[blocked])
            found += shares.min() * (trial - found)
            free[blocked[shares.argmin()]] = False
        found = trial
    return found / lengths
