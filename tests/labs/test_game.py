"""The swap-regret player against the warm-started one, and the guarantee of their mixture."""

from itertools import product

import numpy as np
import pytest

from pltool._experiment import load
from pltool._labs import outcome_of
from tests.support import block, dense, run, verdicts

LENS = {"lab": "game", "start": [-1.7, 1.6], "lambda_player": {"step": 0.3}}
SHAPES = {"lab": "game", "rounds": 150, "problem": {"kind": "catalogue"}}


def wall(x, direction):
    return {"kind": "half_plane", "point": [x, 0], "normal": [direction, 0]}


def test_the_standard_lens_reaches_its_optimum_and_multipliers():
    result = run(LENS, "rounds=600", "epsilon=1e-8")
    assert block(result.trace, "theta")[-1] == pytest.approx([1, 0], abs=1e-3)
    assert result.summary["multipliers"] == pytest.approx([0.5, 1], abs=1e-2)
    for name in ("feasibility", "optimality", "swap regret", "drift", "accuracy", "calls"):
        assert verdicts(result)[name] == "holds"


@pytest.mark.parametrize("source", [LENS, "lens", "disc-and-wall"], ids=str)
def test_each_round_keeps_its_promises_on_a_dense_grid(source):
    experiment, trace = load(source, ["rounds=40"]), run(source, "rounds=40").trace
    problem = experiment.game.setup.problem
    weights, values = block(trace, "lambda"), block(trace, "g")
    losses = weights @ problem.functions.values(dense(problem.domain)).T
    assert values == pytest.approx(problem.functions.values(block(trace, "theta")))
    assert np.all(np.vecdot(weights, values) - losses.min(axis=1) <= experiment.epsilon)
    assert np.all(np.abs(np.diff(losses, axis=0)).max(axis=1) <= trace.drift[1:])
    assert np.all(trace.calls <= trace.budget)


@pytest.mark.parametrize("point", [(0.3, -1.7), (np.inf, 0), (np.nan, 1), (1e200, 0)], ids=str)
@np.errstate(all="ignore")
def test_the_lens_gives_one_point_what_it_gives_a_batch(point):
    functions, weights = load("lens").posed.functions, np.array([0.5, 0.2, 0.9])
    alone, batch = np.array(point), np.array([point, (0, 0)])
    slope = np.vecmat(weights, functions.linearized(batch)[1])[0]
    assert functions.values(alone) == pytest.approx(functions.values(batch)[0], nan_ok=True)
    assert functions.gradient(alone, weights) == pytest.approx(slope, nan_ok=True)


def test_the_spread_is_rounded_up_but_not_by_much():
    problem = load("lens").game.setup.problem
    values = problem.functions.values(dense(problem.domain, 401))
    widest, payoff = np.ptp(values, axis=1).max(), np.ptp(values * [0, 1, 1], axis=1).max()
    assert widest <= problem.spread.seen <= 1.01 * widest
    assert payoff <= problem.spread.payoff <= 1.01 * payoff


@pytest.mark.parametrize("cap", [0.01, 1.0, 12.0])
def test_a_drift_cap_sets_the_step_and_is_kept(cap):
    result = run("lens", f"lambda_player.drift={cap}", "rounds=50")
    assert result.summary["drift_cap"] == pytest.approx(cap)
    assert 0 < result.trace.drift.max() <= cap


def test_a_cap_that_no_step_can_reach_gets_a_notice():
    assert (
        "just under W" in run("lens", "lambda_player.drift=1e6", "rounds=5").summary["warnings"][0]
    )


def test_the_mixture_is_weighted_by_the_objectives_share():
    result = run("lens")
    share, values = result.trace.lambda_0 / result.trace.lambda_0.sum(), block(result.trace, "g")
    mixture = result.summary["solutions"]["mixture"]
    assert mixture["weights"] == pytest.approx(share.tolist())
    assert mixture["objective"] == pytest.approx(share @ values[:, 0])
    assert len(result.summary["solutions"]["shrunk"]["points"]) <= 3


def test_the_default_scene_is_worth_watching():
    trace = run("lens").trace
    weights, points = block(trace, "lambda"), block(trace, "theta")
    length = np.linalg.norm(np.diff(points, axis=0), axis=1).sum()
    assert np.abs(weights - weights[0]).sum(axis=1).max() > 1
    assert length > 1.15 * np.linalg.norm(points[-1] - points[0])
    assert trace.calls.nunique() > 10


def test_raising_beta_raises_the_budget_and_the_counted_calls():
    low, high = (run("lens", f"problem.beta={beta}").summary["calls"] for beta in (8, 20))
    assert high["budget"] > low["budget"]
    assert high["observed"] > low["observed"]


def test_an_enormous_lambda_step_stays_finite_and_breaks_no_bound():
    result = run(LENS, "lambda_player.step=1e6", "rounds=60")
    assert block(result.trace, "lambda").sum(axis=1) == pytest.approx(1)
    assert np.isfinite(result.trace.to_numpy()).all()
    assert "violated" not in verdicts(result).values()


@pytest.mark.parametrize("function", ["quadratic", "shoulder", "star", "ripple", "sine_valley"])
def test_no_catalogue_function_breaks_a_bound(function):
    result = run(SHAPES, f"problem.objective.kind={function}", "lambda_player.drift=3")
    assert verdicts(result)["accuracy"] == (
        "holds" if function == "quadratic" else "not applicable"
    )
    assert "violated" not in verdicts(result).values()


def test_an_overstated_mu_breaks_the_accuracy_claim():
    assert verdicts(run("lens", "given.mu=7"))["accuracy"] == "violated"


def test_contradictory_half_planes_are_infeasible():
    problem = {"kind": "catalogue", "shapes": [wall(-1, 1), wall(1, -1)]}
    summary = run({**SHAPES, "problem": problem}).summary
    assert summary["status"] == "infeasible"
    assert summary["solutions"]["shrunk"]["max_violation"] == pytest.approx(1, abs=1e-3)


def test_a_game_with_no_constraints_is_plain_descent():
    result = run(SHAPES, "problem.shapes=[]", "problem.objective.kind=shoulder")
    assert result.summary["solutions"]["last"]["objective"] <= 1e-3
    assert result.summary["multipliers"] == []
    assert verdicts(result)["accuracy"] == "holds"


def test_too_large_a_step_keeps_the_last_point_moving():
    recent = block(run("overshoot").trace, "theta")[-20:]
    assert np.ptp(recent, axis=0).max() > 0.3


@pytest.mark.parametrize(
    "domain",
    [
        {"kind": "box", "lower": [-1] * 20, "upper": [1] * 20},
        {"kind": "ball", "center": [0.5] * 20, "radius": 3},
    ],
    ids=["box", "ball"],
)
def test_the_range_of_linear_functions_in_many_variables_is_exact(domain):
    total = " + ".join(f"x{index}" for index in range(1, 21))
    experiment = {
        "lab": "game",
        "rounds": 10,
        "start": [1] * 20,
        "domain": domain,
        "problem": {"kind": "typed", "minimize": f"-({total})", "subject_to": [f"{total} <= 0"]},
        "lambda_player": {"kind": "swap_regret", "step": 0.5},
        "theta_player": {"kind": "gradient_step", "step": 50},
    }
    most = 20 if domain["kind"] == "box" else 10 + 3 * 20**0.5
    spread = load(experiment).game.setup.problem.spread
    assert (spread.payoff, spread.seen, spread.floors[0]) == pytest.approx((most, 2 * most, -most))
    assert verdicts(run(experiment))["swap regret"] == "holds"


def test_the_range_of_curved_functions_in_many_variables_covers_every_corner():
    typed = {"minimize": "(x1 + x2 + x3 + x4 + x5 + x6)^2", "subject_to": ["x1*x2 + x6^2 <= 4"]}
    box = {"kind": "box", "lower": [-1] * 6, "upper": [2] * 6}
    experiment = load({"lab": "game", "domain": box, "problem": {"kind": "typed", **typed}})
    problem = experiment.game.setup.problem
    values = problem.functions.values(np.array(list(product([-1, 0, 2], repeat=6)), float))
    assert problem.spread.seen >= np.ptp(values, axis=1).max()
    assert problem.spread.payoff >= np.abs(values[:, 1]).max()
    assert np.all(problem.spread.floors <= values.min(axis=0))


def scene_of(source, *settings):
    experiment = load(source, settings)
    return outcome_of(experiment).scene(experiment)


@pytest.mark.parametrize("name", ["lens", "bilinear", "infeasible", "hock-schittkowski-22"])
def test_the_caption_says_what_lambda_really_does_next(name):
    caption, moves = scene_of(name).caption, np.diff(block(run(name).trace, "lambda"), axis=0)
    said = [caption.templates[choice] for choice in caption.choice.rows]
    favoured = ["the objective", "g₁", "g₂"]
    for sentence, move in zip(said, moves, strict=False):
        assert ("at rest" in sentence) == (np.abs(move).max() <= 1e-9)
        assert all(move[i] > 0 for i in range(3) if f"towards {favoured[i]}" in sentence)
    assert any("towards" in sentence for sentence in said)


def test_no_arrow_points_downhill_from_a_free_minimum():
    marks = scene_of(SHAPES, "problem.objective.kind=sine_valley").panels["theta"][0].marks
    (arrow,) = (mark for mark in marks if getattr(mark, "label", "") == "−∇g₀")
    assert np.isfinite(arrow.head.rows[0]).all()
    assert np.isnan(arrow.head.rows[-1]).all()


def test_with_a_proxy_the_contours_are_of_what_theta_sees_and_the_region_is_the_true_one():
    def surfaces(name):
        marks = scene_of(name).panels["theta"][0].marks
        return [mark.surface.values for mark in marks if hasattr(mark, "surface")]

    (contours, region), (smooth, _) = surfaces("proxy-for-theta"), surfaces("proxy-for-both")
    assert contours == pytest.approx(smooth)
    assert len(np.unique(region[1])) == 4


def test_a_convex_problem_is_not_called_nonconvex_for_what_the_tolerance_buys():
    touching_discs = ["(x - 1)^2 + y^2 <= 1", "(x + 1)^2 + y^2 <= 1"]
    problem = {"kind": "typed", "minimize": "y", "subject_to": touching_discs}
    outcome = outcome_of(load({"lab": "game", "problem": problem}))
    assert outcome.details()["solutions"]["shrunk"]["objective"] < -1e-5  # the optimum is 0
    assert "not convex" not in outcome.notes()[-1].markdown


def test_a_run_that_is_closing_in_says_so_and_does_converge_with_more_rounds():
    message = run("lens").summary["message"]
    assert message.startswith("θ is closing in on the optimum")
    assert message.endswith("meets every constraint. Play more rounds.")
    assert block(run("lens", "rounds=700").trace, "theta")[-1] == pytest.approx([-0.8, 0.7])
    assert "closing in" not in run("overshoot").summary["message"]
