"""The constants and classes of a function whose variables cannot be separated any further."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.lazy import cached_property
from pltool._engine.proof import witnesses
from pltool._engine.proof.algebra import degree, gradient
from pltool._engine.proof.convexity import constant_hessian, hessian_floor
from pltool._engine.proof.curvature import Extreme, extreme_curvature
from pltool._engine.proof.domains import squared_length
from pltool._engine.proof.growth import Growth
from pltool._engine.proof.matrices import least_eigenvalue, rank
from pltool._engine.proof.optimum import prove_minimum
from pltool._engine.proof.pl import (
    Core,
    find_core,
    half_progress,
    is_star_convex,
    prove_pl,
    sampled_ratios,
)
from pltool._engine.proof.region import Region
from pltool._engine.proof.terms import summands

Evidence = Literal[
    "proof",
    "none",
    "chord",
    "flat point",
    "flat ray",
    "steep ray",
    "stationary point",
    "flat minimum",
    "shallow ray",
    "no minimum",
]

_LOOSEST = 1.5
"""A β that is looser than this would slow a run more than its certainty is worth."""


@dataclass(frozen=True)
class Finding:
    """Yes with a proof, no with a witness, or None for undecided."""

    answer: bool | None = None
    evidence: Evidence = "none"
    value: float = 0.0
    """The constant that a yes comes with."""
    points: Array = field(default_factory=lambda: np.empty((0, 0)))
    """A witness: one point, or the ends of a chord or of the beginning of a ray."""


def _yes(value: float = 0.0) -> Finding:
    return Finding(True, "proof", value)


def _no(evidence: Evidence, *points: Array) -> Finding:
    return Finding(False, evidence, 0.0, np.array(points))


def _no_along(evidence: Evidence, approach: witnesses.Approach) -> Finding:
    return _no(evidence, approach.point, approach.point + approach.direction)


@dataclass(frozen=True, eq=False)
class Classes:
    region: Region

    @property
    def _is_quadratic(self) -> bool:
        return degree(self.region.term) <= 2

    def _by_structure(self, sign: int) -> float:
        floor = hessian_floor(self.region.term * sign, self.region.box)
        return -np.inf if floor is None else least_eigenvalue(floor)

    @cached_property
    def _limits(self) -> list[tuple[witnesses.Approach, Growth]]:
        return [] if self.region.bounded else list(witnesses.curvature_limits(self.region))

    @cached_property
    def smooth(self) -> Finding:
        """Its value is β."""
        if self._is_quadratic:
            return _yes(-min(self._by_structure(1), self._by_structure(-1)) + 0.0)
        for approach, limit in self._limits:
            if limit.endless:
                return _no_along("steep ray", approach)
        wide = self.region.dimension > 2 or (self.region.dimension > 1 and not self.region.bounded)
        known = min(self._by_structure(1), self._by_structure(-1)) if wide else -np.inf
        found = extreme_curvature(self.region.model, True, known)
        return (
            _yes(-found.bound + 0.0)
            if found.bound >= _LOOSEST * found.seen > -np.inf
            else Finding()
        )

    @cached_property
    def curvature(self) -> Extreme:
        """The least, anywhere."""
        known, centre = self._by_structure(1), self.region.domain.project(self.region.box.middle)
        if self._is_quadratic:
            return Extreme(known, known, centre, centre[None])
        return extreme_curvature(self.region.model, False, known)

    @property
    def _suspects(self) -> Array:
        found, region = self.curvature, self.region
        far = [
            region.centre + 16.0**power * ray for power in range(1, 5) for ray in region.rays[:4]
        ]
        return np.vstack(
            [region.centre, found.point, found.suspects, region.samples[::97][:8], *far]
        )

    @cached_property
    def convex(self) -> Finding:
        if self.curvature.bound >= 0:
            return _yes()
        ends = witnesses.chord_below(self.region, self._suspects)
        return Finding() if ends is None else _no("chord", *ends)

    @cached_property
    def _flat(self) -> tuple[Array, Array] | None:
        return witnesses.flat_place(self.region, self._suspects)

    @cached_property
    def strongly_convex(self) -> Finding:
        if self.curvature.bound > 0:
            return _yes(self.curvature.bound)
        if self.convex.answer is False:
            return self.convex
        for approach, limit in self._limits:
            if limit.vanishes and limit.coefficient.largest > 0:
                return _no_along("flat ray", approach)
        if self._flat:
            point, direction = self._flat
            return _no("flat point", point, point + direction)
        return Finding()

    def _core(self, beta: float, wanted: float) -> Core | None:
        return find_core(self.region, beta, wanted) if self.region.minimum.witness else None

    def _with_many_minimizers(self) -> float:
        """μ on the whole space, for least squares and for the square of a function with a slope."""
        region, (pairs, _) = self.region, summands(self.region.term)
        if region.model.inequalities or region.minimum.result != "optimal":
            return 0.0
        if self._is_quadratic:
            matrix = constant_hessian(region.term, region.dimension)
            values = np.linalg.eigvalsh(matrix.astype(float))
            return max(float(values[-rank(matrix)] - 1e-14 * len(values) * values[-1]), 0)
        (square, share), *others = pairs
        if others or square.kind != "product" or list(square.numbers) != [2] or share < 0:
            return 0.0
        slopes = squared_length(gradient(square.parts[0], region.dimension))
        return max(prove_minimum(region.model.minimizing(slopes * share * 2)).lower, 0)

    def pl(self, beta: float, projected: bool = True) -> Finding:
        """Its value is μ. Without `projected`, the walls are taken never to shorten a step."""
        region, strong = self.region, self.strongly_convex
        if not region.term.variables:
            return _yes(np.inf)
        if strong.answer and self._is_quadratic:
            return strong
        ratios = np.nan_to_num(
            sampled_ratios(region, beta, region.samples), nan=np.inf, posinf=np.inf
        )
        if strong.answer and ratios.min() <= 1.02 * strong.value:
            return strong
        if not strong.answer:
            if (mu := self._with_many_minimizers()) > 0:
                return _yes(mu)
            if (
                self.convex.answer is not True
                and (point := witnesses.stationary_point(region, ratios)) is not None
            ):
                return _no("stationary point", point)
            flat = witnesses.flat_place(region, region.centre[None])
            if approach := witnesses.vanishing_ratio(region, flat[1] if flat else None):
                return _no_along("shallow ray" if approach.outwards else "flat minimum", approach)
        core, mu = self._core(beta, ratios.min()), strong.value
        above = half_progress(region, beta) if projected else squared_length(region.slopes) / 2
        if core and above is not None and core.ratio > 1.02 * mu and region.dimension <= 4:
            mu = max(mu, prove_pl(region, core, above, ratios.min()))
        return _yes(mu) if mu > 0 else Finding()

    def star_convex(self, beta: float, pl: Finding) -> Finding:
        if self.convex.answer:
            return _yes() if self.region.minimum.attained else Finding()
        if pl.evidence == "stationary point":
            return pl
        ends = (
            witnesses.chord_from_minimizer(self.region)
            if self.region.minimum.result == "optimal"
            else None
        )
        core = self._core(beta, 1e-3 * beta)
        # The minimizers of a PL function are connected, so one that is isolated is the only one.
        if ends is not None:
            return _no("chord", *ends) if pl.answer and core else Finding()
        return _yes() if core and is_star_convex(self.region, core) else Finding()
