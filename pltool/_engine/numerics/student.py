"""Quantiles of Student's t distribution."""

import math
from functools import cache

import numpy as np


@cache
def t_quantile(freedom: int, tail: float) -> float:
    """The t that is exceeded with probability `tail`, which is at most ½.

    With t = √ν cot φ, that probability is a constant times the integral of sin^(ν−1) from 0 to φ.
    """
    constant = math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2)) / math.pi**0.5
    nodes, weights = np.polynomial.legendre.leggauss(48)
    low, high = 0.0, math.pi / 2
    for _ in range(64):
        angle = (low + high) / 2
        # With many degrees of freedom, only the end of the range counts.
        half = min(angle, 9 / freedom**0.5) / 2
        area = half * weights @ np.sin(angle - half * (1 + nodes)) ** (freedom - 1)
        low, high = (angle, high) if constant * area < tail else (low, angle)
    return freedom**0.5 / math.tan(high)
