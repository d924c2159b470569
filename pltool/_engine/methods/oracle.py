"""All that a built-in method may ask of its function and its domain."""

from collections.abc import Callable

from pltool._engine.core.arrays import Array
from pltool._engine.core.oracle import FunctionOracle
from pltool._engine.objectives.composite import Splitting
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.objectives.second_order import hessian


class MethodOracle(FunctionOracle):
    """`value` and `gradient` are those of f + c‖θ‖₁. A proximal method asks for f's alone."""

    def __init__(self, properties: FunctionProperties, pulse: Callable[[], None]) -> None:
        super().__init__(properties.objective, properties.domain.project, pulse)
        split = Splitting.of(properties)
        self._smooth, self.hessian_calls = split.smooth, 0
        self.smooth_gradient = self.counting(split.smooth.gradient)
        self.prox, self.lowest_point = split.prox, properties.domain.lowest_point

    def smooth_value(self, points: Array) -> Array:
        self.count_value()
        return self._smooth.value(points)

    def hessian(self, point: Array) -> Array:
        self.hessian_calls += 1
        return hessian(self._smooth, point)
