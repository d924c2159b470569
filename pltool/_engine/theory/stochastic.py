"""The lecture's claims on SGD. They are on expectations, so a mean over runs judges them.

T counts the points so far, the start among them.
"""

from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.constants import Constants
from pltool._engine.core.lazy import cached_property
from pltool._engine.numerics.student import t_quantile
from pltool._engine.theory.check import Check, Claim, Symbols

_SMOOTH_BOUND = r"\le \frac{2\beta\,\mathrm{gap}_0 + \sigma^2(1 + \ln T)}{\sqrt T}"
SMOOTH = Claim(
    "smooth rate",
    "With steps 1/(β√(k+1)), the gradient is small on average over the steps.",
    r"\tfrac1T\sum_k E\|\nabla f_k\|^2 " + _SMOOTH_BOUND,
)
BEST = Claim(
    "best iterate",
    "So is the gradient at the best iterate.",
    r"E\min_k\|\nabla f_k\|^2 " + _SMOOTH_BOUND,
)
DRAWN = Claim(
    "drawn iterate",
    "So is the gradient at an iterate drawn uniformly, which needs no full gradient to find.",
    r"E\|\nabla f(\hat\theta)\|^2 " + _SMOOTH_BOUND,
)
NOISE_FLOOR = Claim(
    "PL rate",
    "On a PL function, a constant step converges geometrically down to a noise floor.",
    r"E\,\mathrm{gap}_k \le (1 - \eta\mu)^k\,\mathrm{gap}_0 + \frac{\eta\beta\sigma^2}{2\mu}",
)
CONVEX = Claim(
    "convex rate",
    "On a convex function, steps D/(G√k) bring the averaged point in like 1/√T.",
    r"E\,\mathrm{gap}(\bar\theta_T) \le \frac{3DG}{2\sqrt T}",
)
STRONG = Claim(
    "strongly convex rate",
    "On a strongly convex function, steps 1/(μk) bring the averaged point in like ln T/T.",
    r"E\,\mathrm{gap}(\bar\theta_T) \le \frac{G^2(1 + \ln T)}{2\mu T}",
)
BATCH = Claim(
    "batch variance",
    "A batch of b rows has the variance of the formula, without replacement and with it.",
    r"V_\text{without} \approx \sigma^2\frac{n - b}{b(n - 1)},"
    r"\quad V_\text{with} \approx \frac{\sigma^2}{b}",
)

_FALSE_ALARMS = 1e-4
# Fewer may all fall the same way, as when each draws the start, and then show no spread at all.
_FEWEST_RUNS_TO_CONVICT = 20


@dataclass(frozen=True)
class Mean:
    """A series of means over runs, with their standard errors. One run has NaN for those."""

    value: Array
    error: Array
    runs: int

    @classmethod
    def of(cls, samples: Array) -> "Mean":
        """Runs are the last axis."""
        runs, value = samples.shape[-1], samples.mean(axis=-1)
        if runs == 1:
            return cls(value, np.full(value.shape, np.nan), runs)
        return cls(value, samples.std(axis=-1, ddof=1) / np.sqrt(runs), runs)

    def _reach(self, tail: float) -> Array:
        return t_quantile(max(self.runs - 1, 1), tail) * self.error

    @cached_property
    def interval(self) -> tuple[Array, Array]:
        """95%, entry by entry."""
        return self.value - self._reach(0.025), self.value + self._reach(0.025)

    @property
    def beyond_chance(self) -> Array:
        """A distance from the truth that chance hardly ever reaches, in any entry at all."""
        return self._reach(_FALSE_ALARMS / len(self.value))

    def judge(
        self, claim: Claim, bound: Array, values: Symbols, assuming: Constants, rounding: float
    ) -> Check:
        """Holds if the interval is under the bound; violated only if chance cannot explain it."""
        if self.runs == 1:
            return claim.judged("inconclusive", "One path says nothing of a mean. Raise runs.")

        values = {claim.latex.partition(r" \le ")[0]: self.value, **values}

        def compare(observed: Array) -> Check:
            later = np.r_[np.nan, bound[1:]]  # the start is no evidence
            return claim.compare(
                observed, later, values, assuming=assuming, rounding=rounding, unit="step", first=0
            )

        surely_above = self.value - self.beyond_chance > bound + rounding
        surely_above &= self.runs >= _FEWEST_RUNS_TO_CONVICT
        if (check := compare(np.where(surely_above, self.value, np.nan))).verdict == "violated":
            return check
        if compare(self.interval[1]).verdict != "violated":
            return compare(self.value)
        return claim.judged(
            "inconclusive",
            "The interval of the mean reaches the bound, so these runs cannot tell. "
            + (" ".join(assuming.faults) or "The bound may be tight here. More runs narrow it."),
        )
