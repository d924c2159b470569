"""Whether some point attains an optimum, which 1/x on x ≥ 1 only approaches.

By Weierstrass's theorem one does if all the points as good as the best known lie in finitely many
bounded boxes, on which the formulas are continuous.
"""

import numpy as np

from pltool._engine.proof.algebra import at, degree, gradient, subterms
from pltool._engine.proof.branching import Bounded, Bounder, branch_and_bound
from pltool._engine.proof.convexity import defined_on_a_convex_set, has_tangent, hessian_floor
from pltool._engine.proof.dual_bound import lagrangian
from pltool._engine.proof.enclosure import Enclosure, enclose
from pltool._engine.proof.interval import Flags, Interval
from pltool._engine.proof.matrices import exact_fractions, is_semidefinite, least_eigenvalue
from pltool._engine.proof.minimizer import Minimizer
from pltool._engine.proof.model import holds
from pltool._engine.proof.terms import ZERO

_BUDGET = 3000


class _Cover(Bounder):
    """Closes a box that holds nothing as good as the best point, or is compact and has no jump."""

    def __init__(self, minimizer: Minimizer) -> None:
        self._minimizer, model = minimizer, minimizer.model
        self.level = float(np.nextafter(minimizer.ceiling, np.inf))
        # Where a root is defined is a closed set, so only the other guards can leave a limit out.
        self._open = [guard for guard in model.guards if guard.must_be != "nonnegative"]
        jumps = [each.parts[0] for each in subterms(*model.terms) if each.kind in ("step", "sign")]
        self._edges = Enclosure([*(guard.term for guard in self._open), *jumps])

    def is_compact(self, boxes: Interval) -> Flags:
        """Whether each is bounded, with no jump and no open edge in it."""
        edges = self._edges(boxes)
        compact = np.asarray(np.isfinite(boxes.width).all(axis=-1))
        for index, guard in enumerate(self._open):
            compact &= holds(guard, edges[..., index])
        return compact & ~edges[..., len(self._open) :].holds_zero.any(axis=-1)

    def bound(self, boxes: Interval) -> Bounded:
        found, _ = self._minimizer.bounds(boxes, self.level, self._minimizer.multipliers)
        return Bounded(found.boxes, np.where(self.is_compact(found.boxes), np.inf, found.lower))

    def goal(self, examined: int) -> float:
        return self.level


def is_attained(minimizer: Minimizer) -> bool:
    """For a problem that has a feasible point and a lower bound. False if that is not proved."""
    model = minimizer.model
    linear = all(degree(row) <= 1 for row in model.constraints)
    if linear and degree(model.objective) <= 2 and not model.guards:
        return True  # the theorem of Frank and Wolfe
    cover = _Cover(minimizer)
    box = model.tightened(cover.level) or model.box
    if cover.is_compact(box) or cover.is_compact(_round_the_best(minimizer, box)):
        return True
    if _is_plainly_least(minimizer):
        return True
    return branch_and_bound(cover, minimizer.confined(box)[None], _BUDGET).finished


def _round_the_best(minimizer: Minimizer, box: Interval) -> Interval:
    """A Lagrangian with curvature m > 0 passes the best value within 2‖∇L‖/m + √(2·gap/m)."""
    model, best = minimizer.model, minimizer.best
    assert best is not None
    here, point = Interval.point(best.point), exact_fractions(best.point)
    hull = box | here
    loss = lagrangian(model, exact_fractions(minimizer.multipliers))
    floor = hessian_floor(loss, hull)
    if floor is None or (convexity := least_eigenvalue(floor)) <= 0:
        return box
    if not (
        model.is_defined(here) and defined_on_a_convex_set(model, hull) and has_tangent(loss, point)
    ):
        return box
    found = Enclosure([loss, *gradient(loss, model.dimension)])(here)
    gap = max(best.ceiling - found.low[0], 0)
    radius = 1.01 * (2 * found[1:].largest.sum() / convexity + np.sqrt(2 * gap / convexity))
    return box & (here + Interval.between(-radius, radius))


def _is_plainly_least(minimizer: Minimizer) -> bool:
    """Whether nothing is below the best point, exactly. The minimizers may go on for ever."""
    model, point = minimizer.model, minimizer.best and minimizer.best.exact
    if not point:
        return False
    objective = model.objective
    if enclose(objective - at(objective, point), model.box).low >= 0:
        return True
    if model.guards or any(at(each, point) is not ZERO for each in gradient(objective, len(point))):
        return False
    floor = hessian_floor(objective, model.box)
    return floor is not None and is_semidefinite(floor) and has_tangent(objective, point)
