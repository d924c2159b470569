"""The experiments of a sweep: every combination of the varied keys' values."""

import math
import random
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import numpy as np

from pltool._engine.core.errors import FieldError, PltoolError
from pltool._experiment import load
from pltool._experiment.edits import with_values
from pltool._experiment.schema import Table, plain

MAX_RUNS = 100_000
_MOST_TRIED = 500


class Grid:
    """Runs are numbered from 0, and the last key changes fastest."""

    def __init__(self, base: Table, vary: Mapping[str, Iterable[Any]]) -> None:
        if not isinstance(vary, Mapping) or not vary or not all(isinstance(k, str) for k in vary):
            raise FieldError("vary", 'map each key to its values, as in {"rounds": [100, 300]}.')
        self.base = base
        self.axes = {path: _listed(path, values) for path, values in vary.items()}
        self.size = math.prod(map(len, self.axes.values()))
        if self.size > MAX_RUNS:
            raise FieldError(
                "vary", f"the sweep is past the limit of {MAX_RUNS:,} runs. Give fewer values."
            )
        self._require_a_valid_run()

    def settings(self, run: int) -> dict[str, Any]:
        chosen = []
        for path, values in reversed(self.axes.items()):
            run, place = divmod(run, len(values))
            chosen.append((path, values[place]))
        return dict(reversed(chosen))

    def _require_a_valid_run(self) -> None:
        """A misspelt key spoils every run. That is one message, and not a table of refusals."""
        refusals = []
        for run in sorted(random.Random(0).sample(range(self.size), min(self.size, _MOST_TRIED))):
            try:
                load(with_values(self.base, self.settings(run).items()))
                return
            except PltoolError as refusal:
                refusals.append(refusal)
        raise refusals[0]


def _listed(path: str, values: Iterable[Any]) -> list[Any]:
    if isinstance(values, str | Mapping) or not np.iterable(values):
        raise FieldError(path, f"give a list of values to try, such as [{values!r}].")
    listed = [plain(value) for value in islice(values, MAX_RUNS + 1)]
    if not listed:
        raise FieldError(path, "give at least one value to try.")
    return listed
