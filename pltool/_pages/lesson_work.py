"""A student's work. Their browser stores it, and the server has it only for the visit."""

import json
import math
import secrets
from dataclasses import dataclass, field
from typing import Any

from pltool._engine.core.errors import PltoolError
from pltool._lessons.estimates import read_number
from pltool._lessons.lesson import Estimate, Lesson, Prediction, Step


@dataclass
class Work:
    """Values as JSON, by name. Each has its own entry, so that two tabs do not undo each other."""

    stored: dict[str, Any] = field(default_factory=dict)
    changes: dict[str, str | None] = field(default_factory=dict)
    """Those of this visit, which may come before the browser has said what it has."""
    session: str = field(default_factory=lambda: secrets.token_hex(4))
    """Tells a tab that has outlasted its session to say again what it has."""
    refusals: dict[str, str] = field(default_factory=dict)
    """By step, why its last answer was not taken as a number."""

    def get(self, name: str) -> Any:
        try:
            return json.loads(self.changes.get(name, self.stored.get(name)) or "null")
        except (TypeError, ValueError):  # whatever the browser sends, the lesson opens
            return None

    def set(self, name: str, value: Any) -> None:
        if value != self.get(name):
            self.changes[name] = None if value is None else json.dumps(value)

    @property
    def names(self) -> list[str]:
        return [name for name in {*self.stored, *self.changes} if self.get(name) is not None]

    def clear(self) -> None:
        self.changes |= dict.fromkeys(self.names)
        self.refusals.clear()

    def of(self, lesson: Lesson, step: Step) -> "StepWork":
        return StepWork(self, step, f"{lesson.slug}:{step.fingerprint}")

    def done(self, lesson: Lesson) -> tuple[int, int]:
        """How many questions, out of how many. A lesson with none counts its last step."""
        asked = [step for step in lesson.steps if step.question] or [lesson.steps[-1]]
        return sum(self.of(lesson, step).done for step in asked), len(asked)


@dataclass(frozen=True)
class StepWork:
    work: Work
    step: Step
    name: str

    @property
    def guess(self) -> float | None:
        """The option chosen, from 0, or the number typed."""
        guess, question = self.work.get(f"{self.name}:guess"), self.step.question
        if isinstance(question, Estimate):
            return guess if isinstance(guess, float) and math.isfinite(guess) else None
        options = range(len(question.options)) if isinstance(question, Prediction) else ()
        return int(guess) if guess in options else None

    def choose(self, text: str) -> None:
        if self.guess is None:
            self.work.set(f"{self.name}:guess", int(text))

    def estimate(self, text: str) -> None:
        try:
            if self.guess is None:
                self.work.set(f"{self.name}:guess", read_number(text))
        except PltoolError as error:
            self.work.refusals[self.name] = str(error)

    @property
    def refusal(self) -> str:
        return self.work.refusals.get(self.name, "")

    @property
    def settings(self) -> dict[str, Any] | None:
        """The whole experiment, if the student has changed it."""
        settings = self.work.get(f"{self.name}:settings")
        return settings if isinstance(settings, dict) else None

    def keep(self, settings: dict[str, Any] | None) -> None:
        self.work.set(f"{self.name}:settings", settings)

    @property
    def done(self) -> bool:
        return self.guess is not None or self.work.get(f"{self.name}:done") is True

    def finish(self) -> None:
        self.work.set(f"{self.name}:done", True)
