"""The duality lab, against closed forms and SciPy."""

import numpy as np
import pytest
from scipy.optimize import brentq, linprog, minimize

import pltool
from pltool._engine.duality.infinite_dual import outgrows_the_constraints
from pltool._experiment import load
from pltool._experiment.schema import dump
from pltool._labs import outcome_of
from pltool._render.wire import encode


def typed(objective, *constraints, box=None, **keys):
    sense = "maximize" if objective.startswith("max ") else "minimize"
    problem = {"kind": "typed", sense: objective.removeprefix("max "), "subject_to": constraints}
    domain = {"domain": {"kind": "box", "lower": box[0], "upper": box[1]}} if box else {}
    return {"lab": "duality", "problem": problem, **domain, **keys}


def summary_of(*arguments, **keys):
    return pltool.run(typed(*arguments, **keys)).summary


def findings_of(source):
    return outcome_of(load(source)).findings


def close(value, tolerance=1e-6):
    return pytest.approx(value, rel=tolerance, abs=tolerance)


def test_one_price_matches_its_closed_forms():
    result = pltool.run("set-the-price")
    summary, prices = result.summary, result.trace["lambda_1"].to_numpy()
    assert summary["primal"] == {"value": close(5), "point": close([2]), "proved": True}
    assert (summary["dual"]["value"], summary["dual"]["attained"]) == (close(5), True)
    assert (summary["gap"], summary["dual_function"]) == (0, close(4.5))
    assert (summary["multipliers"], summary["prices"]) == (close([2]), close([-2]))
    assert (summary["convex"], summary["slater"]) == (True, True)
    assert summary["proof"]["result"] == "optimal"
    assert list(result.trace["dual_function"]) == close(
        1 + 8 * prices - 9 * prices**2 / (1 + prices)
    )
    assert list(result.trace["theta_1"]) == close(3 * prices / (1 + prices))
    levels, optima = findings_of("set-the-price").focus.optimal_values.T
    known = (levels > -1) & (levels <= 8)
    assert known.sum() > 20
    assert optima[known] == close(11 + levels[known] - 6 * np.sqrt(1 + levels[known]))
    assert optima[levels > 8] == close(1)


def test_a_gap_is_the_gain_of_the_best_mixture():
    result = pltool.run("duality-gap")
    summary, prices = result.summary, result.trace["lambda_1"].to_numpy()
    dual = summary["dual"]
    assert (summary["primal"]["value"], dual["value"], summary["gap"]) == close((-0.25, -0.5, 0.25))
    assert (dual["multipliers"], dual["attained"], dual["proved"]) == (close([1]), True, True)
    assert sorted(dual["mixture"]["points"]) == [[0], [1]]
    assert dual["mixture"]["weights"] == close([0.5, 0.5])
    assert list(result.trace["dual_function"]) == close(np.minimum(-prices / 2, prices / 2 - 1))


@pytest.mark.parametrize(
    ("name", "value", "point", "held"),
    [("no-multiplier", 0, [0], -1 / (4 * 0.5)), ("touching-discs", 1, [1, 0], 2 / 3)],
)
def test_without_slater_there_may_be_no_gap_and_no_multipliers(name, value, point, held):
    summary = pltool.run(name).summary
    assert (summary["primal"]["value"], summary["primal"]["point"]) == (close(value), close(point))
    assert (summary["dual"]["value"], summary["dual"]["attained"]) == (close(value), False)
    assert (summary["gap"], summary["slater"], summary["dual_function"]) == (0, False, close(held))
    assert set(summary["multipliers"]) == set(summary["prices"]) == {None}


def test_a_quadratic_on_a_sphere_has_no_gap():
    bends = np.array([-3, 1, 2])
    multiplier = brentq(lambda at: np.sum((bends + at) ** -2.0) - 1, 3.1, 10)
    value = -np.sum(1 / (bends + multiplier)) - multiplier
    result = pltool.run("trust-region")
    summary, trace = result.summary, result.trace
    assert (summary["primal"]["value"], summary["dual"]["value"]) == close((value, value))
    assert (summary["multipliers"], summary["gap"]) == (close([multiplier]), 0)
    assert (summary["convex"], summary["dual"]["proved"]) == (False, True)
    assert list(np.isfinite(trace["dual_function"])) == list(trace["lambda_1"] > 3)


def test_shadow_prices_are_the_linear_programs():
    summary = pltool.run("shadow-prices").summary
    oracle = linprog([-3, -5], [[1, 0], [0, 2], [3, 2]], [4, 12, 18])
    assert (summary["primal"]["value"], summary["dual"]["value"]) == close((-oracle.fun,) * 2)
    assert summary["primal"]["point"] == close(oracle.x)
    assert summary["prices"] == summary["multipliers"] == close([*-oracle.ineqlin.marginals, 0, 0])


@pytest.mark.parametrize(
    ("held", "expected"),
    [([0, 1.5, 1, 0, 0], 36), ([0, 2, 1, 0, 1], 42), ([0, 2, 1, 0, 0], None), ([0, 2, 1], 42)],
)
def test_signs_are_priced_if_they_are_given_multipliers(held, expected):
    assert pltool.run(dump(load("shadow-prices")) | {"multipliers": held}).summary[
        "dual_function"
    ] == (expected and close(expected))


def test_utility_has_cobb_douglas_demands():
    result = pltool.run("utility")
    summary, trace, utility = result.summary, result.trace, 15**0.3 * 14**0.7
    assert (summary["primal"]["value"], summary["primal"]["point"]) == (
        close(utility),
        close([15, 14]),
    )
    assert (summary["dual"]["value"], summary["gap"]) == (close(utility), 0)
    assert summary["prices"] == close([utility / 100, 0, 0])
    dear = trace["lambda_1"] > utility / 100 - 1e-9
    assert list(trace["dual_function"][dear]) == close(list(100 * trace["lambda_1"][dear]))
    assert set(trace["dual_function"][~dear]) == {np.inf}


def test_the_map_of_a_linear_programs_dual_is_its_feasible_polygon():
    outline = findings_of("linear-dual").map.outline
    assert (outline @ np.array([[1, 1], [1, 3]])).max(axis=0) == close([2, 3])
    x, y = outline.T
    assert (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2 == close(1.25, 0.01)


def test_the_map_of_two_prices_is_the_dual_function():
    chart = findings_of("two-prices").map
    a, b = np.meshgrid(*np.linspace(*chart.bounds, len(chart.values)).T)
    x, y = (4 - b) / (2 + 2 * a), 1 + (a - b) / 2
    assert chart.values == close((x - 2) ** 2 + (y - 1) ** 2 + a * (x**2 - y) + b * (x + y - 2))


def test_the_set_of_values_has_its_true_lower_edge():
    levels, heights = findings_of(typed("x^2 + y^2", "x + y >= 2")).focus.value_set.lower.T
    assert np.ptp(levels) > 2
    assert heights == close((2 - levels) ** 2 / 2, 1e-4)


@pytest.mark.parametrize("seed", range(6))
def test_prices_are_the_slopes_of_the_optimum(seed):
    draws = np.random.default_rng(seed)
    centre, rows = (
        draws.integers(-4, 5, 3),
        draws.integers(-3, 4, (3, 3)) + 4 * np.eye(3, dtype=int),
    )
    sides, sign = draws.integers(-3, 4, 3), (1, -1)[seed % 2]

    def optimum(sides):
        rules = [
            {"type": kind, "fun": lambda at, i=i, way=way: way * (rows[i] @ at - sides[i])}
            for i, (kind, way) in enumerate([("ineq", -1), ("ineq", 1), ("eq", 1)])
        ]
        found = minimize(
            lambda at: np.sum((at - centre) ** 2), np.zeros(3), constraints=rules, tol=1e-13
        )
        return sign * found.fun

    bowl = " + ".join(f"({name} - ({at}))^2" for name, at in zip("xyz", centre, strict=True))
    constraints = [
        "({})x + ({})y + ({})z".format(*row) + f" {sense} {side}"
        for row, sense, side in zip(rows, ("<=", ">=", "="), sides, strict=True)
    ]
    summary = summary_of(bowl if sign > 0 else f"max -({bowl})", *constraints)
    slopes = [(optimum(sides + step) - optimum(sides - step)) / 2e-3 for step in 1e-3 * np.eye(3)]
    assert summary["dual"]["value"] == close(optimum(sides))
    assert summary["prices"] == close(slopes, 1e-3)


@pytest.mark.parametrize(
    ("problem", "prices"),
    [
        (("max x + y", "x <= 1", "y <= 1", "x + y <= 2"), [0, 0, 0]),
        (("x + y", "x >= 1", "y >= 1", "x + y >= 2"), [1, 1, 1]),
        (("x", "x >= 1", "x <= 1"), [None, 0]),
        (("(x - 3)^2", "0 <= x <= 1"), [-4]),
        (("(x + 3)^2", "0 <= x <= 1"), [0]),
        (("abs(x) + abs(y)", "x + 2y >= 2"), [0.5]),
    ],
)
def test_a_price_is_the_rate_as_the_right_side_rises(problem, prices):
    assert summary_of(*problem)["prices"] == [each and close(each) for each in prices]


@pytest.mark.parametrize(
    ("problem", "status", "primal", "dual"),
    [
        (typed("x^4 - 50x^2 + 100x", "x >= -2.5"), "completed", -523.4375, -875),
        (typed("x y + y z + x z", "x^2 = 1", "y^2 = 1", "z^2 = 1"), "completed", -1, -1.5),
        (typed("max x y", "x + y = 10"), "completed", 25, None),
        (typed("-sqrt(x)", "x <= 0"), "completed", 0, 0),
        (typed("x^2", "x >= 2", "x <= 1"), "infeasible", None, None),
        (typed("x", "x^2 >= 0.5", "x^2 <= 0.25", box=([-1], [1])), "infeasible", None, None),
        (typed("x^2", "x^2 = 1", "x = 0", box=([-2], [2])), "infeasible", None, 1),
        (typed("x + y", "x <= 1"), "unbounded", None, None),
        (typed("(x - 1)^2"), "completed", 0, 0),
    ],
)
def test_gaps_and_infinite_values(problem, status, primal, dual):
    experiment = load(problem)
    outcome = outcome_of(experiment)
    summary = pltool.Result(experiment, outcome).summary
    assert summary["status"] == status
    assert summary["primal"]["value"] == (primal and close(primal))
    assert summary["dual"]["value"] == (dual and close(dual))
    with np.errstate(all="ignore"):
        assert encode(outcome.scene(experiment))
        assert outcome.notes()


def test_a_problem_that_is_not_typed_is_said_to_be_unproved():
    summary = pltool.run({"lab": "duality", "problem": {"kind": "lens"}}).summary
    assert (summary["proof"], summary["primal"]["proved"], summary["dual"]["proved"]) == (
        None,
        False,
        False,
    )
    assert "not proved" in summary["message"]
    assert (summary["gap"], summary["multipliers"]) == (0, close([0.5, 1]))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"multipliers": [1]}, "multipliers: the problem has 3, or 2 without"),
        ({"multipliers": [-1, 0, 0]}, "multipliers.0: -1 is not allowed"),
        ({"focus": 4}, "focus: the last multiplier is number 3"),
    ],
)
def test_multipliers_must_fit_the_constraints(keys, message):
    with pytest.raises(pltool.PltoolError, match=message):
        load(typed("x^2 + y^2", "x + y >= 1", "x - y = 0", "x >= 0", **keys))


def test_a_focus_needs_a_constraint():
    with pytest.raises(pltool.PltoolError, match="focus: there is no constraint"):
        load(typed("x^2", focus=1))


def test_with_no_finite_dual_the_homeworks_multiplier_is_held_and_named():
    problem = {"kind": "typed", "maximize": "x1 x2 + 2x1", "subject_to": ["4x1 + 2x2 = 60"]}
    summary = pltool.run({"lab": "duality", "problem": problem}).summary
    assert summary["held"]["multipliers"] == pytest.approx([4])
    assert "KKT conditions with λ = 4." in summary["message"]
    assert "“4x₁ + 2x₂ = 60”" in summary["message"]


def test_under_an_equality_the_feasible_segment_is_drawn():
    constraints = ["x + y = 2", "x <= 1.5", "y <= 1"]
    problem = {"kind": "typed", "minimize": "x^2 + y^2", "subject_to": constraints}
    experiment = load({"lab": "duality", "problem": problem})
    marks = outcome_of(experiment).scene(experiment).panels["theta"][0].marks
    x, y = next(mark.points for mark in marks if getattr(mark, "color", "") == "feasible").T
    assert x + y == pytest.approx(2)
    assert (x.min(), x.max()) == pytest.approx((1, 1.5), abs=0.03)


@pytest.mark.thorough
def test_a_convex_problem_without_slaters_condition_may_have_a_gap():
    """Exercise 5.21 of Boyd and Vandenberghe, whose y > 0 is its domain."""
    problem = {"kind": "typed", "minimize": "e^-x", "subject_to": ["x^2/y <= 0, y > 0"]}
    summary = pltool.run({"lab": "duality", "problem": problem}).summary
    assert (summary["primal"]["value"], summary["dual"]["value"]) == pytest.approx((1, 0), abs=1e-6)
    assert len(summary["held"]["multipliers"]) == 1
    assert np.abs(summary["primal"]["point"]).max() < 5


@pytest.mark.parametrize(
    ("problem", "prices"),
    [
        (("abs(x)", "x >= 0"), [1]),
        (("abs(x)", "x <= 0"), [0]),
        (("max -abs(x)", "x = 0"), [-1]),
        (("max(x, 3x - 2)", "x <= 1", "-x <= -1"), [0, -1]),
        (("abs(x - 1) + 2abs(y) + 3abs(z)", "x + y + z = 1"), [1]),
        (("max(x, 0) + 2max(y, 0) + 5abs(x - y)", "x + y >= 0"), [1.5]),
    ],
)
def test_at_a_kink_the_price_is_still_that_of_a_rise(problem, prices):
    assert summary_of(*problem)["prices"] == close(prices, 1e-3)


@pytest.mark.parametrize(
    "problem", [("y", "x y >= 1", "x >= 0"), ("exp(-x)", "x >= 0"), ("y", "y >= exp(-x)")]
)
def test_an_infimum_that_no_point_attains_has_no_kkt_point(problem):
    found = findings_of(typed(*problem))
    assert found.primal.value == close(0)
    assert set(found.multipliers) == set(found.prices) == {None}
    assert np.abs(found.frame).max() < 1e3


@pytest.mark.parametrize("limit", [1.35, 0.01, 0, -2])
def test_the_minimizer_stays_in_view_from_no_price_to_the_best(limit):
    (low,), (high,) = findings_of(typed("(x - 5)^2", f"x <= {limit}")).frame
    assert low < limit < 5 < high < 20


def test_a_far_minimum_does_not_shrink_a_bounded_feasible_set_to_a_dot():
    frame = findings_of(typed("(x - 100)^2 + y^2", "x^2 + y^2 <= 1")).frame
    assert np.abs(frame).max() < 3


def test_a_line_of_optima_keeps_its_multiplier():
    summary = summary_of("exp(x - y)", "x - y >= 1")
    assert summary["message"].startswith("The minimum is 2.71828")
    assert summary["multipliers"] == close([np.e])


def test_a_pole_of_the_lagrangian_makes_the_dual_infinite():
    summary = summary_of("1/(x - y)", "0 <= x <= 1", "2 <= y <= 3")
    assert (summary["primal"]["value"], summary["dual"]["value"]) == (close(-1), None)


@pytest.mark.parametrize(
    "problem",
    [("x^3", "x >= 1"), ("max x^2 y", "x^2 + y^2 = 3"), ("max x y z", "x^2 + y^2 + z^2 <= 3")],
)
def test_a_cubic_outgrows_any_price_on_a_lower_degree(problem):
    summary = summary_of(*problem)
    assert (summary["dual"]["value"], summary["dual"]["proved"]) == (None, True)
    assert "for all multipliers" in summary["message"]


@pytest.mark.parametrize(
    ("problem", "dual"),
    [
        # q(λ) = −27/(256λ³) − λ, which is greatest at λ = 3/4.
        (("x^3", "x^4 <= 1"), -1),
        # L is unbounded for every λ but −1, though the constraint is negative where f falls.
        (("x^3 + y^2", "x^3 = 8"), 8),
    ],
)
def test_a_constraint_that_keeps_up_leaves_the_dual_finite(problem, dual):
    assert summary_of(*problem)["dual"]["value"] == close(dual)
    with np.errstate(all="ignore"):
        assert not outgrows_the_constraints(outcome_of(load(typed(*problem))).function)


def test_searches_that_all_run_off_do_not_make_a_problem_infeasible():
    """(−cosh s, −sinh s) is feasible, with the value −eˢ."""
    assert summary_of("x + y", "x^2 - y^2 = 1")["status"] == "unbounded"


def test_with_nothing_to_price_the_dual_is_the_problem():
    assert summary_of("atan(1/x)")["dual"]["value"] == close(-np.pi / 2)


@pytest.mark.parametrize(
    ("problem", "point", "multipliers"),
    [
        (("-2x + y", "(1 - x)^3 - y >= 0", "y + x^2/4 - 1 >= 0"), [0, 1], [2 / 3, 5 / 3]),
        (("x + 4y", "sqrt(x y) >= 10"), [20, 5], [4]),
        (("x^3 - 3x", "x >= -3"), [1], [0]),
    ],
)
def test_a_kkt_point_that_is_not_optimal_is_shown(problem, point, multipliers):
    outcome = outcome_of(load(typed(*problem)))
    kkt = outcome.findings.others[0].kkt
    assert (list(kkt.point), list(kkt.multipliers)) == (
        close(point, 1e-5),
        close(multipliers, 1e-5),
    )
    assert "KKT points that are not optimal" in [note.title for note in outcome.notes()]


@pytest.mark.parametrize(
    ("problem", "ends"),
    [
        (("abs(x) + y", "x <= 0", "y >= 0"), [[0, 1], [1, 1]]),
        (("x", "x >= 1", "2x >= 1"), [[0, 0.5], [1, 0]]),
    ],
)
def test_a_dual_that_is_finite_only_on_a_segment_is_drawn_so(problem, ends):
    outline = findings_of(typed(*problem)).map.outline
    assert outline[[outline[:, 0].argmin(), outline[:, 0].argmax()]] == close(np.array(ends), 0.03)
