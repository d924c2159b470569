"""Settings of the interpreter that suit a server with many visitors and small arrays."""

import ctypes
import gc
import platform
import socket
import sys
from contextlib import suppress
from functools import cache

from threadpoolctl import threadpool_limits

_M_ARENA_MAX = -8
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


@cache
def tune_server() -> None:
    # Streamlit leaves Nagle's algorithm on, which holds back the end of a picture for 40 ms. It
    # has no option for that, and does not show its socket. New connections inherit the setting.
    for each in gc.get_objects():
        if type(each) is socket.socket:
            with suppress(OSError):  # It is closed, or not TCP.
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    tune_process()


def tune_process() -> None:
    # BLAS's idle threads would spin on cores that others need.
    threadpool_limits(1)
    # The thread that sends pictures waits this long for the interpreter after every write.
    sys.setswitchinterval(0.001)
    # A full collection would stop every visitor to look through the imported modules.
    gc.freeze()
    if _GLIBC:
        # Every rerun is a new thread, and a heap for each would double the server's memory.
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def return_free_memory() -> None:
    """glibc keeps what a large run has freed, unless it is asked."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
