"""Functions f_1, …, f_T on one domain, and what a search finds of their minima and changes."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import partial
from typing import ClassVar

import numpy as np

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.oracle import Gradient
from pltool._engine.domains import Domain
from pltool._engine.numerics.search import lowest_from, samples, worst_if_undefined

Rounds = int | Integers

_VALUES_PER_BATCH = 200_000
_STEPS = 25
# Ties, as along a valley of minimizers, go to the extra point.
_HANDICAPS = 1e-12 * np.array([0, 1, 1, 1])
_SIGNS = np.reshape([1.0, -1.0], (2, 1, 1))


class FunctionSequence(ABC):
    """Rounds count from 0, and broadcast against points."""

    domain: Domain
    steps_to_minimum: ClassVar[int] = _STEPS

    @abstractmethod
    def value(self, points: Array, t: Rounds) -> Array: ...

    @abstractmethod
    def gradient(self, points: Array, t: Rounds) -> Array: ...

    def gradient_of(self, t: Rounds) -> Gradient:
        return partial(self.gradient, t=t)

    @property
    @abstractmethod
    def guesses(self) -> Array:
        """For each round, a point that its searches also start from."""

    def minima(self) -> tuple[Array, Array]:
        """Each round's minimizer and least value."""
        return self._searched_minima

    @cached_property
    def _searched_minima(self) -> tuple[Array, Array]:
        found, least = np.empty_like(self.guesses), np.empty(len(self.guesses))
        for rounds, points in self._batches(first=0):
            t = rounds[:, None]
            starts = self._starts(rounds, points, self.value(points, t))
            value, gradient = partial(self.value, t=t), partial(self.gradient, t=t)
            found[rounds], least[rounds] = lowest_from(
                value, gradient, self.domain, starts, self.steps_to_minimum, _HANDICAPS
            )
        return found, least

    @cached_property
    def changes(self) -> Array:
        """sup |f_t − f_{t−1}| over the domain in each round, and 0 in the first."""
        return np.concatenate([[0.0], np.maximum(np.maximum(*self._rises_and_falls()), 0)])

    def _rises_and_falls(self) -> tuple[Array, Array]:
        largest = np.empty((2, len(self.guesses)))
        for rounds, points in self._batches(first=1):
            largest[:, rounds] = self._largest_changes(rounds, points)
        return largest[0, 1:], largest[1, 1:]

    def _largest_changes(self, rounds: Integers, points: Array) -> Array:
        """Upwards and downwards, searched as one batch."""
        t = rounds[:, None]

        def value(points: Array) -> Array:
            return _SIGNS * (self.value(points, t - 1) - self.value(points, t))

        def gradient(points: Array) -> Array:
            return _SIGNS[..., None] * (self.gradient(points, t - 1) - self.gradient(points, t))

        sampled = self.value(points, np.vstack([t[0] - 1, t]))
        starts = self._starts(rounds, points, -_SIGNS * np.diff(sampled, axis=0))
        return -lowest_from(value, gradient, self.domain, starts, _STEPS)[1]

    def _batches(self, first: int) -> Iterator[tuple[Integers, Array]]:
        """Consecutive rounds, and the points at which to sample them."""
        rounds = np.arange(first, len(self.guesses))
        bounds = self.domain.require_bounds(self.guesses.shape[1])
        points = samples(self.domain, bounds, 17 if len(rounds) <= 5000 else 7)
        size = _VALUES_PER_BATCH // len(points)
        for begin in range(0, len(rounds), size):
            yield rounds[begin : begin + size], points

    def _starts(self, rounds: Integers, points: Array, scores: Array) -> Array:
        """Each round's guess, and its three best samples."""
        best = points[np.argpartition(worst_if_undefined(scores), 3)[..., :3]]
        guesses = np.broadcast_to(self.guesses[rounds, None], best[..., :1, :].shape)
        return np.concatenate([guesses, best], axis=-2)
