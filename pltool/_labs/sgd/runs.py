"""The runs, reduced to what is drawn and judged."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from pltool._engine.arrays import Array, dot, running_mean
from pltool._engine.methods.stochastic import (
    Minibatch,
    batch_errors,
    stochastic_descent,
    streams_of,
)
from pltool._engine.progress import Progress, stage
from pltool._engine.theory.stochastic import Mean
from pltool._labs.sgd.setting import Setting

COMPARED_RUNS = 32
_DRAWN_RUNS = 80
_BATCHES_MEASURED = 1500


@dataclass(frozen=True)
class Cloud:
    """Each series ends at the last step at which every run is finite."""

    points: Array
    """Of the first few runs."""
    centre: Array
    gap: Mean
    flatness: Mean
    """‖∇f‖²."""
    mean_flatness: Mean
    best_flatness: Mean
    drawn_flatness: Mean
    averaged_gap: Mean
    lost_at: Array | None
    """Where a run could not go on."""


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
    survey, sampler = setting.survey, setting.sampler
    streams = streams_of(seed, runs)
    luck = np.array([stream.random() for stream in streams])
    draws = sampler.draw_all(streams, setting.steps, len(survey.start))
    starts, sizes = np.tile(survey.start, (runs, 1)), setting.sizes(setting.schedule)
    paths = stochastic_descent(sampler, survey.domain, starts, sizes, draws, stage(progress, 0, 2))
    comparison = _compare(setting, draws[:, :COMPARED_RUNS], stage(progress, 1, 2))
    return _reduce(setting, paths, luck), comparison


def _reduce(setting: Setting, paths: Array, luck: Array) -> Cloud:
    survey = setting.survey
    values, slopes = survey.objective.value(paths), survey.objective.gradient(paths)
    flatness = dot(slopes, slopes)
    finite = np.abs(values) + flatness < 1e140  # so that their variances are finite too
    lost_at = None
    if not finite.all():
        step, run = np.argwhere(~finite)[0]
        lost_at, kept = paths[step, run], max(step, 1)
        paths, values, flatness = paths[:kept], values[:kept], flatness[:kept]
    # A run's one uniform number picks its iterate among however many there are so far.
    picks = (luck * np.arange(1, len(paths) + 1)[:, None]).astype(int)
    return Cloud(
        points=paths[:, :_DRAWN_RUNS].copy(),
        centre=np.einsum("krd->kd", paths) / len(luck),
        gap=Mean.of(np.maximum(values - survey.minimum, 0)),
        flatness=Mean.of(flatness),
        mean_flatness=Mean.of(running_mean(flatness)),
        best_flatness=Mean.of(np.minimum.accumulate(flatness)),
        drawn_flatness=Mean.of(np.take_along_axis(flatness, picks, axis=0)),
        averaged_gap=Mean.of(survey.gaps(running_mean(paths))),
        lost_at=lost_at,
    )


def _compare(setting: Setting, draws: Array, progress: Progress) -> Comparison:
    survey = setting.survey
    beta = survey.constants.beta.value
    harmonic = 1 / ((setting.mu or beta) * np.arange(1, setting.steps + 1))
    schedules = {
        "constant": setting.sizes("constant"),
        "1/√k": setting.sizes("inverse_sqrt"),
        "capped 1/k": np.minimum(harmonic, 1 / beta),
    }
    sizes = np.stack(list(schedules.values()), axis=1)[..., None, None]
    starts = np.tile(survey.start, (len(schedules), draws.shape[1], 1))
    paths = stochastic_descent(setting.sampler, survey.domain, starts, sizes, draws, progress)
    gaps = {name: survey.gaps(paths[:, index]).mean(axis=1) for index, name in enumerate(schedules)}
    exact, noiseless = _without_noise(setting)
    return Comparison(gaps, exact, survey.gaps(exact), survey.gaps(noiseless))


def _without_noise(setting: Setting) -> Array:
    """Two paths: with steps of 1/β, and with the runs' own."""
    survey = setting.survey
    plain = np.full(setting.steps, setting.plain_size)
    paths = [np.tile(survey.start, (2, 1))]
    for sizes in np.c_[plain, setting.sizes(setting.schedule)][..., None]:
        points = paths[-1]
        paths.append(survey.domain.project(points - sizes * survey.objective.gradient(points)))
    return np.stack(paths, axis=1)


def measure_batches(setting: Setting, stream: Generator) -> list[BatchVariances]:
    if not isinstance(setting.sampler, Minibatch):
        return []
    data, point = setting.sampler.objective, setting.survey.start
    return [
        BatchVariances(
            replace,
            Mean.of(batch_errors(data, point, replace, stream, _BATCHES_MEASURED)),
            data.row_variance(point)
            * np.array([Minibatch(data, b + 1, replace).variance_share for b in range(data.rows)]),
        )
        for replace in (False, True)
    ]
