"""Judging a descent run: by its own method's theorems, or by what holds for any algorithm."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pltool._engine.core.arrays import norm
from pltool._engine.core.text import format_point
from pltool._engine.descent.run import DescentRun
from pltool._engine.objectives.checks import check_pl, check_smoothness, estimation_allowance
from pltool._engine.theory import landscape as claims
from pltool._engine.theory.check import Check, Claim, Symbols

_DISTANCE = r"\|\theta_k - \Pi\theta_k\|"
IN_DOMAIN = Claim("in the domain", "Every point is in the domain.", f"{_DISTANCE} = 0")


def check_runs(run: DescentRun, rivals: Sequence[DescentRun]) -> list[Check]:
    """A method with no theorem is not shown its rivals' verdicts, which would pass for its own."""
    if run.guarantees:
        every = [(each, rule.check()) for each in (run, *rivals) for rule in each.guarantees]
        names = [check.name for _, check in every]
        return [
            check if names.count(check.name) == 1 else _attributed(check, each.name)
            for each, check in every
        ]
    inside = run.points[~run.outside]
    if run.splitting.weight:  # the other two are about a function with no kink
        return [_check_domain(run)]
    return [
        _check_domain(run),
        check_smoothness(run.properties, inside, np.roll(inside, -1, axis=0) - inside),
        check_pl(run.properties, inside),
    ]


def _attributed(check: Check, name: str) -> Check:
    return replace(check, name=f"{check.name}, {name}", reason=f"For {name}: {check.reason}")


def _check_domain(run: DescentRun) -> Check:
    if run.properties.unconstrained:
        return IN_DOMAIN.not_applicable("The domain is the whole space.")
    distances = norm(run.points - run.properties.domain.project(run.points))
    values = {_DISTANCE: np.where(run.outside, distances, 0)}
    if not run.outside.any():
        return IN_DOMAIN.judged("holds", f"All {len(run.points):,} points are.", values)
    step = int(run.outside.argmax())
    place = format_point(run.points[step])
    return IN_DOMAIN.judged(
        "violated", f"Step {step:,} lands outside it, at {place}.", values, step
    )


def check_certificate(run: DescentRun) -> Check:
    """For gradient descent with steps of 1/β."""
    properties = run.properties
    if reason := properties.no_minimum or properties.not_smooth or properties.not_pl:
        return claims.CERTIFICATE.not_applicable(reason)
    bound = run.promised / 2 * (1 / properties.constants.mu.value - run.size)
    rounding = properties.rounding * max(properties.constants.kappa / 1000, 1)
    rounding += estimation_allowance(properties) * 1e-3 * run.gaps[0]
    bound[1:][run.gaps[2:] < rounding] = np.nan
    values: Symbols = {
        r"\mathrm{gap}^+": run.gaps[1:],
        "D": run.promised,
        r"\mu": properties.constants.mu.value,
        r"\beta": 1 / run.size,
    }
    return claims.CERTIFICATE.compare(
        run.gaps[1:], bound, values, assuming=properties.constants, rounding=rounding, unit="step"
    )
