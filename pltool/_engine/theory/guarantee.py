"""What the game promises of the mixture that draws θ_t with probability proportional to λ_{t,0}.

With swap regret ρ, mean weight ℓ on the objective, and θ's regret at most e,

    E g_i ≤ ρ/ℓ          E g_0 − p* ≤ (e + ρ)/ℓ.
"""

import math
from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array, running_mean
from pltool._engine.core.lazy import cached_property
from pltool._engine.theory.check import Check, Claim, Symbols
from pltool._engine.theory.regret import Regrets

FEASIBILITY = Claim(
    "feasibility",
    "The mixture violates each constraint by at most the swap regret over the mean of λ₀.",
    r"\mathbb{E}\,g_i \le \rho/\ell",
)
OPTIMALITY = Claim(
    "optimality",
    "The mixture's objective exceeds the optimum by at most both regrets over the mean of λ₀.",
    r"\mathbb{E}\,g_0 - p^* \le (e + \rho)/\ell",
)
SWAP_REGRET = Claim(
    "swap regret",
    "With a constant step, λ's swap regret stays under its bound.",
    r"\rho \le \tfrac{n \ln n}{\eta T} + \tfrac{\eta\omega^2}{8}",
)
DRIFT = Claim(
    "drift",
    "One step of λ changes the Lagrangian by at most the cap, however slowly M mixes.",
    r"\tfrac12 W\|\lambda_t - \lambda_{t-1}\|_1 \le W\tanh(\eta\omega/4)",
)

_LARGEST_SHARE = 0.999


def drift_cap(step: float, seen_range: float, payoff_range: float) -> float:
    """W tanh(ηω/4)."""
    return seen_range * math.tanh(step * payoff_range / 4)


def step_for_drift(cap: float, seen_range: float, payoff_range: float) -> float:
    """η = (4/ω) artanh(cap/W). No step can drift by W, so a higher cap counts as just under it."""
    if payoff_range == 0 or seen_range == 0:
        return 1.0
    return max(4 / payoff_range * math.atanh(min(cap / seen_range, _LARGEST_SHARE)), 1e-300)


@dataclass(frozen=True)
class MixtureGuarantee:
    """Row t of each series is about the first t rounds."""

    weights: Array
    values: Array

    @cached_property
    def regrets(self) -> Regrets:
        return Regrets(self.weights, np.c_[np.zeros(len(self.values)), self.values[:, 1:]])

    @cached_property
    def objective_share(self) -> Array:
        """ℓ."""
        return running_mean(self.weights[:, 0])

    @cached_property
    def expectations(self) -> Array:
        """E g_0, …, E g_m."""
        return running_mean(self.weights[:, :1] * self.values) / self.objective_share[:, None]

    @property
    def violation(self) -> Array:
        return self.expectations[:, 1:].max(axis=1, initial=0)

    @property
    def violation_bound(self) -> Array:
        return self.regrets.swap / self.objective_share

    @property
    def symbols(self) -> Symbols:
        return {r"\rho": self.regrets.swap, r"\ell": self.objective_share}

    def check_feasibility(self, rounding: float) -> Check:
        values = {r"\mathbb{E}\,g_i": self.expectations[:, 1:].max(axis=1, initial=-np.inf)}
        return FEASIBILITY.compare(
            self.violation, self.violation_bound, {**values, **self.symbols}, rounding=rounding
        )

    def gap_bound(self, theta_regret: Array) -> Array:
        return (theta_regret + self.regrets.swap) / self.objective_share

    def external_regret(self, proxy_values: Array, rivals: Array) -> Array:
        """θ's mean loss, less that of the best fixed rival. Rivals are rows of function values."""
        played = running_mean((self.weights * proxy_values).sum(axis=1))
        return played - (running_mean(self.weights) @ rivals.T).min(axis=1)
