"""The problem itself, and the Lagrangian with its minimizer."""

from itertools import combinations_with_replacement

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.duality.primal import KktPoint
from pltool._engine.numerics.hull import hull_indices
from pltool._engine.problems.shapes import AnyShape
from pltool._labs.common.plane import Plane
from pltool._labs.duality.marks import bands, label, padded_axis, share_of, straight
from pltool._labs.duality.words import Words, color_of
from pltool._labs.game.handles import shape_handles
from pltool._scene import Arrow, Axis, Field, Line, Mark, Moving, Point, Region, View

_ARROW_SHARE = 0.13
_MOST_ARROWS = 4


def problem_views(words: Words, shapes: tuple[AnyShape, ...], axes: tuple[int, int]) -> list[View]:
    found, problem = words.found, words.found.problem
    shown = found.kkt or next((each.kkt for each in found.others), None)
    through = shown.point if shown else problem.start
    low, high = found.frame
    if shown and problem.dimension > 1:  # with room for the gradients' arrows
        room = 2.2 * _ARROW_SHARE * (high - low).max()
        low, high = np.minimum(low, through - room), np.maximum(high, through + room)
    plane = Plane(problem.domain, (low, high), through, axes, problem.names)
    if plane.dimension == 1:
        return _curve_views(words, plane)
    links = found.links
    surface = plane.grids(lambda at: _drawn(words, at), 65 if len(links) <= 5 else 41)
    names = [words.symbol("g", link) for link in links]
    has_equality = any(link.equality for link in links)
    marks = [
        *_feasible_curve(words, plane),
        Region(surface, list(map(color_of, links)), names, plane.clip, not has_equality),
    ]
    cone = _cone(words, shown, plane) if shown else []
    ends = [*_others(words, plane), *_mixture(words, plane), *shape_handles(shapes, problem, plane)]
    if found.kkt:
        cone = [*_level_curve(words, plane), *cone]
        ends.insert(0, Point(plane.flat(found.kkt.point), "ink", "optimum", "star", 10))
    sliced = ", sliced" if plane.dimension > 2 else ""
    objective = Field(surface, "f", clip=plane.clip)
    if found.focus is None:
        return [plane.view(f"Contours of f{sliced}", [objective, *marks, *cone, *ends])]
    sweep = found.focus.sweep
    ends += [
        Line(_unjoined(plane.flat(sweep.points), plane), "theta", width=1.2, dash="dotted"),
        Point(
            Moving(plane.flat(sweep.points)),
            "theta",
            words.either("L's minimizer", "L's maximizer"),
            size=5.5,
        ),
    ]
    lagrangian = Field(surface, "L", Moving(_weights(words, sweep.multipliers)), clip=plane.clip)
    return [
        plane.view(f"Contours of f{sliced}", [objective, *marks, *cone, *ends], name="Problem"),
        plane.view(f"Contours of L{sliced}", [lagrangian, *marks, *ends], name="Lagrangian"),
    ]


def _feasible_curve(words: Words, plane: Plane) -> list[Mark]:
    """With one equality the feasible set has no inside to shade, so it is drawn thick."""
    problem, links = words.found.problem, words.found.links
    rows = [link.row for link in links if link.equality]
    if len(rows) != 1:
        return []
    nodes, crossings = plane.nodes(161), []
    levels = problem.functions.values(nodes)[..., rows]
    for at, level in ((nodes, levels), (nodes.swapaxes(0, 1), levels.swapaxes(0, 1))):
        crossed = (level[:-1] * level[1:] <= 0)[..., 0]
        shares = level[:-1][crossed] / (level[:-1] - level[1:])[crossed]
        crossings.append(at[:-1][crossed] + shares * (at[1:] - at[:-1])[crossed])
    points = np.vstack(crossings)
    values = problem.functions.values(points)
    met = np.all(values[:, [link.row for link in links if not link.equality]] <= 0, axis=1)
    met &= norm(problem.domain.project(points) - points) == 0
    met &= np.abs(values[:, rows[0]]) < 0.1 * np.nanmedian(np.abs(levels))  # and not a pole
    return [Line(plane.flat(points[met]), "feasible", width=0, dots=6)] if met.any() else []


def _unjoined(path: Array, plane: Plane) -> Array:
    """With the pen lifted where the minimizer jumps."""
    jumps = norm(np.diff(path, axis=0)) > 0.2 * (plane.extent[1] - plane.extent[0])
    return np.insert(path, np.flatnonzero(jumps) + 1, np.nan, axis=0)


def _drawn(words: Words, points: Array) -> Array:
    """f, and the g of every link."""
    problem = words.found.problem
    values = problem.as_written(problem.functions.values(points))
    return values[..., [0, *(link.row for link in words.found.links)]]


def _weights(words: Words, multipliers: Array) -> Array:
    """Of those functions in L."""
    weights = np.tile(np.eye(1, len(words.found.links) + 1), (len(multipliers), 1))
    weights[:, [link.number for link in words.found.priced]] = words.sign * multipliers
    return weights


def _level_curve(words: Words, plane: Plane) -> list[Mark]:
    """The contour of f through the optimum, which just touches the feasible set."""
    optimum = words.sign * words.found.primal.value
    surface = plane.grids(lambda at: _drawn(words, at)[..., [0, 0]] - optimum, 41)
    return [Region(surface, ["g0"], ["f = p*"], plane.clip, shaded=False)]


def _cone(words: Words, kkt: KktPoint, plane: Plane) -> list[Mark]:
    """Directions only, since the functions' units are unrelated."""
    tail, length = plane.flat(kkt.point), _ARROW_SHARE * (plane.extent[1] - plane.extent[0])
    arrows: list[Mark] = []
    normals = []
    for index in np.flatnonzero(kkt.active):
        link, normal = words.found.links[index], plane.flat(kkt.normals[index])
        if not 1e-12 < norm(normal) < np.inf:
            continue
        against = kkt.multipliers[index] < 0
        normals.append((-normal if against else normal) / norm(normal))
        name = words.symbol("−∇g" if against else "∇g", link)
        arrows.append(Arrow(tail, tail + length * normals[-1], color_of(link), name))
    if not normals:
        return []
    shares = np.linspace(0, 1, 8)[:, None]
    pairs = combinations_with_replacement(normals, 2)
    arcs = np.vstack([shares * one + (1 - shares) * other for one, other in pairs])
    corners = np.vstack([[0, 0], arcs / np.maximum(norm(arcs), 1e-9)[:, None]])
    wedge = Line(tail + length * corners[hull_indices(corners)], "ink", width=0, fill=0.15)
    downhill = -plane.flat(kkt.gradient)
    if kkt.stationary and not (kkt.multipliers.any() or kkt.domain_binds):
        return [wedge, *arrows[:_MOST_ARROWS]]
    head = tail + 1.5 * length * downhill / norm(downhill)
    return [wedge, Arrow(tail, head, "g0", words.either("−∇f", "∇f")), *arrows[:_MOST_ARROWS]]


def _others(words: Words, plane: Plane) -> list[Mark]:
    """KKT points that are not the optimum. A slice of more variables would miss them."""
    if plane.dimension > 2:
        return []
    places = (
        np.r_[kkt.point, words.sign * value] if plane.dimension == 1 else kkt.point
        for kkt, value in words.found.others
    )
    return [Point(place, "ink", "KKT point", "ring", 5) for place in places]


def _mixture(words: Words, plane: Plane) -> list[Mark]:
    mixture = words.found.dual.mixture
    if mixture is None or words.found.gap == 0:
        return []
    places = plane.flat(mixture.points)
    if plane.dimension == 1:
        places = np.c_[places, _drawn(words, mixture.points)[:, 0]]
    return [
        Point(place, "budget", f"{weight:.0%}", "diamond")
        for place, weight in zip(places, mixture.weights, strict=True)
    ]


def _curve_views(words: Words, plane: Plane) -> list[View]:
    found, x = words.found, plane.axis(0)
    nodes = plane.curve_nodes
    values, fine = _drawn(words, nodes), plane.nodes(481, plane.bounds)
    values[norm(found.problem.domain.project(nodes) - nodes) > 0] = np.nan
    levels = found.problem.functions.values(fine)
    feasible = np.all(levels[:, 1:] <= 1e-12, axis=1) & np.isfinite(levels[:, 0])
    feasible &= norm(found.problem.domain.project(fine) - fine) == 0
    optimum = words.sign * found.primal.value

    def curve(column: int, color: str, name: str, y: Axis) -> list[Mark]:
        points = np.c_[nodes, values[:, column]]
        seen = points[(points[:, 1] > share_of(y, 0.1)) & (points[:, 1] < share_of(y, 0.7))]
        return [Line(points, color), *(label(at[0], at[1], name, color) for at in seen[-1:])]

    def view(title: str, name: str, y: Axis, marks: list[Mark]) -> View:
        ground = [
            *bands(fine[:, 0], feasible, y, "feasible", "feasible", 1),
            *curve(0, "g0", "f", y),
        ]
        if found.primal.optimum is not None:
            ground.append(Point(np.r_[found.primal.optimum, optimum], "ink", "optimum", "star", 9))
        ground += _others(words, plane)
        return View(title, [*ground, *_mixture(words, plane), *marks], y, x, name)

    y = padded_axis("", np.nanquantile(values, [0, 0.85], axis=0), optimum)
    constraints = [
        mark
        for link in found.links
        for mark in curve(link.number, color_of(link), words.symbol("g", link), y)
    ]
    plain = view("The objective and the constraints", "Problem", y, constraints)
    if found.focus is None:
        return [plain]
    sweep = found.focus.sweep
    heights = _weights(words, sweep.multipliers) @ values.T
    lows = words.sign * sweep.values
    bulk = words.sign * np.nanquantile(words.sign * values[:, 0], [0, 0.85])
    y = padded_axis("", bulk, optimum, words.sign * found.dual.value)
    curves = np.stack(np.broadcast_arrays(nodes[:, 0], heights), axis=-1)
    extreme = Moving(np.c_[sweep.points, lows])
    marks: list[Mark] = [
        Line(Moving(curves), "theta", width=2.5),
        Line(Moving(straight(x, 0, lows, 0 * lows)), "theta", dash="dotted", width=1.2),
        Point(
            extreme,
            "theta",
            words.either("min L", "max L"),
            size=5.5,
            side="below" if words.sign > 0 else "above",
        ),
    ]
    title = (
        f"The Lagrangian L = f {words.either('+', '−')} "
        f"{'λg' if len(found.priced) == 1 else 'Σ λᵢgᵢ'}"
    )
    return [view(title, "Lagrangian", y, marks), plain]
