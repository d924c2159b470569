"""The global minimum of a model, as an enclosure, or a proof that it has none."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from pltool._engine.core.lazy import cached_property
from pltool._engine.proof.attainment import is_attained
from pltool._engine.proof.branching import branch_and_bound
from pltool._engine.proof.dual_bound import candidates, dual_bound
from pltool._engine.proof.epigraph import epigraph
from pltool._engine.proof.feasibility import Witness, exact_witness
from pltool._engine.proof.interval import Interval
from pltool._engine.proof.lines import across_a_line
from pltool._engine.proof.minimizer import Minimizer
from pltool._engine.proof.model import Model
from pltool._engine.proof.terms import variable
from pltool._engine.proof.unbounded import Path, descent_through, endless_descent

Result = Literal["optimal", "infeasible", "unbounded", "unknown"]
Method = Literal["boxes", "convexity", "path"]

_AGREEMENT = 1e-6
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
    singular: bool = False
    """Whether `infeasible` or `unknown` may be due to places where a formula is undefined."""
    searches: tuple[Minimizer, ...] = ()
    """One for each group of joined variables."""

    @cached_property
    def attained(self) -> bool:
        """Whether some point is proved to attain the optimum, which 1/x only approaches."""
        with np.errstate(all="ignore"):
            known = self.witness is not None and self.lower > -np.inf
            return known and all(map(_is_attained, self.searches))

    @property
    def upper(self) -> float:
        return self.witness.ceiling if self.witness else np.inf


def agree(lower: float, upper: float) -> bool:
    return upper < np.inf and upper - lower <= _AGREEMENT * max(1, abs(upper))


def _is_attained(minimizer: Minimizer) -> bool:
    if is_attained(minimizer):
        return True
    sliced = across_a_line(minimizer.model)
    return sliced is not None and prove_minimum(sliced).attained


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
    loosened = (*bounds, *(row - slack for row in model.one_sided), -slack - 1)
    relaxed = Minimizer(Model(model.dimension + 1, slack, loosened, (), model.guards))
    relaxed.search_from(np.r_[minimizer.starts[0], 1])
    return _by_convexity(relaxed, relaxed.model.box) > 0


def _without_kinks(minimizer: Minimizer) -> float:
    """A lower bound from the smooth problem that has a variable for each kink."""
    size = minimizer.model.dimension
    if (model := epigraph(minimizer.model)) is None:
        return -np.inf
    smooth = Minimizer(model)
    smooth.search_from(smooth.starts[0])
    lower = _by_convexity(smooth, model.tightened(smooth.ceiling) or model.box)
    if best := smooth.best:
        exact = best.exact and best.exact[:size]
        minimizer.offer(Witness(best.point[:size], best.ceiling, exact))
    return lower


def _with_no_search(minimizer: Minimizer) -> float:
    """The best bound that convexity gives, with more local searches while it falls short."""
    model, lower = minimizer.model, -np.inf
    several = bool(model.constraints) or model.dimension > 2
    for index, start in enumerate(minimizer.starts[: None if several else 1]):
        before = minimizer.goal()
        minimizer.search_from(start)
        if index == 0 or minimizer.ceiling < before:
            box = model.tightened(minimizer.ceiling) or model.box
            lower = max(lower, _by_convexity(minimizer, box))
        if index == 0 and lower < minimizer.goal() and model.dimension > 2:
            lower = max(lower, _without_kinks(minimizer))
        if lower >= minimizer.goal():
            break
    return lower


def _of_component(minimizer: Minimizer) -> Proof:
    model = minimizer.model
    if (convex := _with_no_search(minimizer)) >= minimizer.goal():
        return Proof("optimal", min(convex, minimizer.ceiling), minimizer.best, "convexity")
    if minimizer.best is None and model.constraints and _is_contradictory(minimizer):
        return Proof("infeasible", np.inf, method="convexity")
    goal = minimizer.goal()
    if (below := model.tightened(goal)) is None:
        return Proof("optimal", goal, minimizer.best)
    box = minimizer.confined(below) if np.isinf(below.width).any() else below
    bounded = bool(np.isfinite(box.width).all())
    near = [minimizer.best.point if minimizer.best else minimizer.starts[0], minimizer.starts[0]]
    if (model.guards or not bounded) and (path := endless_descent(model, near)):
        return Proof("unbounded", -np.inf, minimizer.best, "path", path=Path.of(path))
    search = branch_and_bound(minimizer, box[None], minimizer.budget)
    lower = max(min(search.lower, goal, minimizer.goal()), convex)
    if (
        lower == -np.inf
        and minimizer.best
        and (path := descent_through(model, minimizer.best.point))
    ):
        return Proof(
            "unbounded", lower, minimizer.best, "path", search.examined, path=Path.of(path)
        )
    result: Result = "optimal" if agree(lower, minimizer.ceiling) else "unknown"
    result = "infeasible" if lower == np.inf else result
    worst = search.worst[:1]
    singular = bool(
        lower == -np.inf and np.isfinite(worst.width).all() and not model.is_defined(worst).all()
    )
    return Proof(
        result, lower, minimizer.best, "boxes", search.examined, bounded, singular=singular
    )


@lru_cache(maxsize=256)
def minimum_of_component(model: Model, share: float) -> Proof:
    """`share` is its part of the budget, and of the error that is allowed."""
    with np.errstate(all="ignore"):
        if model.tightened() is None:
            proof = Proof("infeasible", np.inf)
        else:
            minimizer = Minimizer(model, share)
            proof = replace(_of_component(minimizer), searches=(minimizer,))
    return replace(proof, singular=bool(model.guards)) if proof.result == "infeasible" else proof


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
        singular=any(proof.singular for proof in proofs),
        searches=tuple(search for proof in proofs for search in proof.searches),
    )
