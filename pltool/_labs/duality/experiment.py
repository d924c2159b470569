"""The duality experiment."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Vector
from pltool._engine.core.errors import FieldError
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.progress import Progress
from pltool._engine.domains import AnyDomain
from pltool._engine.duality.analysis import analyse
from pltool._engine.duality.links import Link, links_of
from pltool._engine.duality.relaxation import Relaxation
from pltool._engine.problems import AnyProblem, Problem, TypedProblem
from pltool._labs.common.lab import Outcome
from pltool._labs.common.space import axes_parameter, check_axes, unused_axes
from pltool._labs.duality.outcome import duality_outcome
from pltool._labs.game.posing import ProblemExperiment


@component
class DualityExperiment(ProblemExperiment):
    title: ClassVar[str] = "Duality"
    about: ClassVar[str] = "Set a constraint's price, and see what the constraint costs."
    panels: ClassVar[str] = "theta dual values sensitivity"

    lab: Literal["duality"] = "duality"
    problem: AnyProblem = parameter(
        TypedProblem(subject_to=("x + y <= 2",)),
        "Function",
        "What to minimize, and under which constraints.",
        first=True,
        resets=("domain", "start", "axes", "multipliers", "focus"),
    )
    multipliers: Vector | None = parameter(
        None,
        "Held multipliers",
        "One for each constraint, separated by commas. Leave it empty to hold the best ones.",
        first=True,
    )
    focus: int | None = parameter(
        None,
        "Constraint to draw",
        "The number of the multiplier whose curves are drawn. Left out, it is the heaviest.",
        least=1,
        most=1000,
    )
    axes: tuple[int, int] = axes_parameter()
    start: Vector | None = parameter(None, "Start", "Where local searches begin.")
    domain: AnyDomain | None = parameter(
        None, "Domain Θ", "The Lagrangian is minimized over this set, which has no multiplier."
    )

    def __post_init__(self) -> None:
        count = len(self._links)
        if self.focus and self.focus > count:
            last = f"the last multiplier is number {count}. Lower it."
            raise FieldError("focus", last if count else "there is no constraint. Leave it out.")
        _ = self._keeps_signs  # It refuses multipliers that do not fit.

    @cached_property
    def _statement(self) -> AnyProblem:
        """Proxies are for a θ-player, and there is none here."""
        typed = self.problem
        return replace(typed, proxies=()) if isinstance(typed, TypedProblem) else typed

    @cached_property
    def posed(self) -> Problem:
        domain, start = self._space
        problem = self._statement.on(domain, domain.project(np.array(start, dtype=float)))
        check_axes(self.axes, problem.dimension)
        return problem

    @cached_property
    def _links(self) -> list[Link]:
        return links_of(self._statement, self.posed)

    @cached_property
    def _keeps_signs(self) -> bool | None:
        """Sign constraints that are given no multipliers stay in the domain."""
        if self.multipliers is None:
            return None
        priced = links = self._links
        if len(self.multipliers) != len(links):
            priced = Relaxation(self.posed, links, keeps_signs=True).priced
        if len(self.multipliers) != len(priced):
            fewer = f", or {len(priced)} without those of the sign constraints"
            raise FieldError(
                "multipliers",
                f"the problem has {len(links)}{fewer if priced != links else ''}, and you gave "
                f"{len(self.multipliers)}. Give one for each <=, >= and =, or leave them out.",
            )
        for index, (link, value) in enumerate(zip(priced, self.multipliers, strict=True)):
            if value < 0 and not link.equality:
                raise FieldError(
                    f"multipliers.{index}",
                    f"{value:g} is not allowed: only an equality's multiplier may be negative.",
                )
        return priced != links

    def unused(self) -> Mapping[str, str]:
        unused = {"seed": "", "problem.proxies": ""} | unused_axes(self.posed.dimension)
        return unused | ({"focus": ""} if len(self._links) < 2 else {})

    def compute(self, progress: Progress) -> Outcome:
        analysis = analyse(self._statement, *self._space, self._keeps_signs)
        held = None if self.multipliers is None else np.array(self.multipliers, dtype=float)
        return duality_outcome(analysis, held, self.focus, self.notices)
