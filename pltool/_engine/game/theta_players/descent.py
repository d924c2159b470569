"""Quasi-Newton descent on a loss that may change from one call to the next."""

import numpy as np

from pltool._engine.core.arrays import Array, all_true, norm
from pltool._engine.domains import Ball, Domain, Simplex
from pltool._engine.game.protocol import GameSetup, Lagrangian, LambdaMove, SearchMove
from pltool._engine.game.theta_players.bfgs import MOST_DENSE, DenseMemory, solve_linear
from pltool._engine.game.theta_players.limited_memory import LimitedMemory
from pltool._engine.game.theta_players.line_search import Probe, probe, wolfe_step

_NUDGE = 1e-4
_STILL = 1e-15


class Descent:
    def __init__(self, setup: GameSetup, steps: int) -> None:
        self._problem, self._domain, self._steps = setup.problem, setup.problem.domain, steps
        self._memory = DenseMemory() if setup.problem.dimension <= MOST_DENSE else LimitedMemory()
        self._nudge: Array | None = symmetry_breaker(setup.problem.start, setup.seed)
        self._rest: tuple[LambdaMove, SearchMove] | None = None

    def __call__(self, point: Array, lagrangian: Lagrangian) -> SearchMove:
        if (
            self._rest
            and self._rest[1].path[0] is point
            and _same(self._rest[0], lagrangian.lambda_move)
        ):
            return self._rest[1]
        if self._rest and _softer(lagrangian.lambda_move, self._rest[0]):
            self._memory.forget()  # or its steps would be too short to register
            self._rest = None
        path, here = [point], probe(lagrangian, point)
        if self._nudge is not None:
            here, self._nudge = self._nudged(here, lagrangian, self._nudge), None
            path.append(here.point)
        for _ in range(self._steps):
            there = self._step(here, lagrangian)
            if there is None:
                units = self._problem.units(here.point)
                self._rest = lagrangian.lambda_move, SearchMove([here.point], units=units)
                return SearchMove(path, units=units)
            self._memory.learn(here, there)
            path.append(there.point)
            here = there
        return SearchMove(path)

    def _nudged(self, here: Probe, lagrangian: Lagrangian, nudge: Array) -> Probe:
        there = probe(lagrangian, nudged(self._domain, here.point, nudge))
        return there if np.isfinite(there.value) else here

    def _step(self, here: Probe, lagrangian: Lagrangian) -> Probe | None:
        point, slope, penalty = here.point, here.slope, lagrangian.lambda_move.penalty
        length, steepness = 1 + float(norm(point)), float(norm(slope))
        if not 0 < steepness < np.inf:
            return None
        glance = 1e-7 * length / steepness
        pushed = point - glance * slope
        landed = self._domain.project(pushed)
        free = landed == pushed
        pressed = not all_true(free)
        if pressed and isinstance(self._domain, Ball | Simplex):
            direction = self._along_surface(point, slope, 1e3 * glance)
        elif (direction := self._memory.direction(here, free, penalty)) is not None and pressed:
            direction = np.where(free, direction, landed - point)
        if direction is not None:
            if all_true(np.abs(direction) <= _STILL * (1 + np.abs(point))):
                return None
            if there := wolfe_step(lagrangian, self._domain, here, direction):
                return there
        size = 0.1 * length / (float(norm(slope * free)) or steepness)
        if there := wolfe_step(lagrangian, self._domain, here, -size * slope):
            self._memory.forget()
        return there

    def _along_surface(self, point: Array, slope: Array, size: float) -> Array | None:
        """Newton's step on θ = Π(θ − size·∇L), for a boundary that does not follow the axes."""
        if not isinstance(self._memory, DenseMemory) or (hessian := self._memory.hessian) is None:
            return None
        project, pushed, axes = self._domain.project, point - size * slope, np.eye(len(point))
        nudge = 1e-2 * size * norm(slope)
        tangents = (project(pushed + nudge * axes) - project(pushed - nudge * axes)) / (2 * nudge)
        return solve_linear(axes - tangents + size * tangents @ hessian, project(pushed) - point)


def symmetry_breaker(start: Array, seed: int) -> Array:
    """A tiny move off the start, since descent never leaves a saddle or a plane of symmetry."""
    return _NUDGE * np.random.default_rng(seed).uniform(0.5, 1, len(start)) * (1 + np.abs(start))


def nudged(domain: Domain, point: Array, nudge: Array) -> Array:
    """Each coordinate moves backwards if the domain stops it from moving forwards."""
    ahead, behind = domain.project(point + np.array([nudge, -nudge]))
    return domain.project(np.where(ahead == point, behind, ahead))


def _same(one: LambdaMove, other: LambdaMove) -> bool:
    return one.penalty is other.penalty and all_true(one.weights == other.weights)


def _softer(new: LambdaMove, old: LambdaMove) -> bool:
    if new.penalty is None or old.penalty is None:
        return False
    return bool(np.count_nonzero(new.penalty < old.penalty / 4))
