"""q(λ): proved at one λ, or searched for at many at once."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pltool._engine.core.arrays import Array, dot, norm
from pltool._engine.core.lazy import cached_property
from pltool._engine.domains import Bounds
from pltool._engine.duality.relaxation import Relaxation
from pltool._engine.numerics.search import polish, samples, worst_if_undefined
from pltool._engine.proof.optimum import agree, prove_minimum

_ROUNDING = 1e-12
_ZOOMS = (4.0, 30.0)
_FAR, _POLE = 1e3, 1e8
_ALONG_A_RAY = np.array([1e3, 1e6, 1e9, 1e12])


class Minima(NamedTuple):
    """A row for each λ."""

    values: Array
    """Never below q(λ), unless −∞, which is a judgement."""
    points: Array
    """The lowest that was found, however far away."""


@dataclass(frozen=True)
class DualValue:
    multipliers: Array
    value: float
    point: Array | None
    """A minimizer of L."""
    proved: bool


@dataclass(frozen=True)
class DualFunction:
    relaxation: Relaxation
    frame: Bounds
    """Where the problem's points of interest are."""
    landmarks: Array

    @cached_property
    def _middle(self) -> Array:
        return (self.frame[0] + self.frame[1]) / 2

    @cached_property
    def _reach(self) -> float:
        return float(norm(self.frame[1] - self.frame[0])) / 2

    def _zoomed(self, zoom: float, side: int) -> Array:
        half = zoom * (self.frame[1] - self._middle)
        return samples(self.relaxation.domain, (self._middle - half, self._middle + half), side)

    def _defined(self, points: Array) -> tuple[Array, Array]:
        values = self.relaxation.values(points)
        usable = (np.abs(values) < 1e100).all(axis=1)
        return points[usable], values[usable]

    @cached_property
    def candidates(self) -> tuple[Array, Array]:
        """Points of the domain from which searches start, and their values."""
        domain, dimension = self.relaxation.domain, len(self._middle)
        parts = [domain.project(self.landmarks), self._zoomed(1, 31)]
        if bounds := domain.bounds(dimension):
            parts.append(samples(domain, bounds, 31))
        else:
            parts += [self._zoomed(zoom, 15) for zoom in _ZOOMS]
            if self.relaxation.has_quotient:
                # It may be small only where one coordinate is far larger than another.
                powers = np.random.default_rng(0).uniform(-6, 6, (400, dimension))
                parts.append(domain.project(self._reach * np.sign(powers) * 10 ** np.abs(powers)))
        return self._defined(np.vstack(parts))

    @cached_property
    def far_candidates(self) -> tuple[Array, Array] | None:
        """On an unbounded domain, far points from which to find where L falls for ever."""
        if self.relaxation.domain.bounds(len(self._middle)):
            return None
        points, values = self._defined(self._zoomed(_FAR, 15))
        far = norm(points - self._middle) > _FAR / 5 * self._reach
        return (points[far], values[far]) if far.any() else None

    @cached_property
    def slopes(self) -> Array:
        """The typical slope of the objective and of each priced constraint."""
        lengths = norm(self.relaxation.jacobian(self._zoomed(0.7, 8)))
        usable = [each[(each > 0) & (each < np.inf)] for each in lengths.T]
        return np.array([np.median(each) if len(each) else 1.0 for each in usable])

    def _rounded_up(self, weights: Array, points: Array, values: Array) -> Array:
        """L with its rounding error added, so that far away the error is not taken for a fall."""
        return dot(weights, values) + _ROUNDING * (np.abs(weights) @ self.slopes) * norm(points)

    def search(self, multipliers: Array) -> Minima:
        """At each row of multipliers, by local searches from the best candidates."""
        relaxation, weights = self.relaxation, np.c_[np.ones(len(multipliers)), multipliers]
        pools = filter(None, [self.candidates, self.far_candidates])
        rounding = _ROUNDING * (np.abs(weights) @ self.slopes)[:, None]
        starts = [
            points[(weights @ values.T + rounding * norm(points)).argmin(axis=1)]
            for points, values in pools
        ]
        ends, heights = polish(
            lambda at: self._rounded_up(weights, at, relaxation.values(at)),
            lambda at: np.vecmat(weights, relaxation.jacobian(at)).clip(-1e100, 1e100),
            relaxation.domain,
            np.array(starts),
        )
        points = ends[heights.argmin(axis=0), np.arange(len(weights))]
        values = worst_if_undefined(dot(weights, relaxation.values(points)))
        falls = values < -1e30
        size = np.abs(weights) @ self.slopes * self._reach
        if relaxation.has_quotient:  # beside a pole, only rounding ends the fall
            falls |= values < weights @ np.median(self.candidates[1], axis=0) - _POLE * size
        if self.far_candidates:
            falls |= self._falls_towards(weights, np.concatenate([ends, starts[1:]])).any(axis=0)
            falls |= (norm(points - self._middle) > _FAR * self._reach) & (values < -_FAR * size)
        return Minima(np.where(falls, -np.inf, values), points)

    def along_rays(self, through: Array, distances: Array) -> Array:
        """Points at these many frames' widths from the middle, with a first axis for them."""
        directions = (through - self._middle) / (norm(through - self._middle)[..., None] + 1e-300)
        return self.relaxation.domain.project(
            self._middle + np.multiply.outer(distances * self._reach, directions)
        )

    def _falls_towards(self, weights: Array, points: Array) -> Array:
        rays = self.along_rays(points, _ALONG_A_RAY)
        heights = self._rounded_up(weights, rays, self.relaxation.values(rays))
        drops = -np.diff(heights, axis=0)
        # A logarithm drops by equal amounts, and anything that has a floor by ever less.
        steady = (drops[0] > 0) & np.all(drops[1:] > 0.9 * drops[0], axis=0)
        return steady | (heights[0] == -np.inf)

    def at(self, multipliers: Array) -> DualValue:
        """From the prover where it can decide, and otherwise from a search."""
        model = self.relaxation.lagrangian([1, *multipliers])
        proof = model and prove_minimum(model)
        if proof and proof.result == "unbounded":
            return DualValue(multipliers, -np.inf, None, True)
        if proof and proof.result == "optimal" and proof.witness:
            # The bound is rounded outwards, where the plain value is often exact.
            plain = float(self.relaxation.values(proof.witness.point) @ np.r_[1, multipliers])
            value = (
                plain if agree(min(plain, proof.upper), max(plain, proof.upper)) else proof.upper
            )
            return DualValue(multipliers, value, proof.witness.point, True)
        (value,), (point,) = self.search(multipliers[None])
        if proof and proof.witness and (proof.upper < value or value < proof.lower - 1):
            value, point = proof.upper, proof.witness.point
        return DualValue(multipliers, float(value), point if value > -np.inf else None, False)
