"""How a descent run ended, in plain words."""

from collections.abc import Sequence

import numpy as np

from pltool._engine.core.ending import Ending
from pltool._engine.descent.run import DescentRun
from pltool._labs.common.function import undefined_at
from pltool._scene import format_number


def completion(run: DescentRun, rivals: Sequence[DescentRun]) -> str:
    after = f"After {run.k[-1]:,} steps"
    values = (
        f"the value is {format_number(run.values[-1], 3)}, from {format_number(run.values[0], 3)}"
    )
    if run.properties.no_minimum:
        return f"{after} {values}. No minimum was found, so there is no gap to measure."
    if run.outside[-1]:
        return f"{after} {values}. θ is outside the domain, so there is no gap to measure."
    others = " ".join(
        f"With {rival.method.name} it is {format_number(rival.gaps[-1], 3)}."
        if rival.failed_at is None
        else f"With {rival.method.name} the run failed in step {len(rival.points):,}."
        for rival in rivals
    )
    gaps = f"{format_number(run.gaps[-1], 3)}, from {format_number(run.gaps[0], 3)}"
    return f"{after} the gap is {gaps}. {others}"


def failure(run: DescentRun) -> str:
    properties, method, failed_at = run.properties, run.method, run.failed_at
    if run.ending is Ending.UNDEFINED and failed_at is not None:
        if np.isfinite(failed_at).all():
            return undefined_at(failed_at)
        return (
            f"In step {len(run.points):,} {method.name} gave a coordinate that is not a number. "
            "Look for a division by 0, or the root of a negative number."
        )
    if run.ending in (Ending.UNBOUNDED, Ending.NO_MINIMUM):
        return f"{properties.no_minimum} Choose a bounded domain."
    if not method.step_limits:
        return (
            f"Under {method.name} the value grew from {format_number(run.values[0], 3)} to "
            f"{format_number(run.values[-1], 3)} in {run.k[-1]:,} steps"
            f"{'' if failed_at is None else ', and then overflowed'}. Check the sign and the "
            "length of its steps."
        )
    key = "method.step" if method.step or not properties.given.beta else "given.beta"
    if run.ending is Ending.OVERSHOT:
        return (
            f"{_excess(run)}, so each step overshoots by more than it gains. A step of 1/β = "
            f"{format_number(1 / properties.own.beta.value)} is safe ({key})."
        )
    return (
        f"The step {format_number(run.size)} exceeds 2/β for the curvature that the run met. "
        f"Change {key} for a shorter one, or choose a bounded domain."
    )


def _excess(run: DescentRun) -> str:
    assert run.exceeded_limit
    limit, symbols = run.exceeded_limit
    return f"The step {format_number(run.size)} exceeds {symbols} = {format_number(limit)}"


def warnings(run: DescentRun) -> list[str]:
    found = []
    if run.exceeded_limit and run.ending is Ending.COMPLETED and not run.properties.no_minimum:
        found.append(f"{_excess(run)}, so θ need not settle.")
    if run.outside.any():
        found.append(
            f"{run.method.name} left the domain, {run.properties.domain.description}, in step "
            f"{run.outside.argmax():,}. Pass each point through oracle.project, or choose the "
            "domain whole_space."
        )
    return found
