"""Which of the lecture's bounds apply to a run, and whether it kept under them."""

from dataclasses import dataclass, replace

import numpy as np

from pltool._engine.core.arrays import Array, dot, norm
from pltool._engine.core.constants import Constants
from pltool._engine.methods.choices import Nesterov
from pltool._engine.objectives.power import Power
from pltool._engine.theory import descent as claims
from pltool._engine.theory.check import Check, Claim
from pltool._labs.descent.run import Run, strong_convexity
from pltool._scene import format_number


@dataclass(frozen=True)
class Judged:
    check: Check
    observed: Array
    bound: Array | None
    """None where it does not apply."""


def judge(run: Run) -> dict[Claim, Judged]:
    properties = run.properties
    distances = norm(run.points - properties.minimizer)
    rates = claims.Rates(np.arange(len(run.points)), run.size, run.gaps[0], distances[0])
    common = properties.no_minimum or properties.not_smooth or _step_too_long(run)
    convex = replace(properties.smoothness, mu=replace(properties.convexity, value=0.0))
    strong, mu = properties.strong_constants, strong_convexity(properties)
    judged: dict[Claim, Judged] = {}

    def add(
        claim: Claim,
        observed: Array,
        bound: Array,
        assuming: Constants,
        obstacle: str = "",
        rounding: float = properties.rounding,
    ) -> None:
        if reason := common or obstacle:
            judged[claim] = Judged(claim.not_applicable(reason), observed, None)
            return
        # Most bounds begin at the start's own value, which would always be their closest point.
        later = np.where(np.arange(len(bound)) >= min(len(bound) - 1, 1), bound, np.nan)
        if np.any(later > 100 * rounding):  # nor should that be found among rounding errors
            later[np.fmax(later, observed) <= rounding] = np.nan
        check = claim.compare(
            observed, later, assuming=assuming, rounding=rounding, unit="step", first=0
        )
        judged[claim] = Judged(check, observed, bound)

    if isinstance(run.method, Nesterov):
        constant = run.method.is_constant(mu)
        add(
            claims.NESTEROV_CONVEX,
            run.gaps,
            rates.nesterov_convex(),
            convex,
            properties.not_convex or "The momentum is constant." * constant or _strayed(run, 0.0),
        )
        add(
            claims.NESTEROV_STRONG,
            run.gaps,
            rates.nesterov_strong(mu),
            strong,
            properties.not_strongly_convex
            or "The momentum is the rising one." * (not constant)
            or _strayed(run, properties.convexity.value),
        )
        return judged

    ceilings = np.r_[np.nan, run.gaps[:-1] - run.promised * run.size / 2]
    slack = properties.rounding + (0 if properties.own.proved else 1e-7 * run.gaps[0])
    add(claims.PROGRESS, run.gaps, ceilings, properties.smoothness, rounding=slack)
    flattest = np.minimum.accumulate(np.r_[run.promised, np.inf])
    add(
        claims.STATIONARY, flattest, rates.stationary(), properties.smoothness, "", slack / run.size
    )
    add(claims.CONVEX, run.gaps, rates.convex(), convex, properties.not_convex)
    add(
        claims.CONTRACTION,
        distances,
        rates.contraction(mu),
        strong,
        properties.not_strongly_convex,
        _minimizer_error(run),
    )
    add(
        claims.PL,
        run.gaps,
        rates.pl(properties.constants.mu.value),
        properties.constants,
        properties.not_pl,
    )
    if isinstance(properties.objective, Power) and properties.placement.holds_origin:
        add(
            claims.POWER,
            run.gaps,
            rates.power(properties.objective.exponent),
            properties.smoothness,
        )
    return judged


def _step_too_long(run: Run) -> str:
    beta = run.properties.constants.beta
    if run.size * beta.value <= 1 + (1e-6 if beta.origin == "estimated" else 1e-12):
        return ""
    return f"The step {format_number(run.size)} exceeds 1/β = {format_number(1 / beta.value)}."


def _minimizer_error(run: Run) -> float:
    """A step contracts by 1 − 1/κ, so a point that it moves by d is within κd of the minimizer."""
    properties = run.properties
    if properties.not_strongly_convex:
        return 0.0
    point, beta = properties.minimizer, properties.own.beta.value
    moved = norm(
        properties.domain.project(point - properties.objective.gradient(point) / beta) - point
    )
    dust = 1e-14 * (norm(point) + norm(properties.start))
    estimation = (
        0 if properties.convexity.origin == "proved" else 1e-5 * norm(properties.start - point)
    )
    return float(2 * beta / properties.convexity.value * (moved + dust) + estimation)


def _strayed(run: Run, convexity: float) -> str:
    """Momentum takes gradients outside the domain, where its constants promise nothing.

    So the inequalities that the proof needs there are tested on the run itself.
    """
    properties, origins = run.properties, run.origins
    outside = norm(properties.domain.project(origins) - origins) > 0
    at_origins = properties.objective.value(origins)

    def excess(points: Array, curvature: float) -> Array:
        moves = points - origins
        model = at_origins + dot(run.gradients + curvature / 2 * moves, moves)
        return properties.objective.value(points) - model

    above = excess(run.points[1:], properties.own.beta.value)
    below = -np.minimum(excess(run.points[:-1], convexity), excess(properties.minimizer, convexity))
    slack = properties.rounding + (0 if properties.own.proved else 1e-6 * run.gaps[0])
    if np.all(np.maximum(above, below)[outside] <= slack):
        return ""
    return "Momentum carried the method outside the domain, to where its constants do not hold."
