"""How near the rounds of a game come to an equilibrium, and what follows from that.

In the zero-sum game L = g_0 + Σ λ_i g_i on {λ ≥ 0, ‖λ‖₁ ≤ R}, a mixture of points and a λ have the
Nash gap

    ε = E g_0 + R max(0, max_i E g_i) − min_θ L(θ, λ),

which is what the two players together could gain by changing their minds. Then

    E g_0 ≤ p* + ε          E g_i ≤ ε/(R − ‖λ‖₁).

Source: Definitions 4 and 5 in Du, "Constrained Optimization of Nonconvex Problems and Its
Applications in Fairness in Machine Learning".
"""

from dataclasses import dataclass, replace

import numpy as np

from pltool._engine.core.arrays import Array, dot, running_mean
from pltool._engine.core.lazy import cached_property
from pltool._engine.theory.check import Check, Claim, Symbols

CORRELATED = Claim(
    "correlated equilibrium",
    "The rounds form a Φ-correlated equilibrium, to within the regrets that the players promise.",
    r"e \le \bar e,\ \ \rho \le \bar\rho",
)
NASH_GAP = Claim(
    "Nash gap",
    "The uniform mixture and the mean λ are as near a Nash equilibrium as ascent's regret allows.",
    r"\varepsilon \le e + \tfrac{R^2}{2\eta T} + \tfrac{\eta}{2}\,\overline{\|g\|^2}",
)
_NASH_GAP_IF_STEPS_DIFFER = (
    r"\varepsilon \le e + \tfrac{R^2}{2T\min\eta_i} + \tfrac12\overline{\sum\eta_i g_i^2}"
)
NEAR_OPTIMALITY = Claim(
    "near-optimality",
    "The uniform mixture's objective exceeds the optimum by at most the Nash gap.",
    r"\mathbb{E}\,g_0 - p^* \le \varepsilon",
)
NEAR_FEASIBILITY = Claim(
    "near-feasibility",
    "The uniform mixture violates each constraint by at most the Nash gap over λ's room to grow.",
    r"\mathbb{E}\,g_i \le \varepsilon/(R - \|\bar\lambda\|_1)",
)


@dataclass(frozen=True)
class Saddle:
    """Row t of each series is about the uniform mixture of the first t rounds, and their mean λ."""

    weights: Array
    """(1, λ_1, …, λ_m) in each round."""
    values: Array
    rivals: Array
    """Rows of function values, among which L(·, mean λ) is least."""
    radius: float

    @cached_property
    def expectations(self) -> Array:
        return running_mean(self.values)

    @cached_property
    def violation(self) -> Array:
        return self.expectations[:, 1:].max(axis=1, initial=0)

    @cached_property
    def _mean_weights(self) -> Array:
        return running_mean(self.weights)

    @cached_property
    def _least_loss(self) -> Array:
        # Some round's point does as well as their mixture, even if the search found none.
        mixture = dot(self._mean_weights, self.expectations)
        return np.minimum((self._mean_weights @ self.rivals.T).min(axis=1), mixture)

    @cached_property
    def gap(self) -> Array:
        """ε."""
        return self.expectations[:, 0] + self.radius * self.violation - self._least_loss

    @cached_property
    def multiplier_sum(self) -> Array:
        """‖mean λ‖₁."""
        return self._mean_weights[:, 1:].sum(axis=1)

    @cached_property
    def violation_bound(self) -> Array:
        room = self.radius - self.multiplier_sum
        return self.gap / np.where(room > 0, room, np.nan)

    @property
    def theta_regret(self) -> Array:
        """The gap is at most this plus λ's regret."""
        return running_mean(dot(self.weights, self.values)) - self._least_loss

    def check_gap(self, steps: Array, rounding: float) -> Check:
        """For projected ascent, with a step for each constraint."""
        violations, claim = self.values[:, 1:], NASH_GAP
        bound = self.theta_regret + ascent_regret_bound(violations, steps, self.radius)
        own: Symbols = {
            r"\eta": steps[0],
            r"\overline{\|g\|^2}": running_mean(dot(violations, violations)),
        }
        if np.ptp(steps) > 0:
            claim = replace(claim, latex=_NASH_GAP_IF_STEPS_DIFFER)
            weighted = running_mean(violations**2 @ steps)
            own = {r"\min\eta_i": steps.min(), r"\overline{\sum\eta_i g_i^2}": weighted}
        values: Symbols = {
            r"\varepsilon": self.gap,
            "e": self.theta_regret,
            "R": self.radius,
            "T": np.arange(1, len(bound) + 1),
            **own,
        }
        return claim.compare(self.gap, bound, values, rounding=rounding)


def ascent_regret_bound(violations: Array, steps: Array, radius: float) -> Array:
    """R²/(2ηT) + (η/2) mean ‖g‖², for projected ascent from λ = 0."""
    travel = radius**2 / (2 * steps.min() * np.arange(1, len(violations) + 1))
    return travel + running_mean(violations**2 @ steps) / 2


def adaptive_swap_bound(weights: Array, violations: Array, floor: float) -> Array:
    """ρ ≤ (floor + ln n + 2) Σ_j √(Σ_t max_i (Δ_i λ_j)²)/T, for the step that adapts.

    Each column is mirror ascent with falling steps, never farther than floor + ln n from a vertex.
    """
    largest = np.abs(violations).max(axis=1, keepdims=True)
    roots = np.sqrt(np.cumsum((largest * weights) ** 2, axis=0)).sum(axis=1)
    return (floor + np.log(weights.shape[1]) + 2) * roots / np.arange(1, len(weights) + 1)
