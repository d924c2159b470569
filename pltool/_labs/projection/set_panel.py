"""The set and its points: in the plane, or coordinate by coordinate in other dimensions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pltool._engine.core.arrays import Array, as_vector, norm, rotated
from pltool._engine.domains import Ball, Box, HalfSpace, L1Ball, Polygon
from pltool._engine.domains.circle import Circle
from pltool._engine.projection.geometry import Geometry
from pltool._labs.common.function_plot import tinted
from pltool._labs.common.plane import Plane
from pltool._scene import Action, Axis, Handle, Line, Mark, Moving, Target, View


def segments(tails: Array, heads: Array) -> Array:
    return np.stack(np.broadcast_arrays(tails, heads), axis=-2)


def plane_view(geometry: Geometry, plane: Plane, title: str, marks: Sequence[Mark]) -> View:
    domain = geometry.domain
    edge = [] if plane.outline is None else [Line(plane.outline, "ink", closed=True, width=2)]
    actions = []
    if isinstance(domain, Circle):
        actions.append(Action("x to the centre", {"point": list(domain.center)}))
    marks = [*tinted(plane.clip), *edge, *_set_handles(geometry), *marks]
    click = plane.target("point", geometry.point)
    # Here x, x₁ and x₂ are points, so the axes cannot take those names.
    across, up = (replace(plane.axis(which), label="") for which in (0, 1))
    return View(title, marks, up, across, equal=True, click=click, actions=actions)


def corner_wedge(geometry: Geometry, plane: Plane) -> list[Mark]:
    """If x projects onto a corner, all the points that do."""
    if not isinstance(geometry.domain, Box | L1Ball | Polygon) or plane.outline is None:
        return []
    apex, reach = geometry.projection, 8 * (plane.extent[1] - plane.extent[0])
    here = np.flatnonzero(norm(plane.outline - apex) < 1e-9 * geometry.scale)
    if len(here) != 1:
        return []
    # The outline runs anticlockwise, so a quarter turn back from each edge points outwards.
    edges = np.diff(plane.outline.take(here + np.arange(-1, 2), axis=0, mode="wrap"), axis=0)
    first, last = apex + rotated(edges, -np.pi / 2)
    return [
        Line(wedges(apex, first, last[None], reach)[0], "theta", width=0, closed=True, fill=0.08)
    ]


def _set_handles(geometry: Geometry) -> list[Mark]:
    domain = geometry.domain
    if isinstance(domain, Polygon):
        return [
            Handle(np.array(corner.at), Target(f"domain.corners.{index}.at"), "muted")
            for index, corner in enumerate(domain.corners)
        ]
    if isinstance(domain, Ball | L1Ball | Circle):
        centre = np.array(domain.center)
        rim = centre - (0, domain.radius)
        return [Handle(rim, Target("domain.radius"), "muted", sets="distance", origin=centre)]
    if isinstance(domain, HalfSpace):
        foot = np.array(domain.normal) * domain.offset / norm(np.array(domain.normal)) ** 2
        tip = foot + domain.normal
        return [Handle(tip, Target("domain.normal"), "muted", "normal", "offset", foot)]
    return []


def wedges(apex: Array, first: Array, others: Array, radius: float) -> Array:
    """The sector at `apex` from the ray to `first` to the ray to each of `others`."""
    start, rays = first - apex, others - apex
    turns = np.arctan2(start[0] * rays[:, 1] - start[1] * rays[:, 0], rays @ start)
    arcs = apex + rotated(radius * start / norm(start), turns[:, None] * np.linspace(0, 1, 15))
    return np.concatenate([np.broadcast_to(apex, (len(others), 1, 2)), arcs], axis=1)


def wall(through: Array, normal: Array, reach: float) -> Array:
    """The line through a point that is perpendicular to a direction."""
    along = reach * rotated(normal, np.pi / 2) / norm(normal)
    return np.stack([through - along, through + along])


@dataclass(frozen=True)
class Profile:
    """A point drawn as its coordinates. With a `key`, each can be dragged."""

    point: Array
    color: str
    label: str
    key: str = ""


def profile_view(title: str, profiles: Sequence[Profile], witnesses: Array | None) -> View:
    places = np.arange(1.0, len(profiles[0].point) + 1)
    marks: list[Mark] = []
    if witnesses is not None:
        tour = np.stack(np.broadcast_arrays(places, witnesses), axis=-1)
        marks.append(Line(Moving(tour), "g2", "w", width=1.2, opacity=0.7))
    for each in profiles:
        points = np.c_[places, each.point]
        width, dots = (1.0, 3.0) if each.key else (3.0, 5.0)
        marks.append(Line(points, each.color, each.label, width=width, dots=dots))
        for index, place in enumerate(points if each.key else ()):
            # Only the height of a handle counts: no coordinate is −1.
            target = Target(each.key, as_vector(each.point), (-1, index))
            marks.append(Handle(place, target, each.color))
    heights = np.ravel([each.point for each in profiles])
    y = Axis.around("", np.floor(heights.min() - 0.2), np.ceil(heights.max() + 0.2))
    return View(title, marks, y, Axis("coordinate", 0.5, len(places) + 0.5))
