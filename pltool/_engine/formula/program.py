"""Several formulas, evaluated together at one point or at a batch."""

import math
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pltool._engine.core.arrays import Array
from pltool._engine.core.errors import PltoolError
from pltool._engine.formula.analysis import postfix
from pltool._engine.formula.operations import OPERATIONS
from pltool._engine.formula.tape import Tape
from pltool._engine.formula.tree import Expression, Node

# A batch is worked through in blocks, so that its registers hold about 32 MB at most.
_BLOCK_FLOATS = 2**22

_Call = tuple[int, Callable[..., Any], int, int | None]


class Program:
    """Values and exact derivatives: NaN where undefined, inf on overflow, never an exception.

    Evaluation changes nothing in the program, so threads may share it.
    """

    def __init__(
        self, expressions: Iterable[Expression], names: Sequence[str], second_order: bool = False
    ) -> None:
        tape = Tape(len(names))
        coordinates: dict[Node, int] = {f"x{index}": index for index in range(len(names))}
        values = [tape.record(postfix(each, names), coordinates) for each in expressions]
        self._count = len(values)
        self._dimension = len(names)
        self._values = _Routine(tape, values)
        slopes = [slope for value in values for slope in tape.gradient(value)]
        self._values_and_slopes = _Routine(tape, values + slopes)
        if second_order:
            bends = [bend for slope in slopes for bend in tape.gradient(slope)]
            self._second_derivatives = _Routine(tape, bends)

    def values(self, points: ArrayLike) -> Array:
        """Shape (..., d) to (..., n)."""
        array = self._checked(points)
        if array.ndim == 1 and (outputs := self._values.at_point(array)) is not None:
            return outputs
        return self._values.at_batch(array)

    def values_and_jacobian(self, points: ArrayLike) -> tuple[Array, Array]:
        """Shape (..., d) to (..., n) and (..., n, d)."""
        array, count = self._checked(points), self._count
        if array.ndim == 1 and (outputs := self._values_and_slopes.at_point(array)) is not None:
            return outputs[:count], outputs[count:].reshape(count, self._dimension)
        outputs = self._values_and_slopes.at_batch(array)
        values = outputs[..., :count]
        jacobian = outputs[..., count:].reshape(*values.shape, self._dimension)
        # 1/x is a number at −1, but log(x) has no slope there.
        jacobian[np.isnan(values)] = np.nan
        return values, jacobian

    def hessians(self, points: ArrayLike) -> Array:
        """Shape (..., d) to (..., n, d, d), in a program made with `second_order`."""
        array, routine = self._checked(points), self._second_derivatives
        if array.ndim > 1 or (outputs := routine.at_point(array)) is None:
            outputs = routine.at_batch(array)
        return outputs.reshape(*array.shape[:-1], self._count, self._dimension, self._dimension)

    def _checked(self, points: ArrayLike) -> Array:
        array = np.asarray(points, dtype=float)
        if array.ndim == 0 or array.shape[-1] != self._dimension:
            raise PltoolError(f"points must have shape (..., {self._dimension}): {array.shape}.")
        return array


def _only(outputs: list[int]) -> slice:
    return slice(outputs[0], outputs[0] + 1) if outputs else slice(0)


class _Routine:
    """The steps recorded so far, bound to both kinds of arithmetic."""

    def __init__(self, tape: Tape, outputs: list[int]) -> None:
        self._outputs = outputs
        # With one index, itemgetter would give no sequence.
        self._pick = itemgetter(*outputs) if len(outputs) > 1 else itemgetter(_only(outputs))
        self._presets = [tape.constants.get(at, 0.0) for at in range(tape.dimension, tape.size)]
        self._block = max(1, _BLOCK_FLOATS // tape.size)
        self._on_floats: list[_Call] = []
        self._on_arrays: list[_Call] = []
        for target, (name, (first, *rest)) in tape.steps.items():
            second = rest[0] if rest else None
            self._on_floats.append((target, OPERATIONS[name].on_floats, first, second))
            self._on_arrays.append((target, OPERATIONS[name].on_arrays, first, second))

    def at_point(self, point: Array) -> Array | None:
        """The outputs in Python floats, or None at an awkward point that needs NumPy's rules."""
        try:
            outputs = self._run(self._on_floats, point.tolist())
        except (ArithmeticError, ValueError):
            return None
        return None if math.isnan(sum(outputs)) else np.array(outputs)

    def at_batch(self, points: Array) -> Array:
        rows = points.reshape(-1, points.shape[-1])
        outputs = np.empty((len(rows), len(self._outputs)))
        with np.errstate(all="ignore"):
            for start in range(0, len(rows), self._block):
                block = slice(start, start + self._block)
                coordinates = list(np.ascontiguousarray(rows[block].T))
                for column, output in enumerate(self._run(self._on_arrays, coordinates)):
                    outputs[block, column] = output
        return outputs.reshape(*points.shape[:-1], len(self._outputs))

    def _run(self, calls: list[_Call], coordinates: list[Any]) -> Sequence[Any]:
        registers = coordinates + self._presets
        for target, function, first, second in calls:
            if second is None:
                registers[target] = function(registers[first])
            else:
                registers[target] = function(registers[first], registers[second])
        return self._pick(registers)
