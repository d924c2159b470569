"""The theory's quantities for a game that has been played."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from pltool._engine.core.arrays import Array, running_mean
from pltool._engine.core.constants import Constants
from pltool._engine.core.lazy import cached_property
from pltool._engine.game import SwapRegret
from pltool._engine.game.lambda_players.ascent import AscentPlayer
from pltool._engine.game.loop import GameHistory
from pltool._engine.game.theta_players.warm_start import first_gap_bound
from pltool._engine.numerics.search import polish, worst_if_undefined
from pltool._engine.problems import Problem
from pltool._engine.solution.kkt import TOLERANCE, Kkt, domain_binds
from pltool._engine.solution.reference import Reference, find_reference
from pltool._engine.solution.runaway import meets_constraints_far_out
from pltool._engine.solution.second_opinion import slsqp
from pltool._engine.solution.shrinking import ROUNDING, best_index
from pltool._engine.solution.solutions import Solution, Solutions
from pltool._engine.theory.budget import closed_form
from pltool._engine.theory.equilibrium import Saddle
from pltool._engine.theory.guarantee import Guarantee, drift_cap
from pltool._engine.theory.regret import swap_regret_bound
from pltool._labs.common.calls import Counts
from pltool._labs.common.space import format_point
from pltool._labs.game.match import Match

_MOST_ROUNDS_SEARCHED = 400


@dataclass(frozen=True)
class Analysis:
    """Series have a row for each round played, and NaN where the theory says nothing."""

    match: Match
    play: GameHistory

    @property
    def problem(self) -> Problem:
        return self.match.setup.problem

    @property
    def rounds(self) -> int:
        return len(self.play.points)

    @cached_property
    def guarantee(self) -> Guarantee:
        return Guarantee(self.play.weights, self.play.values)

    @cached_property
    def solutions(self) -> Solutions:
        play = self.play
        return Solutions.of(play.points, play.values, play.weights[:, 0], self.units)

    @cached_property
    def units(self) -> Array:
        """The size of each function near the best round, by which to judge what is small."""
        points, rough = self.play.points, self.problem.units(self.problem.start)
        return self.problem.units(points[best_index(self.play.values, np.minimum(rough, 1))])

    @cached_property
    def ran_away(self) -> bool:
        """Whether θ has gone out of sight, downhill, meeting the constraints up to rounding."""
        if self.rounds == 0:
            return False
        point, values = self.play.points[-1], self.play.values[-1]
        if values[0] > -1e10 or (self.play.ending != "diverged" and np.abs(point).max() < 1e12):
            return False
        return meets_constraints_far_out(self.problem, point, values)

    @cached_property
    def reference(self) -> Reference:
        if self.ran_away:  # a search would only report where it gave up
            return Reference(None, unbounded_below=True)
        best, shrunk = self.solutions.best, self.solutions.shrunk
        hints = np.vstack([best.points, shrunk.points, shrunk.weights @ shrunk.points])
        return find_reference(self.problem, hints)

    @cached_property
    def slsqp(self) -> Solution | None:
        starts = [self.problem.start, self.reference.found_from, self.solutions.best.points[0]]
        return slsqp(self.problem, np.array([start for start in starts if start is not None]))

    @cached_property
    def constants(self) -> Constants:
        """Of the Lagrangian at the mean λ. Their origins are those of every round."""
        return self.match.setup.constants(self.play.weights.mean(axis=0))

    @cached_property
    def step(self) -> float | None:
        """λ's step, if it plays for swap regret with a constant one."""
        player = self.match.lambda_player
        return player.constant_step(self.match.setup) if isinstance(player, SwapRegret) else None

    @property
    def bounded(self) -> bool:
        return self.problem.bounded

    @cached_property
    def drift_cap(self) -> float | None:
        if self.step is None or not self.bounded:
            return None
        return drift_cap(self.step, self.problem.spread.seen, self.problem.spread.payoff)

    @cached_property
    def drifts(self) -> Array:
        """C_t = ½W‖λ_t − λ_{t−1}‖₁."""
        moves = np.abs(np.diff(self.play.weights, axis=0)).sum(axis=1)
        return np.r_[0, moves] * (self.problem.spread.seen / 2 if self.bounded else np.nan)

    @cached_property
    def swap_regret_bound(self) -> Array:
        if self.step is None or not self.bounded:
            return np.full(self.rounds, np.nan)
        payoff_range = self.problem.spread.payoff
        return swap_regret_bound(self.problem.count, self.step, payoff_range, self.rounds)

    @property
    def certified(self) -> bool:
        """Whether θ had a budget and a certificate in every round."""
        return bool(np.isfinite(self.play.budgets).all())

    @cached_property
    def counts(self) -> Counts:
        if not self.certified:
            return {"observed": self.play.calls}
        setup, weights = self.match.setup, self.play.weights
        if self.problem.uniform_constants is None:
            kappas = np.array([setup.constants(row).kappa for row in weights])
        else:
            kappas = np.full(self.rounds, self.constants.kappa)
        drift = float(self.drifts.max()) if self.drift_cap is None else self.drift_cap
        first_gap = first_gap_bound(setup, self.problem.start, weights[0])
        return {
            "closed form": closed_form(kappas, first_gap, drift, setup.epsilon),
            "budget": self.play.budgets,
            "observed": self.play.calls,
        }

    def _least_losses(self, weights: Array, also_from: Array) -> tuple[Array, Array]:
        """Where L(·, λ) is least for each row of weights, and its value there, by search."""
        functions, samples = self.problem.functions, self.problem.samples
        losses = worst_if_undefined(weights @ functions.proxy_values(samples).T)
        points, values = polish(
            lambda at: np.vecdot(functions.proxy_values(at), weights),
            partial(functions.gradient, weights=weights),
            self.problem.domain,
            np.stack([samples[losses.argmin(axis=1)], also_from]),
            steps=20,
        )
        return points[values.argmin(axis=0), np.arange(len(weights))], values.min(axis=0)

    @cached_property
    def proxy_values(self) -> Array:
        return self.problem.functions.proxy_values(self.play.points)

    @cached_property
    def theta_gaps(self) -> Array:
        """L(θ_t, λ_t) less the least value that a search finds; NaN in rounds that it skips."""
        searched = np.arange(0, self.rounds, -(-self.rounds // _MOST_ROUNDS_SEARCHED))
        weights = self.play.weights[searched]
        _, least = self._least_losses(weights, self.play.points[searched])
        gaps = np.full(self.rounds, np.nan)
        gaps[searched] = np.vecdot(self.proxy_values[searched], weights) - least
        return gaps

    def _rivals(self, weights: Array) -> Array:
        """What θ sees at the best fixed points found for the running means of some weights."""
        checkpoints = np.unique(np.geomspace(1, self.rounds, 24).round().astype(int)) - 1
        rivals, _ = self._least_losses(
            running_mean(weights)[checkpoints], self.play.points[checkpoints]
        )
        if not self.bounded:
            # Where L has no minimum, a search reports only how far it got before it stopped.
            reach = 100 * (1 + np.abs(self.play.points).max() + np.abs(self.problem.start).max())
            ran_off = np.abs(rivals).max(axis=1, keepdims=True) > reach
            rivals = np.where(ran_off, self.play.points[checkpoints], rivals)
        if (optimum := self.reference.optimum) is not None:
            rivals = np.vstack([rivals, optimum.points])
        values = self.problem.functions.proxy_values(rivals)
        # A far rival may overflow a constraint that has no weight, and 0·∞ is NaN.
        return np.nan_to_num(values, nan=1e300, posinf=1e300, neginf=-1e300)

    @cached_property
    def external_regret(self) -> Array:
        """θ's regret against the best fixed point found, the optimum among them."""
        return self.guarantee.external_regret(self.proxy_values, self._rivals(self.play.weights))

    @cached_property
    def assured_regret(self) -> Array:
        """e: the mean of θ's certificates where it has them, and otherwise its measured regret."""
        return running_mean(self.play.gap_bounds) if self.certified else self.external_regret

    @cached_property
    def objective_gaps(self) -> Array:
        """E g_0 − p*."""
        optimum = self.reference.optimum
        return self.guarantee.expectations[:, 0] - (optimum.objective if optimum else np.nan)

    @cached_property
    def objective_gap_bound(self) -> Array:
        if self.reference.optimum is None or self.proxy_fault:
            return np.full(self.rounds, np.nan)
        return self.guarantee.gap_bound(self.assured_regret)

    @cached_property
    def proxy_fault(self) -> str:
        """Why the optimality half of the guarantee does not apply, if the proxies are why."""
        problem = self.problem
        if not problem.proxied:
            return ""
        points = np.vstack([self.play.points, problem.samples])
        shortfalls = problem.functions.values(points) - problem.functions.proxy_values(points)
        if np.any(shortfalls > 1e-12 * self.units):
            where = points[np.nan_to_num(shortfalls).max(axis=1).argmax()]
            return f"A proxy lies below its constraint at {format_point(where)}."
        met = self.reference.point or self.reference.unbounded_below
        return "" if met else "No point was found that meets the proxies."

    @cached_property
    def multipliers(self) -> Array:
        """λ_i/λ_0 as θ felt them, averaged over the last tenth of the rounds if they oscillate."""
        effective_weights = self.play.effective_weights
        recent = effective_weights[-max(self.rounds // 10, 1) :].mean(axis=0)
        last, mean = (row[1:] / max(row[0], 1e-300) for row in (effective_weights[-1], recent))
        return last if self._kkt(last).within(TOLERANCE) else mean

    def _kkt(self, multipliers: Array) -> Kkt:
        return Kkt(self.problem, self.play.points[-1], self.play.values[-1], multipliers)

    @cached_property
    def kkt(self) -> Kkt:
        """Of the last iterate."""
        return self._kkt(self.multipliers)

    @cached_property
    def violated(self) -> NDArray[np.bool_]:
        """For each of g_1, …, g_m, whether the last iterate breaks it by more than a trifle."""
        # Far from the start, a function's size there would excuse a large violation.
        sizes = np.minimum(self.units, self.problem.units(self.problem.start))
        return self.play.values[-1, 1:] > np.maximum(1e-4 * sizes, ROUNDING * self.kkt.units)[1:]

    @cached_property
    def active(self) -> NDArray[np.bool_]:
        """For each of g_1, …, g_m, whether the last iterate is on it, or held near it."""
        return self.kkt.active & ~self.violated

    @cached_property
    def domain_binds(self) -> bool:
        optimum = self.reference.optimum
        return optimum is not None and any(domain_binds(self.problem, at) for at in optimum.points)

    @cached_property
    def saddle(self) -> Saddle | None:
        """The zero-sum game, if λ plays it. With no limit on λ, R lies past all that it played."""
        player, weights = self.match.lambda_player, self.play.weights
        if not isinstance(player, AscentPlayer) or self.problem.proxied or self.problem.count == 1:
            return None
        classical = weights / weights[:, :1]
        radius = player.radius or 2 * float(classical[:, 1:].sum(axis=1).max()) or 1.0
        return Saddle(classical, self.play.values, self._rivals(classical), radius)

    @property
    def at_radius(self) -> bool:
        """Whether λ has spent the last tenth of the rounds pressed against its radius."""
        player = self.match.lambda_player
        radius = player.radius if isinstance(player, AscentPlayer) else None
        return radius is not None and self.multipliers.sum() >= radius * (1 - 1e-9)
