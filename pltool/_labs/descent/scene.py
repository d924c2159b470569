"""The picture of a descent run and its rivals."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from pltool._data.wording import counted
from pltool._engine.core.arrays import Array, padded
from pltool._engine.core.ending import HUGE
from pltool._engine.core.pseudocode import Pseudocode
from pltool._engine.descent.race import Race
from pltool._engine.descent.rates import fitted_slope, measured_rates, own_rate
from pltool._engine.descent.run import DescentRun
from pltool._engine.descent.step_sweep import StepSweep
from pltool._engine.methods.gradient_descent import GradientDescent
from pltool._engine.methods.protocol import Measure
from pltool._labs.common.algorithm import algorithm_panel
from pltool._labs.common.explaining import explained
from pltool._labs.descent.explanations import ALGORITHM, EXPLANATIONS
from pltool._labs.descent.ideas import Idea, idea_of, of_rival
from pltool._labs.descent.paths import path_view
from pltool._scene import Axis, Caption, Line, Mark, Moving, Point, Scene, Trail, View
from pltool._scene.algorithm import Algorithm
from pltool._scene.marks import Dash

Runs = Sequence[DescentRun]
"""The one to follow, then its rivals."""

_COLORS = "theta", "other", "g1", "g3"
_CLASS_DASHES: dict[str, Dash] = {"convex": "dashed", "smooth": "dotted", "PL": "dotted"}


def descent_scene(
    race: Race, sweep: Callable[[], StepSweep], axes: tuple[int, int], whole: bool = True
) -> Scene:
    """Unless it is `whole`, it has only the panels that its layout names."""
    runs, run = race.runs, race.runs[0]
    ticks, properties = len(run.points), run.properties
    colors = {each.method.title: color for each, color in reversed(_colored(runs))}
    makers: dict[str, Callable[[], list[View]]] = {
        "theta": lambda: [path_view(_colored(runs), axes, race.has_named_rivals)],
        "gap": lambda: [_gap_view(race)],
        "rates": lambda: _rates_views(runs, colors),
        "size": lambda: [_sweep_view(run, sweep(), colors.get(GradientDescent.title, "muted"))],
        "flat": lambda: [_stationarity_view(runs)],
        "distance": lambda: [_distance_view(runs)],
    }
    second = "rates" if run.guarantees and not race.has_named_rivals else "distance"
    if any(np.any(np.diff(each.costs) != 1) for each in runs):
        makers["calls"], second = lambda: [_calls_view(race)], "calls"
    if run.method.takes_short_steps and (run.exceeded_limit or run.method.step):
        second = second if race.has_named_rivals else "size"
    ideas = [idea_of(each, ticks) for each in (runs if race.has_named_rivals else runs[:1])]
    if views := _idea_views(runs, ideas):
        makers["idea"] = lambda: views
        second = second if second == "calls" and len(runs) > 2 and race.has_named_rivals else "idea"
    if run.splitting.weight:
        makers["zeros"] = lambda: [_zeros_view(runs)]
    layout = ["theta gap", f"theta {second}"]
    if run.splitting.weight and len(properties.start) > 2:  # a slice would hide the zeros
        layout[0] = "zeros gap"
    named = " ".join(layout).split()
    panels = {key: make() for key, make in makers.items() if whole or key in named}
    seconds = float(np.clip(ticks / 3, 6, 20))
    caption = _caption(run, ideas[0])
    scene = Scene(panels, layout, [1, 1.05], Moving(np.arange(ticks)), caption, "Step", seconds)
    if ticks > 1:
        scene = replace(
            scene, layout=[f"{layout[0].split()[0]} algorithm", *layout], algorithm=_algorithm(run)
        )
    return explained(scene, "descent", EXPLANATIONS)


def _algorithm(run: DescentRun) -> Algorithm:
    """A tick shows the step that leaves it, so θ's own move belongs to the next."""
    *preparing, move = run.method.pseudocode(run)
    steps, title = np.minimum(run.k, run.k[-2]), f"{run.name[0].upper()}{run.name[1:]}, from step"
    where = {"f": "f is the function to be minimized."}
    return algorithm_panel(Pseudocode(preparing, [move]), "descent", title, steps, ALGORITHM, where)


def _colored(runs: Runs) -> list[tuple[DescentRun, str]]:
    return list(zip(runs, _COLORS, strict=False))


def _idea_views(runs: Runs, ideas: Sequence[Idea | None]) -> list[View]:
    """One for each kind of idea in the race, under its first method's name."""
    views: dict[str, View] = {}
    for place, (run, idea) in enumerate(zip(runs, ideas, strict=False)):
        if idea:
            view = idea.view if place == 0 else of_rival(idea.view, place, _COLORS[place])
            views.setdefault(view.title, replace(view, name=run.label))
    return list(views.values())


def _series(runs: Runs, measure: Measure, series: Sequence[Array]) -> list[Trail]:
    """The bounds, then each run's series, with that of the run to follow on top."""
    ticks, bounds, curves = len(runs[0].points), [], []
    for (run, color), values in reversed(list(zip(_colored(runs), series, strict=True))):
        if (rule := run.drawn_guarantee(measure)) and rule.drawn:
            bound = padded(rule.bound, ticks)
            bounds.append(Trail(bound, color, rule.drawn[1], dash="dashed", width=1.5, head=0))
            if rule.observed_label:
                observed, name = padded(rule.observed, ticks), f"its {rule.observed_label}"
                curves.append(Trail(observed, color, name, dash="dotted", head=0))
        denotes = "θ" if run is runs[0] else ""
        curves.append(Trail(padded(values, ticks), color, run.label, width=2.3, denotes=denotes))
    return [*bounds, *curves]


def _stationarity_view(runs: Runs) -> View:
    trails = _series(runs, "stationarity", [each.stationarity for each in runs])
    return View("The least ‖∇f‖² or D so far", trails, _log_axis(trails))


def _distance_view(runs: Runs) -> View:
    trails = _series(runs, "distance", [each.distances for each in runs])
    return View("Distance to the minimizer", trails, _log_axis(trails))


def _log_axis(trails: Sequence[Trail]) -> Axis:
    return Axis.around("", *(trail.y for trail in trails), log=True)


def _gap_axis(run: DescentRun, gaps: Array) -> Axis:
    # A run that blows up leaves by the top, so that its start stays on the axis.
    ceiling = min(max(1e4 * run.gaps[0], np.nanmax(run.gaps)), 1e12 * run.gaps[0], HUGE / 10)
    floor = max(1e-3 * run.properties.rounding, 1e-14 * run.gaps[0])
    return Axis.around("", np.clip(gaps, floor, ceiling), log=True)


def _gap_view(race: Race) -> View:
    runs, ticks = race.runs, len(race.runs[0].points)
    if runs[0].properties.no_minimum:
        marks = _series(runs, "gap", [run.values for run in runs])
        return View("The value of f", marks, Axis.around("", marks[-1].y), readout=True)
    marks = _series(runs, "gap", [run.gaps for run in runs])
    title = "The gap: no bound applies" if runs[0].guarantees else "The gap"
    if len(marks) > len(runs):
        title = "The gap, under the bound for its class"
        if not runs[0].drawn_guarantee("gap"):
            title = "The gap, with its rivals' bounds"
    axis = _gap_axis(runs[0], np.concatenate([mark.y for mark in marks]))
    return View(title, [*_finish(race, ticks - 1, "step"), *marks], axis, readout=True)


def _finish(race: Race, end: float, against: str) -> list[Mark]:
    """The line at ε, and where each method crosses it."""
    if not (race.has_named_rivals and race.epsilon):
        return []
    marks: list[Mark] = [Line(np.c_[[0, end], [race.epsilon] * 2], "muted", width=1, opacity=0.7)]
    marks.append(Point(np.array([0.03 * end, race.epsilon]), "muted", "ε", "none", 0, "below"))
    for run, color in _colored(race.runs):
        if arrival := race.arrival(run):
            place = np.array([getattr(arrival, against), race.epsilon])
            marks.append(Point(place, color, symbol="diamond", size=4))
    return marks


def _calls_view(race: Race) -> View:
    """A method that takes several gradients a step may lead by steps and trail by cost."""
    run, ticks, marks = race.runs[0], len(race.runs[0].points), []
    for each, color in reversed(_colored(race.runs)):
        heights = padded(each.values if run.properties.no_minimum else each.gaps, ticks)
        marks.append(Trail(heights, color, each.label, x=padded(each.costs, ticks), width=2.3))
    plain = not any(each.value_calls.any() or each.hessian_calls.any() for each in race.runs)
    x = Axis("gradients" if plain else "calls", 0, max(each.costs[-1] for each in race.runs) or 1)
    if run.properties.no_minimum:
        return View("The value of f, by calls", marks, Axis.around("", run.values), x)
    y = _gap_axis(run, np.concatenate([mark.y for mark in marks]))
    return View("The gap, by calls to the oracle", [*_finish(race, x.high, "cost"), *marks], y, x)


def _zeros_view(runs: Runs) -> View:
    ticks, f = len(runs[0].points), runs[0].properties
    marks = [
        Trail(padded((run.points == 0).sum(axis=1), ticks), color, run.label, width=2.3 + 1.5 * at)
        for at, (run, color) in enumerate(_colored(runs))
    ]
    if not f.no_minimum:
        best = np.full(ticks, (f.minimizer == 0).sum())
        marks.insert(0, Trail(best, "theory", "the minimizer", dash="dashed", width=1.2, head=0))
    y = Axis("", -0.3, len(f.start) + 0.3)
    return View("Coordinates that are exactly 0", marks[::-1], y, readout=True)


def _rates_views(runs: Runs, colors: Mapping[str, str]) -> list[View]:
    def view(name: str, against: str, title: str, lines: Sequence[Line]) -> View:
        points = np.vstack([[100, 10], *(np.asarray(line.points) for line in lines)])
        x, y = Axis.around(against, points[:, 0], log=True), Axis.around("", points[:, 1], log=True)
        return View(title, lines, y, x, name)

    hard: dict[str, list[Line]] = {"κ": [], "1/ε": []}
    for rate in measured_rates():
        words = f", {rate.function_class.removesuffix('ly convex')}:"
        if rate.against == "κ":
            words = ", PL: slope" if rate.function_class == "PL" else ": slope"
        label = f"{rate.method.label}{words} {rate.slope:.2f}"
        color = colors.get(rate.method.title, "muted")
        dash = _CLASS_DASHES.get(rate.function_class, "solid")
        hard[rate.against].append(Line(np.c_[rate.x, rate.steps], color, label, dash, dots=3))
    own = []
    for run, color in _colored(runs):
        x, steps = own_rate(run)
        if len(x) > 1:
            label = f"{run.label}: slope {fitted_slope(x, steps):.2f}"
            own.append(Line(np.c_[x, steps], color, label, dots=3))
    return [
        view("Against κ", "κ", "Steps to ε on hard functions", hard["κ"]),
        view("Against 1/ε", "1/ε", "Steps to ε on hard functions", hard["1/ε"]),
        view("This run", "1/ε", "Steps to ε on this function", own),
    ]


def _sweep_view(run: DescentRun, sweep: StepSweep, color: str) -> View:
    first, beta = run.gaps[0], run.properties.own.beta.value
    y = Axis.around("", np.clip(sweep.gaps, 1e-12 * first, 1e4 * first), log=True)
    marks: list[Mark] = []
    for share in () if run.properties.own.faults else (1, 2):
        marks.append(Line(np.c_[[share / beta] * 2, [y.low, y.high]], "theory", dash="dashed"))
        marks.append(Point(np.array([share / beta, y.high]), "theory", f"{share}/β", "none"))
    own = np.array([run.size, np.clip(sweep.gaps[-1], y.low, y.high)])
    marks.append(Line(np.c_[sweep.sizes, sweep.gaps][:-1], color))
    if run.method.takes_short_steps:
        marks.append(Point(own, color, "η", "ring", 6))
    title = f"Gradient descent's gap after {counted(sweep.count, 'step')}"
    return View(title, marks, y, Axis("η", 0, 1.03 * sweep.sizes.max()))


def _caption(run: DescentRun, idea: Idea | None) -> Caption:
    templates = [
        "The next step stays in the domain, and takes the gap from {gap} to {next}.",
        "The next step leaves the domain. Projection moves it back by {back}, and the gap goes "
        "from {gap} to {next}.",
        "The next step raises the gap from {gap} to {next}.",
        "The run ends with a gap of {gap}.",
        "The function has no minimum here, so there is no gap to measure.",
        "θ has reached a minimizer: the gap is 0, to within rounding.",
        "The gap is past 10³⁰.",
        "θ is outside the domain, where it has no gap.",
        "The next step lands outside the domain, and is not projected back.",
    ]
    if run.properties.unconstrained or run.splitting.weight or not run.corrections.any():
        templates[0] = "The next step takes the gap from {gap} to {next}."
    if run.splitting.weight:
        templates[1] = templates[0]
    if idea and idea.sentence:
        templates[:3] = [f"{idea.sentence} {template}" for template in templates[:3]]
    rises = np.diff(run.gaps) > run.properties.rounding
    arrived = run.gaps[:-1] <= 1e-14 * (abs(run.properties.minimum) + 1e-16 * run.gaps[0])
    choice = np.r_[np.select([rises, arrived, run.corrections > 0], [2, 5, 1], 0), 3]
    choice[np.isnan(run.gaps)] = 4
    choice[run.gaps >= HUGE] = 6
    choice[:-1][run.outside[1:]] = 8
    choice[run.outside] = 7
    values = {"gap": run.gaps, "next": np.r_[run.gaps[1:], 0], "back": np.r_[run.corrections, 0]}
    values |= {name: np.r_[each, 0] for name, each in (idea.values if idea else {}).items()}
    return Caption(templates, Moving(choice), {name: Moving(each) for name, each in values.items()})
