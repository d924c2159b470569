"""Estimates of μ and β from samples, refined locally so that no saddle hides between them."""

from dataclasses import dataclass

import numpy as np

from pltool._engine.arrays import Array
from pltool._engine.domains import Domain
from pltool._engine.methods.projected_descent import promised_progress
from pltool._engine.search import Map, lowest, lowest_without_gradient


@dataclass(frozen=True)
class Estimate:
    value: float
    point: Array
    """Where the constant is tightest."""


def hessians(gradient: Map, points: Array) -> Array:
    """Central differences of an exact gradient or Jacobian; 0 where it is undefined."""
    step = 1e-5 * (1 + np.abs(points).max())
    columns = [
        gradient(points + nudge) - gradient(points - nudge)
        for nudge in step * np.eye(points.shape[-1])
    ]
    matrices = np.nan_to_num(np.stack(columns, axis=-1) / (2 * step), posinf=0, neginf=0)
    return matrices / 2 + np.swapaxes(matrices, -1, -2) / 2


def estimate_smoothness(gradient: Map, domain: Domain, points: Array) -> Estimate:
    def flatness(points: Array) -> Array:
        return -np.abs(np.linalg.eigvalsh(hessians(gradient, points))).max(axis=-1)

    if points.shape[-1] > 5:  # a Hessian costs 2d gradients, which is too dear to refine
        scores = flatness(points)
        return Estimate(-float(scores.min()), points[scores.argmin()])
    point, score = lowest_without_gradient(flatness, domain, points)
    return Estimate(-score, point)


def pl_ratio(gaps: Array, gradients: Array, domain: Domain, points: Array, beta: float) -> Array:
    """D/(2·gap): the largest μ for which the proximal PL inequality holds at each point."""
    moves = domain.project(points - gradients / beta) - points
    return promised_progress(gradients, moves, beta) / (2 * gaps)


def estimate_pl(value: Map, gradient: Map, domain: Domain, points: Array, beta: float) -> Estimate:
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

        return lowest_without_gradient(ratio, domain, points)

    point, mu = tightest(1e-11)
    # A ratio that keeps falling on the way to the minimum, as that of x⁴ does, has no floor.
    vanishes = value(point) - minimum < 1e-8 * spread and mu < tightest(1e-6)[1] / 4
    return Estimate(0.0 if vanishes or mu < 1e-8 * beta else min(mu, beta), point)
