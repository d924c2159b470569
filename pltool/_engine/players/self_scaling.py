"""The augmented Lagrangian that sets its own penalties, whatever the problem's units.

Constraint i starts with c_i ∝ ‖∇g_0‖/‖∇g_i‖², measured round the start. Then, each round:

    θ is still descending:   hold λ, and raise every c_i if θ is running away from the constraints
    θ has settled:           λ ← max(0, λ + c g), and raise c_i if g_i's error has not fallen enough

A θ-player that cannot tell when it has settled gets the plain method of multipliers.
Source: after Birgin and Martínez, "Practical Augmented Lagrangian Methods for Constrained
Optimization".
"""

import math
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.arrays import Array, norm
from pltool._engine.parameters import component
from pltool._engine.players.augmented import AugmentedState
from pltool._engine.players.protocol import Arena, LambdaPlayer, LambdaState

_FIRST_PENALTY = 10.0
_GROWTH = 4.0
_MOST_GROWTH = 1e12
_ENOUGH_FALL = 0.5
_MOST_ROUNDS_WAITED = 40
_ROUNDING = 1e-10


@component
class SelfScaling(LambdaPlayer):
    title: ClassVar[str] = "Augmented Lagrangian, self-scaling"
    kind: Literal["self_scaling"] = "self_scaling"

    def begin(self, arena: Arena) -> LambdaState:
        problem = arena.problem
        slopes, length = problem.slopes, 1 + float(norm(problem.start))
        penalty = _FIRST_PENALTY * slopes[0] / (length * slopes[1:] ** 2)
        units = length * slopes[1:]
        opening = np.nan_to_num(problem.functions.values(problem.start)[1:] / units)
        leash = 2 * float(opening.max(initial=0)) + 0.25
        return _Scaling(np.zeros_like(penalty), penalty, units, _MOST_GROWTH * penalty, leash)


@dataclass(frozen=True)
class _Scaling(AugmentedState):
    units: Array
    """The size of each g_i. Errors and the leash are shares of it."""
    ceiling: Array
    leash: float
    error: float = math.inf
    waited: int = 0

    def after_search(self, violations: Array, settled: bool) -> LambdaState:
        # 0 where the constraint is met and, if it has room to spare, its multiplier is 0.
        errors = np.abs(np.maximum(violations, -self.multipliers / self.penalty)) / self.units
        error = float(errors.max(initial=0))
        if settled and error < _ROUNDING / 100:
            return self
        raised = np.minimum(_GROWTH * self.penalty, self.ceiling)
        if not settled and self.waited < _MOST_ROUNDS_WAITED:
            penalty = raised if error > self.leash else self.penalty
            return replace(self, penalty=penalty, waited=self.waited + 1)
        slow = errors > max(_ENOUGH_FALL * self.error, _ROUNDING)
        return replace(
            self,
            multipliers=self.after(violations).multipliers,
            penalty=np.where(slow & settled, raised, self.penalty),
            error=error,
            waited=0,
        )
