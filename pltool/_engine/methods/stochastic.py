"""Projected SGD: θ ← Π(θ − η_k g), where g is an unbiased estimate of ∇f(θ).

Every run draws from a stream of its own, so adding a run changes no other.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from pltool._engine.arrays import Array, Integers, norm
from pltool._engine.domains import Domain
from pltool._engine.objectives import Objective
from pltool._engine.objectives.finite_sums import FiniteSum
from pltool._engine.progress import Progress

Draws = NDArray[Any]


class Sampler(ABC):
    @abstractmethod
    def draw(self, stream: Generator, steps: int, dimension: int) -> Draws:
        """One run's randomness, with a row for each step."""

    @abstractmethod
    def gradient(self, points: Array, draws: Draws) -> Array: ...

    @abstractmethod
    def deviation(self, points: Array, mesh: float) -> float:
        """A bound on σ = √E‖g − ∇f‖² within `mesh` of the points. It may be infinite."""

    def draw_all(self, streams: Sequence[Generator], steps: int, dimension: int) -> Draws:
        return np.stack([self.draw(stream, steps, dimension) for stream in streams], axis=1)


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
        n, b = self.objective.rows, self.size
        return 1 / b if self.replace else (n - b) / (b * (n - 1))

    def draw(self, stream: Generator, steps: int, dimension: int) -> Integers:
        rows = self.objective.rows
        if self.replace or self.size == 1:
            return stream.integers(rows, size=(steps, self.size)).astype(np.int16)
        return stream.random((steps, rows)).argsort(axis=1)[:, : self.size].astype(np.int16)

    def gradient(self, points: Array, draws: Draws) -> Array:
        return self.objective.row_gradients(points, draws).mean(axis=-2)

    def deviation(self, points: Array, mesh: float) -> float:
        if self.variance_share == 0:
            return 0.0
        data = self.objective
        sampled = np.sqrt(data.row_variance(points).max()) + data.row_smoothness * mesh
        return float(min(sampled, np.sqrt(data.variance_ceiling)) * np.sqrt(self.variance_share))


def streams_of(seed: int, runs: int) -> list[Generator]:
    return np.random.default_rng(seed).spawn(runs)


def stochastic_descent(
    sampler: Sampler, domain: Domain, starts: Array, sizes: Array, draws: Draws, progress: Progress
) -> Array:
    """The starts, then the points after each step. Sizes and draws broadcast against the runs."""
    paths = np.empty((len(sizes) + 1, *starts.shape))
    paths[0] = points = starts
    for k, (size, draw) in enumerate(zip(sizes, draws, strict=True)):
        paths[k + 1] = points = domain.project(points - size * sampler.gradient(points, draw))
        if k % 200 == 0:
            progress(k / len(sizes))
    return paths


def batch_errors(
    data: FiniteSum, point: Array, replace: bool, stream: Generator, count: int
) -> Array:
    """‖g − ∇f‖² for `count` batches of every size from 1 to n, of shape (n, count)."""
    picks = Minibatch(data, data.rows, replace).draw(stream, count, len(point))
    errors = data.row_gradients(point, np.arange(data.rows)) - data.gradient(point)
    return (norm(np.cumsum(errors[picks], axis=1)) / np.arange(1, data.rows + 1)).T ** 2
