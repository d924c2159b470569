"""Computing a tracking experiment, and judging it."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.progress import Progress, stage
from pltool._engine.theory import tracking as claims
from pltool._engine.theory.budget import envelope
from pltool._engine.theory.check import Check
from pltool._labs.common.calls import Counts, totals
from pltool._labs.common.halted import Halted
from pltool._labs.common.lab import Note, Outcome, Report, columns
from pltool._labs.common.prose import constants_sentence, literal, math, table
from pltool._labs.common.space import format_point
from pltool._labs.tracking.run import Run, Settings, run_tracker
from pltool._labs.tracking.scaling import Against, Scaling, scale
from pltool._labs.tracking.scene import tracking_scene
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
    report: Report
    run: Run
    changes: Array
    envelope: Array
    counts: Counts
    scaling: Scaling | None
    played: int
    """The rounds before the function became undefined, which is usually all of them."""

    def trace(self) -> dict[str, Numbers]:
        run = self.run
        extras = {"needed": "needed", "cold_start": "cold start", "closed_form": "closed form"}
        trace = {
            "round": np.arange(1, run.settings.rounds + 1),
            **columns("theta", run.track.points),
            **columns("minimizer", run.minimizers),
            "gap": run.gaps,
            "drift": self.changes,
            "budget": run.track.budgets.astype(int) if run.has_budget else run.track.budgets,
            "calls": run.track.calls,
            "envelope": self.envelope,
            **{key: self.counts[name] for key, name in extras.items() if name in self.counts},
        }
        return {name: column[: self.played] for name, column in trace.items()}

    def details(self) -> dict[str, Any]:
        settings = self.run.settings
        return {
            "constants": settings.constants.summary(),
            "epsilon": settings.epsilon,
            "first_gap": self.run.problem.first_gap,
            "drift": {"bound": settings.drift, "largest": self.changes.max()},
            "mean_gap": self.run.gaps[: self.played].mean(),
            "calls": totals(self.counts),
            **({"scaling": self.scaling.summary()} if self.scaling else {}),
        }

    def scene(self, experiment: Any) -> Scene:
        return tracking_scene(
            self.run, self.changes, self.envelope, self.counts, self.scaling, experiment.axes
        )

    def notes(self) -> list[Note]:
        settings = self.run.settings
        drift, epsilon = format_number(settings.drift), format_number(settings.epsilon)
        if settings.theorem_scaling:
            root = settings.rounds**0.5
            drift = f"C/√T = {format_number(settings.drift * root)}/{format_number(root)} = {drift}"
            epsilon = f"1/√T = {epsilon}"
        function = (
            f"{math('f = ' + settings.stage.objective.latex)}, on "
            f"{literal(settings.stage.domain.description)}.\n\n"
            f"{constants_sentence(settings.constants)} "
            f"The drift is bounded by {math('C_t')} = {drift}, and its largest real value is "
            f"{format_number(self.changes.max())}. The accuracy is ε = {epsilon}. The gap at the "
            f"start is M = {format_number(self.run.problem.first_gap)}."
        )
        rows = [
            (name.capitalize(), f"{self.counts[name].sum():,.0f}", meaning)
            for name, meaning in _MEANINGS.items()
            if name in self.counts
        ]
        return [
            Note("The function", function),
            Note("Gradient calls", table(("Count", "Total", "Meaning"), rows)),
        ]


def track(settings: Settings, against: Against, notices: list[str], progress: Progress) -> Outcome:
    run = run_tracker(settings, stage(progress, 0, 4))
    problem, calls = run.problem, run.track.calls
    undefined = np.flatnonzero(~np.isfinite(run.opening_gaps + run.gaps))
    played = int(undefined[0]) if len(undefined) else settings.rounds
    if played == 0:
        report = Report("undefined", _undefined(settings.start, 1), notices)
        first = partial(problem.moving.value, t=0)
        places = columns("theta", run.track.points) | columns("minimizer", run.minimizers)
        names = ["round", *places, "gap", "drift", "budget", "calls"]
        return Halted(report, first, settings.stage.domain, settings.start, names)

    counts, bounds = run.counts, np.full(settings.rounds, np.nan)
    if run.has_budget:
        bounds = envelope(problem.constants.kappa, problem.first_gap, settings.drift, calls)
        counts["needed"] = problem.needed_calls(run.track.budgets, stage(progress, 1, 4))
        cold = problem.cold_start_calls(settings.tracker, stage(progress, 2, 4))
        if cold is None:
            notices.append("The cold start is left out: counting it would take too long.")
        else:
            counts["cold start"] = cold
    changes = problem.moving.changes
    if run.out_of_room:
        notices.append(
            f"The domain has no room for a drift of {format_number(settings.drift)}. The function "
            f"makes the largest moves that fit, which change it by {format_number(changes.max())}."
        )
    elif settings.rounds > 1 and changes.max() < 0.9 * settings.drift:
        notices.append(
            f"The function changes by at most {format_number(changes.max())}. No faster pace was "
            f"found that keeps to Cₜ = {format_number(settings.drift)}, as happens near a jump or "
            "a pole."
        )
    checks = _checks(run, changes, bounds)
    if played < settings.rounds:
        message = _undefined(run.track.points[played - 1], played + 1)
        report = Report("undefined", message, notices, checks)
    else:
        report = Report("completed", _message(run), notices, checks)
    scaling = None if against == "nothing" else scale(run, against, stage(progress, 3, 4))
    return TrackingOutcome(report, run, changes, bounds, counts, scaling, played)


def _undefined(point: Array, round_number: int) -> str:
    return (
        f"In round {round_number} the function is undefined at or just beyond "
        f"{format_point(point)}. Move the start, or choose a domain on which the moving function "
        "stays defined."
    )


def _message(run: Run) -> str:
    budget = f" of a budget of {run.track.budgets.sum():,.0f}" if run.has_budget else ""
    return (
        f"{run.settings.rounds:,} rounds took {run.track.calls.sum():,} gradient calls{budget}. "
        f"The largest gap was {format_number(run.gaps.max(), 3)}, against ε = "
        f"{format_number(run.settings.epsilon, 3)}."
    )


def _checks(run: Run, changes: Array, bounds: Array) -> list[Check]:
    settings, constants = run.settings, run.settings.constants
    rounding = 1e-12 * (
        np.abs(run.problem.minima).max() + abs(run.problem.first_gap) + settings.drift
    )
    drift = claims.DRIFT.compare(changes, settings.drift, rounding=rounding)
    if not run.has_budget:
        rest = claims.WARM_START, claims.ACCURACY, claims.ENVELOPE, claims.CALLS
        return [drift, *(claim.not_applicable(claims.NOT_PL) for claim in rest)]
    opening = np.r_[np.inf, np.full(settings.rounds - 1, 2 * settings.drift + settings.epsilon)]
    return [
        drift,
        claims.WARM_START.compare(run.opening_gaps, opening, assuming=constants, rounding=rounding),
        claims.ACCURACY.compare(run.gaps, settings.epsilon, assuming=constants, rounding=rounding),
        claims.ENVELOPE.compare(run.gaps, bounds, assuming=constants, rounding=rounding),
        claims.check_calls(run.track.calls, run.closed_form, constants),
    ]
