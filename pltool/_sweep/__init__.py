"""`pltool.sweep`: a grid of experiments, a row for each."""

import warnings
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

from pltool._engine.core.errors import FieldError
from pltool._experiment import Source, read
from pltool._sweep.grid import Grid
from pltool._sweep.rows import table_of
from pltool._sweep.running import gather

if TYPE_CHECKING:
    import pandas as pd


def sweep(
    experiment: Source, vary: Mapping[str, Iterable[Any]], *, executor: Executor | None = None
) -> "pd.DataFrame":
    """Run `experiment` for every combination of the values in `vary`, and return a row for each.

    `vary` maps dotted keys to values, as in `{"problem.mu": [0.1, 1], "seed": range(5)}`. The runs
    use all cores, or else `executor`, which is left open. A run that is refused or fails is a row
    with that `status`. An interrupted sweep warns, and returns the rows that had finished.
    """
    if executor is not None and not isinstance(executor, Executor):
        raise FieldError(
            "executor", "give a concurrent.futures executor. Dask's is client.get_executor()."
        )
    grid = Grid(read(experiment), vary)
    rows = gather(grid, executor)
    if len(rows) < grid.size:
        warnings.warn(
            f"The sweep was interrupted after {len(rows):,} of {grid.size:,} runs.", stacklevel=2
        )
    return table_of(grid, rows)
