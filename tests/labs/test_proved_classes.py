"""Functions whose classes sampling gets wrong."""

import pytest

import pltool

ROSENBROCK = " + ".join(f"100(x{i + 1} - x{i}^2)^2 + (1 - x{i})^2" for i in (1, 2, 3))


def landscape(formula, half_width=3, lab="landscape", **keys):
    experiment = {"lab": lab, "objective": {"kind": "typed", "formula": formula}, **keys}
    dimension = 4 if "x4" in formula else 1 + ("y" in formula) + ("z" in formula)
    box = {"kind": "box", "lower": [-half_width] * dimension, "upper": [half_width] * dimension}
    return pltool.run(
        experiment | {"domain": box if half_width else {"kind": "whole_space"}}
    ).summary


@pytest.mark.parametrize(
    ("formula", "half_width", "answers", "mu"),
    [
        ("x^10-x^2", 3, "nnn", 0),
        ("exp(x^2)-2x^2", 3, "nnn", 0),
        ("1000x^2-0.01y^2", 3, "nnn", 0),
        ("x^2+y^2-0.01abs(x-0.123)", 3, "nny", None),
        ("exp(x^2+y^2)", 3, "yyy", 2),
        ("1e5x^2+y^2", 3, "yyy", 2),
        ("x^4+0.0001x^2", 3, "yyy", 0.0002),
        ("(x^2-1)^2+y^2", 200, "nnn", 0),
        ("x^2+3sin(x)^2", 10_000, "nny", 0.17553),
        ("x^4+y^2+z^2", 3, "nyn", 0),
        (ROSENBROCK, 3, "nnn", 0),
        ("(x-1000)^4", 0, "nyn", 0),
        ("sqrt(1+x^2)", 0, "nyn", 0),
    ],
)
def test_strongly_convex_convex_and_pl(formula, half_width, answers, mu):
    summary = landscape(formula, half_width)
    found = [summary["classes"][index]["member"] for index in (0, 1, 3)]
    assert found == [letter == "y" for letter in answers]
    assert summary["constants"]["mu"]["origin"] == "proved"
    assert mu is None or summary["constants"]["mu"]["value"] == pytest.approx(mu, rel=1e-3)
    assert "violated" not in [check["verdict"] for check in summary["checks"]]


@pytest.mark.parametrize(
    ("formula", "minimum"),
    [(ROSENBROCK, 0), ("x^2+y^2+z^2-5exp(-50((x-1.1)^2+(y-1.2)^2+(z-1.3)^2))", -0.677321)],
)
def test_the_minimum_is_the_global_one(formula, minimum):
    summary = landscape(formula)
    assert summary["proof"]["result"] == "optimal"
    assert summary["minimum"] == pytest.approx(minimum, abs=1e-6)


@pytest.mark.parametrize("lab", ["landscape", "descent", "sgd"])
def test_a_function_that_falls_only_far_away_is_unbounded(lab):
    summary = landscape("x^2-0.001x^3", 0, lab)
    assert (summary["status"], "along θ = (s)" in summary["message"]) == ("unbounded", True)


def test_what_is_undecided_is_never_worded_as_yes_or_no():
    summary = landscape("(y - sin(x))^2")
    pl = summary["classes"][3]
    assert (pl["member"], summary["constants"]["mu"]["origin"]) == (None, "estimated")
    assert "Undecided: star-convex, PL" in summary["message"]
