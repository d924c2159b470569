"""The picture of a projection, for each of three topics."""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.projection.geometry import TICKS, Geometry
from pltool._labs.common.explaining import explained
from pltool._labs.common.plane import Plane
from pltool._labs.projection.explanations import EXPLANATIONS
from pltool._labs.projection.set_panel import (
    Profile,
    corner_wedge,
    plane_view,
    profile_view,
    segments,
    wall,
    wedges,
)
from pltool._scene import (
    Arrow,
    Axis,
    Caption,
    Field,
    Handle,
    Line,
    Mark,
    Moving,
    Point,
    Scene,
    Trail,
    View,
)

Topic = Literal["angle", "pair", "optimality"]


def projection_scene(geometry: Geometry, topic: Topic) -> Scene:
    scene = {"angle": _angle, "pair": _pair, "optimality": _optimality}[topic](geometry)
    return explained(scene, "projection", {k: EXPLANATIONS[f"{topic}/{k}"] for k in scene.panels})


def _scene(views: Sequence[View], caption: Caption, seconds: float = 14) -> Scene:
    panels = {key: [view] for key, view in zip(("set", "upper", "lower"), views, strict=True)}
    clock = Moving(np.arange(TICKS))
    return Scene(panels, ["set upper", "set lower"], [1.15, 1], clock, caption, "Position", seconds)


def _caption(templates: Sequence[str], choice: Array, values: Mapping[str, Array]) -> Caption:
    moving = {name: Moving(np.broadcast_to(each, TICKS)) for name, each in values.items()}
    return Caption(templates, Moving(np.broadcast_to(choice, TICKS)), moving)


def _chart(title: str, observed: Trail, limit: float, label: str, *also: float) -> View:
    level = Trail(np.full(TICKS, limit), "theory", label, dash="dashed", head=0)
    axis = Axis.around("", observed.y, limit, *also)
    return View(title, [level, observed], axis, readout=True)


def _dropped(plane: Plane, key: str, point: Array, image: Array, name: str) -> list[Mark]:
    """A point to drag, and the arrow to its projection."""
    color = "theta" if key == "point" else "g0"
    return [
        Arrow(point, image, color),
        Point(image, color, f"Π({name})", size=5.5),
        Handle(point, plane.target(key, point), color, name),
    ]


def _angle(geometry: Geometry) -> Scene:
    x, y, tour = geometry.point, geometry.projection, geometry.tour
    angles, distances = geometry.angles(tour), norm(tour - x)
    if len(x) == 2:
        plane = Plane(geometry.domain, geometry.frame(), x)
        width = plane.extent[1] - plane.extent[0]
        turns = np.linspace(0, 2 * np.pi, 90)
        ring = x + norm(x - y) * np.c_[np.cos(turns), np.sin(turns)]
        marks: list[Mark] = [
            *corner_wedge(geometry, plane),
            Line(ring, "theta", width=1, opacity=0.45),
            Line(wall(y, x - y, 2 * width), "theory", dash="dashed"),
            Line(Moving(wedges(y, x, tour, width / 14)), "g2", width=1, closed=True, fill=0.3),
            Line(Moving(segments(y, tour)), "g2"),
            Point(Moving(tour), "g2", "w"),
            *_dropped(plane, "point", x, y, "x"),
        ]
        main = plane_view(geometry, plane, "Drag x. The witness w tours the set", marks)
    else:
        profiles = [Profile(y, "theta", "Π(x)"), Profile(x, "muted", "x", "point")]
        main = profile_view("Drag any coordinate of x", profiles, tour)
    views = [
        main,
        _chart("The angle at Π(x), in degrees", Trail(angles, "g2", "angle"), 90, "limit", 45, 180),
        _chart(
            "The distance from x", Trail(distances, "g2", "to w"), geometry.distance, "to Π(x)", 0
        ),
    ]
    templates = [
        "The angle between x and w is {angle}°: w is on or behind the wall through Π(x), and so "
        "farther from x.",
        "The angle is {angle}°, which is acute: the set bends round x, as no convex set does.",
        "w is as near to x as Π(x) is: the projection is not unique.",
        "x is in the set, so it is its own projection. Drag it out.",
        "w is passing through Π(x).",
        "Either x or every w is too near Π(x) for an angle to be measured.",
    ]
    tied = np.ptp(distances) < 1e-9 * geometry.scale and not geometry.domain.convex
    no_angle = np.isnan(angles)
    cases = [np.equal(geometry.distance, 0), no_angle.all(), no_angle, tied, angles < 90 - 1e-4]
    choice = np.select(np.broadcast_arrays(*cases), [3, 5, 4, 2, 1], 0)
    return _scene(views, _caption(templates, choice, {"angle": angles}))


def _pair(geometry: Geometry) -> Scene:
    before = np.stack([geometry.point, geometry.second])
    after = np.stack([geometry.projection, geometry.second_projection])
    carried = before + np.linspace(0, 1, TICKS)[:, None, None] * (after - before)
    lengths = norm(carried[:, 0] - carried[:, 1])
    if len(geometry.point) == 2:
        plane = Plane(geometry.domain, geometry.frame(before, after), geometry.point)
        marks: list[Mark] = [
            Line(before, "theory", dash="dashed"),
            Line(np.vstack([before, after[::-1]]), "g2", width=0, closed=True, fill=0.1),
            Line(Moving(carried), "g2", width=3.5),
            *_dropped(plane, "second_point", before[1], after[1], "x₂"),
            *_dropped(plane, "point", before[0], after[0], "x₁"),
        ]
        main = plane_view(geometry, plane, "Drag x₁ and x₂", marks)
    else:
        profiles = [
            Profile(after[0], "theta", "Π(x₁)"),
            Profile(after[1], "g0", "Π(x₂)"),
            Profile(before[0], "theta", "x₁", "point"),
            Profile(before[1], "g0", "x₂", "second_point"),
        ]
        main = profile_view("Drag any coordinate of x₁ or x₂", profiles, None)
    # Every pair of neighbours on the way from x₁ to x₂, each stretched by its own factor.
    way = np.linspace(before[0], before[1], TICKS + 1)
    factors = norm(np.diff(geometry.domain.project(way), axis=0)) * TICKS / lengths[0]
    views = [
        main,
        _chart(
            "The distance, on the way to the set",
            Trail(lengths, "g2", "now"),
            lengths[0],
            "before",
            0,
        ),
        _chart(
            "How Π stretches each piece from x₁ to x₂",
            Trail(factors, "other", "factor"),
            1,
            "limit",
            0,
        ),
    ]
    templates = [
        "The points began {before} apart and their projections are {after} apart: no farther.",
        "The points began {before} apart and their projections are {after} apart: Π has pulled "
        "them apart.",
    ]
    grew = np.array(int(lengths[-1] > lengths[0] + 1e-10 * geometry.scale))
    return _scene(views, _caption(templates, grew, {"before": lengths[0], "after": lengths[-1]}), 5)


def _optimality(geometry: Geometry) -> Scene:
    x, best, tour = geometry.point, geometry.minimizer, geometry.tour
    stepped, slopes = geometry.stepped(best), geometry.slopes(tour)
    moved = geometry.displacements(best)
    moved[moved < 1e-10 * geometry.scale] = 0
    if len(x) == 2:
        plane = Plane(geometry.domain, geometry.frame(best), x)
        width, downhill = plane.extent[1] - plane.extent[0], -geometry.gradient(best)
        downhill *= norm(downhill) > 1e-10 * geometry.scale
        marks: list[Mark] = [
            Field(plane.grids(geometry.value, 17), "f"),
            Line(wall(best, downhill, 2 * width), "theory", dash="dashed"),
            Line(Moving(segments(best, tour)), "g2"),
            Point(Moving(tour), "g2", "w"),
            Line(
                Moving(segments(stepped, geometry.domain.project(stepped))), "budget", dash="dotted"
            ),
            Arrow(best, Moving(stepped), "budget", "−η∇f"),
            Point(geometry.projection, "theta", "Π(x)", size=4),
            Point(best, "ink", "w*", "star", 7),
            Handle(x, plane.target("point", x), "theta", "x"),
        ]
        main = plane_view(geometry, plane, "Drag x, the bottom of the bowl f", marks)
    else:
        profiles = [Profile(best, "ink", "w*"), Profile(x, "theta", "x", "point")]
        main = profile_view("Drag any coordinate of x, the bottom of the bowl f", profiles, tour)
    others = geometry.displacements(geometry.projection)
    steps = [
        Trail(others, "theta", "Π(x)", x=geometry.sizes),
        Trail(moved, "budget", "w*", x=geometry.sizes, width=3),
    ]
    y = Axis.around("", 0, others, moved, 1e-2 * geometry.scale)
    views = [
        main,
        _chart("⟨∇f(w*), w − w*⟩", Trail(slopes, "g2", "product"), 0, "limit"),
        View("How far a projected step moves a point", steps, y, Axis("η", 0, geometry.sizes[-1])),
    ]
    templates = [
        "Towards w, f starts level or uphill. A step of η = {size} from w* is projected straight "
        "back to w*.",
        "The straight line to w starts downhill, but it leaves the set. A step of η = {size} "
        "moves w* by {moved}.",
    ]
    choice = ((slopes < -1e-10 * geometry.scale**2) | (moved > 0)).astype(int)
    return _scene(views, _caption(templates, choice, {"size": geometry.sizes, "moved": moved}))
