"""One run of the tracker, beside the theorem's counts for it."""

from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.core.constants import Constants, Given
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.oracle import MAX_CALLS, too_much_work
from pltool._engine.core.progress import Progress
from pltool._engine.theory.budget import closed_form
from pltool._engine.tracking.drifts.pacing import DriftSetup
from pltool._engine.tracking.runs import TrackingHistory, TrackingProblem
from pltool._engine.tracking.tracker import Stop, Tracker

MAX_BUDGET = 1_000_000_000


@dataclass(frozen=True)
class Settings:
    stage: DriftSetup
    start: Array
    drift: float
    epsilon: float
    rounds: int
    stop: Stop
    given: Given
    seed: int
    theorem_scaling: bool

    @property
    def constants(self) -> Constants:
        return self.given.over(self.stage.constants)

    @property
    def tracker(self) -> Tracker:
        return Tracker(self.stage.domain, self.epsilon, self.stop)


@dataclass(frozen=True)
class Run:
    settings: Settings
    problem: TrackingProblem
    track: TrackingHistory
    minimizers: Array
    closed_form: Array
    """NaN where the function is not PL."""
    out_of_room: bool

    @property
    def has_budget(self) -> bool:
        return bool(np.isfinite(self.track.budgets).all())

    def gaps_of(self, points: Array) -> Array:
        gaps = self.problem.moving.value(points, np.arange(len(points))) - self.problem.minima
        return np.maximum(gaps, 0)  # a minimum that was searched for may be a little high

    @cached_property
    def gaps(self) -> Array:
        return self.gaps_of(self.track.points)

    @cached_property
    def opening_gaps(self) -> Array:
        return self.gaps_of(np.vstack([self.settings.start, self.track.points[:-1]]))

    @property
    def counts(self) -> dict[str, Array | Integers]:
        theory = {"closed form": self.closed_form, "budget": self.track.budgets}
        return {**(theory if self.has_budget else {}), "observed": self.track.calls}


def run_tracker(settings: Settings, progress: Progress) -> Run:
    moving, out_of_room = settings.stage.paced(settings.drift, settings.rounds, settings.seed)
    minimizers, minima = moving.minima()
    constants = settings.constants
    problem = TrackingProblem(
        moving, minima, settings.start, constants, settings.drift, settings.epsilon
    )
    allowed = np.full(settings.rounds, np.nan)
    if constants.mu.value > 0:
        kappas = np.full(settings.rounds, constants.kappa)
        allowed = closed_form(kappas, problem.first_gap, settings.drift, settings.epsilon)
    limit = MAX_CALLS if settings.stop == "budget" else MAX_BUDGET
    if allowed.sum() > limit:
        raise too_much_work(
            f"the budget of {allowed.sum():.3g} gradient calls is past the limit of {limit:,}."
        )
    track = problem.track(settings.tracker, progress)
    return Run(settings, problem, track, minimizers, allowed, out_of_room)
