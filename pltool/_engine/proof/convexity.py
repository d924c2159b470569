"""Convexity from a term's structure, which works in any dimension and on unbounded sets.

Each rule gives a constant matrix that the Hessian is at least, everywhere on a box. The rules are
those of Boyd and Vandenberghe, "Convex Optimization", section 3.2.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from pltool._engine.proof.algebra import (
    at,
    coefficients,
    degree,
    derivative,
    hessian,
    substituted,
    subterms,
)
from pltool._engine.proof.curvature import extreme_curvature
from pltool._engine.proof.enclosure import enclose
from pltool._engine.proof.interval import Interval
from pltool._engine.proof.matrices import Exact, is_semidefinite, zeros
from pltool._engine.proof.model import Model, holds
from pltool._engine.proof.reading import Guard
from pltool._engine.proof.terms import Term, product, rebuilt, summands, total, variable


def constant_hessian(term: Term, dimension: int) -> Exact:
    """Of a polynomial of degree 2 at most."""
    return np.array([[entry.value for entry in row] for row in hessian(term, dimension)])


def defined_on_a_convex_set(model: Model, box: Interval) -> bool:
    return all(_holds_on_a_convex_set(guard, box) for guard in model.guards)


def _holds_on_a_convex_set(guard: Guard, box: Interval) -> bool:
    term, values = guard.term, enclose(guard.term, box)
    if holds(guard, values):
        return True
    if guard.must_be == "nonzero":
        if values.low < 0 < values.high:
            return False
        term = term if values.low >= 0 else -term
    # One sign is not enough: x² > 0 leaves out a point in the middle.
    return is_convex(-term, box) or (
        guard.must_be != "nonnegative"
        and not values.low < 0 < values.high
        and bool(factors := _factors(term))
        and all(_holds_on_a_convex_set(Guard(each, "nonzero"), box) for each in factors)
    )


def _factors(term: Term) -> tuple[Term, ...]:
    """Terms of which one is 0 wherever this one is. There are none if it cannot be taken apart."""
    is_multiple = term.kind == "sum" and len(term.parts) == 1 and term.value == 0
    inner = term.parts[0] if is_multiple else term
    return inner.parts if inner.kind in ("product", "abs") else ()


def has_tangent(term: Term, point: Sequence[Fraction]) -> bool:
    """Whether the slopes that algebra gives at a point are a subgradient, if the term is convex.

    They take 0·∞ as 0, which would make √(xy) level at the origin. At a kink they pick one slope,
    and the difference of two such picks need not lie between the true ones.
    """

    def vanishes(each: Term) -> bool:
        return bool(each.variables and enclose(at(each, point)).holds_zero)

    for each in subterms(term):
        for base, exponent in each.pairs if each.kind == "product" else ():
            steep = exponent < 1 and vanishes(base)
            if steep and not _is_norm(base**exponent, len(point)):
                return False
    subtracted = [
        part for part, share in summands(term)[0] if share < 0 and len(part.variables) == 1
    ]
    return not any(
        vanishes(each.parts[0] - each.parts[1] if each.kind == "max" else each.parts[0])
        for each in subterms(*subtracted)
        if each.kind in ("abs", "max", "sign", "step")
    )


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
    if sign > 0 and (_is_norm(part, len(box)) or _is_log_sum_exp(part, box)):
        return flat
    return flat if _is_monomial(_with_roots_spread(part, box), sign, box) else None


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


def _with_roots_spread(term: Term, box: Interval) -> Term:
    """√(2xy) as √x·√y, where neither is negative. A positive factor does not change the shape."""
    if term.kind != "product":
        return term
    factors = []
    for base, exponent in term.pairs:
        pairs, constant = summands(base)
        inner, share = pairs[0] if len(pairs) == 1 and not constant else (base, 0)
        spreads = share > 0 and inner.kind == "product" and len(inner.parts) > 1
        if spreads and all(enclose(each, box).low >= 0 for each in inner.parts):
            factors += [(each, power * exponent) for each, power in inner.pairs]
        else:
            factors.append((base, exponent))
    return product(factors)


def _is_log_sum_exp(term: Term, box: Interval) -> bool:
    if term.kind != "log":
        return False
    pairs, constant = summands(term.parts[0])
    return constant >= 0 and all(
        share > 0 and part.kind == "exp" and is_convex(part.parts[0], box) for part, share in pairs
    )


def _is_norm(term: Term, dimension: int) -> bool:
    """Or a power of one, from the first up."""
    if term.kind != "product" or len(term.parts) != 1:
        return False
    ((inner, exponent),) = term.pairs
    if exponent < Fraction(1, 2) or degree(inner) != 2:
        return False
    # A quadratic that is never negative is the square of a norm of (θ, 1).
    slopes = np.array(coefficients(inner, dimension))
    corner = 2 * at(inner, [0] * dimension).value
    return is_semidefinite(
        np.block(
            [[constant_hessian(inner, dimension), slopes[:, None]], [slopes, np.array([corner])]]
        )
    )
