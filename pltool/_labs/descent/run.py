"""One method's run, and how it ended."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.oracle import Oracle
from pltool._engine.core.progress import Progress
from pltool._engine.methods.choices import AnyMethod
from pltool._engine.methods.projected_descent import promised_progress
from pltool._engine.objectives.properties import FunctionProperties
from pltool._labs.common.function import is_defined, undefined_at
from pltool._labs.common.lab import Status
from pltool._scene import format_number


@dataclass(frozen=True)
class Run:
    properties: FunctionProperties
    method: AnyMethod
    size: float
    points: Array
    """The start and every landing, up to the last at which the function is finite."""
    origins: Array
    """Where each step's gradient was taken. These three have a row for each step."""
    gradients: Array
    unprojected: Array
    lost_at: Array | None
    """The point at which the run could not go on."""

    @cached_property
    def values(self) -> Array:
        return self.properties.objective.value(self.points)

    @cached_property
    def gaps(self) -> Array:
        return self.properties.gaps(self.points)

    @cached_property
    def corrections(self) -> Array:
        """How far the projection moved each step."""
        return norm(self.unprojected - self.points[1:])

    @cached_property
    def promised(self) -> Array:
        """D for each step, with 1/η as β."""
        return promised_progress(self.gradients, self.points[1:] - self.origins, 1 / self.size)

    @property
    def instability(self) -> str:
        """Why the step is too long for the function's own β, if it is."""
        beta = self.properties.own.beta.value
        for limit, symbol in ((2.0, "2/β"), self.method.stable_below):
            if self.size * beta > limit * (1 + 1e-6):
                return (
                    f"The step {format_number(self.size)} exceeds {symbol} = "
                    f"{format_number(limit / beta)}"
                )
        return ""

    def _is_running_away(self) -> bool:
        """Whether the value ends by rising ever faster, as opposed to settling into a cycle."""
        rises = np.diff(self.values)[-max(len(self.values) // 8, 3) :]
        steady = len(rises) > 0 and np.all(rises > 0) and np.all(np.diff(rises) > 0)
        if steady and rises[-1] > self.properties.rounding:
            return True
        return bool(self.gaps[-1] > 1e4 * self.gaps[0] + self.properties.rounding)

    def ending(self, key: str) -> tuple[Status, str]:
        """`key` is what sets the step. The message is empty for a run that completed."""
        properties = self.properties
        huge = not np.abs(np.r_[self.values[-1], self.points[-1]]).max() < 1e30
        if self.lost_at is not None and not huge and not np.isinf(self._lost_value()):
            return "undefined", undefined_at(self.lost_at)
        growing = not properties.bounded and self.instability and self._is_running_away()
        if growing or (self.instability and self.lost_at is not None):
            return "diverged", (
                f"{self.instability}, so each step overshoots by more than it gains. "
                f"A step of 1/β = {format_number(1 / properties.own.beta.value)} is safe ({key})."
            )
        if properties.no_minimum and self.values[-1] < self.values[0]:
            return (
                "diverged",
                f"{properties.no_minimum} It falls for ever. Choose a bounded domain.",
            )
        if self.lost_at is not None or (properties.own.faults and self._is_running_away() and huge):
            return "diverged", (
                f"The step {format_number(self.size)} exceeds 2/β for the curvature that the run "
                f"met. Change {key} for a shorter one, or choose a bounded domain."
            )
        return "completed", ""

    def _lost_value(self) -> float:
        """Infinite where the function overflowed upwards, as opposed to being undefined."""
        assert self.lost_at is not None
        far = norm(self.lost_at - self.properties.start) > 100 * (1 + norm(self.properties.start))
        return float(self.properties.objective.value(self.lost_at)) if far else 0.0


def run_method(
    properties: FunctionProperties, method: AnyMethod, size: float, steps: int, progress: Progress
) -> Run:
    oracle = Oracle(lambda: progress(oracle.calls / steps))
    gradient = oracle.counting(properties.objective.gradient)
    taken = method.steps(
        gradient, properties.domain, properties.start, size, strong_convexity(properties)
    )
    origins, gradients, unprojected, landings = np.array(list(islice(taken, steps))).swapaxes(0, 1)
    lost = np.flatnonzero(~is_defined(properties.objective, landings))
    kept = int(lost[0]) if len(lost) else steps
    lost_at = None
    if kept < steps:
        lost_at = landings[kept] if np.isfinite(gradients[kept]).all() else origins[kept]
    points = np.vstack([properties.start, landings[:kept]])
    return Run(
        properties,
        method,
        size,
        points,
        origins[:kept],
        gradients[:kept],
        unprojected[:kept],
        lost_at,
    )


def strong_convexity(properties: FunctionProperties) -> float:
    """The μ that sets the momentum, or 0."""
    return 0.0 if properties.not_strongly_convex else properties.strong_constants.mu.value
