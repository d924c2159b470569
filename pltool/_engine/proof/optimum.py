"""The global minimum of a model, as an enclosure, or a proof that it has none."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Literal

import numpy as np

from pltool._engine.proof.branching import branch_and_bound
from pltool._engine.proof.dual_bound import candidates, dual_bound, lagrangian
from pltool._engine.proof.feasibility import Witness, exact_witness
from pltool._engine.proof.interval import Interval
from pltool._engine.proof.minimizer import Minimizer
from pltool._engine.proof.model import Model
from pltool._engine.proof.tails import box_outside_which
from pltool._engine.proof.terms import number, variable
from pltool._engine.proof.unbounded import Path, endless_descent

Result = Literal["optimal", "infeasible", "unbounded", "unknown"]
Method = Literal["boxes", "convexity", "path"]

AGREEMENT = 1e-6
"""Bounds that are this close, as a share of the value or of 1, prove a point optimal."""


@dataclass(frozen=True)
class Proof:
    result: Result
    lower: float
    """Never above the true optimum."""
    witness: Witness | None = None
    method: Method = "boxes"
    boxes: int = 0
    bounded: bool = True
    """Whether the search was narrowed to a bounded box."""
    path: Path | None = None

    @property
    def upper(self) -> float:
        return self.witness.ceiling if self.witness else np.inf


def agree(lower: float, upper: float) -> bool:
    return upper < np.inf and upper - lower <= AGREEMENT * max(1, abs(upper))


def _by_convexity(minimizer: Minimizer, box: Interval) -> float:
    model, lower = minimizer.model, -np.inf
    for point, multipliers in minimizer.ends[-1:]:
        for candidate in candidates(model, point, multipliers):
            found = dual_bound(model, box, candidate)
            if found > -np.inf and (minimizer.best is None or found < minimizer.goal()):
                minimizer.offer(exact_witness(model, candidate.point))
            if (lower := max(lower, found)) >= minimizer.goal():
                break
    return lower


def _is_contradictory(minimizer: Minimizer) -> bool:
    """Whether the least largest violation, a problem with one more variable, is proved above 0."""
    model, slack = minimizer.model, variable(minimizer.model.dimension)
    bounds = [row for row in model.inequalities if row not in model.general]
    rows = [*model.constraints, *(-row for row in model.equalities)]
    loosened = (*bounds, *(row - slack for row in rows), -slack - 1)
    relaxed = Minimizer(Model(model.dimension + 1, slack, loosened, (), model.guards))
    relaxed.search_from(np.r_[minimizer.starts[0], 1])
    return _by_convexity(relaxed, relaxed.model.box) > 0


def _confined(minimizer: Minimizer, box: Interval) -> Interval:
    """A bounded part of the box that holds every point worth looking at, if one can be proved."""
    model = minimizer.model
    terms = [*model.constraints, *(-row for row in model.equalities)]
    if minimizer.best:
        multipliers = list(map(Fraction, minimizer.multipliers.tolist()))
        ceiling = number(minimizer.ceiling)
        terms = [model.objective - ceiling, lagrangian(model, multipliers) - ceiling, *terms]
    return (terms and box_outside_which(list(dict.fromkeys(terms)), box)) or box


def _of_component(model: Model, share: float) -> Proof:
    if model.tightened() is None:
        return Proof("infeasible", np.inf)
    minimizer = Minimizer(model, share)
    minimizer.search_from(minimizer.starts[0])
    box = model.tightened(minimizer.ceiling) or model.box
    if (convex := _by_convexity(minimizer, box)) >= minimizer.goal():
        return Proof("optimal", min(convex, minimizer.ceiling), minimizer.best, "convexity")
    for start in minimizer.starts[1:] if model.constraints or model.dimension > 2 else ():
        minimizer.search_from(start)
    if minimizer.best is None and model.constraints and _is_contradictory(minimizer):
        return Proof("infeasible", np.inf, method="convexity")
    goal = minimizer.goal()
    if (below := model.tightened(goal)) is None:
        return Proof("optimal", goal, minimizer.best)
    box = below
    if np.isinf(box.width).any():
        box = _confined(minimizer, box)
    bounded = bool(np.isfinite(box.width).all())
    near = [minimizer.best.point if minimizer.best else minimizer.starts[0], minimizer.starts[0]]
    if (model.guards or not bounded) and (path := endless_descent(model, near)):
        return Proof("unbounded", -np.inf, minimizer.best, "path", path=Path.of(path))
    search = branch_and_bound(minimizer, box[None], minimizer.budget)
    lower = max(min(search.lower, goal, minimizer.goal()), convex)
    result: Result = "optimal" if agree(lower, minimizer.ceiling) else "unknown"
    result = "infeasible" if lower == np.inf else result
    return Proof(result, lower, minimizer.best, "boxes", search.examined, bounded)


@lru_cache(maxsize=256)
def minimum_of_component(model: Model, share: float) -> Proof:
    """`share` is its part of the budget, and of the error that is allowed."""
    with np.errstate(all="ignore"):
        return _of_component(model, share)


def prove_minimum(model: Model) -> Proof:
    groups, parts = zip(*model.components, strict=True)
    with np.errstate(all="ignore"):
        return _joined(list(groups), [minimum_of_component(each, 1 / len(parts)) for each in parts])


def _joined(groups: list[list[int]], proofs: list[Proof]) -> Proof:
    if len(proofs) == 1:
        return proofs[0]
    if infeasible := [proof for proof in proofs if proof.result == "infeasible"]:
        return infeasible[0]
    order = np.argsort(np.concatenate(groups))
    witnesses, witness = [proof.witness for proof in proofs if proof.witness], None
    if len(witnesses) == len(proofs):
        exact = [each for found in witnesses for each in found.exact or ()]
        witness = Witness(
            np.concatenate([each.point for each in witnesses])[order],
            float(Interval.point([each.ceiling for each in witnesses]).sum().high),
            tuple(exact[index] for index in order) if len(exact) == len(order) else None,
        )
    paths = [each.path or (each.witness and Path.still(each.witness.point)) for each in proofs]
    if any(proof.path for proof in proofs) and None not in paths:
        formulas = [formula for path in filter(None, paths) for formula in path.formulas]
        points = np.hstack([path.points for path in filter(None, paths)])[:, order]
        path = Path(tuple(formulas[index] for index in order), points)
        return Proof("unbounded", -np.inf, witness, "path", path=path)
    lower = float(Interval.point([proof.lower for proof in proofs]).sum().low)
    return Proof(
        "optimal" if witness and agree(lower, witness.ceiling) else "unknown",
        lower,
        witness,
        "convexity" if all(proof.method == "convexity" for proof in proofs) else "boxes",
        sum(proof.boxes for proof in proofs),
        all(proof.bounded for proof in proofs),
    )
