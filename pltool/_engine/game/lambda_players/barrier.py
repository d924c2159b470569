"""The logarithmic barrier, which nears the optimum from inside.

    θ minimizes t·g_0 − Σ ln(−g_i), keeping to the equalities
    t ← growth · t

Those minimizers are the central path. Each also minimizes the Lagrangian at λ_i = −1/(t·g_i), so on
a convex problem it is within m/t of the optimum.
Source: Boyd and Vandenberghe, "Convex Optimization", section 11.3.
"""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.core.ending import HUGE
from pltool._engine.core.errors import FieldError
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.pseudocode import Statement, following
from pltool._engine.game.interior import Interior
from pltool._engine.game.loop import GameHistory
from pltool._engine.game.players import LambdaPlayer, ThetaPlayer
from pltool._engine.game.protocol import GameSetup, LambdaMove, LambdaState
from pltool._engine.game.pseudocode import LambdaCode, multipliers_of

_LAST_GAP = 1e-10
"""As a share of the objective's size. Beyond it, g_i is mostly rounding error."""
_MOST_ROUNDS_WAITED = 3


@dataclass(frozen=True)
class BarrierState(LambdaState):
    t: float
    growth: float
    inequalities: int
    functions: int
    waited: int = 0

    def move(self) -> LambdaMove:
        return LambdaMove(np.eye(1, self.functions)[0], barrier=1 / self.t)

    def after(self, violations: Array) -> "BarrierState":
        return replace(self, t=min(self.growth * self.t, HUGE), waited=0)

    def after_search(self, violations: Array, units: Array | None) -> "BarrierState":
        if units is None and self.waited < _MOST_ROUNDS_WAITED:
            return replace(self, waited=self.waited + 1)
        last = self.t if units is None else self.inequalities / (_LAST_GAP * units[0])
        raised = self.after(violations)
        return raised if units is None or raised.t <= last else replace(self, t=max(self.t, last))


@component
class Barrier(LambdaPlayer):
    title: ClassVar[str] = "Barrier (interior point)"
    stays_inside: ClassVar[bool] = True
    remedy: ClassVar[str] = (
        "The barrier needs smooth formulas, and stays about m/t short. Raise rounds or its growth."
    )
    kind: Literal["barrier"] = "barrier"
    t: float | None = parameter(
        None,
        "First t",
        "The objective's weight against the barrier. Left out, it suits the problem's units.",
        least=1e-12,
        most=1e12,
        slider=(0.001, 1000),
    )
    growth: float | None = parameter(
        None,
        "Growth of t",
        "What t is multiplied by in a round. Left out, the path is followed in small steps.",
        above=1,
        most=1e6,
        slider=(1.2, 100),
    )

    def check(self, setup: GameSetup, rival: ThetaPlayer) -> None:
        if not rival.stays_inside:
            raise FieldError(
                "theta_player",
                f"barrier needs steps that stay inside the constraints, and {rival.kind} may "
                "leave them. Choose newton.",
            )
        if setup.order == "simultaneous":
            raise FieldError("order", "barrier must wait for θ to be centred. Choose alternating.")
        if setup.problem.proxied:
            raise FieldError(
                "lambda_player",
                "barrier would keep θ inside the proxies, whatever the truth. Choose swap_regret, "
                "or leave out the proxies.",
            )

    def begin(self, setup: GameSetup) -> LambdaState:
        problem = setup.problem
        count = max(Interior(problem).inequalities, 1)
        t = self.t or count / float(problem.slopes[0] * (1 + norm(problem.start)))
        # By default t reaches its last value within half of the rounds.
        growth = self.growth or float(np.clip(_LAST_GAP ** (-2 / setup.rounds), 1.5, 1e3))
        return BarrierState(t, growth, count, problem.count)

    def pseudocode(self, setup: GameSetup, history: GameHistory) -> LambdaCode:
        assert history.barriers is not None
        t = 1 / history.barriers
        reading = Statement(
            "λᵢ ← −1/(t·gᵢ(θ))",
            "The wall's push at θ is read as each inequality's price. Newton's step gives an "
            "equality's.",
            {"λ = {}": multipliers_of(history)},
            "λ Δ",
        )
        held = Statement(
            "t ← t",
            "t waits for θ to be centred, or is already as large as rounding allows.",
            {"t = {}": t},
        )
        raising = Statement(
            "t ← t × growth",
            "The objective gains weight, so the next minimizer lies nearer to the boundary.",
            {"growth = {}": following(t) / t, "t = {}": following(t)},
            cases=[(following(t) == t, held)],
        )
        return LambdaCode(reading, [raising])
