"""The sum f + c‖θ‖₁, which proximal methods take apart: a step on f, then a soft threshold."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from pltool._engine.core.arrays import Array, dot, norm
from pltool._engine.core.constants import Constant, Constants
from pltool._engine.core.interruption import checkpoint
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.text import latex_number
from pltool._engine.domains import Ball, Box, Domain, L1Ball, WholeSpace
from pltool._engine.numerics.search import promising, worst_if_undefined
from pltool._engine.objectives.base import Objective
from pltool._engine.objectives.properties import FunctionProperties


def soft_threshold(points: Array, amount: float | Array) -> Array:
    return points - np.clip(points, -amount, amount)


def has_l1_prox(domain: Domain) -> bool:
    """Whether thresholding and then projecting is the exact proximal step on this set."""
    if isinstance(domain, Ball | L1Ball):
        return not any(domain.center)
    return isinstance(domain, Box | WholeSpace)


@dataclass(frozen=True)
class Splitting:
    """An objective on its domain, as the part to step on and the part that the prox takes."""

    smooth: Objective
    weight: float
    """c, which may be 0."""
    domain: Domain

    @classmethod
    def of(cls, properties: FunctionProperties) -> "Splitting":
        objective = properties.objective
        if isinstance(objective, WithL1):
            return cls(objective.smooth, objective.weight, properties.domain)
        return cls(objective, 0.0, properties.domain)

    def penalty(self, points: Array) -> Array:
        return self.weight * np.abs(points).sum(axis=-1)

    def prox(self, points: Array, size: float | Array) -> Array:
        if self.weight:
            points = soft_threshold(points, size * self.weight)
        return self.domain.project(points)

    def step(self, points: Array, size: float | Array) -> Array:
        return self.prox(points - size * self.smooth.gradient(points), size)


@dataclass(frozen=True)
class WithL1(Objective):
    title: ClassVar[str] = "With an ℓ1 penalty"
    least_at_origin: ClassVar[bool] = False
    smooth: Objective
    weight: float

    def value(self, points: Array) -> Array:
        return self.smooth.value(points) + self.weight * np.abs(points).sum(axis=-1)

    def gradient(self, points: Array) -> Array:
        """A subgradient."""
        return self.smooth.gradient(points) + self.weight * np.sign(points)

    @property
    def latex(self) -> str:
        return self.latex_in(2)

    def latex_in(self, dimension: int) -> str:
        return rf"{self.smooth.latex_in(dimension)} + {latex_number(self.weight)}\,\|\theta\|_1"

    @property
    def text(self) -> str:
        return f"{self.smooth.text} + {self.weight:g}‖θ‖₁"


@dataclass(frozen=True)
class CompositeProperties(FunctionProperties):
    """β and the convexity are those of f. The minimum and the gaps are those of the sum."""

    of_smooth_part: FunctionProperties

    @cached_property
    def own(self) -> Constants:
        # Strong convexity gives the sum proximal PL with the same μ. PL of f alone does not.
        mu = replace(self.convexity, value=max(self.convexity.value, 0.0))
        return replace(self.of_smooth_part.own, mu=mu)

    @cached_property
    def convexity(self) -> Constant:
        return self.of_smooth_part.convexity

    @property
    def not_convex(self) -> str:
        return self.of_smooth_part.not_convex

    @property
    def not_convex_where_defined(self) -> str:
        return self.of_smooth_part.not_convex_where_defined

    @property
    def not_strongly_convex(self) -> str:
        return self.of_smooth_part.not_strongly_convex

    @property
    def not_pl(self) -> str:
        known = self.constants.mu.value > 0
        return "" if known else "With an ℓ1 term, PL is known only if f is strongly convex."

    @cached_property
    def _lowest(self) -> tuple[Array, float]:
        starts = [self.start[None], self.domain.project(np.zeros((1, len(self.start))))]
        if self.not_convex or self.not_smooth:
            points = self.placement.samples
            starts.append(promising(points, self.objective.value(points), 12))
        split, value = Splitting.of(self), self.objective.value
        ends = _spectral_search(split, self.objective, np.vstack(starts))
        point = ends[worst_if_undefined(value(ends)).argmin()]
        if not self.own.faults:
            refined = _accelerated_search(split, point, 1 / self.own.beta.value)
            if value(refined) <= value(point) + 1e-14 * abs(value(point)):
                point = refined
        return point, float(value(point))


def with_l1(properties: FunctionProperties, weight: float) -> FunctionProperties:
    if not weight:
        return properties
    objective = WithL1(properties.objective, weight)
    return CompositeProperties(
        objective, properties.domain, properties.start, properties.given, properties
    )


def _spectral_search(split: Splitting, total: Objective, points: Array) -> Array:
    """Proximal steps from every point at once, each with a step of its own. It needs no β."""
    values, slopes = worst_if_undefined(total.value(points)), split.smooth.gradient(points)
    sizes = 0.1 * (1 + norm(points)) / (norm(slopes) + split.weight)
    for _ in range(400):
        checkpoint()
        trials = split.prox(points - sizes[:, None] * slopes, sizes[:, None])
        moves = trials - points
        if not np.any(np.abs(moves) > 1e-14 * np.abs(points)):
            break
        trial_values = worst_if_undefined(total.value(trials))
        trial_slopes, better = split.smooth.gradient(trials), trial_values < values
        bend = dot(moves, trial_slopes - slopes)
        spectral = np.where(bend > 0, dot(moves, moves) / bend, 4 * sizes)
        sizes, values = np.where(better, spectral, sizes / 4), np.fmin(trial_values, values)
        points = np.where(better[:, None], trials, points)
        slopes = np.where(better[:, None], trial_slopes, slopes)
    return points


def _accelerated_search(split: Splitting, point: Array, size: float) -> Array:
    """Momentum that restarts when it points uphill. It finds digits that values cannot tell."""
    ahead, age = point, 0
    for _ in range(5000):
        checkpoint()
        landing = split.step(ahead, size)
        if not norm(landing - ahead) > 1e-15 * norm(landing):
            return landing
        age = 0 if dot(ahead - landing, landing - point) > 0 else age + 1
        ahead, point = landing + age / (age + 3) * (landing - point), landing
    return point
