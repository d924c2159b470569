"""Every enclosure holds the true value, and the tests notice when one does not."""

import mpmath
import numpy as np
import pytest

from pltool._engine.formula import parse_expression
from pltool._engine.proof import algebra, interval
from pltool._engine.proof.enclosure import Enclosure
from pltool._engine.proof.interval import Interval
from pltool._engine.proof.reading import read
from pltool._engine.proof.terms import call
from tests.engine.proof.random_formulas import NAMES, SMOOTH, boxes, exact_value, formula, scales


def is_outside(value, low, high):
    """mpmath's own last digits are allowed for."""
    slack = 1e-45 * (abs(value) + 1e-5)
    return not mpmath.mpf(float(low)) - slack <= value <= mpmath.mpf(float(high)) + slack


def value_misses(seeds):
    """The formulas with a value outside its enclosure, and the count of values tried."""
    misses, tried = [], 0
    for seed in seeds:
        random = np.random.default_rng(seed)
        text = formula(random, scale=(scale := scales(random)))
        expression = parse_expression(text)
        low, high = boxes(random, scale, 12)
        enclosure = Enclosure([read(expression, NAMES)[0]], relate=True)
        found = enclosure(Interval(low, high))[:, 0]
        points = np.clip(low + random.choice([0, 0.3, 1], low.shape) * (high - low), low, high)
        for index, point in enumerate(points):
            if (value := exact_value(expression, point.tolist())) is None:
                continue
            tried += 1
            # Shrinking the box to where the formula has about this value must keep the point.
            near = Interval.point([float(value)]) + Interval.between([-1e-40], [1e-40])
            kept, empty = enclosure.contracted(Interval(low, high)[[index]], near)
            lost = empty[0] or np.any(point < kept.low) or np.any(point > kept.high)
            if lost or is_outside(value, found.low[index], found.high[index]):
                misses.append(text)
    return misses, tried


def slope_misses(seeds):
    misses, tried = [], 0
    for seed in seeds:
        random = np.random.default_rng(seed)
        expression = parse_expression(text := formula(random, 2))
        term, point = read(expression, NAMES)[0], random.uniform(-2, 2, 2)
        if exact_value(expression, point.tolist()) is None:
            continue
        terms = [*algebra.gradient(term, 2), *algebra.hessian(term, 2)[0]]
        found = Enclosure(terms)(Interval.point(point))
        for index, orders in enumerate([(1, 0), (0, 1), (2, 0), (1, 1)]):
            try:
                slope = mpmath.diff(lambda *at: exact_value(expression, at), point.tolist(), orders)  # noqa: B023
            except TypeError:  # it is undefined just beside the point
                continue
            tried += 1
            if not found.low[index] - 1e-25 <= slope <= found.high[index] + 1e-25:
                misses.append(text)
    return misses, tried


@pytest.mark.parametrize(
    "seeds", [range(150), pytest.param(range(150, 1000), marks=pytest.mark.thorough)]
)
def test_values_and_slopes_are_enclosed(seeds):
    for check in (value_misses, slope_misses):
        misses, tried = check(seeds)
        assert (misses, tried > 2 * len(seeds)) == ([], True)


def test_a_fault_planted_in_the_rounding_is_caught(monkeypatch):
    monkeypatch.setattr(interval, "rounded_out", lambda low, high, error=0: Interval(low, high))
    assert value_misses(range(20))[0]


@pytest.mark.parametrize("name", SMOOTH[:3])
def test_a_fault_planted_in_a_derivative_is_caught(monkeypatch, name):
    right = algebra.SLOPES[name]
    monkeypatch.setitem(algebra.SLOPES, name, lambda a: right(a) + call("tanh", a) / 10**9)
    # Derivatives are remembered with their terms, so these must be new ones, and soon forgotten.
    monkeypatch.setattr(algebra, "derivative", lambda term, index: fresh_derivative(term, index))
    assert slope_misses(range(150))[0]


def fresh_derivative(term, index):
    return algebra._derivative(term, index) if index in term.variables else algebra.ZERO


@pytest.mark.parametrize(
    ("text", "low", "high", "least", "most"),
    [
        ("x log(x)", 0, 1, -1 / np.e, 0),
        ("1/x", 0, 2, 0.5, np.inf),
        ("x^2", -1, 2, 0, 4),
        ("x*x - x^2 + sin(x)", 0, 4, np.sin(4), 1),
        ("exp(x)", -np.inf, 0, 0, 1),
    ],
)
def test_enclosures_are_tight_where_a_variable_occurs_once(text, low, high, least, most):
    found = Enclosure([read(parse_expression(text), NAMES)[0]])(Interval.between([low], [high]))
    assert [*found.low, *found.high] == pytest.approx([least, most], rel=1e-12, abs=1e-290)
