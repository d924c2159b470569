"""What every lab provides: an experiment, and the outcome of computing it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from pltool._engine.core.ending import Status
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.progress import Progress
from pltool._engine.theory.check import Check
from pltool._scene import Scene
from pltool._scene.marks import Numbers

FORMAT_VERSION = 2
"""The newest of any lab."""
MAX_ROUNDS = 100_000


@dataclass(frozen=True)
class Note:
    """A titled piece of Markdown that goes under the player."""

    title: str
    markdown: str
    figure: Mapping[str, Any] | None = None
    """A Plotly figure as a mapping. Such a note starts folded, since Plotly is slow to draw."""


@dataclass(frozen=True)
class Report:
    """What every summary begins with."""

    status: Status
    message: str
    warnings: Sequence[str] = ()
    checks: Sequence[Check] = ()


class Outcome(ABC):
    """What a preview does not need, such as the report, may be computed only when it is read."""

    report: Report

    @abstractmethod
    def trace(self) -> dict[str, Numbers]:
        """The columns of trace.csv."""

    @abstractmethod
    def details(self) -> dict[str, Any]:
        """The lab's own part of summary.json."""

    @abstractmethod
    def scene(self, experiment: Any) -> Scene:
        """The picture. `experiment` differs from the computed one in view parameters at most."""

    def preview(self, experiment: Any) -> Scene:
        """The picture during a drag. It needs only the panels that are above the timeline."""
        return self.scene(experiment)

    @abstractmethod
    def notes(self) -> list[Note]: ...


@component
class Experiment(ABC):
    """Everything that a run depends on. A subclass fixes `lab`, and refuses what cannot run."""

    title: ClassVar[str]
    """Short enough for the navigation bar."""
    about: ClassVar[str]
    panels: ClassVar[str]
    """The keys that its scenes may have, with spaces between. `show.panels` chooses among them."""

    version: int = 1
    """The version in which this lab's keys last changed their meaning."""
    lab: str
    seed: int = parameter(
        0, "Seed", "The same seed gives the same random draws.", least=0, most=2**63 - 1
    )

    @abstractmethod
    def compute(self, progress: Progress) -> Outcome:
        """Call it through `outcome_of`."""

    def unused(self) -> Mapping[str, str]:
        """Keys that have no effect as things stand, each with the reason."""
        return {}

    def in_effect(self) -> Mapping[str, Any]:
        """What the run uses in place of some `unused` keys. Their disabled controls show it."""
        return {}

    def retitled(self) -> Mapping[str, str]:
        """The titles of controls that another setting has given a different meaning."""
        return {}

    def statement(self) -> list[str]:
        """The problem as it was read, in lines of plain text."""
        return []

    def only_compared(self) -> Sequence[str]:
        """Keys that change nothing but what the run is compared with. No sweep offers them."""
        return ()

    def _settle(self, **values: Any) -> None:
        """Spell out defaults that depend on other keys, so that links and files hold them."""
        vars(self).update(values)


def rounds_parameter(default: int) -> int:
    return parameter(
        default,
        "Rounds T",
        "How many rounds are played.",
        least=1,
        most=MAX_ROUNDS,
        slider=(10, 10_000),
        first=True,
    )


def epsilon_parameter() -> float:
    return parameter(
        1e-3,
        "Accuracy ε",
        "How close to its minimum θ must come in every round.",
        least=1e-12,
        most=1e9,
        slider=(1e-8, 1),
        first=True,
    )


def columns(name: str, matrix: Numbers, first: int = 1) -> dict[str, Numbers]:
    """name_1, name_2, … for the trace."""
    return {f"{name}_{index}": column for index, column in enumerate(matrix.T, start=first)}
