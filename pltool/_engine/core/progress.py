"""Long computations report the share done. A listener may raise to interrupt them."""

from collections.abc import Callable

Progress = Callable[[float], None]


def silent(share: float) -> None:
    """The listener for those who do not watch."""


def stage(progress: Progress, index: int, count: int) -> Progress:
    """The listener for one of `count` equal stages."""
    return lambda share: progress((index + share) / count)
