"""Proved bounds on a formula in θ and t, by interval branch and bound on all the rounds at once.

Each box holds one whole t, since the function is never met between rounds.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.core.interruption import checkpoint
from pltool._engine.core.lazy import cached_property
from pltool._engine.domains import Domain
from pltool._engine.formula import Expression, is_smooth
from pltool._engine.formula.scope import with_values
from pltool._engine.proof.algebra import gradient, substituted
from pltool._engine.proof.curvature import Hessian, least_eigenvalues
from pltool._engine.proof.domains import walls
from pltool._engine.proof.enclosure import Enclosure
from pltool._engine.proof.interval import Interval
from pltool._engine.proof.model import Model
from pltool._engine.proof.reading import Guard, read
from pltool._engine.proof.terms import Term, variable

_BUDGET = 5_000_000
"""Of boxes times the steps that each costs, so that every machine reaches the same verdict."""
_MOST_PASSES = 60
_MARGIN = 0.03
_HALF = Interval.point(0.5)


class Greatest(NamedTuple):
    """`bound` holds everywhere and in every round. `seen` is met in `round`, counted from 0."""

    bound: float = np.inf
    seen: float = 0.0
    round: int = 0


@dataclass(frozen=True)
class RoundProver:
    expression: Expression
    names: tuple[str, ...]
    """The last is the round's."""
    domain: Domain
    rounds: int

    @property
    def _dimension(self) -> int:
        return len(self.names) - 1

    @cached_property
    def _model(self) -> Model:
        term, guards = read(self.expression, self.names)
        rows = tuple(walls(self.domain, self._dimension))
        return Model(len(self.names), term, rows, (), tuple(guards))

    @cached_property
    def _is_smooth(self) -> bool:
        return is_smooth(with_values(self.expression, {self.names[-1]: 1.0}))

    def changes(self, seen: Array) -> Array:
        """Bounds on sup |f_t − f_{t−1}|, of which `seen` was found by search. They may be ∞."""
        model, dimension = self._model, self._dimension
        earlier = {dimension: variable(dimension) - 1}
        change = model.objective - substituted(model.objective, earlier)
        guards = (Guard(substituted(each.term, earlier), each.must_be) for each in model.guards)
        both = Model(model.dimension, change, model.inequalities, (), (*model.guards, *guards))
        size = _Size(change, dimension, self._is_smooth)
        bounds, _ = self._greatest(both, size, size.cost, np.arange(1, self.rounds), seen[1:])
        return np.r_[0.0, bounds]

    @cached_property
    def curvatures(self) -> tuple[Greatest, Greatest]:
        """Of the Hessian's eigenvalues in θ: their size, and their negative."""
        if not self._is_smooth:
            return Greatest(), Greatest()
        hessian = Hessian(self._model.objective, self._dimension)
        moves = any(self._dimension in each.variables for row in hessian.terms for each in row)
        rounds = np.arange(self.rounds if moves or self._model.guards else 1)

        def size(boxes: Interval) -> Array:
            matrices = hessian(boxes)
            return -np.minimum(least_eigenvalues(matrices), least_eigenvalues(-matrices))

        def negative(boxes: Interval) -> Array:
            return -least_eigenvalues(hessian(boxes))

        def greatest(upper: Callable[[Interval], Array], enough: float) -> Greatest:
            cost = 2 * hessian.cost + 20 * self._dimension
            bounds, seen = self._greatest(self._model, upper, cost, rounds, None, enough)
            most = float(seen.max())
            return Greatest(
                float(bounds.max()), most if most > -np.inf else 0.0, int(seen.argmax())
            )

        # One point with no upward curvature settles strong convexity.
        return greatest(size, np.inf), greatest(negative, 0.0)

    def _greatest(
        self,
        model: Model,
        upper: Callable[[Interval], Array],
        cost: int,
        rounds: Integers,
        each_seen: Array | None,
        enough: float = np.inf,
    ) -> tuple[Array, Array]:
        """For each round, a bound on what `upper` bounds, and the most that was seen of it.

        Without `each_seen`, only the bound of all rounds together needs to be close.
        """
        seen = np.full(len(rounds), -np.inf) if each_seen is None else each_seen.copy()
        settled, budget = np.full(len(rounds), -np.inf), _BUDGET // cost
        region = model.minimizing_nothing
        with np.errstate(all="ignore"):
            bare = Model(model.dimension, region.objective, model.inequalities)
            root = bare.tightened() or bare.box
            low, high = np.tile(root.low, (len(rounds), 1)), np.tile(root.high, (len(rounds), 1))
            low[:, -1] = high[:, -1] = rounds + 1
            boxes, owners = Interval(low, high), np.arange(len(rounds))
            above = np.full(len(rounds), np.inf)
            for _ in range(_MOST_PASSES):
                if not 0 < len(boxes) <= budget or seen.max() >= enough:
                    break
                checkpoint()
                budget -= len(boxes)
                middles, inside = Interval.point(boxes.middle), np.ones(len(boxes), dtype=bool)
                found = np.where(model.is_defined(boxes), upper(boxes), np.inf)
                if bare.general:
                    found[bare.contracted(boxes)[1]] = -np.inf
                    inside = ~bare.contracted(middles)[1]
                above = np.fmin(above, found)
                at_middles = upper(middles)
                inside &= np.isfinite(at_middles)
                np.maximum.at(seen, owners[inside], at_middles[inside])
                goal = seen.max() if each_seen is None else seen[owners]
                closed = above <= np.nan_to_num(goal + _MARGIN * np.abs(goal) + 1e-12, nan=-np.inf)
                np.maximum.at(settled, owners[closed], above[closed])
                boxes = _halved(boxes[~closed])
                owners, above = np.tile(owners[~closed], 2), np.tile(above[~closed], 2)
            np.maximum.at(settled, owners, above)
        return settled, seen


class _Size:
    """Bounds a term's size on boxes by Taylor's theorem, in which most of f_t − f_{t−1} cancels."""

    def __init__(self, term: Term, dimension: int, smooth: bool) -> None:
        self._dimension = dimension
        self._values = Enclosure([term, *(gradient(term, dimension) if smooth else ())])
        self._hessian = Hessian(term, dimension) if smooth else None
        self.cost = 2 * len(self._values) + (self._hessian.cost if self._hessian else 0)

    def __call__(self, boxes: Interval) -> Array:
        whole = self._values(boxes)[..., 0].largest
        if self._hessian is None or not boxes.width.any():
            return whole
        middle = Interval.point(boxes.middle)
        there, steps = self._values(middle), (boxes - middle)[..., : self._dimension]
        slopes = there[..., 1:] + (self._hessian(boxes) * steps[..., None, :]).sum() * _HALF
        return np.fmin(whole, (there[..., 0] + (slopes * steps).sum()).largest)


def _halved(boxes: Interval) -> Interval:
    """Across their longest sides: all the lower halves, and then the upper ones."""
    rows, axes = np.arange(len(boxes)), boxes.width[:, :-1].argmax(axis=1)
    left, right = boxes.high.copy(), boxes.low.copy()
    left[rows, axes] = right[rows, axes] = boxes.middle[rows, axes]
    return Interval.join([Interval(boxes.low, left), Interval(right, boxes.high)])
