"""What may stand round an objective: `max`, `min_{x, y}`, `f(x, y) =`, and `subject to …`."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from pltool._engine.core.errors import PltoolError
from pltool._engine.formula.names import LETTER, Name
from pltool._engine.formula.scope import Scope
from pltool._engine.formula.source import Source
from pltool._engine.formula.tex import BREAK, FRACTION, ROOT, SIZED
from pltool._engine.formula.words import WORD

Sense = Literal["minimize", "maximize"]

_SENSE = re.compile(
    r"\s*(?P<stem>min|max)(?P<ending>imi[sz]e|imum)?"
    rf"(?:_(?P<over>\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}}|{LETTER}))?(?P<gap>\s*:\s*|[\s{BREAK}]*)"
)
SUBJECT_TO = re.compile(r"(?<![a-z_])(?:s\.\s?t\b\.?|subject\s+to\b|such\s+that\b)\s*:?\s*")
_RELATION = re.compile("[<>=≤≥]")
_EVERYWHERE = re.compile(r"∈\s*R(?:\^\{?\w+\}?)?")
_NAME = re.compile(
    rf"\s*(?P<name>{LETTER}(?:_?[0-9]+|[₀-₉]+|_[a-z]|_\{{\w+\}})?)\s*"
    rf"(?P<arguments>\(\s*(?:(?>{WORD})[\s,;]*|[.…][\s,]*)+\)\s*)?(?::?=|≡)(?![=<>])"
)
# Linear programs are printed as "max z = 3x + 5y", and profits as "max π = …".
_Z = re.compile(rf"[\s{BREAK}]*([zπ])\s*=(?![=<>])(?!.*\1)", re.DOTALL)


class Heading(NamedTuple):
    sense: Sense | None
    formula: str
    constraints: str = ""
    over: tuple[Name, ...] = ()
    """The names under the min or max."""

    def check_over(self, variables: Iterable[str]) -> None:
        for name in map(Name.of, sorted(variables) if self.over else ()):
            if name not in self.over and Name(name.stem) not in self.over:
                raise PltoolError(
                    f"{name.node} is a variable, but it is not under the min or max. Put it "
                    "there, or make it a parameter."
                )


def read_heading(text: str) -> Heading:
    source = Source(text)
    plain, start, end, constraints = source.plain, 0, len(text), ""
    if subject_to := SUBJECT_TO.search(plain):
        plain = plain[: subject_to.start()].rstrip(" \n,;")
        end, constraints = (
            source.places[len(plain)],
            text[_typed_start(source, subject_to.end()) :].strip(),
        )
    match = _SENSE.match(plain)
    if match is None or not _is_sense(match, plain[match.end() :]):
        return Heading(None, text[:end], constraints)
    start = (_Z.match(plain, match.end()) or match).end()
    return Heading(
        "minimize" if match["stem"] == "min" else "maximize",
        text[_typed_start(source, start) : end].strip(),
        constraints,
        _names_under(source, *match.span("over")) if match["over"] else (),
    )


def _typed_start(source: Source, place: int) -> int:
    """With the \\left of a bracket there, which has no place of its own in the plain text."""
    start = source.places[place]
    sized = SIZED.search(source.typed, 0, start)
    return sized.start() if sized else start


def _names_under(source: Source, start: int, end: int) -> tuple[Name, ...]:
    listed = _EVERYWHERE.sub("", source.cased[start:end].removeprefix("{").removesuffix("}"))
    try:
        spellings = re.split(r"\s*,\s*", listed.strip())
        if any(each in ("…", "...") for each in spellings):
            return (Name(Name.of(spellings[0]).stem),)
        return tuple(map(Name.of, spellings))
    except PltoolError:
        raise source.error(
            start, "only the variables go under min or max. Give a condition as a constraint."
        ) from None


def _is_sense(match: re.Match[str], rest: str) -> bool:
    """As opposed to the functions min and max, whose bracket holds a comma."""
    if match["ending"] or match["over"] or ":" in match["gap"]:
        return True
    if not rest.startswith(("(", "[", "{")):
        return bool(match["gap"]) or rest.startswith((FRACTION, ROOT, *"√‖∑∏"))
    depth = 0
    for place, char in enumerate(rest):
        depth += (char in "([{") - (char in ")]}")
        if char == "," and depth == 1:
            return False
        if depth == 0:
            return bool(match["gap"]) or not rest[place + 1 :].strip()
    return False


def name_length(source: Source, scope: Scope) -> int:
    """Of an opening `f(x, y) =`, whose name means nothing else."""
    if not (match := _NAME.match(source.cased)):
        return 0
    return 0 if _is_taken(match, scope) else match.end()


def after_constraints_name(source: Source, scope: Scope, start: int, end: int) -> int:
    """Where the constraint begins in `g(x, y) = x + y <= 1`."""
    match = _NAME.match(source.cased, start, end)
    named = match and match["arguments"] and not _is_taken(match, scope)
    return (
        match.end()
        if match and named and _RELATION.search(source.cased, match.end(), end)
        else start
    )


def _is_taken(match: re.Match[str], scope: Scope) -> bool:
    name = Name.of(match["name"])
    return name.node in scope.spellings or (not scope.variables and name.stem.lower() in "exyzπ")
