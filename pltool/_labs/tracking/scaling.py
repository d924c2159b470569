"""How the total of gradient calls grows with one setting."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.progress import Progress, stage
from pltool._engine.tracking.drifts.typed import TypedSequence
from pltool._engine.tracking.run import TrackingRun, TrackingSettings, run_tracker
from pltool._labs.common.calls import STYLES
from pltool._scene import Axis, Line, Mark, Point, View

Against = Literal["nothing", "rounds", "epsilon", "drift", "kappa"]

SYMBOLS = {"rounds": "T", "epsilon": "ε", "drift": "Cₜ", "kappa": "κ"}
_FACTORS = {
    "rounds": [1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4],
    "epsilon": [1e-3, 1e-2, 0.1, 1, 10, 100],
    "drift": [1 / 64, 1 / 16, 1 / 4, 1, 4, 16],
    "kappa": [1 / 8, 1 / 4, 1 / 2, 1, 2, 4],
}


@dataclass(frozen=True)
class Scaling:
    against: Against
    values: Array
    totals: dict[str, Array]
    own_index: int
    """Of the experiment's own run."""

    def summary(self) -> dict[str, Any]:
        totals = {name.replace(" ", "_"): series for name, series in self.totals.items()}
        return {"against": self.against, "values": self.values, **totals}

    def view(self) -> View:
        marks: list[Mark] = [
            Line(np.c_[self.values, totals], label=name, dots=3, **STYLES[name])
            for name, totals in self.totals.items()
        ]
        own = np.array([self.values[self.own_index], self.totals["observed"][self.own_index]])
        marks.append(Point(own, "theta", "this run", "ring", 7))
        symbol = SYMBOLS[self.against]
        return View(
            f"Total calls against {symbol}",
            marks,
            x=Axis.around(symbol, self.values, log=True),
            y=Axis.around("", *self.totals.values(), log=True),
        )


def _varied(
    settings: TrackingSettings, against: Against, factor: float
) -> tuple[float, TrackingSettings]:
    if against == "rounds":
        rounds = max(round(settings.rounds * factor), 1)
        shrink = (settings.rounds / rounds) ** 0.5 if settings.theorem_scaling else 1
        drift, epsilon = settings.drift_size * shrink, settings.epsilon * shrink
        setup = settings.setup
        setup = replace(setup, rounds=rounds) if isinstance(setup, TypedSequence) else setup
        return rounds, replace(
            settings, setup=setup, rounds=rounds, drift_size=drift, epsilon=epsilon
        )
    if against == "epsilon":
        return settings.epsilon * factor, replace(settings, epsilon=settings.epsilon * factor)
    if against == "drift":
        size = settings.drift_size * factor
        return size, replace(settings, drift_size=size)
    objective: Any = settings.setup.objective
    objective = replace(objective, mu=min(objective.mu / factor, objective.beta))
    varied = replace(settings, setup=replace(settings.setup, objective=objective))
    return objective.beta / objective.mu, varied


def scale(own: TrackingRun, against: Against, progress: Progress) -> Scaling:
    factors = _FACTORS[against]
    values, counts = [], []
    for index, factor in enumerate(factors):
        value, settings = _varied(own.settings, against, factor)
        run = own if factor == 1 else run_tracker(settings, stage(progress, index, len(factors)))
        values.append(value)
        counts.append(run.counts)
    totals = {
        name: np.array([np.sum(each.get(name, np.nan)) for each in counts]) for name in own.counts
    }
    return Scaling(against, np.array(values), totals, factors.index(1))
