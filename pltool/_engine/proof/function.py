"""All that is proved of one typed function on one domain.

A sum over separate variables is proved one part at a time. It is in a class if every part is.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from pltool._engine.core.lazy import cached_property
from pltool._engine.domains import Domain, WholeSpace
from pltool._engine.formula import Expression
from pltool._engine.proof.classes import Classes, Finding
from pltool._engine.proof.convexity import defined_on_a_convex_set, is_convex
from pltool._engine.proof.enclosure import enclose
from pltool._engine.proof.model import Model, holds
from pltool._engine.proof.optimum import Proof, prove_minimum
from pltool._engine.proof.region import Region


class FunctionProof:
    def __init__(self, expression: Expression, names: tuple[str, ...], domain: Domain) -> None:
        self.expression, self.names, self._domain = expression, names, domain
        self._pl: dict[tuple[Classes, float, bool], Finding] = {}

    @cached_property
    def model(self) -> Model:
        return Model.of([self.expression], self.names, self._domain)

    @cached_property
    def minimum(self) -> Proof:
        return prove_minimum(self.model)

    @cached_property
    def is_defined(self) -> bool:
        """Whether the formula is proved to have a value all over the domain."""
        bare = replace(self.model, guards=())
        with np.errstate(all="ignore"):
            for guard in self.model.guards:
                if not holds(guard, enclose(guard.term, bare.feasible_box)):
                    signs = (1, -1) if guard.must_be == "nonzero" else (1,)
                    if not any(
                        prove_minimum(bare.minimizing(guard.term * sign)).lower > 0
                        for sign in signs
                    ):
                        return False
        return True

    @cached_property
    def _parts(self) -> list[tuple[list[int], Classes]]:
        if self.model.constraints:  # a wall that is not a box's ties the variables together
            whole = Classes(Region(self.model, self._domain, 1))
            return [(list(range(self.model.dimension)), whole)]
        components = self.model.components
        # Equal parts, as in Σ x⁴, are proved once.
        made = {
            part: Classes(Region(part, part.problem.domain, 1 / len(components)))
            for _, part in components
        }
        return [(indices, made[part]) for indices, part in components]

    def _joined(
        self, find: Callable[[Classes], Finding], combine: Callable[[list[float]], float] = min
    ) -> Finding:
        if not self.is_defined:
            return Finding()
        findings = []
        with np.errstate(all="ignore"):
            for indices, part in self._parts:
                findings.append(found := find(part))
                if found.answer is False:
                    return self._placed(found, indices)
        if all(found.answer for found in findings):
            return replace(findings[0], value=combine([found.value for found in findings]))
        return Finding()

    def _placed(self, found: Finding, indices: list[int]) -> Finding:
        """With the other variables at their own minimizers."""
        points = np.empty((len(found.points), self.model.dimension))
        for others, part in self._parts:
            points[:, others] = part.region.centre
        if len(points):
            points[:, indices] = found.points
        return replace(found, points=points)

    @cached_property
    def smooth(self) -> Finding:
        return self._joined(lambda part: part.smooth, max)

    @cached_property
    def convex(self) -> Finding:
        return self._joined(lambda part: part.convex)

    @cached_property
    def is_convex_where_defined(self) -> bool:
        """As −log x is, with the value ∞ elsewhere. False if that is not proved."""
        model = self.model
        with np.errstate(all="ignore"):
            convex_set = bool(model.guards) and defined_on_a_convex_set(model, model.box)
            return convex_set and is_convex(model.objective, model.box)

    @cached_property
    def strongly_convex(self) -> Finding:
        return (
            self._joined(lambda part: part.strongly_convex)
            if self.convex.answer is not False
            else self.convex
        )

    @cached_property
    def least_curvature(self) -> float:
        """A lower bound, which may be −∞."""
        with np.errstate(all="ignore"):
            return (
                min(part.curvature.bound for _, part in self._parts) if self.is_defined else -np.inf
            )

    @property
    def is_separable(self) -> bool:
        return len(self._parts) == self.model.dimension

    def _pl_of(self, part: Classes, beta: float, projected: bool = True) -> Finding:
        if isinstance(self._domain, WholeSpace):
            # With no wall to shorten a step, β only caps μ, so one proof serves many values of it.
            beta = 16.0 ** math.ceil(math.log(min(beta, 1e300), 16))
        if (key := (part, beta, projected)) not in self._pl:
            self._pl[key] = part.pl(beta, projected)
        return self._pl[key]

    def _about_the_minimum(self, find: Callable[[Classes], Finding]) -> Finding:
        if self.is_defined and self.minimum.result == "unbounded":
            return Finding(False, "no minimum")
        return self._joined(find)

    def pl(self, beta: float, projected: bool = True) -> Finding:
        found = self._about_the_minimum(lambda part: self._pl_of(part, beta, projected))
        return replace(found, value=min(found.value, beta))

    def star_convex(self, beta: float) -> Finding:
        return self._about_the_minimum(lambda part: part.star_convex(beta, self._pl_of(part, beta)))


@lru_cache(maxsize=64)
def prove_function(expression: Expression, names: tuple[str, ...], domain: Domain) -> FunctionProof:
    """Kept, so that a change of step or of rounds does not repeat it."""
    return FunctionProof(expression, names, domain)
