"""Follow the leader: everything on the option that has paid most so far. Ties share it.

Guarantee: none. Payoffs that alternate give it the same regret in every round.
Source: Kalai and Vempala, "Efficient Algorithms for Online Decision Problems".
"""

from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array


@dataclass(frozen=True)
class LeaderState:
    totals: Array

    @property
    def weights(self) -> Array:
        # Sums of the same payoffs in another order differ in their last digits.
        rounding = 1e-12 * np.abs(self.totals).max(axis=-1, keepdims=True)
        leaders = self.totals >= self.totals.max(axis=-1, keepdims=True) - rounding
        return leaders / leaders.sum(axis=-1, keepdims=True)

    def paid(self, payoff: Array) -> "LeaderState":
        return LeaderState(self.totals + payoff)
