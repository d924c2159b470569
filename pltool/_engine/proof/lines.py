"""A problem that does not change along a line has the same values on a slice across it."""

from dataclasses import replace

import numpy as np

from pltool._engine.proof.algebra import gradient, substituted
from pltool._engine.proof.enclosure import Enclosure
from pltool._engine.proof.interval import Interval
from pltool._engine.proof.matrices import simple_fractions
from pltool._engine.proof.model import Model
from pltool._engine.proof.terms import variable


def across_a_line(model: Model) -> Model | None:
    """With one variable held at 0. The line is guessed from gradients, and proved by algebra."""
    size, box = model.dimension, model.box
    free = np.flatnonzero(np.isinf(box.low) & np.isinf(box.high))
    points = np.random.default_rng(0).normal(scale=2, size=(8 * size, size))
    entries = [entry for term in model.terms for entry in gradient(term, size)]
    slopes = Enclosure(entries)(Interval.point(points))
    rows = slopes.middle.reshape(-1, size)[:, free]
    rows = rows[np.isfinite(slopes.width).reshape(-1, size).all(axis=1)]
    if rows.size == 0:
        return None
    rows = rows / (np.abs(rows).max(axis=1, keepdims=True) + 1e-300)
    squares, axes = np.linalg.eigh(rows.T @ rows)
    level = axes[:, squares <= 1e-12 * squares[-1]]
    if level.size == 0:
        return None
    # Among several such directions, an axis's shadow has entries that are simple fractions.
    shadows = level @ level.T
    held = int(shadows.diagonal().argmax())
    steps = simple_fractions(shadows[held] / shadows[held, held], 10**6)
    moved = {
        index: variable(index) + variable(size) * step
        for index, step in zip(free.tolist(), steps, strict=True)
    }
    if any(size in substituted(term, moved).variables for term in model.terms):
        return None
    pinned = variable(int(free[held]))
    return replace(model, inequalities=(*model.inequalities, pinned, -pinned))
