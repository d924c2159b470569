"""The picture of a race."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.game.analysis import Analysis
from pltool._engine.game.analysis.convergence import RACE_ACCURACY, misses
from pltool._labs.game.handles import shape_handles
from pltool._labs.game.theta_panel import (
    first_steps,
    optimum_marks,
    plane_of,
    region_of,
    surface_of,
)
from pltool._labs.race.entrants import EntrantRun
from pltool._labs.race.standings import Standings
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
    entrants, shown, optimum = standings.entrants, standings.shown, standings.optimum

    def chart(title: str, series: Sequence[Array], log: bool = False, name: str = "") -> View:
        by_calls = experiment.against == "calls"
        marks = [
            Trail(values, entrant.color, entrant.name, x=entrant.calls if by_calls else None)
            for entrant, values in zip(entrants, series, strict=True)
        ]
        x = (
            Axis.around("calls", 0, *(entrant.calls for entrant in entrants), margin=0)
            if by_calls
            else None
        )
        return View(title, marks, _axis(entrants, series, log), x, name)

    if np.isnan(optimum):
        gap = chart(
            "Objective g₀(θₜ)",
            [shown.problem.goal.sign * entrant.objective for entrant in entrants],
        )
    else:
        gap = chart(
            "Gap |g₀(θₜ) − p*|", [np.abs(entrant.objective - optimum) for entrant in entrants], True
        )
    rows = np.sort(
        np.argsort(-shown.history.effective_weights[:, 1:].mean(axis=0))[:_MOST_MULTIPLIER_VIEWS]
    )
    multipliers = [
        chart(
            "Multiplier",
            [entrant.multipliers[:, row] for entrant in entrants],
            name=indexed("λ", row + 1),
        )
        for row in rows.tolist()
    ]
    panels = {"theta": [_paths_view(entrants, shown, experiment)]}
    if multipliers and experiment.picture == "phase":
        panels["theta"] = [_phase_view(entrants, row + 1) for row in rows.tolist()]
    if multipliers:
        panels["multipliers"] = multipliers
        panels["violation"] = [
            chart("Violation of θₜ", [entrant.violation for entrant in entrants], True)
        ]
    panels["gap"] = [gap]
    layout = [f"theta {key}" for key in panels if key != "theta"]
    clock = Moving(np.arange(1, experiment.rounds + 1))
    return Scene(panels, layout, [1, 1.05], clock, _caption(standings))


def _axis(entrants: Sequence[EntrantRun], series: Sequence[Array], log: bool) -> Axis:
    """A run that diverges leaves the picture, and does not flatten the others."""
    pairs = zip(entrants, series, strict=True)
    shown = [
        each for entrant, each in pairs if entrant.outcome.report.status != "diverged"
    ] or series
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


def _paths_view(entrants: Sequence[EntrantRun], shown: Analysis, experiment: Any) -> View:
    problem, title = shown.problem, "Paths on the objective g₀"
    visited = np.vstack(
        [*(entrant.analysis.history.points for entrant in entrants), shown.history.points]
    )
    if problem.dimension > 2:
        best = shown.reference.point
        visited = np.vstack([visited, best.points]) if best else visited
        title += ", sliced through " + ("the optimum" if best else "a last θ")
    plane = plane_of(shown, visited, experiment.axes)
    if plane.dimension == 1:
        sign = problem.goal.sign
        points = [
            Point(
                Moving(np.c_[entrant.points, sign * entrant.objective]), entrant.color, entrant.name
            )
            for entrant in entrants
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
        *(first_steps(entrant.analysis, plane, entrant.color) for entrant in entrants),
        *optimum_marks(shown, plane),
        *(plane.trail(entrant.points, entrant.color, entrant.name) for entrant in entrants),
        *shape_handles(experiment.problem.shapes, problem, plane),
    ]
    return plane.view(title, marks, problem.start)


def _phase_view(entrants: Sequence[EntrantRun], row: int) -> View:
    values = [entrant.padded(entrant.analysis.history.values[:, row]) for entrant in entrants]
    multipliers = [entrant.multipliers[:, row - 1] for entrant in entrants]
    constraint, multiplier = indexed("g", row), indexed("λ", row)
    x = replace(_axis(entrants, values, False), label=constraint)
    y = replace(_axis(entrants, multipliers, False), label=multiplier)
    marks: list[Mark] = [Line(np.array([[0, y.low], [0, y.high]]), f"g{row}", width=1.5)]
    marks += [
        Trail(up, entrant.color, entrant.name, x=across, head=5, preview=False)
        for entrant, across, up in zip(entrants, values, multipliers, strict=True)
    ]
    return View(f"{multiplier} against {constraint}(θₜ)", marks, y, x, multiplier)


def _caption(standings: Standings) -> Caption:
    """Who is nearest, until someone arrives. After that, nearness is a matter of rounding."""
    entrants = standings.entrants
    errors = np.array([misses(entrant.analysis) for entrant in entrants])
    stopped = np.isnan(errors)
    goal = "feasible" if np.isnan(standings.optimum) else "feasible and optimal"
    farthest = " The farthest is off by {worst}." if len(entrants) > 1 else ""
    templates = [
        f"Nearest now is {entrant.name}, within {{miss}} of {goal}.{rest}"
        for rest in (farthest, " Not every player got this far.")
        for entrant in entrants
    ]
    nearest = np.where(stopped, np.inf, errors).argmin(axis=0) + len(entrants) * stopped.any(axis=0)
    choice = np.where(stopped.all(axis=0), len(templates), nearest)
    templates.append("No player got this far.")
    for round_number in sorted(arrival.round for _, arrival in standings.arrivals):
        arrived = [
            f"{entrant.name} ({arrival.calls:,} calls)"
            for entrant, arrival in standings.arrivals
            if arrival.round <= round_number
        ]
        choice[round_number - 1 :] = len(templates)
        templates.append(f"Arrived so far, cheapest first: {'; '.join(arrived)}.")
    values = {"miss": Moving(np.fmin.reduce(errors)), "worst": Moving(errors.max(axis=0))}
    return Caption(templates, Moving(choice), values)
