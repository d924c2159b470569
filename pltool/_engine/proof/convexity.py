"""Convexity from a term's structure, which works in any dimension and on unbounded sets.

Each rule gives a constant matrix that the Hessian is at least, everywhere on a box. The rules are
those of Boyd and Vandenberghe, "Convex Optimization", section 3.2.
"""

from collections import defaultdict
from fractions import Fraction

import numpy as np

from pltool._engine.proof.algebra import (
    at,
    coefficients,
    degree,
    derivative,
    hessian,
    substituted,
)
from pltool._engine.proof.curvature import extreme_curvature
from pltool._engine.proof.enclosure import enclose
from pltool._engine.proof.interval import Interval
from pltool._engine.proof.matrices import Exact, is_semidefinite, zeros
from pltool._engine.proof.model import Model
from pltool._engine.proof.terms import Term, rebuilt, summands, total, variable


def constant_hessian(term: Term, dimension: int) -> Exact:
    """Of a polynomial of degree 2 at most."""
    return np.array([[entry.value for entry in row] for row in hessian(term, dimension)])


def defined_on_a_convex_set(model: Model, box: Interval) -> bool:
    for guard in model.guards:
        values = enclose(guard.term, box)
        one_sided = values.low >= 0 or (guard.must_be == "nonzero" and values.high <= 0)
        if not (one_sided or (guard.must_be != "nonzero" and is_convex(-guard.term, box))):
            return False
    return True


def is_convex(term: Term, box: Interval) -> bool:
    floor = hessian_floor(term, box)
    return floor is not None and is_semidefinite(floor)


def hessian_floor(term: Term, box: Interval) -> Exact | None:
    """It holds on the part of the box where the term is defined, provided that is convex."""
    if degree(term) <= 2 or not term.variables:
        return constant_hessian(term, len(box))
    alone: dict[frozenset[int], list[tuple[Term, Fraction]]] = defaultdict(list)
    floors = []
    for part, share in summands(term)[0]:
        if len(part.variables) == 1:
            alone[part.variables].append((part, share))
        else:
            floors.append(_of_summand(part, share, box))
    floors += [_of_one_variable(total(pairs), box) for pairs in alone.values()]
    known = [floor for floor in floors if floor is not None]
    return sum(known, zeros(len(box))) if len(known) == len(floors) else None


def _of_one_variable(term: Term, box: Interval) -> Exact | None:
    if degree(term) <= 2 or not term.variables:
        return constant_hessian(term, len(box))
    (index,) = term.variables
    least = _least_curvature(substituted(term, {index: variable(0)}), box[index])
    if least >= 0:
        return _along(np.eye(len(box), dtype=int)[index], least)
    floors = [_of_summand(part, share, box) for part, share in summands(term)[0]]
    if all(floor is not None for floor in floors):
        least = max(least, sum(floor[index, index] for floor in floors if floor is not None))
    return _along(np.eye(len(box), dtype=int)[index], least) if least > -np.inf else None


def _least_curvature(term: Term, span: Interval) -> float:
    """Of a term in variable 0."""
    curvature = derivative(derivative(term, 0), 0)
    if (quick := float(enclose(curvature, span[None]).low)) >= 0 and curvature.kind != "sum":
        return quick
    x = variable(0)
    ends = [
        (x * side - Fraction(float(end)))
        for side, end in ((-1, -span.low), (1, span.high))
        if end < np.inf
    ]
    return max(quick, extreme_curvature(Model(1, term, tuple(ends)), False).bound)


def _along(direction: np.ndarray, curvature: float) -> Exact:
    return np.outer(direction.astype(object), direction.astype(object)) * Fraction(curvature)


def _of_summand(part: Term, share: Fraction, box: Interval) -> Exact | None:
    sign, flat = 1 if share > 0 else -1, zeros(len(box))
    if degree(part) <= 2 or not part.variables:
        return share * constant_hessian(part, len(box))
    if part.kind == "max":
        return flat if sign > 0 and all(is_convex(each, box) for each in part.parts) else None
    moving = [each for each in part.parts if each.variables]
    if len(moving) == 1 and (floor := _of_composition(part, moving[0], sign, box)) is not None:
        return abs(share) * floor
    known = _is_monomial(part, sign, box) or (sign > 0 and _is_norm_or_log_sum_exp(part, box))
    return flat if known else None


def _of_composition(term: Term, inner: Term, sign: int, box: Interval) -> Exact | None:
    """The Hessian of φ(a) is φ″ ∇a∇aᵀ + φ′ ∇²a."""
    outer = rebuilt(term, [variable(0) if part is inner else part for part in term.parts]) * sign
    span = enclose(inner, box)
    fractional = term.kind == "product" and dict(term.pairs)[inner].denominator > 1
    span = span.nonnegative() if fractional or term.kind == "log" else span
    bend = _least_curvature(outer, span)
    if degree(inner) <= 1:
        return _along(np.array(coefficients(inner, len(box))), bend) if bend > -np.inf else None
    slope = enclose(derivative(outer, 0), span[None])
    if bend < 0 or (slope.low < 0 < slope.high):
        return None
    floor = hessian_floor(inner if slope.low >= 0 else -inner, box)
    if floor is None or not is_semidefinite(floor):
        return None
    return floor * Fraction(float(slope.smallest))


def _is_monomial(term: Term, sign: int, box: Interval) -> bool:
    """Whether it is a product of powers of affine terms that is known to curve the right way."""
    if term.kind != "product":
        return False
    for base, exponent in term.pairs:
        if degree(base) > 1:
            return False
        # An even power over one divisor, as in x²/y, may have a base of either sign.
        even = exponent > 0 and exponent % 2 == 0 and sign > 0
        if not (enclose(base, box).low >= 0 or exponent.denominator > 1 or even):
            return False
    positive = [exponent for exponent in term.numbers if exponent > 0]
    if sign < 0:
        return len(positive) == len(term.numbers) and sum(positive) <= 1
    return not positive or (len(positive) == 1 and sum(term.numbers) >= 1)


def _is_norm_or_log_sum_exp(term: Term, box: Interval) -> bool:
    if len(term.parts) != 1:
        return False
    inner, dimension = term.parts[0], len(box)
    if term.kind == "log":
        pairs, constant = summands(inner)
        return constant >= 0 and all(
            share > 0 and part.kind == "exp" and is_convex(part.parts[0], box)
            for part, share in pairs
        )
    if term.kind != "product" or term.numbers[0] < Fraction(1, 2) or degree(inner) != 2:
        return False
    # A quadratic that is never negative is the square of a norm of (θ, 1).
    slopes = np.array(coefficients(inner, dimension))
    corner = 2 * at(inner, [0] * dimension).value
    return is_semidefinite(
        np.block(
            [[constant_hessian(inner, dimension), slopes[:, None]], [slopes, np.array([corner])]]
        )
    )
