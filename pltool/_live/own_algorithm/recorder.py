"""Standing between the engine and a student's generator, to note all that it does."""

from collections.abc import Callable, Generator
from contextlib import suppress
from functools import partial
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np

from pltool._engine.core.errors import PltoolError
from pltool._live.own_algorithm.entering import Role
from pltool._live.own_algorithm.recording import ORACLE_CALLS, YIELD, Tape, most_events
from pltool._live.own_algorithm.running import FILENAME, failure


class Oracle(SimpleNamespace):
    """The name that a student's error messages give it."""


class Recorder:
    """To the engine, it is the generator function itself."""

    def __init__(self, function: FunctionType, role: Role) -> None:
        self._function, self._role, self.__name__ = function, role, function.__name__
        self._events, self._numbers = list[str](), bytearray()
        self._most_events = most_events(role)
        self.line = function.__code__.co_firstlineno
        """That of its last yield."""

    def __call__(self, start_or_m: Any, oracle: Any = None) -> Generator[Any, Any, None]:
        oracles = [self._recording(oracle)] if self._role.has_oracle else []
        generator, message, count = self._function(start_or_m, *oracles), None, 0
        while True:
            count += 1
            try:
                yielded = generator.send(message)
                self.line = _line_reached(generator)
                self._note(YIELD, yielded)
            except StopIteration:
                return
            except BaseException as error:
                raise failure(error, f" (in {self._role.unit} {count:,})", self.line) from None
            message = yield yielded

    def tape(self) -> Tape:
        return Tape(self.__name__, "".join(self._events), bytes(self._numbers))

    def _recording(self, oracle: Any) -> Oracle:
        def ask(event: str, question: Callable[[Any], Any], x: Any) -> Any:
            answer = question(x)
            self._note(event, x)
            return answer

        return Oracle(
            **{
                name: partial(ask, event, getattr(oracle, name))
                for event, name in ORACLE_CALLS.items()
            }
        )

    def _note(self, event: str, value: Any) -> None:
        if len(self._events) == self._most_events:
            raise PltoolError(
                f"It passed this page's limit of {self._most_events:,} yields and calls to the "
                f"oracle. Run fewer {self._role.unit}s, or look for a loop that never yields."
            )
        self._events.append(event)
        with suppress(OverflowError, TypeError, ValueError):  # The engine refuses it in words.
            self._numbers += np.asarray(value, "<f8").tobytes()


def _line_reached(generator: Any) -> int:
    """Within the generator that it yields from, if that is the student's too."""
    inner = generator.gi_yieldfrom
    if getattr(inner, "gi_frame", None) and inner.gi_code.co_filename == FILENAME:
        return _line_reached(inner)
    return generator.gi_frame.f_lineno
