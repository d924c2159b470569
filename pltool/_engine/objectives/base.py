"""What every objective provides, and how its constants on a domain are settled."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import NDArray

from pltool._engine.core.arrays import Array, as_vector, norm
from pltool._engine.core.constants import Constant, Constants
from pltool._engine.core.errors import FieldError
from pltool._engine.core.lazy import cached_property
from pltool._engine.domains import AnyDomain, Ball, Bounds, Box, Domain, WholeSpace
from pltool._engine.numerics.estimate import estimate_smoothness
from pltool._engine.numerics.pl_ratio import estimate_pl
from pltool._engine.numerics.search import Map, lowest, samples, window

if TYPE_CHECKING:
    from pltool._engine.proof.function import FunctionProof

_CLOSE = 4.0
"""The catalogue's functions have their bumps and saddles within this of their origins."""


@dataclass(frozen=True)
class Placement:
    """How a function lies on a domain. Constants belong to this pair, not to the function."""

    domain: Domain
    origins: Array
    """The extremes of where the function's origin is put, of shape (k, d)."""
    turns: bool = False
    """Whether the function is also rotated about its origin."""
    start: Array | None = None
    """A point that searches of an unbounded domain must reach."""

    @classmethod
    def fixed(cls, domain: Domain, dimension: int) -> "Placement":
        return cls(domain, np.zeros((1, dimension)))

    @property
    def moves(self) -> bool:
        return self.turns or bool(np.any(self.origins))

    @cached_property
    def reached(self) -> Domain:
        """A set that holds every point at which the function, unmoved, is evaluated."""
        if not self.moves:
            return self.domain
        lower, upper = self.domain.require_bounds(self.origins.shape[-1])
        middle = (lower + upper) / 2
        if self.turns:
            return Ball(
                center=as_vector(middle - self.origins[0]), radius=self.domain.farthest(middle)
            )
        return Box(
            lower=as_vector(lower - self.origins.max(axis=0)),
            upper=as_vector(upper - self.origins.min(axis=0)),
        )

    @property
    def holds_origin(self) -> bool:
        return self.domain.contains(self.origins)

    @property
    def separable(self) -> bool:
        """Whether a sum of even PL functions of one coordinate keeps its μ here."""
        if isinstance(self.domain, Ball):
            return bool(np.allclose(self.origins, self.domain.center, rtol=1e-15, atol=0))
        if isinstance(self.domain, Box):
            return self.holds_origin and not self.turns
        return isinstance(self.domain, WholeSpace)

    @property
    def radius(self) -> float | None:
        """How far the domain reaches from the function's origin, if it is bounded."""
        bounds = self.domain.bounds(self.origins.shape[-1])
        if bounds is None:
            return None
        if len(self.origins) == 1:
            return self.domain.farthest(self.origins[0])
        return float(norm(np.abs(np.array(bounds)[:, None] - self.origins).max(axis=(0, 1))))

    @cached_property
    def window(self) -> Bounds:
        landmarks = self.origins if self.start is None else np.vstack([self.origins, self.start])
        return window(self.domain, landmarks)

    @cached_property
    def samples(self) -> Array:
        return samples(self.domain, self.window, 41 if len(self.origins) > 1 else 61)

    @cached_property
    def outskirts(self) -> list[Array]:
        """Samples of an unbounded domain, 4 and 16 times as far out."""
        if self.radius is not None:
            return []
        lower, upper = self.window
        middle, half = (lower + upper) / 2, (upper - lower) / 2
        return [samples(self.domain, (middle - k * half, middle + k * half), 30) for k in (4, 16)]


class Objective(ABC):
    title: ClassVar[str]
    least_at_origin: ClassVar[bool] = True
    """Whether the function is 0 at the origin and nowhere lower."""

    @abstractmethod
    def value(self, points: Array) -> Array: ...

    @abstractmethod
    def gradient(self, points: Array) -> Array: ...

    @property
    @abstractmethod
    def latex(self) -> str: ...

    def latex_in(self, dimension: int) -> str:
        """For a function whose `latex` is written for the plane."""
        return self.latex

    def is_defined(self, points: Array) -> NDArray[np.bool]:
        """Whether each point is finite, and the value and the gradient there."""
        slopes = self.gradient(points)
        return np.isfinite(self.value(points) + slopes.sum(axis=-1) + points.sum(axis=-1))

    @property
    def text(self) -> str:
        """For a terminal."""
        return f"the function “{self.title}”"

    @property
    def natural_dimension(self) -> int:
        """The dimension to use where no domain or start says otherwise."""
        return 2

    @property
    def is_definable(self) -> bool:
        """Whether it is known to be tame on bounded sets, which implies Kurdyka–Łojasiewicz."""
        return True

    @property
    def awaits_table(self) -> bool:
        """Whether it cannot be evaluated yet, and does not know its variables."""
        return False

    @property
    def notices(self) -> list[str]:
        """What a user must be told about how it was made."""
        return []

    def names(self, dimension: int) -> tuple[str, ...]:
        """Of the variables, if they have any of their own."""
        return ()

    def check_dimension(self, dimension: int) -> None:  # noqa: B027
        """Refuse a dimension in which the function does not exist."""

    def proof(self, domain: Domain, dimension: int) -> "FunctionProof | None":
        """Of a formula that the prover can read. Other functions bring their own constants."""
        return None

    def proved_mu(self, placement: Placement) -> float | None:
        return None

    def proved_beta(self, placement: Placement) -> float | None:
        return None

    def proved_convexity(self, placement: Placement) -> float | None:
        """A lower bound on the Hessian's eigenvalues: positive if strongly convex."""
        beta = self.proved_beta(placement)
        return None if beta is None else -beta

    def proved_star_convex(self, placement: Placement) -> bool:
        return False

    def proved_power(self, placement: Placement) -> float | None:
        """p, if the function is ‖θ − θ*‖^p for a minimizer θ* on the domain."""
        return None

    def default_domain(self, dimension: int) -> AnyDomain:
        """Where the function shows what it is known for."""
        return Box.centred(3.0, dimension)

    def floors(self, x: Array) -> dict[str, Array]:
        """Curves y(x) in the plane that are worth drawing, such as a valley of minimizers."""
        return {}

    def known_minimizer(self, dimension: int) -> Array | None:
        """A minimizer on the whole space."""
        return np.zeros(dimension) if self.least_at_origin else None

    def minimum(self, domain: Domain, dimension: int) -> tuple[Array, Constant]:
        """A minimizer on the domain, and the value there."""
        known = self.known_minimizer(dimension)
        if known is not None and domain.contains(known):
            return known, Constant(float(self.value(known)), "proved")
        points = samples(domain, window(domain, np.zeros((1, dimension))))
        point, value = lowest(self.value, self.gradient, domain, points)
        return point, Constant(value, "estimated")

    def constants(self, placement: Placement) -> Constants:
        """μ and β: proved where they can be, and otherwise estimated from samples.

        Where no finite β exists there is a fault, and β is a typical curvature to step by.
        """
        beta, fault = self._smoothness(placement)
        return Constants(self._pl_constant(placement, beta.value), beta, (fault,) if fault else ())

    def close_ups(self, placement: Placement) -> list[Array]:
        """Samples round the origin, where those of a wide window would step over a bump."""
        lower, upper = placement.window
        if (upper - lower).max() <= 16 * _CLOSE:
            return []
        if (least := self.proved_convexity(placement)) is not None and least >= 0:
            return []
        middle = placement.domain.project(placement.origins[0])
        return [samples(placement.domain, (middle - _CLOSE, middle + _CLOSE))]

    def _copies(self, placement: Placement) -> list[tuple[Map, Map]]:
        return [(_carried(self.value, at), _carried(self.gradient, at)) for at in placement.origins]

    def _smoothness(self, placement: Placement) -> tuple[Constant, str]:
        if (proved := self.proved_beta(placement)) is not None:
            # An affine function is β-smooth for every β, and a step needs one above 0.
            return Constant(proved or 1.0, "proved"), ""
        where = placement.domain, placement.samples, placement.outskirts
        found = [
            estimate_smoothness(value, slope, *where) for value, slope in self._copies(placement)
        ]
        sharpest = max(value for value, _ in found)
        fault = next((reason for _, reason in found if reason), "")
        return Constant(sharpest if sharpest > 1e-9 else 1.0, "estimated"), fault

    def _pl_constant(self, placement: Placement, beta: float) -> Constant:
        if (proved := self.proved_mu(placement)) is not None:
            return Constant(proved, "proved")
        views = [(placement.samples, placement.outskirts)]
        views += [(points, []) for points in self.close_ups(placement)]
        least = min(
            estimate_pl(value, slope, placement.domain, points, beta, outskirts)
            for value, slope in self._copies(placement)
            for points, outskirts in views
        )
        return Constant(least, "estimated")


def _carried(function: Map, origin: Array) -> Map:
    return lambda points: function(points - origin)


class PlanarObjective(Objective):
    """A function of exactly two variables."""

    def check_dimension(self, dimension: int) -> None:
        if dimension != 2:
            raise FieldError(
                "domain", f"this function has 2 variables, not {dimension}. Give 2 coordinates."
            )
