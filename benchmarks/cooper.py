"""The rules that `cooper-optim` also has: how far apart the iterates get, and the time a round.

It needs `torch` and `cooper-optim`, which pltool itself does not.
"""

import time
from collections import deque
from dataclasses import replace
from functools import partial
from itertools import islice

import cooper
import numpy as np
import torch

from benchmarks import cpu_seconds, report
from pltool._engine.core.oracle import Oracle
from pltool._engine.game.loop import rounds, run_game
from pltool._experiment import load

ROUNDS, START, STEP, DUAL_STEP, PENALTY = 500, [2.0, 2.0], 0.02, 0.1, 1.5
RUNS, PAIRS = 1000, 11


class HockSchittkowski22(cooper.ConstrainedMinimizationProblem):
    def __init__(self, formulation):
        super().__init__()
        parts = {}
        if formulation.expects_multiplier:
            parts["multiplier"] = cooper.multipliers.DenseMultiplier(2, dtype=torch.float64)
        if formulation.expects_penalty_coefficient:
            penalty = torch.tensor(PENALTY, dtype=torch.float64)
            parts["penalty_coefficient"] = cooper.penalty_coefficients.DensePenaltyCoefficient(
                penalty
            )
        self.limits = cooper.Constraint(cooper.ConstraintType.INEQUALITY, formulation, **parts)

    def compute_cmp_state(self, point):
        x, y = point
        violation = cooper.ConstraintState(violation=torch.stack([x + y - 2, x**2 - y]))
        loss = (x - 2) ** 2 + (y - 1) ** 2
        return cooper.CMPState(loss=loss, observed_constraints={self.limits: violation})


def theirs(player, order):
    """θ after each round, and the seconds that a round took."""
    optim, formulations, kind = cooper.optim, cooper.formulations, player["kind"]
    special = {
        "augmented": formulations.AugmentedLagrangian,
        "penalty": formulations.QuadraticPenalty,
    }
    problem = HockSchittkowski22(special.get(kind, formulations.Lagrangian))
    point = torch.nn.Parameter(torch.tensor(START, dtype=torch.float64))
    descent = optim.ExtraSGD if kind == "extragradient" else torch.optim.SGD
    primal = descent([point], lr=STEP)
    if kind == "penalty":
        optimizer = optim.UnconstrainedOptimizer(cmp=problem, primal_optimizers=primal)
    else:
        ascent = {
            "optimistic": partial(optim.nuPI, Kp=1.0, Ki=1.0),
            "nupi": partial(optim.nuPI, Kp=2.0, Ki=1.0, ema_nu=0.3),
        }.get(kind, descent)
        dual = ascent(problem.dual_parameters(), lr=player.get("step", PENALTY), maximize=True)
        scheme = {
            "alternating": optim.AlternatingPrimalDualOptimizer,
            "simultaneous": optim.SimultaneousOptimizer,
        }[order]
        if kind == "extragradient":
            scheme = optim.ExtrapolationConstrainedOptimizer
        optimizer = scheme(cmp=problem, primal_optimizers=primal, dual_optimizers=dual)
    points, began = [], time.process_time()
    for _ in range(ROUNDS):
        optimizer.roll(compute_cmp_state_kwargs={"point": point})
        if not points and kind in ("optimistic", "nupi"):
            # Its documentation starts ξ at the first violation, as we do, but its code starts at 0.
            (multipliers,) = problem.dual_parameters()
            dual.state[multipliers]["xi"] = multipliers.grad.clone()
        points.append(point.tolist())
    return np.array(points), (time.process_time() - began) / ROUNDS


def game_of(player, order):
    problem = {"minimize": "(x - 2)^2 + (y - 1)^2", "subject_to": ["x + y <= 2", "x^2 <= y"]}
    return load(
        {
            "lab": "game",
            "rounds": ROUNDS + 1,
            "start": START,
            "order": order,
            "problem": {"kind": "typed", **problem},
            "theta_player": {"kind": "gradient_step", "step": STEP},
            "lambda_player": player,
        }
    ).game


def ours(player, order):
    game = game_of(player, order)
    run = partial(run_game, *game)
    points, seconds = run().points, cpu_seconds(run, repeats=1)
    # Simultaneous play records the start as round 1.
    return points[1:] if order == "simultaneous" else points[:-1], seconds / ROUNDS


def batched(player):
    """The same loop from many starts at once: where the first ends, and seconds a run and round."""
    game = game_of(player, "alternating")
    starts = START + np.linspace(0, 1, RUNS)[:, None] * [-3, -2]
    setup = replace(game.setup, problem=replace(game.setup.problem, start=starts))

    def last_points():
        played = rounds(setup, game.theta_player, game.lambda_player, Oracle())
        return deque(islice(played, ROUNDS), maxlen=1)[0][0]

    return last_points()[0], cpu_seconds(last_points) / ROUNDS / RUNS


def compare(name, player, order, at_least=None):
    """Timed in pairs, so that a change in the machine's pace falls on both."""
    pairs = [(*ours(player, order), *theirs(player, order)) for _ in range(PAIRS)]
    mine, my_times, points, times = map(np.array, zip(*pairs, strict=True))
    report(f"{name}: Cooper's time over ours", np.median(times / my_times), "×", at_least=at_least)
    report("  our round", 1e6 * np.median(my_times), "µs")
    report("  largest difference in θ", np.abs(mine - points).max(), at_most=1e-12)
    return points[0, -1], np.median(times)


def main():
    torch.set_num_threads(1)
    both = ("alternating", "simultaneous")
    ascent = {"kind": "ascent", "step": DUAL_STEP}
    compare("ascent, simultaneous", ascent, "simultaneous", at_least=20)
    their_end, their_time = compare("ascent, alternating", ascent, "alternating", at_least=20)
    my_end, my_time = batched(ascent)
    report("1,000 runs batched: Cooper's time over ours", their_time / my_time, "×", at_least=500)
    report("  difference in the first run's θ", np.abs(my_end - their_end).max(), at_most=1e-12)
    for player, orders in (
        ({"kind": "optimistic", "step": DUAL_STEP}, both),
        ({"kind": "nupi", "step": DUAL_STEP}, both),
        ({"kind": "extragradient", "step": DUAL_STEP}, both[1:]),
        ({"kind": "augmented", "penalty": PENALTY}, both),
        ({"kind": "penalty", "penalty": PENALTY}, both[:1]),
    ):
        for order in orders:
            compare(f"{player['kind']}, {order}", player, order)
