"""Each yes against dense samples, and each no by evaluating its witness."""

import numpy as np
import pytest

from pltool._engine.domains import Ball
from pltool._engine.formula import Program
from pltool._engine.proof.function import prove_function
from tests.engine.proof.problems import parsed
from tests.engine.proof.random_formulas import SMOOTH, formula, scales
from tests.support import one_in


def proved(text, box="-3 3", domain=None):
    (expression,), names, own = parsed(text, (), box)
    return (
        prove_function(expression, names, domain or own),
        Program([expression], names),
        domain or own,
    )


@pytest.mark.parametrize(
    ("text", "box", "mu", "beta"),
    [
        ("x^2 + 3sin(x)^2 + y^2", "-4 4", 0.17553, 8),
        ("x^2 + 3sin(x)^2", "-10000 10000", 0.17553, 8),
        ("x^2 + 3sin(x)^2", "", 0.17553, 8),
        ("1e5x^2 + y^2", "-3 3", 2, 2e5),
        ("x^4 + 0.0001x^2", "-3 3", 2e-4, 108.0002),
        ("exp(x^2 + y^2)", "-1 1", 2, 10 * np.e**2),
        ("(x + y - 1)^2", "", 4, 4),
        # The Hessian's eigenvalues are 2 + cos(x + y) and 2 − cos(x − y).
        ("x^2 + y^2 + sin(x) sin(y)", "", 1, 3),
        ("12.5x^2 - 12max(x - 1, 0)^2 + 12max(x - 2, 0)^2", "-0.5 0.9", 25, 25),
        ("softplus(x + y) + softplus(x - y) + x^2 + y^2", "", 2, 2.5),
    ],
)
def test_constants_are_on_the_safe_side_and_within_five_percent(text, box, mu, beta):
    proof, *_ = proved(text, box)
    assert beta * (1 - 1e-12) <= proof.smooth.value <= 1.05 * beta
    assert (
        0.95 * mu
        <= proof.pl(proof.smooth.value).value
        <= mu * (1.1 if "softplus" in text else 1 + 1e-4)
    )


@pytest.mark.parametrize("seed", one_in(8, range(240)))
def test_every_answer_stands_up(seed):
    random = np.random.default_rng(seed)
    scale = scales(random)
    bowl = random.choice([0, 0.3, 3])
    text = (
        f"{scales(random):g}*({formula(random, 2, SMOOTH, scale)} + {bowl}((x/{scale:g})^2 + "
        f"(y/{scale:g})^2))"
    )
    ball = Ball(center=(scale / 2, 0), radius=2 * scale) if seed % 4 == 1 else None
    whole = seed % 4 == 2
    proof, program, domain = proved(text, "" if whole else f"{-2 * scale} {2.5 * scale}", ball)

    def value(points):
        return program.values(points)[..., 0]

    def slope(points):
        return program.values_and_jacobian(points)[1][..., 0, :]

    here, there = domain.project(
        scale * random.uniform(-3, 3, (2, 20_000, 2)) * (3 if whole else 1)
    )
    moves = (there - here) * 10 ** random.uniform(-2, 0, (20_000, 1))
    lengths = (moves**2).sum(axis=1)
    above = value(here + moves) - value(here) - (slope(here) * moves).sum(axis=1)
    noise = 1e-11 * (
        np.abs(value(here)) + np.abs(value(here + moves)) + np.median(np.abs(value(here)))
    )

    def never(excess):
        assert not np.any(excess[np.isfinite(excess)] > noise[np.isfinite(excess)])

    beta = proof.smooth.value or 1 / scale**2
    if proof.smooth.answer:
        never(np.abs(above) - proof.smooth.value * lengths / 2)
    if proof.convex.answer:
        never(proof.strongly_convex.value * lengths / 2 - above)
    if proof.convex.answer is False:
        assert value(proof.convex.points.mean(axis=0)) > value(proof.convex.points).mean()
    pl, gaps = proof.pl(beta), value(here) - proof.minimum.upper
    if pl.answer:
        step = domain.project(here - slope(here) / beta) - here
        step[np.abs(step).max(axis=1) < 1e-8 * scale] = np.nan  # lost in rounding
        never(
            gaps
            + beta * ((slope(here) + beta / 2 * step) * step).sum(axis=1) / pl.value * (1 + 1e-6)
        )
    if pl.evidence == "stationary point":
        (point,) = pl.points
        assert value(point) > proof.minimum.upper
        step = domain.project(point - slope(point) / beta) - point
        assert np.abs(step).max() < 1e-6 * scale
    if proof.star_convex(beta).answer and proof.minimum.result == "optimal":
        towards = (slope(here) * (here - proof.minimum.witness.point)).sum(axis=1)
        never(gaps - towards - 1e-5 * np.abs(slope(here)).sum(axis=1) * scale)


@pytest.mark.parametrize("text", ["-sqrt(x y)", "-x^0.3 y^0.7", "-sqrt(x y + x)"])
def test_a_corner_of_infinite_slope_is_no_witness(text):
    proof, *_ = proved(text, "0 1")
    assert proof.star_convex(1).answer is not False  # each is convex
    assert proof.pl(1).evidence != "stationary point"
    assert not any(np.all(point == 0) for point in proof.strongly_convex.points[:1])


def test_a_flat_direction_is_flat_even_at_a_corner():
    point, beyond = proved("x^2/y", "1 3")[0].strongly_convex.points
    (x, y), (u, v) = point, beyond - point
    assert u * y == pytest.approx(v * x)  # it is linear along rays from the origin


def test_star_convexity_needs_a_minimizer():
    assert proved("exp(x)", "")[0].star_convex(1).answer is None
    assert proved("exp(x)", "-3 3")[0].star_convex(1).answer is True


def test_a_part_with_no_minimum_leaves_no_stationary_point():
    proof, *_ = proved("(x^2 - 1)^2 + y", "")
    assert (proof.pl(1).evidence, proof.star_convex(1).evidence) == ("no minimum", "no minimum")


def test_a_sum_of_exponentials_is_never_0():
    assert proved("log(exp(x) + exp(y))", "")[0].convex.answer is True
    assert not proved("1/x^y", "0 1")[0].is_defined


@pytest.mark.parametrize("text", ["min(x^2, (x - 1)^2) + y^2", "x^2 + y^2 + step(x - 1)"])
def test_a_chord_across_a_kink_or_a_jump_refutes_convexity(text):
    proof, program, _ = proved(text, "")
    ends = proof.convex.points
    assert proof.convex.answer is False
    assert program.values(ends.mean(axis=0))[0] > program.values(ends).mean()


def test_a_number_that_underflows_is_not_0():
    """Each has a positive slope or curvature all over its box, so is in the class."""
    assert proved("exp(x)", "-1000 0")[0].strongly_convex.answer is not False
    assert proved("-exp(-x^2)", "-50 50")[0].pl(2).answer is not False
    assert proved("x^5", "-1 1")[0].pl(20).evidence == "stationary point"
