"""The runs, and those that they are compared with."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from pltool._engine.core.arrays import Array
from pltool._engine.core.interruption import checkpoint
from pltool._engine.core.progress import Progress, stage
from pltool._engine.methods.stochastic import (
    Minibatch,
    batch_errors,
    stochastic_descent,
    streams_of,
)
from pltool._engine.theory.stochastic import Mean
from pltool._labs.sgd.cloud import Cloud, reduce_runs
from pltool._labs.sgd.setting import Setting

COMPARED_RUNS = 32
_BATCHES_MEASURED = 1500


@dataclass(frozen=True)
class Comparison:
    gaps: dict[str, Array]
    """The mean gap under each kind of step."""
    exact_points: Array
    exact_gaps: Array
    """Of gradient descent with step 1/β."""
    noiseless_gaps: Array
    """Of the runs' own schedule, with exact gradients."""


@dataclass(frozen=True)
class BatchVariances:
    """At the start, for each batch size from 1 to n."""

    replace: bool
    measured: Mean
    formula: Array


def run_all(setting: Setting, runs: int, seed: int, progress: Progress) -> tuple[Cloud, Comparison]:
    properties, (streams, luck) = setting.properties, _chance(seed, runs)
    starts, sizes = np.tile(properties.start, (runs, 1)), setting.sizes(setting.schedule)
    stretches = stochastic_descent(
        setting.sampler, properties.domain, starts, sizes, streams, stage(progress, 0, 2)
    )
    cloud = reduce_runs(properties, stretches, luck, setting.steps + 1)
    same_streams, _ = _chance(seed, min(runs, COMPARED_RUNS))
    return cloud, _compare(setting, same_streams, stage(progress, 1, 2))


def _chance(seed: int, runs: int) -> tuple[list[Generator], Array]:
    """Each run's stream, and the first number from it, which picks the run's iterate."""
    streams = streams_of(seed, runs)
    return streams, np.array([stream.random() for stream in streams])


def _compare(setting: Setting, streams: list[Generator], progress: Progress) -> Comparison:
    properties = setting.properties
    beta = properties.constants.beta.value
    harmonic = 1 / ((setting.mu or beta) * np.arange(1, setting.steps + 1))
    schedules = {
        "constant": setting.sizes("constant"),
        "1/√k": setting.sizes("inverse_sqrt"),
        "capped 1/k": np.minimum(harmonic, 1 / beta),
    }
    sizes = np.stack(list(schedules.values()), axis=1)[..., None, None]
    starts = np.tile(properties.start, (len(schedules), len(streams), 1))
    stretches = stochastic_descent(
        setting.sampler, properties.domain, starts, sizes, streams, progress
    )
    means = np.concatenate([properties.gaps(stretch).mean(axis=-1) for stretch in stretches])
    gaps = dict(zip(schedules, means.T, strict=True))
    exact, noiseless = _without_noise(setting)
    return Comparison(gaps, exact, properties.gaps(exact), properties.gaps(noiseless))


def _without_noise(setting: Setting) -> Array:
    """Two paths: with steps of 1/β, and with the runs' own."""
    properties = setting.properties
    plain = np.full(setting.steps, setting.plain_size)
    paths = np.tile(properties.start, (2, setting.steps + 1, 1))
    for k, sizes in enumerate(np.c_[plain, setting.sizes(setting.schedule)][..., None]):
        checkpoint()
        points = paths[:, k]
        paths[:, k + 1] = properties.domain.project(
            points - sizes * properties.objective.gradient(points)
        )
    return paths


def measure_batches(setting: Setting, stream: Generator) -> list[BatchVariances]:
    if not isinstance(setting.sampler, Minibatch):
        return []
    data, point = setting.sampler.objective, setting.properties.start
    return [
        BatchVariances(
            replace,
            Mean.of(batch_errors(data, point, replace, stream, _BATCHES_MEASURED)),
            data.row_variance(point)
            * np.array([Minibatch(data, b + 1, replace).variance_share for b in range(data.rows)]),
        )
        for replace in (False, True)
    ]
