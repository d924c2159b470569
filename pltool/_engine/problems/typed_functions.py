"""Typed formulas as a stack of functions."""

from collections.abc import Sequence

from pltool._engine.core.arrays import Array
from pltool._engine.formula import Expression, Program
from pltool._engine.problems.functions import Functions


class TypedFunctions(Functions):
    def __init__(self, expressions: list[Expression], names: Sequence[str]) -> None:
        self.count, self.expressions, self.names = len(expressions), expressions, names
        self._program = Program(self.expressions, self.names)

    def values(self, points: Array) -> Array:
        return self._program.values(points)

    def linearized(self, points: Array) -> tuple[Array, Array]:
        return self._program.values_and_jacobian(points)
