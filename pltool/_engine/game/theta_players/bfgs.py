"""What a quasi-Newton method remembers of the curvature: all of it, or its last few steps.

Source: Nocedal and Wright, "Numerical Optimization", chapters 6 and 7.
"""

from collections import deque

import numpy as np

from pltool._engine.core.arrays import Array, all_true

MOST_DENSE = 100
_MOST_PAIRS = 12


class DenseMemory:
    """B, the BFGS estimate of the Hessian."""

    def __init__(self) -> None:
        self.hessian: Array | None = None

    def forget(self) -> None:
        self.hessian = None

    def learn(self, move: Array, change: Array) -> None:
        bend = move.dot(change)
        if self.hessian is None:
            if not bend > 0:
                return
            self.hessian = np.eye(len(move)) * (change.dot(change) / bend)
        pushed = self.hessian @ move
        expected = move.dot(pushed)
        if not expected > 0:
            return self.forget()
        if bend < 0.1 * expected:  # Powell's damping keeps B positive definite
            share = 0.9 * expected / (expected - bend)
            change, bend = share * change + (1 - share) * pushed, 0.1 * expected
        self.hessian += change[:, None] * (change / bend) - pushed[:, None] * (pushed / expected)

    def direction(self, slope: Array, free: Array) -> Array | None:
        """−B⁻¹∇L over the free coordinates."""
        if self.hessian is None:
            return None
        if all_true(free):
            return solve_linear(self.hessian, -slope)
        held = np.where(np.outer(free, free), self.hessian, np.eye(len(free)))
        return solve_linear(held, -slope * free)


class LimitedMemory:
    def __init__(self) -> None:
        self._pairs: deque[tuple[Array, Array]] = deque(maxlen=_MOST_PAIRS)

    def forget(self) -> None:
        self._pairs.clear()

    def learn(self, move: Array, change: Array) -> None:
        self._pairs.append((move, change))

    def direction(self, slope: Array, free: Array) -> Array | None:
        """The two-loop recursion, over the steps along which the loss curved upwards."""
        pairs = self._pairs if all_true(free) else [(s * free, y * free) for s, y in self._pairs]
        curved = [(s, y, bend) for s, y in pairs if (bend := s.dot(y)) > 0]
        if not curved:
            return None
        direction, shares = -slope * free, []
        for move, change, bend in reversed(curved):
            shares.append(move.dot(direction) / bend)
            direction -= shares[-1] * change
        _, change, bend = curved[-1]
        direction *= bend / change.dot(change)
        for (move, change, bend), share in zip(curved, reversed(shares), strict=True):
            direction += (share - change.dot(direction) / bend) * move
        return direction


def solve_linear(matrix: Array, target: Array) -> Array | None:
    try:
        found = np.linalg.solve(matrix, target)
    except np.linalg.LinAlgError:
        return None
    return found if all_true(np.isfinite(found)) else None
