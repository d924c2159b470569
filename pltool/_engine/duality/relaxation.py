"""The Lagrangian relaxation: which constraints get a multiplier, and which stay in the domain."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.lazy import cached_property
from pltool._engine.domains import Box, Domain, WholeSpace
from pltool._engine.domains.limits import Limits
from pltool._engine.duality.links import Link
from pltool._engine.formula import is_smooth
from pltool._engine.problems import Problem
from pltool._engine.proof.algebra import degree
from pltool._engine.proof.convexity import defined_on_a_convex_set, is_convex
from pltool._engine.proof.domains import walls
from pltool._engine.proof.interval import Flags
from pltool._engine.proof.model import Model
from pltool._engine.proof.reading import exact, read
from pltool._engine.proof.terms import Term, total
from pltool._engine.solution.proved import model_of


@dataclass(frozen=True)
class Relaxation:
    problem: Problem
    links: list[Link]
    keeps_signs: bool = False
    """Whether constraints such as x ≥ 0 stay in the domain, with no multiplier in L."""

    @cached_property
    def model(self) -> Model | None:
        """The whole problem for the prover, if it is typed."""
        return model_of(self.problem)

    @cached_property
    def terms(self) -> list[Term]:
        """g_0, …, g_m, if they are typed."""
        formulas = self.problem.functions.formulas()
        return [read(each, formulas.names)[0] for each in formulas.expressions] if formulas else []

    @cached_property
    def signs(self) -> list[Link]:
        """The constraints that can be kept, which leave some other to be priced."""
        if self.model is None or not isinstance(self.problem.domain, Box | WholeSpace):
            return []
        rows = self.terms
        found = [
            link
            for link in self.links
            if not link.equality and "variable" in (rows[link.row].kind, (-rows[link.row]).kind)
        ]
        return found if len(found) < len(self.links) else []

    @cached_property
    def priced(self) -> list[Link]:
        return [link for link in self.links if not (self.keeps_signs and link in self.signs)]

    @cached_property
    def rows(self) -> list[int]:
        """Of the functions in L, among the problem's."""
        return [0, *(link.row for link in self.priced)]

    @cached_property
    def free(self) -> Flags:
        """Which multipliers may be negative."""
        return np.array([link.equality for link in self.priced], dtype=bool)

    @cached_property
    def unpriced(self) -> Model | None:
        """The objective on the set over which L is minimized."""
        if self.model is None:
            return None
        model, rows = self.model, self.terms
        kept = [rows[link.row] for link in self.links if link not in self.priced]
        sides = [*kept, *walls(self.problem.domain, model.dimension)]
        return replace(model, inequalities=tuple(dict.fromkeys(sides)), equalities=())

    @cached_property
    def domain(self) -> Domain:
        """That set, for searches, with the bounds that roots and logarithms imply."""
        if self.unpriced is None or not isinstance(self.problem.domain, Box | WholeSpace):
            return self.problem.domain
        box = self.unpriced.box
        return Limits(box.low, np.maximum(box.low, box.high))

    @cached_property
    def convex(self) -> bool | None:
        """Whether the problem is convex on that set. None if that is undecided."""
        if self.unpriced is None:
            curvature = self.problem.curvature
            proved = curvature.origin == "proved" and curvature.convexity.min() >= 0
            return True if proved else None
        box = self.unpriced.box
        if np.any(box.low > box.high):
            return None
        doubtful = [row for row in self.terms if not is_convex(row, box)]
        has_interior = len(self.domain.equalities(box.middle)) == 0
        if has_interior and any(degree(row) == 2 for row in doubtful):
            return False
        return True if not doubtful and defined_on_a_convex_set(self.unpriced, box) else None

    @cached_property
    def smooth(self) -> bool:
        """Whether the formulas are known to have gradients everywhere."""
        return self.model is not None and not self.model.guards and not self.has_kink

    @property
    def has_kink(self) -> bool:
        formulas = self.problem.functions.formulas()
        return formulas is not None and not all(map(is_smooth, formulas.expressions))

    @property
    def has_quotient(self) -> bool:
        return bool(self.model and any(each.must_be == "nonzero" for each in self.model.guards))

    def values(self, points: Array) -> Array:
        """Of the objective and the priced constraints."""
        return self.problem.functions.values(points)[..., self.rows]

    def jacobian(self, points: Array) -> Array:
        return self.problem.functions.linearized(points)[1][..., self.rows, :]

    def lagrangian(self, weights: Sequence[float]) -> Model | None:
        """The weighted sum of the objective and the priced constraints, for the prover."""
        if self.unpriced is None:
            return None
        terms = [self.terms[row] for row in self.rows]
        return self.unpriced.minimizing(total(zip(terms, map(exact, weights), strict=True)))
