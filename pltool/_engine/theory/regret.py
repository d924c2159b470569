"""The regrets of a player on the simplex, averaged over the rounds so far."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pltool._engine.arrays import Array, running_mean


@dataclass(frozen=True)
class Regrets:
    weights: Array
    """λ_t, of shape (T, n)."""
    payoffs: Array
    """Δ_t, of the same shape."""

    @cached_property
    def matrices(self) -> Array:
        """S_ij − S_jj, where S_ij = mean λ_j Δ_i: the regret for not moving j's weight to i."""
        advantages = self.payoffs[:, :, None] - self.payoffs[:, None, :]
        return running_mean(advantages * self.weights[:, None, :])

    @cached_property
    def swap(self) -> Array:
        """Every column moves to its best row."""
        return self.matrices.max(axis=1).sum(axis=1)


def swap_regret_bound(count: int, step: float, payoff_range: float, rounds: int) -> Array:
    """n ln n/(ηt) + ηω²/8 for t = 1, …, T."""
    t = np.arange(1, rounds + 1)
    return count * math.log(count) / (step * t) + step * payoff_range**2 / 8
