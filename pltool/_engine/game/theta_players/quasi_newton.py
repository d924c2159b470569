"""The quasi-Newton θ-player, which learns the loss's curvature from its own steps.

    θ ← Π(θ − t B⁻¹∇L)

B is the BFGS estimate of the Hessian along the face of the domain that θ is pressed against, and t
meets the weak Wolfe conditions. Where that fails it falls back on the gradient. It steps round
undefined points, and once at a minimum it rests for as long as the loss stays the same.

The first time that it rests under a penalty, it also descends from a few other starts, and moves
if one of them leads somewhere better. If it runs far away outside the constraints, as it can while
the penalty is still weak, it goes back to the start, once.
"""

from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.core.parameters import component, parameter
from pltool._engine.game.players import ThetaPlayer
from pltool._engine.game.protocol import GameSetup, Lagrangian, Respond, SearchMove
from pltool._engine.game.theta_players.descent import Descent

_RESTART_STEPS = 100
_STIFFENING = 30.0
_FAR = 1e5


class _Restarting:
    def __init__(self, setup: GameSetup, steps: int) -> None:
        self._setup, self._steps, self._descent = setup, steps, Descent(setup, steps)
        self._last: SearchMove | None = None
        self._restarted = self._returned = False

    def __call__(self, point: Array, lagrangian: Lagrangian) -> SearchMove:
        if not self._returned and self._ran_away(point, lagrangian):
            self._returned, self._descent = True, Descent(self._setup, self._steps)
            return SearchMove([point, self._setup.problem.start])
        move = self._descent(point, lagrangian)
        resting, self._last = move is self._last, move
        if resting and not self._restarted and move.units is not None:
            self._restarted = True
            if (better := self._better_optimum(point, lagrangian, move.units)) is not None:
                self._descent = Descent(self._setup, self._steps)
                return SearchMove([point, better])
        return move

    def _ran_away(self, point: Array, lagrangian: Lagrangian) -> bool:
        start = self._setup.problem.start
        if lagrangian.lambda_move.penalty is None or norm(point) < _FAR * (1 + norm(start)):
            return False
        values, at_start = lagrangian.functions.proxy_values(np.stack([point, start]))
        return bool(values[0] < at_start[0] and np.any(values[1:] > 0))

    def _better_optimum(self, point: Array, lagrangian: Lagrangian, units: Array) -> Array | None:
        lambda_move, values = lagrangian.lambda_move, lagrangian.functions.proxy_values
        if lambda_move.penalty is None:
            return None
        # λ suits this optimum only, so elsewhere the penalty alone must hold the constraints.
        stiffer = lambda_move._replace(penalty=_STIFFENING * lambda_move.penalty)
        stiff = lagrangian._replace(lambda_move=stiffer)
        here, better = values(point), None
        feasible = np.all(here[1:] <= 1e-6 * units[1:])
        margin = 1e-6 * max(units[0], abs(lambda_move.loss(here)))
        for start in self._setup.problem.other_starts:
            found = Descent(self._setup, _RESTART_STEPS)(start, stiff)
            if found.units is None:
                continue
            there = values(found.path[-1])
            improves = there[0] < here[0] - margin and np.all(there[1:] <= 1e-2 * found.units[1:])
            lower = lambda_move.loss(there) < lambda_move.loss(here) - margin
            if lower and (improves or not feasible):
                here, better = there, found.path[-1]
        return better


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
        return _Restarting(setup, self.steps) if self.restart else Descent(setup, self.steps)
