"""Text to tokens."""

import math
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from pltool._engine.formula.names import Name
from pltool._engine.formula.operations import CONSTANTS, FUNCTIONS
from pltool._engine.formula.scope import Scope
from pltool._engine.formula.source import Source
from pltool._engine.formula.unknown import undeclared
from pltool._engine.formula.variables import clash
from pltool._engine.formula.words import WORD, split_word


class Token(NamedTuple):
    kind: str
    """number, fraction, variable, constant, function, open, close, relation, end, or a sign."""
    text: str
    start: int
    end: int


_RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISED = _RAISED_DIGITS + "⁺⁻ˣʸ"
_LOWERED = str.maketrans(_RAISED, "0123456789+-xy")
_PATTERNS = {
    "space": r"\s+",
    "number": r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?",
    "fraction": "[¼-¾⅐-⅞]",
    "word": WORD,
    "raised": f"(?=[⁺⁻]?[{_RAISED_DIGITS}ˣʸ])[⁺⁻]?[{_RAISED_DIGITS}]*[ˣʸ]?",
    "unequal": "!=|<>|≠|/=|~=",
    "relation": "<=|=<|>=|=>|==|[<>=≤≥]",
    "open": r"[(\[{]",
    "close": r"[)\]}]",
    "sign": r"\*\*|[-+*/^|,√]",
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items()))
_SECOND_EXPONENT = re.compile(rf"\s*(?:[{_RAISED}^]|\*\*)")
_LATEX = "LaTeX is not read. Type plain text, like x/2 + sqrt(y), with <= for ≤."
_STRAYS = {
    "\\": _LATEX,
    "$": _LATEX,
    ".": "a point belongs inside a number, like 0.5. For a product write *.",
    ";": "give one formula at a time, and put commas between the arguments of min and max.",
    "_": "an index is a number after x, like x_1.",
}


def tokenize(source: Source, scope: Scope, start: int) -> list[Token]:
    """The tokens from `start` on, and a last one of kind `end`."""
    tokens: list[Token] = []
    place = start
    while place < len(source.plain):
        match = _TOKEN.match(source.plain, place)
        if match is None:
            raise source.error(place, _stray(source.typed[place]))
        tokens.extend(_tokens_of(source, scope, match))
        place = match.end()
    used: set[str] = set()
    for token in tokens:
        if token.kind == "variable" and token.text not in used and token.text not in scope.patterns:
            used.add(token.text)
            if problem := clash(used):
                raise source.error(token.start, problem)
    return [*tokens, Token("end", "", place, place)]


def _tokens_of(source: Source, scope: Scope, match: re.Match[str]) -> Iterator[Token]:
    kind, text, (start, end) = str(match.lastgroup), match[0], match.span()
    if kind == "unequal":
        raise source.error(start, "“not equal” cannot be a constraint. Use <=, >= or =.")
    if kind == "number":
        if (letter := re.search("[eE]", source.cased[start:end])) and Name(
            letter[0]
        ).node in scope.patterns:
            raise source.error(start, "this is ambiguous. Write it like 2*10^(-3) or 2*e - 3.")
        yield _number(source, text, start, end)
    elif kind == "word":
        yield from (_name(*name) for name in split_word(source, scope, start, end))
    elif kind == "raised":
        yield from _exponent(source, scope, text, start, end)
    elif text == "√":
        yield Token("function", "sqrt", start, end)
    elif kind == "sign":
        yield Token("^" if text == "**" else text, text, start, end)
    elif kind != "space":
        yield Token(kind, text, start, end)


def _number(source: Source, text: str, start: int, end: int) -> Token:
    if math.isinf(float(text)):
        raise source.error(start, "this number is too large. The limit is about 1e308.")
    return Token("number", text, start, end)


def _name(name: str, start: int, end: int) -> Token:
    kind = "function" if name in FUNCTIONS else "constant" if name in CONSTANTS else "variable"
    return Token(kind, name, start, end)


def _exponent(source: Source, scope: Scope, raised: str, start: int, end: int) -> Iterator[Token]:
    """Superscripts, as the tokens of ^(…)."""
    if _SECOND_EXPONENT.match(source.plain, end):
        raise source.error(end, "this exponent is ambiguous. Write it with ^ and brackets.")
    yield Token("^", raised, start, start)
    yield Token("open", "(", start, start)
    for part in re.findall("[0-9]+|.", raised.translate(_LOWERED)):
        if part.isdigit():
            yield _number(source, part, start, end)
        elif part.isalpha() and not (scope.is_variable(part) or part in scope.values):
            raise undeclared(source, scope, start, part)
        else:
            yield Token("variable" if part.isalpha() else part, part, start, end)
    yield Token("close", ")", end, end)


def _stray(char: str) -> str:
    shown = f"“{char}”" if char.isprintable() else unicodedata.name(char, f"U+{ord(char):04X}")
    return _STRAYS.get(char, f"{shown} has no meaning here. Use numbers, names and + - * / ^ ( ).")
