"""All that is known of a problem and its dual before any multiplier is held."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from pltool._engine.core.arrays import Array, Vector
from pltool._engine.core.lazy import cached_property
from pltool._engine.domains import Bounds, Domain
from pltool._engine.duality.curves import (
    DualMap,
    ValueSet,
    dual_map,
    optimal_values,
    span_of,
    value_set,
)
from pltool._engine.duality.dual_function import DualFunction, DualValue
from pltool._engine.duality.dual_optimum import DualOptimum, solve_dual
from pltool._engine.duality.frame import frame_of, is_worth_framing
from pltool._engine.duality.kinks import priced_at_a_kink
from pltool._engine.duality.links import links_of
from pltool._engine.duality.other_points import OtherPoint, other_points
from pltool._engine.duality.primal import (
    KktPoint,
    Primal,
    Slater,
    kkt_point,
    slater_condition,
    solve_primal,
)
from pltool._engine.duality.relaxation import Relaxation
from pltool._engine.problems import TypedProblem
from pltool._engine.problems.statement import Statement
from pltool._engine.proof.optimum import agree
from pltool._engine.solution.proved import MissingMultipliers, missing_multipliers
from pltool._engine.solution.reference import local_optimum

_ROUND_SIZES = np.array([1, 1.5, 2, 3, 4, 5, 6, 8, 10])


@lru_cache(maxsize=8)
def analyse(
    statement: Statement, domain: Domain, start: Vector, keeps_signs: bool | None
) -> "Analysis":
    """Kept, since a drag of λ asks again and again.

    With None, signs are kept if that changes no d*, or if they may say where the formulas exist.
    """
    problem = statement.on(domain, domain.project(np.array(start, dtype=float)))
    relaxation = Relaxation(problem, links_of(statement, problem), bool(keeps_signs))
    if keeps_signs is None:
        guarded = relaxation.model and relaxation.model.guards
        keeps = relaxation.signs and (guarded or relaxation.convex)
        return analyse(statement, domain, start, bool(keeps))
    parameters = dict(statement.parameters) if isinstance(statement, TypedProblem) else {}
    return Analysis(relaxation, solve_primal(relaxation), parameters)


@dataclass(frozen=True, eq=False)
class Analysis:
    relaxation: Relaxation
    primal: Primal
    parameters: Mapping[str, float]

    @cached_property
    def function(self) -> DualFunction:
        """Framed round the best mixture too, where that beats the optimum and is not far off."""
        first, mixture = self._first_function, self.dual.mixture
        if (
            mixture is None
            or self.gap == 0
            or np.abs(mixture.points).max() > 20 * np.abs(first.frame).max()
        ):
            return first
        landmarks = np.vstack([first.landmarks, mixture.points])
        return DualFunction(self.relaxation, frame_of(self.relaxation, landmarks), landmarks)

    @property
    def defined(self) -> bool:
        """Whether any point is known at which every formula has a value."""
        return len(self._first_function.candidates[0]) > 0

    @cached_property
    def others(self) -> list[OtherPoint]:
        return other_points(self.relaxation, self.primal)

    @property
    def _centre(self) -> Array:
        """The optimum or, failing that, a KKT point or a feasible one that is not far off."""
        if self.primal.optimum is not None:
            return self.primal.optimum
        if self.others:
            return self.others[0].kkt.point
        start, inside = self.relaxation.problem.start, self.slater.point
        return inside if inside is not None and np.abs(inside - start).max() < 100 else start

    @cached_property
    def _first_function(self) -> DualFunction:
        """Framed round the optimum, the feasible set and the objective's own minimum."""
        relaxation, landmarks = self.relaxation, self._centre[None]
        first = DualFunction(relaxation, frame_of(relaxation, landmarks), landmarks)
        if len(first.candidates[0]) == 0:
            return first
        (value,), free = first.search(np.zeros((1, len(relaxation.priced))))
        if not (
            np.isfinite(value) and is_worth_framing(relaxation, first.frame, self._centre, free[0])
        ):
            return first
        landmarks = np.vstack([landmarks, free])
        return DualFunction(relaxation, frame_of(relaxation, landmarks), landmarks)

    @cached_property
    def _kkt_by_gradients(self) -> KktPoint | None:
        relaxation, point = self.relaxation, self.primal.optimum
        if point is None:
            return None
        kkt = kkt_point(relaxation, point)
        if relaxation.convex or not kkt.stationary:
            return kkt
        # Of several optima, the one that gains most from a change takes over.
        problem, prices = relaxation.problem, kkt.prices
        mirrored = point * (1 - 2 * np.eye(len(point))[:4])
        for start in (-point, *mirrored, *problem.other_starts):
            other = local_optimum(problem, start)
            if other and agree(self.primal.value, other.objective):
                rates = kkt_point(relaxation, other.points[0]).prices
                prices = np.where(rates < prices - 1e-4 * np.abs(prices), rates, prices)
        return replace(kkt, prices=prices)

    @cached_property
    def _places(self) -> list[int]:
        return [link.number - 1 for link in self.relaxation.priced]

    @cached_property
    def kkt(self) -> KktPoint | None:
        kkt, relaxation = self._kkt_or_dual, self.relaxation
        kinked = kkt and kkt.stationary and relaxation.convex and relaxation.has_kink
        return priced_at_a_kink(relaxation, kkt) if kkt and kinked else kkt

    @property
    def _kkt_or_dual(self) -> KktPoint | None:
        """At a kink no gradient shows the multipliers, and the dual's stand in."""
        kkt, dual = self._kkt_by_gradients, self.dual
        if kkt is None or kkt.stationary or self.gap > 0 or dual.multipliers is None:
            return kkt
        multipliers = np.where(kkt.active, np.nan, 0)
        multipliers[self._places] = dual.multipliers
        prices = multipliers * [-link.relaxes for link in self.relaxation.links] + 0.0
        return replace(
            kkt, multipliers=multipliers, prices=prices, stationary=True, residual=np.nan
        )

    @cached_property
    def missing(self) -> MissingMultipliers | None:
        """Why the optimum has no multipliers, where that is known."""
        return missing_multipliers(self.relaxation.problem, self.primal.proof)

    @cached_property
    def slater(self) -> Slater:
        found = slater_condition(self.relaxation, self.primal)
        # On a convex problem the condition would give multipliers.
        refuted = self.missing and self.relaxation.convex
        return Slater(False) if found.holds is None and refuted else found

    @cached_property
    def _kkt_multipliers(self) -> Array | None:
        """Rounded so that 1.5 is exactly that, for the prover."""
        if not (kkt := self._kkt_by_gradients) or not kkt.stationary:
            return None
        return np.array([float(f"{each:.12g}") for each in kkt.multipliers[self._places]])

    @cached_property
    def dual(self) -> DualOptimum:
        return solve_dual(self._first_function, self.primal, self.slater, self._kkt_multipliers)

    @property
    def _best(self) -> Array | None:
        """The dual's multipliers or, where it has none, those of the KKT conditions."""
        return self._kkt_multipliers if self.dual.multipliers is None else self.dual.multipliers

    @cached_property
    def searched_dual(self) -> float:
        best = self.dual.multipliers
        return np.nan if best is None else float(self.function.search(best[None]).values[0])

    @property
    def gap(self) -> float:
        primal, dual = self.primal.value, self.dual.value
        return 0.0 if primal == dual else max(primal - dual, 0.0)

    @property
    def usual_multipliers(self) -> Array:
        """The best ones, or failing those some that are worth seeing."""
        return self._sizes if self._best is None else self._best

    @cached_property
    def at_best(self) -> DualValue | None:
        """q at the best multipliers, if there are any."""
        if (best := self.dual.multipliers) is None:
            return None
        if self.gap == 0:
            return DualValue(best, self.dual.value, self.primal.optimum, self.dual.proved)
        return self.function.at(best)

    @cached_property
    def _sizes(self) -> Array:
        """A round number for each multiplier: about its best value, or else one that matters."""
        slopes, best = self.function.slopes, self._best
        pulls = np.zeros(len(slopes) - 1) if best is None else np.abs(best) * slopes[1:]
        if pulls.max(initial=0) < 1e-6 * slopes[0]:
            return _rounded_up(slopes[0] / slopes[1:])
        return _rounded_up(np.where(pulls > 1e-3 * pulls.max(), pulls, pulls.max()) / slopes[1:])

    @cached_property
    def heaviest(self) -> int:
        """The priced constraint that pulls hardest at the best multipliers."""
        best = self._best
        return 0 if best is None else int((np.abs(best) * self.function.slopes[1:]).argmax())

    def ranges(self, held: Array) -> Bounds:
        """For each multiplier. They keep still until the held one leaves them."""
        reach = _rounded_up(self._sizes * np.where(self.relaxation.free, 2, 2.5))
        reach = np.where(np.abs(held) > reach, _rounded_up(np.abs(held) + reach), reach)
        # An equality's range lies mostly on the side of its best multiplier.
        best = np.zeros_like(held) if self._best is None else self._best
        below = np.where((best > 0) & (held >= -reach / 4), reach / 4, reach)
        above = np.where((best < 0) & (held <= reach / 4), reach / 4, reach)
        return -below * self.relaxation.free + 0.0, above

    @lru_cache(maxsize=8)  # noqa: B019
    def map(self, low: Vector, high: Vector) -> DualMap:
        best = self.dual.multipliers
        known = np.empty((0, 2)) if best is None else best[None]
        return dual_map(self.function, (np.array(low), np.array(high)), known)

    @lru_cache(maxsize=8)  # noqa: B019
    def value_set(self, index: int, others: Vector) -> ValueSet:
        """For a priced constraint, with the other multipliers held."""
        weights = np.r_[1, np.insert(others, index, 0)]
        return value_set(self.function, weights, index, self.sensitivity(index)[0])

    @lru_cache(maxsize=32)  # noqa: B019
    def sensitivity(self, index: int) -> tuple[tuple[float, float], Array]:
        """For a priced constraint, the values of it that are drawn, and p* against them."""
        span, function = span_of(self.function, index), self.function
        if self.primal.value == -np.inf:
            return span, np.empty((0, 2))
        link = self.relaxation.priced[index]
        return span, optimal_values(function, link, span, function.landmarks[0])


def _rounded_up(sizes: Array) -> Array:
    sizes = np.nan_to_num(sizes, nan=1).clip(1e-12, 1e9)
    decades = np.floor(np.log10(sizes))
    leading = _ROUND_SIZES[np.searchsorted(_ROUND_SIZES, sizes / 10**decades - 1e-6)]
    return np.array([float(f"{each:.2g}") for each in leading * 10**decades])
