"""One package for each lab. Each names its experiment class `EXPERIMENT`, and is found by that."""

import pkgutil
from importlib import import_module

import numpy as np

from pltool._engine.core.progress import Progress, silent
from pltool._labs.common.lab import Experiment, Outcome


def _find_labs() -> dict[str, type[Experiment]]:
    names = [module.name for module in pkgutil.iter_modules(__path__) if module.name != "common"]
    labs = {name: import_module(f"{__name__}.{name}").EXPERIMENT for name in names}
    return dict(sorted(labs.items(), key=lambda lab: lab[1].place))


LABS = _find_labs()


def outcome_of(experiment: Experiment, progress: Progress = silent) -> Outcome:
    # Overflow and undefined values are results here: the loops notice them and say so.
    with np.errstate(all="ignore"):
        return experiment.compute(progress)
