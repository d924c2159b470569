"""A lab's state in the browser, which can race the visitor's own algorithm."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pltool._engine.core.errors import PltoolError
from pltool._engine.core.progress import Progress
from pltool._experiment.schema import Table, dump
from pltool._labs.common.lab import Experiment
from pltool._live.computing import STOPPED
from pltool._live.elements import CodeEditor
from pltool._live.own_algorithm import printed, with_recording
from pltool._pages.duality import DualityState
from pltool._pages.lab_state import LabState
from pltool._serving.showing import Request


@dataclass(frozen=True)
class Trial:
    """What the sandbox is asked to run."""

    data: str
    """An experiment as JSON."""
    code: str


@dataclass
class LiveState(LabState):
    stopped: bool = False
    """Whether the visitor has stopped the run, and changed nothing since."""
    came_with_code: bool = False
    """Whether a link has offered some, so that even a page with no sidebar needs the editor."""
    code: str = ""
    """The algorithm that the visitor has asked to run."""
    trial: Trial | None = None
    """The one whose recording the picture is waiting for."""
    recorded: tuple[Trial, Experiment] | None = None
    """The last trial, and the experiment with its recording in it."""
    code_error: PltoolError | None = None
    code_output: str = ""

    def open(self, read: Callable[[], Table], source: str, *, as_keys: bool = False) -> None:
        super().open(read, source, as_keys=as_keys)
        self.stopped = False

    def change(self, revise: Callable[[Table], Table]) -> None:
        super().change(revise)
        self.stopped = False

    def stop(self) -> None:
        # If it was the visitor's code that took long, the built-in run can still be shown.
        self.stopped = self.trial is None
        if self.code:
            self.code, self.code_error = "", PltoolError("Your algorithm was stopped.")

    def run(self, experiment: Experiment, progress: Progress) -> str:
        if self.stopped and experiment != self.experiment:
            return STOPPED
        trial = Trial(json.dumps(dump(experiment)), self.code)
        if self.code and (self.recorded is None or self.recorded[0] != trial):
            self.trial = trial  # The last picture stays until the sandbox has answered.
            return ""
        if not (mistake := super().run(experiment, progress)):
            self.shown_code = self.code
        return mistake

    def request_for(self, experiment: Experiment) -> Request:
        request = super().request_for(experiment)
        if not self.code or self.recorded is None:
            return request
        if self.lab == "game" and not self.pinned:  # It has room for one player on each side.
            request = replace(request, pinned=experiment, pinned_name="built-in")
        return replace(request, experiment=self.recorded[1])

    def preview(self, edits: Mapping[str, Any]) -> bytes | None:
        return None if self.code else super().preview(edits)

    def take_recording(self, trial: Trial, recording: str) -> None:
        """Code that fails is left out until it is run again."""
        if trial != self.trial:
            return
        try:
            self.code_output = printed(recording)
            self.recorded = trial, with_recording(json.loads(trial.data), recording)
        except PltoolError as error:
            self.code, self.code_error = "", error

    def editor(self, example: str, is_work: bool = False) -> CodeEditor:
        def run(code: str) -> None:
            self.touch()
            self.stopped = False
            self.code, self.recorded, self.code_error, self.code_output = code, None, None, ""

        def forget_offer() -> None:
            self.offered_code = ""

        line = getattr(self.code_error, "line", None)
        return CodeEditor(
            f"code:{self.name}",
            is_work,
            example,
            self.offered_code,
            self.code,
            f"Line {line}: {self.code_error}" if line else str(self.code_error or ""),
            line,
            self.code_output,
            run,
            forget_offer,
        )


class LiveDualityState(LiveState, DualityState):
    pass
