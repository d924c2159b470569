"""Proofs that q is −∞ for all multipliers.

No search can be trusted with this: the larger λ is, the farther out L begins to fall.
"""

from collections.abc import Iterator

import numpy as np

from pltool._engine.duality.dual_function import DualFunction
from pltool._engine.duality.relaxation import Relaxation
from pltool._engine.numerics.search import worst_if_undefined
from pltool._engine.proof.algebra import degree, substituted
from pltool._engine.proof.convexity import is_convex
from pltool._engine.proof.growth import growth
from pltool._engine.proof.model import Model
from pltool._engine.proof.terms import Term
from pltool._engine.proof.unbounded import descent_through, endless_descent

_VERY_FAR = np.array([1e9])


def curves_down(relaxation: Relaxation) -> bool:
    """Affine constraints cannot hold up a quadratic that curves down, on the whole space."""
    model = relaxation.unpriced
    if model is None or model.inequalities or model.guards:
        return False
    affine = all(degree(row) <= 1 for row in relaxation.terms[1:])
    return affine and degree(model.objective) == 2 and not is_convex(model.objective, model.box)


def outgrows_the_constraints(function: DualFunction) -> bool:
    """Whether f falls for ever along a path, at a higher order than any λ_i g_i can rise."""
    relaxation = function.relaxation
    model = relaxation.unpriced
    paths = filter(None, _falling_paths(function, model)) if model else ()
    return any(_objective_leads(relaxation, path) for path in paths)


def _falling_paths(function: DualFunction, model: Model) -> Iterator[list[Term] | None]:
    """The simplest, and the ray on which f is lowest for the size of the constraints."""
    yield endless_descent(model, [function.landmarks[0]])
    if function.far_candidates:
        (points,) = function.along_rays(function.far_candidates[0], _VERY_FAR)
        values = function.relaxation.values(points)
        ratios = worst_if_undefined(values[:, 0] / (1 + np.abs(values[:, 1:]).sum(axis=1)))
        if ratios.min() < 0:
            yield descent_through(model, points[ratios.argmin()])


def _objective_leads(relaxation: Relaxation, path: list[Term]) -> bool:
    along = dict(enumerate(path))
    fall, *constraints = (
        growth(substituted(relaxation.terms[row], along)) for row in relaxation.rows
    )
    # An inequality that the path meets only lowers L.
    return fall is not None and all(
        each is not None and (each.order < fall.order or (each.sign < 0 and not free))
        for each, free in zip(constraints, relaxation.free, strict=True)
    )
