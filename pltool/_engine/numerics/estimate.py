"""Estimates of constants from samples, refined locally so that no saddle hides between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.core.constants import no_beta
from pltool._engine.core.interruption import checkpoint
from pltool._engine.domains import Domain
from pltool._engine.numerics.search import Map, lowest_without_gradient, worst_if_undefined


def hessians(gradient: Map, points: Array) -> Array:
    """Central differences of an exact gradient or Jacobian; 0 where it is undefined."""
    step = 1e-5 * (1 + np.abs(points).max())
    columns = []
    for nudge in step * np.eye(points.shape[-1]):
        checkpoint()
        columns.append(gradient(points + nudge) - gradient(points - nudge))
    halves = np.stack(columns, axis=-1) / (2 * step) / 2
    halves[~np.isfinite(halves)] = 0
    return halves + np.swapaxes(halves, -1, -2)


def largest_curvature(gradient: Map, points: Array) -> Array:
    """In size, at each point."""
    return np.abs(np.linalg.eigvalsh(hessians(gradient, points))).max(axis=-1)


def _most_extreme(score: Map, domain: Domain, points: Array) -> tuple[Array, float]:
    if points.shape[-1] > 5:  # a Hessian costs 2d gradients, which is too dear to refine
        scores = score(points)
        return points[scores.argmin()], float(scores.min())
    return lowest_without_gradient(score, domain, points)


def halve_segments(function: Map, ends: Array, outputs: Array) -> Array:
    """Keep, in place, the half of each that changes more. Gives the outputs at the cuts."""
    middles = ends.mean(axis=0)
    between, segments = function(middles), np.arange(len(middles))
    dropped = (norm(outputs[0] - between) >= norm(outputs[1] - between)).astype(int)
    ends[dropped, segments], outputs[dropped, segments] = middles, between
    return between


def has_jump(function: Map, points: Array) -> bool:
    """Halve the gaps between samples, towards the larger change. Does the slope keep growing?"""
    apart = norm(np.diff(points, axis=0)) > 1e-4 * np.ptp(points, axis=0).max()
    ends = np.stack([points[:-1][apart], points[1:][apart]])
    outputs, steepest = function(ends), []
    for halving in range(24):
        checkpoint()
        between = halve_segments(function, ends, outputs)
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
    sharpness = partial(largest_curvature, gradient)

    def typical(reason: str) -> tuple[float, str]:
        return float(np.quantile(sharpness(points), 0.9)), no_beta(reason)

    if not np.isfinite(gradient(points)).all():
        return typical("the gradient is undefined in places")
    for fault, function in (("kink", gradient), ("jump", lambda at: value(at)[..., None])):
        if has_jump(function, points):
            return typical(f"the function has a {fault}")
    beta = -_most_extreme(lambda at: -sharpness(at), domain, points)[1]
    far = [float(sharpness(ring).max()) for ring in outskirts]
    overflows = not all(np.isfinite(gradient(ring)).all() for ring in outskirts)
    if overflows or (far and far[1] > 1.5 * max(far[0], beta, 1e-6)):
        unknown = "No β is known: the curvature keeps growing as far out as it was measured."
        return float(sharpness(points).max()), unknown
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
