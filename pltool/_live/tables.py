"""The real data sets that the presets and a site's lessons use, made into numbers beforehand.

The browser has no pandas, so it can train on these but can read no table itself.
"""

import gzip
import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from pltool._data.dataset import Dataset
from pltool._engine.core.errors import PltoolError
from pltool._experiment.presets import presets_of
from pltool._labs.common.lab import Experiment
from pltool._labs.common.table_fit import fit_of
from pltool._labs.fairness.experiment import Fairness
from pltool._labs.fairness.sources import Adult, German, Synthetic
from pltool._lessons.lesson import Lesson
from pltool._lessons.proof import experiment_of

_NEEDS_APP = "Reading a table needs the pltool app. In this site, choose {}."


@dataclass(frozen=True)
class PreparedTable:
    rows: Dataset
    credit: str

    def dataset(self, holdout: float, seed: int) -> Dataset:
        return self.rows


def _name_of(experiment: Fairness) -> str:
    return repr((experiment.data, experiment.evaluation.holdout, experiment.seed))


def prepared_tables(lessons: Iterable[Lesson]) -> Iterator[tuple[str, bytes]]:
    """Each one's name, and its file."""
    steps = (step for lesson in lessons for step in lesson.steps if step.data)
    experiments = [experiment_of(step, {})[0] for step in steps]
    experiments += [preset.experiment for preset in presets_of("fairness")]
    named = {_name_of(each): each for each in experiments if isinstance(each, Fairness)}
    for name, experiment in named.items():
        if isinstance(experiment.data, Adult | German):
            sample = experiment.data.sample(experiment.seed)
            rows = sample.dataset(experiment.evaluation.holdout, experiment.seed)
            yield name, gzip.compress(pickle.dumps(PreparedTable(rows, sample.credit), 5), mtime=0)


class Tables:
    """`files` has each prepared table's address by its name, and `read` fetches an address."""

    def __init__(self, files: Mapping[str, str], read: Callable[[str], bytes]) -> None:
        self._files = files
        self._load = lru_cache(2)(lambda address: pickle.loads(gzip.decompress(read(address))))

    def table_for(self, experiment: Experiment) -> PreparedTable | None:
        """None if it needs none."""
        if fit_of(experiment):
            raise PltoolError(_NEEDS_APP.format("another function"))
        if not isinstance(experiment, Fairness) or isinstance(experiment.data, Synthetic):
            return None
        if (address := self._files.get(_name_of(experiment))) is None:
            raise PltoolError(_NEEDS_APP.format("a preset, or the simulated applicants"))
        return self._load(address)
