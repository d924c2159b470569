"""What may stand before an objective: `max`, `minimize:` or `f(x, y) =`."""

import re
from typing import Literal

from pltool._engine.formula.source import Source
from pltool._engine.formula.words import WORD

Sense = Literal["minimize", "maximize"]

_SENSE = re.compile(r"\s*(?P<stem>min|max)(?P<ending>imi[sz]e|imum)?(?P<gap>\s*:\s*|\s*)")
# The name is one letter that means nothing else.
_NAME = re.compile(
    rf"\s*(?![exyzπ])[a-zα-ω](?:_?[0-9]+|[₀-₉]+)?\s*"
    rf"(?:\(\s*(?:(?>{WORD})[\s,]*|[.…][\s,]*)+\)\s*)?:?=(?![=<>])"
)
# Linear programs are printed as "max z = 3x + 5y".
_Z = re.compile(r"\s*z\s*=(?![=<>])(?=[^z]*$)")


def read_sense(text: str) -> tuple[Sense | None, str]:
    """The sense that the text opens with, if any, and the rest of the text."""
    plain = Source(text).plain
    match = _SENSE.match(plain)
    if match is None or not _is_sense(match, plain[match.end() :]):
        return None, text
    name = _Z.match(plain, match.end())
    rest = text[(name or match).end() :].strip()
    return "minimize" if match["stem"] == "min" else "maximize", rest


def _is_sense(match: re.Match[str], rest: str) -> bool:
    """As opposed to the functions min and max, whose bracket holds a comma."""
    if match["ending"] or ":" in match["gap"]:
        return True
    if not rest.startswith(("(", "[", "{")):
        return bool(match["gap"])
    depth = 0
    for place, char in enumerate(rest):
        depth += (char in "([{") - (char in ")]}")
        if char == "," and depth == 1:
            return False
        if depth == 0:
            return bool(match["gap"]) or not rest[place + 1 :].strip()
    return False


def name_length(source: Source) -> int:
    """Of an opening `f(x, y) =`."""
    name = _NAME.match(source.plain)
    return name.end() if name else 0
