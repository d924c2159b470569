"""A place among the tokens, and what to say when the token there does not fit."""

from collections.abc import Iterator
from contextlib import contextmanager

from pltool._engine.core.errors import PltoolError
from pltool._engine.formula.indices import Bindings
from pltool._engine.formula.scope import Scope
from pltool._engine.formula.source import MAX_DEPTH, MAX_WRITTEN_OUT, Source
from pltool._engine.formula.tex import BREAK
from pltool._engine.formula.tokens import ONLY_INTERVALS, Token, tokenize


class Cursor:
    def __init__(self, source: Source, scope: Scope, start: int, end: int, index: str = "") -> None:
        self.source, self.scope = source, scope
        self.tokens = tokenize(source, scope, start, end, index)
        self.index = 0
        self.bindings: Bindings = {}
        """The present value of each running index."""
        self._depth = self._taken = 0
        if self.next.kind == "end":
            raise PltoolError("the formula is empty. Type one, like x^2 + y^2.")

    @property
    def next(self) -> Token:
        return self.tokens[self.index]

    @property
    def previous(self) -> Token:
        return self.tokens[self.index - 1]

    @property
    def after_next(self) -> Token:
        return self.tokens[min(self.index + 1, len(self.tokens) - 1)]

    @property
    def gap(self) -> str:
        """The white space before the next token."""
        return self.source.plain[self.previous.end : self.next.start].replace(BREAK, "")

    def take(self) -> Token:
        self.require_short(self._taken)
        self._taken += 1
        self.index += 1
        return self.previous

    def require_short(self, size: int) -> None:
        if size > MAX_WRITTEN_OUT:
            raise self.error(
                f"written out, this has over {MAX_WRITTEN_OUT:,} symbols. Give it fewer terms."
            )

    def accept(self, *kinds: str) -> Token | None:
        return self.take() if self.next.kind in kinds else None

    @contextmanager
    def nested(self) -> Iterator[None]:
        if self._depth == MAX_DEPTH:
            raise self.error(f"this is nested over {MAX_DEPTH} deep. Flatten it.", self.previous)
        self._depth += 1
        yield
        self._depth -= 1

    def at_decimal_comma(self) -> bool:
        before, comma, after = self.previous, self.next, self.after_next
        touching = before.end + 1 == after.start
        return touching and (before.kind, comma.kind, after.kind) == ("number", ",", "number")

    def error(self, problem: str, token: Token | None = None) -> PltoolError:
        return self.source.error((token or self.next).start, problem)

    def ambiguous(self, *readings: str, token: Token | None = None) -> PltoolError:
        return self.error(f"this is ambiguous. Write it like {' or '.join(readings)}.", token)

    def missing_operand(self) -> PltoolError:
        where = "at the end" if self.next.kind == "end" else f"before “{self.next.text}”"
        hint = " Inside other bars, write abs(…)." if self.previous.kind == "|" else ""
        return self.error(f"a number, a variable or a bracket is missing {where}.{hint}")

    def leftover(self) -> PltoolError:
        """The error for a token that is left after a complete sum."""
        if self.at_decimal_comma():
            return self.error(
                "a comma in a number is ambiguous. Write 0.5 for a decimal, and 1000 with no comma."
            )
        if self.next.kind == ",":
            return self.error(
                "a comma belongs only in min(…), max(…) or norm(…), or between constraints."
            )
        if self.next.kind == "∈":
            return self.error(ONLY_INTERVALS)
        if self.next.kind == "relation":
            return self.error(
                f"“{self.next.text}” belongs only between the sides of a constraint, "
                "outside any brackets."
            )
        return self.error(f"“{self.next.text}” closes nothing. Remove it, or open a bracket.")
