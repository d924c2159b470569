"""Linear algebra with no rounding, on arrays of fractions."""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

Exact = NDArray[Any]


def zeros(dimension: int) -> Exact:
    return np.full((dimension, dimension), Fraction(0))


def is_semidefinite(matrix: Exact) -> bool:
    """Whether a symmetric matrix has no negative eigenvalue, by elimination."""
    rest = matrix.copy()
    for index in range(len(rest)):
        pivot, others = rest[index, index], index + 1 + np.flatnonzero(rest[index, index + 1 :])
        if pivot < 0 or (pivot == 0 and len(others)):
            return False
        if len(others):
            rest[np.ix_(others, others)] -= np.outer(
                rest[index, others], rest[index, others] / pivot
            )
    return True


def least_eigenvalue(matrix: Exact) -> float:
    """A lower bound: exact for a diagonal matrix, and not negative for a semidefinite one."""
    diagonal = np.diagonal(matrix)
    if np.count_nonzero(matrix) == np.count_nonzero(diagonal):
        least = min(diagonal)
        return float(least) if float(least) <= least else float(np.nextafter(float(least), -np.inf))
    values = np.linalg.eigvalsh(matrix.astype(float))
    bound = float(values[0] - 1e-14 * len(matrix) * np.abs(values).max())
    return (
        0.0 if bound < 0 <= values[0] + (values[0] - bound) and is_semidefinite(matrix) else bound
    )


def _reduced(table: Exact, columns: int) -> tuple[Exact, list[int]]:
    """Gauss–Jordan elimination on the first columns, and those that had a pivot."""
    table, pivots = table.copy(), list[int]()
    for column in range(columns):
        done = len(pivots)
        if len(candidates := np.flatnonzero(table[done:, column])) == 0:
            continue
        table[[done, done + candidates[0]]] = table[[done + candidates[0], done]]
        table[done] = table[done] / Fraction(table[done, column])
        for row in np.flatnonzero(table[:, column]):
            if row != done:
                table[row] = table[row] - table[row, column] * table[done]
        pivots.append(column)
    return table, pivots


def independent_columns(matrix: Exact) -> list[int]:
    """As many as there can be. The others are combinations of them."""
    return _reduced(matrix, matrix.shape[1])[1]


def rank(matrix: Exact) -> int:
    return len(independent_columns(matrix))


def solve(matrix: Exact, target: Exact) -> Exact | None:
    """One solution, with 0 for the unknowns that are free, or None if there is none."""
    table, pivots = _reduced(np.c_[matrix, target], matrix.shape[1])
    if np.count_nonzero(table[len(pivots) :, -1]):
        return None
    solution = np.full(matrix.shape[1], Fraction(0))
    solution[pivots] = table[: len(pivots), -1]
    return solution


def exact_fractions(point: NDArray[Any]) -> list[Fraction]:
    return list(map(Fraction, point.tolist()))


def simple_fractions(point: Any, largest_denominator: int) -> list[Fraction]:
    return [Fraction(float(each)).limit_denominator(largest_denominator) for each in point]
