"""Estimates of constants from samples, refined locally so that no saddle hides between them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.core.interruption import checkpoint
from pltool._engine.domains import Domain
from pltool._engine.methods.projected_descent import promised_progress
from pltool._engine.numerics.search import Map, lowest, lowest_without_gradient, worst_if_undefined


@dataclass(frozen=True)
class Estimate:
    value: float
    point: Array
    """Where the constant is tightest."""


def hessians(gradient: Map, points: Array) -> Array:
    """Central differences of an exact gradient or Jacobian; 0 where it is undefined."""
    step = 1e-5 * (1 + np.abs(points).max())
    columns = []
    for nudge in step * np.eye(points.shape[-1]):
        checkpoint()
        columns.append(gradient(points + nudge) - gradient(points - nudge))
    matrices = np.nan_to_num(np.stack(columns, axis=-1) / (2 * step), posinf=0, neginf=0)
    return matrices / 2 + np.swapaxes(matrices, -1, -2) / 2


def _most_extreme(score: Map, domain: Domain, points: Array) -> tuple[Array, float]:
    if points.shape[-1] > 5:  # a Hessian costs 2d gradients, which is too dear to refine
        scores = score(points)
        return points[scores.argmin()], float(scores.min())
    return lowest_without_gradient(score, domain, points)


def _jumps(function: Map, points: Array) -> bool:
    """Halve the gaps between samples, towards the larger change. Does the slope keep growing?"""
    apart = norm(np.diff(points, axis=0)) > 1e-4 * np.ptp(points, axis=0).max()
    ends = np.stack([points[:-1][apart], points[1:][apart]])
    outputs, steepest = function(ends), []
    for halving in range(24):
        checkpoint()
        middles = ends.mean(axis=0)
        between = function(middles)
        dropped = (norm(outputs[0] - between) >= norm(outputs[1] - between)).astype(int)
        pairs = np.arange(len(middles))
        ends[dropped, pairs], outputs[dropped, pairs] = middles, between
        # Less the rounding error, which would also grow as a gap shrinks.
        changes = norm(outputs[1] - outputs[0]) - 1e-13 * (1 + norm(between))
        slopes = np.nan_to_num(changes / norm(ends[1] - ends[0]), posinf=0)
        steepest.append(slopes.max(initial=0))
        if halving == 2:
            kept = np.argsort(-slopes)[:100]
            ends, outputs = ends[:, kept], outputs[:, kept]
    return bool(steepest[-1] > 4 * steepest[-9])


def estimate_smoothness(
    value: Map, gradient: Map, domain: Domain, points: Array, outskirts: Sequence[Array] = ()
) -> tuple[float, str]:
    """β or, if there is none, a typical curvature and the reason."""

    def sharpness(points: Array) -> Array:
        return np.abs(np.linalg.eigvalsh(hessians(gradient, points))).max(axis=-1)

    if not np.isfinite(gradient(points)).all():
        return float(np.quantile(sharpness(points), 0.9)), "the gradient is undefined in places"
    for fault, function in (("kink", gradient), ("jump", lambda at: value(at)[..., None])):
        if _jumps(function, points):
            return float(np.quantile(sharpness(points), 0.9)), f"the function has a {fault}"
    beta = -_most_extreme(lambda at: -sharpness(at), domain, points)[1]
    far = [float(sharpness(ring).max()) for ring in outskirts]
    overflows = not all(np.isfinite(gradient(ring)).all() for ring in outskirts)
    if overflows or (far and far[1] > 1.5 * max(far[0], beta, 1e-6)):
        return float(
            sharpness(points).max()
        ), "the curvature grows without limit on this unbounded domain"
    return max([beta, *far]), ""


@dataclass(frozen=True)
class Chord:
    ends: Array
    curvature: float
    """Of the parabola through the function's values at its ends and its middle."""


def centrality(places: Array, points: Array) -> Array:
    """From 1 in the middle of the points to near 0 at their edge, where a witness hides."""
    lower, upper = points.min(axis=0), points.max(axis=0)
    offsets = np.abs(2 * places - lower - upper) / np.maximum(upper - lower, 1e-300)
    return 1.01 - np.minimum(offsets.max(axis=-1), 1) ** 4


def flattest_chord(value: Map, gradient: Map, domain: Domain, points: Array) -> Chord:
    """A chord that the function plainly rises above or, if there is none, the flattest."""

    def least_curvature(points: Array) -> Array:
        return np.linalg.eigvalsh(hessians(gradient, points))[..., 0]

    size = float(np.ptp(points, axis=0).max()) or 1.0
    weakest = _most_extreme(least_curvature, domain, points)[0]
    across = np.linalg.eigh(hessians(gradient, weakest)).eigenvectors[:, 0]
    reaches = size * np.geomspace(3e-4, 0.5, 24)[:, None] * across
    partners = points[np.random.default_rng(0).permutation(len(points))]
    ends = np.concatenate(
        [
            domain.project(np.stack([weakest - reaches, weakest + reaches])),
            [points, partners],
            [points, points + (partners - points) / 8],
        ],
        axis=1,
    )
    heights, lengths = value(ends), norm(ends[1] - ends[0])
    sags = heights.mean(axis=0) - value(ends.mean(axis=0))
    rounding = 1e-13 * np.abs(heights).max(axis=0)
    curvatures = np.where(lengths > 1e-4 * size, 8 * (sags + rounding) / lengths**2, np.nan)
    curvatures = worst_if_undefined(curvatures)
    least = float(curvatures.min())
    if least < 0:
        plainness = -sags * centrality(ends, points).min(axis=0)
        return Chord(ends[:, np.where(curvatures < 0, plainness, -np.inf).argmax()], least)
    if least == np.inf:  # the domain is a single point, or the function is nowhere defined
        return Chord(ends[:, 0], least)
    # Of chords that are nearly as flat as any, the longest is the easiest to see.
    nearly = curvatures <= least + 2e-3 * np.median(curvatures[lengths > 1e-4 * size], axis=None)
    return Chord(
        ends[:, np.where(nearly, lengths * centrality(ends, points).min(axis=0), 0).argmax()], least
    )


def pl_ratio(gaps: Array, gradients: Array, domain: Domain, points: Array, beta: float) -> Array:
    """D/(2·gap): the largest μ for which the proximal PL inequality holds at each point."""
    moves = domain.project(points - gradients / beta) - points
    return promised_progress(gradients, moves, beta) / (2 * gaps)


def estimate_pl(
    value: Map,
    gradient: Map,
    domain: Domain,
    points: Array,
    beta: float,
    outskirts: Sequence[Array] = (),
) -> Estimate:
    minimizer, minimum = lowest(value, gradient, domain, points)
    gaps = value(points) - minimum
    if not np.any(np.isfinite(gaps)):
        return Estimate(0.0, minimizer)
    spread = float(np.median(gaps[np.isfinite(gaps)]))

    def tightest(least_share: float) -> tuple[Array, float]:
        least_gap = least_share * spread + 1e-10 * abs(minimum)  # below this, gaps are rounding

        def ratio(points: Array) -> Array:
            gaps = value(points) - minimum
            gaps = np.where(gaps > least_gap, gaps, np.nan)
            return pl_ratio(gaps, gradient(points), domain, points, beta)

        return lowest_without_gradient(ratio, domain, np.vstack([points, *outskirts[:1]]))

    point, mu = tightest(1e-11)
    # A ratio that keeps falling on the way to the minimum, as that of x⁴ does, has no floor.
    vanishes = value(point) - minimum < 1e-8 * spread and mu < tightest(1e-6)[1] / 4
    if outskirts:

        def far_ratio(points: Array) -> Array:
            gaps = value(points) - minimum
            gaps = np.where(gaps > spread, gaps, np.nan)
            return worst_if_undefined(pl_ratio(gaps, gradient(points), domain, points, beta))

        # Nor has one that keeps falling on the way to infinity, as that of √(1 + x²) does.
        outwards = outskirts[-1][far_ratio(outskirts[-1]).argmin()] - minimizer
        ray = far_ratio(domain.project(minimizer + np.array([[1], [16], [256]]) * outwards))
        vanishes |= bool(ray[2] < ray[1] / 3 < ray[0] / 9)
        mu = min(mu, float(ray[0]))
    return Estimate(0.0 if vanishes or mu < 1e-8 * beta else min(mu, beta), point)
