"""The picture of a race."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pltool._data.wording import counted
from pltool._engine.core.arrays import Array
from pltool._engine.game.analysis import Analysis
from pltool._engine.game.analysis.arrival import RACE_ACCURACY, largest_errors
from pltool._labs.common.explaining import explained
from pltool._labs.game.handles import shape_handles
from pltool._labs.game.theta_panel import (
    first_steps,
    objective_field,
    optimum_marks,
    plane_of,
    region_of,
    surface_of,
)
from pltool._labs.race.constraints import WrittenConstraint, charted_constraints
from pltool._labs.race.entrants import EntrantRun
from pltool._labs.race.explanations import EXPLANATIONS, PHASE
from pltool._labs.race.standings import Standings
from pltool._scene import (
    Axis,
    Caption,
    Line,
    Mark,
    Moving,
    Point,
    Scene,
    Trail,
    View,
)

_ROUNDING = 1e-14


def race_scene(standings: Standings, experiment: Any) -> Scene:
    runs, pictured, optimum = standings.runs, standings.pictured, standings.optimum

    def chart(title: str, series: Sequence[Array], log: bool = False, name: str = "") -> View:
        by_calls = experiment.against == "calls"
        marks = [
            Trail(values, run.color, run.name, x=run.calls if by_calls else None)
            for run, values in zip(runs, series, strict=True)
        ]
        x = Axis.around("calls", 0, *(run.calls for run in runs), margin=0) if by_calls else None
        return View(title, marks, _axis(runs, series, log), x, name)

    if np.isnan(optimum):
        sign = pictured.problem.goal.sign
        gap = chart("Objective g₀(θₜ)", [sign * run.objective for run in runs])
    else:
        gap = chart("Gap |g₀(θₜ) − p*|", [np.abs(run.objective - optimum) for run in runs], True)
    constraints = charted_constraints(pictured)
    multipliers = [
        chart("Multiplier", [run.multiplier(each) for run in runs], name=each.multiplier_name)
        for each in constraints
    ]
    panels = {"theta": [_paths_view(runs, pictured, experiment)]}
    if multipliers and experiment.picture == "phase":
        panels["theta"] = [_phase_view(runs, each) for each in constraints]
    if multipliers:
        panels["multipliers"] = multipliers
        panels["violation"] = [chart("Violation of θₜ", [run.violation for run in runs], True)]
    panels["gap"] = [gap]
    layout = [f"theta {key}" for key in panels if key != "theta"]
    clock = Moving(np.arange(1, experiment.rounds + 1))
    scene = Scene(panels, layout, [1, 1.05], clock, _caption(standings))
    return explained(scene, "race", EXPLANATIONS)


def _axis(runs: Sequence[EntrantRun], series: Sequence[Array], log: bool) -> Axis:
    """A run that diverges leaves the picture, and does not flatten the others."""
    pairs = zip(runs, series, strict=True)
    shown = [each for run, each in pairs if run.outcome.status != "diverged"] or series
    positive = [np.where(each > _ROUNDING, each, np.nan) for each in shown]
    if log and np.isfinite(positive).any():
        # A value of 0 is drawn on the floor, which must therefore stand for next to nothing.
        floor = (
            [RACE_ACCURACY**2 * np.nanmax(positive)] if np.any(np.array(shown) <= _ROUNDING) else []
        )
        return Axis.around("", *positive, *floor, log=True)
    if log:
        return Axis("", -0.05, 1)
    return Axis.around("", 0, *shown)


def _paths_view(runs: Sequence[EntrantRun], pictured: Analysis, experiment: Any) -> View:
    problem, title = pictured.problem, "Paths on the objective g₀"
    visited = np.vstack([*(run.analysis.history.points for run in runs), pictured.history.points])
    if problem.dimension > 2:
        best = pictured.reference.point
        visited = np.vstack([visited, best.points]) if best else visited
        title += ", sliced through " + ("the optimum" if best else "a last θ")
    plane = plane_of(pictured, visited, experiment.axes)
    if plane.dimension == 1:
        sign = problem.goal.sign
        points = [
            Point(Moving(np.c_[run.points, sign * run.objective]), run.color, run.name)
            for run in runs
        ]
        heights = sign * problem.functions.values(plane.curve_nodes)[:, 0]
        return plane.curve_view(title, heights, points, problem.start)
    surface = surface_of(problem, plane, None)
    marks: list[Mark] = [
        objective_field(problem, plane, surface),
        region_of(problem, plane, surface),
        *(first_steps(run.analysis, plane, run.color) for run in runs),
        *optimum_marks(pictured, plane),
        *(plane.trail(run.points, run.color, run.name) for run in runs),
        *shape_handles(experiment.problem.shapes, problem, plane),
    ]
    return plane.view(title, marks, problem.start)


def _phase_view(runs: Sequence[EntrantRun], constraint: WrittenConstraint) -> View:
    values = [run.value(constraint) for run in runs]
    multipliers = [run.multiplier(constraint) for run in runs]
    value, multiplier = constraint.value_name, constraint.multiplier_name
    color = f"g{constraint.rows[0]}"
    x = replace(_axis(runs, values, False), label=value)
    y = replace(_axis(runs, multipliers, False), label=multiplier)
    marks: list[Mark] = [Line(np.array([[0, y.low], [0, y.high]]), color, width=1.5)]
    marks += [
        Trail(up, run.color, run.name, x=across, head=5, preview=False)
        for run, across, up in zip(runs, values, multipliers, strict=True)
    ]
    return View(f"{multiplier} against {value}(θₜ)", marks, y, x, multiplier, explanation=PHASE)


def _caption(standings: Standings) -> Caption:
    """Who is nearest, until someone arrives. After that, nearness is a matter of rounding."""
    runs = standings.runs
    errors = np.array([largest_errors(run.analysis) for run in runs])
    stopped = np.isnan(errors)
    goal = "feasible" if np.isnan(standings.optimum) else "feasible and optimal"
    farthest = " The farthest is off by {worst}." if len(runs) > 1 else ""
    templates = [
        f"Nearest now is {run.name}, within {{miss}} of {goal}.{rest}"
        for rest in (farthest, " Not every player got this far.")
        for run in runs
    ]
    nearest = np.where(stopped, np.inf, errors).argmin(axis=0) + len(runs) * stopped.any(axis=0)
    choice = np.where(stopped.all(axis=0), len(templates), nearest)
    templates.append("No player got this far.")
    for round_number in sorted(arrival.round for _, arrival in standings.arrivals):
        arrived = [
            f"{run.name} ({counted(arrival.calls, 'call')})"
            for run, arrival in standings.arrivals
            if arrival.round <= round_number
        ]
        choice[round_number - 1 :] = len(templates)
        templates.append(f"Arrived so far, cheapest first: {'; '.join(arrived)}.")
    values = {"miss": Moving(np.fmin.reduce(errors)), "worst": Moving(errors.max(axis=0))}
    return Caption(templates, Moving(choice), values)
