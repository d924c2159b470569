"""Running npm, pip and node, with each failure told in one line."""

import shutil
import subprocess
from collections.abc import Sequence

from pltool._engine.core.errors import PltoolError

PATIENCE_SECONDS = 900


def run_program(command: Sequence[str], needed: str, folder: str | None = None) -> None:
    """`needed` is a sentence that says what the user must have for this to work."""
    program = shutil.which(command[0])
    if program is None:
        raise PltoolError(f"{needed} There is no {command[0]} on PATH.")
    try:
        done = subprocess.run(
            [program, *command[1:]],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise PltoolError(f"{needed} It took over {PATIENCE_SECONDS // 60} minutes.") from None
    except OSError as error:
        raise PltoolError(f"{needed} {program} did not start: {error.strerror}.") from None
    if done.returncode:
        raise PltoolError(f"{needed} It failed with: {_complaint(done.stderr)}")


def _complaint(output: str) -> str:
    """The first line that names an error. Node prints whole lines of minified source before it."""
    lines = [line.strip() for line in output.splitlines() if 0 < len(line.strip()) < 400]
    errors = [line for line in lines if "error" in line.lower() and not line.startswith("WARNING")]
    return (errors or lines[-1:] or ["no message"])[0]
