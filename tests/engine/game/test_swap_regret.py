import itertools

import numpy as np
import pytest

from pltool._engine.game.lambda_players.log_weights import normalized
from pltool._engine.game.lambda_players.stationary import stationary
from pltool._engine.game.lambda_players.swap_regret import SwapState
from pltool._engine.theory.regret import Regrets, swap_regret_bound


@pytest.mark.parametrize("a", [1e-3, 1e-17])
def test_fixed_point_of_a_nearly_reducible_matrix(a):
    matrix = np.array([[1 - a, 3 * a], [a, 1 - 3 * a]])
    assert stationary(np.log(matrix)) == pytest.approx([0.75, 0.25], rel=1e-12)


@pytest.mark.parametrize("count", [3, 4, 5, 8])
def test_fixed_point_of_a_cycle_whose_flows_underflow(count):
    """Round a cycle every flow M_{j+1,j} λ_j is the same."""
    rates, log_matrix = np.arange(1.0, count + 1), np.where(np.eye(count), 0, -np.inf)
    log_matrix[np.roll(np.arange(count), -1), np.arange(count)] = np.log(rates) - 2000
    assert stationary(log_matrix) == pytest.approx(1 / rates / (1 / rates).sum(), rel=1e-10)


@pytest.mark.parametrize("height", [0, 1e3, 1e12, -1e20])
def test_equal_logarithms_of_any_size_share_the_weight(height):
    assert np.exp(normalized(np.full(4, float(height)), 0)) == pytest.approx([0.25] * 4, rel=1e-14)


def test_identity_has_a_valid_fixed_point():
    weights = stationary(np.where(np.eye(3), 0, -np.inf))
    assert weights.min() >= 0
    assert weights.sum() == pytest.approx(1)


@pytest.mark.parametrize("count", [1, 2, 3, 4, 5, 7])
def test_fixed_point_is_the_top_eigenvector(count):
    matrix = np.random.default_rng(count).dirichlet(np.ones(count), count).T
    values, vectors = np.linalg.eig(matrix)
    top = vectors[:, values.real.argmax()].real
    assert stationary(np.log(matrix)) == pytest.approx(top / top.sum())


def test_updates_match_the_algorithm_written_plainly():
    state, matrix = SwapState.uniform(3, 0.7), np.full((3, 3), 1 / 3)
    for violations in np.random.default_rng(0).normal(size=(30, 2)):
        weights = np.linalg.matrix_power(matrix, 4096)[:, 0]
        assert state.move().weights == pytest.approx(weights)
        assert state.move().matrix == pytest.approx(matrix)
        matrix = matrix * np.exp(0.7 * np.outer([0, *violations], weights))
        matrix /= matrix.sum(axis=0)
        state = state.after(violations)


def test_an_enormous_step_stays_on_the_simplex():
    state = SwapState.uniform(4, 1e6)
    for violations in np.random.default_rng(1).normal(size=(200, 3)):
        state = state.after(violations)
        assert state.weights.min() >= 0
        assert state.weights.sum() == pytest.approx(1)


@pytest.mark.parametrize("count", [2, 3, 4])
def test_regrets_against_every_swap(count):
    generator = np.random.default_rng(count)
    weights, payoffs = generator.dirichlet(np.ones(count), 25), generator.normal(size=(25, count))
    regrets = Regrets(weights, payoffs)
    for t in (1, 7, 25):
        gains = {
            swap: (weights[:t] * (payoffs[:t, swap] - payoffs[:t])).sum() / t
            for swap in itertools.product(range(count), repeat=count)
        }
        single = [gain for swap, gain in gains.items() if np.sum(swap != np.arange(count)) <= 1]
        constant = [gain for swap, gain in gains.items() if len(set(swap)) == 1]
        assert regrets.swap[t - 1] == pytest.approx(max(gains.values()))
        assert regrets.internal[t - 1] == pytest.approx(max(single))
        assert regrets.external[t - 1] == pytest.approx(max(constant))


@pytest.mark.parametrize("step", [0.5, 3.0])
def test_the_bound_holds_against_an_adversary_and_is_not_idle(step):
    state, weights, payoffs = SwapState.uniform(2, step), [], []
    for _ in range(400):
        weights.append(state.weights)
        payoffs.append(np.eye(2)[state.weights.argmin()])
        state = state.paid(payoffs[-1])
    shares = Regrets(np.array(weights), np.array(payoffs)).swap / swap_regret_bound(2, step, 1, 400)
    # Both columns share the rounds, so this adversary extracts about half of the ηω²/8 term.
    assert 0.45 <= shares.max() <= 1
