"""A symbol's name: a stem and an index, however either is spelled."""

import re
import unicodedata
from typing import NamedTuple

from pltool._engine.core.errors import PltoolError
from pltool._engine.formula.operations import OPERATIONS

MAX_NAME_LENGTH = 30
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"
LETTER = "[A-Za-zα-ωΑ-Ω]"
ALIASES = {"ln": "log", "arcsin": "asin", "arccos": "acos", "arctan": "atan", "π": "pi"}

_TO_DIGITS = str.maketrans(SUBSCRIPTS, "0123456789", "_{} ")
_TO_SUBSCRIPTS = str.maketrans("0123456789", SUBSCRIPTS)


def _spelled_out(letter: str) -> str:
    word = unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
    return word.capitalize() if letter.isupper() else word.lower()


# Those that TeX has a command for. The others look like Latin letters.
GREEK = {_spelled_out(letter): letter for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"}
_GREEK_WORDS = {letter: word for word, letter in GREEK.items()}
_NAME = re.compile(
    rf"\\?(?P<stem>{LETTER}+)"
    rf"(?P<index>[0-9]+|[{SUBSCRIPTS}]+|_\{{\w+\}}|(?:_(?:{LETTER}|[0-9])+)+)?"
)
# A variable that is called e needs a node apart from the constant's.
_OWN_E = "ℯ"
BUILT_IN = {*OPERATIONS, *ALIASES, "norm", "sum", "prod"} - {"π"}


class Name(NamedTuple):
    stem: str
    subscript: str = ""

    @classmethod
    def of(cls, spelling: str) -> "Name":
        """w1, w_1, w_{1} and w₁ are one name, and so are θ and theta."""
        match = _NAME.fullmatch(spelling.replace(_OWN_E, "e"))
        if match is None or len(spelling) > MAX_NAME_LENGTH:
            raise PltoolError(
                f"“{spelling[:MAX_NAME_LENGTH]}” is not a name. Use up to {MAX_NAME_LENGTH} "
                "letters, with an index if you like, as in K, θ, w_1 or p_x."
            )
        if spelling.lower() in BUILT_IN:
            raise PltoolError(f"{spelling} is the name of an operation. Choose another.")
        index = (match["index"] or "").strip("_{}")
        index = index.translate(_TO_DIGITS) if index.isdigit() else index
        return cls(GREEK.get(match["stem"], match["stem"]), GREEK.get(index, index))

    @property
    def node(self) -> str:
        """As a tree holds it, and as plain text prints it."""
        if self.subscript and not self.subscript.isdecimal():
            return f"{self.stem}_{self.subscript}"
        return _OWN_E if self == ("e", "") else self.stem + self.subscript

    @property
    def label(self) -> str:
        """For an axis or a control."""
        if self.subscript and not self.subscript.isdecimal():
            return self.node
        return self.stem + self.subscript.translate(_TO_SUBSCRIPTS)

    @property
    def latex(self) -> str:
        return _latex(self.stem) + (f"_{{{_latex(self.subscript)}}}" if self.subscript else "")

    @property
    def stem_pattern(self) -> str:
        return _either_spelling(self.stem)

    @property
    def pattern(self) -> str:
        """Every spelling of it, unless a longer index follows."""
        index = _either_spelling(self.subscript)
        if self.subscript.isdecimal():
            lowered = self.subscript.translate(_TO_SUBSCRIPTS)
            index = rf"(?:_?{index}|_\{{\s*{index}\s*\}}|{lowered})"
        elif self.subscript:
            index = rf"(?:_{index}|_\{{\s*{index}\s*\}})"
        return rf"{self.stem_pattern}{index}(?![0-9{SUBSCRIPTS}_])"


def bare(spelling: str) -> str:
    """With a numbered index as plain digits."""
    return spelling.translate(_TO_DIGITS)


def _either_spelling(part: str) -> str:
    return f"(?:{part}|{_GREEK_WORDS[part]})" if part in _GREEK_WORDS else part


def _latex(part: str) -> str:
    if part in _GREEK_WORDS:
        return "\\" + _GREEK_WORDS[part]
    if len(part) == 1 or part.isdecimal():
        return part
    return r"\mathit{" + part.replace("_", r"\_") + "}"
