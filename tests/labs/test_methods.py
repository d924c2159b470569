"""Each method's rule against steps worked by hand, and each bound where it holds and does not."""

from typing import get_args

import numpy as np
import pytest
from scipy.optimize import minimize

import pltool
from pltool import PltoolError
from pltool._engine.core.oracle import Oracle
from pltool._engine.methods.choices import AnyMethod
from pltool._engine.methods.heavy_ball import rate
from pltool._engine.objectives import base
from pltool._experiment import load
from pltool._experiment.schema import dump
from pltool._labs import outcome_of
from tests.any_experiment.promises import examine
from tests.catalogue import DOMAINS, OBJECTIVES, WHOLE_SPACE, name, scattered, typed
from tests.support import block, one_in, verdicts

KINDS = [cls.kind for cls in get_args(AnyMethod)]
SIMPLEX, BOX = {"kind": "simplex"}, {"kind": "box", "lower": [-1, -1], "upper": [1, 1]}
EXPONENTIALS = "exp(x + 3y - 0.1) + exp(x - 3y - 0.1) + exp(-x - 0.1)"
PURE = {"kind": "newton", "damped": False}
LN2 = float(np.log(2))


def experiment(formula, method, start, steps=30, **keys):
    method = {"kind": method} if isinstance(method, str) else method
    keys |= {"method": method, "start": start, "steps": steps}
    return {"lab": "descent", "objective": typed(formula), **keys}


def run(*arguments, **keys):
    return pltool.run(experiment(*arguments, **keys))


@pytest.mark.parametrize(
    ("formula", "method", "keys", "path"),
    [
        # η = 1, ½ and ¼ fail, and ⅛ passes. Then ¼ fails, and ⅛ passes.
        ("3x^2", "backtracking", {}, [[1], [1 / 4], [1 / 16]]),
        # η = 1 passes, and then η = 2.
        ("x^2/8", "backtracking", {}, [[1], [3 / 4], [3 / 8]]),
        ("x^2", {"kind": "heavy_ball", "step": 0.1, "momentum": 0.5}, {}, [[1], [0.8], [0.54]]),
        (
            "x^2 + y^2",
            {"kind": "heavy_ball", "step": 1.5, "momentum": 0.5},
            {"domain": BOX},
            [[1, 0], [-1, 0], [1, 0]],
        ),
        ("sqrt(1 + x^2)", PURE, {}, [[0.5], [-(0.5**3)], [0.5**9]]),
        ("x^4 + y^2", PURE, {}, [[3, 1], [2, 0], [4 / 3, 0]]),
        ("x - log(x)", PURE, {}, [[0.5], [0.75], [0.9375]]),
        # The full step is −10. Its half lands at −3, which is higher, and its quarter passes.
        ("sqrt(1 + x^2)", "newton", {}, [[2], [-0.5], [0.125]]),
        (
            "abs(x) + 2 abs(y)",
            {"kind": "subgradient", "step": 0.4, "schedule": "constant"},
            {},
            [[1, 0.5], [0.6, -0.3], [0.2, 0.5]],
        ),
        ("abs(x)", {"kind": "subgradient", "step": 1}, {}, [[3], [2], [2 - 0.5**0.5]]),
        (
            "((x - 3)^2 + (y - 0.5)^2)/2",
            {"kind": "gradient", "step": 0.5},
            {"l1": 1},
            [[1, 1], [1.5, 0.25], [1.75, 0]],
        ),
        ("((x - 3)^2 + (y + 1.5)^2)/2", {"step": 1}, {"l1": 1, "domain": BOX}, [[0, 0], [1, -0.5]]),
        # κ = 4 in the step, so the momentum is ⅓, and the second step leaves from 2/3.
        ("(x - 3)^2/2", {"kind": "nesterov", "step": 0.25}, {"l1": 1}, [[0], [0.5], [1]]),
        (
            "(x - 0.5)^2 + (y - 0.4)^2 + z^2",
            "frank_wolfe",
            {"domain": SIMPLEX},
            [[0, 0, 1], [1, 0, 0], [1 / 3, 2 / 3, 0], [2 / 3, 1 / 3, 0]],
        ),
        (
            "y + 2z",
            {"kind": "mirror", "step": LN2},
            {"domain": SIMPLEX},
            [[1 / 3] * 3, [4 / 7, 2 / 7, 1 / 7], [16 / 21, 4 / 21, 1 / 21]],
        ),
    ],
)
def test_steps_worked_by_hand(formula, method, keys, path):
    trace = run(formula, method, path[0], len(path) - 1, **keys).trace
    assert block(trace, "theta") == pytest.approx(np.array(path), abs=1e-12)


def test_the_oracle_counts_every_trial_and_hessian():
    assert list(run("3x^2", "backtracking", [1], 2).trace.value_calls) == [0, 5, 2]
    summary = run("x^2 + y^2", PURE, [1, 1], 3).summary
    assert summary["calls"] == {"observed": 3, "value": 0, "hessian": 3}
    assert summary["method"]["arrival"] == {"step": 1, "cost": 3}


def share_used(claim, *arguments, **keys):
    """The largest share of its bound that a run uses after its start."""
    guarantees = outcome_of(load(experiment(*arguments, **keys))).run.guarantees
    (rule,) = (each for each in guarantees if each.claim.name == claim)
    assert rule.check().verdict == "holds"
    judged = rule.bound[1:] > 1e3 * rule.rounding
    return (rule.observed[1:][judged] / rule.bound[1:][judged]).max()


@pytest.mark.parametrize(
    ("claim", "arguments", "keys", "least"),
    [
        ("backtracking convex rate", ("abs(x)", "backtracking", [2], 1), {}, 0.49),
        ("backtracking PL rate", ("(0.01x^2 + y^2)/2", "backtracking", [1, 0]), {}, 0.98),
        ("heavy-ball rate", ("(0.01x^2 + y^2)/2", "heavy_ball", [0, 1]), {}, 0.999),
        ("heavy-ball gap", ("(0.01x^2 + y^2)/2", "heavy_ball", [0, 1]), {}, 0.999),
        ("Newton's quadratic convergence", ("exp(x) - x", PURE, [0.5]), {}, 0.98),
        (
            "subgradient rate",
            ("abs(x)", {"kind": "subgradient", "step": 2, "schedule": "constant"}, [1], 200),
            {},
            0.99,
        ),
        (
            "Frank–Wolfe rate",
            ("x^2", "frank_wolfe", [1]),
            {"domain": {"kind": "l1_ball", "center": [0], "radius": 1}},
            0.18,
        ),
        (
            "mirror descent rate",
            ("y", {"kind": "mirror", "step": 0.01}, [0.5, 0.5], 400),
            {"domain": SIMPLEX},
            0.94,
        ),
    ],
)
def test_a_bound_holds_and_is_nearly_tight(claim, arguments, keys, least):
    assert least < share_used(claim, *arguments, **keys) <= 1 + 1e-6


def test_frank_wolfes_gap_is_exact_on_a_linear_function():
    rule = outcome_of(
        load(experiment("x + 2y", "frank_wolfe", [1, 0.5], domain=BOX))
    ).run.guarantees[0]
    assert rule.observed[0] == rule.bound[0] == pytest.approx(5)


def test_frank_wolfes_gap_is_judged_in_a_run_of_one_step():
    summary = pltool.run({"lab": "descent", "method": {"kind": "frank_wolfe"}, "steps": 1}).summary
    assert summary["message"].startswith("After 1 step the gap")
    first = summary["checks"][0]
    assert (first["name"], first["verdict"]) == ("Frank–Wolfe gap", "holds")


@pytest.mark.parametrize(
    ("claim", "formula", "method", "start", "keys"),
    [
        ("backtracking convex rate", "x^2 + 3 sin(x)^2", "backtracking", [3], {}),
        ("backtracking PL rate", "x^4", "backtracking", [3], {}),
        ("heavy-ball rate", "x^2 + log(cosh(x))", "heavy_ball", [3], {}),
        ("heavy-ball rate", "x^2 + 9y^2", "heavy_ball", [1, 1], {"domain": BOX}),
        ("heavy-ball gap", "x^2", {"kind": "heavy_ball", "momentum": 1}, [3], {}),
        ("Newton on a quadratic", "x^2 - y^2", PURE, [1, 1], {}),
        ("Newton's quadratic convergence", "x^4", PURE, [1], {}),
        ("Newton's quadratic convergence", "sqrt(1 + x^2)", PURE, [1.1], {}),
        ("subgradient rate", "abs(x^2 - 1)", "subgradient", [3], {}),
        ("Frank–Wolfe gap", "x y", "frank_wolfe", [1, 0.5], {"domain": BOX}),
        ("Frank–Wolfe rate", "abs(x - 0.1) + y^2", "frank_wolfe", [1, 1], {"domain": BOX}),
        ("mirror descent rate", "-x^2 - y^2", "mirror", [0.4, 0.6], {"domain": SIMPLEX}),
        ("PL rate", "(x + y - 3)^2", "gradient", [1, 0], {"l1": 1}),
    ],
)
def test_a_bound_is_not_claimed_without_its_assumptions(claim, formula, method, start, keys):
    assert verdicts(run(formula, method, start, **keys))[claim] == "not applicable"


@pytest.mark.parametrize(
    ("formula", "method", "keys"),
    [
        ("x^2 + 4y^2", "backtracking", {}),
        ("x^2 + 4y^2", "heavy_ball", {}),
        ("x^2 + 4y^2", "newton", {}),
        ("exp(x) - x + y^2", "newton", {}),
        ("abs(x) + abs(y)", "subgradient", {}),
        ("x^2 + 4y^2", "frank_wolfe", {"domain": BOX}),
        ("x^2 + 4y^2", "mirror", {"domain": SIMPLEX}),
    ],
)
def test_a_method_that_is_told_no_slope_violates_its_bounds(formula, method, keys, monkeypatch):
    def own_verdicts():
        made = experiment(formula, method, [0.3, 0.7], 200, **keys)
        return {each.check().verdict for each in outcome_of(load(made)).run.guarantees}

    assert own_verdicts() == {"holds"}
    monkeypatch.setattr(Oracle, "counting", lambda self, gradient: np.zeros_like)
    assert own_verdicts() == {"violated"}


@pytest.mark.parametrize("objective", one_in(5, OBJECTIVES), ids=name)
@pytest.mark.parametrize("kind", KINDS[2:])
def test_every_method_keeps_every_promise_on_each_function_and_domain(kind, objective):
    endings = set()
    for domain in DOMAINS:
        keys = {"objective": dump(objective), "domain": dump(domain), "steps": 15}
        endings.add(examine({"lab": "descent", "method": {"kind": kind}, **keys}))
    has_kink = kind == "newton" and objective.kind == "leaky_relu"
    assert endings - {"refused"} == {"completed"} or (has_kink and endings == {"refused"})


@pytest.mark.parametrize("domain", [each for each in DOMAINS if each.bounds(2)], ids=name)
def test_a_bounded_domain_knows_its_lowest_points_and_its_diameter(domain):
    points = scattered(domain, 300)
    for slope in np.random.default_rng(0).normal(size=(20, 2)):
        lowest = domain.lowest_point(slope)
        assert domain.contains(lowest)
        assert lowest @ slope <= (points @ slope).min() + 1e-12
    widest = np.linalg.norm(points[:, None] - points, axis=-1).max()
    assert 0.97 * domain.diameter(2) < widest <= domain.diameter(2) + 1e-12


@pytest.mark.parametrize(
    ("formula", "method", "keys", "words"),
    [
        ("x^2 + y^2", "newton", {"domain": BOX}, "method: Newton's method needs the whole space"),
        ("abs(x) + y^2", "newton", {}, "has a kink"),
        ("x^2 + y^2", "frank_wolfe", {"domain": WHOLE_SPACE}, "needs a bounded domain"),
        ("x^2 + y^2", "mirror", {"domain": BOX}, "Choose the simplex"),
        ("x^2 + y^2", "mirror", {"domain": SIMPLEX}, "a 0 would stay 0"),
        ("x^2 + y^2", "heavy_ball", {"l1": 1}, "no step for the kinks"),
        ("x^2 + y^2", "gradient", {"l1": 1, "domain": {"kind": "polygon"}}, "l1: its proximal"),
        ("abs(x) + y^2", "gradient", {"rivals": [{"kind": "nesterov"}, PURE]}, "rivals.1: Newton"),
        ("x^2 + y^2", "gradient", {"rivals": [{"kind": "nesterov"}] * 4}, "the limit is 3"),
    ],
)
def test_a_method_that_does_not_suit_is_refused_with_the_reason(formula, method, keys, words):
    with pytest.raises(PltoolError, match=words):
        run(formula, method, [1, 0], **keys)


@pytest.mark.parametrize("kind", KINDS)
def test_a_method_alone_gets_a_domain_that_suits_it(kind):
    keys = {"objective": {"kind": "rosenbrock"}, "method": {"kind": kind}}
    assert pltool.run({"lab": "descent", **keys}).summary["status"] == "completed"


@pytest.mark.parametrize(
    ("formula", "keys", "kind"),
    [
        (EXPONENTIALS, {}, "backtracking"),
        (EXPONENTIALS, {"domain": {"kind": "box"}}, "backtracking"),
        ("x^4 + y^2", {}, "backtracking"),
        ("1e-9 (x^4 + y^2)", {}, "backtracking"),
        ("x - log(x)", {}, "backtracking"),
        ("abs(x - 40) + 2 abs(y)", {}, "subgradient"),
        ("x^2 + 3y^2", {}, "gradient"),
    ],
)
def test_a_formula_with_no_method_named_gets_one_that_moves(formula, keys, kind):
    keys = {"lab": "descent", "objective": typed(formula), **keys}
    assert load(keys).method.kind == kind
    gaps = pltool.run(keys).trace.gap
    assert gaps.min() < 1e-2 * gaps[0]


@pytest.mark.parametrize("method", [{"step": 0.001}, {"step": 0.5}, {}, {"kind": "heavy_ball"}])
def test_with_no_beta_nothing_speaks_of_a_step_of_one_over_beta(method):
    made = load(experiment("x^4 + y^2", method, [1.8, 1.6]))
    outcome = outcome_of(made)
    with np.errstate(all="ignore"):
        marks = outcome.scene(made).panels["size"][0].marks
        notes = [note.markdown for note in outcome.notes()]
    labels = [mark.label for mark in marks]
    assert "/β" not in " ".join([outcome.report.message, *outcome.report.warnings, *notes, *labels])


@pytest.mark.parametrize("domain", [WHOLE_SPACE, BOX, {"kind": "ball", "radius": 0.8}])
def test_the_lassos_minimum_is_scipys(domain):
    def total(parts):
        x, y = parts[:2] - parts[2:]
        return (x + 0.9 * y - 2) ** 2 + 0.1 * (y - 3) ** 2 + 0.5 * parts.sum()

    def room(parts):
        point = parts[:2] - parts[2:]
        limits = {"box": 1 - point**2, "ball": 0.64 - point @ point, "whole_space": 1.0}
        return limits[domain["kind"]]

    inside = {"type": "ineq", "fun": room}
    best = minimize(total, np.zeros(4), bounds=[(0, None)] * 4, constraints=inside, tol=1e-13)
    formula = "(x + 0.9y - 2)^2 + 0.1(y - 3)^2"
    result = run(formula, "nesterov", [0.5, -0.5], 300, l1=0.5, domain=domain)
    assert result.summary["minimum"] == pytest.approx(best.fun, abs=1e-8)
    assert result.trace.value.iloc[-1] == pytest.approx(best.fun, abs=1e-8)
    assert "violated" not in verdicts(result).values()


def test_the_maps_rate_is_the_iterations_spectral_radius():
    for size, momentum in np.random.default_rng(0).uniform(size=(50, 2)):
        matrices = [[[1 + momentum - size * each, -momentum], [1, 0]] for each in (0.2, 1, 5)]
        assert rate(size, momentum, 0.2, 5) == pytest.approx(
            np.abs(np.linalg.eigvals(matrices)).max()
        )


def test_heavy_ball_diverges_past_the_edge_of_its_map():
    def status(step):
        method = {"kind": "heavy_ball", "step": step, "momentum": 0.5}
        return run("x^2", method, [1], 100).summary["status"]

    assert (status(1.49), status(1.51)) == ("completed", "diverged")


def test_the_first_to_arrive_need_not_be_the_cheapest():
    rivals = [{"kind": "gradient", "step": 0.125}, {"kind": "gradient", "step": 0.001}]
    summary = run("3x^2", "backtracking", [1], rivals=rivals, epsilon=0.02).summary
    names = ["backtracking", "gradient descent (η = 0.125)"]
    assert summary["race"] == {"epsilon": 0.02, "first": names, "cheapest": names[1:]}
    assert summary["method"]["arrival"] == {"step": 2, "cost": 9}
    assert [each["arrival"] for each in summary["rivals"]] == [{"step": 2, "cost": 2}, None]
    assert "in step 2, for 9 and 2 calls" in summary["message"]
    assert len({check["name"] for check in summary["checks"]}) == len(summary["checks"])


def test_heavy_ball_cycles_through_the_published_points():
    result = pltool.run("heavy-ball-cycles")
    assert sorted(result.trace.theta_1[-3:]) == pytest.approx([-1.8024, 0.6465, 2.1159], abs=1e-3)
    assert "cycles" in result.summary["message"]


def test_pure_newton_flies_off_and_finds_saddles():
    flown, saddle = pltool.run("newton-flies-off"), pltool.run("newton-finds-a-saddle")
    assert (flown.summary["status"], flown.summary["rivals"][0]["status"]) == (
        "diverged",
        "completed",
    )
    assert run("sqrt(1 + x^2)", PURE, [1.1], 100).summary["status"] == "diverged"
    assert "the saddle (0, 0)" in saddle.summary["message"]
    assert run("(x^2 - 1)^2/4 + y^2/2", "newton", [0.4, 1.6]).trace.gap.iloc[-1] < 1e-20


def test_a_constant_subgradient_step_stalls_and_may_raise_f():
    trace = pltool.run("subgradient-stalls").trace
    assert trace.gap.diff().max() > 0.1
    assert trace.gap[60:].min() > 10 * trace.other_method_gap.min()


def test_the_lasso_has_exact_zeros_that_the_subgradient_method_misses():
    summary = pltool.run("lasso-zeros").summary
    proximal, accelerated, subgradient = (
        each["point"][1] for each in (summary["method"], *summary["rivals"])
    )
    assert proximal == accelerated == summary["minimizer"][1] == 0 != subgradient


def test_frank_wolfe_zigzags_towards_a_face_and_never_lands_on_it():
    result = pltool.run("frank-wolfe-zigzags")
    turns = np.diff(np.sign(np.diff(result.trace.theta_1))) != 0
    assert turns.mean() > 0.8
    assert result.summary["minimizer"][2] < 1e-9 < result.trace.theta_3.min()


@pytest.mark.parametrize(
    ("preset", "panel", "label"),
    [
        ("halve-the-step", "theta", "rejected"),
        ("halve-the-step", "idea", "rejected"),
        ("newton-squares", "theta", "model"),
        ("newton-flies-off", "theta", "model"),
        ("subgradient-stalls", "theta", "subgradients"),
        ("subgradient-stalls", "idea", "subgradients"),
        ("frank-wolfe-zigzags", "theta", "s"),
        ("frank-wolfe-zigzags", "idea", "tangent"),
    ],
)
def test_a_method_draws_its_idea_afresh_at_each_step(preset, panel, label):
    made = load(preset)
    with np.errstate(all="ignore"):
        marks = outcome_of(made).scene(made).panels[panel][0].marks
    (mark,) = (each for each in marks if getattr(each, "label", "") == label)
    rows = (mark.at if hasattr(mark, "at") else mark.points).rows
    assert len(rows) == made.steps + 1
    assert np.isfinite(rows).sum() > 2


def test_mirror_descents_usual_step_is_not_set_by_a_corner_that_it_never_nears():
    objective = {"kind": "typed", "formula": "-ln(x + 2y + 0.5z) - ln(2x + 0.3y + z)"}
    keys = {"objective": objective, "method": {"kind": "mirror"}, "steps": 30}
    gaps = pltool.run({"lab": "descent", **keys}).trace["gap"]
    assert gaps.is_monotonic_decreasing
    assert gaps.iloc[-1] < gaps[0] / 10


ENTROPY = "x log(x) + y log(y) + z log(z) + x + 2y"


@pytest.mark.parametrize(
    ("formula", "method", "start", "keys", "check", "verdict"),
    [
        (ENTROPY, "mirror", [1 / 3] * 3, {"domain": SIMPLEX}, "mirror descent rate", "holds"),
        ("x - log(x) + y^2", "backtracking", [3, 1], {}, "backtracking convex rate", "holds"),
        ("x - log(x) + abs(y)", "subgradient", [3, 1], {}, "subgradient rate", "holds"),
        # Convex on each side of its pole, and not across it.
        ("1/x^2 + x^2", "backtracking", [3], {}, "backtracking convex rate", "not applicable"),
    ],
)
def test_a_bound_with_no_beta_needs_convexity_only_where_there_are_values(
    formula, method, start, keys, check, verdict
):
    checks = run(formula, method, start, **keys).summary["checks"]
    assert next(each["verdict"] for each in checks if each["name"] == check) == verdict


def test_the_triangle_has_no_holes_along_its_sides():
    settings = load(experiment(ENTROPY, "mirror", [1 / 3] * 3, domain=SIMPLEX))
    with np.errstate(all="ignore"):
        field = outcome_of(settings).scene(settings).panels["theta"][0].marks[0]
    assert np.isfinite(field.surface.values).all()


def test_another_method_on_the_same_function_estimates_no_constant_again(monkeypatch):
    estimates, estimate = [], base.estimate_pl
    monkeypatch.setattr(base, "estimate_pl", lambda *given: estimates.append(1) or estimate(*given))

    def beta(steepness, method):
        objective = {"kind": "rosenbrock", "steepness": steepness}
        run = pltool.run({"lab": "descent", "objective": objective, "method": {"kind": method}})
        return run.summary["constants"]["beta"]["value"]

    assert beta(1.234, "gradient") == beta(1.234, "backtracking")
    assert len(estimates) == 1
    assert beta(2.345, "gradient") > 1.8 * beta(1.234, "gradient")
    assert len(estimates) == 2
