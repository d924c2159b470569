"""LaTeX, as pasted from slides, rewritten in the signs of our own grammar."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pltool._engine.formula.names import ALIASES, GREEK
from pltool._engine.formula.operations import FUNCTIONS

BREAK = "\u2063"
"""Ends a word as a command's backslash does, without being a space."""
FRACTION, ROOT = "⅟", "⎷"

_SIZES = [size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r")]
SIZED = re.compile(rf"\\(?:left|{'|'.join(_SIZES)})\s*$")
_FONTS = (
    "text textrm textbf textit mbox mathrm mathit mathbf mathbb mathsf boldsymbol bm operatorname"
)
_SIGNS = {
    "": f"left right ! displaystyle textstyle limits nolimits nonumber notag {' '.join(_SIZES)}",
    " ": ", ; : quad qquad enspace ( ) [ ]",
    ";": "\\",
    "(": "{ lbrace",
    ")": "} rbrace",
    "|": "vert lvert rvert",
    "‖": "| Vert lVert rVert",
    "*": "cdot times ast",
    "/": "div",
    "≤": "le leq leqslant leqq lt preceq",
    "≥": "ge geq geqslant geqq gt succeq",
    "≠": "ne neq",
    ":=": "coloneqq equiv triangleq",
    "⊤": "top intercal",
    "…": "dots ldots cdots",
    FRACTION: "frac dfrac tfrac",
    "√": "sqrt",
    "∑": "sum",
    "∏": "prod",
    "∞": "infty",
    "∀": "forall",
    "∈": "in",
}
_COMMANDS = {
    **{command: sign for sign, commands in _SIGNS.items() for command in commands.split()},
    **dict.fromkeys(_FONTS.split(), ""),
    **dict.fromkeys(" \n", " "),
    **{name: name for name in (*FUNCTIONS, *ALIASES, "cot", "sec", "csc", "norm")},
    **GREEK,
    **{f"var{word}": GREEK[word] for word in ("epsilon", "theta", "phi", "rho")},
}
_LAYOUT = (
    r"\\(?:begin|end)\{(?:equation|align|aligned|gather|gathered|split)\*?\}"
    r"|\\begin\{array\}\{[lcr ]*\}|\\end\{array\}|\\(?:tag|label|hspace)\{[^{}]*\}"
)
_SCRIPT = r"(?:\{(?:[^{}]|\{[^{}]*\})*\}|[^\W_]|∞)"


class Rewritten(NamedTuple):
    text: str
    places: Sequence[int]
    """Where each character was typed, and then the typed length."""

    def replacing(self, pattern: str, new: str | Callable[[re.Match[str]], str]) -> "Rewritten":
        parts: list[str] = []
        places: list[int] = []
        done = 0
        for match in re.finditer(pattern, self.text):
            put = match.expand(new) if isinstance(new, str) else new(match)
            parts += [self.text[done : match.start()], put]
            places += [*self.places[done : match.start()], *[self.places[match.start()]] * len(put)]
            done = match.end()
        return Rewritten("".join(parts) + self.text[done:], [*places, *self.places[done:]])


def without_latex(text: str) -> Rewritten:
    """A command that is not known is left as it is."""
    return (
        Rewritten(text, range(len(text) + 1))
        .replacing(r"\\\\(?:\[[0-9.]+(?:pt|ex|em|mm)\])?", ";")
        .replacing(rf"{_LAYOUT}|[$&]|~(?!=)", " ")
        .replacing(rf"\\(?:{_FONTS.replace(' ', '|')})\*?\s*\{{([^{{}}]*)\}}", _font)
        .replacing(rf"\\underset\s*({_SCRIPT})\s*\{{\s*\\?(m(?:in|ax)[a-z]*)\s*\}}", r"\2_\1")
        .replacing(r"(\\[dt]?frac)\s*([0-9])([0-9]?)", _digits_of_fraction)
        .replacing(r"\\sqrt\s*(?=\[)", ROOT)
        .replacing(r"\\([A-Za-z]+|[^A-Za-z])", _command)
        .replacing("[ᵢⱼₖ]", lambda match: "_" + "ijk"["ᵢⱼₖ".index(match[0])])
        .replacing(rf"(\^{_SCRIPT})(_{_SCRIPT})", r"\2\1")
        # A displayed formula ends with its sentence's punctuation.
        .replacing(r"(?<![\s,;])[\s,;]+$|(?<![0-9.])\.\s*$", "")
    )


def _font(match: re.Match[str]) -> str:
    is_index = match.string.endswith("_", 0, match.start())
    return f"{{{match[1]}}}" if is_index else _apart(match, match[1])


def _digits_of_fraction(match: re.Match[str]) -> str:
    return match[1] + "".join(f"{{{digit}}}" for digit in match.group(2, 3) if digit)


def _command(match: re.Match[str]) -> str:
    sign = _COMMANDS.get(match[1], match[0])
    return _apart(match, sign) if sign.isalpha() else sign


def _apart(match: re.Match[str], word: str) -> str:
    before, after = match.string[: match.start()][-1:], match.string[match.end() :][:1]
    return BREAK * before.isalnum() + word + BREAK * after.isalnum()
