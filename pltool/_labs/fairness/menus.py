"""What the page's menus offer for a table: labels, favourable values and groups."""

from dataclasses import dataclass

import numpy as np

from pltool._data.groups import MAX_GROUPS, offer_bins
from pltool._data.labels import fit_label, label_values
from pltool._data.table import Table, matching_column
from pltool._data.values import FEW, number_text, numbers_of
from pltool._engine.core.errors import PltoolError
from pltool._engine.core.lazy import cached_property

_MOST_VALUES = 100


@dataclass(frozen=True, eq=False)
class Menus:
    table: Table
    name: str = ""

    @property
    def columns(self) -> list[str]:
        return list(self.table.frame.columns)

    @cached_property
    def groups(self) -> dict[str, str]:
        """Each request that makes groups, such as `sex` or `age:31,44`, with its column."""
        requests = {}
        for name, column in self.table.frame.items():
            bins = offer_bins(column)
            if bins or 2 <= column.nunique() <= 2 * MAX_GROUPS:  # Spellings may yet merge.
                requests[bins or str(name)] = str(name)
        return requests

    def column_of(self, request: str) -> str | None:
        """The column that a request for groups names, whether it was offered or typed."""
        names = request, request.rpartition(":")[0]
        return next(filter(None, (matching_column(self.table.frame, name) for name in names)), None)

    @cached_property
    def _outcomes(self) -> dict[str, tuple[list[str], list[str]]]:
        return {}

    def outcomes(self, label: str) -> tuple[list[str], list[str]]:
        """The values that may be favourable, and the thresholds that may stand in for them."""
        if label not in self._outcomes:
            column = self.table.frame[label]
            numbers, stray = numbers_of(column)
            distinct = np.unique(numbers[~np.isnan(numbers)])[1:]
            if len(distinct) > FEW:
                shares = np.linspace(0.05, 0.95, 19)
                cuts = np.nanquantile(numbers, shares, method="lower")
                distinct = np.intersect1d(cuts, distinct)
            numeric = len(distinct) > 1 and not len(stray)
            thresholds = [sign + number_text(cut) for sign in (">=", "<") for cut in distinct]
            few = column.nunique() <= (FEW if numeric else _MOST_VALUES)
            values = [*label_values(column).values()] if few else []
            self._outcomes[label] = values, thresholds if numeric else []
        return self._outcomes[label]

    def evident_outcome(self, label: str) -> list[str]:
        """The favourable value where there is no need to ask, as with no and yes."""
        try:
            return [fit_label(self.table.frame[label]).names[1]]
        except PltoolError:
            return []
