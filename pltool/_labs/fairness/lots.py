"""Turning a mixture's chances into decisions, by lots that belong to rows and not to places."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.fairness.counts import Mask


class Lots:
    """A row's features fix its batch, and its lot in each draw, so equal rows get equal decisions.

    Only the `open` rows, on which the mixture's models disagree, need a lot.
    """

    def __init__(self, chances: Array, features: Array, seed: int) -> None:
        self.certain: Mask = chances == 1
        self.open: Integers = np.flatnonzero((chances > 0) & (chances < 1))
        self._chances = chances[self.open]
        rows = pd.DataFrame(features[self.open])
        self._keys = pd.util.hash_pandas_object(rows, index=False).to_numpy()
        self._salt = np.random.SeedSequence(seed).generate_state(1, np.uint64)

    def batches(self, count: int) -> Integers:
        return (pd.util.hash_array(self._keys) % np.uint64(count)).astype(np.intp)

    def favoured(self, draws: Integers | int) -> Mask:
        """Among the open rows, in one draw or in a draw for each."""
        salts = pd.util.hash_array(np.asarray(draws).astype(np.uint64) + self._salt)
        return pd.util.hash_array(self._keys ^ salts) / 2.0**64 < self._chances

    def decisions(self, draws: Sequence[int]) -> Mask:
        """`draws` has one for each batch. With none, equal rows take one draw after another."""
        if draws:
            own = np.array(draws)[self.batches(len(draws))]
        else:
            own = pd.Series(self._keys).groupby(self._keys).cumcount().to_numpy()
        decided = self.certain.copy()
        decided[self.open] = self.favoured(own)
        return decided
