"""The catalogue of functions. To add one, write its file and name it in `AnyObjective`."""

from pltool._engine.objectives.base import Objective, Placement
from pltool._engine.objectives.quadratic import Quadratic
from pltool._engine.objectives.ripple import Ripple
from pltool._engine.objectives.shoulder import Shoulder
from pltool._engine.objectives.sine_valley import SineValley
from pltool._engine.objectives.star import Star
from pltool._engine.objectives.typed import TypedObjective

AnyObjective = Quadratic | Shoulder | Star | Ripple | SineValley | TypedObjective

__all__ = ["AnyObjective", "Objective", "Placement", "Quadratic"]
