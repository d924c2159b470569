"""Proving that there is no minimum, by a feasible path along which the objective falls for ever.

Each coordinate of a path is a + b·s^w, or is solved for from a constraint that the path keeps to.
Many paths are tried in floating point, and the promising ones are then proved in exact algebra.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.text import format_formula
from pltool._engine.formula import Program, plain_text
from pltool._engine.numerics.polyhedron import nearest_point
from pltool._engine.proof.algebra import (
    coefficients,
    degree,
    derivative,
    expanded,
    substituted,
    subterms,
)
from pltool._engine.proof.convexity import constant_hessian
from pltool._engine.proof.enclosure import enclose
from pltool._engine.proof.growth import growth
from pltool._engine.proof.matrices import simple_fractions
from pltool._engine.proof.model import Model
from pltool._engine.proof.reading import as_expression, exact
from pltool._engine.proof.terms import PI, ZERO, Term, number, summands, total, variable
from pltool._engine.proof.terms import product as multiplied

_S = np.array([1e1, 1e2, 1e4, 1e6])
_MOST_PATHS, _MOST_PROVED, _MOST_ELIMINATIONS = 800, 6, 12


@dataclass(frozen=True)
class Path:
    formulas: tuple[str, ...]
    """Each coordinate, as a formula in s."""
    points: Array
    """A few along it."""

    @classmethod
    def of(cls, coordinates: Sequence[Term]) -> "Path":
        expressions = [as_expression(each) for each in coordinates]
        formulas = tuple(plain_text(each).replace("x1", "s") for each in expressions)
        return cls(formulas, Program(expressions, ["x1"]).values(_S[:, None]))

    @property
    def description(self) -> str:
        return f"along θ = ({', '.join(map(format_formula, self.formulas))}) as s grows"

    @property
    def nears_a_point(self) -> bool:
        """As it does at a pole, where a bounded domain is no help."""
        return bool(np.abs(self.points[-1] - self.points[-2]).max() < 1e-3)

    @classmethod
    def still(cls, point: Array) -> "Path":
        return cls(tuple(f"{each:.6g}" for each in point), np.tile(point, (len(_S), 1)))


def endless_descent(model: Model, near: Sequence[Array]) -> list[Term] | None:
    """The coordinates of such a path, in variable 0. `near` are points for it to start from."""
    if np.isfinite(enclose(model.objective, model.box).low):
        return None
    origins, steps, powers = _paths(model, near)
    points = origins[:, None] + steps[:, None] * _S[:, None] ** powers[:, None]
    promising = []
    for solved in islice(_eliminations(model, {}), _MOST_ELIMINATIONS):
        placed = points.copy()
        if solved:
            formulas = [as_expression(each) for each in solved.values()]
            placed[..., list(solved)] = Program(formulas, model.names).values(points)
        promising += [(index, solved) for index in _falling(model, placed)[:3]]
    for index, solved in sorted(promising, key=lambda each: len(each[1]))[:_MOST_PROVED]:
        path = [
            number(origin) + variable(0) ** int(power) * step
            for origin, step, power in zip(
                simple_fractions(origins[index], 10**4),
                simple_fractions(steps[index], 10**3),
                powers[index],
                strict=True,
            )
        ]
        free = dict(enumerate(path))
        path = [
            substituted(solved[axis], free) if axis in solved else each
            for axis, each in free.items()
        ]
        if _is_proved(model, path):
            return path
    return None


def descent_through(model: Model, point: Array) -> list[Term] | None:
    """Such a path, from where a search ran off to: a point beside a pole, or one very far out."""
    s, place = variable(0), [_closed_form(each) for each in point.tolist()]
    guarded = sorted({index for guard in model.guards for index in guard.term.variables})
    paths = [
        [each + s**-1 * side if axis == index else each for axis, each in enumerate(place)]
        for index in guarded[:_MOST_PROVED]
        for side in (1, -1)
    ]
    if (far := np.abs(point) > 100).any():
        unit = np.abs(point[far]).min()
        powers = np.where(far, np.round(np.log(np.abs(point)) / np.log(unit)), 0).astype(int)
        for denominator in (12, 100, 10**4):
            steps = simple_fractions(point / unit**powers, denominator)
            paths.append([s**n * step for n, step in zip(powers.tolist(), steps, strict=True)])
    return next((path for path in paths if _is_proved(model, path)), None)


def _closed_form(value: float) -> Term:
    """The simple fraction, multiple of π or square root that it is near, or else a decimal."""
    plain, turns, square = simple_fractions([value, value / np.pi, value**2], 1000)
    root = number(square) ** Fraction(1, 2) * (1 if value > 0 else -1)
    for form in (number(plain), PI * turns, root):
        if abs(enclose(form).middle - value) <= 1e-11 * (1 + abs(value)):
            return form
    return number(exact(float(f"{value:.9g}")))


def _paths(model: Model, near: Sequence[Array]) -> tuple[Array, Array, Array]:
    """a, b and w, with a row for each path, the simplest first."""
    size, box, rows = model.dimension, model.box, []
    anchors = [box.middle * 0, *(np.round(point, 3) for point in near), *near]
    for anchor in anchors:
        rows += [(anchor, ray, np.ones(size)) for ray in _rays(model, anchor)]
    moves = [(0, 0), (1, 1), (-1, 1), (1, -1), (-1, -1), (1, 2), (-1, 2)][
        : {1: 7, 2: 7, 3: 7, 4: 5}.get(size, 3)
    ]
    ends = [np.where(np.isfinite(end), end, 1.0) for end in (box.low, box.high)]
    choices = sorted(islice(product(moves, repeat=size), _MOST_PATHS), key=np.count_nonzero)
    for choice in choices[1:]:
        steps, powers = np.array(choice, dtype=float).T
        rows += [(anchor * (powers == 0), steps, powers) for anchor in anchors[:2]]
        if powers.min() < 0:  # towards a pole
            rows += [(anchor, steps, powers) for anchor in (*anchors[1:2], *ends)]
    origins, steps, powers = map(np.array, zip(*rows, strict=True))
    return origins, steps, powers


def _rays(model: Model, anchor: Array) -> Iterator[Array]:
    """The axes, and the ways down that the linear constraints leave open for ever."""
    size = model.dimension
    wishes = [*np.eye(size), *-np.eye(size), anchor, np.ones(size), -np.ones(size)]
    slope = model.problem.functions.linearized(anchor)[1][0]
    wishes.append(-np.nan_to_num(slope, posinf=0, neginf=0))
    rows = [*model.inequalities, *model.equalities, *(-row for row in model.equalities)]
    normals = [np.array(coefficients(row, size), dtype=float) for row in rows if degree(row) <= 1]
    if degree(model.objective) == 2:
        bends, axes = np.linalg.eigh(constant_hessian(model.objective, size).astype(float))
        flat = axes[:, np.abs(bends) < 1e-12 * np.abs(bends).max()]
        wishes += [axes[:, 0], -axes[:, 0], flat @ (flat.T @ wishes[-1])]
    walls = np.reshape(normals, (-1, size))
    for wish in wishes:
        ray = wish + found[0] if (found := nearest_point(walls, -walls @ wish)) else 0 * wish
        if np.abs(ray).max() > 1e-9 * np.abs(wish).max():
            yield ray / np.abs(ray).max()


def _eliminations(
    model: Model, solved: dict[int, Term], first: int = 0
) -> Iterator[dict[int, Term]]:
    """Variables as terms in the others, such that some constraints hold with equality."""
    rows = [substituted(row, solved) for row in (*model.equalities, *model.general)]
    unmet = [row for row in rows[: len(model.equalities)] if _numerator(row) is not ZERO]
    if not unmet:
        yield solved
    # All equalities are kept to, and then at most one curved inequality.
    for row in unmet[:1] or ([row for row in rows if degree(row) > 1] if first == 0 else []):
        for index in sorted(row.variables, reverse=True):
            for term in _roots(row, index):
                root = {index: term}
                further = {axis: substituted(each, root) for axis, each in solved.items()}
                yield from _eliminations(model, further | root, first + (not unmet))


def _roots(row: Term, index: int) -> list[Term]:
    """Where the row is 0, if it is linear or quadratic in that variable."""
    slope = derivative(row, index)
    bend = derivative(slope, index)
    if slope is ZERO or index in bend.variables:
        return []
    b, c = (substituted(each, {index: ZERO}) for each in (slope, row))
    if index not in slope.variables:
        return [-c / b]
    if bend is ZERO:
        return []
    middle = -b / bend
    spread = expanded(middle**2 - c / bend * 2) ** Fraction(1, 2)
    return [middle + spread, middle - spread]


def _falling(model: Model, points: Array) -> list[int]:
    values, jacobians = model.problem.functions.linearized(points)
    rounding = 1e-9 * np.nan_to_num(np.vecdot(np.abs(jacobians), np.abs(points)[..., None, :]))
    inside = (points >= model.box.low) & (points <= model.box.high)
    feasible = np.all(values[..., 1:] <= rounding[..., 1:], axis=-1) & inside.all(axis=-1)
    objective = values[..., 0]
    drops = -np.diff(objective, axis=1)
    # A logarithm drops by equal amounts, and anything that has a floor by ever less.
    falls = (drops[:, -1] > np.maximum(0.9 * drops[:, -2], 0)) | (objective[:, -1] == -np.inf)
    return np.flatnonzero(falls & feasible[:, -1] & (feasible[:, -2] | ~feasible[:, 0])).tolist()


def _is_proved(model: Model, path: list[Term]) -> bool:
    along = dict(enumerate(path))

    def sign(term: Term) -> int | None:
        return _eventual_sign(substituted(term, along))

    needed = {"nonnegative": (0, 1), "positive": (1,), "nonzero": (-1, 1)}
    radicands = [
        base
        for term in subterms(*path)
        if term.kind == "product"
        for base, exponent in term.pairs
        if exponent.denominator > 1
    ]
    fall = growth(substituted(model.objective, along))
    return (
        fall is not None
        and fall.endless
        and fall.sign < 0
        and all(growth(each) is not None for each in path)
        and all(_eventual_sign(each) == 1 for each in radicands)
        and all(sign(guard.term) in needed[guard.must_be] for guard in model.guards)
        and all(sign(row) == 0 for row in model.equalities)
        and all(sign(row) in (-1, 0) for row in model.inequalities)
    )


def _eventual_sign(term: Term) -> int | None:
    """For all s large enough. 0 means exactly 0."""
    if _numerator(term) is ZERO:
        return 0
    found = growth(term)
    return (found and found.sign) or None


def _numerator(term: Term) -> Term:
    """Multiplied out and cleared of its divisors, so that it is 0 if the term is."""
    term = expanded(term)
    divisors: dict[Term, Fraction] = {}
    for part in term.parts if term.kind == "sum" else ():
        for base, exponent in part.pairs if part.kind == "product" else ():
            if base.kind == "sum" and exponent < 0:
                divisors[base] = max(divisors.get(base, Fraction(0)), -exponent)
    if not divisors:
        return term
    pairs, constant = summands(term)
    common = multiplied(divisors.items())
    return expanded(total([*((part * common, share) for part, share in pairs), (common, constant)]))
