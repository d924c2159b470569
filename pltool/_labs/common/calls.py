"""The panel that sets gradient calls beside the theorem's allowance."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pltool._scene import Axis, Trail, View
from pltool._scene.marks import Numbers

Counts = Mapping[str, Numbers]

STYLES: dict[str, dict[str, Any]] = {
    "closed form": {"color": "theory", "dash": "dashed"},
    "budget": {"color": "budget", "dash": "dotted", "denotes": "τₜ"},
    "cold start": {"color": "muted"},
    "observed": {"color": "theta", "width": 2.5, "denotes": "calls"},
    "needed": {"color": "other"},
}


def calls_views(counts: Counts) -> list[View]:
    """`counts` holds the calls of each round, under the names in `STYLES`."""

    def view(name: str, series: Counts) -> View:
        marks = [Trail(values, label=label, **STYLES[label]) for label, values in series.items()]
        axis = Axis.around("", *series.values(), log=True)
        return View("OGD calls", marks, axis, name=name, readout=True)

    so_far = {label: np.cumsum(values) for label, values in counts.items()}
    return [view("Cumulative", so_far), view("Per round", counts)]


def totals(counts: Counts) -> dict[str, float]:
    return {name.replace(" ", "_"): values.sum().item() for name, values in counts.items()}
