"""One method's run, and how it ended."""

import math
from dataclasses import dataclass
from itertools import islice

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.core.ending import HUGE, Ending, decide_ending, is_overflow
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.progress import Progress
from pltool._engine.methods.history import DescentHistory
from pltool._engine.methods.oracle import MethodOracle
from pltool._engine.methods.projected_descent import Step
from pltool._engine.methods.protocol import Guarantee, Measure, Method
from pltool._engine.objectives.composite import WithL1
from pltool._engine.objectives.properties import FunctionProperties


@dataclass(frozen=True)
class DescentRun(DescentHistory):
    method: Method
    name: str
    """As it stands in a sentence, apart from its rivals."""
    label: str
    """As it stands on a curve."""
    failed_at: Array | None
    """The point at which the run could not go on."""

    @cached_property
    def guarantees(self) -> list[Guarantee]:
        return self.method.guarantees(self)

    def drawn_guarantee(self, measure: Measure) -> Guarantee | None:
        """The sharpest bound that the method has on a measure."""
        for each in reversed(self.guarantees):
            if each.drawn and each.drawn[0] == measure and not each.obstacle:
                return each
        return None

    @property
    def exceeded_limit(self) -> tuple[float, str] | None:
        """The limit on η that the step is past for the function's own β, and its symbols."""
        beta = self.properties.own.beta.value
        for limit, symbols in self.method.step_limits(self.properties):
            if self.size * beta > limit * (1 + 1e-6):
                return limit / beta, symbols
        return None

    @cached_property
    def ending(self) -> Ending:
        properties, failed_at = self.properties, self.failed_at
        confined = properties.bounded and not self.outside.any()
        huge = not np.abs(np.r_[self.values[-1], self.points[-1]]).max() < HUGE
        growing = not confined and self._is_growing()
        if failed_at is not None:
            value, start = properties.objective.value, properties.start
            overflowed = huge or is_overflow(value, start, failed_at, confined)
        elif self.method.step_limits(properties):
            overflowed = growing and huge and bool(properties.own.faults)
        else:  # with no step to blame, only the growth itself can tell
            overflowed = not confined and self._grows_geometrically()
        falls = bool(properties.no_minimum and self.values[-1] < self.values[0])
        return decide_ending(
            proved=properties.proved_result,
            undefined=failed_at is not None and not overflowed,
            overflowed=overflowed,
            step_too_long=self.exceeded_limit is not None and not falls,
            growing=growing,
            falls_for_ever=falls,
        )

    def _is_growing(self) -> bool:
        """Whether the value ends by rising ever faster, as opposed to settling into a cycle."""
        rises = np.diff(self.values)[-max(len(self.values) // 8, 3) :]
        steady = len(rises) > 0 and np.all(rises > 0) and np.all(np.diff(rises) > 0)
        if steady and rises[-1] > self.properties.rounding:
            return True
        return bool(self.gaps[-1] > 1e4 * self.gaps[0] + self.properties.rounding)

    def _grows_geometrically(self) -> bool:
        """Whether the value ends far above the start's, and far above all of the first half."""
        heights, count = np.abs(self.values - self.values[0]), len(self.values)
        early, late = heights[: count // 2 + 1].max(), self.values[3 * count // 4 :].max()
        return bool(late - self.values[0] > np.fmax(100 * early, 1e4 * self.gaps[0]) and early > 0)


def run_method(
    properties: FunctionProperties, method: Method, steps: int, progress: Progress
) -> DescentRun:
    objective, project = properties.objective, properties.domain.project
    taken, counts = list[Step](), [(0, 0, 0)]
    oracle = MethodOracle(properties, lambda: progress(len(taken) / steps))
    for step in islice(method.steps(oracle, properties), steps):
        taken.append(step)
        counts.append((oracle.calls, oracle.value_calls, oracle.hessian_calls))
        if not math.isfinite(step.landing.sum()):
            break
    origins, gradients, unprojected, landings = np.array([s[:4] for s in taken]).swapaxes(0, 1)
    kept = int(np.logical_and.accumulate(objective.is_defined(landings)).sum())
    failed_at = None
    if kept < len(taken):
        failed_at = landings[kept] if objective.is_defined(origins[kept]) else origins[kept]
    points = np.vstack([properties.start, landings[:kept]])
    outside = np.zeros(len(points), dtype=bool)
    if not method.stays_in_domain:
        rounding = 1e-9 * (norm(points[1:]) + norm(properties.start))
        rounding += 1e-14 * norm(unprojected[:kept])
        outside[1:] = norm(project(points[1:]) - points[1:]) > rounding
    calls, value_calls, hessian_calls = np.diff(counts[: kept + 1], axis=0).T
    renamed = method.proximal_name if isinstance(objective, WithL1) else ""
    return DescentRun(
        properties=properties,
        size=method.step_size(properties) or 1 / properties.constants.beta.value,
        points=points,
        outside=outside,
        origins=origins[:kept],
        gradients=gradients[:kept],
        unprojected=unprojected[:kept],
        extras={key: np.array([s.extras[key] for s in taken])[:kept] for key in taken[0].extras},
        calls=calls,
        value_calls=value_calls,
        hessian_calls=hessian_calls,
        method=method,
        name=renamed or method.name,
        label=renamed or method.label,
        failed_at=failed_at,
    )
