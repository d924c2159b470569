"""The catalogue of functions. To add one, write its file and name it in `AnyObjective`."""

from pltool._engine.objectives.base import Objective, Placement
from pltool._engine.objectives.double_well import DoubleWell
from pltool._engine.objectives.finite_sums import LeastSquares, Logistic
from pltool._engine.objectives.leaky import Leaky
from pltool._engine.objectives.power import Power
from pltool._engine.objectives.quadratic import Quadratic
from pltool._engine.objectives.rank_deficient import RankDeficient
from pltool._engine.objectives.ripple import Ripple
from pltool._engine.objectives.rosenbrock import Rosenbrock
from pltool._engine.objectives.shoulder import Shoulder
from pltool._engine.objectives.sine_valley import SineValley
from pltool._engine.objectives.star import Star
from pltool._engine.objectives.two_valleys import TwoValleys
from pltool._engine.objectives.typed import TypedObjective

AnyObjective = (
    Quadratic
    | Shoulder
    | Star
    | Ripple
    | SineValley
    | Rosenbrock
    | RankDeficient
    | Leaky
    | LeastSquares
    | Logistic
    | Power
    | DoubleWell
    | TwoValleys
    | TypedObjective
)

__all__ = ["AnyObjective", "Objective", "Placement", "Quadratic"]
