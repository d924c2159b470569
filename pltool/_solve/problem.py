"""`pltool.Problem`: the user's own functions, as the `problem` of a game or a race."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pltool._engine import problems
from pltool._engine.problems.user_problem import Pointwise, ProblemSource
from pltool._solve.callables import Callables, read_problem


class Problem(ProblemSource):
    """Minimize `objective(x, *args)` from `x0`, in any dimension. The arguments are `solve`'s.

    Give it to `run` or `sweep` in place of a table: `{"lab": "game", "problem": Problem(f, x0)}`.
    The functions are given one point at a time, and never one outside `bounds`.
    """

    def __init__(
        self,
        objective: Callable[..., Any],
        x0: ArrayLike,
        args: Any = (),
        *,
        gradient: Callable[..., Any] | bool | str | None = None,
        jac: Callable[..., Any] | bool | str | None = None,
        constraints: Any = (),
        bounds: Any = None,
    ) -> None:
        self._functions, self._start = read_problem(
            objective, x0, args, gradient, jac, constraints, bounds
        )

    def __repr__(self) -> str:
        count = len(self._functions.lower) - 1
        return f"<Problem: {len(self._start)} variables, {count} constraint values>"

    def __deepcopy__(self, memo: Any) -> "Problem":
        """A sweep copies its experiment for each run, and the functions may hold a data set."""
        return self

    def _posed(self) -> problems.Problem:
        functions, written = self._functions, list(_constraints(self._functions))
        rows = [0, *(row for _, its_rows in written for row in its_rows)]
        size = len(self._start)
        return problems.Problem(
            Pointwise(functions, rows, functions.limits),
            functions.limits,
            self._start,
            problems.Goal(rf"f(x_1, \dots, x_{{{size}}})" if size > 2 else "f(x)", "f(x)"),
            tuple(constraint for constraint, _ in written),
        )


def _constraints(functions: Callables) -> Iterator[tuple[problems.Constraint, list[int]]]:
    """Each value that the user's constraints return, as a typed one would be, and its rows."""
    for value in range(1, len(functions.lower)):
        low, high = functions.lower[value], functions.upper[value]
        name = f"c_{{{value}}}(x)"
        sides = [sign for sign, limit in ((-1, low), (1, high)) if np.isfinite(limit)]
        signs = (1,) * len(sides)
        if low == high:
            latex, sides, signs = f"{name} = {high:g}", [1, -1], (1, -1)
        elif sides == [1]:
            latex = rf"{name} \le {high:g}"
        elif sides == [-1]:
            latex = rf"{name} \ge {low:g}"
        else:
            latex = rf"{low:g} \le {name} \le {high:g}"
        text = latex.replace(name, f"c{value}(x)").replace(r"\le", "<=").replace(r"\ge", ">=")
        rows = [functions.row_of(value, side) for side in sides]
        yield problems.Constraint(latex, text, signs), rows
