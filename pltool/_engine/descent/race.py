"""Several methods from one start, and which of them arrives first."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pltool._engine.core.errors import FieldError
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.progress import Progress, stage
from pltool._engine.core.text import format_number
from pltool._engine.descent.run import DescentRun, run_method
from pltool._engine.methods.gradient_descent import GradientDescent
from pltool._engine.methods.nesterov import Nesterov
from pltool._engine.methods.protocol import Method
from pltool._engine.objectives.properties import FunctionProperties

MAX_RIVALS = 3


@dataclass(frozen=True)
class Arrival:
    run: DescentRun
    step: int
    cost: int


@dataclass(frozen=True)
class Race:
    runs: Sequence[DescentRun]
    """The one to follow, then its rivals."""
    has_named_rivals: bool
    given_epsilon: float | None

    @cached_property
    def epsilon(self) -> float | None:
        """The gap that counts as arriving. There is none without a minimum."""
        first, rounding = self.runs[0].gaps[0], self.runs[0].properties.rounding
        if not math.isfinite(first):
            return None
        usual = max(1e-3 * min(first, first**0.5), 10 * rounding, 1e-300)
        return self.given_epsilon or 10.0 ** math.floor(math.log10(usual))

    def arrival(self, run: DescentRun) -> Arrival | None:
        steps = np.flatnonzero(run.gaps <= (self.epsilon or 0))
        return Arrival(run, int(steps[0]), int(run.costs[steps[0]])) if len(steps) else None

    def _best(self, measure: str) -> list[Arrival]:
        arrivals = [each for run in self.runs if (each := self.arrival(run))]
        least = min((getattr(each, measure) for each in arrivals), default=0)
        return [each for each in arrivals if getattr(each, measure) == least]

    @property
    def first(self) -> list[Arrival]:
        """More than one is a tie."""
        return self._best("step")

    @property
    def cheapest(self) -> list[Arrival]:
        return self._best("cost")


def by_key(methods: Sequence[Method]) -> dict[str, Method]:
    """The one to follow and then its rivals, each under its key in the experiment."""
    first, *rivals = methods
    return {"method": first, **{f"rivals.{index}": each for index, each in enumerate(rivals)}}


def run_race(
    properties: FunctionProperties,
    method: Method,
    rivals: Sequence[Method],
    steps: int,
    epsilon: float | None,
    progress: Progress,
) -> Race:
    methods = by_key([method, *(rivals or usual_rivals(method))])
    for key, each in methods.items():
        if refusal := each.refusal(properties):
            raise FieldError(key, refusal)
    runs = []
    for index, (key, each) in enumerate(methods.items()):
        try:
            runs.append(run_method(properties, each, steps, stage(progress, index, len(methods))))
        except FieldError as error:  # A user's generator does not know its place in the race.
            field = key if error.field == "method" else error.field
            raise FieldError(field, error.problem) from error.__cause__
    return Race([_told_apart(run, runs) for run in runs], bool(rivals), epsilon)


def usual_rivals(method: Method) -> list[Method]:
    """The lecture's pair. If the method is one of them, the other takes the same step."""
    step = method.step if method.takes_short_steps else None
    pair = GradientDescent(step=step), Nesterov(step=step)
    return [rival for rival in pair if rival.title != method.title]


def _told_apart(run: DescentRun, runs: Sequence[DescentRun]) -> DescentRun:
    """Namesakes go by the settings in which they differ, and twins by their places."""
    namesakes = [each for each in runs if each.name == run.name]
    if len(namesakes) == 1:
        return run
    own, all_settings = _settings(run.method), [_settings(each.method) for each in namesakes]
    words = [word for word in own if any(word not in each for each in all_settings)]
    if all_settings.count(own) > 1:
        words.append(str(next(at for at, each in enumerate(namesakes, 1) if each is run)))
    suffix = f" ({', '.join(words)})" if words else ""
    return replace(run, name=run.name + suffix, label=run.label + suffix)


def _settings(method: Method) -> list[str]:
    def written(name: str, value: Any) -> str:
        if isinstance(value, bool):
            return name if value else f"not {name}"
        if isinstance(value, str):
            return value.replace("_", " ")
        symbol = {"step": "η", "momentum": "m"}.get(name, name)
        return f"auto {symbol}" if value is None else f"{symbol} = {format_number(value)}"

    return [written(name, value) for name, value in method.settings().items()]
