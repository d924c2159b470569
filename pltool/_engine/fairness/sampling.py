"""Sampling a mixture's decisions, with random numbers that are hashed from each row's features."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.fairness.counts import Mask

Hashes = NDArray[np.uint64]


class Sampler:
    """A row's features fix its batch and its number in each draw, so equal rows are decided alike.

    Only the `uncertain` rows, on which the mixture's models disagree, need a random number.
    """

    def __init__(self, chances: Array, features: Array, seed: int) -> None:
        self.certain: Mask = chances == 1
        self.uncertain: Integers = np.flatnonzero((chances > 0) & (chances < 1))
        self._chances = chances[self.uncertain]
        self._keys = _hash_rows(features[self.uncertain])
        self._salt = np.random.SeedSequence(seed).generate_state(1, np.uint64)

    def batches(self, count: int) -> Integers:
        return (_hash(self._keys) % np.uint64(count)).astype(np.intp)

    def favoured(self, draws: Integers | int) -> Mask:
        """Among the uncertain rows, in one draw or in a draw for each."""
        salts = _hash(np.asarray(draws).astype(np.uint64) + self._salt)
        return _hash(self._keys ^ salts) / 2.0**64 < self._chances

    def decisions(self, draws: Sequence[int]) -> Mask:
        """`draws` has one for each batch. With none, equal rows take one draw after another."""
        own = np.array(draws)[self.batches(len(draws))] if draws else _earlier_copies(self._keys)
        decided = self.certain.copy()
        decided[self.uncertain] = self.favoured(own)
        return decided


def _hash(words: Hashes) -> Hashes:
    """SplitMix64's finalizer. Saved models depend on every bit of this and of `_hash_rows`."""
    words = (words ^ (words >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    words = (words ^ (words >> 27)) * np.uint64(0x94D049BB133111EB)
    return np.bitwise_xor(words, words >> 31)


def _hash_rows(rows: Array) -> Hashes:
    """As pandas hashes a table's rows. Adding 0 turns −0 into 0."""
    keys, multiplier = np.full(len(rows), 0x345678, np.uint64), 1_000_003
    for index, bits in enumerate((rows + 0).view(f"u{rows.itemsize}").T):
        keys = (keys ^ _hash(bits.astype(np.uint64))) * np.uint64(multiplier)
        multiplier += 82_520 + 2 * (rows.shape[1] - index)
    return keys + np.uint64(97_531)


def _earlier_copies(keys: Hashes) -> Integers:
    order = np.argsort(keys, kind="stable")
    return np.argsort(order) - np.searchsorted(keys[order], keys)
