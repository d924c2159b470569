"""Hedge and the swap-regret player, facing the same payoffs."""

from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.progress import Progress
from pltool._engine.experts.markets import Market
from pltool._engine.game.lambda_players.hedge import HedgeState
from pltool._engine.game.lambda_players.swap_regret import SwapState
from pltool._engine.theory.regret import Regrets, best_step, regret_bound

STOCK_NAMES = "ABCDEFGH"


@dataclass(frozen=True)
class Investor:
    key: str
    title: str
    color: str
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


def invest(
    market: Market, rounds: int, step: float | None, seed: int, progress: Progress
) -> tuple[Investor, Investor]:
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

    def investor(
        key: str, title: str, color: str, step: float, weights: Array, copies: int
    ) -> Investor:
        bound = regret_bound(count, copies, step, width, rounds)
        return Investor(key, title, color, step, Regrets(weights, payoffs), bound)

    return (
        investor("hedge", "Hedge", "player1", hedge_step, hedge_weights, 1),
        investor("swap_regret", "Swap player", "player0", swap_step, swap_weights, count),
    )
