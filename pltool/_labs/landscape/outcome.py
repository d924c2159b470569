"""Computing a landscape experiment, and judging it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pltool._engine.core.arrays import Array, dot, norm, padded
from pltool._engine.core.constants import Constants
from pltool._engine.core.progress import Progress
from pltool._engine.methods.choices import GradientDescent
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.theory import descent as rates
from pltool._engine.theory import landscape as claims
from pltool._engine.theory.check import Check, Claim
from pltool._labs.common.function import constants_summary, function_note, halted, is_defined
from pltool._labs.common.lab import Note, Outcome, Report, columns
from pltool._labs.common.prose import literal, table
from pltool._labs.common.space import format_point
from pltool._labs.descent.checks import judge
from pltool._labs.descent.run import Run, run_method
from pltool._labs.landscape.classes import Membership, classify
from pltool._labs.landscape.ratio import Ratio
from pltool._labs.landscape.scene import landscape_scene
from pltool._labs.landscape.surface import surface_note
from pltool._scene import Scene, format_number
from pltool._scene.marks import Numbers

_ABOUT_THE_RATIO = (
    "\n\nThe map shows ½‖∇f‖²/gap. Where a step would leave the domain, D stands in for ‖∇f‖²: it "
    "is 2β times the drop that the projected step is promised. μ is the least value on the map."
)


@dataclass(frozen=True)
class LandscapeOutcome(Outcome):
    report: Report
    ratio: Ratio
    classes: Sequence[Membership]
    run: Run
    rate_bound: Array | None

    def trace(self) -> dict[str, Numbers]:
        run = self.run
        return {
            "step": np.arange(len(run.points)),
            **columns("theta", run.points),
            "gap": run.gaps,
            "pl_ratio": self.ratio.at(run.points),
            "promised_drop": padded(run.promised * run.size / 2, len(run.points)),
            "real_drop": padded(-np.diff(run.values), len(run.points)),
        }

    def details(self) -> dict[str, Any]:
        properties = self.ratio.properties
        classes = [
            {
                name: getattr(each, name)
                for name in ("name", "member", "origin", "reason", "witness")
            }
            for each in self.classes
        ]
        return {
            "constants": constants_summary(properties),
            "minimizer": None if properties.no_minimum else properties.minimizer,
            "minimum": None if properties.no_minimum else properties.minimum,
            "worst_point": None if properties.no_minimum else self.ratio.worst_point,
            "worst_ratio": None if np.isnan(self.ratio.worst) else self.ratio.worst,
            "classes": classes,
        }

    def scene(self, experiment: Any) -> Scene:
        return landscape_scene(self.ratio, self.classes, self.run, self.rate_bound, experiment.axes)

    def notes(self) -> list[Note]:
        rows = [
            (each.name, f"**{each.answer}** ({each.origin})", literal(each.reason))
            for each in self.classes
        ]
        return [
            *surface_note(self.run),
            function_note(self.ratio.properties, _ABOUT_THE_RATIO),
            Note("Its classes", table(("Class", "Member", "Why"), rows)),
        ]


def explore(
    properties: FunctionProperties, notices: list[str], steps: int, progress: Progress
) -> Outcome:
    if not is_defined(properties.objective, properties.start):
        return halted(properties, notices, [*columns("theta", properties.start[None]), "gap"])
    ratio = Ratio(properties)
    classes = classify(ratio)
    run = run_method(
        properties, GradientDescent(), 1 / properties.constants.beta.value, steps, progress
    )
    judged = judge(run)
    checks = [
        _check_upper_bound(properties),
        _check_pl(ratio),
        judged[rates.PROGRESS].check,
        _check_certificate(run),
        judged[rates.PL].check,
    ]
    status, message = run.ending("given.beta")
    if status == "completed":
        names = [each.name for each in classes if each.member]
        message = f"On this domain the function is: {', '.join(names) or 'in no known class'}."
        if np.isfinite(ratio.worst):
            place = format_point(ratio.worst_point, 3)
            message += f" The least PL ratio found is {format_number(ratio.worst)}, at {place}."
    return LandscapeOutcome(
        Report(status, message, notices, checks), ratio, classes, run, judged[rates.PL].bound
    )


def _at_worst(
    claim: Claim, points: Array, observed: Array, bound: Array, error: Array, assuming: Constants
) -> Check:
    """Judge a claim on many points by the one where it is tightest."""
    scale = np.abs(bound) + np.abs(observed) + error + 1e-300
    index = np.nan_to_num((observed - bound - error) / scale, nan=-np.inf).argmax()
    check = claim.compare(
        observed[[index]], bound[index], assuming=assuming, rounding=error[index], unit="sample"
    )
    place = f"Of {len(points):,} points, the worst is {format_point(points[index], 3)}."
    return replace(check, reason=f"{place} {check.reason}")


def _check_upper_bound(properties: FunctionProperties) -> Check:
    if properties.not_smooth:
        return claims.UPPER_BOUND.not_applicable(properties.not_smooth)
    objective, points = properties.objective, properties.placement.samples
    partners = points[np.random.default_rng(0).permutation(len(points))]
    moves = (partners - points) * np.resize([1, 0.1, 0.01], len(points))[:, None]
    values, ends = objective.value(points), objective.value(points + moves)
    above_tangent = ends - values - dot(objective.gradient(points), moves)
    bound = properties.constants.beta.value / 2 * dot(moves, moves)
    error = (
        1e-12 * (np.abs(values) + np.abs(ends))
        + _allowance(properties) * bound
        + properties.rounding
    )
    return _at_worst(claims.UPPER_BOUND, points, above_tangent, bound, error, properties.smoothness)


def _allowance(properties: FunctionProperties) -> float:
    """For the last digits of an estimate."""
    return 0.0 if properties.own.proved else 1e-4


def _check_pl(ratio: Ratio) -> Check:
    properties = ratio.properties
    if reason := properties.no_minimum or properties.not_smooth or properties.not_pl:
        return claims.PL_INEQUALITY.not_applicable(reason)
    points = np.vstack([ratio.worst_point, properties.placement.samples])
    gaps = properties.gaps(points)
    needed = properties.constants.mu.value * gaps
    error = _allowance(properties) * needed + properties.constants.mu.value * properties.rounding
    # D is made from a difference of two points, and so carries their rounding.
    slopes = norm(properties.objective.gradient(points))
    error += 1e-15 * properties.constants.beta.value * slopes * norm(points)
    return _at_worst(
        claims.PL_INEQUALITY, points, needed, ratio.at(points) * gaps, error, properties.constants
    )


def _check_certificate(run: Run) -> Check:
    properties = run.properties
    if reason := properties.no_minimum or properties.not_smooth or properties.not_pl:
        return claims.CERTIFICATE.not_applicable(reason)
    bound = run.promised / 2 * (1 / properties.constants.mu.value - run.size)
    rounding = properties.rounding * max(properties.constants.kappa / 1000, 1)
    rounding += _allowance(properties) * 1e-3 * run.gaps[0]
    bound[1:][run.gaps[2:] < rounding] = np.nan
    return claims.CERTIFICATE.compare(
        run.gaps[1:], bound, assuming=properties.constants, rounding=rounding, unit="step"
    )
