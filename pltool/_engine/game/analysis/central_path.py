"""What a game under a barrier shows: whether it had an inside to work in, and its gap."""

from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.core.lazy import cached_property
from pltool._engine.game.analysis.quantities import Analysis
from pltool._engine.game.interior import Interior
from pltool._engine.proof.interior import is_convex_problem, prove_room
from pltool._engine.solution.proved import model_of


@dataclass(frozen=True)
class CentralPath:
    analysis: Analysis
    barriers: Array
    """1/t in each round."""

    @classmethod
    def of(cls, analysis: Analysis) -> "CentralPath | None":
        barriers = analysis.history.barriers
        return None if barriers is None else cls(analysis, barriers)

    @cached_property
    def interior(self) -> Interior:
        return Interior(self.analysis.problem)

    @property
    def proved_empty(self) -> bool:
        """Whether it is proved that no point is strictly feasible."""
        model = model_of(self.analysis.problem)
        if model is None:
            return False
        # The prover reads x ≤ 1 and x ≥ 1 as an equality, and the barrier does not.
        typed = len(self.interior.values(self.analysis.problem.start)[self.interior.equal])
        if len(model.equalities) > typed or prove_room(model, model.inequalities).exists is False:
            return True
        # With such a point, a convex problem would have multipliers.
        return self.convex and self.analysis.references.missing_multipliers is not None

    @property
    def centred(self) -> Integers:
        """The rounds in which θ is on the path."""
        return np.flatnonzero(np.isfinite(self.analysis.history.gap_bounds))

    @property
    def convex(self) -> bool:
        """Whether the problem is proved to be."""
        problem = self.analysis.problem
        if model := model_of(problem):
            return is_convex_problem(model)
        return problem.curvature.origin == "proved" and problem.curvature.convexity.min() >= 0

    @property
    def gaps(self) -> Array:
        """g_0(θ_t) − p*."""
        optimum = self.analysis.reference.point
        return self.analysis.history.values[:, 0] - (optimum.objective if optimum else np.nan)

    @property
    def gap_bounds(self) -> Array:
        """m/t, in the rounds in which θ is on the path."""
        on_path = np.isfinite(self.analysis.history.gap_bounds)
        return np.where(on_path, self.interior.inequalities * self.barriers, np.nan)
