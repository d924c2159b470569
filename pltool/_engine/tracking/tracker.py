"""Algorithm 2: warm starts keep θ within ε of the minimum of each of f_1, f_2, …

Round t starts from θ_{t−1}, and takes at most τ_t steps of Algorithm 3, where

    τ_1 = ⌈κ ln(M/ε)⌉        τ_t = ⌈κ ln((2C_t + ε)/ε)⌉        sup |f_t − f_{t−1}| ≤ C_t

Guarantee: if every f_t is β-smooth and μ-proximal-PL, every round ends with a gap of at most ε.
Source: Algorithm 2 and Theorem 2.3.1 in Du, "Constrained Optimization of Nonconvex Problems and
Its Applications in Fairness in Machine Learning".
"""

import math
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from pltool._engine.core.arrays import Array
from pltool._engine.core.oracle import Gradient
from pltool._engine.domains import Domain
from pltool._engine.methods.projected_descent import Step, descend
from pltool._engine.theory.budget import steps_to_reach

STEPS_WITHOUT_BUDGET = 10


class Loss(NamedTuple):
    """f_t, as the tracker knows it."""

    gradient: Gradient
    mu: float
    beta: float
    drift: float
    """C_t."""
    gap_bound: Callable[[Array], float]
    """M, for a point that no earlier round has brought near the minimum."""


@dataclass(slots=True)
class TrackerMove:
    """One round of the tracker. NaN marks what it cannot know."""

    path: list[Array]
    """The point that it started from, then every inner step."""
    budget: float = math.nan
    gap_bound: float = math.nan


StoppingRule = Callable[[TrackerMove, Iterator[Step], Loss, float], TrackerMove]
"""Given ε, extends a move by all of its round's steps, or by only the first few."""


def track(
    losses: Iterable[Loss], domain: Domain, point: Array, epsilon: float, take: StoppingRule
) -> Iterator[TrackerMove]:
    warm = False
    for loss in losses:
        gap = math.nan
        if loss.mu > 0:
            gap = 2 * loss.drift + epsilon if warm else loss.gap_bound(point)
        steps = descend(loss.gradient, domain.project, point, 1 / loss.beta)
        if warm := math.isfinite(gap):
            budget = steps_to_reach(loss.beta / loss.mu, gap, epsilon)
            allowed = islice(steps, min(budget, sys.maxsize))
            move = take(TrackerMove([point], budget, gap), allowed, loss, epsilon)
        else:  # outside the theorem, so the next round cannot count on this one
            move = TrackerMove([point, *(s.landing for s in islice(steps, STEPS_WITHOUT_BUDGET))])
        yield move
        point = move.path[-1]
