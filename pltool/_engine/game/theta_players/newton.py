"""The θ-player for a barrier: damped Newton steps on g_0 − Σ ln(−g_i)/t, along the equalities.

It first finds a strictly feasible point. Curvature comes from differences of gradients, and is made
positive where it is not. If the loss has no minimum, since θ can move away from a constraint for
ever, a ball round θ joins the barrier, and grows whenever θ presses on it.
Source: Boyd and Vandenberghe, "Convex Optimization", sections 10.2 and 11.4.
"""

from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.core.errors import FieldError
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.pseudocode import Statement
from pltool._engine.game.interior import Interior
from pltool._engine.game.loop import GameHistory
from pltool._engine.game.players import LambdaPlayer, ThetaPlayer
from pltool._engine.game.protocol import GameSetup, Lagrangian, LambdaMove, Respond, SearchMove

MOST_VARIABLES = 200
_CENTRED, _FULL_STEP = 1e-9, 1e-2
"""Of the squared Newton decrement of t·g_0 − Σ ln(−g_i)."""
_MOST_HALVINGS = 50
_FAR = 1e7


@dataclass(slots=True)
class _OutsideMove(SearchMove):
    def played(self, move: LambdaMove) -> LambdaMove:
        return move._replace(barrier=np.nan)


@dataclass(slots=True)
class CentringMove(SearchMove):
    weights: Array | None = None
    """(1, λ), with λ_i = −1/(t·g_i) and the equalities' multipliers."""

    def played(self, move: LambdaMove) -> LambdaMove:
        return move if self.weights is None else move._replace(weights=self.weights)


class _Step(NamedTuple):
    direction: Array
    decrement: float
    multipliers: Array
    normals: Array
    """Of the equalities."""


class _Centring:
    def __init__(self, setup: GameSetup, steps: int) -> None:
        self._problem, self._steps = setup.problem, steps
        self._interior: Interior | None = None
        self._ball: tuple[Array, float] | None = None
        self._rest: tuple[float | None, SearchMove] | None = None
        """Its last move, and the 1/t for which that stands. None is for every t."""

    def __call__(self, point: Array, lagrangian: Lagrangian) -> SearchMove:
        weight, path = lagrangian.lambda_move.barrier, [point]
        assert weight is not None
        if self._interior is None:
            self._interior = Interior(self._problem, lagrangian.oracle.count)
            inside, found = self._interior.strictly_feasible_point()
            path.append(inside)
            if not found:
                self._rest = None, _OutsideMove([inside])
                return _OutsideMove(path)
        if self._rest and self._rest[0] in (None, weight):
            return self._rest[1]
        move = self._centred(self._interior, path, weight)
        if self._ball and self._room(move.path[-1]) < 1e-2:
            self._ball = self._ball[0], 10 * self._ball[1]
        elif move.units is not None:
            still = CentringMove(
                move.path[-1:], move.budget, move.gap_bound, move.units, move.weights
            )
            self._rest = weight, still
        return move

    def _centred(self, interior: Interior, path: list[Array], weight: float) -> CentringMove:
        first, origin = len(path), path[-1]
        for _ in range(self._steps):
            if (step := self._newton_step(interior, path[-1], weight)) is None:
                return CentringMove(path, units=self._problem.units(path[-1]))
            ahead = self._line_search(interior, path[-1], step, weight)
            if ahead is not None:
                path.append(ahead)
            if ahead is None or step.decrement <= _CENTRED:
                central = step.decrement <= 1e-6 and self._ball is None
                gap = weight * step.decrement if central else np.nan
                units = self._problem.units(path[-1])
                return CentringMove(path, np.nan, gap, units, interior.weights(step.multipliers))
            if self._ball is None and norm(ahead) > _FAR * (1 + norm(origin)):
                self._ball = origin, 3 * (1 + float(norm(origin)))
                return self._centred(interior, path[:first], weight)
        return CentringMove(path, weights=interior.weights(step.multipliers) if step else None)

    def _room(self, point: Array) -> float:
        """Inside the ball: 1 at its centre, and 0 at its edge."""
        return 1 - float(norm(point - self._ball[0]) / self._ball[1]) ** 2 if self._ball else 1.0

    def _loss(self, interior: Interior, point: Array, weight: float) -> float:
        values, room = interior.values(point), self._room(point)
        if not (interior.holds(values) and room > 0):
            return np.inf
        return float(values[0] - weight * (np.log(-values[interior.unequal]).sum() + np.log(room)))

    def _newton_step(self, interior: Interior, point: Array, weight: float) -> _Step | None:
        values, jacobian = interior.values(point), interior.jacobian(point)
        if not np.isfinite(jacobian).all():
            return None
        slacks = -values[interior.unequal]
        sides, normals = jacobian[interior.unequal] / slacks[:, None], jacobian[interior.equal]
        slope = jacobian[0] + weight * sides.sum(axis=0)
        multipliers = np.r_[1, weight / slacks, np.linalg.lstsq(normals.T, -slope)[0]]
        nudges = 1e-6 * (1e-2 + np.abs(point))
        changes = [
            multipliers @ (interior.jacobian(point + each) - jacobian) for each in np.diag(nudges)
        ]
        bends = np.nan_to_num(np.array(changes) / nudges[:, None], posinf=0, neginf=0)
        hessian = (bends + bends.T) / 2 + weight * sides.T @ sides
        if self._ball:
            scale = 2 / (self._ball[1] ** 2 * self._room(point))
            outwards = scale * (point - self._ball[0])
            slope = slope + weight * outwards
            hessian += weight * (np.outer(outwards, outwards) + scale * np.eye(len(point)))
        if not np.isfinite(hessian).all():
            return None
        direction = _descent(hessian, slope, normals, 1 + np.abs(point))
        # The step corrects λ for what is left of the error, which −1/(t·g_i) magnifies.
        multipliers[interior.unequal] *= np.clip(1 + sides @ direction, 0, 2)
        unbalanced = multipliers[: interior.equal.start] @ jacobian[: interior.equal.start]
        multipliers[interior.equal] = np.linalg.lstsq(normals.T, -unbalanced - bends @ direction)[0]
        return _Step(direction, float(-slope @ direction) / weight, multipliers, normals)

    def _line_search(
        self, interior: Interior, point: Array, step: _Step, weight: float
    ) -> Array | None:
        here = self._loss(interior, point, weight)
        # So near the centre, the fall is lost in the rounding of the loss.
        rounding = 1e-13 * abs(here) + 1e-3 * weight if step.decrement < _FULL_STEP else 0
        for size in 0.5 ** np.arange(_MOST_HALVINGS):
            trial = interior.onto_equalities(point + size * step.direction, step.normals)
            allowed = here - 0.1 * size * weight * step.decrement + rounding
            if trial is not None and self._loss(interior, trial, weight) <= allowed:
                return trial if np.any(np.abs(trial - point) > 1e-15 * np.abs(point)) else None
        return None


def _descent(hessian: Array, slope: Array, normals: Array, reach: Array) -> Array:
    """Newton's direction along the equalities, with every curvature taken by its size."""
    scales = 1 / np.sqrt(
        np.maximum(np.abs(np.diag(hessian)), 1e-3 * np.abs(slope) / reach) + 1e-200
    )
    scales = np.minimum(scales, 1e12 * scales.min())
    tilted = normals * scales
    _, sizes, axes = np.linalg.svd(tilted / (norm(tilted)[:, None] + 1e-300))
    along = scales[:, None] * axes[np.count_nonzero(sizes > 1e-12) :].T
    bends, axes = np.linalg.eigh(along.T @ hessian @ along)
    along = along @ axes
    direction = -along @ (slope @ along / np.maximum(np.abs(bends), 1e-14))
    return direction / max(1, float(np.max(np.abs(direction) / reach)) / 10)


@component
class Newton(ThetaPlayer):
    title: ClassVar[str] = "Newton, for a barrier"
    searches: ClassVar[bool] = True
    stays_inside: ClassVar[bool] = True
    kind: Literal["newton"] = "newton"
    steps: int = parameter(
        40, "Steps a round", "Fewer, once θ is centred.", least=1, most=1000, slider=(1, 50)
    )

    @property
    def name(self) -> str:
        return "Newton's method"

    def check(self, setup: GameSetup, rival: LambdaPlayer) -> None:
        if not rival.stays_inside:
            raise FieldError(
                "theta_player",
                f"newton follows a barrier, and {rival.kind} sets none. Choose quasi_newton.",
            )
        if setup.problem.dimension > MOST_VARIABLES:
            raise FieldError(
                "theta_player",
                f"newton forms a Hessian, which it does in up to {MOST_VARIABLES} variables. "
                "Choose self_scaling against quasi_newton.",
            )

    def begin(self, setup: GameSetup) -> Respond:
        return _Centring(setup, self.steps)

    def pseudocode(self, setup: GameSetup, history: GameHistory) -> list[Statement]:
        return [
            Statement(
                f"repeat up to {self.steps} times, until θ is centred:\nθ ← θ − η(∇²L)⁻¹∇L(θ)",
                "From a strictly feasible point, θ takes Newton steps along any equalities, each "
                "short enough to stay inside.",
                sets="θ",
            )
        ]
