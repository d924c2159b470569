"""Which classes the function belongs to on its domain, with a witness for each that it does not."""

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.core.text import format_number, format_point
from pltool._engine.numerics.estimate import centrality
from pltool._engine.objectives.membership import (
    CONVEX,
    KL,
    PL,
    STAR_CONVEX,
    STRONGLY_CONVEX,
    Membership,
)
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.objectives.proved_classes import proved_classes

_UNDEFINED = "The formula is not known to be defined all over the domain."
_DEFINABLE = "Every definable function is. That is local, so descent may still stall."


def classify(properties: FunctionProperties) -> list[Membership]:
    if properties.proof:
        kl = (
            _kl(properties)
            if properties.proof.is_defined
            else Membership(KL, None, "estimated", _UNDEFINED)
        )
        return [*proved_classes(properties, properties.proof), kl]
    return [
        *_by_curvature(properties),
        _star_convex(properties),
        _pl(properties),
        _kl(properties),
    ]


def _by_curvature(properties: FunctionProperties) -> list[Membership]:
    least, origin = properties.convexity.value, properties.convexity.origin
    convex = Membership(CONVEX, True, origin, "It lies under every chord.")
    if least > 0:
        reason = f"Its curvature is at least {format_number(least, 3)} in every direction."
        return [Membership(STRONGLY_CONVEX, True, origin, reason), convex]
    if properties.chord.curvature == np.inf:
        return [Membership(STRONGLY_CONVEX, True, origin, "The domain is a single point."), convex]
    ends = (
        properties.far_chord if least < 0 <= properties.chord.curvature else properties.chord
    ).ends
    chord = f"the chord from {format_point(ends[0], 3)} to {format_point(ends[1], 3)}"
    if least == 0:
        bend = properties.chord.curvature
        flat = bend < 1e-5 * properties.own.beta.value
        reason = (
            f"Its curvature falls to 0 along {chord}."
            if flat
            else (
                f"Its curvature is down to {format_number(bend, 2)} along {chord}, and has no "
                "floor."
            )
        )
        return [Membership(STRONGLY_CONVEX, False, "estimated", reason, ends), convex]
    rise = float(
        properties.objective.value(ends.mean(axis=0)) - properties.objective.value(ends).mean()
    )
    return [
        Membership(STRONGLY_CONVEX, False, "proved", "It is not even convex.", ends),
        Membership(
            CONVEX, False, "proved", f"It rises {format_number(rise, 3)} above {chord}.", ends
        ),
    ]


def _star_convex(properties: FunctionProperties) -> Membership:
    if properties.no_minimum:
        return Membership(STAR_CONVEX, None, "estimated", properties.no_minimum)
    if not properties.not_convex:
        return Membership(
            STAR_CONVEX, True, properties.convexity.origin, "Every convex function is."
        )
    placement = properties.placement
    for points in (placement.samples, *properties.objective.close_ups(placement)):
        if refuted := _chord_from_minimizer(properties, points):
            return refuted
    proved = properties.objective.proved_star_convex(placement)
    reason = "It lies under every chord from the minimizer."
    return Membership(STAR_CONVEX, True, "proved" if proved else "estimated", reason)


def _chord_from_minimizer(properties: FunctionProperties, points: Array) -> Membership | None:
    centre, shares = properties.minimizer, np.array([0.1, 0.3, 0.5, 0.7, 0.9])[:, None]
    gaps = properties.gaps(points)
    rises = properties.gaps(centre + shares[..., None] * (points - centre)) - shares * gaps
    rises = np.nan_to_num(rises - 1e-9 * gaps, posinf=0).max(axis=0)
    # The run's rounding grows with its start, which may be far from these points.
    rounding = min(properties.rounding, 1e-9 * (gaps.max() + abs(properties.minimum)))
    if rises.max() <= rounding:
        return None
    plainest = np.argmax((rises - rounding) * centrality(points, points))
    end = points[plainest]
    reason = (
        f"It rises {format_number(rises[plainest], 3)} above the chord from the minimizer "
        f"{format_point(centre, 3)} to {format_point(end, 3)}."
    )
    # The chord settles it for this minimizer, and there may be others.
    return Membership(STAR_CONVEX, False, "estimated", reason, np.stack([centre, end]))


def _pl(properties: FunctionProperties) -> Membership:
    ratio, mu = properties.pl_ratio, properties.own.mu
    if properties.no_minimum:
        return Membership(PL, None, "estimated", properties.no_minimum)
    if mu.value > 0:
        return Membership(
            PL, True, mu.origin, f"The ratio never falls below {format_number(mu.value)}."
        )
    point = ratio.worst_point
    place, gap = format_point(point, 3), float(properties.gaps(point))
    if np.isnan(ratio.worst):
        return Membership(PL, True, "estimated", "It is constant, so there is no gap to close.")
    if _is_near_minimum(properties):
        reason = "The ratio falls to 0 on the way to the minimum."
    elif ratio.worst < 1e-6 * properties.own.beta.value:
        reason = (
            f"A step makes no progress at {place}, where the gap is still {format_number(gap, 3)}."
        )
    else:
        reason = (
            f"The ratio is {format_number(ratio.worst, 2)} at {place}, and keeps falling farther "
            "out."
        )
    return Membership(PL, False, mu.origin, reason, point[None])


def _is_near_minimum(properties: FunctionProperties) -> bool:
    ratio = properties.pl_ratio
    close_ups = properties.objective.close_ups(properties.placement)
    medians = (float(np.median(properties.gaps(points))) for points in close_ups)
    typical = min([ratio.typical_gap, *medians])
    return bool(properties.gaps(ratio.worst_point) < 1e-6 * typical)


def _kl(properties: FunctionProperties) -> Membership:
    """The property is local: near each point, some function of f − f(point) has slope 1 or more.

    Every function that is definable on bounded sets has it, so no finite witness refutes it.
    """
    if not properties.objective.is_definable:
        reason = "The formula may oscillate infinitely often near a point."
        return Membership(KL, None, "estimated", reason)
    if properties.own.mu.value > 0 and properties.own.mu.origin == "proved":
        return Membership(KL, True, "proved", "PL is its case with exponent ½.")
    if properties.no_minimum or properties.own.mu.value > 0 or not _is_near_minimum(properties):
        return Membership(KL, True, "proved", _DEFINABLE)
    towards = properties.pl_ratio.worst_point - properties.minimizer
    points = properties.domain.project(properties.minimizer + np.array([[2.0], [4.0]]) * towards)
    slopes, gaps = norm(properties.objective.gradient(points)), properties.gaps(points)
    exponent = float(np.log(slopes[1] / slopes[0]) / np.log(gaps[1] / gaps[0]))
    reason = f"Near the minimum ‖∇f‖ grows like gap to the power {exponent:.2f}, where PL needs ½."
    return Membership(KL, True, "proved", reason if 0.5 < exponent < np.inf else _DEFINABLE)
