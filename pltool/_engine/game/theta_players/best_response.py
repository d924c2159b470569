"""The θ-player that finds the global minimum of every round's loss, in one or two variables.

    θ_t = argmin L(·, λ_t)

It takes the lowest point of a fine lattice, or its last point if that is lower, and descends from
there. A valley narrower than the lattice can be missed.
"""

from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.errors import FieldError
from pltool._engine.core.parameters import component
from pltool._engine.core.pseudocode import Statement
from pltool._engine.game.loop import GameHistory
from pltool._engine.game.players import LambdaPlayer, ThetaPlayer
from pltool._engine.game.protocol import GameSetup, Lagrangian, Respond, SearchMove
from pltool._engine.game.theta_players.descent import Descent
from pltool._engine.numerics.search import samples, worst_if_undefined

MOST_VARIABLES = 2
_LATTICE_SIDE = 65


def best_response(setup: GameSetup) -> Respond:
    problem = setup.problem
    nodes = samples(problem.domain, problem.window, _LATTICE_SIDE)
    values = np.asfortranarray(problem.functions.proxy_values(nodes))
    descend = Descent(setup, steps=30)

    def respond(point: Array, lagrangian: Lagrangian) -> SearchMove:
        losses = worst_if_undefined(lagrangian.lambda_move.loss(values))
        best = losses.argmin()
        origin = point if lagrangian.value(point) <= losses[best] else nodes[best]
        found = descend(origin, lagrangian)
        return SearchMove([point, found.path[-1]], units=found.units)

    return respond


@component
class BestResponse(ThetaPlayer):
    title: ClassVar[str] = "Best response"
    searches: ClassVar[bool] = True
    minimizes_globally: ClassVar[bool] = True
    kind: Literal["best_response"] = "best_response"

    def begin(self, setup: GameSetup) -> Respond:
        return best_response(setup)

    def pseudocode(self, setup: GameSetup, history: GameHistory) -> list[Statement]:
        meaning = "θ takes the lowest point of a fine lattice, or stays, and descends from there."
        return [Statement("θ ← the lowest point found for L", meaning, sets="θ")]

    def check(self, setup: GameSetup, rival: LambdaPlayer) -> None:
        self._require_bounded(setup)
        if setup.problem.dimension > MOST_VARIABLES:
            raise FieldError(
                "theta_player",
                f"best_response searches the whole domain, which it can do in {MOST_VARIABLES} "
                f"variables, not {setup.problem.dimension}. Choose quasi_newton.",
            )
