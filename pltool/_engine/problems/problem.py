"""Minimize g_0 on a domain subject to g_i ≤ 0. A problem holds no multipliers."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from pltool._engine.core.arrays import Array, dot
from pltool._engine.core.constants import Constant, Constants
from pltool._engine.core.lazy import cached_property
from pltool._engine.domains import Bounds, Domain
from pltool._engine.numerics.search import samples, window
from pltool._engine.problems.functions import Curvature, Functions
from pltool._engine.problems.scale import Scale
from pltool._engine.problems.spread import Spread, spread_of

_LEAST_SMOOTHNESS = 1e-12
_LEVEL = 1e-6


@lru_cache(maxsize=4)
def _directions(dimension: int) -> Array:
    return np.random.default_rng(0).normal(size=(4, dimension))


@dataclass(frozen=True)
class Constraint:
    """One constraint as the user wrote it."""

    latex: str
    text: str
    signs: tuple[int, ...] = (1,)
    """One for each of its inequalities g_i ≤ 0: how that multiplier counts towards its own."""
    proxy_latex: str = ""
    """What θ sees in its place, if anything."""
    jumps: bool = False
    """Whether what θ sees has steps in it, which no gradient shows."""


@dataclass(frozen=True)
class Goal:
    """The objective as the user wrote it. To maximize it, the players minimize its negative."""

    latex: str = ""
    text: str = ""
    maximize: bool = False

    @property
    def sign(self) -> int:
        """What turns a value of g_0 into one of the user's objective."""
        return -1 if self.maximize else 1

    @property
    def verb(self) -> str:
        return "maximize" if self.maximize else "minimize"

    @property
    def extremum(self) -> str:
        return "maximum" if self.maximize else "minimum"


@dataclass(frozen=True)
class Problem:
    functions: Functions
    domain: Domain
    start: Array
    goal: Goal = Goal()
    constraints: tuple[Constraint, ...] = ()
    optimum: Array | None = None
    """Where it is known in closed form."""
    names: tuple[str, ...] = ()
    """Of the variables, if it was typed."""

    @property
    def dimension(self) -> int:
        return self.start.shape[-1]

    @property
    def count(self) -> int:
        """n = m + 1."""
        return self.functions.count

    @property
    def bounded(self) -> bool:
        return self.domain.bounds(self.dimension) is not None

    @property
    def proxied(self) -> bool:
        return any(written.proxy_latex for written in self.constraints)

    @cached_property
    def window(self) -> Bounds:
        return window(self.domain, self.start.reshape(-1, self.dimension))

    @cached_property
    def samples(self) -> Array:
        return samples(self.domain, self.window, 41 if self.functions.batched else 13)

    @cached_property
    def defined_samples(self) -> tuple[Array, Array]:
        """The samples at which all that θ sees is finite, and what it sees there."""
        values = self.functions.proxy_values(self.samples)
        defined = np.flatnonzero(np.isfinite(values).all(axis=1))
        rows = defined if len(defined) else [0]  # a search must start somewhere
        return self.samples.take(rows, 0), values.take(rows, 0)

    @cached_property
    def slopes(self) -> Array:
        return self.slopes_near(self.start)

    def slopes_near(self, point: Array) -> Array:
        """Each function's typical slope round a point: its units, and never 0."""
        nudges = _directions(self.dimension) * (0.1 * (1 + np.abs(point)))
        points = self.domain.project(point + np.vstack([nudges, -nudges]))
        lengths = np.array([self.functions.steepness(each) for each in points])
        usable = np.isfinite(lengths) & (lengths > 0)
        logs = np.log(np.where(usable, lengths, 1)).sum(axis=0)
        return np.exp(logs / np.maximum(usable.sum(axis=0), 1))

    def units(self, point: Array) -> Array:
        """How much each function changes when each coordinate moves by about its own size."""
        changes = self.functions.steepness(point, 1 + np.abs(point))
        changes = np.where(np.isfinite(changes), changes, 0)
        # Where a slope all but vanishes, as at a free minimum, those round it give the size.
        level = changes == 0
        level[0] = changes[0] < _LEVEL * self.slopes[0]
        if not level.any():
            return changes
        return np.where(level, np.maximum(changes, self.slopes_near(point)), changes)

    @cached_property
    def other_starts(self) -> Array:
        """A few points from which to look for a better optimum, near the start and far from it."""
        generator = np.random.default_rng(0)
        reach = (1 + np.abs(self.start).max()) * generator.normal(size=(2, self.dimension))
        near = self.domain.project(np.vstack([self.start + reach, -self.start + reach / 2]))
        return np.vstack([near, generator.choice(self.samples, 4)])

    @cached_property
    def curvature(self) -> Curvature:
        return self.functions.curvature(self.domain, self.samples)

    @cached_property
    def uniform_constants(self) -> Constants | None:
        return self.functions.uniform_constants(self.domain, self.dimension)

    def constants(self, weights: Array) -> Constants:
        """μ and β of L(·, λ) for λ on the simplex. μ is 0 where L is not known to be PL."""
        if self.uniform_constants is not None:
            return self.uniform_constants
        curvature = self.curvature
        beta = max(float(dot(weights, curvature.smoothness)), _LEAST_SMOOTHNESS)
        mu = min(float(dot(weights, curvature.convexity)), beta)
        usable = mu if mu > 1e-6 * beta else 0.0
        return Constants(Constant(usable, curvature.origin), Constant(beta, curvature.origin))

    @cached_property
    def scale(self) -> Scale:
        return Scale.of(self)

    @cached_property
    def spread(self) -> Spread:
        return spread_of(self.functions, self.domain, self.curvature, self.samples)

    def wrong_gradients(self) -> list[int]:
        """The functions whose slope disagrees with their values on both of two short chords."""
        draws = np.random.default_rng(0).normal(size=(2, 2, self.dimension))
        middles = self.start + 0.1 * (1 + np.abs(self.start)) * draws[0]
        reach = 1e-4 * (1 + np.abs(self.start)) * draws[1]
        ends = self.domain.project(np.stack([middles - reach, middles + reach]))
        values, jacobians = self.functions.linearized(ends)
        rises, predicted = values[1] - values[0], np.matvec(jacobians, ends[1] - ends[0])
        # The mean value theorem puts a rise between the two ends' predictions, on so short a chord.
        slack = 0.05 * np.abs(predicted).max(axis=0) + 1e-6 * np.abs(values).max(axis=0)
        misses = (rises < predicted.min(axis=0) - slack) | (rises > predicted.max(axis=0) + slack)
        return np.flatnonzero(misses.all(axis=0)).tolist()

    def as_written(self, values: Array) -> Array:
        """Values of g_0, …, g_m, with the objective's in the user's own sense."""
        return values * np.r_[self.goal.sign, np.ones(self.count - 1)] + 0.0

    def per_constraint(self, multipliers: Array) -> list[float]:
        """One multiplier for each constraint as written, from those of the inequalities."""
        rows = iter(multipliers.tolist())
        return [sum(sign * next(rows) for sign in written.signs) for written in self.constraints]

    def rows(self) -> list[slice]:
        """Where each constraint as written lies among g_1, …, g_m."""
        edges = np.cumsum([0, *(len(written.signs) for written in self.constraints)])
        return [slice(*pair) for pair in pairwise(edges.tolist())]
