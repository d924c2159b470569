"""The picture of a game: four panels over the timeline, and the guarantee under it."""

from collections.abc import Callable

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.game.analysis import Analysis
from pltool._engine.game.analysis.central_path import CentralPath
from pltool._engine.game.round_code import round_code
from pltool._engine.problems.shapes import AnyShape
from pltool._engine.theory.guarantee import MixtureGuarantee
from pltool._labs.common.algorithm import algorithm_panel
from pltool._labs.common.calls import calls_views
from pltool._labs.common.explaining import explained
from pltool._labs.common.proof import Panels, with_proof
from pltool._labs.common.simplex import (
    PASSING,
    SWAPPING,
    band_view,
    colors,
    triangle_trail,
    triangle_view,
)
from pltool._labs.game.caption import game_caption
from pltool._labs.game.central_path import barrier_caption, gap_views
from pltool._labs.game.explanations import ALGORITHM, EXPLANATIONS
from pltool._labs.game.multipliers_panel import multiplier_views
from pltool._labs.game.shrinking_panel import shrinking_views
from pltool._labs.game.theta_panel import proof_panels, theta_views
from pltool._scene import Axis, Matrix, Moving, Scene, Trail, View, indexed

_WHERE = {
    "g₀": "g₀ is the objective, with its sign turned if the problem is to maximize.",
    "g": "Each gᵢ is a constraint, which is met where gᵢ(θ) ≤ 0. The list of their values is g.",
}


def game_scene(analysis: Analysis, shapes: tuple[AnyShape, ...], axes: tuple[int, int]) -> Scene:
    panels = {key: views() for key, views in _panels(analysis, shapes, axes).items()}
    return _scene(analysis, with_proof(panels, proof_panels(analysis, axes)))


def game_preview(analysis: Analysis, shapes: tuple[AnyShape, ...], axes: tuple[int, int]) -> Scene:
    """The panels over the timeline. The optimum is sought only if one of them plots the gap."""
    beside = _beside(analysis)
    if beside not in ("gap", "central_path"):
        analysis = analysis.without_search()
    panels = _panels(analysis, shapes, axes)
    return _scene(analysis, {key: panels[key]() for key in ("theta", "lambda", beside, "calls")})


def _beside(analysis: Analysis) -> str:
    """The panel next to λ's."""
    if CentralPath.of(analysis):
        return "central_path"
    if analysis.problem.count == 1:
        return "gap"
    return "multipliers" if analysis.history.matrices is None else "matrix"


def _scene(analysis: Analysis, panels: Panels) -> Scene:
    clock, path = np.arange(1, analysis.rounds + 1), CentralPath.of(analysis)
    code = round_code(analysis.game, analysis.history)
    scene = Scene(
        panels,
        ["theta algorithm algorithm", f"theta lambda {_beside(analysis)}", "theta calls calls"],
        columns=[2.1, 1, 1.1],
        clock=Moving(clock),
        caption=barrier_caption(path) if path else game_caption(analysis),
        algorithm=algorithm_panel(code, "game", "Algorithm, round", clock, ALGORITHM, _WHERE),
    )
    return explained(scene, "game", EXPLANATIONS)


def _panels(
    analysis: Analysis, shapes: tuple[AnyShape, ...], axes: tuple[int, int]
) -> dict[str, Callable[[], list[View]]]:
    """How to draw each panel that this game has."""
    constrained, path = analysis.problem.count > 1, CentralPath.of(analysis)
    guarantee, no_bound = analysis.guarantee, np.full(analysis.rounds, np.nan)
    panels: dict[str, Callable[[], list[View]]] = {
        "theta": lambda: theta_views(analysis, shapes, axes),
        "lambda": lambda: _weight_views(analysis),
        "matrix": lambda: _matrix_views(analysis),
        **({"multipliers": lambda: multiplier_views(analysis)} if constrained else {}),
        "calls": lambda: calls_views(analysis.counts),
        "gap": lambda: _bounded(
            "Mixture's objective gap", analysis.objective_gaps, analysis.objective_gap_bound
        ),
        "violation": lambda: _violation_views(guarantee),
        "regret": lambda: _bounded(
            "Swap regret", guarantee.regrets.swap, analysis.constant_step_bound
        ),
    }
    if analysis.drift_cap:
        drifts = np.r_[np.nan, analysis.drifts[1:]]
        cap = np.full(analysis.rounds, analysis.drift_cap)
        panels["drift"] = lambda: _bounded("Drift Cₜ", drifts, cap, "cap", "Cₜ")
    if constrained:
        panels["shrinking"] = lambda: shrinking_views(analysis)
    panels["theta_regret"] = lambda: _bounded("θ's regret e", analysis.theta_regret, no_bound)
    if analysis.zero_sum:
        panels["nash_gap"] = lambda: _nash_gap_views(analysis)
    if path:
        panels["central_path"] = lambda: gap_views(path)
    return panels


def _violation_views(guarantee: MixtureGuarantee) -> list[View]:
    constraints = guarantee.expectations[:, 1:]
    worst = constraints.max(axis=1) if constraints.size else guarantee.violation
    return _bounded("Mixture's violation, max E gᵢ", worst, guarantee.violation_bound)


def _nash_gap_views(analysis: Analysis) -> list[View]:
    assert analysis.saddle is not None
    return _bounded("Nash gap", analysis.saddle.gap, np.full(analysis.rounds, np.nan))


def _weight_views(analysis: Analysis) -> list[View]:
    weights = analysis.history.shown_weights
    labels = [indexed("λ", index) for index in range(analysis.problem.count)]
    band = band_view("Weights λ", labels, weights, denotes="λ")
    if len(labels) != 3:
        return [band]
    trail = triangle_trail(weights, "ink", "λ")
    return [triangle_view("Weights λ", ["λ₀ objective", *labels[1:]], [trail]), band]


def _matrix_views(analysis: Analysis) -> list[View]:
    count, weights = analysis.problem.count, Moving(analysis.history.weights)
    labels = [indexed("g", index) for index in range(count)]

    def view(title: str, name: str, values: Array, signed: bool) -> View:
        sentences, denotes = (SWAPPING, "") if signed else (PASSING, "M λ")
        matrix = Matrix(
            Moving(values), labels, colors(count), weights, "λ", signed, sentences, denotes
        )
        return View(title, [matrix], x=Axis(), name=name, bare=True)

    regrets = analysis.guarantee.regrets.matrices
    # Rounding error would fill the cells with powers of ten, and be ringed as the best swap.
    rounding = 1e-9 * np.abs(regrets).max(axis=(1, 2), keepdims=True)
    regrets = np.where(np.abs(regrets) < rounding, 0, regrets)
    if analysis.history.matrices is None:
        return [view("Regrets Sᵢⱼ − Sⱼⱼ", "Regrets", regrets, True)]
    return [
        view("Swap matrix M", "M", analysis.history.matrices, False),
        view("Sᵢⱼ − Sⱼⱼ", "Regrets", regrets, True),
    ]


def _bounded(
    title: str, observed: Array, bound: Array, bound_label: str = "bound", denotes: str = ""
) -> list[View]:
    marks = [Trail(observed, "theta", "observed", denotes=denotes)]
    if np.isfinite(bound).any():
        marks.insert(0, Trail(bound, "theory", bound_label, dash="dashed"))
    if np.all(observed[1:] > 0) and np.any(observed > 0):
        return [View(title, marks, Axis.around("", observed, bound, log=True))]
    skipped = len(bound) // 20  # the first rounds are so large that they would flatten the rest
    return [View(title, marks, Axis.around("", 0, observed[skipped:], bound[skipped:]))]
