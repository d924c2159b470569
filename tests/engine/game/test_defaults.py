"""With default settings, the rules find the optimum of small convex problems in 2,000 rounds."""

import pytest

from pltool._engine.solution.solutions import Solutions
from tests.games import HS22, played, typed
from tests.support import one_in

PROBLEMS = {
    "lens": ("(x-1.5)^2/2 + 2(y+0.5)^2", ["x^2 + y^2 <= 1", "(x-1)^2 + (y-1)^2 <= 1"], 1.5, 0.625),
    "bilinear": ("x + y/2", ["x >= 0", "y >= 0"], 1, 0),
    "four": (
        "((x-2)^2 + (y-1.5)^2)/2",
        ["x <= 1", "x + 2y <= 2", "x >= -1", "x^2 + y^2 <= 4"],
        2,
        1,
    ),
    "hs10": ("x - y", ["3x^2 - 2x*y + y^2 <= 1"], 10, -1),
    "hs11": ("(x-5)^2 + y^2 - 25", ["x^2 <= y"], 10, -8.498464),
    "hs12": ("x^2/2 + y^2 - x*y - 7x - 7y", ["4x^2 + y^2 <= 25"], 10, -30),
    "hs22": (*HS22, 10, 1),
    "equality": ("x^2 + 2y^2", ["x + y = 3"], 5, 6),
    "exponential": ("exp(x) + exp(y)", ["x + y >= 0"], 2, 2),
}
DAMPED = ["optimistic", "nupi", "extragradient", "augmented", "self_scaling"]
UNDAMPED = ["swap_regret", "hedge", "ascent"]
THETA_PLAYERS = ["warm_start", "gradient_step", "sgd_step", "best_response"]


def pairings():
    """A quick run gives each player a fifth of the problems, in rotation."""
    for row, kind in enumerate(DAMPED + UNDAMPED + THETA_PLAYERS):
        yield from one_in(5, [(kind, name) for name in PROBLEMS], first=row)


@pytest.mark.parametrize(("kind", "name"), list(pairings()))
def test_a_player_named_alone_converges(kind, name):
    *problem, optimum = PROBLEMS[name]
    found = played(
        typed(*problem, rounds=2000, **{"theta" if kind in THETA_PLAYERS else "dual": kind})
    )
    solutions = Solutions.of(found.points, found.values, found.weights[:, 0])
    # Noise never dies down, and without curvature or damping the iterates orbit.
    settles = kind != "sgd_step" and (name != "bilinear" or kind in DAMPED)
    for solution in [solutions.shrunk, solutions.last][: 1 + settles]:
        assert solution.objective == pytest.approx(optimum, abs=1e-4)
        assert solution.max_violation < 1e-4


@pytest.mark.parametrize("penalty", [100, 10_000])
def test_a_penalty_stays_infeasible_by_the_multiplier_over_c(penalty):
    found = played(typed(*HS22, dual={"kind": "penalty", "penalty": penalty}, rounds=50))
    assert found.values[-1, 1:] == pytest.approx([2 / 3 / penalty] * 2, rel=0.02)
