"""Text to tokens."""

import math
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from pltool._engine.formula.indices import SUM
from pltool._engine.formula.names import LETTER, Name
from pltool._engine.formula.operations import CONSTANTS, FUNCTIONS
from pltool._engine.formula.scope import Scope
from pltool._engine.formula.source import Source
from pltool._engine.formula.tex import BREAK, FRACTION, ROOT
from pltool._engine.formula.unknown import undeclared
from pltool._engine.formula.variables import clash
from pltool._engine.formula.words import WORD, split_word


class Token(NamedTuple):
    kind: str
    """number, fraction, variable, constant, function, series, norm, order, open, close, relation,
    end, or a sign."""
    text: str
    start: int
    end: int


_RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISED = _RAISED_DIGITS + "⁺⁻ˣʸ"
_LOWERED = str.maketrans(_RAISED, "0123456789+-xy")
_PATTERNS = {
    "order": r"(?<=[‖|])_(?:[12∞]|inf|\{[12∞]\})(?![0-9.])|(?<=,)\s*(?:inf|∞)(?=\s*\))",
    "norm": r"norm(?=\s*[(\[{])",
    "space": rf"[\s{BREAK}]+",
    "number": r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?",
    "fraction": "[¼-¾⅐-⅞]",
    "word": WORD,
    "raised": f"(?=[⁺⁻]?[{_RAISED_DIGITS}ˣʸ])[⁺⁻]?[{_RAISED_DIGITS}]*[ˣʸ]?",
    "unequal": "!=|<>|≠|/=|~=",
    "relation": "<=|=<|>=|=>|==|[<>=≤≥]",
    "interval": r"∈(?=\s*\[)",
    "open": r"[(\[{]",
    "close": r"[)\]}]",
    "sign": rf"\*\*|[-+*/^|‖,√{FRACTION}{ROOT}]",
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items()))
_SECOND_EXPONENT = re.compile(rf"\s*(?:[{_RAISED}^]|\*\*)")
_VECTOR = rf"{LETTER}(?![\w^])"
_DOT_PRODUCT = re.compile(
    rf"(?P<left>{LETTER}|1)(?:\^(?:[T⊤]|\{{\s*[T⊤]\s*\}})|[ᵀ'′])[\s{BREAK}]*(?P<right>{_VECTOR})"
)
ONLY_INTERVALS = "the only set that is read is an interval in a constraint, like x ∈ [0, 1]."
_ONLY_DOT_PRODUCTS = (
    "a transpose is read only in a product of two vectors, like c^T x. Name x1, x2, … as the "
    "variables and c1, c2, … as parameters, or write it out."
)
_STRAYS = {
    **dict.fromkeys("∑∏", "write its index and range like sum_{i=1}^3 x_i."),
    "…": "dots are not read. Write every term, or a sum like sum_{i=1}^3 x_i.",
    "∈": ONLY_INTERVALS,
    **dict.fromkeys("⊤ᵀ'′", _ONLY_DOT_PRODUCTS),
    ".": "a point belongs inside a number, like 0.5. For a product write *.",
    ";": "give one formula at a time, and put commas between the arguments of min and max.",
    "_": "an index follows a name, like x_1. The order of a norm is 1, 2 or ∞.",
}


def tokenize(source: Source, scope: Scope, start: int, end: int, index: str = "") -> list[Token]:
    """The tokens of a span, and a last one of kind `end`. `index` runs all through it."""
    tokens: list[Token] = []
    place, letters = start, frozenset(index)
    while place < end:
        if match := SUM.match(source.cased, place, end):
            letters |= {match["alone"] or match["letter"]}
            tokens.append(Token("series", "mul" if match[0][0] in "∏ΠpP" else "add", *match.span()))
        elif (match := _DOT_PRODUCT.match(source.cased, place, end)) and _transposes(match, scope):
            tokens.extend(_dot_product(source, scope, match))
        elif match := _TOKEN.match(source.plain, place, end):
            tokens.extend(_tokens_of(source, scope, letters, match))
        else:
            raise source.error(place, _stray(source.cased[place:end]))
        place = match.end()
    used: set[str] = set()
    for token in tokens:
        if (
            token.kind == "variable"
            and token.text not in used
            and token.text not in scope.spellings
        ):
            used.add(token.text)
            if problem := clash(used - letters):
                raise source.error(token.start, problem)
    return [*_with_norms(tokens, scope), Token("end", "", place, place)]


def _transposes(match: re.Match[str], scope: Scope) -> bool:
    """As opposed to a power T, in β^T c."""
    return "T" not in match[0] or not scope.knows("T")


def _dot_product(source: Source, scope: Scope, match: re.Match[str]) -> Iterator[Token]:
    """c^T x, as the tokens of (c1 * x1 + c2 * x2 + …)."""
    right = scope.vectors.get(match["right"], [])
    left = ["1"] * len(right) if match["left"] == "1" else scope.vectors.get(match["left"], [])
    if not left or len(left) != len(right):
        raise source.error(match.start(), _ONLY_DOT_PRODUCTS)
    terms = (b if a == "1" else f"{a} * {b}" for a, b in zip(left, right, strict=True))
    kinds = {"(": "open", ")": "close", "+": "+", "*": "*"}
    for text in f"( {' + '.join(terms)} )".split():
        yield Token(kinds.get(text, "variable"), text, *match.span())


def _with_norms(tokens: list[Token], scope: Scope) -> list[Token]:
    """||…|| is a norm where it holds a vector. Elsewhere it is abs(abs(…))."""
    bars = [place for place, token in enumerate(tokens) if token.kind == "|"]
    kept: list[Token | None] = [*tokens]
    for first, second, third, fourth in zip(bars, bars[1:], bars[2:], bars[3:], strict=False):
        inside = {token.text for token in tokens[second:third]}
        listed = "," in inside and inside.isdisjoint(("min", "max"))
        doubled = (second, fourth) == (first + 1, third + 1) and kept[first] is tokens[first]
        if doubled and (listed or not inside.isdisjoint(scope.vectors)):
            kept[second] = kept[fourth] = None
            for place in (first, third):
                kept[place] = Token("‖", "‖", tokens[place].start, tokens[place + 1].end)
    return [token for token in kept if token]


def _tokens_of(
    source: Source, scope: Scope, letters: frozenset[str], match: re.Match[str]
) -> Iterator[Token]:
    kind, text, (start, end) = str(match.lastgroup), match[0], match.span()
    if kind == "unequal":
        raise source.error(start, "“not equal” cannot be a constraint. Use <=, >= or =.")
    if kind == "number":
        letter = source.cased[start:end].strip("0123456789.+-")
        if letter and Name(letter).node in scope.patterns:
            raise source.error(start, "this is ambiguous. Write it like 2*10^(-3) or 2*e - 3.")
        yield _number(source, text, start, end)
    elif kind == "word":
        yield from (_name(*name) for name in split_word(source, scope, letters, start, end))
    elif kind == "raised":
        yield from _exponent(source, scope, text, start, end)
    elif kind == "order":
        yield Token(kind, text.strip("_{} ").replace("inf", "∞"), start, end)
    elif text == "√":
        yield Token("function", "sqrt", start, end)
    elif kind in ("sign", "interval"):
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
        elif part.isalpha() and not scope.knows(part):
            raise undeclared(source, scope, start, part)
        else:
            yield Token("variable" if part.isalpha() else part, part, start, end)
    yield Token("close", ")", end, end)


def _stray(rest: str) -> str:
    if command := re.match(r"\\[A-Za-z]{0,20}", rest):
        return f"the LaTeX command {command[0]} is not read. Write it out, like x/2 + sqrt(y)."
    char = rest[0]
    shown = f"“{char}”" if char.isprintable() else unicodedata.name(char, f"U+{ord(char):04X}")
    return _STRAYS.get(char, f"{shown} has no meaning here. Use numbers, names and + - * / ^ ( ).")
