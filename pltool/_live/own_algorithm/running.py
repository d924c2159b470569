"""Running a student's text, and finding its generator functions."""

import inspect
import io
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from pltool._engine.core.errors import PltoolError
from pltool._live.own_algorithm.entering import Role
from pltool._live.own_algorithm.recording import MAX_NAME_LENGTH, MAX_PRINTED, CodeError

FILENAME = "<your code>"
_CUT = "\n… and more, which is not shown."


class Output(io.StringIO):
    """Keeps the beginning of what is printed."""

    def write(self, text: str) -> int:
        super().write(text[: MAX_PRINTED + 1 - self.tell()])
        return len(text)

    def close(self) -> None:
        """It is read after the code has finished with it."""

    @property
    def text(self) -> str:
        text = self.getvalue()
        return text if len(text) <= MAX_PRINTED else text[: MAX_PRINTED - len(_CUT)] + _CUT


@contextmanager
def contained(output: Output) -> Iterator[None]:
    """Takes what is printed, and undoes such slips as `np.maximum = 0` before the next run."""
    modules = [vars(each) for each in list(sys.modules.values()) if isinstance(each, ModuleType)]
    saved, depth = [(names, names.copy()) for names in modules], sys.getrecursionlimit()
    try:
        with redirect_stdout(output), redirect_stderr(output):
            yield
    finally:
        for names, before in saved:
            for name, value in before.items():
                # A private name may be state that its module has rightly changed.
                if names.get(name) is not value and name[0] != "_":
                    names[name] = value
        sys.setrecursionlimit(depth)


def generators_in(code: str, roles: Mapping[str, Role]) -> dict[str, FunctionType]:
    """For each role, the last generator function that takes its arguments."""
    functions = _functions_in(code)
    generators = [each for each in functions if inspect.isgeneratorfunction(each)]
    # One that another uses, such as a schedule of steps, is a helper whatever its arguments.
    algorithms = [
        each
        for each in generators
        if not any(each.__name__ in it.__code__.co_names for it in generators if it is not each)
    ]
    found = {
        key: function
        for function in algorithms
        for key, role in roles.items()
        if _required_arguments(function) == len(role.parameters)
    }
    if not found:
        wanted = " or ".join(f"({', '.join(role.parameters)})" for role in roles.values())
        nearest = algorithms or functions
        raise CodeError(
            f"There is no generator function of {wanted}. Define one that takes just those "
            "arguments, and has a `yield` in a loop.",
            nearest[-1].__code__.co_firstlineno if nearest else None,
        )
    for function in found.values():
        if len(function.__name__) > MAX_NAME_LENGTH:
            message = f"Give the function a name of at most {MAX_NAME_LENGTH} characters."
            raise CodeError(message, function.__code__.co_firstlineno)
    return found


def failure(error: BaseException, when: str = "", line: int | None = None) -> CodeError:
    """At the deepest line of the student's that the error passed through, or else at `line`."""
    if isinstance(error, SyntaxError) and error.filename == FILENAME:
        return CodeError(f"{type(error).__name__}: {error.msg}", error.lineno or None)
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename == FILENAME:
            line = number
    if isinstance(error, PltoolError):
        return CodeError(getattr(error, "problem", str(error)), line)
    words = traceback.TracebackException.from_exception(error).format_exception_only()
    return CodeError("".join(words).strip() + when, line)


def _functions_in(code: str) -> list[FunctionType]:
    """Those that the text defines, in its order."""
    names: dict[str, Any] = {"__name__": "__main__", "np": np}
    try:
        exec(compile(code, FILENAME, "exec", dont_inherit=True), names)
    except BaseException as error:
        raise failure(error) from None
    functions = []
    for name, each in names.items():
        if isinstance(each, FunctionType) and each.__code__.co_filename == FILENAME:
            if names.get(each.__name__) is not each:  # as after `mine = with_step(0.1)`
                each.__name__ = str(name)
            functions.append(each)
    return sorted(functions, key=lambda each: each.__code__.co_firstlineno)


def _required_arguments(function: FunctionType) -> int | None:
    """None if one of them cannot be given by position."""
    code = function.__code__
    if code.co_kwonlyargcount > len(function.__kwdefaults__ or ()):
        return None
    return code.co_argcount - len(function.__defaults__ or ())
