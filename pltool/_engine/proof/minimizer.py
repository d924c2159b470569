"""Branch and bound for a minimum: its best point so far, and the bounds that cut the rest away."""

from collections import deque
from functools import lru_cache
from itertools import islice

import numpy as np

from pltool._engine.core.arrays import Array, Vector
from pltool._engine.core.lazy import cached_property
from pltool._engine.proof.bounding import LowerBounds
from pltool._engine.proof.branching import Bounded, Bounder, Pass, branch_and_bound
from pltool._engine.proof.dual_bound import lagrangian
from pltool._engine.proof.feasibility import Verifier, Witness
from pltool._engine.proof.interval import Interval
from pltool._engine.proof.matrices import exact_fractions
from pltool._engine.proof.model import Model
from pltool._engine.proof.periods import one_period
from pltool._engine.proof.tails import box_outside_which
from pltool._engine.proof.terms import number
from pltool._engine.solution.sqp import sqp_iterates

_AIM = 2e-7
_BUDGET = 12_000_000
"""Of boxes times the steps that each costs: about two seconds' worth."""
_MOST_LOCAL_SEARCHES = 14
_BOXES_SHOWN = 4000


class Minimizer(Bounder):
    """Keeps the best point that is proved feasible, and cuts away what cannot beat it."""

    def __init__(self, model: Model, share: float = 1.0) -> None:
        self.model, self._share = model, share
        self.best: Witness | None = None
        self.multipliers: Array = np.zeros(len(model.constraints))
        self.ends: list[tuple[Array, Array]] = []
        """Where local searches ended, with their multipliers."""
        self._verifier, self.bounds = Verifier(model), LowerBounds(model)
        self._batches, self._size = 0, 1.0
        self.budget = int(share * np.clip(_BUDGET // self.bounds.cost, 4000, 120_000))

    @property
    def ceiling(self) -> float:
        return self.best.ceiling if self.best else np.inf

    def goal(self, examined: int = 0) -> float:
        if self.best is None:
            return np.inf
        return self.ceiling - _AIM * self._share * max(abs(self.ceiling), self._size)

    def search_from(self, start: Array) -> None:
        last = deque(islice(sqp_iterates(self.model.problem, start), 60), maxlen=1)
        point, multipliers = start, self.multipliers
        if last and np.abs(last[0].point).max() < 1e15:
            point, multipliers = last[0].point, self.model.signed(last[0].multipliers)
            self.ends.append((point, multipliers))
            if last[0].values[0] >= self.goal():
                return
        if self.offer(self._verifier.witness(point) or self._verifier.witness(start)):
            self.multipliers = multipliers

    def offer(self, found: Witness | None) -> bool:
        if (
            found is None
            or not -np.inf < found.ceiling < self.ceiling
            or abs(found.point).max() > 1e15
        ):
            return False
        # An objective in tiny units is held to its own scale, and not to that of 1.
        self.best, self._size = found, min(1, float(self.model.problem.slopes_near(found.point)[0]))
        return True

    def bound(self, boxes: Interval) -> Bounded:
        found, values = self.bounds(boxes, self.goal(), self.multipliers)
        self._batches += 1
        hopeful = found.lower < self.goal()
        general = len(self.model.general)
        better = np.all(values[:, 1 : 1 + general] <= 0, axis=1) & (values[:, 0] < self.goal())
        if len(self.ends) < _MOST_LOCAL_SEARCHES and hopeful.any():
            if not self.model.equalities and (better & hopeful).any():
                self.search_from(
                    found.boxes.middle[np.where(better & hopeful, values[:, 0], np.inf).argmin()]
                )
            elif self._batches in (2, 4, 7, 11, 16, 24, 40, 64):
                self.search_from(found.boxes.middle[found.lower.argmin()])
        elif not self.model.equalities and better.any():
            point = found.boxes.middle[np.where(better, values[:, 0], np.inf).argmin()]
            self.offer(self._verifier.witness(point))
        return found

    def confined(self, box: Interval) -> Interval:
        """A bounded part of the box that holds a point as good as any, if one can be proved."""
        model, box = self.model, one_period(self.model.terms, box)
        if np.isfinite(box.width).all():
            return box
        terms = list(model.one_sided)
        if self.best:
            loss = lagrangian(model, exact_fractions(self.multipliers))
            terms = [each - number(self.ceiling) for each in (model.objective, loss)] + terms
        return (terms and box_outside_which(list(dict.fromkeys(terms)), box)) or box

    @cached_property
    def starts(self) -> Array:
        """The best of a few hundred points, and some that are less good."""
        box = self.model.tightened() or self.model.box
        window = box.where(np.isfinite(box.width), box & Interval(box.middle - 4, box.middle + 4))
        points = window.low + np.random.default_rng(0).uniform(size=(300, len(box))) * window.width
        values = np.nan_to_num(self.model.problem.functions.values(points), nan=np.inf)
        violations = values[:, 1:].max(axis=1, initial=0)
        order = np.lexsort([values[:, 0], violations, ~np.isfinite(values).all(axis=1)])
        return points[order[[0, 1, 20, 60]]]


@lru_cache(maxsize=32)
def passes_on(model: Model, lower: Vector, upper: Vector) -> list[Pass]:
    """A search of one box, a few cuts at a time, for showing."""
    with np.errstate(all="ignore"):
        root = (model.box & Interval.between(lower, upper))[None]
        if np.any(root.low > root.high):
            return []
        first = Pass(root, root[:0], -np.inf, np.inf)
        return [first, *branch_and_bound(Minimizer(model), root, _BOXES_SHOWN, show=True).passes]
