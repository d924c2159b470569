"""The picture of a fair fit. A group has one colour: as dots, as a rate, and in λ and M."""

from typing import Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.fairness.audit import Audit
from pltool._engine.fairness.counts import Measure, interval, spelled
from pltool._engine.fairness.rules import EVERYONE, Limit
from pltool._labs.common.explaining import explained
from pltool._labs.common.simplex import PASSING
from pltool._labs.fairness.applicants import Applicants
from pltool._labs.fairness.explanations import EXPLANATIONS
from pltool._labs.fairness.study import Study
from pltool._scene import (
    Axis,
    Band,
    Caption,
    Line,
    Mark,
    Matrix,
    Moving,
    Point,
    Scene,
    Trail,
    View,
    indexed,
)

_MOST_NAMED = 12
_ROWS_AT_ONCE = 7
_LARGEST_MATRIX = 25
_SHORT: dict[Measure, str] = {"selection": "Rate", "true_positive": "TPR", "false_positive": "FPR"}


def fairness_scene(study: Study, applicants: Applicants | None) -> Scene:
    columns = range(len(study.groupings))
    panels = {
        "rates": [_rates(study, m, column) for column in columns for m in study.rule.measures],
        "lambda": [_weights(study)],
        "error": [_error(study)],
    }
    history = study.fit.history
    if history.matrices is not None and history.weights.shape[1] <= _LARGEST_MATRIX:
        panels["matrix"] = [_matrix(study, history.matrices)]
    beside = "matrix" if "matrix" in panels else "lambda"
    layout, widths = [f"rates lambda {beside}", "rates error error"], [2.1, 1.15, 1]
    if applicants:
        panels["plane"] = [applicants.view(study.fit)]
        layout = ["plane rates error", "plane lambda matrix"]
        widths = [2.05, 1.3, 1.05]
    for audit in study.audits:
        panels[audit.title.lower()] = [
            _before_and_after(study, audit, measure, column, groups)
            for column in columns
            for measure in study.rule.measures
            for groups in _pages(len(study.groupings[column].names))
        ]
    if study.levels is not None:
        panels["curve"] = [_curve(study, study.levels)]
    clock = Moving(np.arange(1, len(history.points) + 1))
    scene = Scene(panels, layout, widths, clock, _caption(study), seconds=12)
    return explained(scene, "fairness", EXPLANATIONS)


def _color(study: Study, column: int, group: int) -> str:
    return f"g{1 + sum(study.training.counter.groups_per_column[:column]) + group}"


def _colors(study: Study) -> list[str]:
    return ["g0", *(_color(study, at.column, at.group) for at in study.fit.constraints.limits)]


def _clipped(name: str, limit: int = 18) -> str:
    return name if len(name) <= limit else f"{name[: limit - 1]}…"


def _button(study: Study, measure: Measure, column: int) -> str:
    name = _clipped(study.groupings[column].column, 10) if len(study.groupings) > 1 else ""
    return f"{name} {_SHORT[measure]}".strip() if len(study.rule.measures) > 1 else name


def _rates(study: Study, measure: Measure, column: int) -> View:
    rule, names = study.rule, study.groupings[column].names
    rates = study.training.counter.rates(study.fit.tallies, measure, column)
    lower, upper = 100 * np.clip(rule.band(rule.reference(rates)), 0, 1)
    one_sided = rule.strictest == 1
    y = Axis.around("%", 100 * rates, lower, *([] if one_sided else [upper]))
    marks: list[Mark] = [
        Band(lower, upper, "feasible", opacity=0.3),
        Trail(lower, "theory", "least", dash="dashed", width=1.5, head=0),
        Trail(100 * rates[:, -1], "muted", "everyone", width=1.2, head=0),
    ]
    if not one_sided:
        marks.append(Trail(upper, "theory", "most", dash="dashed", width=1.5, head=0))
    furthest = np.argsort(-np.abs(rates[0, :-1] - rates[0, -1]))[:_MOST_NAMED]
    for group, name in enumerate(names):
        label = _clipped(name) if group in furthest else ""
        color = _color(study, column, group)
        marks.append(Trail(100 * rates[:, group], color, label, width=2.5 if label else 1, head=4))
    title = f"{spelled(measure).capitalize()} rates"
    return View(title, marks, y, name=_button(study, measure, column))


def _weights(study: Study) -> View:
    weights, limits = study.fit.history.weights, study.fit.constraints.limits
    names = ["error", *(_limit_name(study, limit) for limit in limits)]
    tops = np.cumsum(weights, axis=1)
    bands = [
        Band(top - own, top, color, f"{indexed('λ', index)} {name}" if own[-1] > 0.04 else "", 0.75)
        for index, (top, own, color, name) in enumerate(
            zip(tops.T, weights.T, _colors(study), names, strict=True)
        )
        if own.max() > 0.002
    ]
    return View("Weights λ", bands, Axis("", 0, 1))


def _limit_name(study: Study, limit: Limit) -> str:
    group = _clipped(study.groupings[limit.column].names[limit.group], 8)
    measure = f"{_SHORT[limit.measure]} " if len(study.rule.measures) > 1 else ""
    return f"{group} {measure}{limit.side}"


def _matrix(study: Study, matrices: Array) -> View:
    labels = [indexed("g", index) for index in range(matrices.shape[1])]
    weights = Moving(study.fit.history.weights)
    matrix = Matrix(Moving(matrices), labels, _colors(study), weights, "λ", sentences=PASSING)
    return View("Swap matrix M", [matrix], x=Axis(), bare=True)


def _error(study: Study) -> View:
    errors = 100 * study.fit.history.values[:, 0]
    unconstrained, delivered = (
        100 * study.training.error(name) for name in ("unconstrained", "shrunk")
    )

    def level(error: float) -> Array:
        return np.array([[1, error], [len(errors), error]])

    marks: list[Mark] = [
        Line(level(unconstrained), "muted", "no rule", dash="dotted"),
        Line(level(delivered), "ink", "delivered", width=1),
        Trail(errors, "g0", "θ"),
    ]
    return View("Training error", marks, Axis.around("%", errors, unconstrained, delivered))


def _pages(count: int) -> list[list[int]]:
    """Groups in sets that leave room for each name beside its row. Too many go unnamed, in one."""
    pages = -(-count // _ROWS_AT_ONCE) if count <= 2 * _ROWS_AT_ONCE else 1
    return [page.tolist() for page in np.array_split(np.arange(count), pages)]


def _before_and_after(
    study: Study, audit: Audit, measure: Measure, column: int, groups: list[int]
) -> View:
    """A row for each group: its rate and interval without the rule, and with it."""
    rule, every = study.rule, study.groupings[column].names
    names = [every[group] for group in groups]
    counts = audit.counter.counts(measure, column)
    before, after = (audit.rates(name, measure, column) for name in ("unconstrained", "shrunk"))
    lower, upper = rule.band(rule.reference(after))
    x = Axis.around("", *interval(before, counts), *interval(after, counts), lower)
    named = len(names) <= _ROWS_AT_ONCE
    left = x.low - (x.high - x.low) * named * 0.035 * min(max(map(len, names)), 12)
    corners = np.array([[lower, 0], [upper, 0], [upper, len(names)], [lower, len(names)]])
    marks: list[Mark] = [Line(corners, "feasible", width=0, closed=True, fill=0.3)]
    # The rows have no scale, so the view is bare and rules its own axis.
    step = next(step for step in (1, 2, 5, 10, 20, 50) if 100 * (x.high - x.low) <= 6 * step)
    for tick in range(step, 100, step):
        rule_line = np.array([[tick / 100, 0], [tick / 100, len(names)]])
        if 0.04 < (tick / 100 - x.low) / (x.high - x.low) < 0.94:
            marks.append(Line(rule_line, "muted", width=1, opacity=0.2))
            marks.append(Point(rule_line[0], "muted", f"{tick}%", "none", 1, "below"))
    for rates, delivered in ((before, False), (after, True)):
        low, high = interval(rates, counts)
        for row, (group, name) in enumerate(zip(groups, names, strict=True)):
            height = len(names) - row - (0.68 if delivered else 0.42)
            color = _color(study, column, group) if delivered else "muted"
            span = np.array([[low[group], height], [high[group], height]])
            marks.append(Line(span, color))
            symbol: Literal["dot", "ring"] = "dot" if delivered else "ring"
            marks.append(Point(np.array([rates[group], height]), color, "", symbol, 3.5))
            if delivered and named:
                place = np.array([left, height - 0.15])
                marks.append(Point(place, color, _clipped(name, 12), "none", 1))
    title, y = f"{audit.title}: ○ no rule, ● delivered", Axis("", -0.13 * len(names), len(names))
    x = Axis("", left, x.high)
    page = f" {groups[0] + 1}–{groups[-1] + 1}" if len(groups) < len(every) else ""
    return View(title, marks, y, x, f"{_button(study, measure, column)}{page}".strip(), bare=True)


def _curve(study: Study, levels: Array) -> View:
    rule, marks = study.rule, list[Mark]()
    heights = []
    for audit, color in zip(study.audits, ("g0", "other"), strict=False):
        if audit.curve is not None:
            errors, own = 100 * audit.curve, 100 * audit.error("shrunk")
            heights += [*errors, own]
            curve = np.column_stack([levels, errors])
            marks.append(Line(curve, color, audit.title.lower(), dots=2.5))
            label = "this run" if audit is study.training else ""
            marks.append(Point(np.array([rule.level, own]), "theta", label))
    x = Axis.around(rule.symbol, levels)
    return View("Error against strictness", marks, Axis.around("%", np.array(heights)), x)


def _caption(study: Study) -> Caption:
    values = study.fit.history.values
    templates = ["Error {error}%. Every group is in its band, so λ shifts towards the error."]
    for limit in study.fit.constraints.limits:
        names = study.groupings[limit.column].names
        beside = "" if limit.against == EVERYONE else f" beside that of “{names[limit.against]}”"
        whose = f"The {spelled(limit.measure)} rate of “{names[limit.group]}”{beside}"
        # The joiner keeps a name such as {error} from being filled in.
        whose = whose.replace("{", "{\N{WORD JOINER}")
        templates.append(
            f"Error {{error}}%. {whose} is {{miss}} points too {limit.side}, so its weight rises."
        )
    violations = np.c_[np.zeros(len(values)), values[:, 1:]]
    series = {"error": 100 * values[:, 0], "miss": np.ceil(1e4 * violations.max(axis=1)) / 100}
    moving = {name: Moving(each) for name, each in series.items()}
    return Caption(templates, Moving(violations.argmax(axis=1)), moving)
