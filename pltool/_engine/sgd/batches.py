"""A minibatch's variance against its size: measured, and judged by the formula."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from pltool._engine.core.arrays import Array, Integers, norm
from pltool._engine.objectives.finite_sums import MAX_BATCH, FiniteSum
from pltool._engine.sgd.samplers import Minibatch
from pltool._engine.sgd.setting import SgdSetting
from pltool._engine.theory.check import Check, Symbols
from pltool._engine.theory.stochastic import BATCH, Mean

_BATCHES_MEASURED = 1500


@dataclass(frozen=True)
class BatchVariances:
    """At the start, for each batch size from 1 up."""

    row_count: int
    replace: bool
    measured: Mean
    formula: Array
    allowance: Array
    """How far chance and rounding may take the measured variance from the formula."""


def measure_batches(setting: SgdSetting, stream: Generator) -> list[BatchVariances]:
    if not isinstance(setting.sampler, Minibatch):
        return []
    data, point = setting.sampler.objective, setting.properties.start
    return [_measure(data, point, replace, stream) for replace in (False, True)]


def _measure(data: FiniteSum, point: Array, replace: bool, stream: Generator) -> BatchVariances:
    sizes, gradients = batch_sizes(data), data.row_gradients(point, np.arange(data.row_count))
    errors = gradients - gradients.mean(axis=0)
    rounding = 1e-12 * float(norm(gradients).max())
    if norm(errors).max() <= rounding:
        errors = np.zeros_like(errors)
    picks = Minibatch(data, len(sizes), replace).draw(stream, _BATCHES_MEASURED, len(point))
    measured = Mean.of((norm(np.cumsum(errors[picks], axis=1)) / sizes).T ** 2)
    squares = norm(errors) ** 2
    shares = np.array([Minibatch(data, b, replace).variance_share for b in sizes])
    # Batches that all miss an outlier understate their own spread, so the rows' sets a floor.
    rows = sizes if replace else np.clip(data.row_count - sizes, 1, sizes)
    least_error = shares * squares.std() / np.sqrt(rows * _BATCHES_MEASURED)
    chance = Mean(measured.value, np.maximum(measured.error, least_error), measured.runs)
    # Squared errors are skewed, so their mean strays a little farther than a normal one.
    allowance = 1.5 * chance.beyond_chance + rounding**2
    return BatchVariances(data.row_count, replace, measured, shares * squares.mean(), allowance)


def batch_sizes(data: FiniteSum) -> Integers:
    return np.arange(1, min(data.row_count, MAX_BATCH) + 1)


def check_batches(batches: Sequence[BatchVariances]) -> Check:
    agrees, worst = True, 0.0
    for each in batches:
        errors = np.abs(each.measured.value - each.formula)
        agrees &= bool(np.all(errors <= each.allowance))
        noisy = each.formula > 0
        worst = max(worst, float((errors[noisy] / each.formula[noisy]).max(initial=0)))
    largest = len(batches[0].formula)
    names = {True: r"V_\text{with}", False: r"V_\text{without}"}
    values: Symbols = {
        **{names[each.replace]: each.measured.value for each in batches},
        r"\sigma^2": batches[0].formula[0],
        "n": batches[0].row_count,
        "b": np.arange(1, largest + 1),
    }
    return BATCH.judged(
        "holds" if agrees else "violated",
        f"Over {batches[0].measured.runs:,} batches of each size at the start, the largest "
        f"difference is {worst:.1%}, which is {'within' if agrees else 'beyond'} sampling error.",
        values,
        at=(largest - 1) // 2,
    )
