"""One package for each lab. Each names its experiment class `EXPERIMENT`."""

from collections.abc import Iterator, Mapping
from importlib import import_module

import numpy as np

from pltool._engine.core.progress import Progress, silent
from pltool._labs.common.lab import Experiment, Outcome

COURSE = {
    "Downhill": ("descent", "landscape", "sgd"),
    "Constraints": ("projection", "duality", "race"),
    "Games": ("regret", "game", "tracking", "fairness"),
}
"""The labs in the order of a course, by its parts."""


class _Labs(Mapping[str, type[Experiment]]):
    """A lab is imported when its class is first asked for."""

    _names = tuple(name for names in COURSE.values() for name in names)

    def __getitem__(self, name: str) -> type[Experiment]:
        if name not in self:
            raise KeyError(name)
        return import_module(f"{__name__}.{name}").EXPERIMENT

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


LABS: Mapping[str, type[Experiment]] = _Labs()


def outcome_of(experiment: Experiment, progress: Progress = silent) -> Outcome:
    # Overflow and undefined values are results here: the loops notice them and say so.
    with np.errstate(all="ignore"):
        outcome = experiment.compute(progress)
        _ = outcome.report
    return outcome
