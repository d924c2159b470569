"""A student's algorithm in the live site.

The code runs only in a sandbox, where `record` notes what it yields and asks of the oracle. The
page's engine trusts none of that: `with_recording` checks it, and plays it back as a generator.
"""

import json
import zlib

import numpy as np

from pltool._engine.core.errors import FieldError, PltoolError
from pltool._engine.core.progress import silent
from pltool._engine.core.user_code import code_seed
from pltool._experiment import load
from pltool._experiment.schema import Table, dump, keys_of
from pltool._labs.common.lab import Experiment
from pltool._live.own_algorithm.entering import entered, is_full, roles_in
from pltool._live.own_algorithm.examples import EXAMPLES
from pltool._live.own_algorithm.recorder import Recorder
from pltool._live.own_algorithm.recording import CodeError, Recording, malformed
from pltool._live.own_algorithm.running import Output, contained, generators_in

__all__ = ["EXAMPLES", "CodeError", "is_full", "printed", "record", "with_recording"]


def record(data: Table, code: str) -> str:
    """Runs the code, so it is for the sandbox alone. A failure is part of the recording."""
    output = Output()
    try:
        experiment = load(data)
        roles = roles_in(experiment)
        np.random.seed(code_seed(experiment.seed))  # noqa: NPY002 (students use this one)
        with contained(output), np.errstate(all="ignore"):
            found = generators_in(code, roles)
            recorders = {key: Recorder(each, roles[key]) for key, each in found.items()}
            _play(experiment, recorders)
    except PltoolError as error:
        failure = error if isinstance(error, CodeError) else CodeError(str(error))
        return Recording(output.text, error=failure).to_json()
    tapes = {key: recorder.tape() for key, recorder in recorders.items()}
    return Recording(output.text, _fingerprint(experiment), tapes).to_json()


def with_recording(data: Table, recording: str) -> Experiment:
    """The experiment in which the recorded algorithm meets the built-in ones.

    `data` may differ from the recorded one in view parameters at most.
    """
    experiment, read = load(data), Recording.from_json(recording)
    if read.error:
        raise read.error
    roles = roles_in(experiment)
    if read.settings != _fingerprint(experiment):
        raise CodeError("Your algorithm ran with other settings. Run it again.")
    if not read.tapes or not all(
        key in roles and tape.fits(roles[key]) for key, tape in read.tapes.items()
    ):
        raise malformed()
    return entered(experiment, read.tapes)


def printed(recording: str) -> str:
    """What the code printed, even if it then failed. It is plain text, and may hold anything."""
    try:
        return Recording.from_json(recording).printed
    except CodeError:
        return ""


def _play(experiment: Experiment, recorders: dict[str, Recorder]) -> None:
    try:
        entered(experiment, recorders, alone=True).compute(silent)
    except FieldError as error:
        if recorder := recorders.get(error.field.rpartition(".")[2]):
            # The engine's traceback, after the first line, is that of the recorder.
            raise CodeError(error.problem.partition("\n")[0], recorder.line) from None
        raise


def _fingerprint(experiment: Experiment) -> int:
    """Tells a recording that is out of date. It is no defence against a forged one."""
    keys = keys_of(type(experiment))
    settings = {
        name: value
        for name, value in dump(experiment).items()
        if not ((control := keys[name].control) and control.view)
    }
    return zlib.crc32(json.dumps(settings, sort_keys=True).encode())
