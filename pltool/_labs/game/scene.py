"""The picture of a game: four panels over the timeline, and the guarantee under it."""

import numpy as np

from pltool._engine.arrays import Array
from pltool._engine.problems.shapes import AnyShape
from pltool._labs.calls import calls_views
from pltool._labs.game.analysis import Analysis
from pltool._labs.game.board import board_views
from pltool._labs.game.cloud import cloud_views
from pltool._labs.simplex import band_view, colors, triangle_trail, triangle_view
from pltool._scene import Axis, Caption, Matrix, Moving, Scene, Trail, View, indexed


def game_scene(analysis: Analysis, shapes: tuple[AnyShape, ...], axes: tuple[int, int]) -> Scene:
    promise = analysis.guarantee
    constraints = promise.expectations[:, 1:]
    worst = constraints.max(axis=1) if constraints.size else promise.violation
    panels = {
        "theta": board_views(analysis, shapes, axes),
        "lambda": _weight_views(analysis),
        "matrix": _matrix_views(analysis),
        "calls": calls_views(analysis.counts),
        "gap": _bounded(
            "Mixture's objective gap", analysis.objective_gaps, analysis.objective_gap_bound
        ),
        "violation": _bounded("Mixture's violation, max E gᵢ", worst, promise.violation_bound),
        "regret": _bounded("Swap regret", promise.regrets.swap, analysis.swap_regret_bound),
    }
    if analysis.drift_cap:
        cap = np.full(analysis.rounds, analysis.drift_cap)
        panels["drift"] = _bounded("Drift Cₜ", np.r_[np.nan, analysis.drifts[1:]], cap, "cap")
    if analysis.problem.count > 1:
        panels["shrinking"] = cloud_views(analysis)
    no_bound = np.full(analysis.rounds, np.nan)
    panels["theta_regret"] = _bounded("θ's regret e", analysis.external_regret, no_bound)
    if analysis.saddle:
        panels["nash_gap"] = _bounded("Nash gap", analysis.saddle.gap, no_bound)
    return Scene(
        panels,
        layout=["theta lambda matrix", "theta calls calls"],
        columns=[2.1, 1, 1.1],
        clock=Moving(np.arange(1, analysis.rounds + 1)),
        caption=_caption(analysis),
    )


def _weight_views(analysis: Analysis) -> list[View]:
    weights = analysis.play.weights
    labels = [indexed("λ", index) for index in range(analysis.problem.count)]
    band = band_view("Weights λ", labels, weights)
    if len(labels) != 3:
        return [band]
    trail = triangle_trail(weights, "ink", "λ")
    return [triangle_view("Weights λ", ["λ₀ objective", *labels[1:]], [trail]), band]


def _matrix_views(analysis: Analysis) -> list[View]:
    count, weights = analysis.problem.count, Moving(analysis.play.weights)
    labels = [indexed("g", index) for index in range(count)]

    def view(title: str, name: str, values: Array, signed: bool) -> View:
        matrix = Matrix(Moving(values), labels, colors(count), weights, "λ", signed)
        return View(title, [matrix], x=Axis(), name=name, bare=True)

    regrets = view("Sᵢⱼ − Sⱼⱼ", "Regrets", analysis.guarantee.regrets.matrices, True)
    if analysis.play.matrices is None:
        return [regrets]
    return [view("Swap matrix M", "M", analysis.play.matrices, False), regrets]


def _bounded(title: str, observed: Array, bound: Array, bound_label: str = "bound") -> list[View]:
    marks = [Trail(observed, "theta", "observed")]
    if np.isfinite(bound).any():
        marks.insert(0, Trail(bound, "theory", bound_label, dash="dashed"))
    if np.all(observed[1:] > 0) and np.any(observed > 0):
        return [View(title, marks, Axis.around("", observed, bound, log=True))]
    skipped = len(bound) // 20  # the first rounds are so large that they would flatten the rest
    return [View(title, marks, Axis.around("", 0, observed[skipped:], bound[skipped:]))]


def _caption(analysis: Analysis) -> Caption:
    play = analysis.play
    effort = "θ answers λ with {calls:gradient call}"
    if analysis.certified:
        effort += " of a budget of {budget}"
    learns = play.weights[:, 1:].any()  # a plain penalty never moves λ

    def sentence(finding: str, favoured: str) -> str:
        return f"{effort}. {finding}" + (f", so λ shifts towards {favoured}." if learns else ".")

    names = [indexed("g", row) for row in range(1, analysis.problem.count)]
    templates = [sentence("Every constraint is met", "the objective")]
    templates += [sentence(f"It violates {name} by {{worst}}", name) for name in names]
    if not names:
        templates = [f"{effort}. With no constraints, the game is plain descent."]
    beyond_rounding = play.values[:, 1:] > 1e-12 * analysis.units[1:]
    violations = np.c_[np.zeros(analysis.rounds), np.where(beyond_rounding, play.values[:, 1:], 0)]
    values = {"calls": play.calls, "budget": play.budgets, "worst": violations.max(axis=1)}
    moving = {name: Moving(series) for name, series in values.items()}
    return Caption(templates, Moving(violations.argmax(axis=1)), moving)
