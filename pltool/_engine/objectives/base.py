"""What every objective provides, and how its constants on a domain are settled."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from pltool._engine.arrays import Array
from pltool._engine.constants import Constant, Constants
from pltool._engine.domains import Ball, Box, Domain, WholeSpace
from pltool._engine.errors import FieldError
from pltool._engine.estimate import estimate_pl, estimate_smoothness
from pltool._engine.search import lowest, samples, window


@dataclass(frozen=True)
class Placement:
    """How a function lies on a domain. Constants belong to this pair, not to the function."""

    domain: Domain
    origins: Array
    """The extremes of where the function's origin is put, of shape (k, d)."""
    turns: bool = False
    """Whether the function is also rotated about its origin."""

    @classmethod
    def fixed(cls, domain: Domain, dimension: int) -> "Placement":
        return cls(domain, np.zeros((1, dimension)))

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

    @property
    def natural_dimension(self) -> int:
        """The dimension to use where no domain or start says otherwise."""
        return 2

    def check_dimension(self, dimension: int) -> None:  # noqa: B027
        """Refuse a dimension in which the function does not exist."""

    def proved_mu(self, placement: Placement) -> float | None:
        return None

    def proved_beta(self, placement: Placement) -> float | None:
        return None

    def proved_convexity(self, placement: Placement) -> float | None:
        """A lower bound on the Hessian's eigenvalues: positive if strongly convex."""
        beta = self.proved_beta(placement)
        return None if beta is None else -beta

    def minimum(self, domain: Domain, dimension: int) -> tuple[Array, Constant]:
        """A minimizer on the domain, and the value there."""
        origin = np.zeros(dimension)
        if self.least_at_origin and domain.contains(origin):
            return origin, Constant(0.0, "proved")
        points = samples(domain, window(domain, origin[None]))
        point, value = lowest(self.value, self.gradient, domain, points)
        return point, Constant(value, "estimated")

    def constants(self, placement: Placement) -> Constants:
        """μ and β: proved where they can be, and otherwise estimated from samples."""
        domain, origins = placement.domain, placement.origins
        points = samples(domain, window(domain, origins), 41 if len(origins) > 1 else 61)

        def smoothness(origin: Array) -> float:
            return estimate_smoothness(lambda at: self.gradient(at - origin), domain, points).value

        def pl(origin: Array, beta: float) -> float:
            return estimate_pl(
                lambda at: self.value(at - origin),
                lambda at: self.gradient(at - origin),
                domain,
                points,
                beta,
            ).value

        beta = Constant(self.proved_beta(placement) or 0.0, "proved")
        if beta.value == 0:
            # An affine function is β-smooth for every β, and a step needs one above 0.
            sharpest = max(smoothness(origin) for origin in origins)
            beta = Constant(sharpest if sharpest > 1e-9 else 1.0, "estimated")
        mu = self.proved_mu(placement)
        if mu is None:
            estimate = min(pl(origin, beta.value) for origin in origins)
            return Constants(Constant(estimate, "estimated"), beta)
        return Constants(Constant(mu, "proved"), beta)


class PlanarObjective(Objective):
    """A function of exactly two variables."""

    def check_dimension(self, dimension: int) -> None:
        if dimension != 2:
            raise FieldError(
                "domain", f"this function has 2 variables, not {dimension}. Give 2 coordinates."
            )
