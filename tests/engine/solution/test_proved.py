"""Typed problems that sampling gets wrong."""

import pytest

import pltool
from tests.games import player, summary, typed


@pytest.mark.parametrize(
    ("objective", "constraints", "optimum"),
    [
        ("6x^2-x^3", ["0<=x<=10"], -400),
        ("x^2(x-10)^2-x", ["-1<=x<=12"], -10.0025),
        ("x^2", ["x^3-30x^2>=1", "0<=x<=40"], 900.0667),
        ("max x^3-6x^2", ["0<=x<=10"], 400),
    ],
)
def test_the_reference_is_the_global_optimum(objective, constraints, optimum):
    found = summary(objective, constraints)
    proof, value = found["proof"], found["reference"]["objective"]
    assert (proof["result"], value) == ("optimal", pytest.approx(optimum, abs=1e-4))
    assert proof["lower" if "max" in objective else "upper"] == value
    assert 0 <= proof["upper"] - proof["lower"] <= 1e-6 * abs(value)


def test_a_local_optimum_is_shown_beside_the_global_one_and_never_called_it():
    stay = player("quasi_newton", restart=False)
    message = summary("6x^2-x^3", ["0<=x<=10"], theta=stay)["message"]
    assert message.startswith("θ has converged to 0, at (0), which is at best a local solution.")
    assert "The global minimum is −400, at (10)" in message


def test_a_tiny_feasible_set_is_not_called_infeasible():
    ball = ["exp(-(x-31)^2-(y-37)^2-(z-22)^2)>=0.5"]
    found = summary("x + y + z", ball, 50, start=[0, 0, 0], rounds=20)
    assert (found["status"], found["proof"]["result"]) == ("completed", "optimal")


@pytest.mark.parametrize("lab", ["game", "race"])
@pytest.mark.parametrize(
    ("objective", "constraints", "status"),
    [
        ("-x-y", ["x>=0", "x<=-2"], "infeasible"),
        ("x+y", ["x y>=4", "0<=x<=1", "0<=y<=1"], "infeasible"),
        ("-x", ["y>=x^2"], "unbounded"),
        ("y", ["y=log(x)"], "unbounded"),
    ],
)
def test_no_optimum_is_named_where_there_is_none(objective, constraints, status, lab):
    found = pltool.run({"lab": lab, "problem": typed(objective, constraints)["problem"]}).summary
    assert (found["status"], found["proof"]["result"], found["proof"]["upper"]) == (
        status,
        status,
        None,
    )


@pytest.mark.parametrize(
    ("objective", "constraints", "optimum", "cause"),
    [
        ("x^2+y^2", ["(x-2)^3=y^2"], 4, "is 0 there"),
        ("x^2+y^2", ["(x-1)^2+(y-1)^2<=1", "(x-1)^2+(y+1)^2<=1"], 1, "linearly dependent"),
        ("(x-2)^2+y^2", ["(1-x)^3>=y", "y>=0"], 1, "linearly dependent"),
    ],
)
def test_multipliers_that_do_not_exist_are_not_reported(objective, constraints, optimum, cause):
    found = summary(objective, constraints)
    assert found["multipliers"] == [None] * len(constraints)
    assert (found["reference"]["objective"], cause in found["message"]) == (optimum, True)


def test_degenerate_constraints_may_still_have_multipliers():
    found = summary("x + y", ["x >= 0", "y >= 0", "x + y >= 0", "x = y"])
    assert None not in found["multipliers"]


def test_an_infimum_is_not_called_a_minimum():
    assert "nears 0 as θ moves ever farther out" in summary("1/x", ["x >= 1"])["message"]


def test_an_undecided_problem_says_what_would_help():
    found = summary("sin(x y)/(1 + 1/(1 + x^2)) + cos(x + y^2)", rounds=30)
    assert found["proof"]["result"] == "unknown"
    assert "undecided" in found["message"]
    assert "bounded domain would help" in found["message"]


@pytest.mark.parametrize("lab", ["game", "race", "duality"])
@pytest.mark.parametrize(
    ("objective", "constraints", "said"),
    [
        ("max atan(x)", ["x >= 0"], "The supremum is 1.5708, and no point is proved to attain it."),
        ("x - 5step(x)", ["-1 <= x <= 3"], "The infimum is −5, and no point is proved"),
    ],
)
def test_no_lab_names_a_minimizer_that_may_not_exist(objective, constraints, said, lab):
    problem = typed(objective, constraints)["problem"]
    assert said in pltool.run({"lab": lab, "problem": problem}).summary["message"]


@pytest.mark.parametrize(
    ("objective", "constraints", "said"),
    [
        ("sqrt(x)", ["x <= -1"], "no point is feasible where the formulas are defined"),
        ("1/(3x - 1)", ["0 <= x <= 1"], "1/3) as s grows. Add a constraint that keeps θ away"),
        ("max x y", ["x + y = 1e-6"], "The maximum is 2.5×10⁻¹³"),
        ("x", ["(x^2 - 2)^2 <= 0", "x >= 0"], "No point is proved to be exactly feasible"),
        ("2/sin(x) + 3/cos(x)", ["0 <= x <= pi/2"], "away from where the formula is undefined"),
    ],
)
def test_the_message_names_the_cause(objective, constraints, said):
    assert said in summary(objective, constraints)["message"]


@pytest.mark.parametrize("hyperbola", [["x^2 - y^2 = 1"], ["x^2 - y^2 <= 1", "x^2 - y^2 >= 1"]])
def test_multipliers_that_cancel_each_other_do_not_make_a_runaway_converge(hyperbola):
    found = summary("x", hyperbola)
    assert found["status"] == "unbounded"
    assert found["message"].startswith("θ has reached")
    assert "along θ = (−s, (s² − 1)^0.5)" in found["message"]
