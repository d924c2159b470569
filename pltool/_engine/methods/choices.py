"""The methods that an experiment can name. To add one, write its file and name it here."""

import numpy as np

from pltool._engine.methods.backtracking import Backtracking
from pltool._engine.methods.frank_wolfe import FrankWolfe
from pltool._engine.methods.gradient_descent import GradientDescent
from pltool._engine.methods.heavy_ball import HeavyBall
from pltool._engine.methods.mirror import Mirror
from pltool._engine.methods.nesterov import Nesterov
from pltool._engine.methods.newton import Newton
from pltool._engine.methods.subgradient import Subgradient
from pltool._engine.objectives import Objective, Placement
from pltool._engine.objectives.second_order import has_kink, is_quadratic, sharpness
from pltool._engine.objectives.typed import TypedObjective

AnyMethod = (
    GradientDescent
    | Nesterov
    | Backtracking
    | HeavyBall
    | Newton
    | Subgradient
    | FrankWolfe
    | Mirror
)


def default_method(objective: Objective, placement: Placement) -> AnyMethod:
    """One that moves. A step of 1/β does so only where the curvature is much the same all over."""
    if not isinstance(objective, TypedObjective) or is_quadratic(objective):
        return GradientDescent()
    if has_kink(objective, placement):
        return Subgradient()
    curvatures = sharpness(objective, np.vstack([placement.samples, *placement.outskirts])[::7])
    is_even = curvatures.max() <= 4 * np.quantile(curvatures, 0.1)
    return GradientDescent() if is_even else Backtracking()
