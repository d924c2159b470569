"""All that theory needs to know of one function that stands still on one domain."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.core.constants import Constant, Constants, Given
from pltool._engine.core.lazy import cached_property
from pltool._engine.domains import Domain, WholeSpace
from pltool._engine.methods.projected_descent import descend
from pltool._engine.numerics.estimate import Chord, flattest_chord
from pltool._engine.numerics.pl_ratio import PlRatio
from pltool._engine.numerics.search import lowest
from pltool._engine.objectives.base import Objective, Placement

if TYPE_CHECKING:
    from pltool._engine.proof.function import FunctionProof

_UNDECIDED = "Whether the function is {} here is undecided."


@dataclass(frozen=True)
class _Searches:
    """What is found from samples of the domain. Only an unbounded one's depend on the start."""

    objective: Objective
    placement: Placement

    @cached_property
    def constants(self) -> Constants:
        return self.objective.constants(self.placement)

    @cached_property
    def chord(self) -> Chord:
        views = self.placement.samples, *self.objective.close_ups(self.placement)
        return min(map(self.flattest_chord, views), key=lambda chord: chord.curvature)

    def flattest_chord(self, points: Array) -> Chord:
        objective = self.objective
        return flattest_chord(objective.value, objective.gradient, self.placement.domain, points)

    @cached_property
    def minimum(self) -> tuple[Array, Constant]:
        return self.objective.minimum(self.placement.domain, self.placement.origins.shape[-1])


@dataclass(frozen=True)
class FunctionProperties:
    objective: Objective
    domain: Domain
    start: Array
    given: Given

    @cached_property
    def placement(self) -> Placement:
        return Placement(self.domain, np.zeros((1, len(self.start))), start=self.start)

    @cached_property
    def _searches(self) -> _Searches:
        return _Searches(self.objective, self.placement)

    def starting_at(self, start: Array) -> "FunctionProperties":
        """It shares the searches that another start does not change."""
        moved = replace(self, start=start)
        if self.bounded:
            vars(moved)["_searches"] = self._searches
        return moved

    @property
    def unconstrained(self) -> bool:
        return isinstance(self.domain, WholeSpace)

    @property
    def bounded(self) -> bool:
        return self.placement.radius is not None

    @property
    def proof(self) -> "FunctionProof | None":
        return self.objective.proof(self.domain, len(self.start))

    @property
    def proved_result(self) -> str:
        return self.proof.minimum.result if self.proof else "unknown"

    @property
    def own(self) -> Constants:
        """The function's μ and β, whatever the user assumes."""
        return self._searches.constants

    @cached_property
    def constants(self) -> Constants:
        """The μ and β that runs and bounds use."""
        return self._assumed(self.own)

    def _assumed(self, own: Constants) -> Constants:
        used = self.given.over(own)
        return replace(used, faults=tuple(dict.fromkeys((*own.faults, *used.faults))))

    @cached_property
    def smoothness(self) -> Constants:
        """For bounds that rest on β alone."""
        unneeded = Constant(0.0, "proved")
        alone = replace(self, given=Given(beta=self.given.beta))
        return alone._assumed(replace(self.own, mu=unneeded))

    @property
    def not_smooth(self) -> str:
        """Why bounds that need β do not apply. A β that the user insists on is put to the test."""
        return " ".join(self.own.faults) if self.given.beta is None else ""

    @property
    def not_pl(self) -> str:
        if self.constants.mu.value > 0:
            return ""
        undecided = self.proof and self.own.mu.origin != "proved"
        return _UNDECIDED.format("PL") if undecided else "The function is not PL here: μ = 0."

    @property
    def chord(self) -> Chord:
        return self._searches.chord

    @cached_property
    def far_chord(self) -> Chord:
        """Like `chord`, on the outskirts of an unbounded domain."""
        if self.bounded:
            return self.chord
        return self._searches.flattest_chord(self.placement.outskirts[-1])

    @cached_property
    def convexity(self) -> Constant:
        """The least curvature: above 0 if known to be strongly convex, and 0 or more if convex."""
        if self.proof:
            least = self.proof.least_curvature
            return Constant(min(least, self.own.beta.value), "proved")
        proved = self.objective.proved_convexity(self.placement)
        if proved is not None and proved > 0:
            return Constant(proved, "proved")
        if proved == 0 and self.own.mu == Constant(0.0, "proved"):  # strongly convex implies PL
            return self.own.mu
        near, far = self.chord.curvature, self.far_chord.curvature
        least = min(near, far)
        fades = 0 < far < near / 20 or self.own.mu.value == 0
        # A chord that f rises above is a witness, however large β is elsewhere.
        flat = abs(least) < 1e-5 * self.own.beta.value and (least >= 0 or proved == 0)
        if flat or (least > 0 and fades) or least == np.inf:
            return Constant(0.0, "proved" if proved == 0 else "estimated")
        return Constant(min(least, self.own.beta.value), "estimated")

    @property
    def not_convex(self) -> str:
        if self.convexity.value >= 0:
            return ""
        undecided = self.proof and self.proof.convex.answer is None
        return _UNDECIDED.format("convex") if undecided else "The function is not convex here."

    @property
    def not_convex_where_defined(self) -> str:
        """For bounds that need tangents only at the points of a run, as on x log x."""
        proved = self.not_convex and self.proof and self.proof.is_convex_where_defined
        return "" if proved else self.not_convex

    @property
    def not_strongly_convex(self) -> str:
        if self.convexity.value > 0:
            return ""
        if self.proof and self.proof.strongly_convex.answer is None:
            return _UNDECIDED.format("strongly convex")
        return "The function is not strongly convex here."

    @cached_property
    def strong_constants(self) -> Constants:
        """Like `constants`, where μ is the strong convexity."""
        used = self._assumed(replace(self.own, mu=self.convexity))
        faults = (fault.replace("The PL", "The strong convexity") for fault in used.faults)
        return replace(used, faults=tuple(faults))

    @property
    def strong_convexity(self) -> float:
        """The μ of `strong_constants`, or 0 if the function is not strongly convex."""
        return 0.0 if self.not_strongly_convex else self.strong_constants.mu.value

    @cached_property
    def convex_constants(self) -> Constants:
        """For bounds that rest on β and on plain convexity."""
        return replace(self.smoothness, mu=replace(self.convexity, value=0.0))

    @cached_property
    def _lowest(self) -> tuple[Array, float]:
        objective = self.objective
        point, least = self._searches.minimum
        size, project = 1 / self.own.beta.value, self.domain.project
        steps = islice(descend(objective.gradient, project, self.start, size), 30)
        path = np.array([self.start, *(step.landing for step in steps)])
        end, value = lowest(objective.value, objective.gradient, self.domain, path, 1, steps=60)
        # Among equal minimizers, the one below the start is the one to draw and measure from.
        elsewhere = norm(end - point) > 0.05 * norm(self.start - point)
        slack = 1e-13 * (abs(least.value) + abs(objective.value(self.start)))
        if value < least.value - slack or (elsewhere and value <= least.value + slack):
            return end, min(value, least.value)
        return point, least.value

    @property
    def minimizer(self) -> Array:
        return self._lowest[0]

    @cached_property
    def minimum(self) -> float:
        """NaN if there is none, or the search for it ran away."""
        if self.proved_result == "unbounded":
            return float("nan")
        point, value = self._lowest
        if self.proved_result == "optimal":
            return value
        lower, upper = self.placement.window
        near = norm(point - self.start) < 1e7 * norm(upper - lower)
        return value if near and abs(value) < 1e100 else float("nan")

    @property
    def no_minimum(self) -> str:
        if self.proof and (path := self.proof.minimum.path):
            return f"The function has no minimum here: it falls without limit {path.description}."
        return (
            "No minimum was found: the function fell as far as it was followed."
            if np.isnan(self.minimum)
            else ""
        )

    @property
    def no_minimum_remedy(self) -> str:
        path = self.proof and self.proof.minimum.path
        if self.bounded or (path and path.nears_a_point):
            return "Choose a domain that keeps θ away from where the function falls."
        return "Choose a bounded domain."

    def gaps(self, points: Array) -> Array:
        # A minimum that was searched for may be a little high.
        return np.maximum(self.objective.value(points) - self.minimum, 0)

    @cached_property
    def pl_ratio(self) -> PlRatio:
        """With the function's own β, like the μ that it is compared with."""
        return PlRatio(
            self.objective.value,
            self.objective.gradient,
            self.domain,
            self.placement.samples,
            self.own.beta.value,
            self.minimizer,
            self.minimum,
        )

    @cached_property
    def assumed_pl_ratio(self) -> PlRatio:
        """With the β that runs and bounds use."""
        own, beta = self.pl_ratio, self.constants.beta.value
        return own if beta == own.beta else replace(own, beta=beta)

    @cached_property
    def rounding(self) -> float:
        """The error that a gap may carry."""
        scale = abs(float(self.objective.value(self.start))) + abs(np.nan_to_num(self.minimum))
        lengths = float(norm(self.start) + norm(self.minimizer)) if not self.no_minimum else 0.0
        return 1e-12 * scale + 1e-26 * self.own.beta.value * lengths**2
