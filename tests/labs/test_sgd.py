import tracemalloc
from itertools import combinations, product

import numpy as np
import pytest

import pltool
from pltool._engine.domains import Ball, Simplex
from pltool._engine.objectives import Quadratic
from pltool._engine.objectives.finite_sums import LeastSquares, Logistic
from pltool._engine.objectives.leaky import Leaky
from pltool._engine.sgd import runs as sgd_runs
from pltool._engine.sgd import samplers
from pltool._engine.sgd.samplers import GaussianNoise, Minibatch, streams_of
from pltool._experiment import load
from pltool._experiment.schema import dump
from pltool._labs import outcome_of
from pltool._pages.lab_state import LabState
from tests.catalogue import (
    DOMAINS,
    OBJECTIVES,
    WHOLE_SPACE,
    name,
    reason,
    run,
    scattered,
    typed,
)
from tests.support import one_in, verdicts

CLAIMS = {
    "constant": "PL rate",
    "inverse_sqrt": "smooth rate",
    "diameter": "convex rate",
    "inverse": "strongly convex rate",
}
BALL = {"kind": "ball"}


# The schedules whose assumptions each function meets, on the whole space or on the ball.
PROMISED = {
    "quadratic": "constant inverse_sqrt diameter inverse",
    "shoulder": "constant inverse_sqrt",
    "star": "constant inverse_sqrt",
    "ripple": "constant inverse_sqrt",
    "sine_valley": "",
    "rosenbrock": "",
    "rank_deficient": "constant inverse_sqrt diameter",
    "leaky_relu": "constant inverse_sqrt diameter inverse",
    "least_squares": "diameter inverse",
    "logistic": "inverse_sqrt diameter inverse",
    "power": "diameter",
    "double_well": "",
    "two_valleys": "inverse_sqrt",
    "typed": "constant inverse_sqrt",
}
# A target makes a kink, which is concave above 0 and convex below it.
KINKED = {Leaky(target=1.0): "", Leaky(target=-1.0): "diameter inverse"}


@pytest.mark.parametrize("objective", one_in(2, OBJECTIVES), ids=name)
def test_a_bound_holds_exactly_where_its_assumptions_do(objective):
    for schedule, claim in CLAIMS.items():
        domain = BALL if schedule in ("diameter", "inverse") else WHOLE_SPACE
        keys = {"objective": objective, "domain": domain, "runs": 100, "steps": 40}
        if schedule == "inverse" and objective.kind in ("power", "double_well", "two_valleys"):
            with pytest.raises(pltool.PltoolError, match="need μ > 0"):
                run("sgd", **keys, schedule=schedule)
            continue
        found = verdicts(run("sgd", **keys, schedule=schedule))
        promised = schedule in KINKED.get(objective, PROMISED[objective.kind]).split()
        assert found[claim] == ("holds" if promised else "not applicable"), schedule
        assert {found[other] for other in CLAIMS.values() if other != claim} == {"not applicable"}


UNIT = {"kind": "quadratic", "mu": 1, "beta": 1}
SLOW = {"kind": "quadratic", "mu": 1 / 3, "beta": 1}
EXACT = {"noise": 0, "steps": 1, "start": [3, 0]}
UNIT_INTERVAL = {"kind": "box", "lower": [0], "upper": [1]}


@pytest.mark.parametrize(
    ("claim", "series", "keys", "share"),
    [
        # The stationary gap is ησ²/(2(2 − η)), against a floor of ησ²/2.
        ("PL rate", "gap", {"objective": UNIT, "step": 0.9, "steps": 20}, 1 / 1.1),
        # One step reaches the minimum, so half of ‖∇f₀‖² is left in the mean, against 1/√2.
        ("smooth rate", "mean_gradient_sq", {"objective": UNIT, **EXACT}, 0.5**0.5),
        ("drawn iterate", "drawn_gradient_sq", {"objective": UNIT, **EXACT}, 0.5**0.5),
        # On a curvature c it is √2·c(1 − c)², which is largest at ⅓.
        ("best iterate", "best_gradient_sq", {"objective": SLOW, **EXACT}, 2**0.5 * 4 / 27),
        # One step crosses the interval, so the average is its middle, and D = G = 1.
        (
            "convex rate",
            "averaged_gap",
            {**EXACT, "objective": typed("x"), "domain": UNIT_INTERVAL, "start": [1]},
            0.5 / (1.5 / 2**0.5),
        ),
        # The average is half way to the minimizer, and G is the start's distance.
        (
            "strongly convex rate",
            "averaged_gap",
            {"objective": UNIT, "domain": {"kind": "ball", "radius": 3}, **EXACT},
            (1 / 8) / ((1 + np.log(2)) / 4),
        ),
    ],
)
def test_a_hard_case_uses_the_share_of_its_bound_worked_by_hand(claim, series, keys, share):
    schedule = {held: key for key, held in CLAIMS.items()}.get(claim, "inverse_sqrt")
    outcome = outcome_of(load({"lab": "sgd", "schedule": schedule, "runs": 10_000, **keys}))
    assert {check.name: check.verdict for check in outcome.report.checks}[claim] == "holds"
    observed = getattr(outcome.ensemble, series).value
    assert observed[-1] / outcome.schedule.bound[-1] == pytest.approx(share, rel=0.03)


def test_each_bound_is_the_lectures_formula():
    keys = {"objective": {**UNIT, "beta": 4}, "start": [1, 1], "noise": 2, "runs": 2, "steps": 9}
    count, gap, steepest = np.arange(1, 11), 2.5, np.hypot(4 * 3, 2)
    formulas = {
        "constant": 0.75 ** (count - 1) * gap + 2**2 / 2,
        "inverse_sqrt": (2 * 4 * gap + 2**2 * (1 + np.log(count))) / np.sqrt(count),
        "diameter": 3 * 6 * steepest / (2 * np.sqrt(count)),
        "inverse": steepest**2 * (1 + np.log(count)) / (2 * count),
    }
    for schedule, bound in formulas.items():
        domain = {**BALL, "radius": 3} if schedule in ("diameter", "inverse") else WHOLE_SPACE
        trace = run("sgd", **keys, schedule=schedule, domain=domain).trace
        assert trace.bound.to_numpy() == pytest.approx(bound), schedule


@pytest.mark.parametrize("schedule", CLAIMS)
def test_runs_that_never_move_violate_every_bound_of_their_schedule(schedule, monkeypatch):
    monkeypatch.setattr(GaussianNoise, "gradient", lambda self, points, draws: 0 * points)
    found = verdicts(run("sgd", objective=UNIT, schedule=schedule, runs=20, steps=400))
    others = {"best iterate", "drawn iterate"} if schedule == "inverse_sqrt" else set()
    assert {key for key in found if found[key] == "violated"} == {CLAIMS[schedule], *others}


def test_the_cost_in_rows_is_what_the_oracle_counted():
    experiment = load({"lab": "sgd", "objective": {"kind": "logistic"}, "batch": 3, "steps": 7})
    outcome = outcome_of(experiment)
    assert outcome.comparison.calls == 7
    assert "| 21 |" in outcome.notes()[1].markdown


@pytest.mark.parametrize("domain", [each for each in DOMAINS if each.bounds(2)], ids=name)
@pytest.mark.parametrize("schedule", ["diameter", "inverse"])
def test_the_averaged_point_keeps_its_bound_on_every_bounded_domain(schedule, domain):
    result = run("sgd", domain=domain, schedule=schedule, runs=30, steps=60)
    assert verdicts(result)[CLAIMS[schedule]] == "holds"


@pytest.mark.parametrize(
    ("schedule", "sizes"),
    [
        ("constant", lambda k: 0.25 + 0 * k),
        ("inverse_sqrt", lambda k: 1 / (4 * np.sqrt(k))),
        ("inverse", lambda k: 1 / (0.5 * k)),
    ],
)
def test_the_mean_follows_the_exact_second_moments(schedule, sizes):
    keys = {"domain": WHOLE_SPACE, "start": [2.5, -2], "noise": 2, "runs": 4000, "steps": 40}
    trace = run("sgd", **keys, schedule=schedule).trace
    curvatures, moments = np.array([0.5, 4]), [np.array([2.5, -2]) ** 2]
    for size in sizes(np.arange(1, 41)):
        moments.append((1 - size * curvatures) ** 2 * moments[-1] + size**2 * 2**2 / 2)
    assert trace.mean_gap.to_numpy() == pytest.approx(moments @ curvatures / 2, rel=0.08)
    assert trace.mean_gradient_norm_sq.to_numpy() == pytest.approx(
        moments @ curvatures**2, rel=0.08
    )


def test_without_noise_it_is_gradient_descent():
    noiseless = run("sgd", noise=0, runs=3, steps=30, start=[1, 2]).trace
    plain = run("descent", steps=30, start=[1, 2]).trace
    assert noiseless.mean_gap.to_numpy() == pytest.approx(plain.gap)


def test_the_best_and_the_drawn_iterate():
    result = run("sgd", schedule="inverse_sqrt", noise=3, runs=3000, steps=30, start=[1, 0.3])
    trace = result.trace
    uniform = trace.mean_gradient_norm_sq.expanding().mean()
    assert trace.drawn_gradient_norm_sq.to_numpy() == pytest.approx(uniform, rel=0.15)
    assert np.all(trace.best_gradient_norm_sq <= trace.mean_gradient_norm_sq.cummin() + 1e-12)
    assert [
        verdicts(result)[name] for name in ("smooth rate", "best iterate", "drawn iterate")
    ] == ["holds"] * 3


def test_a_tight_floor_is_reached_and_never_called_violated():
    for seed in range(8):
        result = run("sgd", objective={"kind": "quadratic", "mu": 2, "beta": 2}, seed=seed)
        assert (result.trace.mean_gap / result.trace.bound)[1:].mean() == pytest.approx(1, abs=0.02)
        assert verdicts(result)["PL rate"] == "inconclusive"


def test_one_path_is_no_evidence():
    result = run("sgd", runs=1)
    assert verdicts(result)["PL rate"] == "inconclusive"
    assert "over 1 run is" in result.summary["message"]
    assert "interval" not in result._scene.panels["bound"][0].title


@pytest.mark.parametrize(
    ("keys", "claim", "blamed"),
    [
        ({"given": {"mu": 4}, "step": 0.05}, "PL rate", "PL assumption fails"),
        (
            {"given": {"beta": 0.6}, "schedule": "inverse_sqrt"},
            "smooth rate",
            "smoothness assumption",
        ),
        (
            {
                "given": {"mu": 4},
                "schedule": "inverse",
                "steps": 2000,
                "noise": 0.1,
                "start": [3, 0],
            },
            "strongly convex rate",
            "strong convexity assumption",
        ),
    ],
)
def test_a_wrong_constant_breaks_a_bound_and_is_blamed(keys, claim, blamed):
    result = run("sgd", **keys)
    assert verdicts(result)[claim] == "violated"
    assert blamed in reason(result, claim)


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        ({"objective": {"kind": "least_squares"}}, "no σ bounds it"),
        ({"objective": {"kind": "logistic"}}, "not PL"),
        ({"objective": typed("abs(x) + y^2"), "schedule": "inverse_sqrt"}, "kink"),
        ({"domain": BALL}, "whole space"),
        ({"step": 0.3}, "exceeds 1/β"),
        ({"objective": {"kind": "ripple"}, "schedule": "diameter"}, "not convex"),
        ({"objective": {"kind": "star"}, "schedule": "inverse"}, "not strongly convex"),
        ({"schedule": "inverse", "domain": WHOLE_SPACE}, "bounded domain"),
    ],
)
def test_a_bound_whose_assumption_fails_does_not_apply(keys, why):
    result, claim = run("sgd", **keys, runs=10, steps=20), CLAIMS[keys.get("schedule", "constant")]
    assert verdicts(result)[claim] == "not applicable"
    assert why in reason(result, claim)
    assert result.trace.bound.isna().all()


@pytest.mark.parametrize("steps", [30, 2000])
def test_a_step_past_two_over_beta_diverges(steps):
    result = run("sgd", step=1, runs=5, steps=steps)
    assert result.summary["status"] == "diverged"
    assert "exceeds 2/β" in result.summary["message"]
    assert np.isfinite(result.trace.mean_gap).all()


@pytest.mark.parametrize("replace", [False, True])
def test_the_variance_formula_against_every_possible_batch(replace):
    data, point = Logistic(rows=8), np.array([1.0, 0.5])
    sampler = Minibatch(data, 3, replace)
    batches = np.array(list(product(range(8), repeat=3) if replace else combinations(range(8), 3)))
    estimates = sampler.gradient(point, batches)
    assert estimates.mean(axis=0) == pytest.approx(data.gradient(point))
    assert estimates.var(axis=0).sum() == pytest.approx(
        data.row_variance(point) * sampler.variance_share
    )
    drawn = sampler.draw(np.random.default_rng(0), 200, 2)
    assert any(len(set(batch)) < 3 for batch in drawn) == replace


def test_measured_variance_is_judged_against_the_formula(monkeypatch):
    keys = {"objective": {"kind": "least_squares", "rows": 8}, "runs": 2, "steps": 2}
    assert verdicts(run("sgd", **keys))["batch variance"] == "holds"
    monkeypatch.setattr(Minibatch, "variance_share", property(lambda self: 1 / self.size))
    assert verdicts(run("sgd", **keys))["batch variance"] == "violated"


@pytest.mark.parametrize("data", [LeastSquares(), Logistic()], ids=name)
@pytest.mark.parametrize("domain", [Ball(center=(1.0, 1.0)), Simplex()], ids=name)
def test_sigma_and_g_bound_the_whole_domain(data, domain):
    summary = run(
        "sgd", objective=data, domain=domain, schedule="diameter", runs=2, steps=2
    ).summary
    points = scattered(domain, 5000)
    rows = data.row_gradients(points, np.arange(data.rows))
    assert 0.7 < np.sqrt(rows.var(axis=1).sum(axis=1).max()) / summary["sigma"] <= 1
    assert 0.6 < np.sqrt((rows**2).sum(axis=2).mean(axis=1).max()) / summary["gradient_bound"] <= 1
    assert (
        np.linalg.norm(points[-300:, None] - points[-300:], axis=2).max()
        <= summary["diameter"] + 1e-9
    )


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"step": 1e9},
        {"objective": {"kind": "logistic"}, "batch": 3},
        {"objective": {"kind": "least_squares"}, "batch": 3, "replacement": True},
    ],
)
def test_results_do_not_depend_on_how_many_steps_are_held_at_once(settings, monkeypatch):
    experiment = {"lab": "sgd", "runs": 5, "steps": 40, **settings}
    whole = pltool.run(experiment)
    for most in (1, 170):
        monkeypatch.setattr(samplers, "_MOST_DRAWN_AT_ONCE", 2 * most)
        monkeypatch.setattr(sgd_runs, "_MOST_IN_A_STRETCH", most)
        np.testing.assert_allclose(pltool.run(experiment).trace, whole.trace, rtol=1e-12)


def test_many_runs_take_less_memory_than_their_paths_would():
    experiment = load({"lab": "sgd", "runs": 2000, "steps": 2999})
    tracemalloc.start()
    try:
        outcome_of(experiment)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2000 * 3000 * 2 * 8


def test_adding_a_run_changes_no_other():
    few, more = (outcome_of(load({"lab": "sgd", "runs": runs, "steps": 9})) for runs in (3, 7))
    assert np.array_equal(few.ensemble.points, more.ensemble.points[:, :3])
    draws = np.stack([*GaussianNoise(Quadratic(), 3.0).draw_all(streams_of(0, 50), 400, 5)])
    assert (draws**2).sum(axis=-1).mean() == pytest.approx(9, rel=0.02)


@pytest.mark.parametrize(
    ("keys", "field"),
    [
        ({"runs": 10_000, "steps": 100_000}, "runs"),
        ({"schedule": "diameter", "domain": WHOLE_SPACE}, "domain"),
        ({"objective": {"kind": "logistic"}, "batch": 41}, "batch"),
    ],
)
def test_what_cannot_run_is_refused(keys, field):
    with pytest.raises(pltool.PltoolError, match=f"^{field}:"):
        run("sgd", **keys)


def test_the_preset_with_a_wrong_beta_settles_above_its_floor():
    result = pltool.run("floor-too-low")
    settled = result.trace.tail(100)
    assert (settled.mean_gap > settled.bound).all()
    assert "smoothness assumption" in reason(result, "PL rate")


@pytest.mark.parametrize(("noise", "runs", "blamed"), [(3, 1, True), (3, 50, True), (0, 50, False)])
def test_the_caption_blames_noise_only_for_the_gap_that_it_makes(noise, runs, blamed):
    keys = {"noise": noise, "runs": runs, "step": 0.1, "start": [3, 0]}
    experiment = load({"lab": "sgd", "objective": {"kind": "quadratic", "mu": 0.5}, **keys})
    caption = outcome_of(experiment).scene(experiment).caption
    assert caption.templates[caption.choice.rows[-1]].startswith("Noise") == blamed
    assert caption.values["noiseless"].rows == pytest.approx(2.25 * 0.95 ** (2 * np.arange(201)))


def test_early_steps_past_two_over_beta_are_warned_of():
    objective = {"kind": "quadratic", "mu": 0.24, "beta": 5}
    keys = {"objective": objective, "schedule": "inverse", "runs": 5, "steps": 60}
    (warning,) = run("sgd", **keys, domain=WHOLE_SPACE).summary["warnings"]
    assert warning.startswith("Until step 10 the steps exceed 2/β = 0.4")  # 1/(0.24 k) > 0.4
    assert run("sgd", **keys).summary["warnings"] == []


def test_the_axis_of_runs_that_blow_up_still_shows_their_start():
    experiment = load("noise-floor", ["step=2", "runs=5"])
    outcome = outcome_of(experiment)
    axis = outcome.scene(experiment).panels["bound"][0].y
    assert axis.low < outcome.ensemble.gap.value[0] < axis.high < outcome.ensemble.gap.value[-1]


def test_plain_descent_is_not_misled_by_an_understated_beta():
    gaps = outcome_of(load("floor-too-low", ["runs=5"])).comparison.exact_gaps
    assert gaps[-1] < 1e-12 * gaps[0]


@pytest.mark.parametrize(("before", "after"), [("whole_space", "box"), ("ball", "ball")])
def test_on_the_page_a_default_domain_follows_the_schedule_and_a_chosen_one_stays(before, after):
    state = LabState("sgd", "sgd", dump(load("noise-floor", [f"domain.kind={before}"])))
    state.edit({"schedule": "diameter"})
    experiment, _ = state.check()
    assert experiment.domain.kind == after


@pytest.mark.parametrize(("size", "replace"), [(1, False), (3, False), (3, True), (8, False)])
def test_the_stable_step_against_every_possible_batch(size, replace):
    data = LeastSquares(rows=8)
    batches = product(range(8), repeat=size) if replace else combinations(range(8), size)
    rows = data.matrix[np.array(list(batches))]
    maps = np.eye(2) - Minibatch(data, size, replace).stable_step() * rows.mT @ rows / size
    second_moments = np.mean([np.kron(each, each) for each in maps], axis=0)
    assert np.abs(np.linalg.eigvals(second_moments)).max() == pytest.approx(1)


@pytest.mark.parametrize(
    ("keys", "status", "blamed"),
    [
        ({"step": 1}, "diverged", True),  # 2/β is about 1.3
        ({"step": 1, "steps": 2}, "completed", True),
        ({"step": 1, "batch": 20}, "completed", False),
        ({"step": 1, "domain": BALL}, "completed", False),
        ({"step": 0.1}, "completed", False),
    ],
)
def test_a_step_that_is_too_long_for_small_batches_is_blamed(keys, status, blamed):
    summary = run("sgd", objective={"kind": "least_squares"}, runs=50, **keys).summary
    assert summary["status"] == status
    said = " ".join([summary["message"], *summary["warnings"]])
    assert ("too long for batches of this size" in said) == blamed


@pytest.mark.parametrize(("batch", "shortened"), [(1, True), (2, True), (20, False)])
def test_the_default_step_suits_the_batches(batch, shortened):
    keys = {"objective": {"kind": "least_squares"}, "runs": 50, "batch": batch}
    result = run("sgd", **keys)
    gaps, beta = result.trace["mean_gap"].to_numpy(), result.summary["constants"]["beta"]["value"]
    assert gaps[100:].mean() < gaps[0] / 10
    assert ("too noisy for 1/β" in result.summary["message"]) == shortened
    assert np.array_equal(gaps, run("sgd", step=1 / beta, **keys).trace["mean_gap"]) != shortened
