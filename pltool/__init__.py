"""Watch constrained optimization converge. The names in `__all__` are the whole public surface."""

from pltool._classifier import FairClassifier
from pltool._engine.errors import PltoolError
from pltool._result import Result, run
from pltool._solve import solve
from pltool._sweep import sweep

__version__ = "0.1.0"

__all__ = ["FairClassifier", "PltoolError", "Result", "__version__", "run", "solve", "sweep"]
