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

    replace: bool
    measured: Mean
    formula: Array


def measure_batches(setting: SgdSetting, stream: Generator) -> list[BatchVariances]:
    if not isinstance(setting.sampler, Minibatch):
        return []
    data, point = setting.sampler.objective, setting.properties.start
    return [
        BatchVariances(
            replace,
            Mean.of(batch_errors(data, point, replace, stream, _BATCHES_MEASURED)),
            data.row_variance(point)
            * np.array([Minibatch(data, b, replace).variance_share for b in batch_sizes(data)]),
        )
        for replace in (False, True)
    ]


def batch_sizes(data: FiniteSum) -> Integers:
    return np.arange(1, min(data.row_count, MAX_BATCH) + 1)


def batch_errors(
    data: FiniteSum, point: Array, replace: bool, stream: Generator, count: int
) -> Array:
    """‖g − ∇f‖² for `count` batches of every size, with a row for each size."""
    sizes = batch_sizes(data)
    picks = Minibatch(data, len(sizes), replace).draw(stream, count, len(point))
    errors = data.row_gradients(point, np.arange(data.row_count)) - data.gradient(point)
    return (norm(np.cumsum(errors[picks], axis=1)) / sizes).T ** 2


def check_batches(batches: Sequence[BatchVariances]) -> Check:
    agrees, worst = True, 0.0
    for each in batches:
        errors = np.abs(each.measured.value - each.formula)
        # Squared errors are skewed, so their mean strays a little farther than a normal one.
        allowance = 1.5 * each.measured.beyond_chance + 1e-12 * each.formula[0]
        agrees &= bool(np.all(errors <= allowance))
        worst = max(worst, float((errors[:-1] / each.formula[:-1]).max()))
    rows = len(batches[0].formula)
    names = {True: r"V_\text{with}", False: r"V_\text{without}"}
    values: Symbols = {
        **{names[each.replace]: each.measured.value for each in batches},
        r"\sigma^2": batches[0].formula[0],
        "n": rows,
        "b": np.arange(1, rows + 1),
    }
    return BATCH.judged(
        "holds" if agrees else "violated",
        f"Over {batches[0].measured.runs:,} batches of each size at the start, the largest "
        f"difference is {worst:.1%}, which is {'within' if agrees else 'beyond'} sampling error.",
        values,
        at=(rows - 1) // 2,
    )
