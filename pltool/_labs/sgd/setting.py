"""A schedule of steps on a noisy function: its constants, and the bound that they give."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from pltool._engine.core.arrays import Array, Integers, norm
from pltool._engine.core.constants import Constant, Constants
from pltool._engine.core.errors import FieldError
from pltool._engine.core.lazy import cached_property
from pltool._engine.methods.stochastic import Sampler
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.theory import stochastic as theory
from pltool._scene import format_number

Schedule = Literal["constant", "inverse_sqrt", "diameter", "inverse"]

SCHEDULES = {
    "constant": "Constant η: PL",
    "inverse_sqrt": "1/(β√(k+1)): smooth",
    "diameter": "D/(G√k): convex",
    "inverse": "1/(μk): strongly convex",
}


@dataclass(frozen=True)
class Setting:
    properties: FunctionProperties
    sampler: Sampler
    schedule: Schedule
    step: float | None
    steps: int

    @property
    def _counts(self) -> Integers:
        return np.arange(1, self.steps + 2)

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
    def steepest(self) -> float:
        """G, with E‖g‖² = ‖∇f‖² + σ² ≤ G² on the whole domain."""
        properties = self.properties
        slopes, beta = (
            norm(properties.objective.gradient(properties.placement.samples)),
            properties.own.beta,
        )
        lower, upper = properties.placement.window
        middle = properties.domain.project((lower + upper) / 2)
        slope = np.nanmax(slopes, initial=0) + beta.value * self._mesh
        if properties.bounded and not properties.own.faults:
            reach = beta.value * properties.domain.farthest(middle)
            slope = np.minimum(slope, norm(properties.objective.gradient(middle)) + reach)
        return float(np.hypot(slope, self.sigma))

    @property
    def constant_size(self) -> float:
        return self.step or 1 / self.properties.constants.beta.value

    @property
    def plain_size(self) -> float:
        """Gradient descent's 1/β. It is the yardstick, so an understated β does not mislead it."""
        return 1 / max(self.properties.constants.beta.value, self.properties.own.beta.value)

    @property
    def mu(self) -> float:
        """The strong convexity or, for want of that, the PL constant."""
        properties = self.properties
        return (
            properties.constants if properties.not_strongly_convex else properties.strong_constants
        ).mu.value

    def sizes(self, schedule: Schedule) -> Array:
        k = self._counts[:-1]
        if schedule == "constant":
            return np.full(self.steps, self.constant_size)
        if schedule == "inverse_sqrt":
            return 1 / (self.properties.constants.beta.value * np.sqrt(k))
        if schedule == "diameter":
            return self.diameter / (self.steepest * np.sqrt(k))
        if self.mu == 0:
            raise FieldError(
                "schedule", "steps of 1/(μk) need μ > 0, and here μ = 0. Choose another schedule."
            )
        return 1 / (self.mu * k)

    @property
    def obstacle(self) -> str:
        """Why the schedule's bound does not apply."""
        properties = self.properties
        if properties.no_minimum:
            return properties.no_minimum
        if self.schedule in ("diameter", "inverse"):
            undefined = not np.isfinite(
                properties.objective.gradient(properties.placement.samples)
            ).all()
            return (
                "The gradient is undefined on part of the domain." * undefined
                or (
                    properties.not_convex
                    if self.schedule == "diameter"
                    else properties.not_strongly_convex
                )
                or "This bound needs a bounded domain, to have a G." * (not properties.bounded)
            )
        if not properties.unconstrained:
            return "This bound is for the whole space. Choose that domain, or another schedule."
        if self.sigma == np.inf:
            return "The noise grows with θ, so no σ bounds it on the whole space."
        if self.schedule == "inverse_sqrt" or properties.not_smooth:
            return properties.not_smooth
        limit = 1 / properties.constants.beta.value
        too_long = (
            f"The step {format_number(self.constant_size)} exceeds 1/β = {format_number(limit)}."
        )
        return properties.not_pl or too_long * (self.constant_size > limit * (1 + 1e-6))

    @property
    def assumed(self) -> Constants:
        properties = self.properties
        if self.schedule in ("constant", "inverse_sqrt"):
            return properties.constants if self.schedule == "constant" else properties.smoothness
        # These two need no smoothness: β serves only to bound G between the samples.
        if self.schedule == "diameter":
            return Constants(Constant(0.0, properties.convexity.origin), properties.own.beta)
        strong = properties.strong_constants
        faults = tuple(fault for fault in strong.faults if "convexity" in fault)
        return replace(strong, beta=properties.own.beta, faults=faults)

    @property
    def floor(self) -> float:
        mu, beta = self.properties.constants.mu.value, self.properties.constants.beta.value
        return theory.noise_floor(self.constant_size, mu, beta, self.sigma)

    @cached_property
    def bound(self) -> Array | None:
        if self.obstacle:
            return None
        counts, constants = self._counts, self.properties.constants
        first_gap = float(self.properties.gaps(self.properties.start))
        if self.schedule == "constant":
            mu = constants.mu.value
            return theory.constant_step_bound(counts, self.constant_size, mu, first_gap, self.floor)
        if self.schedule == "inverse_sqrt":
            return theory.smooth_bound(counts, constants.beta.value, first_gap, self.sigma)
        if self.schedule == "diameter":
            return theory.convex_bound(counts, self.diameter, self.steepest)
        return theory.strong_bound(counts, self.mu, self.steepest)
