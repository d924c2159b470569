"""Places that show a function not to be convex, strongly convex, smooth or PL.

Each is checked by intervals at the place itself, so no cutoff depends on the rest of the domain.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.numerics.search import polish, promising
from pltool._engine.proof.algebra import at, substituted
from pltool._engine.proof.domains import squared_length
from pltool._engine.proof.growth import Growth, growth
from pltool._engine.proof.interval import Flags, Interval
from pltool._engine.proof.matrices import exact_fractions, simple_fractions
from pltool._engine.proof.region import Region
from pltool._engine.proof.terms import Term, number, total, variable

_SHARES = np.array([0.1, 0.3, 0.5, 0.7, 0.9])


class Approach(NamedTuple):
    """A straight path: out to infinity from a point, or in towards it."""

    point: Array
    direction: Array
    outwards: bool


def _round_about(points: Array) -> Interval:
    """Within rounding of each point. It has width even at 0, so that 0·∞ is not taken as 0."""
    reach = 2e-15 * np.abs(points) + 1e-100
    return Interval(points - reach, points + reach)


def _underflows(found: Interval) -> Flags:
    """Of enclosures at exact points. A number too small for floats, such as e⁻⁹⁰⁰, is not 0."""
    return (found.largest > 0) & (found.largest < 1e-200)


def _with_round_numbers(points: Array) -> Array:
    """Places where something is exactly 0 are mostly simple fractions."""
    points = points[np.isfinite(points).all(axis=1)]
    simple = [simple_fractions(point, most) for most in (12, 10**4) for point in points]
    return np.vstack([np.array(simple, dtype=float).reshape(-1, points.shape[1]), points])


def _proved_rise(region: Region, ends: Array, share: float = 0.5) -> float:
    """How far the function is proved to be above a chord, that share of the way along it."""
    weights = Interval.point(np.array([1 - share, share]))
    between = (Interval.point(ends.T) * weights).sum()
    heights = region.enclosure(Interval.join([Interval.point(ends), between[None]]))[:, 0]
    return float((heights[2] - (heights[:2] * weights).sum()).low)


def chord_below(region: Region, suspects: Array) -> Array | None:
    """The ends of a chord that the function rises above, as plain to see as can be found."""
    weakest = np.linalg.eigh(region.hessians(suspects)).eigenvectors[:, None, :, 0]
    directions = np.hstack(
        [weakest, np.tile(region.directions[: 2 * region.dimension], (len(suspects), 1, 1))]
    )
    lengths = np.geomspace(1e-10, 4, 40)[:, None, None, None] * (1 + norm(suspects))[:, None, None]
    reaches = (lengths * directions).reshape(40, len(suspects), -1, region.dimension)
    near = np.stack([suspects[:, None] - reaches, suspects[:, None] + reaches])
    ends = _plainest(region, region.domain.project(near.reshape(2, -1, region.dimension)))
    if ends is not None:
        return ends
    # No Hessian points to a kink or a jump, but a chord between two samples may cross one.
    return _plainest(region, np.random.default_rng(0).choice(region.samples, (2, 2000)))


def _plainest(region: Region, ends: Array) -> Array | None:
    heights = region.value(ends)
    rises = region.value(ends.mean(axis=0)) - heights.mean(axis=0)
    rises = np.where(np.isfinite(rises) & (rises > 1e-13 * np.abs(heights).max(axis=0)), rises, 0)
    if not region.bounded and rises.any():  # the farthest chord would always rise most
        reach = norm(ends).max(axis=0)
        rises[reach > 4 * max(reach[rises > 0].min(), 1)] = 0
    best = np.argsort(-rises)[:5]
    return next(
        (ends[:, at] for at in best if rises[at] and _proved_rise(region, ends[:, at]) > 0), None
    )


def chord_from_minimizer(region: Region) -> Array | None:
    centre, points = region.centre, region.samples
    least = region.value(centre)
    between = region.value(centre + _SHARES[:, None, None] * (points - centre))
    rises = np.nan_to_num(
        between - least - _SHARES[:, None] * (region.value(points) - least), posinf=0
    )
    share, index = np.unravel_index(rises.argmax(), rises.shape)
    ends = np.stack([centre, points[index]])
    # The true minimizer is a little way off, which a rise well past rounding allows for.
    return (
        ends
        if _proved_rise(region, ends, _SHARES[share]) > 1e-6 * (region.value(ends[1]) - least)
        else None
    )


def _tangents(region: Region) -> Array:
    """Columns that span the directions within the set."""
    if not region.model.equalities:
        return np.eye(region.dimension)
    return np.linalg.svd(np.ones((1, region.dimension))).Vh[1:].T  # only the simplex is flat


def flat_place(region: Region, suspects: Array) -> tuple[Array, Array] | None:
    """A point and a direction in which the curvature is 0, to rounding."""
    points = region.domain.project(_with_round_numbers(suspects))
    matrices, tangents = region.hessian(_round_about(points)), _tangents(region)
    if tangents.size == 0:
        return None
    middles = tangents.T @ np.nan_to_num(matrices.middle).clip(-1e150, 1e150) @ tangents
    directions = np.linalg.eigh(middles).eigenvectors[..., 0] @ tangents.T
    along = Interval.point(directions)
    bends, exact = (
        ((each * along[:, None]).sum() * along).sum()
        for each in (matrices, region.hessian(Interval.point(points)))
    )
    rounding = 1e-13 * matrices.smallest.max(axis=(1, 2)) + 1e-20
    vanishes = (bends.low <= 0) & (bends.high <= rounding) & np.isfinite(bends.low)
    flat = np.flatnonzero(vanishes & ~_underflows(exact))
    return (points[flat[0]], directions[flat[0]]) if len(flat) else None


def _growth_along(term: Term, point: Sequence[Fraction], approach: Approach) -> Growth | None:
    distance = variable(0) ** (1 if approach.outwards else -1)
    steps = simple_fractions(approach.direction, 1000)
    return growth(
        substituted(
            term, {index: distance * step + point[index] for index, step in enumerate(steps)}
        )
    )


def _bend(region: Region, direction: Array) -> Term:
    steps = simple_fractions(direction, 1000)
    rows = zip(region.hessian.terms, steps, strict=True)
    return total((entry, u * v) for row, u in rows for entry, v in zip(row, steps, strict=True))


def curvature_limits(region: Region) -> Iterator[tuple[Approach, Growth]]:
    """What the curvature along each ray, and across it along the axes, does far out."""
    origin = region.domain.project(np.round(region.centre) + 1)
    exact = exact_fractions(origin)
    across = [] if region.dimension > 4 else list(np.eye(region.dimension))
    for ray in region.rays[:12]:
        approach = Approach(origin, ray, True)
        for bend in dict.fromkeys(_bend(region, each) for each in (ray, *across)):
            if found := _growth_along(bend, exact, approach):
                yield approach, found


def stationary_point(region: Region, ratios: Array) -> Array | None:
    """A point above the minimum from which no step leads down. `ratios` are the samples' own."""
    points, ceiling = region.samples, region.minimum.upper
    hollows, _ = polish(
        region.value, region.gradient, region.domain, promising(points, region.value(points), 24)
    )
    trials = np.vstack([promising(points, ratios, 24), hollows])
    for _ in range(30):
        slopes = np.nan_to_num(region.gradient(trials))
        free = region.domain.project(trials - 1e-9 * np.sign(slopes)) != trials
        matrices = region.hessians(trials)
        moves = np.matvec(np.linalg.pinv(matrices * free[:, None] * free[..., None]), slopes * free)
        trials = region.domain.project(np.nan_to_num(trials - moves).clip(-1e15, 1e15))
        trials = trials[region.value(trials) > ceiling + 1e-9 * abs(ceiling)]
        if len(trials) == 0 or np.abs(moves).max() < 1e-15 or len(_level(region, trials)):
            break
    trials = np.vstack([trials, hollows])
    trials = trials[region.value(trials) > ceiling + 1e-9 * abs(ceiling)]
    found = _level(
        region, region.domain.project(_with_round_numbers(np.unique(trials.round(14), axis=0)[:40]))
    )
    found = np.vstack([found, _level(region, trials)])
    return found[norm(found - region.centre).argmin()] if len(found) else None


def _level(region: Region, points: Array) -> Array:
    """Those of the points that are stationary, to rounding, and are proved to be too high."""
    found = region.enclosure(_round_about(points))
    # Beside a minimizer the slope is rounding error too, but there so is the gap.
    slopes, gaps = found[:, 1:], found.low[:, 0] - region.minimum.upper
    high = gaps > np.vecdot(slopes.width, np.abs(points))
    if region.is_box:
        held = ((points <= region.box.low + 1e-15 * np.abs(points)) & (slopes.high >= 0)) | (
            (points >= region.box.high - 1e-15 * np.abs(points)) & (slopes.low <= 0)
        )
        level = np.all(slopes.holds_zero | held, axis=1)
    else:
        lengths = np.minimum(1 + norm(points), norm(region.box.width))
        pushed = points - slopes.middle * (lengths / (norm(slopes.middle) + 1e-300))[:, None]
        pressed = norm(region.domain.project(pushed) - points) < 1e-8 * lengths
        level = np.all(slopes.holds_zero, axis=1) | pressed
    level &= ~_underflows(region.enclosure(Interval.point(points))[:, 1:]).any(axis=1)
    # At a kink each slope may pass through 0 with no gradient doing so.
    smooth = np.isfinite(region.hessian(_round_about(points)).width).all(axis=(1, 2))
    return points[level & high & smooth & np.isfinite(slopes.width).all(axis=1)]


def vanishing_ratio(region: Region, flat: Array | None) -> Approach | None:
    """A path along which ‖∇f‖²/gap tends to 0. D is at most ‖∇f‖², so PL's ratio does too."""
    best = region.minimum.witness
    if best is None:
        return None
    exact = best.exact or exact_fractions(best.point)
    least = at(region.term, exact) if best.exact else number(best.ceiling)
    approaches = [Approach(best.point, ray, True) for ray in region.rays[:12]]
    if best.exact and flat is not None:
        directions = [
            *region.directions[:12],
            *(side * flat / np.abs(flat).max() for side in (1, -1)),
        ]
        inside = [each for each in directions if region.domain.contains(best.point + 1e-6 * each)]
        approaches = [*(Approach(best.point, each, False) for each in inside), *approaches]
    for approach in approaches:
        gap = _growth_along(region.term - least, exact, approach)
        steepness = _growth_along(squared_length(region.slopes), exact, approach)
        if gap and steepness and gap.sign > 0 and steepness.order < gap.order:
            return approach
    return None
