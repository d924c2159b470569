"""Whether a function keeps, at some points, to what its β and μ assert."""

import numpy as np

from pltool._engine.core.arrays import Array, dot, norm
from pltool._engine.core.constants import Constants
from pltool._engine.core.text import format_point
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.theory import landscape as claims
from pltool._engine.theory.check import Check, Claim, Symbols


def _at_worst(
    claim: Claim,
    points: Array,
    observed: Array,
    bound: Array,
    error: Array,
    assuming: Constants,
    values: Symbols,
) -> Check:
    """Judge a claim on many points by the one where it is tightest."""
    scale = np.abs(bound) + np.abs(observed) + error + 1e-300
    index = np.nan_to_num((observed - bound - error) / scale, nan=-np.inf).argmax()
    check = claim.compare(
        observed[[index]], bound[index], assuming=assuming, rounding=error[index], unit="sample"
    )
    place = f"Of {len(points):,} points, the worst is {format_point(points[index], 3)}."
    return claim.judged(check.verdict, f"{place} {check.reason}", values, at=int(index))


def check_function(properties: FunctionProperties) -> list[Check]:
    """Both inequalities, on samples from all over the domain."""
    points = properties.placement.samples
    partners = points[np.random.default_rng(0).permutation(len(points))]
    moves = (partners - points) * np.resize([1, 0.1, 0.01], len(points))[:, None]
    with_worst = np.vstack([properties.assumed_pl_ratio.worst_point, points])
    return [check_smoothness(properties, points, moves), check_pl(properties, with_worst)]


def check_smoothness(properties: FunctionProperties, points: Array, moves: Array) -> Check:
    if properties.not_smooth:
        return claims.UPPER_BOUND.not_applicable(properties.not_smooth)
    objective = properties.objective
    values, ends = objective.value(points), objective.value(points + moves)
    slopes = dot(objective.gradient(points), moves)
    above_tangent = ends - values - slopes
    bound = properties.constants.beta.value / 2 * dot(moves, moves)
    error = (
        1e-12 * (np.abs(values) + np.abs(ends))
        + estimation_allowance(properties) * bound
        + properties.rounding
    )
    symbols: Symbols = {
        r"f(\theta + d)": ends,
        r"f(\theta)": values,
        r"\langle\nabla f, d\rangle": slopes,
        r"\beta": properties.constants.beta.value,
        r"\|d\|": norm(moves),
    }
    assumed = properties.smoothness
    return _at_worst(claims.UPPER_BOUND, points, above_tangent, bound, error, assumed, symbols)


def estimation_allowance(properties: FunctionProperties) -> float:
    """For the last digits of an estimate."""
    return 0.0 if properties.own.proved else 1e-4


def check_pl(properties: FunctionProperties, points: Array) -> Check:
    if reason := properties.no_minimum or properties.not_smooth or properties.not_pl:
        return claims.PL_INEQUALITY.not_applicable(reason)
    ratio, gaps = properties.assumed_pl_ratio, properties.gaps(points)
    needed = properties.constants.mu.value * gaps
    error = (
        estimation_allowance(properties) * needed
        + properties.constants.mu.value * properties.rounding
    )
    # D is made from a difference of two points, and so carries their rounding.
    slopes = norm(properties.objective.gradient(points))
    error += 1e-15 * properties.constants.beta.value * slopes * norm(points)
    constants, offered = properties.constants, ratio.at(points) * gaps
    symbols: Symbols = {r"\mu": constants.mu.value, r"\mathrm{gap}": gaps, "D": 2 * offered}
    return _at_worst(claims.PL_INEQUALITY, points, needed, offered, error, constants, symbols)
