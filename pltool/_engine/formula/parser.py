"""The grammar, by recursive descent. Where a board has two readings, it refuses and names both.

sum     = term {("+" | "-") term}
term    = signs power {("*" | "/") signs power | power}
power   = atom ["^" signs power]
atom    = number | name | group | function ["^" atom] (group | bare argument)
group   = "(" sum ")" | "|" sum "|"
"""

import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce

from pltool._engine.core.errors import PltoolError
from pltool._engine.formula.cursor import Cursor
from pltool._engine.formula.heading import name_length
from pltool._engine.formula.operations import arity
from pltool._engine.formula.scope import Scope
from pltool._engine.formula.source import Source
from pltool._engine.formula.tokens import Token
from pltool._engine.formula.tree import Expression, branch, leaf

_LABEL = r"[(\[]\s*[1-9][0-9]?(?:\.[0-9]{1,2})?\s*[)\]]"
# Books number their equations: "(2) x + y <= 4", "2. x + y <= 4" or "x + y <= 4 --- (2)".
_NUMBERING = re.compile(
    rf"^\s*(?P<before>{_LABEL}|[1-9][0-9]?\.)\s+(?![\s*/^<>=≤≥]|[-+]\s)"
    rf"|--\s*(?P<after>{_LABEL})\s*$"
)
_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_NUMBERS = ("number", "fraction")
_SYMBOLS = ("variable", "constant")


def parse_expression(text: str, scope: Scope | None = None) -> Expression:
    """Parameters stay symbols, until `scope.bound` puts their values in."""
    source = Source(text)
    parser = Parser(source, scope or Scope(), name_length(source))
    expression = parser.sum()
    if parser.next.kind != "end":
        raise parser.leftover()
    return expression


class Parser(Cursor):
    def __init__(self, source: Source, scope: Scope, start: int = 0) -> None:
        super().__init__(source, scope, start)
        self._inside_bars = False
        if numbering := _NUMBERING.search(source.plain):
            raise self._numbering(*numbering.span(str(numbering.lastgroup)))

    def _numbering(self, start: int, end: int) -> PltoolError:
        label = self.source.plain[start:end]
        return self.source.error(
            start,
            f"is “{label}” the number of an equation? If so, remove it. "
            "If it is part of the formula, write it as a plain number with its operator.",
        )

    def sum(self) -> Expression:
        total = self._signed(self._term)
        while sign := self.accept("+", "-"):
            total = branch("add" if sign.kind == "+" else "sub", total, self._signed(self._term))
        return total

    def _signed(self, operand: Callable[[], Expression]) -> Expression:
        negative = False
        while sign := self.accept("+", "-"):
            negative ^= sign.kind == "-"
        return branch("neg", operand()) if negative else operand()

    def _term(self) -> Expression:
        first = self.index
        product = self._power()
        while True:
            if sign := self.accept("*", "/"):
                name = "mul" if sign.kind == "*" else "div"
                product = branch(name, product, self._signed(self._power))
                if name == "div" and self._at_factor():
                    self._check_coefficient(product)
            elif self._at_factor():
                self._check_juxtaposition(first)
                product = branch("mul", product, self._power())
            else:
                return product

    def _at_factor(self) -> bool:
        if self.next.kind == "|":
            return not self._inside_bars
        return self.next.kind in (*_NUMBERS, *_SYMBOLS, "function", "open")

    def _check_coefficient(self, quotient: Expression) -> None:
        """A factor may follow a quotient only as in 1/2 x or 1/2(x + y)."""
        if self.scope.bound(quotient).variables or not (
            self.gap or self.next.kind in ("open", "|")
        ):
            raise self.ambiguous("(1/2)x", "1/(2x)")

    def _check_juxtaposition(self, first: int) -> None:
        if self.next.kind in _NUMBERS:
            raise self.error("an operator is missing before this number. Put in *, ^ or +.")
        if "\n" in self.gap:
            raise self.error("a new line starts with no operator. Give one formula at a time.")
        signed_bar = self.next.kind == "|" and self.after_next.kind in ("+", "-")
        if signed_bar and any(token.kind == "|" for token in self.tokens[first : self.index]):
            raise self.ambiguous("abs(2 abs(x) - 1)", "abs(2) x abs(-1)")
        self._check_bracketed_number()

    def _check_bracketed_number(self) -> None:
        """A number alone in brackets may be an index, as in x(1), or an equation's number."""
        ahead = self.tokens[self.index : self.index + 4]
        if [token.kind for token in ahead[:3]] != ["open", "number", "close"]:
            return
        opener, number, closer, following = ahead
        if self.gap and following.kind == "end":
            raise self._numbering(opener.start, closer.end)
        if self.previous.kind == "variable" and number.text.isdecimal():
            raise self.error(
                "an index in brackets is not read. Write the variables as x1, x2, …, counting "
                f"from 1. For a product, write {number.text[:20]}*{self.previous.text}.",
                self.previous,
            )

    def _power(self) -> Expression:
        base = self._atom()
        if not self.accept("^"):
            return base
        with self.nested():
            exponent = self._signed(self._power)
        if self.previous.kind not in ("close", "|") and not self.gap:
            monomial = base.variables and not exponent.variables
            if self.next.kind in _SYMBOLS and not monomial:
                raise self.ambiguous("e^(2x)", "e^2 * x")
            if self.next.kind == "/" and exponent.nodes in ((1.0,), (1.0, "neg")):
                raise self.ambiguous("x^(1/2)", "x/2")
        return branch("pow", base, exponent)

    def _atom(self) -> Expression:
        if token := self.accept("number"):
            return leaf(float(token.text))
        if token := self.accept("fraction"):
            ratio = Fraction(unicodedata.numeric(token.text)).limit_denominator(10)
            return branch("div", leaf(float(ratio.numerator)), leaf(float(ratio.denominator)))
        if token := self.accept(*_SYMBOLS):
            return leaf(token.text)
        if token := self.accept("function"):
            return self._call(token)
        if token := self.accept("open", "|"):
            (inside,) = self._group(token)
            return branch("abs", inside) if token.kind == "|" else inside
        raise self.missing_operand()

    def _group(self, opener: Token, listing: bool = False) -> list[Expression]:
        outer, self._inside_bars = self._inside_bars, opener.kind == "|"
        decimal_comma = None
        with self.nested():
            items = [self.sum()]
            while listing and self.next.kind == ",":
                decimal_comma = self.next if self.at_decimal_comma() else decimal_comma
                self.take()
                items.append(self.sum())
        self._inside_bars = outer
        if decimal_comma and len(items) > 2:
            raise self.ambiguous("max(x, 0.5)", "max(x, 0, 5)", token=decimal_comma)
        closer = _CLOSERS[opener.text]
        if self.next.text == closer:
            self.take()
            return items
        if self.next.kind == "," or (self.next.kind == "relation" and self._closes_later(closer)):
            raise self.leftover()
        raise self.error(f"this “{opener.text}” is not closed. Add its “{closer}”.", opener)

    def _closes_later(self, closer: str) -> bool:
        return any(token.text == closer for token in self.tokens[self.index :])

    def _call(self, function: Token) -> Expression:
        name = function.text
        exponent = self._function_exponent(name) if self.accept("^") else None
        if arity(name) == 2:
            opener = self.accept("open")
            arguments = self._group(opener, listing=True) if opener else []
            if len(arguments) < 2:
                raise self.error(
                    f"{name} compares two or more values, like {name}(x, y).", function
                )
            value = reduce(partial(branch, name), arguments)
        elif self.next.kind in ("open", "|"):
            value = branch(name, self._atom())
        else:
            value = branch(name, self._bare_argument(function))
        return branch("pow", value, exponent) if exponent else value

    def _function_exponent(self, name: str) -> Expression:
        """The 2 of sin^2(x)."""
        caret = self.previous
        if self.next.kind in ("number", "open"):
            exponent = self._atom()
            if len(exponent.nodes) == 1 and isinstance(exponent.nodes[0], float):
                return exponent
        inverse = [f"a{name}(x)"] if name in ("sin", "cos", "tan") else []
        raise self.ambiguous(*inverse, f"{name}(x)^(-1)", token=caret)

    def _bare_argument(self, function: Token) -> Expression:
        """The argument in sin x, sin 2x or √2, provided that it is plain where it ends."""
        name = function.text
        if not self._at_factor():
            raise self.error(f"{name} needs an argument in brackets, like {name}(x).", function)
        with self.nested():
            argument = self._atom()
        # A root covers one symbol, so √2/2 and √2 x are plain, though √2x is not.
        root = name == "sqrt"
        while not root and self.next.kind in _SYMBOLS and not self.gap:
            argument = branch("mul", argument, self._atom())
        if self.next.kind == "^":
            raise self.ambiguous(f"{name}(x^2)", f"{name}(x)^2")
        if self.next.kind == "/" and not root:
            raise self.ambiguous(f"{name}(x/2)", f"{name}(x)/2")
        factor = self.after_next if self.next.kind == "*" else self.next
        runs_on = self._at_factor() or self.next.kind == "*"
        if root:
            runs_on = self.next.kind in _SYMBOLS and not self.gap
        if runs_on and factor.kind != "function":
            raise self.ambiguous(f"{name}(x*y)", f"{name}(x)*y")
        return argument
