"""A stack of functions evaluated together: an objective, constraints, or both."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pltool._engine.core.arrays import Array, norm, weighted_sum
from pltool._engine.core.constants import Constants, Origin
from pltool._engine.core.oracle import Gradient
from pltool._engine.domains import Domain
from pltool._engine.formula import Expression
from pltool._engine.numerics.estimate import hessians


class Formulas(NamedTuple):
    expressions: tuple[Expression, ...]
    names: tuple[str, ...]


@dataclass(frozen=True)
class Curvature:
    """Each function's least Hessian eigenvalue on the domain, and its smoothness."""

    convexity: Array
    smoothness: Array
    origin: Origin

    @classmethod
    def estimated(cls, convexity: Array, smoothness: Array) -> "Curvature":
        rounding = np.abs(convexity) < 1e-7 * smoothness
        return cls(np.where(rounding, 0, convexity), smoothness, "estimated")


class Functions(ABC):
    """The λ-player sees `values`. The θ-player sees `linearized`: the same, or smooth proxies."""

    count: int
    batched: bool = True
    """Whether many points cost little more than one. If not, searches try far fewer."""

    @abstractmethod
    def values(self, points: Array) -> Array:
        """Of shape (..., count)."""

    @abstractmethod
    def linearized(self, points: Array) -> tuple[Array, Array]:
        """The values that θ sees, and their Jacobian of shape (..., count, d)."""

    def proxy_values(self, points: Array) -> Array:
        """The first half of `linearized`."""
        return self.values(points)

    def gradient(self, points: Array, weights: Array) -> Array:
        """Of the weighted sum that θ sees."""
        return weighted_sum(weights, self.linearized(points)[1])

    def gradient_for(self, weights: Array) -> Gradient:
        """`gradient` for many steps with the same weights, which may be worth preparing."""
        return lambda points: self.gradient(points, weights)

    def steepness(self, point: Array, widths: Array | float = 1.0) -> Array:
        """The length of each gradient that θ sees, with each coordinate measured in its width."""
        return norm(self.linearized(point)[1] * widths)

    def slope_errors(self, point: Array) -> Array:
        """How far off each gradient may be, as a change when a coordinate moves by its own size."""
        return np.zeros(self.count)

    def curvature(self, domain: Domain, samples: Array) -> Curvature:
        samples = samples[:: max(1, samples.shape[-1] ** 2 // 16)]  # Hessians are dear
        eigenvalues = np.linalg.eigvalsh(hessians(lambda at: self.linearized(at)[1], samples))
        return Curvature.estimated(
            eigenvalues.min(axis=(0, 2)), np.abs(eigenvalues).max(axis=(0, 2))
        )

    def uniform_constants(self, domain: Domain, dimension: int) -> Constants | None:
        """μ and β that hold for every weighted mean of the functions, if such are known."""
        return None

    def formulas(self, names: Sequence[str] = (), seen: bool = False) -> Formulas | None:
        """If the functions are typed: the true ones or, with `seen`, those that θ sees.

        `names` are for functions that have no names of their own for the variables.
        """
        return None


class Proxied(Functions):
    """True functions for the λ-player, and smooth stand-ins for the θ-player."""

    def __init__(self, truth: Functions, proxies: Functions) -> None:
        self._truth, self._proxies, self.count = truth, proxies, truth.count

    def values(self, points: Array) -> Array:
        return self._truth.values(points)

    def proxy_values(self, points: Array) -> Array:
        return self._proxies.values(points)

    def linearized(self, points: Array) -> tuple[Array, Array]:
        return self._proxies.linearized(points)

    def curvature(self, domain: Domain, samples: Array) -> Curvature:
        return self._proxies.curvature(domain, samples)

    def formulas(self, names: Sequence[str] = (), seen: bool = False) -> Formulas | None:
        return (self._proxies if seen else self._truth).formulas(names)


class Stack(Functions):
    """One stack after another."""

    def __init__(self, first: Functions, second: Functions) -> None:
        self._first, self._second = first, second
        self.count = first.count + second.count

    def values(self, points: Array) -> Array:
        return np.concatenate([self._first.values(points), self._second.values(points)], axis=-1)

    def proxy_values(self, points: Array) -> Array:
        parts = self._first.proxy_values(points), self._second.proxy_values(points)
        return np.concatenate(parts, axis=-1)

    def linearized(self, points: Array) -> tuple[Array, Array]:
        values, jacobians = zip(
            self._first.linearized(points), self._second.linearized(points), strict=True
        )
        return np.concatenate(values, axis=-1), np.concatenate(jacobians, axis=-2)

    def gradient(self, points: Array, weights: Array) -> Array:
        return self.gradient_for(weights)(points)

    def gradient_for(self, weights: Array) -> Gradient:
        split = self._first.count
        first = self._first.gradient_for(weights[..., :split])
        second = self._second.gradient_for(weights[..., split:])
        return lambda points: first(points) + second(points)

    def curvature(self, domain: Domain, samples: Array) -> Curvature:
        first = self._first.curvature(domain, samples)
        second = self._second.curvature(domain, samples)
        return Curvature(
            np.concatenate([first.convexity, second.convexity]),
            np.concatenate([first.smoothness, second.smoothness]),
            second.origin if first.origin == "proved" else first.origin,
        )

    def formulas(self, names: Sequence[str] = (), seen: bool = False) -> Formulas | None:
        first = self._first.formulas(names, seen)
        second = first and self._second.formulas(first.names, seen)
        return first and second and Formulas(first.expressions + second.expressions, first.names)
