from itertools import islice, repeat

import numpy as np
import pytest

import pltool
from pltool._engine.core.oracle import Oracle
from pltool._engine.domains import Ball
from pltool._engine.methods import gradient_descent as claims
from pltool._engine.methods import nesterov
from pltool._engine.methods.nesterov import accelerate
from pltool._engine.methods.projected_descent import descend
from pltool._engine.objectives import Quadratic
from pltool._experiment import load
from pltool._labs import outcome_of
from tests.catalogue import (
    DOMAINS,
    OBJECTIVES,
    WHOLE_SPACE,
    name,
    reason,
    run,
    typed,
)
from tests.support import one_in, verdicts

METHODS = [claims.GradientDescent(), nesterov.Nesterov()]


def tightness(claim, **keys):
    """The largest share of its bound that a run uses after its start."""
    outcome = outcome_of(load({"lab": "descent", "domain": WHOLE_SPACE, **keys}))
    every = [each for run in (outcome.run, *outcome.rivals) for each in run.guarantees]
    (guarantee,) = (each for each in every if each.claim == claim)
    assert guarantee.check().verdict == "holds"
    return (guarantee.observed[1:] / guarantee.bound[1:]).max()


def quadratic(mu, beta=1.0):
    return {"kind": "quadratic", "mu": mu, "beta": beta}


@pytest.mark.parametrize("objective", one_in(2, OBJECTIVES), ids=name)
def test_no_bound_is_violated_on_any_function_and_domain(objective):
    for index, domain in enumerate(DOMAINS):
        # Both methods run and are judged, whichever is chosen.
        result = run(
            "descent", objective=objective, domain=domain, method=METHODS[index % 2], steps=40
        )
        assert result.summary["status"] == "completed", domain
        assert "violated" not in verdicts(result).values(), domain
        assert domain.contains(result.trace[["theta_1", "theta_2"]].to_numpy())


@pytest.mark.parametrize("method", METHODS, ids=name)
def test_a_method_finds_the_constrained_minimizer(method):
    result = run("descent", objective=quadratic(0.05, 5), domain=DOMAINS[-1], method=method)
    turns = np.linspace(0, 2 * np.pi, 200_001)
    rim = np.c_[2 + np.cos(turns), 1.5 + np.sin(turns)]
    last = result.trace.iloc[-1]
    assert [last.theta_1, last.theta_2] == pytest.approx(
        rim[(rim**2 @ [0.05, 5]).argmin()], abs=1e-4
    )
    assert list(result.trace.step) == list(range(101))


def test_nesterov_without_momentum_is_gradient_descent():
    project = Ball(center=(2, 1), radius=1).project
    arguments = Quadratic().gradient, project, np.array([2.5, 1.5]), 0.2
    plain, idle = descend(*arguments), accelerate(*arguments, repeat(0.0))
    assert np.array_equal(*([step[:4] for step in islice(each, 20)] for each in (plain, idle)))


def test_nesterov_follows_the_closed_form_on_the_slow_axis():
    trace = run(
        "descent", objective=quadratic(0.01), method={"kind": "nesterov"}, start=[1, 0]
    ).trace
    assert trace.theta_1.to_numpy() == pytest.approx((1 + trace.step / 10) * 0.9**trace.step)


def test_the_trace_has_each_step_before_its_projection():
    trace = run("descent", domain=DOMAINS[-1], start=[2.5, 2.0], steps=1).trace
    assert [trace.unprojected_1[1], trace.unprojected_2[1]] == pytest.approx([2.5 * 7 / 8, 0])


def test_bounds_are_as_tight_as_they_can_be():
    slow = {"objective": quadratic(0.01), "start": [1, 0]}
    assert tightness(claims.CONTRACTION, **slow) == pytest.approx(1)
    assert tightness(claims.PROGRESS, **slow) > 0.98
    assert tightness(claims.PL, **slow) == pytest.approx(0.99)
    assert tightness(claims.CONVEX, **slow) == pytest.approx(1 / (2 * np.e), rel=0.01)
    assert tightness(nesterov.STRONG, **slow) > 0.5
    rising = {"kind": "nesterov", "momentum": "rising"}
    assert tightness(nesterov.CONVEX, **slow, method=rising) > 0.15
    assert tightness(claims.STATIONARY, **slow) > 0.15
    assert (
        tightness(claims.POWER, objective={"kind": "power"}, domain={"kind": "ball"}, steps=2000)
        > 0.99
    )


@pytest.mark.parametrize(
    ("keys", "holding"),
    [
        ({"objective": {"kind": "shoulder"}}, {"progress", "smooth rate", "PL rate"}),
        ({"objective": {"kind": "double_well"}}, {"progress", "smooth rate"}),
        (
            {"objective": typed("x^4 + y^4"), "domain": {"kind": "box"}},
            {"progress", "smooth rate", "convex rate", "Nesterov convex rate"},
        ),
        ({"objective": typed("x^4 + y^4")}, set()),
        ({"objective": {"kind": "leaky_relu", "target": 1}}, set()),
        ({"method": {"kind": "gradient", "step": 0.3}}, set()),
    ],
)
def test_only_the_bounds_of_the_functions_class_hold(keys, holding):
    found = verdicts(run("descent", **{"method": {"kind": "gradient"}, **keys}))
    assert {name for name, verdict in found.items() if verdict == "holds"} == holding
    assert "violated" not in found.values()


@pytest.mark.parametrize(
    ("objective", "momentum"),
    [(quadratic(0.5), "auto"), (quadratic(0.5), "rising"), ({"kind": "power"}, "auto")],
)
def test_a_run_that_never_moves_violates_every_bound_that_applies(objective, momentum, monkeypatch):
    keys = {"objective": objective, "method": {"kind": "nesterov", "momentum": momentum}}
    holding = {key for key, held in verdicts(run("descent", **keys)).items() if held == "holds"}
    monkeypatch.setattr(Oracle, "counting", lambda self, gradient: np.zeros_like)
    broken = {key for key, held in verdicts(run("descent", **keys)).items() if held == "violated"}
    assert len(holding) >= 5
    assert broken == holding


@pytest.mark.parametrize(
    ("lab", "keys"), [("descent", {"method": {"step": 0.8}}), ("sgd", {"step": 0.8, "runs": 3})]
)
@pytest.mark.parametrize(
    ("formula", "words"), [("exp(x^2)", "too long"), ("-exp(x)", "no minimum")]
)
def test_an_overflow_close_to_the_start_is_divergence(lab, keys, formula, words):
    summary = run(lab, objective=typed(formula), start=[1.8], **keys).summary
    assert summary["status"] == ("unbounded" if formula == "-exp(x)" else "diverged")
    assert words in summary["message"]


def test_momentum_that_leaves_the_convex_part_has_no_guarantee():
    domain = {"kind": "box", "lower": [0.0], "upper": [30.0]}
    result = run(
        "descent",
        objective=typed("x + max(x - 29, 0)^2 + min(x, 0)^3"),
        domain=domain,
        start=[30.0],
    )
    assert verdicts(result)["convex rate"] == "holds"
    assert verdicts(result)["Nesterov convex rate"] == "not applicable"
    assert "outside the domain" in reason(result, "Nesterov convex rate")


def test_a_wrong_mu_breaks_the_rates_and_is_blamed():
    result = pltool.run("mu-too-good")
    assert verdicts(result)["convex rate"] == "holds"
    assert verdicts(result)["PL rate"] == verdicts(result)["strongly convex rate"] == "violated"
    assert "PL assumption fails" in reason(result, "PL rate")
    assert "strong convexity assumption fails" in reason(result, "Nesterov strongly convex rate")


def test_a_wrong_beta_breaks_progress_and_nothing_holds():
    result = run("descent", given={"beta": 2.5})
    assert verdicts(result)["progress"] == "violated"
    assert "smoothness assumption fails" in reason(result, "progress")
    assert "holds" not in verdicts(result).values()


@pytest.mark.parametrize("steps", [2, 20, 100, 5000])
@pytest.mark.parametrize("method", ["gradient", "nesterov"])
def test_a_step_past_two_over_beta_diverges(method, steps):
    keys = {"objective": typed("x^2 + y^2"), "domain": WHOLE_SPACE, "start": [1, 1], "steps": steps}
    result = run("descent", **keys, method={"kind": method, "step": 1.5})
    assert result.summary["status"] == "diverged"
    assert "exceeds 2/β = 1" in result.summary["message"]
    assert result.summary["constants"]["beta"]["origin"] == "proved"
    assert list(result.trace.theta_1[:3]) == [1, -2, 4]
    assert np.isfinite(result.trace[["theta_1", "theta_2", "gap"]].to_numpy()).all()


@pytest.mark.parametrize(
    ("step", "status"), [(0.49, "completed"), (0.5, "completed"), (0.501, "diverged")]
)
def test_divergence_begins_at_two_over_beta(step, status):
    assert run("descent", method={"kind": "gradient", "step": step}).summary["status"] == status


def test_a_bounded_domain_turns_divergence_into_a_warning():
    summary = run("descent", method={"kind": "gradient", "step": 1}, domain={"kind": "box"}).summary
    assert summary["status"] == "completed"
    assert "exceeds 2/β" in summary["warnings"][0]


@pytest.mark.parametrize("lab", ["descent", "sgd", "landscape"])
@pytest.mark.parametrize(
    ("formula", "start", "status", "words"),
    [
        ("log(x) + y^2", [1, 1], "undefined", "undefined at (−"),
        ("log(x) + y^2", [-1, 1], "undefined", "undefined at (−1, 1)"),
        ("x - y^2", [1, 1], "unbounded", "no minimum"),
    ],
)
def test_a_run_that_cannot_finish_says_why(lab, formula, start, status, words):
    keys = {"method": {"kind": "gradient"}} if lab == "descent" else {}
    result = run(lab, objective=typed(formula), domain=WHOLE_SPACE, start=start, steps=100, **keys)
    assert result.summary["status"] == status
    assert words in result.summary["message"]
    assert not any("rate" in name and held == "holds" for name, held in verdicts(result).items())


def test_a_start_outside_is_projected_with_a_notice():
    result = run("descent", domain={"kind": "ball", "radius": 1}, start=[3, 4])
    assert [result.trace.theta_1[0], result.trace.theta_2[0]] == pytest.approx([0.6, 0.8])
    assert "projected" in result.summary["warnings"][0]


def test_the_measured_slopes_are_the_lectures():
    rates = run("descent").summary["rates"]
    slopes = {(rate["class"], rate["method"], rate["against"]): rate["slope"] for rate in rates}
    logarithmic = [
        slopes.pop(("strongly convex", kind, "inverse_epsilon"))
        for kind in ("gradient", "nesterov")
    ]
    assert max(logarithmic) < 0.15
    assert slopes == pytest.approx(
        {key: 1 if "gradient" in key else 0.5 for key in slopes}, abs=0.06
    )
    assert len(slopes) == 6


def test_no_two_curves_of_rates_look_alike():
    experiment = load("step-then-project")
    for view in outcome_of(experiment).scene(experiment).panels["rates"]:
        assert len({(line.color, line.dash) for line in view.marks}) == len(view.marks) > 1
