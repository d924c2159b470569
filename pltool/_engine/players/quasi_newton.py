"""The quasi-Newton θ-player, which learns the loss's curvature from its own steps.

    θ ← Π(θ − t H∇L)

H is the limited-memory BFGS estimate of the inverse Hessian, over the coordinates that the domain
leaves free, and t meets the weak Wolfe conditions. Where that fails it falls back on the gradient.
It steps round undefined points, and rests while the loss stays as it was.
Source: Nocedal, "Updating Quasi-Newton Matrices with Limited Storage".
"""

from collections import deque
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.arrays import Array, norm
from pltool._engine.parameters import component, parameter
from pltool._engine.players.line_search import Probe, probe, wolfe_step
from pltool._engine.players.protocol import Arena, Lagrangian, Offer, Respond, Search, ThetaPlayer

_MEMORY = 12
_STILL = 1e-13


@component
class QuasiNewton(ThetaPlayer):
    title: ClassVar[str] = "Quasi-Newton"
    kind: Literal["quasi_newton"] = "quasi_newton"
    steps: int = parameter(
        5, "Steps a round", "Fewer, once θ is at a minimum.", least=1, most=1000, slider=(1, 50)
    )

    def begin(self, arena: Arena) -> Respond:
        return _Descent(arena, self.steps)


class _Descent:
    def __init__(self, arena: Arena, steps: int) -> None:
        self._domain, self._steps = arena.problem.domain, steps
        self._pairs: deque[tuple[Array, Array]] = deque(
            maxlen=min(_MEMORY, 2 * arena.problem.dimension + 2)
        )
        self._rest: tuple[Offer, Search] | None = None

    def __call__(self, point: Array, lagrangian: Lagrangian) -> Search:
        if self._rest and self._rest[1].path[0] is point and _same(self._rest[0], lagrangian.offer):
            return self._rest[1]
        path, here = [point], probe(lagrangian, point)
        for _ in range(self._steps):
            there = self._step(here, lagrangian)
            if there is None:
                self._rest = lagrangian.offer, Search([here.point])
                return Search(path)
            self._pairs.append((there.point - here.point, there.slope - here.slope))
            path.append(there.point)
            here = there
        return Search(path, settled=False)

    def _step(self, here: Probe, lagrangian: Lagrangian) -> Probe | None:
        point, slope = here.point, here.slope
        length, steepness = 1 + float(norm(point)), float(norm(slope))
        if not 0 < steepness < np.inf:
            return None
        pushed = point - 1e-7 * length / steepness * slope
        landed = self._domain.project(pushed)
        free = landed == pushed
        direction = self._direction(slope, free)
        if direction is not None:
            direction = np.where(free, direction, landed - point)
            if np.all(np.abs(direction) <= _STILL * (1 + np.abs(point))):
                return None
            if there := wolfe_step(lagrangian, self._domain, here, direction):
                return there
        self._pairs.clear()
        size = 0.1 * length / (float(norm(slope * free)) or steepness)
        return wolfe_step(lagrangian, self._domain, here, -size * slope)

    def _direction(self, slope: Array, free: Array) -> Array | None:
        """−H∇L by the two-loop recursion, from the steps along which the loss curved upwards."""
        pairs = self._pairs if free.all() else [(s * free, y * free) for s, y in self._pairs]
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


def _same(one: Offer, other: Offer) -> bool:
    return one.penalty is other.penalty and bool((one.weights == other.weights).all())
