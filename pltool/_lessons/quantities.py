"""A run's numbers by name, for prose and for the goals of a challenge."""

import operator
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.errors import PltoolError, suggest
from pltool._engine.core.lazy import cached_property
from pltool._engine.formula import Program, parse_expression
from pltool._experiment.schema import dump
from pltool._labs.common.lab import Experiment, Outcome
from pltool._labs.common.prose import literal
from pltool._lessons.lesson import Prose
from pltool._result import Result
from pltool._scene import format_number

# A name that is neither part of a number such as 1e-3 nor a function such as abs(…).
_NAME = re.compile(r"(?<![\w.])[A-Za-z_]\w*+(?:\.-?\w+)*+(?!\s*\()")
# Not LaTeX's own double braces, which follow a command or a script, or hold one.
PLACEHOLDER = re.compile(r"(?<![\w^}])\{\{([^{}\\|]+)(?:\|([^{}\\]*))?\}\}")
_COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
}
_STATISTICS: dict[str, Callable[[Array], Any]] = {
    "first": lambda column: column[0],
    "last": lambda column: column[-1],
    "min": np.fmin.reduce,
    "max": np.fmax.reduce,
    "mean": np.mean,
    "sum": np.sum,
    "count": len,
}


class Quantities:
    """With `strict`, a name that this run lacks is a mistake. Otherwise its value is undefined,
    since a student's settings may well lead to a run without it."""

    def __init__(self, experiment: Experiment, outcome: Outcome, strict: bool) -> None:
        self._experiment, self._outcome, self._strict = experiment, outcome, strict

    def lenient(self) -> "Quantities":
        return Quantities(self._experiment, self._outcome, strict=False)

    @cached_property
    def _root(self) -> dict[str, Any]:
        summary = Result(self._experiment, self._outcome).summary
        checks = {re.sub(r"\W+", "_", each["name"]): each["verdict"] for each in summary["checks"]}
        with np.errstate(all="ignore"):
            trace = self._outcome.trace()
        return {**summary, "checks": checks, "experiment": dump(self._experiment), "trace": trace}

    def _look_up(self, name: str) -> Any:
        node: Any = self._root
        for part in name.split("."):
            listed = isinstance(node, list | np.ndarray) and len(node) > 0
            if isinstance(node, Mapping) and part in node:
                node = node[part]
            elif listed and part in _STATISTICS:
                node = _STATISTICS[part](np.array(node, dtype=float))
            elif listed and re.fullmatch(r"-?\d+", part) and -len(node) <= int(part) < len(node):
                node = node[int(part)]
            elif self._strict:
                known = node if isinstance(node, Mapping) else [*_STATISTICS, "an index"]
                raise PltoolError(f"{name}: this run has no “{part}” there. {suggest(part, known)}")
            else:
                return np.nan
        if isinstance(node, Mapping | list | np.ndarray):
            parts = node if isinstance(node, Mapping) else [*_STATISTICS, "an index"]
            raise PltoolError(f"{name} is not one value. Add a part: {', '.join(parts)}.")
        return np.nan if node is None else node

    def value(self, text: str) -> float | str:
        """A word in quotes, one name, or arithmetic on names."""
        text = " ".join(text.split())
        if re.fullmatch(r"'[^']*'|\"[^\"]*\"", text):
            return text[1:-1]
        found = {name: self._look_up(name) for name in _NAME.findall(text)}
        if text in found:
            return found[text] if isinstance(found[text], str) else float(found[text])
        if any(isinstance(value, str) for value in found.values()):
            raise PltoolError(f"{text}: a word cannot be used in arithmetic.")
        names = {name: f"x{index}" for index, name in enumerate(found, start=1)}
        expression = parse_expression(_NAME.sub(lambda name: f"({names[name[0]]})", text))
        program = Program([expression], tuple(names.values()) or ("x",))
        return float(program.values(np.array([*found.values()] or [0], dtype=float))[0])

    def meets(self, condition: str) -> bool:
        parts = re.split(f"({'|'.join(_COMPARISONS)})", condition)
        if len(parts) != 3:
            raise PltoolError(
                f"“{condition}” must compare two things with one of {', '.join(_COMPARISONS)}."
            )
        left, right = self.value(parts[0]), self.value(parts[2])
        comparable = (
            isinstance(left, str) == isinstance(right, str) and left == left and right == right
        )
        return comparable and bool(_COMPARISONS[parts[1]](left, right))

    def fill(self, prose: Prose) -> str:
        def shown(found: re.Match[str]) -> str:
            style = (found[2] or "3").strip()
            try:
                if not re.fullmatch(r"%|[1-9]", style):
                    raise PltoolError("after “|” write % or the digits to show, from 1 to 9.")
                value = self.value(found[1])
            except PltoolError as error:
                raise prose.place.error(error, prose.text.count("\n", 0, found.start())) from None
            if isinstance(value, str):
                return literal(value)
            text = (
                f"{format_number(100 * value, 3)}%"
                if style == "%"
                else format_number(value, int(style))
            )
            if text.isdecimal() and not prose.text[: found.start()].rpartition("\n")[2].strip():
                return f"&#{ord(text[0])};{text[1:]}"  # or "1." would begin a list
            return text

        return PLACEHOLDER.sub(shown, prose.text)
