from typing import get_args

import numpy as np
import pytest

from pltool._engine.domains import Ball, Box
from pltool._engine.objectives import Quadratic
from pltool._engine.objectives.ripple import Ripple
from pltool._engine.objectives.rosenbrock import Rosenbrock
from pltool._engine.objectives.shoulder import Shoulder
from pltool._engine.objectives.sine_valley import SineValley
from pltool._engine.objectives.star import Star
from pltool._engine.objectives.typed import TypedObjective
from pltool._engine.tracking.drifts import AnyDrift, Drift
from pltool._engine.tracking.drifts.kinds import Circle, FigureEight, Flip, Rotation
from pltool._engine.tracking.drifts.pacing import DriftSetup
from tests.support import dense, one_in

FUNCTIONS = [Quadratic(angle=30), Shoulder(), Star(), Ripple(), SineValley(), TypedObjective()]
PACED = [each for each in get_args(AnyDrift) if issubclass(each, Drift)]
DOMAINS = [Box(lower=(-3, -2), upper=(2, 4)), Ball(center=(1, 0), radius=2.5)]


@pytest.mark.parametrize("domain", DOMAINS, ids=lambda each: each.kind)
@pytest.mark.parametrize("drift", PACED, ids=lambda each: each.kind)
@pytest.mark.parametrize("function", one_in(2, FUNCTIONS), ids=lambda each: each.kind)
def test_the_real_supremum_is_reported_and_just_under_the_size(function, drift, domain):
    with np.errstate(all="ignore"):
        moving, _ = DriftSetup(function, domain, drift(), 2).paced(0.7, 17, seed=3)
        reported = moving.changes[1:]
    values = moving.value(dense(domain, 121), np.arange(17)[:, None])
    brute = np.abs(np.diff(values, axis=0)).max(axis=1)
    assert 0.9 * 0.7 <= brute.max() <= 0.7
    assert reported == pytest.approx(brute, rel=0.03)
    assert domain.contains(moving.centers)


def test_a_flip_from_wall_to_wall_changes_a_quadratic_by_two_mu_a_squared():
    moving, out_of_room = DriftSetup(Quadratic(mu=0.5), Box(), Flip(), 2).paced(100, 4, seed=0)
    assert out_of_room
    assert moving.changes[1:] == pytest.approx(2 * 0.5 * 3**2)


def test_rotation_has_its_closed_form():
    stage = DriftSetup(Quadratic(mu=1, beta=5), Ball(radius=2), Rotation(), 2)
    moving, _ = stage.paced(1.0, 5, seed=0)
    assert moving.changes[1:] == pytest.approx((5 - 1) * 2**2 * np.sin(moving.angles[1]) / 2, 1e-3)


@pytest.mark.parametrize("size", [0.01, 1, 30])
@pytest.mark.parametrize(
    ("function", "drift"),
    [(Rosenbrock(), Circle()), (Star(arms=4), Rotation()), (Quadratic(), FigureEight())],
    ids=lambda each: each.kind,
)
def test_the_size_is_delivered_where_a_bound_would_be_loose(function, drift, size):
    with np.errstate(all="ignore"):
        moving, out_of_room = DriftSetup(function, Box(), drift, 2).paced(size, 40, seed=0)
    values = moving.value(dense(Box(), 121), np.arange(40)[:, None])
    share = np.abs(np.diff(values, axis=0)).max() / size
    assert 0.9 <= share <= 1 or (out_of_room and size == 30 and share > 0.3)
