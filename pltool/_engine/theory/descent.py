"""The lecture's table of rates, and the thesis's lemmas on one step.

A β-smooth function is also (1/η)-smooth for any η ≤ 1/β, so each bound is written in the step η.
Entry k of a bound is for the point after k steps, and r is the start's distance from a minimizer.
"""

from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.theory.check import Claim

PROGRESS = Claim(
    "progress",
    "A gradient step lowers f by at least what smoothness promises (Lemmas 2.3.2 and 2.3.3).",
    r"f(\theta) - f(\theta^+) \ge D/(2\beta)",
)
STATIONARY = Claim(
    "smooth rate",
    "Gradient descent finds a nearly flat point. D is ‖∇f‖² where no constraint is active.",
    r"\min_{k<T} D_k \le 2\beta\,\mathrm{gap}_0/T",
)
CONVEX = Claim(
    "convex rate",
    "On a convex function, gradient descent's gap falls like 1/k.",
    r"\mathrm{gap}_k \le \beta r^2/(2k)",
)
CONTRACTION = Claim(
    "strongly convex rate",
    "On a strongly convex function, gradient descent's distance falls geometrically.",
    r"\|\theta_k - \theta^*\| \le (1 - 1/\kappa)^k r",
)
PL = Claim(
    "PL rate",
    "On a PL function, gradient descent's gap falls geometrically (Lemma 2.3.6).",
    r"\mathrm{gap}_k \le (1 - 1/\kappa)^k\,\mathrm{gap}_0",
)
POWER = Claim(
    "Kurdyka–Łojasiewicz rate",
    "On ‖θ‖ᵖ, gradient descent's gap falls like a power of k.",
    r"f_k \le (f_0^{-(p-2)/p} + kp(p-2)/\beta)^{-p/(p-2)}",
)
NESTEROV_CONVEX = Claim(
    "Nesterov convex rate",
    "On a convex function, Nesterov's gap falls like 1/k² under the rising momentum.",
    r"\mathrm{gap}_k \le 2\beta r^2/(k+1)^2",
)
NESTEROV_STRONG = Claim(
    "Nesterov strongly convex rate",
    "On a strongly convex function, constant momentum turns κ into √κ.",
    r"\mathrm{gap}_k \le (1 - 1/\sqrt\kappa)^k(\mathrm{gap}_0 + \mu r^2/2)",
)


@dataclass(frozen=True)
class Rates:
    k: Integers
    size: float
    first_gap: float
    distance: float

    def _after_first(self, bounds: Array) -> Array:
        return np.where(self.k > 0, bounds, np.nan)

    def stationary(self) -> Array:
        """On the least D among points 0 to k. The last point takes no step, so it has no D."""
        return 2 * self.first_gap / (self.size * np.minimum(self.k + 1, max(self.k[-1], 1)))

    def convex(self) -> Array:
        return self._after_first(self.distance**2 / (2 * self.size * np.maximum(self.k, 1)))

    def contraction(self, mu: float) -> Array:
        return max(1 - mu * self.size, 0.0) ** self.k * self.distance

    def pl(self, mu: float) -> Array:
        return max(1 - mu * self.size, 0.0) ** self.k * self.first_gap

    def power(self, p: float) -> Array:
        # In this form it stays accurate as p nears 2, where the exponent is enormous.
        growth = self.k * p * (p - 2) * self.size * self.first_gap ** ((p - 2) / p)
        return self.first_gap * np.exp(-p / (p - 2) * np.log1p(growth))

    def nesterov_convex(self) -> Array:
        return self._after_first(2 * self.distance**2 / (self.size * (self.k + 1) ** 2))

    def nesterov_strong(self, mu: float) -> Array:
        factor = max(1 - (mu * self.size) ** 0.5, 0.0)
        return factor**self.k * (self.first_gap + mu * self.distance**2 / 2)
