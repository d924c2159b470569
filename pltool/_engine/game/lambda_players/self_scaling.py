"""The augmented Lagrangian that sets its own penalties, whatever the problem's units.

Constraint i starts with c_i ∝ ‖∇g_0‖/‖∇g_i‖², measured round the start. Then, each round:

    θ is still descending:   hold λ, and raise every c_i if θ is running away from the constraints
    θ has settled:           λ ← max(0, λ + c g), and raise c_i if g_i's error has not fallen enough
    θ has retreated:         hold λ, measure afresh where θ now is, and raise every c_i tenfold

If θ settles where the objective is a million times smaller, everything is measured afresh there.
If θ is slow to settle, λ moves anyway; if it never has, the constraints near it are softened.
If the penalties reach their ceiling, the constraints probably conflict. They are then shared out
by Lawson's rule, c_i ← c_i · √(g_i/max g), which leads θ to the least largest violation.
A θ-player that cannot tell when it has settled gets the plain method of multipliers.
Source: after Birgin and Martínez, "Practical Augmented Lagrangian Methods for Constrained
Optimization".
"""

import math
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.core.parameters import component
from pltool._engine.core.pseudocode import Statement, following
from pltool._engine.game.lambda_players.augmented import AugmentedPlayer, AugmentedState
from pltool._engine.game.loop import GameHistory
from pltool._engine.game.protocol import GameSetup, LambdaState, prepend
from pltool._engine.game.pseudocode import LambdaCode, collapsed

_FIRST_PENALTY, _LAST_PENALTY = 30.0, 1e13
_GROWTH, _GROWTH_ON_RETREAT = 4.0, 10.0
_EASED = 1e-7
_ENOUGH_FALL = 0.25
_MOST_ROUNDS_WAITED = 20
_NARROW = 1e-4
_SHRUNK = 1e-6
_MOST_STALLS = 5
_CONFLICT, _ROUNDING, _EXACT = 1e-6, 1e-13, 1e-15


@dataclass(frozen=True)
class SelfScalingState(AugmentedState):
    units: Array
    """The size of each function where θ last settled. Errors are shares of them."""
    objective_size: float
    """Where the penalties were measured."""
    error_limit: float
    """Past this, a θ that is still descending is running away from the constraints."""
    error: float = math.inf
    waited: int = 0
    has_settled: bool = False
    eased: bool = False
    stalls: int = 0
    """How often an error as small as rounding has failed to fall."""

    @classmethod
    def measured(cls, units: Array, violations: Array) -> "SelfScalingState":
        """With no multipliers yet, and penalties that suit functions of these sizes."""
        penalty = _FIRST_PENALTY * units[0] / units[1:] ** 2
        error_limit = 2 * float(np.nan_to_num(violations / units[1:]).max(initial=0)) + 0.1
        return cls(np.zeros_like(penalty), penalty, units, float(units[0]), error_limit)

    def after_search(self, violations: Array, units: Array | None) -> LambdaState:
        settled = units is not None
        if units is not None and units[0] < _SHRUNK * self.objective_size:
            return self.measured(np.maximum(units, prepend(0, np.abs(violations))), violations)
        if units is None:
            units = self.units
        else:  # a slope may vanish where θ has settled, and then says nothing of the size
            units = np.maximum(units, prepend(self.objective_size, np.abs(violations)))
        # 0 where the constraint is met and, if it has room to spare, its multiplier is 0.
        errors = np.abs(np.maximum(violations, -self.multipliers / self.penalty)) / units[1:]
        error = float(errors.max(initial=0))
        ceiling = _LAST_PENALTY * units[0] / units[1:] ** 2
        if settled and error < _ROUNDING:
            # A huge penalty magnifies the rounding in g, and λ would inherit that.
            eased = np.minimum(self.penalty, _EASED * ceiling)
            if not self.eased and np.any(eased < self.penalty / _GROWTH):
                return replace(self, penalty=eased, eased=True, error=math.inf, stalls=0)
            if error < _EXACT or self.stalls > _MOST_STALLS:
                return self
        raised = np.clip(ceiling, self.penalty, _GROWTH * self.penalty)
        if not settled and self.waited < _MOST_ROUNDS_WAITED:
            penalty = raised if error > self.error_limit else self.penalty
            return replace(self, penalty=penalty, waited=self.waited + 1)
        if error > _CONFLICT and np.any(self.penalty >= ceiling / _GROWTH):
            return self._shared_out(violations, ceiling)
        if settled:
            slow = errors > max(_ENOUGH_FALL * self.error, _ROUNDING)
            penalty = np.maximum(np.where(slow, raised, self.penalty), ceiling / _LAST_PENALTY)
        else:  # θ may be crawling along a valley that the penalty has made too narrow
            narrow = (np.abs(violations) < _NARROW * units[1:]) & (not self.has_settled)
            penalty = np.where(narrow, self.penalty / _GROWTH**2, self.penalty)
        return replace(
            self,
            multipliers=self.after(violations).multipliers,
            penalty=penalty,
            units=units,
            error=error,
            waited=0,
            has_settled=self.has_settled or settled,
            stalls=self.stalls + (self.error <= error < _ROUNDING),
        )

    def after_retreat(self, violations: Array, sizes: Array) -> LambdaState:
        units = np.maximum(sizes, prepend(self.objective_size, np.abs(violations)))
        fresh = self.measured(units, violations)
        penalty = np.maximum(fresh.penalty, _GROWTH_ON_RETREAT * self.penalty)
        return replace(fresh, multipliers=self.multipliers, penalty=penalty)

    def _shared_out(self, violations: Array, ceiling: Array) -> "SelfScalingState":
        shares = np.maximum(violations / max(violations.max(), 1e-300), 0.25)
        heights = self.penalty / ceiling * np.sqrt(shares)
        penalty = ceiling * np.maximum(heights / heights.max(), 1e-30)
        if np.allclose(penalty, self.penalty, rtol=1e-7, atol=0):
            penalty = self.penalty
        return replace(self, multipliers=0 * self.multipliers, penalty=penalty, waited=0)


@component
class SelfScaling(AugmentedPlayer):
    title: ClassVar[str] = "Augmented Lagrangian, self-scaling"
    kind: Literal["self_scaling"] = "self_scaling"

    def begin(self, setup: GameSetup) -> LambdaState:
        problem = setup.problem
        units = problem.slopes * (1 + norm(problem.start))
        return SelfScalingState.measured(units, problem.functions.values(problem.start)[1:])

    def pseudocode(self, setup: GameSetup, history: GameHistory) -> LambdaCode:
        code, moves = super().pseudocode(setup, history), history.lambda_moves
        if moves.penalty is None:
            return code
        (update,), now = code.updating, moves.weights[:, 1:]
        after, stepped = following(now), np.maximum(now + moves.penalty * history.values[:, 1:], 0)
        departs = np.any(after != stepped, axis=1) & np.isfinite(after).all(axis=1)
        held = replace(
            update,
            code="λ ← λ",
            meaning="λ waits for θ to settle, or has nothing left to mend but rounding error.",
        )
        reset = replace(update, code="λ ← 0", meaning="The multipliers begin afresh.")
        cases = [(departs & np.all(after == now, axis=1), held), (departs, reset)]
        scaling = Statement(
            "c ← c, adapted to the violations",
            "A penalty rises if its violation falls too slowly, and is eased if it only hinders θ.",
            {"c = {}": following(collapsed(moves.penalty))},
        )
        return code._replace(updating=[replace(update, cases=cases), scaling])
