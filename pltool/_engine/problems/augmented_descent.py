"""A local optimum from gradients alone, where a matrix of the dimension's size is too dear."""

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.domains import Domain
from pltool._engine.numerics.search import polish
from pltool._engine.problems.functions import Functions


def augmented_descent(
    functions: Functions, domain: Domain, point: Array, slopes: Array, stages: int, steps: int
) -> Array:
    """The method of multipliers over spectral gradient steps, on functions of unit slope."""
    multipliers: Array = np.zeros(functions.count - 1)
    penalty = 10 / (1 + norm(point))

    def pushes(at: Array) -> Array:
        return np.maximum(multipliers + penalty * (functions.proxy_values(at) / slopes)[1:], 0)

    def value(at: Array) -> Array:
        return functions.proxy_values(at)[0] / slopes[0] + np.sum(pushes(at) ** 2) / (2 * penalty)

    def gradient(at: Array) -> Array:
        return functions.gradient(at, np.r_[1, pushes(at)] / slopes)

    for _ in range(stages):
        point, _ = polish(value, gradient, domain, point, steps)
        multipliers, penalty = pushes(point), 3 * penalty
    return point
