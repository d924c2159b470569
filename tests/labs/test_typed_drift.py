"""Tracking a formula that holds t, against closed forms and dense grids."""

import numpy as np
import pytest
import sympy

import pltool


def tracked(formula, **keys):
    objective = {"kind": "typed", "formula": formula}
    data = {"lab": "tracking", "objective": objective, "drift": {"kind": "typed"}, "rounds": 30}
    return pltool.run(data | keys)


def origins(summary):
    return [each["origin"] for each in (*summary["constants"].values(), summary["drift"])]


def test_a_sliding_parabola_has_its_hand_worked_constants():
    result = tracked("(x - sin(t/5))^2 + 2y^2")
    centres = np.sin(np.arange(1, 31) / 5)
    # The change is (c − c′)(c + c′ − 2x), which is largest at an end of [−3, 3].
    changes = np.r_[0, np.abs(np.diff(centres)) * (6 + np.abs(centres[1:] + centres[:-1]))]
    assert origins(result.summary) == ["proved"] * 3
    assert [each["value"] for each in result.summary["constants"].values()] == pytest.approx([2, 4])
    assert result.trace["minimizer_1"].to_numpy() == pytest.approx(centres, abs=1e-6)
    assert result.trace["drift_bound"].to_numpy() == pytest.approx(changes)
    budgets = np.ceil(2 * np.log(1 + 2 * changes[1:] / 1e-3))
    assert result.trace["budget"].tolist()[1:] == budgets.tolist()
    assert {check["verdict"] for check in result.summary["checks"]} == {"holds"}


@pytest.mark.parametrize("radius", [None, 2])
@pytest.mark.parametrize(
    "formula",
    [
        "(2 + sin(t))*(x - cos(t/3))^2 + y^2 + x*y/t",
        "exp(x/2 - t/50) + x^2 + (y - x/t)^2",
        "2*x^2 + 2*y^2 + sin(x + t/2)*cos(y - t/7)",
    ],
)
def test_what_is_proved_holds_on_a_dense_grid_and_is_close(formula, radius):
    domain = {"domain": {"kind": "ball", "radius": radius}} if radius else {}
    result = tracked(formula, rounds=12, **domain)
    x, y, _ = symbols = sympy.symbols("x y t")
    exact = sympy.sympify(formula)
    grid = np.stack(np.meshgrid(*[np.linspace(-3, 3, 91)] * 2)).reshape(2, -1)
    at = (*grid[:, np.hypot(*grid) <= (radius or 5)], np.arange(1.0, 13)[:, None])
    values, *entries = np.broadcast_arrays(
        *sympy.lambdify(symbols, [exact, *sympy.hessian(exact, (x, y))])(*at)
    )
    curvatures = np.linalg.eigvalsh(np.stack(entries, -1).reshape(-1, 2, 2))
    changes = np.abs(np.diff(values, axis=0)).max(axis=1)
    mu, beta = (each["value"] for each in result.summary["constants"].values())
    bounds = result.trace["drift_bound"].to_numpy()[1:]
    assert origins(result.summary) == ["proved"] * 3
    assert 0.9 * curvatures.min() <= mu <= curvatures.min()
    assert curvatures.max() <= beta <= 1.1 * curvatures.max()
    assert np.all((changes <= bounds) & (bounds <= 1.15 * changes))


def test_what_is_not_proved_is_called_estimated():
    summary = tracked("(x - (-1)^t)^2").summary
    assert origins(summary) == ["estimated"] * 3
    assert summary["checks"][0]["verdict"] == "not applicable"
    assert origins(tracked("(x - t/30)^2 + 3sin(x - t/30)^2").summary)[0] == "estimated"


@pytest.mark.parametrize("kinked", ["abs(x - t/40)", "sqrt((x - t/40)^2)", "((x - t/40)^2)^0.5"])
def test_no_beta_is_proved_across_a_kink(kinked):
    assert origins(tracked(f"x^2 + {kinked}", rounds=3).summary)[1] == "estimated"


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"drift": {"kind": "circle"}}, 'drift.kind = "typed"'),
        ({"objective": {"kind": "quadratic"}}, "needs a typed function"),
        ({"objective": {"kind": "typed", "formula": "tx", "parameters": {"t": 1}}}, "another name"),
        ({"scale_against": "drift"}, "the formula sets Cₜ"),
    ],
)
def test_refusals(keys, words):
    with pytest.raises(pltool.PltoolError, match=words):
        tracked("(x - t/30)^2", **keys)


def test_other_labs_do_not_know_t():
    with pytest.raises(pltool.PltoolError, match="t is not a known name"):
        pltool.run({"lab": "descent", "objective": {"kind": "typed", "formula": "x^2 + t"}})
