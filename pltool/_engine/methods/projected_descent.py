"""Algorithm 3, projected gradient descent, on which the tracker and most methods are built.

    θ ← Π(θ − η∇f(θ))

Source: Du, "Constrained Optimization of Nonconvex Problems and Its Applications in Fairness
in Machine Learning", which calls it OGD.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pltool._engine.core.arrays import Array, dot
from pltool._engine.core.oracle import Gradient, Projection


class Step(NamedTuple):
    origin: Array
    """Where the gradient was taken."""
    gradient: Array
    unprojected: Array
    landing: Array
    extras: Mapping[str, Array | float] = {}
    """What else a method's own guarantees and drawings need. Every step has the same keys."""


def descend(gradient: Gradient, project: Projection, point: Array, size: float) -> Iterator[Step]:
    while True:
        slope = gradient(point)
        unprojected = point - size * slope
        landing = project(unprojected)
        yield Step(point, slope, unprojected, landing)
        point = landing


def promised_progress(gradient: Array, move: Array, beta: float) -> Array:
    """D = −2β(⟨∇f, d⟩ + β‖d‖²/2). A step d of size 1/β lowers f by at least D/(2β)."""
    return -2 * beta * dot(gradient + beta / 2 * move, move)


def certificate(step: Step, mu: float, beta: float) -> Array:
    """A bound on the gap after a step of size 1/β, which needs no knowledge of the minimum."""
    progress = promised_progress(step.gradient, step.landing - step.origin, beta)
    return progress * ((1 / mu - 1 / beta) / 2)
