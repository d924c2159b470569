"""Constrained problems. To add a kind, write its file and name it in `AnyProblem`."""

from pltool._engine.problems.catalogue import Catalogue
from pltool._engine.problems.functions import Functions
from pltool._engine.problems.lens import Lens
from pltool._engine.problems.problem import Constraint, Goal, Problem
from pltool._engine.problems.typed import TypedProblem

AnyProblem = Lens | Catalogue | TypedProblem

__all__ = [
    "AnyProblem",
    "Catalogue",
    "Constraint",
    "Functions",
    "Goal",
    "Lens",
    "Problem",
    "TypedProblem",
]
