"""The regrets of a player on the simplex, averaged over the rounds so far."""

import math
from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array, running_mean
from pltool._engine.core.lazy import cached_property
from pltool._engine.theory.check import Claim, Symbols

EXTERNAL_REGRET = Claim(
    "external regret",
    "Hedge's external regret stays under its bound.",
    r"\text{external} \le \tfrac{\ln n}{\eta T} + \tfrac{\eta\omega^2}{8}",
)
GRADIENT_REGRET = Claim(
    "regret of online gradient descent",
    "Online gradient descent's external regret stays under its bound.",
    r"\text{external} \le 3DG/(2\sqrt T)",
)
LEADER_REGRET = Claim(
    "regret of follow the leader",
    "Follow the leader's external regret vanishes.",
    r"\text{external} \to 0",
)
ORDERING = Claim(
    "ordering",
    "Swap regret is the largest of the three, and at most n times the internal.",
    r"\text{external},\ \text{internal} \le \text{swap} \le n \cdot \text{internal}",
)


@dataclass(frozen=True)
class Regrets:
    weights: Array
    """λ_t, of shape (T, n)."""
    payoffs: Array
    """Δ_t, of the same shape."""

    @cached_property
    def matrices(self) -> Array:
        """S_ij − S_jj, where S_ij = mean λ_j Δ_i: the regret for not moving j's weight to i."""
        # With the rounds next to each other in memory, sums and maxima within a matrix are quick.
        payoffs, weights = self.payoffs.T.copy(), self.weights.T.copy()
        advantages = payoffs[:, None] - payoffs[None, :]
        return running_mean(np.moveaxis(advantages * weights, -1, 0))

    @cached_property
    def swap(self) -> Array:
        """Every column moves to its best row."""
        return self.matrices.max(axis=1).sum(axis=1)

    @cached_property
    def internal(self) -> Array:
        """One column moves."""
        return self.matrices.max(axis=(1, 2))

    @cached_property
    def external(self) -> Array:
        """Every column moves to the same row. It can be negative."""
        return self.matrices.sum(axis=2).max(axis=1)


def regret_bound(count: int, copies: int, step: float, payoff_range: float, rounds: int) -> Array:
    """copies · ln n/(ηt) + ηω²/8 for t = 1, …, T: Hedge is one copy, and swap regret takes n."""
    t = np.arange(1, rounds + 1)
    return copies * math.log(count) / (step * t) + step * payoff_range**2 / 8


def regret_symbols(count: int, step: float, payoff_range: float, rounds: int) -> Symbols:
    return {"n": count, r"\eta": step, "T": np.arange(1, rounds + 1), r"\omega": payoff_range}


def best_step(count: int, copies: int, payoff_range: float, rounds: int) -> float:
    """The step that minimizes `regret_bound` at the last round."""
    return math.sqrt(8 * copies * math.log(count) / rounds) / max(payoff_range, 1e-12)


def swap_regret_bound(count: int, step: float, payoff_range: float, rounds: int) -> Array:
    return regret_bound(count, count, step, payoff_range, rounds)
