"""The picture of a tracking run."""

from collections.abc import Mapping, Sequence

import numpy as np

from pltool._engine.formula import postfix
from pltool._engine.tracking.drifts.moving import MovingFunction
from pltool._engine.tracking.drifts.typed import TypedSequence
from pltool._engine.tracking.run import TrackingRun
from pltool._labs.common.algorithm import algorithm_panel
from pltool._labs.common.calls import Counts, calls_views
from pltool._labs.common.explaining import explained
from pltool._labs.common.plane import Plane
from pltool._labs.tracking.explanations import ALGORITHM, EXPLANATIONS
from pltool._labs.tracking.scaling import Against, Scaling
from pltool._scene import (
    Axis,
    Caption,
    Field,
    Grids,
    Line,
    Mark,
    Moving,
    Point,
    Scene,
    Slices,
    Trail,
    View,
)


def tracking_scene(
    run: TrackingRun, counts: Counts, scaling: Scaling | None, axes: tuple[int, int]
) -> Scene:
    panels = {
        "calls": calls_views(counts),
        "drift": [_drift_view(run)],
        "opening": [_opening_view(run)],
    }
    if scaling is not None:
        panels["scaling"] = [scaling.view()]
    return _scene(run, axes, panels, "scaling" if scaling else "calls")


def tracking_preview(run: TrackingRun, against: Against, axes: tuple[int, int]) -> Scene:
    """With nothing that needs another run: no baselines, and no panel of the scaling."""
    if against == "nothing":
        return _scene(run, axes, {"calls": calls_views(run.counts)}, "calls")
    return _scene(run, axes, {}, "scaling")


def _scene(
    run: TrackingRun, axes: tuple[int, int], more: Mapping[str, Sequence[View]], lowest: str
) -> Scene:
    """`lowest` is the one of the further panels that stands beside the path."""
    panels = {"theta": [_path_view(run, axes)], "gap": [_gap_view(run)], **more}
    layout = ["theta algorithm", "theta gap", f"theta {lowest}"]
    clock = np.arange(1, run.settings.rounds + 1)
    where = {"f": "fₜ is the function of round t, which θ is to minimize."}
    title = "Algorithm, round"
    algorithm = algorithm_panel(run.pseudocode(), "tracking", title, clock, ALGORITHM, where)
    scene = Scene(panels, layout, [1, 1], Moving(clock), _caption(run), algorithm=algorithm)
    return explained(scene, "tracking", EXPLANATIONS)


def _path_view(run: TrackingRun, axes: tuple[int, int]) -> View:
    functions, start = run.problem.functions, run.settings.start
    bounds = functions.domain.require_bounds(len(start))
    through = functions.anchor if isinstance(functions, MovingFunction) else start
    plane = Plane(
        functions.domain, bounds, through, axes, run.settings.setup.objective.names(len(start))
    )
    title = "θ tracks the minimizer of fₜ"
    if plane.dimension == 1:
        heights = functions.value(plane.curve_nodes, np.arange(run.settings.rounds)[:, None])
        minima = run.problem.minima
        points = [
            Point(
                Moving(np.c_[run.problem.minimizers, minima]),
                "ink",
                "minimizer",
                "star",
                7,
                denotes="f",
            ),
            Point(Moving(np.c_[run.points, minima + run.gaps]), "theta", "θ", size=6, denotes="θ"),
        ]
        return plane.curve_view(title, heights, points, start)
    marks: list[Mark] = [
        _moving_field(run, plane),
        Line(plane.flat(run.paths[0]), "theta", width=1.2, dash="dotted", denotes="θ"),
        Line(Moving(plane.flat(run.paths)), "theta", width=1, dots=2.2, opacity=0.8, denotes="θ"),
        Point(
            Moving(plane.flat(run.problem.minimizers)), "ink", "minimizer", "star", 9, denotes="f"
        ),
        plane.trail(run.points),
    ]
    if plane.dimension > 2:
        title += ", in a slice through it"
    return plane.view(title, marks, start)


def _moving_field(run: TrackingRun, plane: Plane) -> Field:
    functions = run.problem.functions
    lower, upper = (plane.flat(corner) for corner in plane.bounds)
    box = np.array([lower, [upper[0], lower[1]], upper, [lower[0], upper[1]]])
    clip = box if plane.clip is None else plane.clip
    if isinstance(functions, TypedSequence):
        # The player evaluates the formula itself, with t as one more coordinate.
        through = np.c_[run.problem.minimizers, np.arange(1, functions.rounds + 1)]
        program = postfix(functions.objective.expression, functions.names)
        return Field(
            Slices([program], plane.extent, plane.axes, Moving(through)),
            "fₜ",
            clip=clip,
            denotes="f",
        )
    assert isinstance(functions, MovingFunction)
    # One grid of f, wide enough to cover the domain wherever the player carries it.
    anchor, centers = plane.flat(functions.anchor), plane.flat(functions.centers)
    if functions.turns:
        reach = functions.domain.farthest(functions.centers[0])
        covered = anchor - reach, anchor + reach
    else:
        covered = anchor + lower - centers.max(axis=0), anchor + upper - centers.min(axis=0)
    grids = plane.grids(functions.objective.value, 129, covered)
    centred = Grids(grids.values, (np.array(grids.extent) - np.repeat(anchor, 2)).tolist())
    angle = Moving(functions.angles) if functions.turns else None
    return Field(centred, "fₜ", shift=Moving(centers), angle=angle, clip=clip, denotes="f")


def _gap_view(run: TrackingRun) -> View:
    epsilon, envelope = run.settings.epsilon, run.envelope
    marks = [
        Trail(np.full(len(envelope), epsilon), "theory", "ε", dash="dashed", head=0, denotes="ε"),
        Trail(run.gaps, "theta", "gap", denotes="gap"),
    ]
    if run.has_budget:
        marks.insert(0, Trail(envelope, "budget", "envelope", dash="dotted"))
    shown = np.maximum(np.r_[run.gaps, envelope], epsilon * 1e-6)
    axis = Axis.around("", shown, epsilon, log=True)
    return View("The gap at the end of each round", marks, axis, readout=True)


def _drift_view(run: TrackingRun) -> View:
    changes = run.problem.functions.changes
    bound = run.problem.drift_bounds
    marks = [
        Trail(bound, "theory", "Cₜ", dash="dashed", head=0, denotes="Cₜ"),
        Trail(np.r_[np.nan, changes[1:]], "theta", "real"),
    ]
    return View("The drift, sup |fₜ − fₜ₋₁|", marks, Axis.around("", 0, changes, bound))


def _opening_view(run: TrackingRun) -> View:
    settings, bound = run.settings, run.opening_bounds
    marks = [Trail(run.opening_gaps, "theta", "gap")]
    if run.has_budget:
        marks.insert(0, Trail(bound, "theory", "2Cₜ + ε", dash="dashed", head=0, denotes="Cₜ"))
    shown = np.maximum(run.opening_gaps, settings.epsilon * 1e-3)
    return View(
        "The gap at the start of each round", marks, Axis.around("", shown, bound, log=True)
    )


def _caption(run: TrackingRun) -> Caption:
    changes = run.problem.functions.changes
    effort = "{calls:step}" + (" of a budget of {budget}" if run.has_budget else "")
    templates = [
        f"θ starts cold, {{opening}} above the minimum. After {effort}, the gap is {{gap}}.",
        f"f drifts by {{change}}, opening the gap to {{opening}}. After {effort}, it is {{gap}}.",
        f"f stands still. After {effort}, the gap is {{gap}}.",
        "The function is undefined where θ stands, so the run has ended.",
    ]
    first = np.arange(len(changes)) == 0
    choice = np.select([~np.isfinite(run.gaps), first, changes == 0], [3, 0, 2], 1)
    values = {
        "change": changes,
        "opening": run.opening_gaps,
        "calls": run.calls,
        "budget": run.budgets,
        "gap": run.gaps,
    }
    return Caption(templates, Moving(choice), {name: Moving(each) for name, each in values.items()})
