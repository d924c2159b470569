"""Logistic regression, the same with a hidden layer beside it, and mixtures of either."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.fairness.counts import Mask
from pltool._engine.fairness.design import Design, blocks

ModelKind = Literal["logistic", "network"]


@dataclass(frozen=True, eq=False)
class Model:
    """With z = weights · x + biases, the score is z_0 + Σ_k outputs_k · max(z_k, 0), k from 1.

    The decision is favourable where the score is above 0.
    """

    weights: Array
    biases: Array
    outputs: Array

    def scores(self, features: Array) -> Array:
        return self.forward(self.weights @ features.T)[0]

    def forward(self, sums: Array) -> tuple[Array, Array]:
        """The scores and the hidden units' values, from weights · x, which is overwritten."""
        precision = sums.dtype
        sums += self.biases.astype(precision)[:, None]
        if not len(self.outputs):
            return sums[0], sums[1:]
        hidden = np.maximum(sums[1:], 0, out=sums[1:])
        return sums[0] + self.outputs.astype(precision) @ hidden, hidden

    def backward(self, design: Design, hidden: Array, score_slopes: Array) -> "Model":
        """The gradient of Σ score_slopes · scores, shaped as a model."""
        through = np.empty((len(self.biases), len(score_slopes)), score_slopes.dtype)
        through[0] = score_slopes
        np.multiply(hidden > 0, score_slopes, out=through[1:])
        gains = np.r_[1, self.outputs]
        weights = gains[:, None] * design.backward(through)
        return Model(weights, gains * through.sum(axis=1), hidden @ score_slopes)

    def constant(self, favourable: bool) -> "Model":
        """The model of this shape that gives everyone one decision."""
        biases = np.eye(len(self.biases))[0] * (1 if favourable else -1)
        return Model(np.zeros_like(self.weights), biases, np.zeros_like(self.outputs))


def boundary(scores: Callable[[Array], Array], across: Array, up: Array) -> Array:
    """In a plane: above each place `across`, the point at which the decision first turns."""
    nodes = np.stack(np.meshgrid(across, up, indexing="ij"), axis=-1).reshape(-1, 2)
    grid = scores(nodes).reshape(len(across), -1)
    turns = np.diff(grid > 0, axis=1)
    first, each = turns.argmax(axis=1), np.arange(len(across))
    below, above = grid[each, first], grid[each, first + 1]
    rise = np.where(turns.any(axis=1), below - above, np.nan)
    return np.column_stack([across, up[first] + np.diff(up)[first] * below / rise])


def decisions(models: list[Model], features: Array) -> Mask:
    """A row for each model. In float64, so that rounding all but never tips one."""
    decided = np.empty((len(models), len(features)), dtype=bool)
    for rows in blocks(features):
        exact = features[rows].astype(np.float64)
        decided[:, rows] = [model.scores(exact) > 0 for model in models]
    return decided


@dataclass(frozen=True, eq=False)
class Mixture:
    """Each decision is that of one model, drawn with these probabilities."""

    models: list[Model]
    shares: Array


def probabilities(mixtures: list[Mixture], features: Array) -> Iterator[Array]:
    """Of a favourable decision, for each mixture: exactly 0 or 1 where its models agree."""
    decided = decisions([model for each in mixtures for model in each.models], features)
    for mixture in mixtures:
        own, decided = np.split(decided, [len(mixture.models)])
        chances = sum(share * row for share, row in zip(mixture.shares, own, strict=True))
        yield np.where(own.all(axis=0), 1.0, np.minimum(chances, 1))
