"""What the two players see of a model: λ its true rates, and θ smooth proxies for them.

    g_0   the error rate                 proxy: the logistic loss, with a ridge
    g_i   a rule's constraint on rates   proxy: the same, with each decision replaced by σ(score)

Source: Cotter, Jiang and Sridharan, "Two-Player Games for Efficient Non-Convex Constrained
Optimization".
"""

from hashlib import blake2b

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.fairness.counts import GroupCounts
from pltool._engine.fairness.design import Design
from pltool._engine.fairness.models import Model
from pltool._engine.fairness.rules import Constraints
from pltool._engine.problems import Functions

_DAMPING = 1e-4


class Preconditioner:
    """A fixed preconditioner as a change of variables: in θ, logistic regression is 1-smooth.

    With X the features and a column of ones, a unit's weights and bias are L⁻ᵀ times its part of
    θ, where LLᵀ = XᵀX/4n + (ridge/n + damping)·I.
    """

    def __init__(
        self, design: Design, hidden_units: int, ridge: float, weights: Array | None = None
    ) -> None:
        """The penalty is ridge/2 times the squared weights, beside the loss summed over rows."""
        count, width, gram = design.count, design.width, design.gram(weights)
        self.decay, identity = ridge / count, np.eye(width + 1)
        lower = np.linalg.cholesky(gram / (4 * count) + (self.decay + _DAMPING) * identity)
        self._basis = _inverse_triangle(lower)
        self._output_scale = (2 + self.decay) ** -0.5
        self._units, self._layer_size = hidden_units + 1, (hidden_units + 1) * (width + 1)

    def start(self, seed: int) -> Array:
        """Random hidden units, and no weight on the features themselves."""
        layer = np.random.default_rng(seed).normal(size=(self._units, len(self._basis)))
        layer[0] = 0
        outputs = np.resize([0.1, -0.1], self._units - 1)
        return np.concatenate([layer.ravel() / np.sqrt(len(self._basis)), outputs])

    def model(self, point: Array) -> Model:
        layer = point[: self._layer_size].reshape(self._units, -1) @ self._basis
        return Model(layer[:, :-1], layer[:, -1], self._output_scale * point[self._layer_size :])

    def pulled_back(self, slopes: Model) -> Array:
        """A gradient in θ, from one in the model's own weights."""
        layer = np.column_stack([slopes.weights, slopes.biases]) @ self._basis.T
        return np.concatenate([layer.ravel(), self._output_scale * slopes.outputs])


class Losses(Functions):
    """At one point at a time."""

    def __init__(
        self,
        design: Design,
        counter: GroupCounts,
        preconditioner: Preconditioner,
        constraints: Constraints,
    ) -> None:
        self._design, self._counter, self._preconditioner = design, counter, preconditioner
        self._labels = counter.favourable.astype(design.precision)
        self._constraints = constraints
        self._latest: tuple[Array, Model, Array, Array] | None = None
        self.count = len(constraints.limits) + 1
        self._tallies: dict[bytes, Array] = {}

    def _forward(self, point: Array) -> tuple[Model, Array, Array]:
        # θ's next gradient is taken where λ has just looked, so one pass serves both.
        if self._latest is None or not np.array_equal(point, self._latest[0]):
            model = self._preconditioner.model(point)
            self._latest = point.copy(), model, *model.forward(self._design.forward(model.weights))
        return self._latest[1:]

    def tally(self, point: Array) -> Array:
        """Of the model's decisions. It is cached, since it costs a pass over all the rows."""
        key = blake2b(point.tobytes()).digest()
        if key not in self._tallies:
            self._tallies[key] = self._counter.quick_tally(self._forward(point)[1] > 0)
        return self._tallies[key]

    def values(self, points: Array) -> Array:
        return true_values(self._counter, self._constraints, self.tally(points))

    def proxy_values(self, points: Array) -> Array:
        model, scores, _ = self._forward(points)
        loss = self._counter.weighted(np.logaddexp(0, scores) - self._labels * scores).mean()
        loss += (
            self._preconditioner.decay / 2 * (np.sum(model.weights**2) + np.sum(model.outputs**2))
        )
        return np.r_[loss, self._constraints.values(self._counter.tally(_sigmoid(scores)))]

    def linearized(self, points: Array) -> tuple[Array, Array]:
        jacobian = np.array([self.gradient(points, unit) for unit in np.eye(self.count)])
        return self.proxy_values(points), jacobian

    def gradient(self, points: Array, weights: Array) -> Array:
        model, scores, hidden = self._forward(points)
        chances = _sigmoid(scores)
        score_slopes = float(weights[0]) / len(scores) * (chances - self._labels)
        if self.count > 1:
            per_cell = (weights[1:] @ self._constraints.matrix).astype(scores.dtype)
            score_slopes += self._counter.per_row(per_cell) * chances * (1 - chances)
        score_slopes = self._counter.weighted(score_slopes).astype(scores.dtype, copy=False)
        slopes = model.backward(self._design, hidden, score_slopes)
        decay = weights[0] * self._preconditioner.decay
        return self._preconditioner.pulled_back(
            Model(
                slopes.weights + decay * model.weights,
                slopes.biases,
                slopes.outputs + decay * model.outputs,
            )
        )


def true_values(counter: GroupCounts, constraints: Constraints, tallies: Array) -> Array:
    """The error rate and then each constraint, on the last axis."""
    return np.concatenate([counter.error(tallies)[..., None], constraints.values(tallies)], axis=-1)


def _inverse_triangle(lower: Array) -> Array:
    """By halves, since a general inverse takes several times as long on thousands of features."""
    if (half := len(lower) // 2) < 100:
        return np.linalg.inv(lower)
    top, bottom = _inverse_triangle(lower[:half, :half]), _inverse_triangle(lower[half:, half:])
    corner = -bottom @ lower[half:, :half] @ top
    return np.block([[top, np.zeros(corner.T.shape)], [corner, bottom]])


def _sigmoid(scores: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(scores / 2)
