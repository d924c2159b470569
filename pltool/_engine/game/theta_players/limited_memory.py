"""The curvature of a loss in too many variables for a matrix: its last few steps, and its penalty.

An augmented Lagrangian has the Hessian B + JᵀCJ, where B is the Lagrangian's, J holds the slopes of
the constraints that push, and C their penalties. A few steps cannot describe the second term, which
is stiff in as many directions as J has rows. It is known exactly, so only B is learnt.
Source: Nocedal and Wright, "Numerical Optimization", chapters 5, 7 and 17.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from pltool._engine.core.arrays import Array, all_true, norm
from pltool._engine.game.theta_players.line_search import Probe

_MOST_PAIRS = 12
_MOST_CONJUGATE_STEPS = 500
_RESIDUAL = 1e-4

Pair = tuple[Array, Array, float]
"""A move, the change of slope along it, and their product."""
Operator = Callable[[Array], Array]


class LimitedMemory:
    def __init__(self) -> None:
        self._pairs: deque[tuple[Array, Array]] = deque(maxlen=_MOST_PAIRS)
        self._curvature = 0.0
        """Of B, in the directions that no step has explored."""

    def forget(self) -> None:
        self._pairs.clear()

    def learn(self, here: Probe, there: Probe) -> None:
        move, change = there.point - here.point, there.slope - there.weights @ here.jacobian
        self._pairs.append((move, change))
        if (bend := move.dot(change)) > 0:
            self._curvature = change.dot(change) / bend
        else:  # as in a linear program, where the steps should grow until a constraint stops them
            self._curvature = (self._curvature or float(norm(here.slope) / norm(move))) / 4

    def direction(self, here: Probe, free: Array, penalty: Array | None) -> Array | None:
        """−(B + JᵀCJ)⁻¹∇L over the free coordinates."""
        pairs = self._pairs if all_true(free) else [(s * free, y * free) for s, y in self._pairs]
        curved = [(s, y, bend) for s, y in pairs if (bend := s.dot(y)) > 1e-8 * norm(s) * norm(y)]
        pushing = np.flatnonzero(here.weights[1:] > 0)
        if penalty is None or not len(pushing):
            return _inverse_times(curved, -here.slope * free) if curved else None
        if not self._curvature > 0:
            return None
        learnt, normals = _hessian(curved, self._curvature, len(free)), here.jacobian[pushing + 1]
        transposed, stiffness = normals.T, penalty[pushing]
        found = _conjugate_gradients(
            lambda v: (learnt(v) + transposed @ (stiffness * (normals @ v))) * free,
            -here.slope * free,
        )
        return found if all_true(np.isfinite(found)) else None


def _inverse_times(pairs: list[Pair], vector: Array) -> Array:
    """B⁻¹ times it, by the two-loop recursion."""
    shares = []
    for move, change, bend in reversed(pairs):
        shares.append(move.dot(vector) / bend)
        vector = vector - shares[-1] * change
    _, change, bend = pairs[-1]
    vector *= bend / change.dot(change)
    for (move, change, bend), share in zip(pairs, reversed(shares), strict=True):
        vector += (share - change.dot(vector) / bend) * move
    return vector


def _hessian(pairs: list[Pair], curvature: float, dimension: int) -> Operator:
    """B: a multiple of the identity, with BFGS's two corrections of rank one for each pair."""
    axes, sizes = np.zeros((2 * len(pairs), dimension)), np.zeros(2 * len(pairs))

    def times(vector: Array) -> Array:
        return curvature * vector + (sizes * (axes @ vector)) @ axes

    for index, (move, change, bend) in enumerate(pairs):
        pushed, rows = times(move), slice(2 * index, 2 * index + 2)
        if (expected := move.dot(pushed)) > 0:
            axes[rows], sizes[rows] = (change, pushed), (1 / bend, -1 / expected)
    return times


def _conjugate_gradients(times: Operator, target: Array) -> Array:
    solution, residual, direction = np.zeros_like(target), target, target
    squared = first = residual.dot(residual)
    for _ in range(min(len(target), _MOST_CONJUGATE_STEPS)):
        if not squared > _RESIDUAL**2 * first:
            break
        pushed = times(direction)
        size = squared / direction.dot(pushed)
        solution, residual = solution + size * direction, residual - size * pushed
        previous, squared = squared, residual.dot(residual)
        direction = residual + squared / previous * direction
    return solution
