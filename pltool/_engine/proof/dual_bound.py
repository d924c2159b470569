"""A lower bound with no search: where the Lagrangian is convex, it lies above its tangent plane."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.proof.algebra import at, degree, gradient
from pltool._engine.proof.convexity import (
    constant_hessian,
    defined_on_a_convex_set,
    has_tangent,
    hessian_floor,
)
from pltool._engine.proof.curvature import Hessian, least_eigenvalues
from pltool._engine.proof.enclosure import enclose
from pltool._engine.proof.interval import Interval
from pltool._engine.proof.matrices import (
    exact_fractions,
    is_semidefinite,
    least_eigenvalue,
    simple_fractions,
    solve,
)
from pltool._engine.proof.model import Model, holds
from pltool._engine.proof.terms import Term, total


class Candidate(NamedTuple):
    point: Sequence[Fraction]
    multipliers: Sequence[Fraction]


def lagrangian(model: Model, multipliers: Sequence[Fraction]) -> Term:
    return total([(model.objective, 1), *zip(model.constraints, multipliers, strict=True)])


def candidates(model: Model, point: Array, multipliers: Array) -> Iterator[Candidate]:
    """On an unbounded set only an exactly level tangent gives a bound, so exact ones come first."""
    quadratic = degree(model.objective) <= 2 and all(degree(row) <= 1 for row in model.constraints)
    if quadratic and (found := _quadratic_program(model, point, multipliers)):
        yield found
    yield Candidate(exact_fractions(point), exact_fractions(multipliers))
    for denominator in (12, 10**4):
        yield Candidate(*(simple_fractions(each, denominator) for each in (point, multipliers)))


def _quadratic_program(model: Model, point: Array, multipliers: Array) -> Candidate | None:
    """The KKT conditions are linear given the active constraints, so solve them exactly."""
    size, box = model.dimension, model.box
    start = simple_fractions(point, 10**6)
    close = 1e-9 * (1 + np.abs(point))
    free = np.flatnonzero((point - box.low > close) & (box.high - point > close))
    active = np.flatnonzero(
        (multipliers != 0) | (np.arange(len(multipliers)) >= len(model.general))
    )
    rows = [model.constraints[index] for index in active]
    normals = np.array([[each.value for each in gradient(row, size)] for row in rows], dtype=object)
    normals = normals.reshape(len(rows), size)[:, free]
    curvature = constant_hessian(model.objective, size)[np.ix_(free, free)]
    system = np.block([[curvature, normals.T], [normals, np.zeros((len(rows),) * 2, dtype=object)]])
    slopes = gradient(model.objective, size)
    errors = [-at(each, start).value for each in (*(slopes[index] for index in free), *rows)]
    if (found := solve(system, np.array(errors, dtype=object))) is None:
        return None
    exact, prices = np.array(start), np.full(len(multipliers), Fraction(0))
    exact[free] += found[: len(free)]
    prices[active] = found[len(free) :]
    return Candidate(exact.tolist(), prices.tolist())


def dual_bound(model: Model, box: Interval, candidate: Candidate) -> float:
    """On the objective over the feasible points of the box. It is −∞ if nothing was proved."""
    point, multipliers = candidate
    here = Interval.join([Interval.of(each)[None] for each in point])
    box |= here
    if min(multipliers[: len(model.general)], default=0) < 0:
        return -np.inf
    if not all(holds(guard, enclose(at(guard.term, point))) for guard in model.guards):
        return -np.inf
    loss = lagrangian(model, multipliers)
    floor = hessian_floor(loss, box)
    if floor is None or not (is_semidefinite(floor) and defined_on_a_convex_set(model, box)):
        return -np.inf
    if not has_tangent(loss, point):
        return -np.inf
    value = enclose(at(loss, point))
    slopes = Interval.join([enclose(at(each, point))[None] for each in gradient(loss, len(point))])
    drops = -(slopes * (box - here)).low
    if (convexity := least_eigenvalue(floor)) > 0:
        drops = np.fmin(drops, slopes.largest**2 / convexity)
    elif drops.sum() > 1e-12 * abs(value.low):
        drops = _from_nearby(model, loss, box, here, slopes, drops)
    return float((value - Interval.point(drops).sum()).low)


def _from_nearby(
    model: Model, loss: Term, box: Interval, here: Interval, slopes: Interval, drops: Array
) -> Array:
    """If a convex function is higher all round the edge of a small box, its minimum is inside."""
    radius = 1e-5 * (1 + here.largest.max())
    near = box & (here + Interval.between(-radius, radius))
    convexity = float(least_eigenvalues(Hessian(loss, len(box))(near)))
    if not (convexity > 0 and model.is_defined(near)):
        return drops
    nearby = np.fmin(drops, slopes.largest**2 / convexity)
    return nearby if nearby.sum() < convexity * radius**2 / 16 else drops
