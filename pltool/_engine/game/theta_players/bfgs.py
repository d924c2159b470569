"""What a quasi-Newton method remembers of the curvature, where a whole matrix can be kept.

Source: Nocedal and Wright, "Numerical Optimization", chapter 6.
"""

import numpy as np

from pltool._engine.core.arrays import Array, all_true
from pltool._engine.game.theta_players.line_search import Probe

MOST_DENSE = 100


class DenseMemory:
    """B, the BFGS estimate of the Hessian."""

    def __init__(self) -> None:
        self.hessian: Array | None = None

    def forget(self) -> None:
        self.hessian = None

    def learn(self, here: Probe, there: Probe) -> None:
        move, change = there.point - here.point, there.slope - here.slope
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

    def direction(self, here: Probe, free: Array, penalty: Array | None) -> Array | None:
        """−B⁻¹∇L over the free coordinates. B has learnt the penalty with the rest."""
        if self.hessian is None:
            return None
        if all_true(free):
            return solve_linear(self.hessian, -here.slope)
        held = np.where(np.outer(free, free), self.hessian, np.eye(len(free)))
        return solve_linear(held, -here.slope * free)


def solve_linear(matrix: Array, target: Array) -> Array | None:
    try:
        found = np.linalg.solve(matrix, target)
    except np.linalg.LinAlgError:
        return None
    return found if all_true(np.isfinite(found)) else None
