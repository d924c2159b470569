"""Typed formulas as a stack of functions."""

from collections.abc import Sequence

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.domains import Domain
from pltool._engine.formula import Expression, Program
from pltool._engine.problems.functions import Curvature, Formulas, Functions


class TypedFunctions(Functions):
    def __init__(self, expressions: list[Expression], names: Sequence[str]) -> None:
        self.count, self.expressions, self.names = len(expressions), expressions, names
        self._program = Program(self.expressions, self.names)

    def values(self, points: Array) -> Array:
        return self._program.values(points)

    def linearized(self, points: Array) -> tuple[Array, Array]:
        return self._program.values_and_jacobian(points)

    def formulas(self, names: Sequence[str] = (), seen: bool = False) -> Formulas:
        return Formulas(tuple(self.expressions), tuple(self.names))

    def curvature(self, domain: Domain, samples: Array) -> Curvature:
        from pltool._engine.proof.function import prove_function  # it imports the problems

        proofs = [prove_function(each, tuple(self.names), domain) for each in self.expressions]
        if not all(proof.smooth.answer for proof in proofs):
            return super().curvature(domain, samples)
        smoothness = np.array([proof.smooth.value for proof in proofs])
        convexity = np.maximum([proof.least_curvature for proof in proofs], -smoothness)
        return Curvature(convexity, smoothness, "proved")
