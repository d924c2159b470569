"""Whether each fact about projection holds for the points of a `Geometry`."""

from typing import Any

import numpy as np

from pltool._engine.core.arrays import dot, norm
from pltool._engine.core.text import format_number
from pltool._engine.projection.geometry import LONGEST_STEP, Geometry
from pltool._engine.theory import projection as claims
from pltool._engine.theory.check import Check, Claim, Symbols


def check_projection(geometry: Geometry) -> list[Check]:
    x, y, witnesses = geometry.point, geometry.projection, geometry.witnesses
    length, tested = 1e-10 * geometry.scale, f"Of {len(witnesses)} points of the set,"
    area = length * np.maximum(norm(witnesses - y), geometry.scale)

    def judged(claim: Claim, met: Any, evidence: str, values: Symbols) -> Check:
        if geometry.domain.convex:
            return claim.judged("holds" if met else "violated", evidence, values)
        if met:
            return claim.not_applicable(
                f"{evidence} But a circle is not convex: it is not promised."
            )
        return claim.judged(
            "violated", f"{evidence} The convexity assumption fails on a circle.", values
        )

    farther = dot(witnesses - y, witnesses + y - 2 * x)
    apart = norm(witnesses - y) > 1e-4 * geometry.scale
    ties = np.sum((farther <= area * 1e-3) & apart)
    next_nearest = norm(witnesses - x)[apart].min(initial=np.inf)
    products = dot(witnesses - y, x - y)
    largest = np.where(np.abs(products) > area, products, 0)[apart | ~apart.any()].max()
    angles = geometry.angles(witnesses)
    if geometry.distance == 0:
        sharpest = "x is in the set, so the product is 0."
    elif np.isnan(angles).all():
        sharpest = "Either x or every w is too near Π(x) for an angle to be measured."
    else:
        sharpest = f"{tested} the least angle is {np.nanmin(angles):.1f}°."
    before, after = float(norm(x - geometry.second)), float(norm(y - geometry.second_projection))
    slopes = geometry.slopes(witnesses)
    least_slope = slopes.min() if abs(slopes.min()) > area.min() else 0.0
    moved = geometry.displacements(geometry.minimizer).max()
    return [
        judged(
            claims.UNIQUE,
            ties == 0,
            f"{tested} {ties or 'no'} others are as near.",
            {r"\|x - w\|": next_nearest, r"\|x - \Pi x\|": norm(x - y)},
        ),
        judged(
            claims.OBTUSE,
            np.all(products <= area),
            sharpest,
            {r"\langle x - \Pi x,\ w - \Pi x\rangle": largest},
        ),
        judged(
            claims.NON_EXPANSIVE,
            after <= before + length,
            (
                f"The points are {format_number(before)} apart, and their projections "
                f"{format_number(after)}."
            ),
            {r"\|\Pi x_1 - \Pi x_2\|": after, r"\|x_1 - x_2\|": before},
        ),
        judged(
            claims.OPTIMALITY,
            np.all(slopes >= -area),
            f"{tested} the least product is {format_number(least_slope, 3)}.",
            {r"\langle\nabla f(w^*),\ w - w^*\rangle": least_slope},
        ),
        judged(
            claims.FIXED_POINT,
            moved <= length,
            f"Steps up to η = {LONGEST_STEP:g}/β move w* by at most "
            f"{format_number(moved if moved > length else 0, 3)}.",
            {claims.DISPLACEMENT: moved if moved > length else 0.0},
        ),
    ]
