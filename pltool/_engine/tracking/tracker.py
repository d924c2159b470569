"""The warm-started tracker.

Problem: keep the gap of each of f_1, f_2, … under ε, where sup |f_t − f_{t−1}| ≤ C_t.
Algorithm: start round t from θ_{t−1}, and take at most τ_t projected steps of size 1/β.
Guarantee: if every f_t is β-smooth and μ-proximal-PL, every round ends with a gap of at most ε.
Source: Algorithm 2 and Theorem 2.3.1 in Du, "Constrained Optimization of Nonconvex Problems and
Its Applications in Fairness in Machine Learning".
"""

import math
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from pltool._engine.core.arrays import Array
from pltool._engine.core.oracle import MAX_CALLS, Gradient, too_much_work
from pltool._engine.core.parameters import parameter
from pltool._engine.domains import Domain
from pltool._engine.methods.projected_descent import certificate, descend
from pltool._engine.theory.budget import steps_to_reach

Stop = Literal["certificate", "budget"]

STEPS_WITHOUT_BUDGET = 10


def stop_parameter() -> Stop:
    return parameter(
        "certificate",
        "A round stops",
        "The certificate proves from the last gradient that the gap is under ε.",
        labels={"certificate": "at the certificate", "budget": "when its budget is spent"},
    )


@dataclass(slots=True)
class ThetaMove:
    """One round of the θ-player. NaN marks what it cannot know."""

    path: list[Array]
    """The point that it started from, then every inner step."""
    budget: float = math.nan
    gap_bound: float = math.nan


@dataclass(frozen=True)
class Tracker:
    domain: Domain
    epsilon: float
    stop: Stop

    def answer(
        self, gradient: Gradient, point: Array, mu: float, beta: float, opening_gap: float
    ) -> ThetaMove:
        """Play one round whose gap starts at no more than `opening_gap`: M, or else ε + 2C_t."""
        steps = descend(gradient, self.domain, point, 1 / beta)
        path = [point]
        if mu <= 0 or not math.isfinite(opening_gap):
            return ThetaMove(path + [step.landing for step in islice(steps, STEPS_WITHOUT_BUDGET)])
        budget = steps_to_reach(beta / mu, opening_gap, self.epsilon)
        if self.stop == "budget" and budget > MAX_CALLS:
            raise too_much_work(
                f"one round's budget of {budget:.3g} gradient calls is past the limit of "
                f"{MAX_CALLS:,}."
            )
        gap_bound = opening_gap
        for _, step in zip(range(budget), steps, strict=False):
            path.append(step.landing)
            certified = float(certificate(step, mu, beta))
            gap_bound = min(certified, gap_bound * (1 - mu / beta))
            if math.isnan(certified) or (self.stop == "certificate" and certified <= self.epsilon):
                break
        return ThetaMove(path, budget, max(gap_bound, 0.0))
