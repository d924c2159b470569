"""The experts problem: learners that face the same payoffs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.progress import Progress
from pltool._engine.core.text import format_number
from pltool._engine.experts.leader import LeaderState
from pltool._engine.experts.markets import LearnerName, Market
from pltool._engine.experts.online_gradient import (
    DIAMETER,
    GradientState,
    gradient_bound,
    gradient_regret_bound,
)
from pltool._engine.game.lambda_players.hedge import HedgeState
from pltool._engine.game.lambda_players.swap_regret import SwapState
from pltool._engine.theory.check import Check, Symbols
from pltool._engine.theory.guarantee import SWAP_REGRET
from pltool._engine.theory.regret import (
    EXTERNAL_REGRET,
    GRADIENT_REGRET,
    LEADER_REGRET,
    ORDERING,
    Regrets,
    best_step,
    regret_bound,
    regret_symbols,
)


@dataclass(frozen=True)
class Learner:
    key: str
    step: float | None
    """The first, if the steps shrink."""
    regrets: Regrets
    bound: Array | None
    """On the regret that this player is built to keep small."""
    payoff_range: float

    @property
    def earnings(self) -> Array:
        return np.cumsum(np.vecdot(self.regrets.weights, self.regrets.payoffs))

    @property
    def series(self) -> dict[str, Array]:
        regrets = self.regrets
        return {"swap": regrets.swap, "internal": regrets.internal, "external": regrets.external}


_State = HedgeState | SwapState | LeaderState | GradientState


def _begin(
    name: LearnerName, market: Market, rounds: int, step: float | None
) -> tuple[_State, float | None, Array | None]:
    """A learner's first state, its step and its bound."""
    count, width = market.count, market.payoff_range
    if name == "follow_the_leader":
        return LeaderState(np.zeros(count)), None, None
    if name == "online_gradient":
        step = DIAMETER / gradient_bound(count, width)
        bound = gradient_regret_bound(count, width, rounds)
        return GradientState(np.full(count, 1 / count), step), step, bound
    # The swap-regret player runs one copy of Hedge for each column of M.
    copies = 1 if name == "hedge" else count
    step = step or best_step(count, copies, width, rounds)
    state = (HedgeState if name == "hedge" else SwapState).uniform(count, step)
    return state, step, regret_bound(count, copies, step, width, rounds)


def _play(
    first: Mapping[str, _State], market: Market, rounds: int, seed: int, progress: Progress
) -> tuple[dict[str, Array], Array]:
    """Each learner's weights, and the payoffs, with a row for each round."""
    pay, payoffs = market.begin(rounds, seed), np.empty((rounds, market.count))
    weights: dict[str, Array] = {name: np.empty_like(payoffs) for name in first}
    # Some learners' weights depend only on the totals paid, so all their rounds take one call.
    states = {
        name: state
        for name, state in first.items()
        if name in market.watched or not isinstance(state, HedgeState | LeaderState)
    }
    held: dict[str, Array] = {}
    for t in range(rounds):
        progress(t / rounds)
        for name, state in states.items():
            weights[name][t] = held[name] = state.weights
        payoffs[t] = payoff = pay(t, held)
        for name, state in states.items():
            states[name] = state.paid(payoff)
    totals = np.vstack([np.zeros(market.count), np.cumsum(payoffs[:-1], axis=0)])
    for name in first.keys() - states.keys():
        weights[name][:] = first[name].paid(totals).weights
    return weights, payoffs


def play_experts(
    names: Sequence[LearnerName],
    market: Market,
    rounds: int,
    step: float | None,
    seed: int,
    progress: Progress,
) -> list[Learner]:
    """One that an adversary watches plays too, but is not returned unless it is named."""
    begun = {name: _begin(name, market, rounds, step) for name in (*names, *market.watched)}
    states: dict[str, _State] = {name: each[0] for name, each in begun.items()}
    weights, payoffs = _play(states, market, rounds, seed, progress)
    return [
        Learner(
            name,
            begun[name][1],
            Regrets(weights[name], payoffs),
            begun[name][2],
            market.payoff_range,
        )
        for name in names
    ]


def _own_check(learner: Learner, rounding: float) -> Check:
    regrets = learner.regrets
    if learner.bound is None or learner.step is None:
        return LEADER_REGRET.not_applicable(
            "Follow the leader promises nothing. "
            f"It ends at {format_number(regrets.external[-1])} a round."
        )
    rounds, count = regrets.weights.shape
    values = regret_symbols(count, learner.step, learner.payoff_range, rounds)
    claim, symbol, regret = EXTERNAL_REGRET, r"\text{external}", regrets.external
    if learner.key == "swap_regret":
        claim, symbol, regret = SWAP_REGRET, r"\rho", regrets.swap
    elif learner.key == "online_gradient":
        claim, steepest = GRADIENT_REGRET, gradient_bound(count, learner.payoff_range)
        values = {"D": DIAMETER, "G": steepest, "T": values["T"]}
    return claim.compare(regret, learner.bound, {symbol: regret, **values}, rounding=rounding)


def check_regrets(learners: Sequence[Learner]) -> list[Check]:
    rounding = 1e-12 * float(np.abs(learners[0].regrets.payoffs).max())
    checks = [_own_check(each, rounding) for each in learners]
    by_key = {each.key: each for each in learners}
    hedge, swap = by_key.get("hedge"), by_key.get("swap_regret")
    if hedge and swap and swap.bound is not None:
        unpromised = replace(
            SWAP_REGRET, name="swap regret of Hedge", words="Hedge's swap regret vanishes."
        )
        reason = (
            f"Hedge promises nothing here. It ends at {format_number(hedge.regrets.swap[-1])}, "
            f"where the swap player is sure to be under {format_number(swap.bound[-1])}."
        )
        checks.append(unpromised.not_applicable(reason))
    regrets = [each.regrets for each in learners]
    lesser = np.concatenate([np.maximum(each.external, each.internal) for each in regrets])
    swaps = np.concatenate([each.swap for each in regrets])
    multiple = np.concatenate([each.weights.shape[1] * each.internal for each in regrets])
    broken = np.flatnonzero((lesser > swaps + rounding) | (swaps > multiple + rounding))
    values: Symbols = {
        **{
            rf"\text{{{name}}}": np.concatenate([each.series[name] for each in learners])
            for name in ("external", "internal", "swap")
        },
        "n": regrets[0].weights.shape[1],
    }
    if len(broken):
        return [*checks, ORDERING.judged("violated", "It fails in some round.", values, broken[0])]
    reason = "For both players, in every round. The values are the second player's last."
    return [*checks, ORDERING.judged("holds", reason, values, at=-1)]
