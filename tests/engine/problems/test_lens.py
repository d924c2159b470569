import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize

from pltool._engine.domains import Box
from pltool._engine.problems import Lens
from pltool._experiment import load
from tests.support import dense

BOX = Box.centred(2.0, 2)
LENSES = [Lens(), Lens(mu=1, beta=1), Lens(mu=0.05, beta=50, warp=1), load("lens").problem]


def test_the_standard_lens_has_its_published_multipliers():
    assert Lens().functions.optimal_weights == pytest.approx([0.4, 0.2, 0.4])


@pytest.mark.parametrize("lens", LENSES)
def test_slsqp_finds_the_stated_optimum(lens):
    values = lens.functions.values
    found = minimize(
        lambda at: values(at)[0],
        [0.1, 0.1],
        constraints={"type": "ineq", "fun": lambda at: -values(at)[1:]},
        method="SLSQP",
        bounds=[(-2, 2)] * 2,
        tol=1e-12,
    )
    assert found.x == pytest.approx(lens.optimum, abs=1e-4)


@pytest.mark.parametrize("lens", LENSES)
def test_gradients_match_finite_differences(lens):
    point, weights = np.array([0.3, -1.2]), np.array([1.0, 0.4, 2.0])
    jacobian = approx_fprime(point, lens.functions.values, 1e-7)
    assert lens.functions.linearized(point)[1] == pytest.approx(jacobian, rel=1e-4, abs=1e-5)
    assert lens.functions.gradient(point, weights) == pytest.approx(weights @ jacobian, rel=1e-4)


@pytest.mark.parametrize("lens", LENSES)
def test_every_lagrangian_has_the_stated_constants(lens):
    points, functions = dense(BOX, 161), lens.functions
    for weights in [*np.eye(3), *np.random.default_rng(0).dirichlet(np.ones(3), 5)]:
        losses, slopes = functions.values(points) @ weights, functions.gradient(points, weights)
        moves = BOX.project(points - slopes / lens.beta) - points
        promised = -2 * lens.beta * np.sum(slopes * moves + lens.beta * moves**2 / 2, axis=1)
        assert np.all(promised / 2 >= lens.mu * (losses - losses.min()) - 1e-9)
        bends = (functions.gradient(points + 1e-6, weights) - slopes) / 1e-6
        assert np.abs(bends).max() <= lens.beta * (1 + 1e-4)


def test_the_default_lens_is_not_convex():
    functions, points = load("lens").problem.functions, dense(BOX, 81)
    weights = np.full(3, 1 / 3)
    assert (
        functions.gradient(points + 1e-6, weights) - functions.gradient(points, weights)
    ).min() < 0
