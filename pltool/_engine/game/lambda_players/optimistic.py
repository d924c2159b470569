"""The optimistic λ-player, which expects the violations to go on changing as they just did.

    λ ← Π(λ + η (2g_t − g_{t−1})),   with g_0 = g_1 in the first round

Source: Popov, "A Modification of the Arrow–Hurwicz Method for Search of Saddle Points".
"""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal

from pltool._engine.core.arrays import Array
from pltool._engine.core.parameters import component
from pltool._engine.game.lambda_players.ascent import AscentPlayer, AscentState
from pltool._engine.game.loop import GameHistory
from pltool._engine.game.protocol import GameSetup, LambdaMove, LambdaState
from pltool._engine.game.pseudocode import LambdaCode, measuring


@dataclass(slots=True)
class OptimisticState(LambdaState):
    ascent: AscentState
    previous: Array | None = None

    def move(self) -> LambdaMove:
        return self.ascent.move()

    def after(self, violations: Array) -> LambdaState:
        previous = violations if self.previous is None else self.previous
        return OptimisticState(self.ascent.after(2 * violations - previous), violations)


@component
class Optimistic(AscentPlayer):
    title: ClassVar[str] = "Optimistic ascent"
    kind: Literal["optimistic"] = "optimistic"

    def begin(self, setup: GameSetup) -> LambdaState:
        return OptimisticState(self.ascent(setup))

    def pseudocode(self, setup: GameSetup, history: GameHistory) -> LambdaCode:
        meaning = "λ expects the violations to go on changing as they just did, and moves by those."
        update = self.ascending(setup, history, "(2g − g⁻)", meaning)
        where = {**update.where, "g⁻": "g⁻ is the last round's g. In round 1 it is g itself."}
        return LambdaCode(measuring(history), [replace(update, where=where)])
