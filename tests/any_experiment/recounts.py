"""Each lab's summary, worked out again from its trace or by another route."""

import io

import numpy as np
import pandas as pd
import pytest

from pltool._labs.fairness.predictions import predictions_csv
from tests.support import block


def _are_distributions(rows):
    return (np.asarray(rows) >= 0).all() and np.sum(rows, axis=-1) == pytest.approx(1)


def game(summary, trace, *_):
    points, weights, solutions = block(trace, "theta"), block(trace, "lambda"), summary["solutions"]
    assert _are_distributions(weights), "λ has left the simplex"
    assert solutions["last"]["points"] == [points[-1].tolist()]
    assert solutions["best"]["points"][0] in points.tolist(), "the best point was never played"
    assert len(solutions["shrunk"]["weights"]) <= weights.shape[1], "shrinking kept over m + 1"
    for name, solution in solutions.items():
        assert _are_distributions(solution["weights"]), f"{name} is no mixture"


def race(summary, trace, *_):
    assert summary["winner"] in (None, *(player["name"] for player in summary["players"]))
    for player in summary["players"]:
        if player["status"] == "completed":
            game(player, trace[trace["player"] == player["name"]])


def tracking(summary, trace, *_):
    assert summary["calls"]["observed"] == trace["calls"].sum()
    assert summary["mean_gap"] == pytest.approx(trace["gap"].mean())


def regret(summary, trace, *_):
    payoffs = block(trace, "payoff")
    rounding = 1e-9 * np.abs(payoffs).max()
    for name, player in summary["players"].items():
        weights = block(trace, f"{name}_weight")
        assert _are_distributions(weights)
        gains = weights.T @ payoffs / len(trace)  # Of playing each column in place of each row.
        assert player["swap"] == pytest.approx(
            gains.max(axis=1).sum() - gains.trace(), abs=rounding
        )
        assert player["external"] == pytest.approx(
            gains.sum(axis=0).max() - gains.trace(), abs=rounding
        )


def landscape(summary, trace, *_):
    mu, beta = (summary["constants"][name] for name in ("mu", "beta"))
    if mu and mu["origin"] == "proved" and summary["worst_ratio"] is not None:
        # The search divides by gaps as small as 1e-10 of the minimum, which magnifies rounding.
        rounding = 4 * np.finfo(float).eps / 1e-10 * (beta["value"] or mu["value"])
        assert summary["worst_ratio"] >= mu["value"] - rounding, "a point refutes the proved μ"


def projection(summary, trace, experiment, _):
    if experiment.picture == "angle" and experiment.point is not None:
        distance = np.linalg.norm(np.subtract(experiment.point, summary["projection"]))
        rounding = 1e-9 * (1 + np.abs([experiment.point, summary["projection"]]).max())
        assert summary["distance"] == pytest.approx(distance, abs=rounding)
        others = np.linalg.norm(block(trace, "witness") - experiment.point, axis=1)
        assert (others >= distance - rounding).all(), "a point of the set is nearer"


def descent(summary, trace, experiment, _):
    values, rounding = trace["value"].to_numpy(), 1e-9 * (1 + trace["value"].abs().max())
    if summary["minimum"] is not None:
        assert values.min() >= summary["minimum"] - rounding, "the run went below the minimum"
        assert trace["gap"].to_numpy() == pytest.approx(values - summary["minimum"], abs=rounding)


def sgd(summary, trace, *_):
    assert not (trace["mean_gap"] < 0).any()
    best, mean = trace["best_gradient_norm_sq"], trace["mean_gradient_norm_sq"]
    assert not (best > mean * (1 + 1e-9)).any(), "the best gradient so far is above the present"


def fairness(summary, trace, experiment, outcome):
    """From the saved model's decisions on the table itself."""
    sample = experiment.data.sample(experiment.seed)
    text = predictions_csv(outcome, sample)
    rows = pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False).query(
        "part == 'training'"
    )
    favoured = rows["prediction"] == summary["label"]["favourable"]
    reported = summary["solutions"]["shrunk"]["training"]
    for column, measures in reported["groups"].items():
        rates = {name: each["rate"] for name, each in measures["selection"]["rates"].items()}
        assert favoured.groupby(rows[column]).mean().to_dict() == pytest.approx(rates)
        if experiment.rule.kind == "four-fifths" and reported["max_violation"] == 0:
            assert min(rates.values()) >= experiment.rule.level * max(rates.values()) - 1e-9


def duality(summary, trace, experiment, outcome):
    problem, primal, held = experiment.posed, summary["primal"], summary["held"]
    values = problem.functions.values(np.array(primal["point"]))
    assert np.isclose(problem.goal.sign * values[0], primal["value"]), "p* is not at its point"
    if held["proved"] and summary["dual_function"] is not None:
        excess = problem.goal.sign * summary["dual_function"] - values[0]
        assert excess <= 1e-5 * max(1, abs(values[0])), "q is past a feasible point's value"
