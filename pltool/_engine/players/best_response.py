"""The θ-player that finds the global minimum of every round's loss, in one or two variables.

    θ_t = argmin L(·, λ_t)

It takes the lowest point of a fine lattice, or its last answer if that is lower, and descends from
there. A valley narrower than the lattice can be missed.
"""

from typing import ClassVar, Literal

import numpy as np

from pltool._engine.arrays import Array
from pltool._engine.parameters import component
from pltool._engine.players.descent import Descent
from pltool._engine.players.protocol import Arena, Lagrangian, Respond, Search, ThetaPlayer
from pltool._engine.search import samples, worst_if_undefined

MOST_VARIABLES = 2
_LATTICE_SIDE = 65


@component
class BestResponse(ThetaPlayer):
    title: ClassVar[str] = "Best response"
    kind: Literal["best_response"] = "best_response"

    def begin(self, arena: Arena) -> Respond:
        problem = arena.problem
        nodes = samples(problem.domain, problem.window, _LATTICE_SIDE)
        values = np.asfortranarray(problem.functions.seen_values(nodes))
        descend = Descent(arena, steps=30)

        def respond(point: Array, lagrangian: Lagrangian) -> Search:
            losses = worst_if_undefined(lagrangian.offer.loss(values))
            best = losses.argmin()
            origin = point if lagrangian.value(point) <= losses[best] else nodes[best]
            found = descend(origin, lagrangian)
            return Search([point, found.path[-1]], units=found.units)

        return respond
