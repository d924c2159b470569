"""A typed formula that holds t, the round. Its Cₜ, μ and β are found, and not set."""

from dataclasses import dataclass
from functools import lru_cache, partial
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.constants import Constant, Constants, Origin
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.parameters import component
from pltool._engine.domains import Domain
from pltool._engine.formula import Program
from pltool._engine.formula.scope import ROUND
from pltool._engine.numerics.estimate import estimate_smoothness
from pltool._engine.numerics.pl_ratio import estimate_pl
from pltool._engine.numerics.search import samples
from pltool._engine.objectives.typed import TypedObjective
from pltool._engine.tracking.drifts.proving import RoundProver
from pltool._engine.tracking.drifts.sequence import FunctionSequence, Rounds

# A search can fall a little short of a supremum.
_ROOM = 1.05
_LOOSEST = 2.0
"""A proved bound that is looser than this would cost more steps than its certainty is worth."""
_ROUNDS_SAMPLED = 5


@component
class TypedDrift:
    title: ClassVar[str] = "The formula's own, with t"
    kind: Literal["typed"] = "typed"


@dataclass(frozen=True)
class TypedSequence(FunctionSequence):
    """Rounds count from 0 here, and the formula's t from 1."""

    steps_to_minimum: ClassVar[int] = 150
    """Its searches have no good guess to start from."""
    objective: TypedObjective
    domain: Domain
    dimension: int
    rounds: int

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Of the variables, and then the round."""
        return *self.objective.names(self.dimension), ROUND

    @cached_property
    def _program(self) -> Program:
        return Program([self.objective.expression], self.names)

    def _with_round(self, points: Array, t: Rounds) -> Array:
        joined = np.empty((*np.broadcast(points[..., 0], t).shape, len(self.names)))
        joined[..., :-1], joined[..., -1] = points, t + 1
        return joined

    def value(self, points: Array, t: Rounds) -> Array:
        return self._program.values(self._with_round(points, t))[..., 0]

    def gradient(self, points: Array, t: Rounds) -> Array:
        return self._program.values_and_jacobian(self._with_round(points, t))[1][..., 0, :-1]

    @cached_property
    def guesses(self) -> Array:
        middle = np.mean(self.domain.require_bounds(self.dimension), axis=0)
        return np.tile(self.domain.project(middle), (self.rounds, 1))

    @cached_property
    def _prover(self) -> RoundProver:
        return RoundProver(self.objective.expression, self.names, self.domain, self.rounds)

    @cached_property
    def drift_bounds(self) -> tuple[Array, Origin]:
        """Each round's C_t."""
        seen = np.nan_to_num(self.changes, posinf=np.inf)
        proved = self._prover.changes(seen)
        if np.all(np.isfinite(proved)) and proved.sum() <= _LOOSEST * seen.sum() + 1e-9:
            return proved, "proved"
        return _ROOM * seen, "estimated"

    @cached_property
    def constants(self) -> Constants:
        """μ and β for every round at once. A proved μ is the strong convexity."""
        steepest, flattest = self._prover.curvatures
        spread = np.linspace(0, self.rounds - 1, _ROUNDS_SAMPLED).astype(int)
        rounds = sorted({*spread.tolist(), steepest.round, flattest.round})
        copies = [(partial(self.value, t=t), self.gradient_of(t)) for t in rounds]
        points = samples(self.domain, self.domain.require_bounds(self.dimension), 41)
        faults: tuple[str, ...] = ()
        if steepest.bound <= _LOOSEST * steepest.seen + 1e-9:
            beta = Constant(steepest.bound, "proved")
        else:
            found = [estimate_smoothness(*copy, self.domain, points, []) for copy in copies]
            beta = Constant(max(steepest.seen, *(value for value, _ in found)), "estimated")
            if fault := next((reason for _, reason in found if reason), ""):
                beta = Constant(max(value for value, _ in found), "estimated")
                faults = (f"The smoothness assumption fails: {fault}, so no β is large enough.",)
        # An affine function is β-smooth for every β, and a step needs one above 0.
        beta = beta if beta.value > 1e-9 else Constant(1.0, beta.origin)
        if -flattest.bound > 1e-9 * beta.value:
            return Constants(Constant(min(-flattest.bound, beta.value), "proved"), beta, faults)
        mu = min(estimate_pl(*copy, self.domain, points, beta.value, []) for copy in copies)
        return Constants(Constant(mu, "estimated"), beta, faults)


@lru_cache(maxsize=16)
def typed_sequence(
    objective: TypedObjective, domain: Domain, dimension: int, rounds: int
) -> TypedSequence:
    """Kept, so that a change of ε or of the start does not repeat its proofs."""
    return TypedSequence(objective, domain, dimension, rounds)
