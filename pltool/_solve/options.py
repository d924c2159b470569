"""SciPy's `tol`, `options` and further arguments, read or refused by name."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from pltool._engine.core.errors import FieldError
from pltool._engine.solution.kkt import TOLERANCE

_OPTIONS = ("maxiter", "ftol", "disp")
_DEFAULT_ROUNDS = 2000
_DEFAULT_AIM = 1e-8
_UNSUPPORTED = {
    "method": "solve has one method, its own. Leave it out.",
    "hess": "solve learns the curvature from its steps. Leave it out.",
    "hessp": "solve learns the curvature from its steps. Leave it out.",
    "fun": "solve calls it objective.",
}


@dataclass(frozen=True)
class Options:
    rounds: int
    aim: float
    """The relative residual at which a run stops."""
    tolerance: float
    """The one that counts as success, if rounding stops it sooner."""
    display: bool

    @classmethod
    def read(cls, tol: Any, options: Mapping[str, Any] | None) -> "Options":
        if not isinstance(options := options or {}, Mapping):
            raise FieldError("options", "give a dict, such as {'maxiter': 500}.")
        for key in options.keys() - _OPTIONS:
            raise FieldError(
                "options", f"there is no option {key!r}. Choose from {', '.join(_OPTIONS)}."
            )
        rounds = options.get("maxiter")
        rounds = _DEFAULT_ROUNDS if rounds is None else rounds
        if not (isinstance(rounds, Real) and float(rounds).is_integer() and float(rounds) >= 1):
            raise FieldError("options", "maxiter must be a whole number, at least 1.")
        name, tol = ("options['ftol']", options["ftol"]) if "ftol" in options else ("tol", tol)
        if tol is not None and not (isinstance(tol, Real) and float(tol) > 0):
            raise FieldError(name, "give a number above 0.")
        aim, tolerance = (_DEFAULT_AIM, TOLERANCE) if tol is None else (float(tol), float(tol))
        return cls(int(float(rounds)), aim, tolerance, bool(options.get("disp")))


def refuse_unsupported(arguments: Mapping[str, Any]) -> None:
    """SciPy's own default for each of its further arguments is None."""
    for name, value in arguments.items():
        if value is not None or name not in _UNSUPPORTED:
            raise FieldError(name, _UNSUPPORTED.get(name, "solve has no such argument."))
