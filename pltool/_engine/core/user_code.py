"""Running the user's own Python, and saying where and why it failed."""

import inspect
import reprlib
import traceback
from collections.abc import Callable, Generator
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.errors import FieldError, PltoolError

PLACEHOLDER = "Python object: "
"""Begins the text that stands for such an object in TOML. Reading it back is refused."""


@dataclass(frozen=True)
class FromPython:
    """What a `from_python` adapter returns: a user's object, in place of a table with a kind."""

    source: Any

    @property
    def name(self) -> str:
        return name_of(self.source)

    def settings(self) -> dict[str, Any]:
        """Those that `functools.partial` has fixed."""
        fixed = getattr(self.source, "keywords", {})
        return {name: value for name, value in fixed.items() if isinstance(value, Real | str)}


def name_of(source: Any) -> str:
    inner = getattr(source, "func", source)  # a functools.partial has no name of its own
    return str(getattr(inner, "__name__", type(inner).__name__))


def code_seed(seed: int) -> int:
    """For `np.random.seed`, which takes fewer bits than an experiment's seed has."""
    return seed % 2**32


def require_generator_function(source: Any, *parameters: str) -> None:
    """For adapters. Whether it really yields is known only once it is called."""
    call = f"{name_of(source)}({', '.join(parameters)})"
    if isinstance(source, Generator):
        raise PltoolError(f"give the function {name_of(source)} itself, and do not call it.")
    if not callable(source):
        shown = reprlib.repr(source)
        raise PltoolError(f"{shown} is not a table with a kind, nor a generator function.")
    try:
        inspect.signature(source).bind(*parameters)
    except (TypeError, ValueError) as error:
        raise PltoolError(f"it is called as {call}, which fails: {error}.") from None


def raised(field: str, subject: str, when: str, error: Exception) -> FieldError:
    """For an error just caught from the user's code. The frames that led to it are left out."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__", "").startswith("pltool."):
        frames = frames.tb_next
    trace = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
    return FieldError(field, f"{subject} raised {type(error).__name__} {when}.\n{trace}")


class UserGenerator:
    """Drives `function(*arguments)`, which yields an array of this shape for each round.

    Arrays are copied in both directions, so the user may update them in place. Values that are
    not finite are passed on, since divergence is a result.
    """

    def __init__(
        self,
        field: str,
        function: Callable[..., Any],
        arguments: tuple[Any, ...],
        shape: tuple[int, ...],
        unit: str = "round",
    ) -> None:
        self._field, self._name, self._shape, self._unit = field, name_of(function), shape, unit
        self._round, self._frame = 1, None
        self._generator = self._call(function, *map(_copied, arguments))
        if not isinstance(self._generator, Generator):
            raise FieldError(
                field,
                f"{self._name} is not a generator: before {unit} 1 it returned "
                f"{reprlib.repr(self._generator)}. Have it yield in every {unit}.",
            )
        self._frame = getattr(self._generator, "gi_frame", None)
        self._round = 0

    def send(self, message: Any = None) -> Array:
        """What it yields for the next round. The first message must be None."""
        self._round += 1
        yielded = self._call(self._generator.send, _copied(message))
        try:
            array = np.array(yielded)
        except ValueError:
            array = np.array(None)
        if array.dtype.kind not in "fiu":
            raise self.refusal(f"yielded {reprlib.repr(yielded)}", "Yield an array of numbers.")
        if array.shape != self._shape and not (array.ndim == 0 and self._shape == (1,)):
            raise self.refusal(f"yielded shape {array.shape}", f"Yield shape {self._shape}.")
        return array.astype(float).reshape(self._shape)

    def refusal(self, deed: str, remedy: str) -> FieldError:
        """Names the round, and the line that the generator has reached."""
        lines = [f"{self._name} {deed} in {self._unit} {self._round}. {remedy}"]
        if self._frame is not None:
            lines.append("Traceback (most recent call last):")
            lines += [line.rstrip() for line in traceback.format_stack(self._frame, limit=1)]
        return FieldError(self._field, "\n".join(lines))

    def _call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return function(*arguments)
        except PltoolError:  # from the oracle, and already worded
            raise
        except StopIteration:
            remedy = "Loop with `while True`: the run decides when to stop."
            raise self.refusal("stopped without yielding", remedy) from None
        except Exception as error:
            when = f"in {self._unit} {self._round}"
            raise raised(self._field, self._name, when, error) from error


def _copied(value: Any) -> Any:
    return value.copy() if isinstance(value, np.ndarray) else value
