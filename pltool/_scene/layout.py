"""Panels of marks on one clock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pltool._scene.algorithm import Algorithm
from pltool._scene.explanation import Definition, Explanation
from pltool._scene.marks import Mark, Moving, Numbers, Target


@dataclass(frozen=True)
class Axis:
    label: str = ""
    low: float = 0.0
    high: float = 1.0
    log: bool = False

    @classmethod
    def around(
        cls, label: str, *series: Numbers | float, log: bool = False, margin: float = 0.06
    ) -> "Axis":
        """An axis that shows every finite value; a logarithmic one leaves out rounding errors."""
        values = np.concatenate([np.ravel(each) for each in series]).astype(float)
        values = values[(np.abs(values) < 1e30) & ((values > 1e-30) | (not log))]
        if len(values) == 0:
            return cls(label, 0.1 if log else 0.0, 1.0, log)
        low, high = float(values.min()), float(values.max())
        if log:
            low = max(low, min(high * 1e-16, values[0]))  # a blow-up must not hide its beginning
            factor = max((high / low) ** margin, 1.3)
            return cls(label, low / factor, high * factor, log)
        if high - low <= 1e-6 * abs(high):
            low, high = low - 0.1 * abs(low), high + 0.1 * (abs(high) or 10)
        return cls(label, low - margin * (high - low) * (low != 0), high + margin * (high - low))


@dataclass(frozen=True)
class Action:
    """A button that edits the experiment."""

    label: str
    edits: Mapping[str, Any]


@dataclass(frozen=True)
class View:
    title: str
    marks: Sequence[Mark]
    y: Axis = Axis()
    x: Axis | None = None
    """None is the scene's clock: the view then has a playhead, and a click seeks."""
    name: str = ""
    """On the button that chooses this view, in a panel with several."""
    equal: bool = False
    """One unit is as long on both axes."""
    bare: bool = False
    """No axes are drawn."""
    readout: bool = False
    """Curve labels show their value at the playhead."""
    click: Target | None = None
    actions: Sequence[Action] = ()
    explanation: Explanation | None = None
    when_lit: Sequence[Mark] = ()
    """Marks that show only while their symbol is pointed at, or its line is stepped through."""


@dataclass(frozen=True)
class Caption:
    """A sentence for each tick: the chosen template, with each {name} filled from `values`."""

    templates: Sequence[str]
    choice: Moving | None = None
    values: Mapping[str, Moving] = field(default_factory=dict)


@dataclass(frozen=True)
class Scene:
    panels: Mapping[str, Sequence[View]]
    layout: Sequence[str]
    """Rows of panel keys, as in CSS grid areas. Panels not named here go under the timeline."""
    columns: Sequence[float]
    clock: Moving
    """The number of each tick."""
    caption: Caption
    unit: str = "Round"
    seconds: float = 14.0
    """How long one play-through lasts at normal speed."""
    rests_at: float | None = None
    """A tick at which each new run is shown, paused, in place of playing on."""
    algorithm: Algorithm | None = None
    """It shows only if the layout names it. It is no view, so it has no figure."""
    definitions: Sequence[Definition] = ()
    """Of the terms in its titles, labels and sentences."""

    @property
    def view_names(self) -> dict[str, list[str]]:
        """By panel. One with a single view has none."""
        return {
            key: [view.name for view in views] if views[1:] else []
            for key, views in self.panels.items()
        }
