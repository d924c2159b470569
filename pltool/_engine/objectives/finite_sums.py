"""Means of a loss over rows of synthetic data: f(θ) = mean ℓ(⟨a_i, θ⟩, y_i)."""

from abc import abstractmethod
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, Integers, dot, norm, rotated
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.parameters import component, parameter
from pltool._engine.domains import Ball
from pltool._engine.objectives.base import Placement, PlanarObjective

_TRUE_WEIGHTS = np.array([0.8, -0.5])


@component
class FiniteSum(PlanarObjective):
    least_at_origin: ClassVar[bool] = False
    sharpest_loss: ClassVar[float]
    """The largest second derivative of ℓ."""
    rows: int = parameter(
        40,
        "Rows n",
        "How many data points there are. A full gradient costs one for each.",
        least=8,
        most=200,
        slider=(10, 200),
        first=True,
    )

    @cached_property
    def features(self) -> Array:
        draws = np.random.default_rng(1).normal(size=(self.rows, 2))
        return rotated(draws * (1.4, 0.7), 0.6)

    @cached_property
    def _gram(self) -> Array:
        return self.features.T @ self.features / self.rows

    @property
    @abstractmethod
    def labels(self) -> Array: ...

    @abstractmethod
    def _loss_slopes(self, scores: Array, labels: Array) -> Array: ...

    @abstractmethod
    def hessian(self, points: Array) -> Array: ...

    def gradient(self, points: Array) -> Array:
        return self._loss_slopes(points @ self.features.T, self.labels) @ self.features / self.rows

    def row_gradients(self, points: Array, rows: Integers) -> Array:
        """Shapes (..., 2) and (..., b) to (..., b, 2)."""
        features = self.features[rows]
        scores = dot(features, points[..., None, :])
        return self._loss_slopes(scores, self.labels[rows])[..., None] * features

    def row_variance(self, points: Array) -> Array:
        """σ² at each point: the mean of ‖∇f_i − ∇f‖²."""
        slopes = self._loss_slopes(points @ self.features.T, self.labels)
        mean = slopes @ self.features / self.rows
        return slopes**2 @ dot(self.features, self.features) / self.rows - dot(mean, mean)

    @property
    def row_smoothness(self) -> float:
        """How fast σ can change with θ."""
        return self.sharpest_loss * float(np.sqrt(np.mean(norm(self.features) ** 4)))

    @property
    def variance_ceiling(self) -> float:
        """A bound on σ² over the whole space."""
        return float("inf")

    def proved_beta(self, placement: Placement) -> float:
        return self.sharpest_loss * float(np.linalg.eigvalsh(self._gram)[-1])

    def proved_mu(self, placement: Placement) -> float | None:
        return self.proved_convexity(placement)


@component
class LeastSquares(FiniteSum):
    title: ClassVar[str] = "Least squares on data"
    sharpest_loss: ClassVar[float] = 1.0
    kind: Literal["least_squares"] = "least_squares"

    @cached_property
    def labels(self) -> Array:
        return self.features @ _TRUE_WEIGHTS + np.random.default_rng(2).normal(size=self.rows)

    @cached_property
    def _fit(self) -> tuple[Array, float]:
        weights, squares = np.linalg.lstsq(self.features, self.labels)[:2]
        return weights, float(squares[0]) / (2 * self.rows)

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
    def latex(self) -> str:
        return rf"\tfrac1{{{self.rows}}}\sum_i \tfrac12(\langle a_i, \theta\rangle - y_i)^2"

    def known_minimizer(self, dimension: int) -> Array:
        return self._fit[0]

    def proved_convexity(self, placement: Placement) -> float:
        return float(np.linalg.eigvalsh(self._gram)[0])


@component
class Logistic(FiniteSum):
    title: ClassVar[str] = "Logistic regression"
    sharpest_loss: ClassVar[float] = 0.25
    kind: Literal["logistic"] = "logistic"

    @cached_property
    def labels(self) -> Array:
        noise = np.random.default_rng(2).logistic(size=self.rows)
        return np.sign(self.features @ _TRUE_WEIGHTS + noise)

    def _loss_slopes(self, scores: Array, labels: Array) -> Array:
        return (np.tanh(scores / 2) - labels) / 2

    def hessian(self, points: Array) -> Array:
        bends = 1 / (2 * np.cosh(points @ self.features.T / 2)) ** 2
        return self.features.T * bends[..., None, :] @ self.features / self.rows

    def value(self, points: Array) -> Array:
        margins = points @ (self.features.T * self.labels)
        return (np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)).mean(axis=-1)

    @property
    def latex(self) -> str:
        return rf"\tfrac1{{{self.rows}}}\sum_i \ln(1 + e^{{-y_i\langle a_i, \theta\rangle}})"

    def default_domain(self, dimension: int) -> Ball:
        return Ball(radius=2.0)

    @property
    def variance_ceiling(self) -> float:
        return float(np.trace(self._gram))

    def proved_mu(self, placement: Placement) -> float | None:
        # On an unbounded domain the gap grows without limit and the gradient does not.
        return self.proved_convexity(placement) or (0.0 if placement.radius is None else None)

    def proved_convexity(self, placement: Placement) -> float:
        if placement.radius is None or placement.turns:
            return 0.0
        flattest = (1 - np.tanh(placement.radius * norm(self.features) / 2) ** 2) / 4
        hessian = self.features.T * flattest @ self.features / self.rows
        return max(float(np.linalg.eigvalsh(hessian)[0]), 0.0)
