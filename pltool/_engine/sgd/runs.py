"""The runs, and those that they are compared with."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.random import Generator

from pltool._engine.core.arrays import Array
from pltool._engine.core.ending import Ending, decide_ending, is_overflow
from pltool._engine.core.interruption import checkpoint
from pltool._engine.core.oracle import Oracle
from pltool._engine.core.progress import Progress, stage
from pltool._engine.methods.stochastic import stochastic_descent
from pltool._engine.sgd.ensemble import Ensemble, reduce_runs
from pltool._engine.sgd.samplers import streams_of
from pltool._engine.sgd.schedules import ConstantSteps, InverseSqrtSteps, Schedule
from pltool._engine.sgd.setting import SgdSetting

COMPARED_RUNS = 32
BLOW_UP = 1e3
"""A mean gap has blown up once it is this many times the first."""
_MOST_IN_A_STRETCH = 100_000


@dataclass(frozen=True)
class Comparison:
    gaps: dict[str, Array]
    """The mean gap under each kind of step."""
    calls: int
    """Of each of those runs."""
    exact_points: Array
    exact_gaps: Array
    """Of gradient descent with step 1/β."""
    noiseless_gaps: Array
    """Of the runs' own schedule, with exact gradients."""


def run_all(
    schedule: Schedule, runs: int, seed: int, progress: Progress
) -> tuple[Ensemble, Comparison]:
    setting, (streams, uniforms) = schedule.setting, _randomness(seed, runs)
    starts = np.tile(setting.properties.start, (runs, 1))
    stretches = _stretches(
        setting, starts, schedule.sizes, streams, Oracle(), stage(progress, 0, 2)
    )
    ensemble = reduce_runs(setting.properties, stretches, uniforms, setting.steps + 1)
    same_streams, _ = _randomness(seed, min(runs, COMPARED_RUNS))
    return ensemble, _compare(schedule, same_streams, stage(progress, 1, 2))


def ending_of(schedule: Schedule, ensemble: Ensemble) -> Ending:
    properties = schedule.setting.properties
    gaps, failed_at = ensemble.gap.value, ensemble.failed_at
    overflowed = failed_at is not None and is_overflow(
        properties.objective.value, properties.start, failed_at, properties.bounded
    )
    too_long = schedule.sizes[-1] * properties.own.beta.value > 2 * (1 + 1e-6)
    # Past this limit rare runs carry the mean away, so the runs at hand may well have stayed.
    too_long |= schedule.sizes[-1] > schedule.setting.batch_limit and gaps[-1] > BLOW_UP * gaps[0]
    return decide_ending(
        proved=properties.proved_result,
        undefined=failed_at is not None and not overflowed,
        overflowed=overflowed,
        step_too_long=too_long and not properties.no_minimum,
        growing=not properties.bounded and gaps[-1] > 4 * gaps[: len(gaps) // 2 + 1].max(),
        falls_for_ever=bool(properties.no_minimum),
    )


def _randomness(seed: int, runs: int) -> tuple[list[Generator], Array]:
    """Each run's stream, and the first number from it, which picks the run's iterate."""
    streams = streams_of(seed, runs)
    return streams, np.array([stream.random() for stream in streams])


def _stretches(
    setting: SgdSetting,
    starts: Array,
    sizes: Array,
    streams: list[Generator],
    oracle: Oracle,
    progress: Progress,
) -> Iterator[Array]:
    """SGD's points, in stretches of steps that are small enough to hold.

    The last axis but one of `starts` has a run for each stream. Sizes broadcast against it.
    """
    sampler, dimension = setting.sampler, starts.shape[-1]
    draws = sampler.draw_all(streams, setting.steps, dimension)
    gradient = oracle.counting(lambda points: sampler.gradient(points, next(draws)))
    path = stochastic_descent(gradient, setting.properties.domain.project, starts, sizes)
    length = np.clip(_MOST_IN_A_STRETCH // (starts[..., 0].size * sampler.width(dimension)), 1, 200)
    while stretch := list(islice(path, length)):
        progress(oracle.calls / setting.steps)
        yield np.stack(stretch)


def _compare(schedule: Schedule, streams: list[Generator], progress: Progress) -> Comparison:
    setting, properties = schedule.setting, schedule.setting.properties
    beta = properties.constants.beta.value
    harmonic = 1 / ((setting.mu or beta) * np.arange(1, setting.steps + 1))
    compared = {
        "constant": ConstantSteps(setting).sizes,
        "1/√k": InverseSqrtSteps(setting).sizes,
        "capped 1/k": np.minimum(harmonic, 1 / beta),
    }
    sizes = np.stack(list(compared.values()), axis=1)[..., None, None]
    starts, oracle = np.tile(properties.start, (len(compared), len(streams), 1)), Oracle()
    stretches = _stretches(setting, starts, sizes, streams, oracle, progress)
    means = np.concatenate([properties.gaps(stretch).mean(axis=-1) for stretch in stretches])
    gaps = dict(zip(compared, means.T, strict=True))
    exact, noiseless = _without_noise(schedule)
    return Comparison(gaps, oracle.calls, exact, properties.gaps(exact), properties.gaps(noiseless))


def _without_noise(schedule: Schedule) -> Array:
    """Two paths: with steps of 1/β, and with the runs' own."""
    setting, properties = schedule.setting, schedule.setting.properties
    sizes = np.c_[np.full(setting.steps, setting.plain_size), schedule.sizes][..., None]
    gradient = Oracle(checkpoint).counting(properties.objective.gradient)
    starts = np.tile(properties.start, (2, 1))
    path = stochastic_descent(gradient, properties.domain.project, starts, sizes)
    return np.array(list(path)).swapaxes(0, 1)
