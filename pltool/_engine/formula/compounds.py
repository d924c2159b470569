"""Sums over an index, and norms. Each reads its inside once for each term, and writes them out."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial, reduce
from typing import TypeVar

from pltool._engine.formula.cursor import Cursor
from pltool._engine.formula.indices import SUM, run_of_sum, whole_number
from pltool._engine.formula.names import Name
from pltool._engine.formula.tokens import Token
from pltool._engine.formula.tree import Expression, Node, branch, leaf
from pltool._engine.formula.unknown import undeclared

T = TypeVar("T")

_ORDERS: dict[tuple[Node, ...], str] = {(1.0,): "1", (2.0,): "2"}


@dataclass
class Component:
    """Which coordinate of its vectors a piece of text is being read for."""

    tuples: bool
    """Whether (a, b) is a vector here."""
    place: int = 0
    length: int = 0
    vectors_read: int = 0


class Compounds(Cursor, ABC):
    component: Component | None = None

    @abstractmethod
    def sum(self) -> Expression: ...

    @abstractmethod
    def _term(self) -> Expression: ...

    @abstractmethod
    def _close(self, opener: Token) -> None: ...

    @property
    def vectors_read(self) -> int:
        return self.component.vectors_read if self.component else 0

    @contextmanager
    def reading_for(self, component: Component | None) -> Iterator[None]:
        outer, self.component = self.component, component
        yield
        self.component = outer

    def each_component(self, read: Callable[[], T], tuples: bool) -> list[T]:
        """One reading, if it meets no vector."""
        first, component = self.index, Component(tuples)
        with self.reading_for(component):
            readings = [read()]
            for place in range(1, component.length):
                self.index, component.place = first, place
                readings.append(read())
        return readings

    def _coordinate(self, vector: Sequence[Expression], token: Token) -> Expression:
        assert self.component
        if self.component.length not in (0, len(vector)):
            raise self.error(
                f"this has {len(vector)} coordinates, beside a vector of {self.component.length}.",
                token,
            )
        self.component.length = len(vector)
        self.component.vectors_read += 1
        return vector[self.component.place]

    def _symbol(self, token: Token) -> Expression:
        source, scope, name = self.source, self.scope, token.text
        if name in self.bindings:
            return leaf(float(self.bindings[name]))
        if name in scope.vectors:
            if self.component is None:
                raise undeclared(source, scope, token.start, name)
            return self._coordinate([*map(leaf, scope.vectors[name])], token)
        stem, running, index = name.partition("@")
        if running or not (token.kind == "constant" or scope.knows(name)):
            if not set(re.findall("[a-z]", index or name)) <= self.bindings.keys():
                raise self.error(
                    "this index is outside its sum, which ends at the first + or -. "
                    "Put all that is summed in brackets.",
                    token,
                )
            number = whole_number(index, source, scope, self.bindings, token.start)
            if not scope.knows(name := Name(stem, str(number)).node):
                raise undeclared(source, scope, token.start, name)
        return leaf(name)

    def _series(self, sign: Token) -> Expression:
        head = SUM.match(self.source.cased, sign.start)
        assert head, "the token was made from it"
        run, first, outer, terms = run_of_sum(head), self.index, self.bindings, []
        for value in run.values(self.source, self.scope, outer):
            self.index, self.bindings = first, {**outer, run.letter: value}
            with self.nested(), self.reading_for(None):
                terms.append(self._term())
        self.bindings = outer
        self.require_short(sum(len(term.nodes) for term in terms))
        return reduce(partial(branch, sign.text), terms)

    def _norm(self, opener: Token) -> Expression:
        parts: list[list[Expression]] = []
        order = ""
        with self.nested():
            while not parts or self.accept(","):
                if parts and (infinity := self.accept("order")):
                    order = infinity.text
                    break
                parts.append(self.each_component(self.sum, tuples=True))
                if self.at_decimal_comma() and len(parts[-1]) == 1:
                    raise self.leftover()
        self._close(opener)
        if len(parts) == 2 and parts[1][0].nodes in _ORDERS and opener.kind == "open":
            if len(parts[0]) == 1:
                raise self.ambiguous("norm((x, 1))", "‖x‖_1", token=opener)
            order = _ORDERS[parts.pop()[0].nodes]
        elif len(parts) > 1 and any(len(part) > 1 for part in parts):
            raise self.error("a norm takes one vector, and its order is 1, 2 or inf.", opener)
        entries = [entry for part in parts for entry in part]
        if len(entries) == 1 and not self.scope.variables and "x" in entries[0].variables:
            raise self.error(
                "this is ambiguous. If x is a number, write abs(x). If it is a vector, write "
                "norm(x1, x2), or name x1, x2, … as the variables.",
                opener,
            )
        if not order and (subscript := self.accept("order")):
            order = subscript.text
        if order in ("", "2") and len(entries) > 1:
            squares = (branch("pow", entry, leaf(2.0)) for entry in entries)
            return branch("sqrt", reduce(partial(branch, "add"), squares))
        sizes = (branch("abs", entry) for entry in entries)
        return reduce(partial(branch, "add" if order == "1" else "max"), sizes)
