"""Nesterov's accelerated gradient: look ahead along the last move, then take a projected step.

Algorithm: y = θ_k + m_k(θ_k − θ_{k−1}), and θ_{k+1} = Π(y − η∇f(y)).
Guarantee: with η = 1/β, the gap is at most 2βr²/(k+1)² on a convex function under the rising
momentum, and falls by 1 − 1/√κ a step on a strongly convex one under the constant momentum.
Source: Vaswani, "Optimization for Machine Learning", lecture 9.
"""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.oracle import Gradient
from pltool._engine.domains import Domain
from pltool._engine.methods.projected_descent import Step, descend


def constant_momentum(kappa: float | Array) -> float | Array:
    return (np.sqrt(kappa) - 1) / (np.sqrt(kappa) + 1)


def rising_momenta() -> Iterator[float]:
    """(t_k − 1)/t_{k+1}, where t_1 = 1 and t_{k+1}² − t_{k+1} = t_k²."""
    now = 1.0
    while True:
        following = (1 + math.sqrt(1 + 4 * now**2)) / 2
        yield (now - 1) / following
        now = following


def accelerate(
    gradient: Gradient, domain: Domain, point: Array, size: float, momenta: Iterable[float | Array]
) -> Iterator[Step]:
    ahead = point
    for momentum in momenta:
        step = next(descend(gradient, domain, ahead, size))
        yield step
        ahead, point = step.landing + momentum * (step.landing - point), step.landing
