"""Proving the outside away: that far enough from the origin, some term is always above 0.

With x_j = u_j / t^(w_j), the outside of a box is the surface of the unit cube in u, for t near 0. A
term is t^(−k) times one that stays finite there, and that one's sign is found by intervals.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache

import numpy as np

from pltool._engine.proof.algebra import degree, expanded
from pltool._engine.proof.enclosure import Enclosure
from pltool._engine.proof.interval import Interval
from pltool._engine.proof.terms import Term, call, product, rebuilt, summands, total, variable

_MOST_BOXES = 6000
_MOST_HALVINGS = 40
_SLOW = Fraction(1, 8)


def box_outside_which(terms: Sequence[Term], box: Interval) -> Interval | None:
    """A finite part of the box, beyond which at least one of the terms is positive everywhere."""
    endless = np.isinf(box.width)
    even = tuple(map(Fraction, endless.tolist()))
    for weights in dict.fromkeys([even, _balanced(terms[0], even)]):
        if (t := _search(terms, box, weights)) is not None:
            reach = np.where(
                endless, (1 / t) ** np.array(weights, dtype=float) * (1 + 1e-9), np.inf
            )
            return box & Interval(-reach, reach)
    return None


def _balanced(term: Term, even: tuple[Fraction, ...]) -> tuple[Fraction, ...]:
    """Weights under which each variable's own highest power grows equally fast."""
    pure = [part for part, _ in summands(expanded(term))[0] if degree(part) < np.inf]
    degrees = [
        max((int(degree(part)) for part in pure if part.variables == {index}), default=1)
        for index in range(len(even))
    ]
    return tuple(
        each * Fraction(min(degrees), own) for each, own in zip(even, degrees, strict=True)
    )


def _search(terms: Sequence[Term], box: Interval, weights: tuple[Fraction, ...]) -> float | None:
    """The t below which the proof holds."""
    endless = np.isinf(box.width)
    enclosure = Enclosure(
        [_leading_factor(term, weights, way) for term in terms for way in (0, -1, 1)]
    )
    # For t below this, a finite end of an endless side lies strictly inside the cube.
    ends = np.nan_to_num([box.low, box.high], posinf=0, neginf=0)
    scaled = np.abs(ends[:, endless]) ** (1 / np.array(weights, dtype=float)[endless])
    t = 2.0 ** -np.ceil(np.log2(2 + 2 * scaled.max()))
    if t < 1e-250:  # that end is so far out that halving t would underflow
        return None
    low, high = np.where(endless, -1.0, box.low), np.where(endless, 1.0, box.high)
    faces = [
        Interval(np.where(axis, side, low), np.where(axis, side, high))[None]
        for axis in np.eye(len(low), dtype=bool)[endless]
        for side, end in ((-1, box.low), (1, box.high))
        if np.isinf(end[axis])
    ]
    boxes, examined = Interval.join(faces), 0
    for _ in range(_MOST_HALVINGS):
        near = np.where(endless, t ** np.array(weights, dtype=float) * (1 + 1e-9), 1)
        boxes &= Interval(
            np.minimum(box.low * near, np.where(endless, 0, np.inf)),
            np.maximum(box.high * near, np.where(endless, 0, -np.inf)),
        )
        boxes = boxes[np.all(boxes.low <= boxes.high, axis=1)]
        with_t = Interval(
            np.c_[boxes.low, np.zeros(len(boxes))], np.c_[boxes.high, np.full(len(boxes), t)]
        )
        boxes, examined = boxes[~np.any(enclosure(with_t).low > 0, axis=1)], examined + len(boxes)
        if len(boxes) == 0:
            return float(t)
        if examined + 2 * len(boxes) > _MOST_BOXES:
            break
        boxes, t = _halved(boxes, high - low), t / 2
    return None


def _halved(boxes: Interval, widths: np.ndarray) -> Interval:
    shares = boxes.width / np.maximum(widths, 1e-300)
    cut = np.eye(shares.shape[1], dtype=bool)[shares.argmax(axis=1)] & (shares > 0)
    left = Interval(boxes.low, np.where(cut, boxes.middle, boxes.high))
    right = Interval(np.where(cut, boxes.middle, boxes.low), boxes.high)
    return Interval.join([left, right[cut.any(axis=1)]])


def _leading_factor(term: Term, weights: tuple[Fraction, ...], exponentials: int) -> Term:
    """A term in u and t that has the sign of this one. t is the last variable.

    `exponentials` is −1 to use that each decays faster than a power, and 1 that each grows faster.
    Either also uses that a logarithm grows more slowly than a power.
    """
    t = variable(len(weights))

    @cache
    def walk(each: Term) -> tuple[Term, Fraction]:
        """The factor, and the power of 1/t that multiplies it."""
        if each.kind == "variable":
            return each, weights[int(each.value)]
        parts = [walk(part) for part in each.parts]
        if each.kind == "product":
            orders = (order * power for (_, order), power in zip(parts, each.numbers, strict=True))
            return rebuilt(each, [factor for factor, _ in parts]), sum(orders, Fraction(0))
        if each.kind == "exp" and exponentials and parts[0][1] > 0:
            (factor, order), power = parts[0], 8 * exponentials
            rest = call("decay", factor * t**-order * -exponentials) ** -exponentials
            return factor**power * rest, order * power
        if each.kind == "log" and exponentials and parts[0][1] > 0:
            (factor, order), root = parts[0], t**_SLOW
            return root * call("log", factor) - call("x_log_x", root) * (order / _SLOW), _SLOW
        if each.kind not in ("sum", "abs", "max"):
            return rebuilt(each, [factor * t**-order for factor, order in parts]), Fraction(0)
        top = max([order for _, order in parts] + [Fraction(0)] * bool(each.value))
        factors = [product([(factor, 1), (t, top - order)]) for factor, order in parts]
        if each.kind != "sum":
            return call(each.kind, *factors), top
        return total([*zip(factors, each.numbers, strict=True), (t**top, each.value)]), top

    return walk(term)[0]
