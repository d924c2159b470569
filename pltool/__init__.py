"""Watch constrained optimization converge. The names in `__all__` are the whole public surface."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from pltool._engine.core.errors import PltoolError

__version__ = "0.2.0"

__all__ = [
    "FairClassifier",
    "PltoolError",
    "Problem",
    "Result",
    "__version__",
    "run",
    "solve",
    "sweep",
]

# Loaded on first use, so that the command is ready for Ctrl-C before the slow imports begin.
_HOMES = {
    "FairClassifier": "_classifier",
    "Problem": "_solve.problem",
    "Result": "_result",
    "run": "_result",
    "solve": "_solve.solve",
    "sweep": "_sweep",
}

if _TYPE_CHECKING:
    from pltool._classifier import FairClassifier
    from pltool._result import Result, run
    from pltool._solve.problem import Problem
    from pltool._solve.solve import solve
    from pltool._sweep import sweep
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'pltool' has no attribute {name!r}")
        return getattr(_import_module(f"pltool.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
