"""A problem's slopes and curvature, as steps for players that were given none."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.numerics.search import lowest_without_gradient
from pltool._engine.problems.augmented_descent import augmented_descent

if TYPE_CHECKING:
    from pltool._engine.problems.problem import Problem


@dataclass(frozen=True)
class Scale:
    """The problem near a rough guess at its optimum."""

    least_bend: float
    """A curvature to assume of a flat loss: its gradient then crosses a fraction of the domain."""
    dual_steps: Array
    """η_i = μ/(2‖J‖²) for constraints scaled to unit slope, which keeps dual ascent stable."""

    @classmethod
    def of(cls, problem: "Problem") -> "Scale":
        curvature = problem.curvature
        values, jacobian = map(np.nan_to_num, problem.functions.linearized(_guess(problem)))
        # Inside a bowl-shaped constraint, this is the slope at its boundary.
        depths = np.r_[0, np.maximum(-values[1:], 0)]
        slopes = np.sqrt(norm(jacobian) ** 2 + 2 * curvature.smoothness * depths)
        slopes = np.where(slopes > 0, slopes, 1)
        reach = float(norm(problem.window[1] - problem.window[0])) / 4
        least_bend = float(slopes[0]) / reach
        multipliers = slopes[0] / slopes / max(problem.count - 1, 1)
        multipliers[0] = 1
        convexity = float(multipliers @ np.maximum(curvature.convexity, 0))
        bend = convexity if convexity > least_bend / 10 else least_bend
        overlap = max(float(np.sum((jacobian[1:] / slopes[1:, None]) ** 2)), 1)
        return cls(least_bend, bend / (2 * overlap * slopes[1:] ** 2))


def _guess(problem: "Problem") -> Array:
    """The least of an exact penalty, to the accuracy of a short search."""
    functions, samples = problem.functions, problem.samples
    slopes = np.nan_to_num(norm(functions.linearized(samples[::7])[1]), posinf=0).mean(axis=0)
    slopes = np.where(slopes > 0, slopes, 1)

    def merit(points: Array) -> Array:
        values = functions.proxy_values(points) / slopes
        return values[..., 0] + 100 * values[..., 1:].max(axis=-1, initial=0)

    if not functions.batched:
        return augmented_descent(functions, problem.domain, problem.start, slopes, 3, 12)
    return lowest_without_gradient(merit, problem.domain, samples)[0]
