"""Settings of the interpreter that suit a server with many visitors and small arrays."""

import ctypes
import gc
import platform
import sys
from functools import cache

from threadpoolctl import threadpool_limits

_M_ARENA_MAX = -8


@cache
def tune_process() -> None:
    # BLAS's idle threads would spin on cores that others need.
    threadpool_limits(1)
    # The thread that sends pictures waits this long for the interpreter after every write.
    sys.setswitchinterval(0.001)
    # A full collection would stop every visitor to look through the imported modules.
    gc.freeze()
    if platform.libc_ver()[0] == "glibc":
        # Every rerun is a new thread, and a heap for each would double the server's memory.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
