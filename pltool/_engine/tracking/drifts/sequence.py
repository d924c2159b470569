"""Functions f_1, …, f_T on one domain, and what a search finds of their minima and changes."""

from abc import ABC, abstractmethod
from functools import partial
from typing import ClassVar, Protocol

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


class PerRound(Protocol):
    def __call__(self, points: Array, t: Rounds) -> Array: ...


class FunctionSequence(ABC):
    """Rounds count from 0, and broadcast against points."""

    domain: Domain
    steps_to_minimum: ClassVar[int] = _STEPS

    @abstractmethod
    def value(self, points: Array, t: Rounds) -> Array: ...

    @abstractmethod
    def gradient(self, points: Array, t: Rounds) -> Array: ...

    @abstractmethod
    def gradient_of(self, t: Rounds) -> Gradient: ...

    @property
    @abstractmethod
    def guesses(self) -> Array:
        """For each round, a point that its searches also start from."""

    def minima(self) -> tuple[Array, Array]:
        """Each round's minimizer and least value."""
        rounds = np.arange(len(self.guesses))
        return self._lowest(self.value, self.gradient, rounds, self.guesses, self.steps_to_minimum)

    @cached_property
    def changes(self) -> Array:
        """sup |f_t − f_{t−1}| over the domain in each round, and 0 in the first."""
        return np.concatenate([[0.0], np.maximum(np.maximum(*self._rises_and_falls()), 0)])

    def _rises_and_falls(self) -> tuple[Array, Array]:
        return self._largest_change(1), self._largest_change(-1)

    def _largest_change(self, sign: int) -> Array:
        def negated_change(of: PerRound) -> PerRound:
            return lambda points, t: sign * (of(points, t - 1) - of(points, t))

        rounds = np.arange(1, len(self.guesses))
        _, least = self._lowest(
            negated_change(self.value), negated_change(self.gradient), rounds, self.guesses[1:]
        )
        return -least

    def _lowest(
        self,
        value: PerRound,
        gradient: PerRound,
        rounds: Integers,
        also_from: Array,
        steps: int = _STEPS,
    ) -> tuple[Array, Array]:
        """Search each round from its three best samples and one point more."""
        bounds = self.domain.require_bounds(self.guesses.shape[1])
        points = samples(self.domain, bounds, 17 if len(rounds) <= 5000 else 7)
        found, least = np.empty_like(also_from), np.empty(len(rounds))
        size = _VALUES_PER_BATCH // len(points)
        for begin in range(0, len(rounds), size):
            batch = slice(begin, begin + size)
            t = rounds[batch, None]
            best = np.argpartition(worst_if_undefined(value(points, t)), 3, axis=1)[:, :3]
            starts = np.concatenate([also_from[batch, None], points[best]], axis=1)
            found[batch], least[batch] = lowest_from(
                partial(value, t=t), partial(gradient, t=t), self.domain, starts, steps, _HANDICAPS
            )
        return found, least
