"""Projected SGD, where the oracle's g is an unbiased estimate of ∇f(θ).

    θ ← Π(θ − η_k g)

Each schedule of steps η_k has its own needs and guarantee, in `sgd/schedules.py`.
Source: Vaswani, "Optimization for Machine Learning", lecture 9.
"""

from collections.abc import Iterable, Iterator

from pltool._engine.core.arrays import Array
from pltool._engine.core.oracle import Gradient, Projection


def stochastic_descent(
    gradient: Gradient, project: Projection, points: Array, sizes: Iterable[Array]
) -> Iterator[Array]:
    """The start, then the point after each step."""
    yield points
    for size in sizes:
        points = project(points - size * gradient(points))
        yield points
