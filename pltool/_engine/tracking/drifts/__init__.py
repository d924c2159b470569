"""Ways in which a function moves from round to round."""

from pltool._engine.tracking.drifts.base import Drift
from pltool._engine.tracking.drifts.kinds import (
    Circle,
    FigureEight,
    Flip,
    Jumps,
    RandomWalk,
    Rotation,
)

AnyDrift = Circle | FigureEight | RandomWalk | Jumps | Rotation | Flip

__all__ = ["AnyDrift", "Circle", "Drift"]
