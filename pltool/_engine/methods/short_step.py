"""What the methods share that take one step size η throughout, and need η ≤ 1/β.

A β-smooth function is also (1/η)-smooth for any such η, so their bounds are written in η.
"""

import math
from typing import ClassVar

from pltool._engine.core.arrays import Array
from pltool._engine.core.constants import Constants
from pltool._engine.core.parameters import parameter
from pltool._engine.core.text import format_number
from pltool._engine.methods.history import DescentHistory
from pltool._engine.methods.protocol import GAP_K, Guarantee, Method
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.theory.check import Claim, Symbols


class ShortStepMethod(Method):
    takes_short_steps: ClassVar[bool] = True

    def step_size(self, properties: FunctionProperties) -> float:
        return self.step or 1 / properties.constants.beta.value


def step_parameter() -> float | None:
    return parameter(
        None,
        "Step η",
        "Left out, it is 1/β if the function has a β. Past 2/β a step overshoots by more than it "
        "gains.",
        least=1e-12,
        most=1e9,
        slider=(0.01, 4),
        unset="auto",
        first=True,
    )


def short_step_guarantee(
    run: DescentHistory,
    claim: Claim,
    bound: Array,
    assuming: Constants,
    unmet: str,
    label: str,
    values: Symbols,
) -> Guarantee:
    """A bound on the gap. `unmet` is a further assumption that fails."""
    obstacle, rounding = short_step_obstacle(run) or unmet, run.properties.rounding
    values = {GAP_K: run.gaps, **values}
    return Guarantee(
        claim, run.gaps, bound, assuming, rounding, obstacle, drawn=("gap", label), values=values
    )


def beta_symbol(run: DescentHistory) -> Symbols:
    return {r"\beta = 1/\eta": 1 / run.size}


def kappa_symbol(run: DescentHistory, mu: float) -> Symbols:
    return {r"\kappa = 1/(\eta\mu)": max(1 / (run.size * mu), 1) if mu > 0 else math.inf}


def short_step_obstacle(run: DescentHistory) -> str:
    """Why no bound that needs η ≤ 1/β applies to the run."""
    beta = run.properties.constants.beta
    if reason := run.properties.no_minimum or run.properties.not_smooth:
        return reason
    if run.size * beta.value <= 1 + (1e-6 if beta.origin == "estimated" else 1e-12):
        return ""
    return f"The step {format_number(run.size)} exceeds 1/β = {format_number(1 / beta.value)}."
