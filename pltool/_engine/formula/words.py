"""Runs of letters, which may hold several names: xy, x1x2, xe^x, sinx."""

import re

from pltool._engine.core.errors import suggest
from pltool._engine.formula.operations import CONSTANTS, FUNCTIONS
from pltool._engine.formula.source import Source
from pltool._engine.formula.variables import CHOICES, LETTERED, NUMBERED

_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"
_INDEX = rf"(?:_?[0-9]+|_\{{[0-9]+\}}|[{_SUBSCRIPTS}]+)"
_BARE_INDEX = str.maketrans(_SUBSCRIPTS, "0123456789", "_{}")
WORD = rf"(?:[a-zα-ω]{_INDEX}?)+"

_ALIASES = {"ln": "log", "arcsin": "asin", "arccos": "acos", "arctan": "atan", "π": "pi"}
_SPELLINGS = sorted([*FUNCTIONS, *CONSTANTS, *LETTERED, *_ALIASES], key=len, reverse=True)
_NAME = re.compile(f"(?:{'|'.join(_SPELLINGS)}){_INDEX}?")
_KNOWN = {*FUNCTIONS, *CONSTANTS, *LETTERED, *NUMBERED}
_REWRITES = {"cot": "1/tan(x)", "sec": "1/cos(x)", "csc": "1/sin(x)", "pow": "x^y"}


def split_word(source: Source, start: int, end: int) -> list[tuple[str, int, int]]:
    """The names in a word, each with its start and end."""
    names: list[tuple[str, int, int]] = []
    place = start
    while place < end:
        match = _NAME.match(source.plain, place, end)
        spelling = match[0].translate(_BARE_INDEX) if match else ""
        name = _ALIASES.get(spelling, spelling)
        after_function = bool(names) and names[-1][0] in FUNCTIONS
        # sine(x) and ex(x) are slips, not products with e.
        if not match or (name == "e" and (after_function or match.end() < end)):
            raise source.error(start, _unknown_word(source, start, end))
        if name not in _KNOWN:
            raise source.error(place, _unknown_index(name))
        runs_on = match.end() < end or source.plain.startswith(".", end)
        if match[0] in ("log2", "log10") and runs_on:
            raise source.error(place, f"this is ambiguous. Write {name}(x) or log({name[3:]}x).")
        names.append((name, place, match.end()))
        place = match.end()
    return names


def _unknown_word(source: Source, start: int, end: int) -> str:
    word = source.plain[start:end]
    if word in _REWRITES:
        remedy = f"Write it like {_REWRITES[word]}."
    elif word in ("minimize", "minimise", "maximize", "maximise"):
        remedy = "It belongs only at the very start of an objective."
    elif len(word.translate(_BARE_INDEX).rstrip("0123456789")) > 2 or word in ("ex", "lg"):
        remedy = suggest(word, [*FUNCTIONS, *_ALIASES, *CONSTANTS, *LETTERED])
    else:
        remedy = f"The variables are {CHOICES}."
    return f"{_shortened(word)} is not a known name. {remedy}"


def _unknown_index(name: str) -> str:
    stem = name.rstrip("0123456789")
    number = _shortened(name[len(stem) :])
    if stem == "log":
        remedy = f"Write log({number}), or log(x)/log({number}) for that base."
    elif _ALIASES.get(stem, stem) in FUNCTIONS:
        remedy = f"Write {stem}({number}…) or {stem}(…)^{number}."
    else:
        remedy = f"The variables are {CHOICES}; a power is written {stem}^{number}."
    return f"{stem}{number} is not a known name. {remedy}"


def _shortened(text: str) -> str:
    return text if len(text) <= 20 else text[:20] + "…"
