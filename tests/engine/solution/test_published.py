"""The default players on published problems, in their own units and in very different ones."""

import re
from pathlib import Path

import numpy as np
import pytest

import pltool
from pltool._engine.solution.solutions import Solutions
from pltool._experiment import load
from pltool._labs import outcome_of
from tests.games import played, player, typed
from tests.support import one_in

LINES = Path(__file__).with_name("published.txt").read_text(encoding="utf-8").splitlines()
ROWS = [[cell.strip() for cell in line.split("|")] for line in LINES if line[0] != "#"]
PROBLEMS = {name: rest for name, *rest in ROWS}
SCALES = [(1e6, 1), (1e-6, 1), (1, 1e6), (1, 1e-6)]


def experiment(name, objective_scale=1, constraint_scale=1):
    _, start, box, objective, written = PROBLEMS[name]
    constraints = written.split(";") if written else []
    constraints[:1] = [
        re.sub("[^<>=]+", rf"{constraint_scale}*(\g<0>)", first) for first in constraints[:1]
    ]
    lower, upper = np.array(box.split(), dtype=float).reshape(2, -1)
    domain = player("box", lower=lower, upper=upper) if box else None
    return typed(
        f"{objective_scale}*({objective})",
        constraints,
        start=start.split(),
        domain=domain,
        rounds=500,
    )


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_optimum_is_reached_and_slsqp_agrees(name):
    outcome = outcome_of(loaded := load(experiment(name)))
    found, optimum = pltool.Result(loaded, outcome).summary, float(PROBLEMS[name][0])
    close = pytest.approx(optimum, rel=1e-6, abs=1e-6)
    last, best, _, shrunk = found["solutions"].values()
    assert [last["objective"], best["objective"], found["slsqp"]["objective"]] == [close] * 3
    assert max(each["max_violation"] for each in (last, best, shrunk)) < 1e-6
    if "beats every single point" in outcome.notes()[-1].markdown:
        assert shrunk["objective"] < optimum
    else:
        assert shrunk["objective"] == close
    assert "not converged" not in found["message"]
    assert name == "kink" or found["kkt_residual"] < 1e-5 * max(1, abs(optimum))
    assert "violated" not in [each["verdict"] for each in found["checks"]]


@pytest.mark.parametrize(("index", "name"), one_in(3, enumerate(PROBLEMS)))
def test_units_do_not_matter(index, name):
    scales = SCALES[index % len(SCALES)]
    found, problem = played(scaled := experiment(name, *scales)), load(scaled).game.setup.problem
    units = problem.units(found.points[-1])
    solutions = Solutions.of(found.points, found.values, found.weights[:, 0], units)
    for solution in (solutions.last, solutions.best):
        optimum = float(PROBLEMS[name][0])
        assert solution.objective / scales[0] == pytest.approx(optimum, rel=1e-6, abs=1e-6)
        assert solution.values[1:2].max(initial=0) < 1e-4 * min(scales[1], 1)
    assert solutions.feasible


@pytest.mark.parametrize(("objective_scale", "constraint_scale"), [(1, 1), *SCALES])
@pytest.mark.parametrize(
    ("name", "multipliers"),
    [
        ("22", [2 / 3, 2 / 3]),
        ("43", [1, 0, 2]),
        ("71", [0.55229366, 0.16146857]),
        ("diet", [0, 1.5, 1, 0, 0]),
    ],
)
def test_multipliers_are_in_the_users_units(name, multipliers, objective_scale, constraint_scale):
    found = np.array(
        pltool.run(experiment(name, objective_scale, constraint_scale)).summary["multipliers"]
    )
    found[0] *= constraint_scale
    assert found / objective_scale == pytest.approx(multipliers, abs=1e-6)
