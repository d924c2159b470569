"""What the prover says of a whole problem: its optimum, and whether that has multipliers."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.formula import is_smooth
from pltool._engine.numerics.polyhedron import nearest_point
from pltool._engine.problems import Problem
from pltool._engine.proof.model import Model
from pltool._engine.proof.optimum import Proof, prove_minimum

Failure = Literal["vanishing gradient", "dependent gradients"]


@dataclass(frozen=True)
class MissingMultipliers:
    """Why no multipliers exist at an optimum. `rows` count g_1, …, g_m from 0."""

    failure: Failure
    rows: list[int]


def model_of(problem: Problem) -> Model | None:
    """Of the true functions, if they are typed."""
    formulas = problem.functions.formulas()
    return Model.of(formulas.expressions, formulas.names, problem.domain) if formulas else None


def proof_of(problem: Problem) -> Proof | None:
    model = model_of(problem)
    return prove_minimum(model) if model else None


def missing_multipliers(problem: Problem, proof: Proof | None) -> MissingMultipliers | None:
    """The KKT conditions can fail at an optimum only where the active gradients are degenerate."""
    formulas = problem.functions.formulas()
    if not (proof and formulas and proof.witness and proof.witness.exact) or problem.proxied:
        return None
    if proof.result != "optimal" or not all(map(is_smooth, formulas.expressions)):
        return None
    point = proof.witness.point
    values, jacobian = problem.functions.linearized(point)
    walls, wall_slopes = problem.domain.linearized(point)
    if not np.isfinite(jacobian).all():
        return None
    rounding = 1e-13 * problem.slopes_near(point) * (1 + norm(point))
    rows = np.flatnonzero(values[1:] >= -rounding[1:])
    normals = np.where(np.abs(jacobian) > rounding[:, None], jacobian, 0)[1:][rows]
    every = np.vstack([normals, wall_slopes[walls >= -1e-13 * (1 + norm(point))]])
    steepest = nearest_point(every, every @ jacobian[0])
    if steepest is None or norm(steepest[0] - jacobian[0]) <= 1e-3 * problem.slopes_near(point)[0]:
        return None
    if len(level := rows[~normals.any(axis=1)]):
        return MissingMultipliers("vanishing gradient", level.tolist())
    return MissingMultipliers("dependent gradients", rows.tolist()) if _dependent(every) else None


def _dependent(normals: Array) -> bool:
    return len(normals) > 0 and nearest_point(normals, -norm(normals)) is None
