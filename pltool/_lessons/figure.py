"""A lab's scene as a lesson shows it: with only the step's controls, or before a prediction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, is_dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from pltool._scene import Axis, Band, Caption, Handle, Line, Mark, Moving, Point, Scene, Trail, View
from pltool._scene.text import without_instructions


def is_within(path: str, keys: Sequence[str]) -> bool:
    return any(f"{path}.".startswith(f"{key}.") for key in keys)


def with_controls(scene: Scene, controls: Sequence[str]) -> Scene:
    """Nothing else can be dragged or clicked, so a challenge cannot be met by moving its goal."""

    offered = partial(is_within, keys=controls)

    def marks(view: View) -> Iterator[Mark]:
        for mark in view.marks:
            if not isinstance(mark, Handle) or offered(mark.target.path):
                yield mark
            elif mark.label and mark.origin is None:
                yield Point(mark.at, mark.color, mark.label, "ring")

    def limited(view: View) -> View:
        kept = list(marks(view))
        click = view.click if view.click and offered(view.click.path) else None
        moves = click or any(isinstance(mark, Handle) for mark in kept)
        title = (
            view.title if moves else without_instructions(view.title) or view.name or "The plane"
        )
        actions = [action for action in view.actions if all(map(offered, action.edits))]
        return replace(view, title=title, marks=kept, click=click, actions=actions)

    panels = {key: [limited(view) for view in views] for key, views in scene.panels.items()}
    return replace(scene, panels=panels)


def movable(scene: Scene) -> list[str]:
    """The keys that a drag, a click or a button in the figure can set."""
    paths = []
    for view in (view for views in scene.panels.values() for view in views):
        paths += [mark.target.path for mark in view.marks if isinstance(mark, Handle)]
        paths += [path for action in view.actions for path in action.edits]
        paths += [view.click.path] if view.click else []
    return paths


@dataclass(frozen=True)
class WithControls:
    """`with_controls` with its controls, in a form that a cache can compare."""

    controls: tuple[str, ...]

    def __call__(self, scene: Scene) -> Scene:
        return with_controls(scene, self.controls)


def before_prediction(scene: Scene) -> Scene:
    """Only the first panel shows. The titles, axes and labels of the others would give it away."""
    (first, (view, *_)), *others = with_controls(scene, ()).panels.items()
    marks = [
        # On a chart, a label stands where its curve will end.
        replace(mark, label="") if isinstance(mark, Trail) and not view.equal else mark
        for mark in view.marks
        if not _shows_later(mark, view, scene)
    ]
    notice = Point(np.array([0.5, 0.5]), "muted", "Predict first", "none", 0, "above")
    blank = View("", [notice], Axis(), Axis(), bare=True)
    panels = {first: [replace(view, marks=marks)]} | {key: [blank] for key, _ in others}
    return replace(scene, panels=panels)


def first_tick(scene: Scene) -> Scene:
    """With all that comes later cut out, where a held player would only hide it."""

    def cut(node: Any) -> Any:
        if isinstance(node, Moving):
            return Moving(node.rows[:1])
        if isinstance(node, Trail):
            return replace(node, y=node.y[:1], x=None if node.x is None else node.x[:1])
        if isinstance(node, Band):
            return replace(node, lower=node.lower[:1], upper=node.upper[:1])
        if is_dataclass(node) and not isinstance(node, type):
            return replace(node, **cut(vars(node)))
        if isinstance(node, dict):
            return {key: cut(value) for key, value in node.items()}
        return [*map(cut, node)] if isinstance(node, list | tuple) else node

    return cut(Scene(scene.panels, scene.layout, scene.columns, scene.clock, Caption([""])))


def _shows_later(mark: Mark, view: View, scene: Scene) -> bool:
    """A whole path, the drawing of the step to come, or a point further along a chart."""
    if isinstance(mark, Line):
        return scene.unit == "Step" if isinstance(mark.points, Moving) else mark.color == "theta"
    return isinstance(mark, Point) and view.x is None and not isinstance(mark.at, Moving)
