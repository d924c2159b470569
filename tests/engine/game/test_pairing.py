import numpy as np
import pytest

from pltool import PltoolError
from pltool._experiment import load
from tests.games import HS22, played, player, typed


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"theta": "warm_start"}, "theta_player: warm_start needs a bounded domain"),
        ({"theta": "best_response"}, "theta_player: best_response needs a bounded domain"),
        ({"theta": "best_response", "box": 3, "start": [0, 0, 0]}, "2 variables, not 3"),
        ({"dual": player("swap_regret", drift=1)}, "lambda_player.drift: on an unbounded"),
        ({"dual": player("swap_regret", step=1, objective_share=0.9)}, "objective_share: a const"),
        ({"dual": player("augmented", penalty=0)}, "lambda_player.penalty: .* above 0"),
        ({"dual": "extragradient", "theta": "backtracking"}, "one gradient step ahead"),
        ({"dual": "penalty", "theta": "warm_start", "box": 3}, "adds a penalty"),
        ({"theta": "warm_start", "box": 3, "order": "simultaneous"}, "order: warm_start"),
        ({"dual": "augmented", "theta": "quasi_newton", "order": "simultaneous"}, "must wait"),
        ({"dual": "augmented", "proxies": ["x + y <= 1"]}, "enforce the proxies"),
        ({"proxies": ["x + y = 1"]}, "problem.proxies.0: write it like its constraint"),
        ({"proxies": ["", "", "x <= 1"]}, "problem.proxies.2: there is no constraint"),
    ],
)
def test_a_pairing_that_makes_no_sense_is_refused_before_it_runs(keys, message):
    with pytest.raises(PltoolError, match=message):
        load(typed(*HS22, **keys))


@pytest.mark.parametrize(
    "kind", ["swap_regret", "hedge", "ascent", "optimistic", "nupi", "extragradient"]
)
def test_a_huge_step_keeps_lambda_on_the_simplex(kind):
    weights = played(typed(*HS22, 10, dual=player(kind, step=1e6), rounds=100)).weights
    assert len(weights) == 100
    assert weights.min() >= 0
    assert np.allclose(weights.sum(axis=1), 1)


@pytest.mark.parametrize("order", ["alternating", "simultaneous"])
@pytest.mark.parametrize(
    "kind", ["hedge", "ascent", "nupi", "extragradient", "augmented", "penalty"]
)
def test_with_no_constraints_every_game_is_plain_descent(kind, order):
    found = played(typed("(x - 1)^2 + 2y^2", dual=kind, order=order, rounds=100))
    assert found.points[-1] == pytest.approx([1, 0], abs=1e-6)
