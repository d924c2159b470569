"""What leaves the sandbox, as JSON. Code that ran there can forge it, so reading checks it all."""

import base64
import json
from collections.abc import Generator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.errors import PltoolError
from pltool._live.own_algorithm.entering import Role

T = TypeVar("T")

MAX_EVENTS = 500_000
MAX_NUMBERS = 2_000_000
MAX_NAME_LENGTH = 40
MAX_MESSAGE_LENGTH = 1000
MAX_PRINTED = 10_000
MAX_JSON_LENGTH = 2 * (11 * MAX_NUMBERS + MAX_EVENTS) + 12 * (MAX_PRINTED + MAX_MESSAGE_LENGTH)
"""Two tapes in base64, and text whose every character is escaped."""

YIELD = "y"
ORACLE_CALLS = {"g": "gradient", "v": "value", "p": "project"}


class CodeError(PltoolError):
    """The student's code failed. The message is plain text, and may hold anything."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message[:MAX_MESSAGE_LENGTH])
        self.line = line


def malformed() -> CodeError:
    return CodeError("What came back from your code is not a recording of a run. Run it again.")


@dataclass(frozen=True)
class Tape:
    """All that one generator did. Called as that generator was, it does the same."""

    name: str
    events: str = field(repr=False)
    """A letter for each yield, and for each call to the oracle."""
    numbers: bytes = field(repr=False)
    """The array of each event, as little-endian doubles."""

    @property
    def __name__(self) -> str:
        return self.name

    def __call__(self, _start_or_m: Any, oracle: Any = None) -> Generator[Array, Any, None]:
        arrays = np.frombuffer(self.numbers, "<f8").reshape(len(self.events), -1)
        for event, array in zip(self.events, arrays, strict=True):
            if event == YIELD:
                yield array
            else:
                getattr(oracle, ORACLE_CALLS[event])(array)
        raise malformed()

    def fits(self, role: Role) -> bool:
        allowed = {YIELD, *(ORACLE_CALLS if role.has_oracle else ())}
        return (
            self.name.isidentifier()
            and len(self.name) <= MAX_NAME_LENGTH
            and 0 < len(self.events) <= most_events(role)
            and set(self.events) <= allowed
            and len(self.numbers) == 8 * role.width * len(self.events)
        )


def most_events(role: Role) -> int:
    return min(MAX_EVENTS, MAX_NUMBERS // max(role.width, 1))


@dataclass(frozen=True)
class Recording:
    printed: str
    settings: int = 0
    """A fingerprint of the experiment."""
    tapes: Mapping[str, Tape] = field(default_factory=dict)
    error: CodeError | None = None

    def to_json(self) -> str:
        if self.error:
            error = {"message": str(self.error), "line": self.error.line}
            return json.dumps({"printed": self.printed, "error": error})
        tapes = {
            key: vars(tape) | {"numbers": base64.b64encode(tape.numbers).decode()}
            for key, tape in self.tapes.items()
        }
        return json.dumps({"printed": self.printed, "settings": self.settings, "tapes": tapes})

    @classmethod
    def from_json(cls, text: str) -> "Recording":
        try:
            if len(_checked(text, str)) > MAX_JSON_LENGTH:
                raise ValueError("too long")
            return cls._from_data(_checked(json.loads(text), dict))
        except (KeyError, RecursionError, TypeError, ValueError):
            raise malformed() from None

    @classmethod
    def _from_data(cls, data: dict[str, Any]) -> "Recording":
        printed = _text(data.get("printed", ""))[:MAX_PRINTED]
        if "error" in data:
            message, line = _text(data["error"]["message"]), data["error"]["line"]
            if line is not None and not 0 < _checked(line, int) < 1_000_000:
                raise ValueError("no such line")
            return cls(printed, error=CodeError(message, line))
        tapes = {
            key: Tape(
                _text(tape["name"]),
                _text(tape["events"]),
                base64.b64decode(tape["numbers"], validate=True),
            )
            for key, tape in _checked(data["tapes"], dict).items()
        }
        return cls(printed, _checked(data["settings"], int), tapes)


def _checked(value: object, kind: type[T]) -> T:
    if type(value) is not kind:
        raise TypeError(f"not {kind.__name__}")
    return value


def _text(value: object) -> str:
    """JSON can hold half of a surrogate pair, which cannot be written as UTF-8."""
    return _checked(value, str).encode(errors="replace").decode()
