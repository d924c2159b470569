"""A function with noisy gradients, and the constants σ, D and G that SGD's bounds need."""

from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import norm
from pltool._engine.core.lazy import cached_property
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.sgd.samplers import Sampler


@dataclass(frozen=True)
class SgdSetting:
    properties: FunctionProperties
    sampler: Sampler
    step: float | None
    """The constant step, if the user set it."""
    steps: int

    @cached_property
    def _mesh(self) -> float:
        """No point of the domain is farther than this from a sample."""
        placement = self.properties.placement
        if placement.radius is None:
            return float("inf")
        if len(self.properties.start) > 2:
            return self.diameter
        return float(norm(placement.window[1] - placement.window[0])) / 120

    @cached_property
    def diameter(self) -> float:
        """D, or a bound on it."""
        lower, upper = self.properties.placement.window
        return 2 * self.properties.domain.farthest((lower + upper) / 2)

    @cached_property
    def sigma(self) -> float:
        return self.sampler.deviation(self.properties.placement.samples, self._mesh)

    @cached_property
    def gradient_bound(self) -> float:
        """G, with E‖g‖² = ‖∇f‖² + σ² ≤ G² on the whole domain."""
        properties = self.properties
        beta = properties.own.beta.value
        slopes = norm(properties.objective.gradient(properties.placement.samples))
        lower, upper = properties.placement.window
        middle = properties.domain.project((lower + upper) / 2)
        slope = np.nanmax(slopes, initial=0) + beta * self._mesh
        if properties.bounded and not properties.own.faults:
            reach = beta * properties.domain.farthest(middle)
            slope = np.minimum(slope, norm(properties.objective.gradient(middle)) + reach)
        return float(np.hypot(slope, self.sigma))

    @cached_property
    def batch_limit(self) -> float:
        """The longest step that the batches' noise allows. A domain may hold the runs in."""
        return self.sampler.stable_step() if self.properties.unconstrained else float("inf")

    @property
    def constant_size(self) -> float:
        return self.step or self.shortened_size or 1 / self.properties.constants.beta.value

    @property
    def shortened_size(self) -> float | None:
        """The default step where 1/β would be near the batches' limit, or past it."""
        beta, safe = self.properties.constants.beta, 0.75 * self.batch_limit
        chosen = self.step is not None or beta.origin == "given"
        return None if chosen or 1 / beta.value <= safe else safe

    @property
    def plain_size(self) -> float:
        """Gradient descent's 1/β. It is the yardstick, so an understated β does not mislead it."""
        return 1 / max(self.properties.constants.beta.value, self.properties.own.beta.value)

    @property
    def mu(self) -> float:
        """The strong convexity or, for want of that, the PL constant."""
        return self.properties.strong_convexity or self.properties.constants.mu.value
