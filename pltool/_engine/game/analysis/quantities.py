"""The theory's quantities for a game that has been played."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pltool._engine.core.arrays import Array, running_mean
from pltool._engine.core.constants import Constants
from pltool._engine.core.lazy import cached_property
from pltool._engine.game.analysis.iterates import Iterates
from pltool._engine.game.analysis.references import ClosedForm, References
from pltool._engine.game.loop import GameHistory
from pltool._engine.game.pairing import Game
from pltool._engine.numerics.search import polish
from pltool._engine.problems import Problem
from pltool._engine.solution.reference import Reference
from pltool._engine.solution.solutions import Solutions
from pltool._engine.theory.budget import CallBound
from pltool._engine.theory.equilibrium import Saddle
from pltool._engine.theory.guarantee import MixtureGuarantee

_ROWS_AT_ONCE = 32
"""Of weights, so that their losses at every sample stay in the processor's cache."""


@dataclass(frozen=True)
class Analysis:
    """Series have a row for each round played, and NaN where the theory says nothing."""

    game: Game
    iterates: Iterates
    references: References

    def without_search(self) -> "Analysis":
        """The same game, compared only with an optimum that is known in closed form."""
        return replace(self, references=ClosedForm(self.problem, self.references.runs))

    @property
    def history(self) -> GameHistory:
        return self.iterates.history

    @property
    def solutions(self) -> Solutions:
        return self.iterates.solutions

    @property
    def reference(self) -> Reference:
        return self.references.reference

    @property
    def problem(self) -> Problem:
        return self.game.setup.problem

    @property
    def rounds(self) -> int:
        return len(self.history.points)

    @cached_property
    def guarantee(self) -> MixtureGuarantee:
        return MixtureGuarantee(self.history.weights, self.history.values)

    @cached_property
    def constants(self) -> Constants:
        """Of the Lagrangian at the mean λ. Their origins are those of every round."""
        return self.game.setup.constants(self.history.weights.mean(axis=0))

    @cached_property
    def rounding(self) -> float:
        """The floating-point error that a value, or a mean of values, may carry."""
        return 1e-11 * float(np.abs(self.history.values).max())

    @property
    def lambda_step(self) -> float | None:
        """η, if λ plays Algorithm 1."""
        return self.game.lambda_player.constant_step(self.game.setup)

    @property
    def drift_cap(self) -> float | None:
        return self.game.lambda_player.drift_cap(self.game.setup)

    @cached_property
    def drifts(self) -> Array:
        """C_t = ½W‖λ_t − λ_{t−1}‖₁."""
        width = self.problem.spread.seen if self.problem.bounded else np.nan
        return self.history.weight_changes * (width / 2)

    @cached_property
    def promised_swap_regret(self) -> Array | None:
        setup, _, player = self.game
        return player.swap_regret_bound(setup, self.history.weights, self.history.values)

    @property
    def promised_theta_regret(self) -> Array | None:
        """What θ's rule guarantees, if it certifies its rounds or minimizes exactly."""
        if self.certified:
            return self.assured_regret
        exact = self.game.theta_player.minimizes_globally and self.game.setup.order == "alternating"
        return np.full(self.rounds, 1e-7 * self.iterates.units.max()) if exact else None

    @property
    def constant_step_bound(self) -> Array:
        """Algorithm 1's bound on the swap regret."""
        bound = None if self.lambda_step is None else self.promised_swap_regret
        return np.full(self.rounds, np.nan) if bound is None else bound

    @property
    def certified(self) -> bool:
        """Whether θ had a budget and a certificate in every round."""
        return self.game.theta_player.certifies and bool(np.isfinite(self.history.budgets).all())

    @cached_property
    def call_bound(self) -> CallBound | None:
        if not self.certified:
            return None
        drift = float(self.drifts.max()) if self.drift_cap is None else self.drift_cap
        return self.game.theta_player.call_bound(self.game.setup, self.history.weights, drift)

    @cached_property
    def counts(self) -> dict[str, NDArray[Any]]:
        """Gradient calls in each round."""
        history, bound = self.history, self.call_bound
        if not self.certified:
            return {"observed": history.calls}
        promised = {} if bound is None else {"closed form": bound.steps}
        return {**promised, "budget": history.budgets, "observed": history.calls}

    def _least_losses(self, weights: Array, also_from: Array) -> tuple[Array, Array]:
        """Where L(·, λ) is least for each row of weights, and its value there, by search."""
        functions, (samples, seen) = self.problem.functions, self.problem.defined_samples
        blocks = np.split(weights, range(_ROWS_AT_ONCE, len(weights), _ROWS_AT_ONCE))
        best = np.concatenate([(block @ seen.T).argmin(axis=1) for block in blocks])
        points, values = polish(
            lambda at: np.vecdot(functions.proxy_values(at), weights),
            functions.gradient_for(weights),
            self.problem.domain,
            np.stack([samples[best], also_from]),
            steps=20,
        )
        return points[values.argmin(axis=0), np.arange(len(weights))], values.min(axis=0)

    @cached_property
    def proxy_values(self) -> Array:
        return self.problem.functions.proxy_values(self.history.points)

    @cached_property
    def theta_gaps(self) -> Array:
        """L(θ_t, λ_t) less the least value that a search finds; NaN in rounds that it skips."""
        most = 400 if self.problem.functions.batched else 12
        searched = np.arange(0, self.rounds, -(-self.rounds // most))
        weights = self.history.weights[searched]
        _, least = self._least_losses(weights, self.history.points[searched])
        gaps = np.full(self.rounds, np.nan)
        gaps[searched] = np.vecdot(self.proxy_values[searched], weights) - least
        return gaps

    def _rivals(self, weights: Array) -> Array:
        """What θ sees at the best fixed points found for the running means of some weights."""
        most = 24 if self.problem.functions.batched else 6
        checkpoints = np.unique(np.geomspace(1, self.rounds, most).round().astype(int)) - 1
        rivals, _ = self._least_losses(
            running_mean(weights)[checkpoints], self.history.points[checkpoints]
        )
        if not self.problem.bounded:
            # Where L has no minimum, a search reports only how far it got before it stopped.
            reach = 100 * (1 + np.abs(self.history.points).max() + np.abs(self.problem.start).max())
            ran_off = np.abs(rivals).max(axis=1, keepdims=True) > reach
            rivals = np.where(ran_off, self.history.points[checkpoints], rivals)
        if (optimum := self.reference.optimum) is not None:
            rivals = np.vstack([rivals, optimum.points])
        values = self.problem.functions.proxy_values(rivals)
        # A far rival may overflow a constraint that has no weight, and 0·∞ is NaN.
        return np.nan_to_num(values, nan=1e300, posinf=1e300, neginf=-1e300)

    @cached_property
    def theta_regret(self) -> Array:
        """θ's regret against the best fixed point found, the optimum among them."""
        return self.guarantee.external_regret(self.proxy_values, self._rivals(self.history.weights))

    @cached_property
    def assured_regret(self) -> Array:
        """e: the mean of θ's certificates where it has them, and otherwise its measured regret."""
        return running_mean(self.history.gap_bounds) if self.certified else self.theta_regret

    @cached_property
    def objective_gaps(self) -> Array:
        """E g_0 − p*."""
        optimum = self.reference.optimum
        return self.guarantee.expectations[:, 0] - (optimum.objective if optimum else np.nan)

    @cached_property
    def objective_gap_bound(self) -> Array:
        if (
            self.reference.optimum is None
            or self.proxy_too_low_at is not None
            or self.proxies_unmet
        ):
            return np.full(self.rounds, np.nan)
        return self.guarantee.gap_bound(self.assured_regret)

    @property
    def objective_gap_rounding(self) -> float:
        """The reference may itself be a little infeasible, which ℓ magnifies."""
        violation = self.reference.optimum.max_violation if self.reference.optimum else 0
        least_share = max(float(self.guarantee.objective_share.min()), 1e-300)
        return (self.rounding + violation) / least_share

    @cached_property
    def proxy_too_low_at(self) -> Array | None:
        """A point at which a proxy lies below its constraint, if one is found."""
        problem = self.problem
        if not problem.proxied:
            return None
        points = np.vstack([self.history.points, problem.samples])
        shortfalls = problem.functions.values(points) - problem.functions.proxy_values(points)
        if not np.any(shortfalls > 1e-12 * self.iterates.units):
            return None
        return points[np.nan_to_num(shortfalls).max(axis=1).argmax()]

    @property
    def proxies_unmet(self) -> bool:
        return self.problem.proxied and not (self.reference.point or self.reference.unbounded_below)

    @property
    def zero_sum(self) -> bool:
        """Whether λ maximizes the very function that θ minimizes."""
        problem = self.problem
        return self.game.lambda_player.zero_sum and not problem.proxied and problem.count > 1

    @cached_property
    def saddle(self) -> Saddle | None:
        """The zero-sum game, if λ plays it. With no limit on λ, R lies past all that it played."""
        player, weights = self.game.lambda_player, self.history.weights
        if not self.zero_sum:
            return None
        classical = weights / weights[:, :1]
        radius = player.largest_sum or 2 * float(classical[:, 1:].sum(axis=1).max()) or 1.0
        return Saddle(classical, self.history.values, self._rivals(classical), radius)

    @property
    def at_radius(self) -> bool:
        """Whether λ has spent the last tenth of the rounds pressed against its radius."""
        radius = self.game.lambda_player.largest_sum
        return radius is not None and self.iterates.multipliers.sum() >= radius * (1 - 1e-9)


def analyse(games: Sequence[Game], histories: Sequence[GameHistory]) -> list[Analysis]:
    """Of games on one problem."""
    problem = games[0].setup.problem
    runs = [Iterates(problem, history) for history in histories]
    references = References(problem, [run for run in runs if len(run.history.points)])
    return [Analysis(game, run, references) for game, run in zip(games, runs, strict=True)]
