"""Heavy ball's rate over its step and momentum, with the setting as a handle."""

import numpy as np

from pltool._engine.descent.run import DescentRun
from pltool._engine.methods.heavy_ball import HeavyBall, best_setting, curvature_range, rate
from pltool._engine.numerics.search import lattice
from pltool._engine.objectives.second_order import is_quadratic
from pltool._labs.descent.explanations import MOMENTUM_MAP
from pltool._scene import Axis, Grids, Handle, Heatmap, Line, Mark, Point, Target, View


def momentum_map(run: DescentRun, method: HeavyBall) -> View:
    f = run.properties
    (mu, beta), (size, momentum) = curvature_range(f), method.setting(f)
    # The frame keeps still while the handle is dragged.
    left, right = min(0.02 / beta, size), (4.4 / beta if size * beta <= 4.4 else 1.1 * size)
    nodes = lattice((np.array([0.0, 0.0]), np.array([right, 1.0])), 101)
    rates = rate(nodes[..., 0], nodes[..., 1], mu, beta)
    best = best_setting(mu, beta)
    fewest = max(-1 / np.log10(max(best[1] ** 0.5, 0.1)), 1)
    digits = np.log10(-1 / np.log10(np.clip(rates, 0.1, 1 - 1e-9)))
    stable = np.array([[0, 0], [2 / beta, 0], [4 / beta, 1], [0, 1]])
    sizes = np.linspace(0, best[0] ** 0.5, 80) ** 2
    # Above a curvature's parabola its roots are complex, and that direction swings to and fro.
    edge = np.maximum((1 - np.sqrt(sizes * mu)) ** 2, (1 - np.sqrt(sizes * beta)) ** 2)
    beyond = np.linspace(best[0], 4 / beta, 30)
    ringing = np.vstack([np.c_[sizes, edge], np.c_[beyond, (1 - np.sqrt(beyond * beta)) ** 2]])
    target = Target("method", keys=("step", "momentum"))
    marks: list[Mark] = [
        Heatmap(
            Grids(digits[None], [0, right, 0, 1]),
            "steps for each digit",
            fewest,
            12 * fewest,
            "fieldLine",
            stable,
        ),
        Line(stable[1:3], "theory", dash="dashed", width=1.5),
        Line(ringing, "theory", dash="dotted", width=1.5),
        Point(np.array([3.6 / beta, 0.25]), "ink", "diverges", "none", side="above"),
        Point(np.array([0.7 * best[0], 0.5 + best[1] / 2]), "ink", "rings", "none", 0, "above"),
        Point(np.array([0.25 * best[0], best[1] / 2]), "ink", "creeps", "none", side="above"),
        Point(np.array(best), "ink", "best", "star", 5),
        Handle(np.array([size, momentum]), target, "theta", "drag"),
    ]
    title = "Steps for each digit, by η and m"
    if not (is_quadratic(f.objective) and f.unconstrained and f.strong_convexity):
        title += ", were f a quadratic"
    return View(
        title,
        marks,
        Axis("m", 0, 1),
        Axis("η", left, right),
        click=target,
        explanation=MOMENTUM_MAP,
    )
