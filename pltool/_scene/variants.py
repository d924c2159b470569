"""Scenes made from other scenes: a choice of panels, and one run behind another."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pltool._engine.core.errors import FieldError, suggest
from pltool._scene.algorithm import ALGORITHM
from pltool._scene.layout import Axis, Scene, View
from pltool._scene.marks import Line, Mark, Trail


def _panel_keys(scene: Scene) -> list[str]:
    return [*scene.panels, *([ALGORITHM] if scene.algorithm else [])]


def with_available_panels(scene: Scene, keys: Sequence[str]) -> Scene:
    """Those of these panels that the run has, or else all. A visitor's edit may take one away."""
    available = [key for key in keys if key in _panel_keys(scene)]
    return with_panels(scene, available) if available else scene


def with_panels(scene: Scene, keys: Sequence[str]) -> Scene:
    """Only these panels: the first on the left, and the rest stacked beside it."""
    known = _panel_keys(scene)
    for key in keys:
        if key not in known:
            remedy = suggest(key, known)
            raise FieldError("show.panels", f"{key} is not a panel of this run. {remedy}")
    if set(keys) == {ALGORITHM}:  # it is stepped through to move a picture
        keys = [known[0], ALGORITHM]
    first, *rest = dict.fromkeys(keys)
    return replace(
        scene,
        panels={key: scene.panels[key] for key in keys if key != ALGORITHM},
        layout=[f"{first} {key}" for key in rest] or [first],
        columns=[1, 1] if rest else [1],
    )


def with_pinned_run(scene: Scene, pinned: Scene, name: str = "pinned") -> Scene:
    """The scene, with the pinned run's curves faintly behind those of each matching view."""
    panels = {}
    for key, views in scene.panels.items():
        earlier = pinned.panels.get(key, ())
        pinned_views = {view.name: view for view in earlier}
        if earlier and not (earlier[0].name and views[0].name):  # a lone view needs no name
            pinned_views[views[0].name] = earlier[0]
        panels[key] = [
            _with_pinned_view(view, pinned_views[view.name], scene, pinned, name)
            if view.name in pinned_views
            else view
            for view in views
        ]
    return replace(scene, panels=panels)


def _with_pinned_view(
    view: View, pinned_view: View, scene: Scene, pinned: Scene, name: str
) -> View:
    if (view.x and view.x.label, view.y.label) != (
        pinned_view.x and pinned_view.x.label,
        pinned_view.y.label,
    ):
        return view
    ticks = pinned.clock.rows
    in_step = np.array_equal(ticks, scene.clock.rows)
    trails = [mark for mark in pinned_view.marks if isinstance(mark, Trail)]
    # A dashed one is a bound, whose value must not pass for the run's.
    runs = [trail for trail in trails if trail.dash == "solid"] or trails
    named = next((trail for trail in runs if trail.color == "theta"), runs[-1] if runs else None)
    pinned_marks: list[Mark] = []
    for trail in trails:
        label = name if trail is named else ""
        if in_step:
            pinned_marks.append(replace(trail, label=label, preview=False, opacity=0.4))
        else:
            points = np.c_[ticks if trail.x is None else trail.x, trail.y][
                :: len(ticks) // 2000 + 1
            ]
            pinned_marks.append(
                Line(points, trail.color, label, trail.dash, trail.width, opacity=0.4)
            )
    wider = view.y if view.equal or not pinned_marks else _covering(view.y, pinned_view.y)
    return replace(view, marks=[*view.marks, *pinned_marks], y=wider)


def _covering(axis: Axis, other: Axis) -> Axis:
    if axis.log != other.log:
        return axis
    return replace(axis, low=min(axis.low, other.low), high=max(axis.high, other.high))
