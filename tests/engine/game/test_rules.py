"""Each rule against steps worked out by hand, on min x²/2 subject to g = 1 − x ≤ 0 from x = 0."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pltool._engine.domains import WholeSpace
from pltool._engine.game import GameSetup, GradientStep, SwapRegret
from pltool._engine.game.lambda_players.ascent import AscentState
from pltool._engine.game.loop import run_game
from pltool._engine.problems import Functions, Problem
from tests.games import played, player, typed

HALF = player("gradient_step", step=0.5)


def game(dual, theta=HALF, rounds=4, **keys):
    return played(
        typed("x^2/2", ["x >= 1"], theta=theta, dual=dual, rounds=rounds, **{"start": [0]} | keys)
    )


@pytest.mark.parametrize(
    ("dual", "order", "points", "multipliers"),
    [
        # x ← (x + λ)/2 throughout, and λ ← λ + g.
        (player("ascent", step=1), "alternating", [0, 0.5, 1, 1.25], [0, 1, 1.5, 1.5]),
        (player("ascent", step=1), "simultaneous", [0, 0, 0.5, 1.25], [0, 1, 2, 2.5]),
        (
            player("ascent", step=1, radius=1.2),
            "alternating",
            [0, 0.5, 0.85, 1.025],
            [0, 1, 1.2, 1.2],
        ),
        # g = 1, 1/2, 1/4 moves λ by 1, 0, 0.
        (player("optimistic", step=1), "alternating", [0, 0.5, 0.75, 0.875], [0, 1, 1, 1]),
        # g = 1, 1/2, 1/4 gives ξ = 1, 3/4, 1/2, and moves λ by 1, 0, −1/4.
        (
            player("nupi", step=1, proportional=2, nu=0.5),
            "alternating",
            [0, 0.5, 0.75, 0.75],
            [0, 1, 1, 0.75],
        ),
        # The trial moves are (0, 1), (3/4, 3/2) and (17/16, 11/8).
        (
            player("extragradient", step=1),
            "alternating",
            [0, 0.5, 0.875, 33 / 32],
            [0, 1, 1.25, 19 / 16],
        ),
        # x ← (x + λ + g)/2 = (λ + 1)/2.
        (
            player("augmented", penalty=1),
            "alternating",
            [0.5, 0.75, 0.875, 0.9375],
            [0, 0.5, 0.75, 0.875],
        ),
        # x ← (x + 2g)/2 = 1 − x/2.
        (player("penalty", penalty=2), "alternating", [1, 0.5, 0.75, 0.625], [0, 0, 0, 0]),
    ],
)
def test_a_rule_with_classical_multipliers(dual, order, points, multipliers):
    found = game(dual, order=order)
    assert_allclose(found.points[:, 0], points)
    assert_allclose(found.weights.sum(axis=1), 1)
    assert_allclose(found.weights[:, 1] / found.weights[:, 0], multipliers)
    assert_allclose(found.values[:, 1], 1 - np.array(points), atol=1e-15)
    assert set(found.calls) == {2 if dual["kind"] == "extragradient" else 1}


def test_hedge_multiplies_by_the_exponential_of_the_violation():
    found = game(player("hedge", step=4 / 3 * math.log(3)), rounds=2)
    assert_allclose(found.weights, [[1 / 2, 1 / 2], [1 / 4, 3 / 4]])
    assert_allclose(found.points[:, 0], [1 / 4, 19 / 32])


def test_swap_regret_pays_each_column_its_share():
    found = game(player("swap_regret", step=8 / 3 * math.log(3)), rounds=2)
    assert_allclose(found.matrices[1], [[1 / 4, 1 / 4], [3 / 4, 3 / 4]])
    assert_allclose(found.weights[1], [1 / 4, 3 / 4])


def test_a_penalty_has_effective_weights_though_lambda_stays_zero():
    found = game(player("penalty", penalty=4), "quasi_newton", rounds=9)
    assert_allclose(found.points[-1], 0.8)
    assert_allclose(found.effective_weights[-1] / found.effective_weights[-1, 0], [1, 0.8])
    assert_allclose(found.weights[-1], [1, 0])


def test_self_scaling_is_the_method_of_multipliers_with_an_exact_theta():
    found = game("self_scaling", "quasi_newton", rounds=3)
    multipliers = found.effective_weights[:, 1] / found.effective_weights[:, 0]
    assert_allclose(found.points[:, 0], multipliers)  # x = λ + cg is where the loss is flat
    assert_allclose(found.weights[1:], found.effective_weights[:-1])


def test_the_radius_is_met_by_a_euclidean_projection():
    state = AscentState(np.zeros(3), np.ones(3), radius=2).after(np.array([3, 2, 0.5]))
    assert_allclose(state.multipliers, [1.5, 0.5, 0])


def test_backtracking_halves_its_step_until_the_parabola_holds():
    # On 3x²/2 the steps 2, 1 and 1/2 fail, and 1/4 multiplies x by 1/4.
    found = played(typed("3x^2/2", theta=player("backtracking", steps=2), start=[16], rounds=1))
    assert_allclose(found.paths[0, :, 0], [16, 4, 1])


def test_best_response_leaves_its_own_valley():
    found = played(typed("(x^2 - 1)^2 + x", box=2, theta="best_response", start=[1], rounds=1))
    assert_allclose(found.points[0], np.roots([4, 0, -4, 1]).min(), atol=1e-7)


def test_sgd_noise_has_the_stated_size_and_follows_the_seed():
    def path(seed):
        theta = player("sgd_step", step=1, noise=0.3)
        return played(typed("(x^2 + y^2)/2", theta=theta, rounds=4000, seed=seed)).points

    # With step 1/β each iterate is minus the noise.
    assert np.mean(path(1) ** 2) * 2 == pytest.approx(0.09, rel=0.05)
    assert np.array_equal(path(1), path(1))
    assert not np.array_equal(path(1), path(2))


def test_a_given_step_needs_only_values_and_gradients():
    calls = []

    class Costly(Functions):
        count = 3

        def values(self, points):
            calls.append("values")
            return np.array([points @ points, 1.0, 0.0])

        def gradient(self, points, weights):
            calls.append("gradient")
            return 2 * weights[0] * points

        def linearized(self, points):
            raise AssertionError("a Jacobian is too dear")

    setup = GameSetup(Problem(Costly(), WholeSpace(), np.ones(500)), rounds=7)
    found = run_game(setup, GradientStep(step=0.1), SwapRegret(objective_share=0.9))
    assert calls == ["gradient", "values"] * 7
    assert_allclose(found.weights[0], [0.9, 0.05, 0.05])
