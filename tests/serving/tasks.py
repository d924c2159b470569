"""Tasks for workers. Files stand in for events, which do not cross between processes."""

import os
import time

import numpy as np

from pltool._engine.core.errors import FieldError
from pltool._engine.numerics.estimate import hessians


def identify(progress):
    return os.getpid()


def hold(folder, name, progress):
    """Makes NAME.began, counts in NAME.count, and ends once NAME.release exists."""
    (folder / f"{name}.began").touch()
    try:
        with (folder / f"{name}.count").open("ab", buffering=0) as count:
            while not (folder / f"{name}.release").exists():
                progress(0.25)
                count.write(b".")
                time.sleep(0.002)
    finally:
        (folder / f"{name}.ended").touch()
    return os.getpid()


def watch(path, progress):
    """How much a file grows during a part of this task's turn."""
    before = path.stat().st_size
    time.sleep(0.1)
    return path.stat().st_size - before


def chatter(progress):
    print("a library's remark", flush=True)
    return "the answer"


def refuse(progress):
    raise FieldError("rounds", "too many.")


def stumble(progress):
    return 1 / 0


def answer_what_cannot_be_sent(progress):
    return bytes(1_000_000), lambda: None


class Unreadable:
    def __reduce__(self):
        return stumble, (None,)


def answer_what_cannot_be_read(progress):
    return Unreadable()


def die(progress):
    os._exit(1)


def ignore_progress(folder, progress):
    (folder / "began").touch()
    time.sleep(120)


def search(folder, progress):
    """An endless search, which is handed no listener."""
    (folder / "began").touch()
    try:
        while True:
            hessians(np.sin, np.zeros(3))
    finally:
        (folder / "ended").touch()
