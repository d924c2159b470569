"""The experts problem: Hedge and the swap-regret player, facing the same payoffs."""

from dataclasses import dataclass, replace

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.progress import Progress
from pltool._engine.experts.markets import Market
from pltool._engine.game.lambda_players.hedge import HedgeState
from pltool._engine.game.lambda_players.swap_regret import SwapState
from pltool._engine.theory.check import Check
from pltool._engine.theory.guarantee import SWAP_REGRET
from pltool._engine.theory.regret import EXTERNAL_REGRET, ORDERING, Regrets, best_step, regret_bound


@dataclass(frozen=True)
class Learner:
    key: str
    step: float
    regrets: Regrets
    bound: Array
    """On the regret that this player is built to keep small."""

    @property
    def earnings(self) -> Array:
        return np.cumsum(np.vecdot(self.regrets.weights, self.regrets.payoffs))

    @property
    def series(self) -> dict[str, Array]:
        regrets = self.regrets
        return {"swap": regrets.swap, "internal": regrets.internal, "external": regrets.external}


def play_experts(
    market: Market, rounds: int, step: float | None, seed: int, progress: Progress
) -> tuple[Learner, Learner]:
    count, width = market.count, market.payoff_range
    # The swap-regret player runs one copy of Hedge for each column of M.
    hedge_step = step or best_step(count, 1, width, rounds)
    swap_step = step or best_step(count, count, width, rounds)
    hedge, swap = HedgeState.uniform(count, hedge_step), SwapState.uniform(count, swap_step)
    pay = market.begin(rounds, seed)
    payoffs, hedge_weights, swap_weights = np.empty((3, rounds, count))
    for t in range(rounds):
        progress(t / rounds)
        hedge_weights[t], swap_weights[t] = hedge.weights, swap.weights
        payoffs[t] = payoff = pay(t, {"hedge": hedge_weights[t], "swap_regret": swap_weights[t]})
        hedge, swap = hedge.paid(payoff), swap.paid(payoff)

    def learner(key: str, step: float, weights: Array, copies: int) -> Learner:
        bound = regret_bound(count, copies, step, width, rounds)
        return Learner(key, step, Regrets(weights, payoffs), bound)

    return (
        learner("hedge", hedge_step, hedge_weights, 1),
        learner("swap_regret", swap_step, swap_weights, count),
    )


def check_regrets(hedge: Learner, swap: Learner) -> list[Check]:
    rounding = 1e-12 * float(np.abs(hedge.regrets.payoffs).max())
    unpromised = replace(
        SWAP_REGRET, name="swap regret of Hedge", words="Hedge's swap regret vanishes."
    )
    checks = [
        EXTERNAL_REGRET.compare(hedge.regrets.external, hedge.bound, rounding=rounding),
        SWAP_REGRET.compare(swap.regrets.swap, swap.bound, rounding=rounding),
        unpromised.not_applicable(
            f"Hedge promises nothing here. It ends at {hedge.regrets.swap[-1]:.4g}, where the swap "
            f"player is sure to be under {swap.bound[-1]:.4g}."
        ),
    ]
    regrets = hedge.regrets, swap.regrets
    lesser = np.concatenate([np.maximum(each.external, each.internal) for each in regrets])
    swaps = np.concatenate([each.swap for each in regrets])
    multiple = np.concatenate([each.weights.shape[1] * each.internal for each in regrets])
    broken = np.any(lesser > swaps + rounding) or np.any(swaps > multiple + rounding)
    reason = "It fails in some round." if broken else "For both players, in every round."
    return [*checks, ORDERING.judged("violated" if broken else "holds", reason)]
