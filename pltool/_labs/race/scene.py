"""The picture of a race."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._labs.game.analysis import Analysis
from pltool._labs.game.board import first_steps, optimum_marks, plane_of, region_of, surface_of
from pltool._labs.game.handles import shape_handles
from pltool._labs.race.lanes import Lane
from pltool._labs.race.standings import ACCURACY, Standings
from pltool._scene import (
    Axis,
    Caption,
    Field,
    Line,
    Mark,
    Moving,
    Point,
    Scene,
    Trail,
    View,
    indexed,
)

_MOST_MULTIPLIER_VIEWS = 4
_ROUNDING = 1e-14


def race_scene(standings: Standings, experiment: Any) -> Scene:
    lanes, judge, optimum = standings.lanes, standings.judge, standings.optimum

    def chart(title: str, series: Sequence[Array], log: bool = False, name: str = "") -> View:
        by_calls = experiment.against == "calls"
        marks = [
            Trail(values, lane.color, lane.name, x=lane.calls if by_calls else None)
            for lane, values in zip(lanes, series, strict=True)
        ]
        x = Axis.around("calls", 0, *(lane.calls for lane in lanes), margin=0) if by_calls else None
        return View(title, marks, _axis(lanes, series, log), x, name)

    if np.isnan(optimum):
        gap = chart(
            "Objective g₀(θₜ)", [judge.problem.goal.sign * lane.objective for lane in lanes]
        )
    else:
        gap = chart("Gap |g₀(θₜ) − p*|", [np.abs(lane.objective - optimum) for lane in lanes], True)
    rows = np.sort(
        np.argsort(-judge.play.effective_weights[:, 1:].mean(axis=0))[:_MOST_MULTIPLIER_VIEWS]
    )
    multipliers = [
        chart(
            "Multiplier", [lane.multipliers[:, row] for lane in lanes], name=indexed("λ", row + 1)
        )
        for row in rows.tolist()
    ]
    panels = {"theta": [_paths_view(lanes, judge, experiment)]}
    if multipliers and experiment.picture == "phase":
        panels["theta"] = [_phase_view(lanes, row + 1) for row in rows.tolist()]
    if multipliers:
        panels["multipliers"] = multipliers
        panels["violation"] = [chart("Violation of θₜ", [lane.violation for lane in lanes], True)]
    panels["gap"] = [gap]
    layout = [f"theta {key}" for key in panels if key != "theta"]
    clock = Moving(np.arange(1, experiment.rounds + 1))
    return Scene(panels, layout, [1, 1.05], clock, _caption(standings))


def _axis(lanes: Sequence[Lane], series: Sequence[Array], log: bool) -> Axis:
    """A run that diverges leaves the picture, and does not flatten the others."""
    pairs = zip(lanes, series, strict=True)
    shown = [each for lane, each in pairs if lane.outcome.report.status != "diverged"] or series
    positive = [np.where(each > _ROUNDING, each, np.nan) for each in shown]
    if log and np.isfinite(positive).any():
        # A value of 0 is drawn on the floor, which must therefore stand for next to nothing.
        floor = [ACCURACY**2 * np.nanmax(positive)] if np.any(np.array(shown) <= _ROUNDING) else []
        return Axis.around("", *positive, *floor, log=True)
    if log:
        return Axis("", -0.05, 1)
    return Axis.around("", 0, *shown)


def _paths_view(lanes: Sequence[Lane], judge: Analysis, experiment: Any) -> View:
    problem, title = judge.problem, "Paths on the objective g₀"
    visited = np.vstack([*(lane.outcome.analysis.play.points for lane in lanes), judge.play.points])
    plane = plane_of(judge, visited, experiment.axes)
    if plane.dimension == 1:
        sign = problem.goal.sign
        points = [
            Point(Moving(np.c_[lane.points, sign * lane.objective]), lane.color, lane.name)
            for lane in lanes
        ]
        heights = sign * problem.functions.values(plane.curve_nodes)[:, 0]
        return plane.curve_view(title, heights, points, problem.start)
    surface = surface_of(problem, plane, None)
    marks: list[Mark] = [
        Field(
            surface,
            "−g₀" if problem.goal.maximize else "g₀",
            np.eye(problem.count)[0],
            clip=plane.clip,
        ),
        region_of(problem, plane, surface),
        *(first_steps(lane.outcome.analysis, plane, lane.color) for lane in lanes),
        *optimum_marks(judge, plane),
        *(plane.trail(lane.points, lane.color, lane.name) for lane in lanes),
        *shape_handles(experiment.problem.shapes, problem, plane),
    ]
    return plane.view(title, marks, problem.start)


def _phase_view(lanes: Sequence[Lane], row: int) -> View:
    values = [lane.padded(lane.outcome.analysis.play.values[:, row]) for lane in lanes]
    multipliers = [lane.multipliers[:, row - 1] for lane in lanes]
    constraint, multiplier = indexed("g", row), indexed("λ", row)
    x = replace(_axis(lanes, values, False), label=constraint)
    y = replace(_axis(lanes, multipliers, False), label=multiplier)
    marks: list[Mark] = [Line(np.array([[0, y.low], [0, y.high]]), f"g{row}", width=1.5)]
    marks += [
        Trail(up, lane.color, lane.name, x=across, head=5, preview=False)
        for lane, across, up in zip(lanes, values, multipliers, strict=True)
    ]
    return View(f"{multiplier} against {constraint}(θₜ)", marks, y, x, multiplier)


def _caption(standings: Standings) -> Caption:
    """Who is nearest, until someone arrives. After that, nearness is a matter of rounding."""
    lanes = standings.lanes
    misses = np.array([standings.misses(lane) for lane in lanes])
    stopped = np.isnan(misses)
    goal = "feasible" if np.isnan(standings.optimum) else "feasible and optimal"
    farthest = " The farthest is off by {worst}." if len(lanes) > 1 else ""
    templates = [
        f"Nearest now is {lane.name}, within {{miss}} of {goal}.{rest}"
        for rest in (farthest, " Not every player got this far.")
        for lane in lanes
    ]
    nearest = np.where(stopped, np.inf, misses).argmin(axis=0) + len(lanes) * stopped.any(axis=0)
    choice = np.where(stopped.all(axis=0), len(templates), nearest)
    templates.append("No player got this far.")
    for round_number in sorted(arrival.round for _, arrival in standings.arrivals):
        arrived = [
            f"{lane.name} ({arrival.calls:,} calls)"
            for lane, arrival in standings.arrivals
            if arrival.round <= round_number
        ]
        choice[round_number - 1 :] = len(templates)
        templates.append(f"Arrived so far, cheapest first: {'; '.join(arrived)}.")
    values = {"miss": Moving(np.fmin.reduce(misses)), "worst": Moving(misses.max(axis=0))}
    return Caption(templates, Moving(choice), values)
