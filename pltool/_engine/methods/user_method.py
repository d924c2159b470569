"""A user's generator as a method: `method(x, oracle)` yields the point after each step.

Guarantees: none, since nothing is known of its rule.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from pltool._engine.core.arrays import Array
from pltool._engine.core.oracle import FunctionOracle
from pltool._engine.core.user_code import FromPython, UserGenerator, require_generator_function
from pltool._engine.methods.projected_descent import Step
from pltool._engine.methods.protocol import Method
from pltool._engine.objectives.properties import FunctionProperties


@dataclass(frozen=True)
class UserMethod(FromPython, Method):
    title: ClassVar[str] = "Your method"
    takes_l1: ClassVar[bool] = True
    stays_in_domain: ClassVar[bool] = False

    def __post_init__(self) -> None:
        require_generator_function(self.source, "x", "oracle")

    def steps(self, oracle: FunctionOracle, properties: FunctionProperties) -> Iterator[Step]:
        point, asked = properties.start, UserOracle(oracle, properties.start.shape)
        generator = UserGenerator("method", self.source, (point, asked), point.shape, "step")
        # Its code need not cope with a point at which the run has already failed.
        while properties.objective.is_defined(point):
            step = asked._step(point, generator.send())
            yield step
            point = step.landing


class UserOracle:
    """The oracle in a user's hands. It takes one point, and shares no array with its caller."""

    def __init__(self, oracle: FunctionOracle, shape: tuple[int, ...]) -> None:
        self._oracle, self._shape = oracle, shape
        self._last: dict[str, tuple[Array, Array]] = {}

    def gradient(self, x: ArrayLike) -> Array:
        return self._ask("gradient", x)

    def value(self, x: ArrayLike) -> Any:
        return self._ask("value", x)[()]

    def project(self, x: ArrayLike) -> Array:
        return self._ask("project", x)

    def _ask(self, name: str, x: ArrayLike) -> Array:
        point = np.array(x, dtype=float, ndmin=1)
        if point.shape != self._shape:
            raise ValueError(f"oracle.{name} takes shape {self._shape}, not {np.shape(x)}")
        answer = getattr(self._oracle, name)(point)
        self._last[name] = point, answer
        return np.array(answer)

    def _step(self, before: Array, landing: Array) -> Step:
        """For the picture: the step's last gradient, and the projection that gave its landing."""
        origin, gradient = self._last.pop("gradient", (before, np.full(self._shape, np.nan)))
        unprojected, projected = self._last.pop("project", (landing, landing))
        is_landing = np.array_equal(projected, landing)
        return Step(origin, gradient, unprojected if is_landing else landing, landing)
