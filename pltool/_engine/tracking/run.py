"""One run of the tracker on a drifting function, beside the theorem's counts for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.core.constants import Constants, Given, Origin
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.oracle import MAX_CALLS, Oracle, too_much_work
from pltool._engine.core.progress import Progress
from pltool._engine.core.pseudocode import Pseudocode, Statement
from pltool._engine.core.records import InnerPaths
from pltool._engine.core.text import format_number
from pltool._engine.theory import tracking as claims
from pltool._engine.theory.budget import CallBound, envelope
from pltool._engine.theory.check import Check, Claim, Symbols
from pltool._engine.tracking.drifts.pacing import DriftSetup
from pltool._engine.tracking.drifts.sequence import FunctionSequence
from pltool._engine.tracking.drifts.typed import TypedSequence
from pltool._engine.tracking.pseudocode import tracker_code
from pltool._engine.tracking.stopping import STOPPING_RULES, Stop
from pltool._engine.tracking.tracker import Loss, StoppingRule, TrackerMove, track

MAX_BUDGET = 1_000_000_000
_NO_PROVED_DRIFT = "No bound was proved, so Cₜ is estimated by the search that would check it."


@dataclass(frozen=True)
class TrackingSettings:
    setup: DriftSetup | TypedSequence
    start: Array
    drift_size: float
    """The C_t that the user set. A typed sequence finds its own."""
    epsilon: float
    rounds: int
    stop: Stop
    given: Given
    seed: int
    theorem_scaling: bool

    @property
    def constants(self) -> Constants:
        return self.given.over(self.setup.constants)


@dataclass(frozen=True)
class TrackingProblem:
    settings: TrackingSettings
    functions: FunctionSequence
    out_of_room: bool
    minimizers: Array
    minima: Array
    """Each round's least value. The tracker sees only the first, through M."""

    @cached_property
    def drift_bounds(self) -> Array:
        """Each round's C_t."""
        if isinstance(self.functions, TypedSequence):
            return self.functions.drift_bounds[0]
        return np.full(self.settings.rounds, self.settings.drift_size)

    @property
    def drift_origin(self) -> Origin:
        if isinstance(self.functions, TypedSequence):
            return self.functions.drift_bounds[1]
        return "given"

    def gap(self, t: int, point: Array) -> float:
        return float(self.functions.value(point, t)) - self.minima.item(t)

    @cached_property
    def first_gap(self) -> float:
        return self.gap(0, self.settings.start)

    @cached_property
    def call_bound(self) -> CallBound:
        settings = self.settings
        kappa = settings.constants.kappa if settings.constants.mu.value > 0 else np.nan
        kappas = np.full(settings.rounds, kappa)
        return CallBound(kappas, self.first_gap, self.drift_bounds, settings.epsilon)

    @property
    def closed_form(self) -> Array:
        """NaN where the function is not PL."""
        return self.call_bound.steps

    def moves(self, take: StoppingRule, progress: Progress) -> Iterator[tuple[TrackerMove, int]]:
        """Each round of Algorithm 2, and the gradient calls so far."""
        settings, functions = self.settings, self.functions
        mu, beta = settings.constants.mu.value, settings.constants.beta.value
        drifts = self.drift_bounds.tolist()
        t, oracle = 0, Oracle(lambda: progress(t / settings.rounds))

        def losses() -> Iterator[Loss]:
            nonlocal t
            for t in range(settings.rounds):
                gradient = oracle.counting(functions.gradient_of(t))
                yield Loss(gradient, mu, beta, drifts[t], partial(self.gap, t))

        for move in track(losses(), functions.domain, settings.start, settings.epsilon, take):
            yield move, oracle.calls


@dataclass(frozen=True)
class TrackingRun:
    problem: TrackingProblem
    points: Array
    paths: Array
    budgets: Array
    calls: Integers

    @property
    def settings(self) -> TrackingSettings:
        return self.problem.settings

    @property
    def has_budget(self) -> bool:
        return bool(np.isfinite(self.budgets).all())

    def _gaps_of(self, points: Array) -> Array:
        gaps = self.problem.functions.value(points, np.arange(len(points))) - self.problem.minima
        return np.maximum(gaps, 0)  # a minimum that was searched for may be a little high

    @cached_property
    def gaps(self) -> Array:
        return self._gaps_of(self.points)

    @cached_property
    def opening_gaps(self) -> Array:
        return self._gaps_of(np.vstack([self.settings.start, self.points[:-1]]))

    @property
    def opening_bounds(self) -> Array:
        """2C_t + ε, from the second round on."""
        return np.r_[np.nan, 2 * self.problem.drift_bounds[1:] + self.settings.epsilon]

    @cached_property
    def played(self) -> int:
        """The rounds before the function became undefined, which is usually all of them."""
        return int(np.logical_and.accumulate(np.isfinite(self.opening_gaps + self.gaps)).sum())

    @cached_property
    def envelope(self) -> Array:
        if not self.has_budget:
            return np.full(len(self.points), np.nan)
        kappa, drift = self.settings.constants.kappa, self.problem.drift_bounds
        return envelope(kappa, self.problem.first_gap, drift, self.calls)

    @property
    def counts(self) -> dict[str, Array | Integers]:
        theory = {"closed form": self.problem.closed_form, "budget": self.budgets}
        return {**(theory if self.has_budget else {}), "observed": self.calls}

    def pseudocode(self) -> Pseudocode:
        settings, problem = self.settings, self.problem
        changes = np.r_[np.nan, problem.functions.changes[1:]]
        revealing = Statement(
            "fₜ ← this round's function",
            "The function moves, and θ is left some way above its new minimum.",
            {"change {}": changes, "gap = {}": self.opening_gaps},
            "f",
        )
        kappa = settings.constants.kappa if self.has_budget else None
        found = {"{:step}": self.calls, "gap = {}": self.gaps}
        steps = tracker_code(
            "fₜ", settings.stop, settings.epsilon, self.budgets, problem.drift_bounds, kappa, found
        )
        return Pseudocode([revealing, *steps])

    def checks(self) -> list[Check]:
        problem, settings, constants = self.problem, self.settings, self.settings.constants
        drifts = problem.drift_bounds
        rounding = 1e-12 * (np.abs(problem.minima).max() + abs(problem.first_gap) + drifts.max())
        if problem.drift_origin == "estimated":
            drift = claims.DRIFT.not_applicable(_NO_PROVED_DRIFT)
        else:
            changes = problem.functions.changes
            moved = {r"\sup_\Theta |f_t - f_{t-1}|": changes, "C_t": drifts}
            drift = claims.DRIFT.compare(changes, drifts, moved, rounding=rounding)
        if not self.has_budget:
            rest = claims.WARM_START, claims.ACCURACY, claims.ENVELOPE, claims.CALLS
            return [drift, *(claim.not_applicable(claims.NOT_PL) for claim in rest)]
        compare = partial(Claim.compare, assuming=constants, rounding=rounding)
        warm_start: Symbols = {
            r"f_t(\theta_{t-1}) - f_t^*": self.opening_gaps,
            "C_t": drifts,
            r"\varepsilon": settings.epsilon,
        }
        recurrence: Symbols = {
            r"\mathrm{gap}_t": self.gaps,
            "U_t": self.envelope,
            r"\kappa": constants.kappa,
            "k_t": self.calls,
            "U_{t-1}": np.r_[problem.first_gap, self.envelope[:-1]],
            "C_t": np.r_[0, drifts[1:]],
        }
        return [
            drift,
            compare(claims.WARM_START, self.opening_gaps, self.opening_bounds, warm_start)
            if settings.rounds > 1
            else claims.WARM_START.not_applicable("There is only one round, and it starts cold."),
            claims.check_accuracy(self.gaps, settings.epsilon, constants, rounding),
            compare(claims.ENVELOPE, self.gaps, self.envelope, recurrence),
            claims.check_calls(self.calls, problem.call_bound, constants),
        ]


def run_tracker(settings: TrackingSettings, progress: Progress) -> TrackingRun:
    functions: FunctionSequence
    if isinstance(settings.setup, TypedSequence):
        functions, out_of_room = settings.setup, False
    else:
        functions, out_of_room = settings.setup.paced(
            settings.drift_size, settings.rounds, settings.seed
        )
    problem = TrackingProblem(settings, functions, out_of_room, *functions.minima())
    limit = MAX_CALLS if settings.stop == "budget" else MAX_BUDGET
    if (allowed := problem.closed_form.sum()) > limit:
        raise too_much_work(
            f"the budget of {format_number(allowed, 3)} gradient calls "
            f"is past the limit of {limit:,}."
        )
    shape = settings.rounds, len(settings.start)
    points, paths = np.empty(shape), InnerPaths(*shape)
    budgets, calls = np.empty(settings.rounds), np.empty(settings.rounds, dtype=int)
    for t, (move, so_far) in enumerate(problem.moves(STOPPING_RULES[settings.stop], progress)):
        points[t], budgets[t], calls[t] = move.path[-1], move.budget, so_far
        paths.add(move.path)
    return TrackingRun(problem, points, paths.array(), budgets, np.diff(calls, prepend=0))
