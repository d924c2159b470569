"""What games are compared with. Those on one problem share one search."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pltool._engine.core.lazy import cached_property
from pltool._engine.game.analysis.iterates import Iterates
from pltool._engine.problems import Problem
from pltool._engine.proof.optimum import Proof
from pltool._engine.solution.kkt import domain_binds
from pltool._engine.solution.proved import MissingMultipliers, missing_multipliers, proof_of
from pltool._engine.solution.reference import Reference, find_reference, known_reference
from pltool._engine.solution.second_opinion import slsqp
from pltool._engine.solution.solutions import Solution


@dataclass(frozen=True)
class References:
    problem: Problem
    runs: Sequence[Iterates]

    @cached_property
    def proof(self) -> Proof | None:
        """Of a typed problem."""
        return proof_of(self.problem)

    @property
    def proved(self) -> str:
        """What the proof settles about the game. On a bounded domain a mixture may be feasible."""
        result = self.proof.result if self.proof else "unknown"
        return "unknown" if result == "infeasible" and self.runs and self._can_mix else result

    @property
    def _can_mix(self) -> bool:
        feasible = self.reference.mixture or any(run.solutions.feasible for run in self.runs)
        return self.problem.bounded and bool(feasible)

    @property
    def infeasible(self) -> bool:
        """Proved for a typed problem. For other functions, a search found nothing feasible."""
        if self.proof:
            return self.proved == "infeasible"
        return self.reference.least_violation > 0 and not any(
            run.solutions.feasible for run in self.runs
        )

    @property
    def settled(self) -> bool:
        """Whether the reference is known to be the global optimum."""
        return self.problem.optimum is not None or (
            self.proved == "optimal" and not self.problem.proxied
        )

    @property
    def unattained(self) -> Proof | None:
        """The proof of an optimum that no point is known to attain."""
        return self.proof if self.settled and self.proof and not self.proof.attained else None

    @cached_property
    def missing_multipliers(self) -> MissingMultipliers | None:
        return missing_multipliers(self.problem, self.proof)

    @property
    def best_value(self) -> float:
        """g_0 at the best feasible point known."""
        return self.reference.point.objective if self.runs and self.reference.point else np.inf

    @cached_property
    def reference(self) -> Reference:
        if known := known_reference(self.problem):
            return known
        decided = self.proof is not None and self.proof.result != "unknown"
        if not decided and any(run.ran_away for run in self.runs):
            # A search would only report where it gave up.
            return Reference(None, unbounded_below=True)
        mixtures = [run.solutions.shrunk for run in self.runs]
        hints = [rows for each in mixtures for rows in (each.points, each.weights @ each.points)]
        best = np.vstack([run.solutions.best.points for run in self.runs])
        return find_reference(self.problem, best, np.vstack(hints), self.proof)

    @cached_property
    def slsqp(self) -> Solution | None:
        starts = [self.problem.start, self.reference.found_from]
        starts += [run.solutions.best.points[0] for run in self.runs]
        return slsqp(self.problem, np.array([start for start in starts if start is not None]))

    @cached_property
    def domain_binds(self) -> bool:
        optimum = self.reference.optimum
        return optimum is not None and any(domain_binds(self.problem, at) for at in optimum.points)


class ClosedForm(References):
    """What is known with no proof and no search."""

    @cached_property
    def proof(self) -> Proof | None:
        return None

    @cached_property
    def reference(self) -> Reference:
        return known_reference(self.problem) or Reference(None)
