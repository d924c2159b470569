"""Means of a loss over rows of data: f(θ) = mean ℓ(⟨a_i, θ⟩, y_i)."""

from abc import abstractmethod
from collections.abc import Callable
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, Integers, dot, norm, rotated
from pltool._engine.core.interruption import checkpoint
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.parameters import component, parameter
from pltool._engine.domains import Ball
from pltool._engine.objectives.base import Objective, Placement, PlanarObjective

MAX_BATCH = 200
_MOST_SCORES = 1_000_000
_TRUE_WEIGHTS = np.array([0.8, -0.5])


class FiniteSum(Objective):
    least_at_origin: ClassVar[bool] = False
    sharpest_loss: ClassVar[float]
    """The largest second derivative of ℓ."""

    @property
    @abstractmethod
    def matrix(self) -> Array:
        """A row for each a_i."""

    @property
    @abstractmethod
    def labels(self) -> Array: ...

    @abstractmethod
    def _loss_slopes(self, scores: Array, labels: Array) -> Array: ...

    @abstractmethod
    def hessian(self, points: Array) -> Array: ...

    @property
    def row_count(self) -> int:
        return len(self.labels)

    @property
    def rows_visited(self) -> int:
        """The most that a step of SGD reads, with its gap."""
        return self.row_count

    @cached_property
    def _gram(self) -> Array:
        return self.matrix.T @ self.matrix / self.row_count

    def _in_blocks(self, function: Callable[[Array], Array], points: Array) -> Array:
        """So that a whole grid's scores on a long table are never held at once."""
        flat, size = points.reshape(-1, points.shape[-1]), _MOST_SCORES // self.row_count
        if len(flat) <= size:
            return function(points)
        parts = []
        for first in range(0, len(flat), size):
            checkpoint()
            parts.append(function(flat[first : first + size]))
        return np.concatenate(parts).reshape(*points.shape[:-1], *parts[0].shape[1:])

    def row_gradients(self, points: Array, rows: Integers) -> Array:
        """Shapes (..., d) and (..., b) to (..., b, d)."""
        features = self.matrix[rows]
        scores = dot(features, points[..., None, :])
        return self._loss_slopes(scores, self.labels[rows])[..., None] * features

    def row_variance(self, points: Array) -> Array:
        """σ² at each point: the mean of ‖∇f_i − ∇f‖²."""

        def variance(points: Array) -> Array:
            slopes = self._loss_slopes(points @ self.matrix.T, self.labels)
            mean = slopes @ self.matrix / self.row_count
            return slopes**2 @ dot(self.matrix, self.matrix) / self.row_count - dot(mean, mean)

        return self._in_blocks(variance, points)

    @property
    def row_smoothness(self) -> float:
        """How fast σ can change with θ."""
        return self.sharpest_loss * float(np.sqrt(np.mean(norm(self.matrix) ** 4)))

    @property
    def variance_ceiling(self) -> float:
        """A bound on σ² over the whole space."""
        return float("inf")

    def proved_beta(self, placement: Placement) -> float:
        return self.sharpest_loss * float(np.linalg.eigvalsh(self._gram)[-1])


def _least_eigenvalue(matrix: Array) -> float:
    """0, if rounding cannot tell it from 0."""
    least, largest = np.linalg.eigvalsh(matrix)[[0, -1]]
    return float(least) if least > 1e-13 * largest else 0.0


class SquaredLoss(FiniteSum):
    sharpest_loss: ClassVar[float] = 1.0

    @cached_property
    def _fit(self) -> tuple[Array, float]:
        weights = np.linalg.lstsq(self.matrix, self.labels)[0]
        return weights, float(np.mean((self.matrix @ weights - self.labels) ** 2)) / 2

    def _loss_slopes(self, scores: Array, labels: Array) -> Array:
        return scores - labels

    def value(self, points: Array) -> Array:
        weights, least = self._fit
        return least + dot(points - weights, self.gradient(points)) / 2

    def gradient(self, points: Array) -> Array:
        return (points - self._fit[0]) @ self._gram

    def hessian(self, points: Array) -> Array:
        return np.broadcast_to(self._gram, (*points.shape, points.shape[-1]))

    @property
    def rows_visited(self) -> int:
        return min(self.row_count, MAX_BATCH)

    @property
    def latex(self) -> str:
        return rf"\tfrac1{{{self.row_count}}}\sum_i \tfrac12(\langle a_i, \theta\rangle - y_i)^2"

    def known_minimizer(self, dimension: int) -> Array:
        return self._fit[0]

    def proved_mu(self, placement: Placement) -> float | None:
        return self.proved_convexity(placement) or None

    def proved_convexity(self, placement: Placement) -> float:
        return _least_eigenvalue(self._gram)


class LogisticLoss(FiniteSum):
    """Its labels are ±1."""

    sharpest_loss: ClassVar[float] = 0.25

    def _loss_slopes(self, scores: Array, labels: Array) -> Array:
        return (np.tanh(scores / 2) - labels) / 2

    @cached_property
    def _signed(self) -> Array:
        return self.matrix.T * self.labels

    def value(self, points: Array) -> Array:
        def mean_loss(points: Array) -> Array:
            margins = points @ self._signed
            return (np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)).mean(axis=-1)

        return self._in_blocks(mean_loss, points)

    def gradient(self, points: Array) -> Array:
        def mean_slope(points: Array) -> Array:
            slopes = self._loss_slopes(points @ self.matrix.T, self.labels)
            return slopes @ self.matrix / self.row_count

        return self._in_blocks(mean_slope, points)

    def hessian(self, points: Array) -> Array:
        def mean_bend(points: Array) -> Array:
            bends = 1 / (2 * np.cosh(points @ self.matrix.T / 2)) ** 2
            return self.matrix.T * bends[..., None, :] @ self.matrix / self.row_count

        return self._in_blocks(mean_bend, points)

    @property
    def latex(self) -> str:
        return rf"\tfrac1{{{self.row_count}}}\sum_i \ln(1 + e^{{-y_i\langle a_i, \theta\rangle}})"

    @property
    def variance_ceiling(self) -> float:
        return float(np.trace(self._gram))

    def proved_mu(self, placement: Placement) -> float | None:
        # On an unbounded domain the gap grows without limit and the gradient does not.
        return self.proved_convexity(placement) or (0.0 if placement.radius is None else None)

    def proved_convexity(self, placement: Placement) -> float:
        if placement.radius is None or placement.turns:
            return 0.0
        flattest = (1 - np.tanh(placement.radius * norm(self.matrix) / 2) ** 2) / 4
        return _least_eigenvalue(self.matrix.T * flattest @ self.matrix / self.row_count)


@component
class _Synthetic(FiniteSum, PlanarObjective):
    rows: int = parameter(
        40,
        "Rows n",
        "How many data points there are. A full gradient costs one for each.",
        least=8,
        most=MAX_BATCH,
        slider=(10, 200),
        first=True,
    )

    @cached_property
    def matrix(self) -> Array:
        draws = np.random.default_rng(1).normal(size=(self.rows, 2))
        return rotated(draws * (1.4, 0.7), 0.6)


@component
class LeastSquares(_Synthetic, SquaredLoss):
    title: ClassVar[str] = "Least squares on data"
    kind: Literal["least_squares"] = "least_squares"

    @cached_property
    def labels(self) -> Array:
        return self.matrix @ _TRUE_WEIGHTS + np.random.default_rng(2).normal(size=self.rows)


@component
class Logistic(_Synthetic, LogisticLoss):
    title: ClassVar[str] = "Logistic regression"
    kind: Literal["logistic"] = "logistic"

    @cached_property
    def labels(self) -> Array:
        noise = np.random.default_rng(2).logistic(size=self.rows)
        return np.sign(self.matrix @ _TRUE_WEIGHTS + noise)

    def default_domain(self, dimension: int) -> Ball:
        return Ball(radius=2.0)
