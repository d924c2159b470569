"""The runs, reduced to what is drawn and judged, a stretch of steps at a time."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array, Integers, dot
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.theory.stochastic import Mean

_DRAWN_RUNS = 80
_MOST_DRAWN_NUMBERS = 3_000_000


@dataclass(frozen=True)
class Ensemble:
    """Each series ends at the last step at which every run is finite."""

    points: Array
    """Of the first few runs."""
    centre: Array
    gap: Mean
    gradient_sq: Mean
    """‖∇f‖²."""
    mean_gradient_sq: Mean
    best_gradient_sq: Mean
    drawn_gradient_sq: Mean
    averaged_gap: Mean
    failed_at: Array | None
    """Where a run could not go on."""


class _Running:
    """An accumulation along the steps, which goes on from one stretch to the next."""

    def __init__(self, operation: np.ufunc) -> None:
        self._operation = operation
        self._last: list[Array] = []

    def __call__(self, stretch: Array) -> Array:
        totals = self._operation.accumulate(np.concatenate([*self._last, stretch]))
        self._last = [totals[-1:]]
        return totals[-len(stretch) :]


class _DrawnIterates:
    """A run's one uniform number picks its iterate among however many there are so far.

    So a run never looks past that share of its steps, and only those are kept.
    """

    def __init__(self, uniforms: Array, ticks: int) -> None:
        self._uniforms, self._lengths = uniforms, (uniforms * ticks).astype(int) + 1
        self._offsets = np.cumsum(self._lengths) - self._lengths
        self._kept = np.empty(self._lengths.sum())

    def __call__(self, stretch: Array, steps: Integers) -> Array:
        wanted = steps[:, None] < self._lengths
        self._kept[(self._offsets + steps[:, None])[wanted]] = stretch[wanted]
        return self._kept[self._offsets + (self._uniforms * (steps[:, None] + 1)).astype(int)]


def reduce_runs(
    properties: FunctionProperties, stretches: Iterable[Array], uniforms: Array, ticks: int
) -> Ensemble:
    runs, dimension = len(uniforms), len(properties.start)
    drawn_runs = min(runs, _DRAWN_RUNS, _MOST_DRAWN_NUMBERS // (ticks * dimension))
    points, centre = np.empty((ticks, drawn_runs, dimension)), np.empty((ticks, dimension))
    path_sum, gradient_sq_sum, least = _Running(np.add), _Running(np.add), _Running(np.minimum)
    drawn = _DrawnIterates(uniforms, ticks)
    means: dict[str, list[Mean]] = defaultdict(list)
    done, failed_at = 0, None
    for paths in stretches:
        values, slopes = properties.objective.value(paths), properties.objective.gradient(paths)
        gradient_sq = dot(slopes, slopes)
        finite = np.abs(values) + gradient_sq < 1e140  # so that their variances are finite too
        if not finite.all():
            step, run = np.argwhere(~finite)[0]
            failed_at, kept = paths[step, run], max(step, 1 - done)
            paths, values, gradient_sq = paths[:kept], values[:kept], gradient_sq[:kept]
        if len(paths):
            steps = done + np.arange(len(paths))
            counts, done = steps[:, None] + 1, done + len(paths)
            points[steps], centre[steps] = paths[:, :drawn_runs], np.einsum("krd->kd", paths) / runs
            series = {
                "gap": np.maximum(values - properties.minimum, 0),
                "gradient_sq": gradient_sq,
                "mean_gradient_sq": gradient_sq_sum(gradient_sq) / counts,
                "best_gradient_sq": least(gradient_sq),
                "drawn_gradient_sq": drawn(gradient_sq, steps),
                "averaged_gap": properties.gaps(path_sum(paths) / counts[..., None]),
            }
            for name, samples in series.items():
                means[name].append(Mean.of(samples))
        if failed_at is not None:
            break
    joined = {name: _joined(parts) for name, parts in means.items()}
    return Ensemble(points[:done], centre[:done], **joined, failed_at=failed_at)


def _joined(parts: list[Mean]) -> Mean:
    values, errors = [part.value for part in parts], [part.error for part in parts]
    return Mean(np.concatenate(values), np.concatenate(errors), parts[0].runs)
