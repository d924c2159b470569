"""Proved optima against published values, dense samples and local search."""

from contextvars import copy_context
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import minimize

from pltool._engine.core.interruption import WATCHER
from pltool._engine.formula import Program, parse_expression
from pltool._engine.proof.dual_bound import Candidate, dual_bound
from pltool._engine.proof.model import Model
from pltool._engine.proof.optimum import prove_minimum
from pltool._engine.proof.unbounded import endless_descent
from tests.engine.proof.problems import HARD, TEXTBOOK, model, parsed, textbook
from tests.engine.proof.random_formulas import OTHERS, SMOOTH, formula, scales
from tests.support import one_in


@pytest.mark.parametrize("name", one_in(3, TEXTBOOK))
def test_textbook_problems_are_decided_rightly(name):
    rows, names, domain = textbook(name)
    proof, answer = prove_minimum(Model.of(rows, names, domain)), TEXTBOOK[name][0]
    if answer in ("infeasible", "unbounded"):
        assert proof.result == answer
    else:
        assert proof.result == "optimal"
        assert [proof.lower, proof.upper] == pytest.approx([float(answer)] * 2, rel=2e-6, abs=2e-6)
        values = Program(rows, names).values(proof.witness.point)
        assert values[0] == pytest.approx(proof.upper, rel=1e-9, abs=1e-9)
        assert values[1:].max(initial=0) <= 1e-9
    if proof.path:
        path = Program(
            map(parse_expression, (each.replace("s", "x") for each in proof.path.formulas)), ["x"]
        )
        values = Program(rows, names).values(path.values([[1e3], [1e5]]))
        assert values[1, 0] < values[0, 0] - 1
        assert values[:, 1:].max(initial=0) <= 1e-4


@pytest.mark.parametrize(
    ("objective", "low", "high"),
    [
        # Each is convex on both sides of its pole, and lower on the far side.
        ("1/(x - 5)^2 + (x - 5.5)^2", 5.1, 9),
        ("1/abs(x - 5) + (x - 5.5)^2", 5.1, 9),
        ("(x - 5.5)^2 - log((x - 5)^2)", 5.1, 9),
        ("abs(x) - 1.5max(x, 0) + 10x^2", -1, 1),
        ("-log(x)/x", 1, 9),
        ("-x^(1/(x + 1))", 1, 9),
        ("sin(x) + cos(1.5x + 1)", 0, 13),
        ("cos(pi x/3) + sin(pi x/2)", 0, 12),
    ],
)
def test_a_minimum_on_the_whole_line_is_that_of_a_fine_grid(objective, low, high):
    proof, (rows, names, _) = prove_minimum(model(objective)), parsed(objective)
    least = Program(rows, names).values(np.linspace(low, high, 100_001)[:, None]).min()
    assert (proof.result, proof.upper) == ("optimal", pytest.approx(least, abs=1e-6))
    assert proof.lower <= least


def test_waves_with_no_common_period_are_not_cut_to_one():
    proof = prove_minimum(model("sin(x) + sin(pi x)"))
    assert proof.lower <= -2


def test_a_root_is_not_taken_to_be_level_where_it_is_infinitely_steep():
    # On x = y the profit is x^0.6 − 20x.
    best = 0.03**2.5
    proof = prove_minimum(model("10x + 10y - x^0.3 y^0.3"))
    assert (proof.result, proof.upper) == ("optimal", pytest.approx(20 * best - best**0.6))


def test_a_difference_of_kinks_has_no_tangent_at_the_kink():
    problem, origin = model("abs(x) - 1.5max(x, 0) + 10x^2"), Candidate([Fraction(0)], [])
    assert dual_bound(problem, problem.box, origin) <= -1 / 160


@pytest.mark.parametrize(
    ("objective", "constraints", "optimum"),
    [
        ("sum_{i=1}^20 abs(x_i)", ["sum_{i=1}^20 i x_i = 1"], 1 / 20),
        ("-sum_{i=1}^20 i sqrt(x_i)", ["sum_{i=1}^20 x_i <= 1"], -(2870**0.5)),
        ("-sqrt(2x y)", ["x + y <= 10", "x >= 0", "y >= 0"], -(50**0.5)),
        ("-x - y", ["x^2 + y^2 = 1", "2x^2 + 2y^2 = 2"], -(2**0.5)),
    ],
)
def test_convexity_settles_kinks_roots_and_repeated_equalities(objective, constraints, optimum):
    proof = prove_minimum(model(objective, constraints))
    assert (proof.result, proof.method) == ("optimal", "convexity")
    assert proof.lower <= optimum + 1e-15
    assert proof.upper == pytest.approx(optimum)


@pytest.mark.parametrize(
    ("objective", "box"),
    [
        ("tan(x)", "0 2"),
        ("1/cos(x)", "4 6"),
        ("1/(3x - 1)", "0 1"),
        ("1/(x^2 - 2)", "0 3"),
        ("(y - x^2)(y - 2x^2)", ""),
        ("log(exp(x) + exp(y))", ""),
    ],
)
def test_the_objective_falls_along_the_path_as_it_is_written(objective, box):
    rows, names, domain = parsed(objective, (), box)
    formulas = prove_minimum(Model.of(rows, names, domain)).path.formulas
    path = Program([parse_expression(each.replace("s", "x")) for each in formulas], ["x"])
    points = path.values([[20], [400]])
    near, far = Program(rows, names).values(points)[:, 0]
    assert domain.contains(points)
    assert far < 10 * near < 0


@pytest.mark.parametrize(
    ("objective", "constraints", "attained"),
    [
        ("1/x", ["x >= 1"], False),
        ("exp(x) + y^2", [], False),
        ("x^2 + (x y - 1)^2", [], False),
        ("x", ["x y >= 1", "x >= 0"], False),
        ("x - 5step(x)", ["-1 <= x <= 3"], False),
        ("x^2 + 0log(x)", ["x <= 1"], False),
        ("(x - 2)^2 + step(x)", [], True),
        ("x exp(-x^2 - y^2)", [], True),
        ("(x + y)^4 + 1", [], True),
        ("cosh(x + y)", [], True),
        ("sin(x) + cos(x)", [], True),
        ("x y + 1/x + 1/y", ["x >= 0", "y >= 0"], True),
        ("sum_{i=1}^8 x_i log(x_i)", ["sum_{i=1}^8 x_i = 1"], True),
    ],
)
def test_an_optimum_is_attained_only_where_a_minimizer_exists(objective, constraints, attained):
    proof = prove_minimum(model(objective, constraints))
    assert (proof.result, proof.attained) == ("optimal", attained)


def test_twenty_variables_are_decided_if_the_problem_is_convex():
    random = np.random.default_rng(0)
    names = [f"x{index}" for index in range(1, 21)]
    objective = " + ".join(
        f"exp({a} - {b}/2) + ({a} + {b} - {random.integers(5)})^4"
        for a, b in zip(names, np.roll(names, 1), strict=True)
    )
    constraints = [" + ".join(names) + " = 7", " + ".join(f"{each}^2" for each in names) + " <= 9"]
    proof = prove_minimum(model(objective, constraints))
    program = Program(*parsed(objective, constraints)[:2])
    limits = {"type": "ineq", "fun": lambda x: -program.values(x)[1:]}
    theirs = minimize(
        lambda x: program.values(x)[0] / 100, np.full(20, 0.35), constraints=limits, tol=1e-13
    )
    assert (proof.result, proof.method) == ("optimal", "convexity")
    assert proof.upper == pytest.approx(100 * theirs.fun, rel=1e-6)


def test_a_hard_problem_is_left_undecided_with_true_bounds():
    proof = prove_minimum(model(*HARD))
    assert proof.result == "unknown"
    assert -np.inf < proof.lower < proof.upper < 0


@pytest.mark.parametrize("seed", one_in(8, range(320)))
def test_no_feasible_point_beats_a_lower_bound(seed):
    random = np.random.default_rng(seed)
    scale, functions = scales(random), (*SMOOTH, *OTHERS) if seed % 3 == 0 else SMOOTH
    texts = [formula(random, depth, functions, scale) for depth in (3, 2, 1)[: 1 + seed % 3]]
    objective = f"{scales(random):g}*({texts[0]}) + 0x + 0y"
    box = "" if seed % 5 == 4 else f"{-3 * scale} {2 * scale}"
    rows, names, domain = parsed(objective, [f"{text} <= 0.4" for text in texts[1:]], box)
    proof, program = prove_minimum(Model.of(rows, names, domain)), Program(rows, names)
    reach = 1 if box else 10 ** random.uniform(0, 3, (20_000, 1))
    points = domain.project(scale * reach * random.uniform(-3.3, 3.3, (20_000, 2)))
    if proof.witness:
        around = (
            proof.witness.point
            + scale * random.normal(size=(5000, 2)) * np.geomspace(1e-7, 1, 5000)[:, None]
        )
        points = np.vstack([points, domain.project(around)])
        found = program.values(proof.witness.point)
        assert found[1:].max(initial=0) <= 1e-9
        assert found[0] <= proof.upper + 1e-6 * abs(proof.upper) + 1e-9
    values = program.values(points)
    feasible = values[np.all(values[:, 1:] < -1e-12, axis=1) & np.isfinite(values).all(axis=1), 0]
    assert np.all(
        feasible
        >= proof.lower - 1e-10 * np.abs(feasible) - 1e-13 * np.median(np.r_[0, np.abs(feasible)])
    )


def test_a_long_proof_reports_its_progress_and_can_be_stopped():
    shares = []

    def watch(share):
        shares.append(share)
        if share > 0.05:
            raise TimeoutError

    def prove():
        WATCHER.set(watch)
        prove_minimum(model(HARD[0], (), "-8 8"))

    with pytest.raises(TimeoutError):
        copy_context().run(prove)
    assert shares[-3] < shares[-2] < shares[-1] < 0.1


@pytest.mark.parametrize(
    ("objective", "constraints", "attained"),
    [
        ("(x - y)^4", ["x - y >= 1"], True),
        ("abs(x - 3y + 2z)", ["x - 3y + 2z >= 1"], True),
        ("exp(x - y)", ["x - y <= 1"], False),
        ("exp(x - y) + exp(-x)", ["x - y >= 1"], False),
    ],
)
def test_an_optimum_may_be_attained_all_along_a_line(objective, constraints, attained):
    assert prove_minimum(model(objective, constraints)).attained is attained


def test_bounds_that_tighten_past_every_float_leave_no_feasible_point():
    proof = prove_minimum(model("-x", ["x <= y", "y <= log(x)"]))  # log x < x everywhere
    assert proof.result in ("infeasible", "unknown")
    assert proof.witness is None


def test_a_whole_exponent_need_not_be_written_as_one():
    proof = prove_minimum(model("x^(log2(8))", ["-2 <= x <= 1"]))
    assert proof.lower <= -8 == pytest.approx(proof.upper)


def test_an_endless_side_is_never_cut_at_infinity():
    proof = prove_minimum(model("1/x + max(x, y)", ["y^2 = x^3 + max(x, y)"]))
    x = -1e-6  # y² − y = x³ has a root just under 1
    assert proof.lower <= 1 / x + 1


@pytest.mark.thorough
def test_constraints_with_tiny_parallel_slopes_are_no_obstacle():
    proof = prove_minimum(model("x/y", ["atan(x) >= x^y", "x^y <= 0"]))
    assert proof.lower <= 0  # the value at (0, 1)


def test_a_path_whose_root_ends_far_out_proves_nothing():
    """In floating point it falls as far as it is followed, but the ellipse closes at x = −10⁸."""
    ellipse = model("x", ["x^2 + x y + y^2 = 7.5e15"])
    assert endless_descent(ellipse, [np.zeros(2)]) is None
