"""The quasi-Newton θ-player, which learns the loss's curvature from its own steps.

    θ ← Π(θ − t B⁻¹∇L)

B is the BFGS estimate of the Hessian along the face of the domain that θ is pressed against, and t
meets the weak Wolfe conditions. Where that fails it falls back on the gradient. It steps round
undefined points, and once at a minimum it rests for as long as the loss stays the same.

The first time that it rests under a penalty, it also descends from a few other starts, and moves
if one of them leads somewhere better. If it runs away from the constraints, as it can while the
penalty is still weak, it undoes those steps and tries again under a larger one.
"""

from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.pseudocode import Statement
from pltool._engine.game.loop import GameHistory
from pltool._engine.game.players import ThetaPlayer
from pltool._engine.game.protocol import GameSetup, Lagrangian, Respond, SearchMove
from pltool._engine.game.theta_players.descent import Descent
from pltool._engine.game.theta_players.escape import GuardedDescent

_RESTART_STEPS = 100
_STIFFENING = 30.0


class _Restarting:
    def __init__(self, setup: GameSetup, steps: int) -> None:
        self._setup, self._steps, self._descent = setup, steps, GuardedDescent(setup, steps)
        self._last: SearchMove | None = None
        self._restarted = False

    def __call__(self, point: Array, lagrangian: Lagrangian) -> SearchMove:
        move = self._descent(point, lagrangian)
        resting, self._last = move is self._last, move
        if resting and not self._restarted and move.units is not None:
            self._restarted = True
            if (better := self._better_optimum(point, lagrangian, move.units)) is not None:
                self._descent = GuardedDescent(self._setup, self._steps, better)
                return SearchMove([point, better])
        return move

    def _better_optimum(self, point: Array, lagrangian: Lagrangian, units: Array) -> Array | None:
        lambda_move, values = lagrangian.lambda_move, lagrangian.functions.proxy_values
        if lambda_move.penalty is None:
            return None
        # λ suits this optimum only, so elsewhere the penalty alone must hold the constraints.
        stiff = _stiffened(lagrangian, _STIFFENING)
        here, better = values(point), None
        feasible = np.all(here[1:] <= 1e-6 * units[1:])
        margin = 1e-6 * max(units[0], abs(lambda_move.loss(here)))
        for start in self._setup.problem.other_starts:
            found = Descent(self._setup, _RESTART_STEPS)(start, stiff)
            if found.units is None:
                continue
            there = values(found.path[-1])
            bar = here[0] - margin
            improves = there[0] < bar and np.all(there[1:] <= 1e-2 * found.units[1:])
            lower = lambda_move.loss(there) < lambda_move.loss(here) - margin
            if lower and (not feasible or (improves and self._holds(found, stiff, bar))):
                here, better = there, found.path[-1]
        return better

    def _holds(self, found: SearchMove, lagrangian: Lagrangian, bar: float) -> bool:
        """Whether a stiffer penalty mends the violations, with the objective still under `bar`."""
        assert found.units is not None
        stiffer = _stiffened(lagrangian, _STIFFENING**2)
        pressed = Descent(self._setup, _RESTART_STEPS)(found.path[-1], stiffer)
        before, after = (lagrangian.functions.proxy_values(m.path[-1]) for m in (found, pressed))
        mended = (after / found.units)[1:] <= (before / found.units)[1:].max(initial=4e-6) / 4
        return bool(after[0] < bar and mended.all())


def _stiffened(lagrangian: Lagrangian, factor: float) -> Lagrangian:
    move = lagrangian.lambda_move
    assert move.penalty is not None
    return lagrangian._replace(lambda_move=move._replace(penalty=factor * move.penalty))


@component
class QuasiNewton(ThetaPlayer):
    title: ClassVar[str] = "Quasi-Newton"
    searches: ClassVar[bool] = True
    prefers_penalty: ClassVar[bool] = True
    kind: Literal["quasi_newton"] = "quasi_newton"
    steps: int = parameter(
        5, "Steps a round", "Fewer, once θ is at a minimum.", least=1, most=1000, slider=(1, 50)
    )
    restart: bool = parameter(
        True, "Try other starts", "Once the game is at rest, look for a better local optimum."
    )

    def begin(self, setup: GameSetup) -> Respond:
        return _Restarting(setup, self.steps) if self.restart else GuardedDescent(setup, self.steps)

    def pseudocode(self, setup: GameSetup, history: GameHistory) -> list[Statement]:
        jumps = "Once at rest it may jump to a better start, and " if self.restart else ""
        return [
            Statement(
                f"repeat up to {self.steps} times, until θ settles:\nθ ← Π(θ − ηB⁻¹∇L(θ))",
                "θ steps downhill on L, by a line search. "
                f"{jumps}{'if' if jumps else 'If'} it runs away it is taken back.",
                sets="θ",
                where={"B": "B estimates the curvature of L from the steps so far, by BFGS."},
            )
        ]
