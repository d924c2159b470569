"""Where a new half-plane or disc puts its handles."""

from itertools import combinations

import numpy as np
import pytest

from pltool._engine.core.progress import silent
from pltool._experiment import load
from pltool._scene import Handle


def main_view(problem, shapes):
    experiment = load({"lab": "game", "problem": problem | {"shapes": shapes}, "rounds": 40})
    outcome = experiment.compute(silent)
    return outcome.preview(experiment).panels["theta"][0], outcome.analysis.history.points[-1]


@pytest.mark.parametrize("order", [(1, 0), (0, 1), (0, 0), (1, 1)], ids=str)
@pytest.mark.parametrize(
    ("objective", "constraints"),
    [("(x-2)^2 + 2(y-1)^2", ["x + y <= 1"]), ("x^2 + 10y^2", []), ("x + y", ["x^2 + y^2 <= 4"])],
)
def test_new_handles_are_in_the_picture_and_clear_of_theta_and_each_other(
    objective, constraints, order
):
    problem, shapes = {"kind": "typed", "minimize": objective, "subject_to": constraints}, []
    view, _ = main_view(problem, shapes)
    for action in order:
        shapes += view.actions[action].edits.values()
        view, theta = main_view(problem, shapes)
        places = [mark.at for mark in view.marks if isinstance(mark, Handle)]
        assert all(view.x.low < x < view.x.high and view.y.low < y < view.y.high for x, y in places)
        nearest = min(np.linalg.norm(a - b) for a, b in combinations([theta, *places], 2))
        assert nearest > 0.05 * (view.x.high - view.x.low)
