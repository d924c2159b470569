"""How a descent run ended, in plain words."""

from collections.abc import Sequence

import numpy as np

from pltool._data.wording import counted
from pltool._engine.core.ending import Ending
from pltool._engine.core.text import listed
from pltool._engine.descent.race import Race
from pltool._engine.descent.run import DescentRun
from pltool._labs.common.function import undefined_at
from pltool._labs.common.lab import Note
from pltool._labs.common.prose import literal, table
from pltool._scene import format_number

_NO_SAFE_STEP = "With no β for this function and domain, no constant step is known to be safe."


def completion(race: Race) -> str:
    run, *rivals = race.runs
    after = f"After {counted(run.k[-1], 'step')}"
    values = (
        f"the value is {format_number(run.values[-1], 3)}, from {format_number(run.values[0], 3)}"
    )
    if run.properties.no_minimum:
        return f"{after} {values}. No minimum was found, so there is no gap to measure."
    if run.outside[-1]:
        return f"{after} {values}. θ is outside the domain, so there is no gap to measure."
    gaps = f"{format_number(run.gaps[-1], 3)}, from {format_number(run.gaps[0], 3)}"
    sentences = [f"{after} the gap is {gaps}.", run.method.remark(run), *map(_of_rival, rivals)]
    return " ".join(filter(None, [*sentences, _standings(race)]))


def _of_rival(run: DescentRun) -> str:
    if run.failed_at is not None:
        return f"With {run.name} the run failed in step {len(run.points):,}."
    if run.outside[-1]:
        return f"With {run.name} θ ends outside the domain."
    return f"With {run.name} it is {format_number(run.gaps[-1], 3)}."


def _standings(race: Race) -> str:
    if race.epsilon is None or (race.first and race.first[0].step == 0):
        return ""
    finish = f"a gap of {format_number(race.epsilon)}"
    if not race.first:
        return f"None reached {finish}." if race.has_named_rivals else ""
    spent = [f"{each.cost:,}" for each in race.first]
    costs = listed(spent if len(set(spent)) > 1 else spent[:1])
    sentence = (
        f"First to {finish}: {listed([each.run.name for each in race.first])}, in step "
        f"{race.first[0].step:,}, for {costs} {'call' if costs == '1' else 'calls'} to the oracle."
    )
    if race.cheapest[0].cost < min(each.cost for each in race.first):
        names = listed([each.run.name for each in race.cheapest])
        sentence += f" Cheapest: {names}, for {race.cheapest[0].cost:,}."
    return sentence


def race_note(race: Race) -> Note:
    def row(run: DescentRun) -> list[str]:
        arrival, failed = race.arrival(run), run.ending is not Ending.COMPLETED
        last = "none" if np.isnan(run.gaps[-1]) else format_number(run.gaps[-1], 3)
        counts = run.calls, run.value_calls, run.hessian_calls
        spent = [f"{each[: arrival.step].sum():,}" for each in counts] if arrival else [""] * 3
        step = f"{arrival.step:,}" if arrival else "never"
        return [literal(run.name), step, *spent, run.ending.status if failed else last]

    header = "Method", "Arrives in step", "Gradients", "Values", "Hessians", "Last gap"
    rule = "With no minimum, there is nowhere to arrive."
    if race.epsilon is not None:
        rule = (
            f"A method arrives when its gap is first at most ε = {format_number(race.epsilon)}. "
            "The counts are up to then. In a total, a Hessian counts as one gradient for each "
            "variable."
        )
    return Note("The race", f"{table(header, map(row, race.runs))}\n\n{rule}")


def steps_taken(runs: Sequence[DescentRun]) -> str:
    """The constant steps, each as a share of 1/β if the function has a β."""
    properties, by_size = runs[0].properties, dict[float, list[str]]()
    for run in runs:
        if size := run.method.step_size(properties):
            by_size.setdefault(size, []).append(literal(run.name))
    sentences = []
    for size, names in by_size.items():
        share = format_number(size * properties.own.beta.value, 3)
        in_beta = "" if properties.own.faults else f", which is {share}/β"
        sentences.append(f"The step of {listed(names)} is η = {format_number(size)}{in_beta}.")
    shorter = "" if properties.not_smooth else ", and a step below 1/β puts 1/η in the place of β"
    return " ".join(
        [*sentences, f"In the bounds, r is the start's distance from the minimizer{shorter}."]
    )


def failure(run: DescentRun) -> str:
    properties, method, failed_at = run.properties, run.method, run.failed_at
    if run.ending is Ending.UNDEFINED and failed_at is not None:
        if np.isfinite(failed_at).all():
            return undefined_at(failed_at)
        return (
            f"In step {len(run.points):,} {run.name} gave a coordinate that is not a number. "
            "Look for a division by 0, or the root of a negative number."
        )
    if run.ending in (Ending.UNBOUNDED, Ending.NO_MINIMUM):
        return f"{properties.no_minimum} {properties.no_minimum_remedy}"
    if not method.step_limits(properties):
        remedy = method.divergence_remedy
        if len(run.points) == 1:
            return f"{method.remark(run) or f'The first step of {run.name} overflowed.'} {remedy}"
        return (
            f"Under {run.name} the value grew from {format_number(run.values[0], 3)} to "
            f"{format_number(run.values[-1], 3)} in {counted(run.k[-1], 'step')}"
            f"{'' if failed_at is None else ', and then overflowed'}. {remedy}"
        )
    key = "method.step" if method.step or not properties.given.beta else "given.beta"
    if properties.own.faults:
        return (
            f"The step {format_number(run.size)} is too long for the curvature that the run met. "
            f"{_NO_SAFE_STEP} Shorten {key}, or choose backtracking, which needs no β."
        )
    if run.ending is Ending.OVERSHOT:
        safe = format_number(1 / properties.own.beta.value)
        advice = f"A step of 1/β = {safe} is safe ({key})."
        if not method.takes_short_steps:
            advice = f"Shorten {key}."
        return f"{_excess(run)}, so each step overshoots by more than it gains. {advice}"
    return (
        f"The step {format_number(run.size)} exceeds 2/β for the curvature that the run met. "
        f"Change {key} for a shorter one, or choose a bounded domain."
    )


def _excess(run: DescentRun) -> str:
    assert run.exceeded_limit
    limit, symbols = run.exceeded_limit
    return f"The step {format_number(run.size)} exceeds {symbols} = {format_number(limit)}"


def warnings(race: Race) -> list[str]:
    run, found = race.runs[0], []
    properties = run.properties
    if run.ending is Ending.COMPLETED and not properties.no_minimum:
        if not properties.own.faults and run.exceeded_limit:
            found.append(f"{_excess(run)}, so θ need not settle.")
        elif properties.not_smooth and run.method.step_limits(properties):
            found.append(f"{_NO_SAFE_STEP} Backtracking and the subgradient method need no β.")
    return found + [
        f"{each.name} left the domain, {properties.domain.description}, in step "
        f"{each.outside.argmax():,}. Pass each point through oracle.project, or choose the "
        "domain whole_space."
        for each in race.runs
        if each.outside.any()
    ]
