"""The lecture's table of rates, measured by running the methods on each class's hard cases.

A rate is a worst case. So the cases are many one-variable functions with β = 1, run as one batch,
and a count is the steps after which every one of them stays within ε.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice, repeat
from typing import Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.lazy import cached_property
from pltool._engine.descent.run import DescentRun
from pltool._engine.domains import WholeSpace
from pltool._engine.methods.gradient_descent import GradientDescent
from pltool._engine.methods.nesterov import Nesterov, accelerate, constant_momentum, rising_momenta
from pltool._engine.methods.projected_descent import Step, descend
from pltool._engine.objectives.shoulder import Shoulder

KAPPA_ACCURACY = 1e-6
FIXED_KAPPA = 16.0
_KAPPAS = 2.0 ** np.arange(3, 9)
_ACCURACIES = np.geomspace(3e-3, 1e-4, 6)
_GRADIENT, _NESTEROV = GradientDescent(), Nesterov()


@dataclass(frozen=True)
class MeasuredRate:
    function_class: str
    method: GradientDescent | Nesterov
    against: Literal["κ", "1/ε"]
    theory: str
    x: Array
    steps: Array

    @cached_property
    def slope(self) -> float:
        return fitted_slope(self.x, self.steps)


def fitted_slope(x: Array, steps: Array) -> float:
    """Of the least-squares line on logarithmic axes."""
    return float(np.polyfit(np.log(x), np.log(steps), 1)[0])


def steps_until(errors: Array, accuracies: Array | float) -> Array:
    """The step from which a series stays within each accuracy, or NaN if it never does."""
    worst_to_come = np.maximum.accumulate(errors[::-1], axis=0)[::-1]
    counts = (worst_to_come[..., None] > accuracies).sum(axis=0)
    return np.where(counts < len(errors), counts, np.nan)


def _path(steps: Iterator[Step], count: int) -> Array:
    return np.array([step.landing[:, 0] for step in islice(steps, count)])


def _shrinkage(curvatures: Array, count: int, momenta: Iterator[float | Array] | None) -> Array:
    """θ_k² on each quadratic cθ²/2, from θ_0 = 1."""
    start = np.ones((len(curvatures), 1))
    arguments = (lambda points: curvatures[:, None] * points), WholeSpace().project, start, 1.0
    steps = descend(*arguments) if momenta is None else accelerate(*arguments, momenta)
    return np.vstack([start.T, _path(steps, count)]) ** 2


def _on_shoulders() -> Array:
    """For each κ, the steps that cut the gap to its share ε, on a nonconvex PL function."""
    counts = []
    for kappa in _KAPPAS:
        shoulder, start = Shoulder(mu=1 / kappa, beta=1.0), np.array([[4 * np.sqrt(kappa)]])
        steps = descend(shoulder.gradient, WholeSpace().project, start, 1.0)
        gaps = shoulder.value(np.vstack([start, _path(steps, int(2 * kappa) + 20)]))
        counts.append(steps_until(gaps / gaps[0], KAPPA_ACCURACY)[0])
    return np.array(counts)


@cache
def measured_rates() -> tuple[MeasuredRate, ...]:
    slow = _shrinkage(1 / _KAPPAS, 1800, None)
    fast = _shrinkage(1 / _KAPPAS, 250, repeat(constant_momentum(_KAPPAS[:, None])))
    curvatures = np.geomspace(5e-5, 1, 60)
    plain = _shrinkage(curvatures, 3800, None) * curvatures
    rising = _shrinkage(curvatures, 200, rising_momenta()) * curvatures
    fixed = list(_KAPPAS).index(FIXED_KAPPA)

    def by_kappa(errors: Array) -> tuple[Array, Array]:
        return _KAPPAS, steps_until(errors, KAPPA_ACCURACY)[:, 0]

    def by_accuracy(errors: Array) -> tuple[Array, Array]:
        return 1 / _ACCURACIES, steps_until(errors, _ACCURACIES)

    return (
        # ‖∇f‖² as a share of the first gap, and then the gap from a distance of 1.
        MeasuredRate("smooth", _GRADIENT, "1/ε", "1", *by_accuracy(2 * plain.max(axis=1))),
        MeasuredRate("convex", _GRADIENT, "1/ε", "1", *by_accuracy(plain.max(axis=1) / 2)),
        MeasuredRate("convex", _NESTEROV, "1/ε", "½", *by_accuracy(rising.max(axis=1) / 2)),
        MeasuredRate("strongly convex", _GRADIENT, "1/ε", "log", *by_accuracy(slow[:, fixed])),
        MeasuredRate("strongly convex", _NESTEROV, "1/ε", "log", *by_accuracy(fast[:, fixed])),
        MeasuredRate("strongly convex", _GRADIENT, "κ", "1", *by_kappa(slow)),
        MeasuredRate("strongly convex", _NESTEROV, "κ", "½", *by_kappa(fast)),
        MeasuredRate("PL", _GRADIENT, "κ", "1", _KAPPAS, _on_shoulders()),
    )


def own_rate(run: DescentRun) -> tuple[Array, Array]:
    """1/ε for a few accuracies that the run reaches, and its steps to each."""
    gaps = np.nan_to_num(run.gaps, nan=np.inf)
    lowest = max(run.gaps[-1], run.properties.rounding, 1e-30)
    accuracies = np.geomspace(max(gaps[0] / 2, lowest), lowest * 1.01, 8)
    steps = steps_until(gaps, accuracies)
    reached = (steps > 0) & (gaps[0] > 4 * lowest)
    return 1 / accuracies[reached], steps[reached]
