"""One package for each lab. Each names its experiment class `EXPERIMENT`."""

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

LABS: dict[str, type[Experiment]] = {
    name: import_module(f"{__name__}.{name}").EXPERIMENT
    for names in COURSE.values()
    for name in names
}


def outcome_of(experiment: Experiment, progress: Progress = silent) -> Outcome:
    # Overflow and undefined values are results here: the loops notice them and say so.
    with np.errstate(all="ignore"):
        outcome = experiment.compute(progress)
        _ = outcome.report
    return outcome
