"""Computing a tracking experiment, and judging it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pltool._data.wording import counted
from pltool._engine.core.arrays import Array
from pltool._engine.core.ending import Ending, decide_ending
from pltool._engine.core.interruption import checkpoint
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.progress import Progress, stage
from pltool._engine.core.text import format_point
from pltool._engine.tracking.baselines import cold_start_calls, needed_calls
from pltool._engine.tracking.run import TrackingProblem, TrackingRun, TrackingSettings, run_tracker
from pltool._labs.common.calls import Counts, totals
from pltool._labs.common.halted import Halted
from pltool._labs.common.lab import Note, Outcome, Report, columns
from pltool._labs.common.prose import constants_sentence, literal, math, table
from pltool._labs.tracking.scaling import Against, Scaling, scale
from pltool._labs.tracking.scene import tracking_preview, tracking_scene
from pltool._scene import Scene, format_number
from pltool._scene.marks import Numbers

_MEANINGS = {
    "closed form": "The theorem's formula, unrounded. It charges round 1 for a drift too.",
    "budget": "The sum of the rounds' allowances, each rounded up.",
    "cold start": "A separate run that begins every round from the first point.",
    "observed": "What the counting oracle saw.",
    "needed": "A separate run that stops as soon as the true gap is at most ε.",
}


@dataclass(frozen=True)
class TrackingOutcome(Outcome):
    """The baselines and the scaling are further runs, so they are made when they are first read."""

    run: TrackingRun
    against: Against
    notices: Sequence[str]
    progress: Progress

    def __getstate__(self) -> dict[str, Any]:
        """A listener belongs to its process. Whoever reads a copy watches the work that is left."""
        return vars(self) | {"progress": checkpoint}

    @cached_property
    def counts(self) -> Counts:
        counts, problem = self.run.counts, self.run.problem
        if self.run.has_budget:
            counts["needed"] = needed_calls(problem, stage(self.progress, 1, 4))
            if (cold := cold_start_calls(problem, stage(self.progress, 2, 4))) is not None:
                counts["cold start"] = cold
        return counts

    @cached_property
    def scaling(self) -> Scaling | None:
        if self.against == "nothing":
            return None
        return scale(self.run, self.against, stage(self.progress, 3, 4))

    @cached_property
    def report(self) -> Report:
        run, played = self.run, self.run.played
        ending = decide_ending(undefined=played < run.settings.rounds)
        completed = ending is Ending.COMPLETED
        message = _message(run) if completed else _undefined(run.points[played - 1], played + 1)
        warnings = [*self.notices, *_warnings(run, self.counts)]
        _ = self.scaling  # It may refuse the experiment.
        return Report(ending.status, message, warnings, run.checks())

    def trace(self) -> dict[str, Numbers]:
        run = self.run
        extras = {"needed": "needed", "cold_start": "cold start", "closed_form": "closed form"}
        trace = {
            "round": np.arange(1, run.settings.rounds + 1),
            **columns("theta", run.points),
            **columns("minimizer", run.problem.minimizers),
            "gap": run.gaps,
            "drift": run.problem.functions.changes,
            "drift_bound": run.problem.drift_bounds,
            "budget": run.budgets.astype(int) if run.has_budget else run.budgets,
            "calls": run.calls,
            "envelope": run.envelope,
            **{key: self.counts[name] for key, name in extras.items() if name in self.counts},
        }
        return {name: column[: self.run.played] for name, column in trace.items()}

    def details(self) -> dict[str, Any]:
        settings, problem = self.run.settings, self.run.problem
        return {
            "constants": settings.constants.summary(),
            "epsilon": settings.epsilon,
            "first_gap": problem.first_gap,
            "drift": {
                "bound": problem.drift_bounds.max(),
                "origin": problem.drift_origin,
                "largest": problem.functions.changes.max(),
            },
            "mean_gap": self.run.gaps[: self.run.played].mean(),
            "calls": totals(self.counts),
            **({"scaling": self.scaling.summary()} if self.scaling else {}),
        }

    def scene(self, experiment: Any) -> Scene:
        return tracking_scene(self.run, self.counts, self.scaling, experiment.axes)

    def preview(self, experiment: Any) -> Scene:
        return tracking_preview(self.run, self.against, experiment.axes)

    def notes(self) -> list[Note]:
        rows = [
            (name.capitalize(), f"{self.counts[name].sum():,.0f}", meaning)
            for name, meaning in _MEANINGS.items()
            if name in self.counts
        ]
        return [
            Note("The function", _function(self.run.problem)),
            Note("Gradient calls", table(("Count", "Total", "Meaning"), rows)),
        ]


def tracking_outcome(
    settings: TrackingSettings, against: Against, notices: list[str], progress: Progress
) -> Outcome:
    run = run_tracker(settings, stage(progress, 0, 4))
    if run.played > 0:
        return TrackingOutcome(run, against, notices, progress)
    status, problem = decide_ending(undefined=True).status, run.problem
    report = Report(status, _undefined(settings.start, 1), notices)
    first = partial(problem.functions.value, t=0)
    places = columns("theta", run.points) | columns("minimizer", problem.minimizers)
    names = ["round", *places, "gap", "drift", "drift_bound", "budget", "calls"]
    variables = settings.setup.objective.names(len(settings.start))
    return Halted(report, first, settings.setup.domain, settings.start, names, (), variables)


def _function(problem: TrackingProblem) -> str:
    settings = problem.settings
    size, epsilon = format_number(settings.drift_size), format_number(settings.epsilon)
    bound = f"= {size}"
    if settings.theorem_scaling:
        root = settings.rounds**0.5
        quotient = f"{format_number(settings.drift_size * root)}/{format_number(root)}"
        bound = f"= C/√T = {quotient} = {size}"
        epsilon = f"1/√T = {epsilon}"
    if (origin := problem.drift_origin) != "given":
        bound = f"≤ {format_number(problem.drift_bounds.max())} ({origin}, round by round)"
    return (
        f"{math('f = ' + settings.setup.objective.latex_in(len(settings.start)))}, on "
        f"{literal(settings.setup.domain.description)}.\n\n"
        f"{constants_sentence(settings.constants)} "
        f"The drift is bounded by {math('C_t')} {bound}, and its largest real value is "
        f"{format_number(problem.functions.changes.max())}. The accuracy is ε = {epsilon}. "
        f"The gap at the start is M = {format_number(problem.first_gap)}."
    )


def _warnings(run: TrackingRun, counts: Counts) -> Iterator[str]:
    if run.has_budget and "cold start" not in counts:
        yield "The cold start is left out: counting it would take too long."
    settings, problem = run.settings, run.problem
    drift, largest = format_number(settings.drift_size), problem.functions.changes.max()
    if problem.out_of_room and largest <= 1e-12 * settings.setup.constants.beta.value:
        yield (
            f"In these rounds this motion leaves the function as it is, so no drift of {drift} "
            "occurs. Change the motion or the function."
        )
    elif problem.out_of_room:
        yield (
            f"The domain has no room for a drift of {drift}. The function makes the largest moves "
            f"that fit, which change it by {format_number(largest)}."
        )
    elif settings.rounds > 1 and largest < 0.9 * settings.drift_size:
        yield (
            f"The function changes by at most {format_number(largest)}. No faster pace was found "
            f"that keeps to Cₜ = {drift}, as happens near a jump or a pole."
        )


def _undefined(point: Array, round_number: int) -> str:
    return (
        f"In round {round_number} the function is undefined at or just beyond "
        f"{format_point(point)}. Move the start, or choose a domain on which the moving function "
        "stays defined."
    )


def _message(run: TrackingRun) -> str:
    budget = f" of a budget of {run.budgets.sum():,.0f}" if run.has_budget else ""
    rounds, calls = counted(run.settings.rounds, "round"), counted(run.calls.sum(), "gradient call")
    return (
        f"{rounds} took {calls}{budget}. "
        f"The largest gap was {format_number(run.gaps.max(), 3)}, against ε = "
        f"{format_number(run.settings.epsilon, 3)}."
    )
