"""How many gradient steps Theorem 2.3.1 of Du's thesis allows, and the gap that they leave."""

import math
from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.core.lazy import cached_property


def unrounded_steps(kappa: float, gap: float, epsilon: float) -> float:
    """κ ln(gap/ε) steps take a gap to ε, since each multiplies it by at most 1 − 1/κ."""
    return kappa * math.log(gap / epsilon) if gap > epsilon else 0.0


def steps_to_reach(kappa: float, gap: float, epsilon: float) -> int:
    return math.ceil(unrounded_steps(kappa, gap, epsilon))


def closed_form(kappas: Array, first_gap: float, drift: Array | float, epsilon: float) -> Array:
    """κ(ln(M/ε) + T ln(1 + 2C/ε)), split into its rounds."""
    steps = kappas * np.log1p(2 * drift / epsilon)
    steps[0] += unrounded_steps(float(kappas[0]), first_gap, epsilon)
    return steps


@dataclass(frozen=True)
class CallBound:
    """What the closed form is made of. The arrays have an entry for each round."""

    kappas: Array
    first_gap: float
    drifts: Array
    epsilon: float

    @cached_property
    def steps(self) -> Array:
        return closed_form(self.kappas, self.first_gap, self.drifts, self.epsilon)


def envelope(kappa: float, first_gap: float, drift: Array | float, steps: Integers) -> Array:
    """U_t = (1 − 1/κ)^(k_t) (U_{t−1} + 2C_t), which bounds the gap for any step counts k_t."""
    bounds = np.empty(len(steps))
    opening, later = first_gap, [*np.broadcast_to(drift, len(steps))[1:].tolist(), 0.0]
    for index, contraction in enumerate(((1 - 1 / kappa) ** steps).tolist()):
        bounds[index] = closing = contraction * opening
        opening = closing + 2 * later[index]
    return bounds
