"""What the labs on one still function share: its keys, its picture and its note."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pltool._engine.arrays import Array, Vector
from pltool._engine.constants import Given
from pltool._engine.domains import AnyDomain, Bounds, Domain
from pltool._engine.lazy import cached_property
from pltool._engine.objectives import Objective
from pltool._engine.objectives.survey import Survey
from pltool._engine.parameters import parameter
from pltool._labs.halted import Halted
from pltool._labs.lab import Note, Report
from pltool._labs.plane import Plane, frame_around
from pltool._labs.prose import constants_sentence, math
from pltool._labs.space import check_axes, settle_space, start_notices, written
from pltool._scene import Field, Line, Mark, Point, Trail, View, figure


def domain_menu() -> AnyDomain | None:
    return parameter(None, "Domain Θ", "Every step is projected back onto this set.", first=True)


def given_parameter() -> Given:
    return parameter(Given(), "Assumed constants", "Assume a μ or β of your own, right or wrong.")


def settle(experiment: Any, default_domain: Callable[[int], AnyDomain]) -> dict[str, Any]:
    """The domain and start of an experiment with an objective, checked against each other."""
    objective: Objective = experiment.objective
    domain, start = settle_space(
        experiment.domain, experiment.start, objective.natural_dimension, default_domain
    )
    objective.check_dimension(len(start))
    check_axes(experiment.axes, len(start))
    return {"domain": domain, "start": start}


def survey_of(experiment: Any) -> tuple[Survey, list[str]]:
    """With notices on the start."""
    domain: Domain = experiment.domain
    start: Vector = experiment.start
    inside = domain.project(np.array(start, dtype=float))
    survey = Survey(experiment.objective, domain, inside, experiment.given)
    return survey, start_notices(domain, start)


def is_defined(objective: Objective, points: Array) -> NDArray[np.bool]:
    slopes = objective.gradient(points)
    return np.isfinite(objective.value(points) + slopes.sum(axis=-1) + points.sum(axis=-1))


def undefined_at(point: Array) -> str:
    return (
        f"The function or its gradient is undefined at {written(point)}. Move the start, or "
        "choose a domain on which both are defined."
    )


def halted(survey: Survey, notices: Sequence[str]) -> Halted:
    report = Report("undefined", undefined_at(survey.start), notices)
    return Halted(report, survey.objective.value, survey.domain, survey.start, ["step"])


def constants_summary(survey: Survey) -> dict[str, Any]:
    summary = survey.constants.summary()
    if survey.not_smooth:
        summary["beta"]["value"] = float("inf")
    return summary


def function_note(survey: Survey, more: str = "") -> Note:
    constants = survey.constants
    sentence = constants_sentence(constants)
    if survey.not_smooth:
        sentence = (
            f"μ = {figure(constants.mu.value)} ({constants.mu.origin}). {survey.not_smooth} "
            f"A typical curvature, {figure(constants.beta.value)}, stands in for it in the step."
        )
    return Note("The function", f"{math('f = ' + survey.objective.latex)}\n\n{sentence} {more}")


def square_around(points: Array) -> Bounds:
    """A frame with a margin, at a round size and place so that it seldom moves."""
    low, high = points.min(axis=0), points.max(axis=0)
    half_width = 2.0 ** (np.ceil(6 * np.log2(max(0.57 * float((high - low).max()), 1e-6))) / 6)
    middle = np.round((low + high) / 2 / (half_width / 8)) * (half_width / 8)
    return middle - half_width, middle + half_width


def tinted(outline: Array | None) -> list[Mark]:
    """The inside of a set, where the picture goes on beyond it."""
    return [] if outline is None else [Line(outline, "feasible", width=0, closed=True, fill=0.3)]


@dataclass(frozen=True)
class Terrain:
    """The function as a ground for marks. With one variable, points ride on its graph."""

    survey: Survey
    axes: tuple[int, int]
    beyond: Array | None = None
    """Points outside the domain that must show."""

    @cached_property
    def plane(self) -> Plane:
        survey = self.survey
        through = survey.start if survey.no_minimum else survey.minimizer
        landmarks = np.stack([survey.start, through])
        bounds = frame_around(survey.domain, landmarks)
        if not survey.bounded:
            reach = max(1.1 * float(np.abs(survey.start - through).max()), 2)
            half_width = 2.0 ** (np.ceil(3 * np.log2(reach)) / 3)
            bounds = through - half_width, through + half_width
        if self.beyond is not None:
            lower, upper = bounds if survey.bounded else (landmarks.min(0), landmarks.max(0))
            margin = (upper - lower).max() / 2
            beyond = np.clip(self.beyond, lower - margin, upper + margin)
            bounds = square_around(np.vstack([lower, upper, beyond]))
        return Plane(survey.domain, bounds, through, self.axes)

    def place(self, points: Array) -> Array:
        if self.plane.dimension > 1:
            return self.plane.flat(points)
        return np.stack([points[..., 0], self.survey.objective.value(points)], axis=-1)

    def trail(self, points: Array, color: str, label: str, ticks: int, **style: Any) -> Trail:
        x, y = padded(self.place(points), ticks).T
        return Trail(y, color, label, x=x, **{"head": 5.5, "preview": False, **style})

    def view(self, title: str, marks: Sequence[Mark]) -> View:
        survey, plane = self.survey, self.plane
        if not survey.no_minimum:
            marks = [Point(self.place(survey.minimizer), "ink", "minimizer", "star", 6), *marks]
        if plane.dimension == 1:
            heights = survey.objective.value(plane.curve_nodes)
            return plane.curve_view(title, heights, marks, survey.start)
        clipped = self.beyond is None and survey.bounded
        field = Field(
            plane.grids(survey.objective.value), "f", clip=plane.clip if clipped else None
        )
        ground = [field, *([] if clipped else tinted(plane.clip)), *self._floors()]
        title += ", sliced at the minimizer" if plane.dimension > 2 else ""
        return plane.view(title, [*ground, *marks], survey.start)

    def _floors(self) -> list[Mark]:
        if self.plane.dimension != 2:
            return []
        (left, bottom), (right, top) = self.plane.bounds
        x, marks = np.linspace(right, left, 241), list[Mark]()
        for label, y in self.survey.objective.floors(x).items():
            points = np.c_[x, y]
            inside = np.abs(self.survey.domain.project(points) - points).max(axis=1) < 1e-9
            points[~inside | (y < bottom) | (y > top)] = np.nan
            marks.append(Line(points[:200], "muted", label, width=0))
            marks.append(Line(points, "muted", width=1.5))
        return marks


def padded(series: Array, ticks: int) -> Array:
    """Cut or filled with NaN to a row for each tick."""
    rows = np.full((ticks, *series.shape[1:]), np.nan)
    rows[: len(series)] = series[:ticks]
    return rows
