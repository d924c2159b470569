"""Online gradient descent on the simplex, whose diameter is D = √2. Payoffs are gains, so it adds.

    λ ← Π(λ + η_t Δ_t),   with η_t = D/(G√t) from t = 1

Guarantee: external regret a round ≤ 3DG/(2√T).
Source: Zinkevich, "Online Convex Programming and Generalized Infinitesimal Gradient Ascent".
"""

from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.domains.simplex import project_onto_simplex

DIAMETER = 2**0.5


@dataclass(frozen=True)
class GradientState:
    weights: Array
    first_step: float
    t: int = 1

    def paid(self, payoff: Array) -> "GradientState":
        moved = self.weights + self.first_step / self.t**0.5 * (payoff - payoff.mean())
        return GradientState(project_onto_simplex(moved), self.first_step, self.t + 1)


def gradient_bound(count: int, payoff_range: float) -> float:
    """G. Π ignores what all options are paid alike, so this bounds the payoffs less their mean."""
    return max(payoff_range, 1e-12) * count**0.5 / 2


def gradient_regret_bound(count: int, payoff_range: float, rounds: int) -> Array:
    return 1.5 * DIAMETER * gradient_bound(count, payoff_range) / np.sqrt(np.arange(1, rounds + 1))
