"""What to say of a name that is not known. It is never guessed, but it can be offered."""

import re
from contextlib import suppress
from difflib import get_close_matches

from pltool._engine.core.errors import PltoolError
from pltool._engine.formula.names import ALIASES, GREEK, LETTER, SUBSCRIPTS, Name, bare
from pltool._engine.formula.operations import CONSTANTS, FUNCTIONS
from pltool._engine.formula.scope import Scope
from pltool._engine.formula.source import Source
from pltool._engine.formula.variables import CHOICES, LETTERED

_REWRITES = {"cot": "1/tan(x)", "sec": "1/cos(x)", "csc": "1/sin(x)", "pow": "x^y"}
_REWRITES |= {"sum": "sum_{i=1}^3 x_i", "prod": "prod_{i=1}^3 x_i", "norm": "norm(x, y)"}
_INDEX = rf"(?:_?[0-9]+|[{SUBSCRIPTS}]+|_\{{\w+\}}|_{LETTER}+)?"
_GREEK_WORD = "|".join(word for word in GREEK if len(word) > 2)
_SYMBOL = re.compile(f"(?:{_GREEK_WORD}|{LETTER}){_INDEX}")
_LONG_NAME = re.compile(r"[A-Za-z][a-z]{2,}|mu$|nu$")
_FUNCTION = "|".join(sorted([*FUNCTIONS, *ALIASES], key=len, reverse=True))
_KNOWN_ENDING = re.compile(rf"(?:[xyz][0-9]*)*(?:(?:{_FUNCTION})[xyz]*)?")
_INDEXED_FUNCTION = re.compile(rf"({_FUNCTION})([0-9]+)")


class UnknownNameError(PltoolError):
    """Declaring `name` as a variable or a parameter would mend it."""

    def __init__(self, message: str, name: str = "") -> None:
        super().__init__(message)
        self.name = name


def unknown_name(source: Source, scope: Scope, start: int, stuck: int, end: int) -> PltoolError:
    """For the word from `start` to `end`, which could be read as far as `stuck`."""
    word = source.cased[start:end]
    if remedy := _misspelt_function(
        bare(re.sub("(?<=^sum)_.*|(?<=^prod)_.*", "", source.plain[start:end]))
    ):
        return source.error(start, f"{_shortened(word)} is not a known name. {remedy}")
    symbol = _SYMBOL.match(source.cased, stuck, end)
    is_long = _LONG_NAME.match(word) and symbol and symbol[0] not in GREEK
    if symbol and not (is_long and (stuck > start or not _KNOWN_ENDING.fullmatch(word[1:]))):
        return undeclared(source, scope, stuck, symbol[0])
    return undeclared(source, scope, start, word)


def undeclared(source: Source, scope: Scope, place: int, spelling: str) -> PltoolError:
    problem = f"{_shortened(spelling)} is not a known name. {_hint(spelling, scope)}"
    with suppress(PltoolError):
        return UnknownNameError(str(source.error(place, problem)), Name.of(spelling).node)
    return source.error(place, problem)


def _misspelt_function(word: str) -> str:
    if word in _REWRITES:
        return f"Write it like {_REWRITES[word]}."
    if word in ("minimize", "minimise", "maximize", "maximise"):
        return "It belongs only at the very start of an objective."
    if word in ("ex", "lg"):
        return f"Did you mean {'exp' if word == 'ex' else 'log'}? For a product, write *."
    if not (match := _INDEXED_FUNCTION.match(word)) or match[0] in FUNCTIONS:
        return ""
    stem, number = match[1], _shortened(match[2])
    if stem == "log":
        return f"Write log({number}), or log(x)/log({number}) for that base."
    return f"Write {stem}({number}…) or {stem}(…)^{number}."


def _hint(spelling: str, scope: Scope) -> str:
    if spelling in scope.vectors:
        names = scope.vectors[spelling]
        return (
            f"It stands for {names[0]} … {names[-1]} only in a norm, or as a side of a constraint."
        )
    known = [*(scope.variables or LETTERED), *scope.values, *CONSTANTS]
    nearest = [name for name in known if name.lower() == bare(spelling).lower()]
    if len(spelling) > 2:
        nearest += get_close_matches(spelling.lower(), [*known, *FUNCTIONS, *ALIASES], 1, 0.75)
    if nearest:
        return f"Did you mean {nearest[0]}?"
    variables = f"The variables are {', '.join(scope.variables) or CHOICES}"
    power = re.fullmatch(rf"({LETTER})([0-9]{{1,3}})", spelling)
    if power and power[1] in known:
        return f"{variables}; a power is written {power[1]}^{power[2]}."
    return f"{variables}."


def _shortened(text: str) -> str:
    return text if len(text) <= 20 else text[:20] + "…"
