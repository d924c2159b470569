"""The picture of a proof, against a minimum found on a dense grid."""

import numpy as np
import pytest

from pltool._experiment import load
from pltool._labs import outcome_of
from pltool._scene import Arrow, Boxes

FORMULA = "sin(3x) + cos(2y) + (x^2 + y^2)/4 + y/9"
GAME = {
    "lab": "game",
    "problem": {"kind": "typed", "minimize": FORMULA, "subject_to": ["x y >= 0.5"]},
    "start": [-0.6, -1.5],
    "rounds": 40,
}
LANDSCAPE = {"lab": "landscape", "objective": {"kind": "typed", "formula": FORMULA}}


def panels(source):
    experiment = load(source)
    with np.errstate(all="ignore"):
        return outcome_of(experiment).scene(experiment).panels


@pytest.mark.parametrize("source", [GAME, LANDSCAPE], ids=lambda each: each["lab"])
def test_boxes_close_in_on_the_minimum_while_the_bounds_meet(source):
    x, y = np.meshgrid(*[np.linspace(-3, 3, 1201)] * 2)
    values = np.sin(3 * x) + np.cos(2 * y) + (x**2 + y**2) / 4 + y / 9
    best, shown = values.argmin(), panels(source)
    view = shown["theta"][-1]
    left = next(mark for mark in view.marks if isinstance(mark, Boxes) and not mark.lasting)
    last = left.corners[left.stages == left.stages.max()]
    assert view.name == "Proof"
    assert last[:, :2] == pytest.approx(x.flat[best], abs=0.02)
    assert last[:, 2:] == pytest.approx(y.flat[best], abs=0.02)
    proved, found = (mark.y for mark in shown["proof_bounds"][0].marks)
    assert proved.max() <= values.min()
    assert [proved[-1], found[-1]] == pytest.approx([values.min()] * 2, abs=1e-4)


def test_a_free_minimum_beside_a_boundary_gets_no_arrows():
    arrows = [mark for mark in panels(GAME)["theta"][0].marks if isinstance(mark, Arrow)]
    assert arrows
    assert all(np.isnan(each.head.rows[-1]).all() for each in arrows)


def test_the_landscape_frames_its_witnesses():
    objective = {"kind": "typed", "formula": "x sin(x) + x^2/20"}
    domain = {"kind": "box", "lower": [-10], "upper": [10]}
    axis = panels({"lab": "landscape", "objective": objective, "domain": domain})["theta"][0].x
    assert (axis.low < -9, axis.high > 9) == (True, True)
