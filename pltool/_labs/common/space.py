"""The domain, the start and the assumed constants, which most experiments have."""

from collections.abc import Callable

import numpy as np

from pltool._engine.core.arrays import Array, Vector, as_vector
from pltool._engine.core.constants import Given
from pltool._engine.core.errors import FieldError
from pltool._engine.core.parameters import LARGEST_COORDINATE, parameter
from pltool._engine.core.text import format_point
from pltool._engine.domains import AnyDomain, Box, Domain
from pltool._engine.domains.base import require_coordinates


def domain_parameter(first: bool = False) -> AnyDomain | None:
    return parameter(None, "Domain Θ", "Every step is projected back onto this set.", first=first)


def given_parameter() -> Given:
    return parameter(Given(), "Assumed constants", "Assume a μ or β of your own, right or wrong.")


def start_parameter() -> Vector | None:
    return parameter(None, "Start", "Where θ begins. You can also click the contour plot.")


def axes_parameter() -> tuple[int, int]:
    return parameter(
        (1, 2),
        "Slice axes",
        "The two coordinates to draw. The others keep θ's values.",
        view=True,
        first=True,
    )


def unused_axes(dimension: int) -> dict[str, str]:
    return {"axes": ""} if dimension <= 2 else {}


def settle_space(
    domain: AnyDomain | None,
    start: Vector | None,
    natural_dimension: int,
    default_domain: Callable[[int], AnyDomain] = lambda dimension: Box.centred(3.0, dimension),
) -> tuple[AnyDomain, Vector]:
    """The domain and start, each made to fit the other where it was left out."""
    if start is not None:
        require_coordinates("start", start)
    dimension = (domain and domain.dimension) or (start and len(start)) or natural_dimension
    domain = domain or default_domain(dimension)
    dimension = domain.dimension or dimension
    if start is None:
        # Off every diagonal, and on the positive side, where logarithms and roots exist.
        lower, upper = domain.bounds(dimension) or (np.zeros(dimension), np.full(dimension, 2.0))
        shares = np.linspace(0.9, 0.8, dimension)
        start = default_point(domain.project(lower + shares * (upper - lower)))
    if len(start) != dimension:
        raise FieldError(
            "start", f"give {dimension} coordinates like the domain, not {len(start)}."
        )
    return domain, start


def default_point(point: Array) -> Vector:
    """Within the limit on coordinates, or the link that spells it out would be refused."""
    return as_vector(np.clip(point, -LARGEST_COORDINATE, LARGEST_COORDINATE))


def check_axes(axes: tuple[int, int], dimension: int) -> None:
    most = max(dimension, 2)
    if len(axes) != 2 or axes[0] == axes[1] or not all(1 <= axis <= most for axis in axes):
        raise FieldError("axes", f"give two different coordinates from 1 to {most}.")


def start_notices(domain: Domain, start: Vector) -> list[str]:
    point = np.array(start, dtype=float)
    if domain.contains(point):
        return []
    return [
        f"The start {format_point(point)} is outside the domain, so it was projected to "
        f"{format_point(domain.project(point))}."
    ]
