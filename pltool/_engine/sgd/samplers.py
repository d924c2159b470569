"""Unbiased estimates of a gradient: with added noise, or from a minibatch.

Every run draws from a stream of its own, so adding a run changes no other.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.objectives import Objective
from pltool._engine.objectives.finite_sums import MAX_BATCH, FiniteSum, SquaredLoss

Draws = NDArray[Any]

_MOST_DRAWN_AT_ONCE = 1_000_000


class Sampler(ABC):
    @abstractmethod
    def draw(self, stream: Generator, steps: int, dimension: int) -> Draws:
        """One run's randomness, with a row for each step."""

    @abstractmethod
    def gradient(self, points: Array, draws: Draws) -> Array: ...

    @abstractmethod
    def deviation(self, points: Array, mesh: float) -> float:
        """A bound on σ = √E‖g − ∇f‖² within `mesh` of the points. It may be infinite."""

    def draw_all(self, streams: Sequence[Generator], steps: int, dimension: int) -> Iterator[Draws]:
        """Each step's draws for all runs. A stream gives the same numbers in blocks as at once."""
        block = max(_MOST_DRAWN_AT_ONCE // (len(streams) * self.width(dimension)), 1)
        for first in range(0, steps, block):
            count = min(block, steps - first)
            yield from np.stack([self.draw(each, count, dimension) for each in streams], axis=1)

    def width(self, dimension: int) -> int:
        """How many numbers one run's step may take to draw or to evaluate."""
        return dimension

    def stable_step(self) -> float:
        """The constant step past which this noise makes E‖θ‖² grow for ever, if that is known."""
        return float("inf")


@dataclass(frozen=True)
class GaussianNoise(Sampler):
    objective: Objective
    sigma: float

    def draw(self, stream: Generator, steps: int, dimension: int) -> Array:
        return stream.normal(0, self.sigma / np.sqrt(dimension), (steps, dimension))

    def gradient(self, points: Array, draws: Draws) -> Array:
        return self.objective.gradient(points) + draws

    def deviation(self, points: Array, mesh: float) -> float:
        return self.sigma


@dataclass(frozen=True)
class Minibatch(Sampler):
    objective: FiniteSum
    size: int
    replace: bool

    @property
    def variance_share(self) -> float:
        """Of a single row's variance."""
        n, b = self.objective.row_count, self.size
        return 1 / b if self.replace else (n - b) / (b * (n - 1))

    def width(self, dimension: int) -> int:
        return max(dimension, self.objective.rows_visited // 4)

    def draw(self, stream: Generator, steps: int, dimension: int) -> Integers:
        rows = self.objective.row_count
        if self.replace or self.size == 1:
            return stream.integers(rows, size=(steps, self.size)).astype(np.int16)
        if rows > MAX_BATCH:  # too many to shuffle for every step
            return np.array([stream.choice(rows, self.size, replace=False) for _ in range(steps)])
        return stream.random((steps, rows)).argsort(axis=1)[:, : self.size].astype(np.int16)

    def gradient(self, points: Array, draws: Draws) -> Array:
        return self.objective.row_gradients(points, draws).mean(axis=-2)

    def deviation(self, points: Array, mesh: float) -> float:
        if self.variance_share == 0:
            return 0.0
        data = self.objective
        sampled = data.row_smoothness * mesh
        if sampled < np.inf:
            sampled += np.sqrt(data.row_variance(points).max())
        return float(min(sampled, np.sqrt(data.variance_ceiling)) * np.sqrt(self.variance_share))

    def stable_step(self) -> float:
        """On least squares, a batch with the Hessian B turns the error e into (I − ηB)e + noise.

        So M = E eeᵀ becomes M − η(HM + MH) + η² E[BMB], which contracts only below this η.
        """
        if not isinstance(self.objective, SquaredLoss):
            return float("inf")
        count, share = self.objective.row_count, self.variance_share
        _, sizes, axes = np.linalg.svd(self.objective.matrix, full_matrices=False)
        kept = sizes > 1e-7 * sizes[0]
        rows, curvatures = self.objective.matrix @ axes[kept].T, sizes[kept] ** 2 / count
        # H is diagonal on these axes, and M is symmetric, so its upper triangle is enough.
        i, j = np.triu_indices(len(curvatures))
        sums = curvatures[i] + curvatures[j]
        products = rows[:, i] * rows[:, j] * np.sqrt(np.where(i == j, 1, 2) / sums)
        exact = np.diag(curvatures[i] * curvatures[j] / sums)
        growth = share * products.T @ products / count + (1 - share) * exact
        return 1 / float(np.linalg.eigvalsh(growth)[-1])


def streams_of(seed: int, runs: int) -> list[Generator]:
    return np.random.default_rng(seed).spawn(runs)
