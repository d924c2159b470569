"""KKT points that are not the optimum, which a problem that is not convex may have."""

from typing import NamedTuple

import numpy as np

from pltool._engine.core.arrays import norm
from pltool._engine.core.interruption import checkpoint
from pltool._engine.duality.primal import KktPoint, Primal, kkt_point
from pltool._engine.duality.relaxation import Relaxation
from pltool._engine.proof.optimum import agree
from pltool._engine.solution.reference import local_optimum

_MOST, _FAR = 3, 1e3


class OtherPoint(NamedTuple):
    kkt: KktPoint
    value: float


def other_points(relaxation: Relaxation, primal: Primal) -> list[OtherPoint]:
    """Where a few local searches end, the best first and one for each value. There may be more."""
    problem = relaxation.problem
    if relaxation.convex or not relaxation.links or not primal.proved or primal.value == np.inf:
        return []
    mirrored = [] if primal.point is None else [-primal.point]
    reach = _FAR * (1 + norm(problem.start))
    found: list[OtherPoint] = []
    for start in (problem.start, *mirrored, *problem.other_starts[:4]):
        checkpoint()
        end = local_optimum(problem, problem.domain.project(start))
        if end is None or norm(end.points[0]) > reach:
            continue
        known = (primal.value, *(each.value for each in found))
        if any(agree(*sorted([value, end.objective])) for value in known):
            continue
        if (kkt := kkt_point(relaxation, end.points[0])).stationary:
            found.append(OtherPoint(kkt, end.objective))
    return sorted(found, key=lambda each: each.value)[:_MOST]
