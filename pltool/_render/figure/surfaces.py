"""Fields, heatmaps and regions: functions on a lattice, and their contours."""

from collections.abc import Sequence

import numpy as np
from contourpy import contour_generator
from matplotlib.path import Path
from matplotlib.ticker import LogLocator
from scipy.interpolate import RegularGridInterpolator
from scipy.ndimage import distance_transform_edt

from pltool._engine.formula.operations import OPERATIONS, arity
from pltool._render.figure.drawing import Area, Curve, Shading
from pltool._render.figure.palette import PAPER, color_of, mixed
from pltool._render.figure.sketch import Label, Side, Sketch
from pltool._scene import Field, Grids, Heatmap, Region, format_number
from pltool._scene.marks import Numbers, Surface

_SIDE = 121
_BANDS = 14
_ROUNDING = 1e-12
_MOST_ANCHORS = 24
_BOUNDARY_WIDTH = 0.7
"""Thinner than a path, since in grey nothing else tells the two apart."""
_LIFT = np.full((1, 2), np.nan)


def draw_field(mark: Field, sketch: Sketch) -> None:
    x, y, functions = _sampled(mark.surface, sketch)
    terms = _terms(mark, functions, sketch)
    z = np.sum(terms, axis=0)
    z[~np.isfinite(z)] = np.nan
    if mark.shift is not None or mark.angle is not None:
        x, y, z = _moved(mark, sketch, RegularGridInterpolator((y, x), z))
    seen = z[np.isfinite(z) & _inside(mark.clip, _nodes(x, y))]
    if len(seen) == 0:
        return
    if np.ptp(seen) <= _ROUNDING * np.abs(np.array(terms)[:, np.isfinite(sum(terms))]).max():
        place = np.array([[x.mean(), 0.08 * y[0] + 0.92 * y[-1]]])
        sketch.labels.append(Label(f"{mark.label} is flat", "ink", place, "on"))
        return
    levels = _levels(seen, by_area=mark.penalties is not None or mark.barrier is not None)
    ends = mixed(color_of("fieldLow"), PAPER, 0.25), color_of("fieldHigh")
    colors = [mixed(*ends, share) for share in np.linspace(0, 1, len(levels) - 1)]
    sketch.layers += [
        Shading(x, y, z, levels, colors, mark.label),
        Curve(_contours(x, y, z, levels[1:-1]), color_of("fieldLine"), 0.3, opacity=0.6),
    ]
    _cover_outside(mark.clip, sketch)


def draw_heatmap(mark: Heatmap, sketch: Sketch) -> None:
    """Its key is a few labelled contours, which also work in grey."""
    x, y, (logs,) = _sampled(mark.surface, sketch)
    logs = np.where(np.isfinite(logs), logs, np.nan)
    low, high = np.log10([mark.low, mark.high])
    colors = [
        mixed(color_of(mark.color), PAPER, 0.3 + 0.65 * share**0.75)
        for share in np.linspace(0, 1, 2 * _BANDS)
    ]
    levels = np.linspace(low, high, len(colors) + 1)
    sketch.layers.append(Shading(x, y, logs, levels, colors, f"log₁₀ {mark.label}"))
    locator = LogLocator(subs=(1, 2, 5) if high - low < 2 else (1,), numticks=6)
    for level in locator.tick_values(mark.low, mark.high):
        if mark.low < level < mark.high:
            contour = _contours(x, y, logs, [np.log10(level)])
            sketch.layers.append(Curve(contour, color_of("ink"), 0.3, opacity=0.6))
            _name_contour(format_number(level, 2), "ink", contour, mark.clip, sketch, "on")
    _cover_outside(mark.clip, sketch)


def draw_region(mark: Region, sketch: Sketch) -> None:
    x, y, (_, *constraints) = _sampled(mark.surface, sketch)
    if not constraints:
        return
    worst = np.max(constraints, axis=0)
    if mark.shaded:
        rings = _rings(x, y, worst)
        tint = color_of("feasible")
        sketch.layers.append(Area(rings, tint, 0.45, "feasible", mixed(tint, "#000000", 0.45)))
    for values, role, label in zip(constraints, mark.colors, mark.labels, strict=False):
        if label:
            boundary = _contours(x, y, values, [0])
            sketch.layers.append(Curve(boundary, color_of(role), _BOUNDARY_WIDTH, label))
            _name_contour(label, role, boundary, mark.clip, sketch)
    _cover_outside(mark.clip, sketch)
    nodes = _nodes(x, y)
    feasible = np.pad((worst <= 0) & _inside(mark.clip, nodes), 1)
    depths = distance_transform_edt(feasible)[1:-1, 1:-1]
    if mark.shaded and depths.max() > 0.07 * len(x):
        deep = depths >= 0.7 * depths.max()
        places = nodes[deep][np.argsort(-depths[deep], kind="stable")]
        sketch.labels.append(Label("feasible", "ink", _some(places), "on"))


def _sampled(surface: Surface, sketch: Sketch) -> tuple[Numbers, Numbers, Numbers]:
    """The lattice's x and y, and each function on it."""
    left, right, bottom, top = surface.extent
    if isinstance(surface, Grids):
        grids = _refined(_refined(surface.values.T).swapaxes(0, 1)).transpose(2, 0, 1)
        _, rows, columns = grids.shape
        return np.linspace(left, right, columns), np.linspace(bottom, top, rows), grids
    x, y = np.linspace(left, right, _SIDE), np.linspace(bottom, top, _SIDE)
    coordinates = list(sketch.now(surface.through))
    for axis, grid in zip(surface.axes, np.meshgrid(x, y), strict=True):
        coordinates[axis] = grid
    values = [_evaluated(program, coordinates) for program in surface.programs]
    return x, y, np.array([np.broadcast_to(each, (_SIDE, _SIDE)) for each in values])


def _refined(values: Numbers) -> Numbers:
    """More nodes along the first axis, by the player's cubic, which is exact for quadratics."""
    factor = (_SIDE - 1) // (len(values) - 1)
    if factor < 2:
        return values
    before, after = (3 * (end[0] - end[1]) + end[2] for end in (values, values[::-1]))
    padded = np.array([before, *values, after])
    a, b, c, d = (padded[start : start + len(values) - 1, None] for start in range(4))
    t = np.linspace(0, 1, factor, endpoint=False)[:, None, None]
    cubic = b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))
    between = np.where(np.isfinite(cubic), cubic, b + t * (c - b))
    between[:, 0] = values[:-1]
    return np.concatenate([*between, values[-1:]])


def _evaluated(program: Sequence[str | float], coordinates: list[Numbers]) -> Numbers:
    stack: list[Numbers] = []
    for word in program:
        if not isinstance(word, str):
            stack.append(np.array(word, dtype=float))
        elif word in OPERATIONS:
            count = arity(word)
            stack[-count:] = [OPERATIONS[word].on_arrays(*stack[-count:])]
        else:
            stack.append(coordinates[int(word[1:])])
    return stack[0]


def _terms(mark: Field, functions: Numbers, sketch: Sketch) -> list[Numbers]:
    """What each function adds to the field. With no weights, it is the first function alone."""
    if mark.barrier is not None:
        return [functions[0], *(-sketch.now(mark.barrier)[0] * np.log(-functions[1:]))]
    if mark.weights is None:
        return [functions[0]]
    weights = sketch.now(mark.weights)
    penalties = np.zeros(len(weights))
    if mark.penalties is not None:
        penalties[1:] = sketch.now(mark.penalties)
    return [_term(*each) for each in zip(functions, weights, penalties, strict=False)]


def _term(values: Numbers, weight: float, penalty: float) -> Numbers:
    if penalty:
        clipped = np.maximum(values, -weight / penalty)
        return (weight + penalty / 2 * clipped) * clipped
    # A function with no weight may be undefined.
    return weight * values if weight else np.zeros_like(values)


def _moved(
    mark: Field, sketch: Sketch, function: RegularGridInterpolator
) -> tuple[Numbers, Numbers, Numbers]:
    x, y = (np.linspace(axis.low, axis.high, _SIDE) for axis in (sketch.x, sketch.view.y))
    shift = 0 if mark.shift is None else sketch.now(mark.shift)
    angle = 0 if mark.angle is None else np.ravel(sketch.now(mark.angle))[0]
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    origins = ((_nodes(x, y) - shift) @ turn)[..., ::-1]
    lower, upper = ([axis[end] for axis in function.grid] for end in (0, -1))
    return x, y, function(np.clip(origins, lower, upper))


def _levels(values: Numbers, by_area: bool) -> Numbers:
    """Spread as the player's are: by area between steep walls, or else by a power of the range."""
    low, span, steps = values.min(), np.ptp(values), np.linspace(0, 1, _BANDS + 1)
    if by_area:
        return np.unique(np.quantile(values, steps**1.5))
    median = np.clip((np.median(values) - low) / span, 0.5**10, 0.5)
    return np.unique(low + span * steps ** -np.log2(median))


def _nodes(x: Numbers, y: Numbers) -> Numbers:
    return np.stack(np.meshgrid(x, y), axis=-1)


def _inside(clip: Numbers | None, points: Numbers) -> Numbers:
    if clip is None:
        return np.ones(points.shape[:-1], dtype=bool)
    return Path(clip).contains_points(points.reshape(-1, 2)).reshape(points.shape[:-1])


def _contours(x: Numbers, y: Numbers, z: Numbers, levels: Sequence[float] | Numbers) -> Numbers:
    generator = contour_generator(x, y, np.ma.masked_invalid(z), line_type="Separate")
    lines = [np.asarray(line) for level in levels for line in generator.lines(level)]
    return np.vstack([_LIFT, *(part for line in lines for part in (line, _LIFT))])


def _rings(x: Numbers, y: Numbers, z: Numbers) -> Numbers:
    """Round all that is at most 0. Each ring is reached from one point, and left the same way."""
    generator = contour_generator(x, y, np.ma.masked_invalid(z), fill_type="OuterOffset")
    rings = [
        ring
        for points, offsets in zip(*generator.filled(-np.inf, 0), strict=True)
        for ring in np.split(points, offsets[1:-1])
    ]
    return np.vstack([np.empty((0, 2)), *(part for ring in rings for part in (ring, rings[0][:1]))])


def _some(points: Numbers) -> Numbers:
    return points[:: len(points) // _MOST_ANCHORS + 1]


def _name_contour(
    text: str, role: str, contour: Numbers, clip: Numbers | None, sketch: Sketch, side: Side = "any"
) -> None:
    points = contour[sketch.shows(contour, inset=0.04)]
    sketch.labels.append(Label(text, role, _some(points[_inside(clip, points)]), side))


def _cover_outside(clip: Numbers | None, sketch: Sketch) -> None:
    """With paper, since Plotly cannot clip a trace."""
    if clip is None:
        return
    x, y = sketch.x, sketch.view.y
    corners = np.vstack([clip, [x.low, y.low], [x.high, y.high]])
    margin = 0.05 * np.ptp(corners, axis=0)
    (left, bottom), (right, top) = corners.min(axis=0) - margin, corners.max(axis=0) + margin
    border = [[left, bottom], [right, bottom], [right, top], [left, top], [left, bottom]]
    (across, up), (next_across, next_up) = clip.T, np.roll(clip, -1, axis=0).T
    hole = clip[::-1] if across @ next_up > up @ next_across else clip
    sketch.layers.append(Area(np.vstack([border, hole, hole[:1]]), PAPER, 1))
