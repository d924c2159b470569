"""Each kind of domain in exact terms."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from pltool._engine.domains import (
    Ball,
    Box,
    Domain,
    HalfSpace,
    L1Ball,
    MonotoneCone,
    Polygon,
    Simplex,
    WholeSpace,
)
from pltool._engine.proof.reading import exact
from pltool._engine.proof.terms import ZERO, Term, call, total, variable

_HALF = Fraction(1, 2)


def _offsets(point: Sequence[Term], center: Sequence[float]) -> list[Term]:
    return [each - exact(at) for each, at in zip(point, center, strict=True)]


def _dot(point: Sequence[Term], normal: Sequence[float]) -> Term:
    return total(zip(point, map(exact, normal), strict=True))


def squared_length(vector: Sequence[Term]) -> Term:
    return total((each**2, 1) for each in vector)


@lru_cache(maxsize=64)
def walls(domain: Domain, dimension: int) -> list[Term]:
    """Terms that are all at most 0 exactly on the domain."""
    point = [variable(index) for index in range(dimension)]
    match domain:
        case WholeSpace():
            return []
        case Box():
            return [
                *(-each for each in _offsets(point, domain.lower)),
                *_offsets(point, domain.upper),
            ]
        case Ball():
            return [squared_length(_offsets(point, domain.center)) - exact(domain.radius) ** 2]
        case L1Ball():
            sizes = ((call("abs", each), 1) for each in _offsets(point, domain.center))
            return [total(sizes, -exact(domain.radius))]
        case HalfSpace():
            return [_dot(point, domain.normal) - exact(domain.offset)]
        case Simplex():
            excess = _dot(point, [1] * dimension) - 1
            return [excess, -excess, *(-each for each in point)]
        case MonotoneCone():
            return [left - right for left, right in pairwise(point)]
        case Polygon():
            corners = [tuple(map(exact, corner)) for corner in domain.outline(*domain.bounds(2))]
            return [
                (point[0] - x) * (next_y - y) - (point[1] - y) * (next_x - x)
                for (x, y), (next_x, next_y) in pairwise([*corners, corners[0]])
            ]
    raise NotImplementedError(f"{domain.title} has no exact form.")


def squared_distance(domain: Domain, point: Sequence[Term]) -> Term | None:
    """From a point to a ball or a half-space. The other domains have no such formula."""
    match domain:
        case Ball():
            reach = squared_length(_offsets(point, domain.center)) ** _HALF
            return call("max", reach - exact(domain.radius), ZERO) ** 2
        case HalfSpace():
            beyond = call("max", _dot(point, domain.normal) - exact(domain.offset), ZERO)
            return beyond**2 / sum(exact(each) ** 2 for each in domain.normal)
    return None
