"""The problem's own optimum, with the multipliers that make it a KKT point."""

from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.duality.relaxation import Relaxation
from pltool._engine.numerics.polyhedron import nearest_point
from pltool._engine.problems import Problem
from pltool._engine.proof.algebra import degree
from pltool._engine.proof.interior import prove_room
from pltool._engine.proof.interval import Flags
from pltool._engine.proof.optimum import Proof
from pltool._engine.solution.proved import proof_of
from pltool._engine.solution.reference import find_reference

_ACTIVE, _STATIONARY = 1e-7, 1e-5
_LARGEST_MULTIPLIER, _FAR, _RUN_OFF = 1e5, 1e6, 1e9


@dataclass(frozen=True)
class Primal:
    value: float
    """p*: ∞ if no point is feasible, and −∞ if the objective has no floor."""
    point: Array | None
    proved: bool
    proof: Proof | None

    @property
    def optimum(self) -> Array | None:
        """The point, unless it may be only a step on the way to a value that none attains."""
        approached = self.proved and self.proof and not self.proof.attained
        return None if approached else self.point


def solve_primal(relaxation: Relaxation) -> Primal:
    problem = relaxation.problem
    proof = proof_of(problem)
    if proof and proof.result in ("infeasible", "unbounded"):
        return Primal(proof.lower, None, True, proof)
    hints = np.array([proof.witness.point if proof and proof.witness else problem.start])
    if proof and proof.result == "optimal":
        return Primal(float(problem.functions.values(hints[0])[0]), hints[0], True, proof)
    reference = find_reference(problem, hints, hints, proof)
    if reference.unbounded_below:
        return Primal(-np.inf, None, False, proof)
    if reference.point is None and proof and proof.witness:
        # The local searches all failed, but the prover knows a feasible point.
        if proof.upper < -_FAR and np.abs(hints).max() > _RUN_OFF:
            return Primal(-np.inf, None, False, proof)
        return Primal(proof.upper, hints[0], False, proof)
    if reference.point is None:
        return Primal(np.inf, None, False, proof)
    point = _nearer_the_start(problem, reference.point.points[0])
    return Primal(reference.point.objective, point, False, proof)


def _nearer_the_start(problem: Problem, point: Array) -> Array:
    """A search may drift far along a line of optima, and the picture is framed round its end."""
    allowed = problem.functions.values(point)
    allowed[1:] = np.maximum(allowed[1:], 1e-14)
    for trial in np.eye(len(point), dtype=bool):
        moved = np.where(trial, problem.start, point)
        if problem.domain.contains(moved) and np.all(problem.functions.values(moved) <= allowed):
            point = moved
    return point


@dataclass(frozen=True)
class KktPoint:
    """Each array has an entry for each link, priced or not."""

    point: Array
    values: Array
    active: Flags
    gradient: Array
    """Of the objective."""
    normals: Array
    multipliers: Array
    """Those that come nearest to making the point stationary."""
    residual: float
    stationary: bool
    domain_binds: bool
    prices: Array
    """How fast p* changes as each right side rises. NaN where it has no finite rate."""
    unique: bool


def kkt_point(relaxation: Relaxation, point: Array) -> KktPoint:
    problem, links = relaxation.problem, relaxation.links
    values, jacobian = problem.functions.linearized(point)
    slopes = problem.slopes_near(point)
    active = values >= -_ACTIVE * slopes * (1 + norm(point))
    rows = np.flatnonzero(active[1:]) + 1
    levels, sides = problem.domain.linearized(point)
    sides = sides[levels >= -_ACTIVE * norm(sides) * (1 + norm(point))]
    # In these units a multiplier of 1 pulls as hard as the objective typically does.
    scaled = np.nan_to_num(jacobian / slopes[:, None]).clip(-1e100, 1e100)
    normals = np.vstack([scaled[rows], sides / norm(sides)[:, None]])
    found = nearest_point(normals, normals @ scaled[0])
    pulls = found[1] if found else np.zeros(len(normals))
    if pulls.max(initial=0) > _LARGEST_MULTIPLIER:  # only rounding keeps such normals apart
        pulls = 0 * pulls
    residual = float(norm(scaled[0] + pulls @ normals))
    stationary = residual <= _STATIONARY and bool(np.isfinite(jacobian[[0, *rows]]).all())

    # From the pulls of the active rows to the multiplier of each link.
    signed = np.zeros((len(links), len(normals)))
    for index, link in enumerate(links):
        signed[index, : len(rows)] = link.signs_among(rows) * (slopes[0] / slopes[link.row])
    pulls = np.where(pulls > 1e-12, pulls, 0)
    multipliers, own = signed @ pulls, [link.row for link in links]
    relaxes = np.array([link.relaxes for link in links])
    ranges = np.array([_range(normals, pulls, each) for each in signed]).reshape(-1, 2)
    # Where several multipliers serve, a rise of the right side meets the least favourable.
    prices = np.where(relaxes > 0, -ranges[:, 0], ranges[:, 1]) + 0.0
    return KktPoint(
        point,
        values[own],
        active[own],
        jacobian[0],
        jacobian[own],
        multipliers,
        residual * float(slopes[0]),
        stationary,
        bool(pulls[len(rows) :].max(initial=0) > _STATIONARY),
        np.where(stationary & np.isfinite(prices), prices, np.nan),
        bool(np.all(ranges[:, 0] == ranges[:, 1])),
    )


def _range(normals: Array, pulls: Array, measure: Array) -> list[float]:
    """The least and the most of measure·p, over all p ≥ 0 that pull as `pulls` do."""
    here = float(measure @ pulls)
    if not measure.any():
        return [here, here]
    _, sizes, axes = np.linalg.svd(normals.T)
    idle = axes[np.count_nonzero(sizes > 1e-7) :].T
    direction = measure @ idle / norm(measure)
    if norm(direction) < 1e-7:
        return [here, here]
    ends = []
    for side in (-1, 1):
        # The point of a polyhedron that is nearest to a far one is its extreme in that direction.
        far = side * _FAR * direction / norm(direction)
        found = nearest_point(-idle, pulls + idle @ far + 1e-9)
        move = float(direction @ (far + found[0])) if found else 0.0
        endless = abs(move) > 1e-2 * _FAR * norm(direction)
        end = here + round(move, 7) * float(norm(measure))
        ends.append(side * np.inf if endless else end * bool(abs(end) > 1e-6 * norm(measure)))
    return ends


@dataclass(frozen=True)
class Slater:
    """Whether a feasible point meets every inequality that is not affine with room to spare."""

    holds: bool | None
    point: Array | None = None
    affine: bool = False
    """Whether no constraint needs any room."""


def slater_condition(relaxation: Relaxation, primal: Primal) -> Slater:
    if primal.value == np.inf:
        return Slater(False if primal.proved else None)
    if (model := relaxation.model) is None:
        points = relaxation.problem.samples
        worst = relaxation.problem.functions.values(points)[:, 1:].max(axis=1, initial=-1)
        return Slater(True, points[worst.argmin()]) if worst.min() < -1e-9 else Slater(None)
    # The point must also be inside the set on which the formulas exist.
    edges = [-guard.term for guard in model.guards if guard.must_be != "nonzero"]
    curved = [*(row for row in model.inequalities if degree(row) > 1), *edges]
    if not curved:
        feasible = bool(primal.proof and primal.proof.witness)
        return Slater(feasible or None, affine=all(degree(row) <= 1 for row in model.equalities))
    return Slater(*prove_room(model, curved))
