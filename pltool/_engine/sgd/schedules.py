"""SGD's four schedules of steps, each with what it needs and the bound that it then has."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.core.constants import Constant, Constants
from pltool._engine.core.errors import FieldError
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.text import format_number
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.sgd.setting import SgdSetting
from pltool._engine.theory import stochastic as theory
from pltool._engine.theory.check import Claim, Symbols


@dataclass(frozen=True)
class Schedule(ABC):
    formula: ClassVar[str]
    function_class: ClassVar[str]
    claims: ClassVar[dict[Claim, str]]
    """Each with the series of the `Ensemble` that it bounds."""
    setting: SgdSetting

    @abstractmethod
    def _size(self, k: Integers) -> Array:
        """Of step k, from 1."""

    @abstractmethod
    def _unmet(self, properties: FunctionProperties) -> str: ...

    @abstractmethod
    def _bound(self, count: Integers, first_gap: float) -> Array: ...

    @abstractmethod
    def _symbols(self, count: Integers, first_gap: float) -> Symbols:
        """The values of those in the bound."""

    @property
    @abstractmethod
    def assumed(self) -> Constants: ...

    @property
    def floor(self) -> float:
        """The level that the bound never falls below."""
        return 0.0

    @cached_property
    def sizes(self) -> Array:
        return self._size(np.arange(1, self.setting.steps + 1))

    @cached_property
    def obstacle(self) -> str:
        """Why the bound does not apply."""
        return self.setting.properties.no_minimum or self._unmet(self.setting.properties)

    @cached_property
    def _counts_and_first_gap(self) -> tuple[Integers, float]:
        properties = self.setting.properties
        return np.arange(1, self.setting.steps + 2), float(properties.gaps(properties.start))

    @cached_property
    def bound(self) -> Array | None:
        return None if self.obstacle else self._bound(*self._counts_and_first_gap)

    @property
    def symbols(self) -> Symbols:
        return self._symbols(*self._counts_and_first_gap)


class ConstantSteps(Schedule):
    formula, function_class = "Constant η", "PL"
    claims: ClassVar = {theory.NOISE_FLOOR: "gap"}

    def _size(self, k: Integers) -> Array:
        return np.full(len(k), self.setting.constant_size)

    def _unmet(self, properties: FunctionProperties) -> str:
        size, limit = self.setting.constant_size, 1 / self.assumed.beta.value
        if reason := _no_sigma(self.setting) or properties.not_smooth or properties.not_pl:
            return reason
        if size > limit * (1 + 1e-6):
            return f"The step {format_number(size)} exceeds 1/β = {format_number(limit)}."
        return ""

    def _bound(self, count: Integers, first_gap: float) -> Array:
        size, mu = self.setting.constant_size, self.assumed.mu.value
        return max(1 - size * mu, 0.0) ** (count - 1) * first_gap + self.floor

    def _symbols(self, count: Integers, first_gap: float) -> Symbols:
        return {
            r"\eta": self.setting.constant_size,
            r"\mu": self.assumed.mu.value,
            "k": count - 1,
            r"\mathrm{gap}_0": first_gap,
            r"\beta": self.assumed.beta.value,
            r"\sigma": self.setting.sigma,
        }

    @property
    def assumed(self) -> Constants:
        return self.setting.properties.constants

    @property
    def floor(self) -> float:
        mu, beta = self.assumed.mu.value, self.assumed.beta.value
        return self.setting.constant_size * beta * self.setting.sigma**2 / (2 * mu)


class InverseSqrtSteps(Schedule):
    formula, function_class = "1/(β√(k+1))", "smooth"
    claims: ClassVar = {
        theory.SMOOTH: "mean_gradient_sq",
        theory.BEST: "best_gradient_sq",
        theory.DRAWN: "drawn_gradient_sq",
    }

    def _size(self, k: Integers) -> Array:
        return 1 / (self.assumed.beta.value * np.sqrt(k))

    def _unmet(self, properties: FunctionProperties) -> str:
        return _no_sigma(self.setting) or properties.not_smooth

    def _bound(self, count: Integers, first_gap: float) -> Array:
        noise = self.setting.sigma**2 * (1 + np.log(count))
        return (2 * self.assumed.beta.value * first_gap + noise) / np.sqrt(count)

    def _symbols(self, count: Integers, first_gap: float) -> Symbols:
        beta, sigma = self.assumed.beta.value, self.setting.sigma
        return {r"\beta": beta, r"\mathrm{gap}_0": first_gap, r"\sigma": sigma, "T": count}

    @property
    def assumed(self) -> Constants:
        return self.setting.properties.smoothness


class DiameterSteps(Schedule):
    """This and the next need no smoothness: β serves only to bound G between the samples."""

    formula, function_class = "D/(G√k)", "convex"
    claims: ClassVar = {theory.CONVEX: "averaged_gap"}

    def _size(self, k: Integers) -> Array:
        return self.setting.diameter / (self.setting.gradient_bound * np.sqrt(k))

    def _unmet(self, properties: FunctionProperties) -> str:
        return _no_gradient(properties) or properties.not_convex

    def _bound(self, count: Integers, first_gap: float) -> Array:
        return 1.5 * self.setting.diameter * self.setting.gradient_bound / np.sqrt(count)

    def _symbols(self, count: Integers, first_gap: float) -> Symbols:
        return {"D": self.setting.diameter, "G": self.setting.gradient_bound, "T": count}

    @property
    def assumed(self) -> Constants:
        properties = self.setting.properties
        return Constants(Constant(0.0, properties.convexity.origin), properties.own.beta)


class InverseSteps(Schedule):
    formula, function_class = "1/(μk)", "strongly convex"
    claims: ClassVar = {theory.STRONG: "averaged_gap"}

    def _size(self, k: Integers) -> Array:
        if self.setting.mu == 0:
            raise FieldError(
                "schedule", "steps of 1/(μk) need μ > 0, and here μ = 0. Choose another schedule."
            )
        return 1 / (self.setting.mu * k)

    def _unmet(self, properties: FunctionProperties) -> str:
        if reason := _no_gradient(properties) or properties.not_strongly_convex:
            return reason
        return "" if properties.bounded else "This bound needs a bounded domain, to have a G."

    def _bound(self, count: Integers, first_gap: float) -> Array:
        return self.setting.gradient_bound**2 * (1 + np.log(count)) / (2 * self.setting.mu * count)

    def _symbols(self, count: Integers, first_gap: float) -> Symbols:
        return {"G": self.setting.gradient_bound, "T": count, r"\mu": self.setting.mu}

    @property
    def assumed(self) -> Constants:
        strong = self.setting.properties.strong_constants
        faults = tuple(fault for fault in strong.faults if "convexity" in fault)
        return replace(strong, beta=self.setting.properties.own.beta, faults=faults)


def _no_sigma(setting: SgdSetting) -> str:
    if not setting.properties.unconstrained:
        return "This bound is for the whole space. Choose that domain, or another schedule."
    if setting.sigma == np.inf:
        return "The noise grows with θ, so no σ bounds it on the whole space."
    return ""


def _no_gradient(properties: FunctionProperties) -> str:
    defined = np.isfinite(properties.objective.gradient(properties.placement.samples)).all()
    return "" if defined else "The gradient is undefined on part of the domain."


ScheduleName = Literal["constant", "inverse_sqrt", "diameter", "inverse"]

SCHEDULES: dict[ScheduleName, type[Schedule]] = {
    "constant": ConstantSteps,
    "inverse_sqrt": InverseSqrtSteps,
    "diameter": DiameterSteps,
    "inverse": InverseSteps,
}
