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
from pltool._engine.tracking.drifts.typed import TypedDrift

AnyDrift = Circle | FigureEight | RandomWalk | Jumps | Rotation | Flip | TypedDrift

__all__ = ["AnyDrift", "Circle", "Drift"]
