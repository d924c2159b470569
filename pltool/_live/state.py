"""A lab's state in the browser, which can race the visitor's own algorithm."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pltool._engine.core.errors import PltoolError
from pltool._experiment.schema import dump
from pltool._labs.common.lab import Experiment
from pltool._live.elements import CodeEditor
from pltool._live.own_algorithm import printed, with_recording
from pltool._pages.duality import DualityState
from pltool._pages.lab_state import LabState
from pltool._serving.showing import Request


class RecordingNeededError(Exception):
    """The visitor's code must first run in the sandbox, on this experiment."""

    def __init__(self, data: str, code: str) -> None:
        self.data, self.code = data, code


@dataclass
class LiveState(LabState):
    code: str = ""
    """The algorithm that the visitor has asked to run."""
    recorded: tuple[str, str, Experiment] | None = None
    """An experiment as JSON, some code, and the experiment with that code's recording in it."""
    code_error: PltoolError | None = None
    code_output: str = ""

    def request_for(self, experiment: Experiment) -> Request:
        request = super().request_for(experiment)
        if not self.code:
            return request
        asked = json.dumps(dump(experiment)), self.code
        if self.recorded is None or self.recorded[:2] != asked:
            raise RecordingNeededError(*asked)
        if self.lab == "game" and not self.pinned:  # It has room for one player on each side.
            request = replace(request, pinned=experiment, pinned_name="built-in")
        return replace(request, experiment=self.recorded[2])

    def preview(self, edits: Mapping[str, Any]) -> bytes | None:
        return None if self.code else super().preview(edits)

    def take_recording(self, data: str, code: str, recording: str | None) -> None:
        """With None, the visitor stopped it. Code that fails is left out until it is run again."""
        if code != self.code:
            return
        try:
            if recording is None:
                raise PltoolError("Your algorithm was stopped.")
            self.code_output = printed(recording)
            self.recorded = data, code, with_recording(json.loads(data), recording)
        except PltoolError as error:
            self.code, self.code_error = "", error

    def editor(self, example: str) -> CodeEditor:
        def run(code: str) -> None:
            self.code, self.recorded, self.code_error, self.code_output = code, None, None, ""

        line = getattr(self.code_error, "line", None)
        return CodeEditor(
            f"code:{self.name}",
            example,
            self.offered_code,
            bool(self.code),
            f"Line {line}: {self.code_error}" if line else str(self.code_error or ""),
            line,
            self.code_output,
            run,
        )


class LiveDualityState(LiveState, DualityState):
    pass
