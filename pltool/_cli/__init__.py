"""The `pltool` command. Exit 0: completed. 1: the run ended otherwise. 2: bad input."""

import atexit
import gc
import os
import sys
from typing import Any

import click

from pltool import PltoolError


def main(arguments: list[str] | None = None) -> None:
    """However it ends, the user gets at most one line on standard error."""
    # A console or pipe that lacks Greek letters should not end the run.
    output: Any = sys.stdout
    output.reconfigure(errors="backslashreplace")
    if arguments is None and sys.argv[1:2] in (["run"], ["link"], ["export"], ["list"]):
        _collect_seldom()
    try:
        from pltool._cli.program import dispatch  # slow, so Ctrl-C may well come during it

        status = dispatch(sys.argv[1:] if arguments is None else arguments)
    except click.exceptions.Exit as ending:
        status = ending.exit_code
    except PltoolError as error:
        status = _fail(str(error), 2)
    except click.ClickException as error:
        status = _fail(f"{error.format_message()} See pltool --help.", 2)
    except (KeyboardInterrupt, click.Abort) as interruption:
        status = _fail(f"interrupted. {interruption}".strip(), 130)
    except MemoryError:
        status = _fail("out of memory. Use fewer rounds, runs or rows.", 2)
    except OSError as error:
        # Python would try to flush the output once more as it exits, and complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), output.fileno())
        status = _fail(f"{error.filename or 'the output was cut short'}: {error.strerror}.", 2)
    sys.exit(status)


def _collect_seldom() -> None:
    """A brief command's objects are nearly all those of its modules, which never become garbage."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def _fail(message: str, status: int) -> int:
    click.echo(f"pltool: {message}", err=True)
    return status
