"""The grammar, by recursive descent. Where a board has two readings, it refuses and names both.

sum     = term {("+" | "-") term}
term    = signs power {("*" | "/") signs power | power}
power   = atom ["^" signs power]
atom    = number | name | group | function ["^" atom] (group | bare argument)
        | fraction | root | "∑" range term | norm
group   = "(" sum ")" | "|" sum "|"
"""

import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce

from pltool._engine.core.errors import PltoolError
from pltool._engine.formula.compounds import Compounds
from pltool._engine.formula.heading import name_length
from pltool._engine.formula.operations import arity
from pltool._engine.formula.scope import Scope
from pltool._engine.formula.source import Source
from pltool._engine.formula.tex import FRACTION, ROOT
from pltool._engine.formula.tokens import Token
from pltool._engine.formula.tree import Expression, branch, leaf

_LABEL = r"[(\[]\s*[1-9][0-9]?(?:\.[0-9]{1,2})?\s*[)\]]"
# Books number their equations: "(2) x + y <= 4", "2. x + y <= 4" or "x + y <= 4 --- (2)".
_NUMBERING = re.compile(
    rf"^\s*(?P<before>{_LABEL}|[1-9][0-9]?\.)\s+(?![\s*/^<>=≤≥]|[-+]\s)"
    rf"|(?P<dashes>--?)\s*(?P<after>{_LABEL})\s*(?:$|,(?=.*[<>=≤≥]))"
)
_LONG_DASHES = "–—‒―"
_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|", "‖": "‖"}
_NUMBERS = ("number", "fraction")
_SYMBOLS = ("variable", "constant")
_OPENINGS = ("function", "open", "series", "norm", FRACTION, ROOT)


def parse_expression(text: str, scope: Scope | None = None) -> Expression:
    """Parameters stay symbols, until `scope.bound` puts their values in."""
    source, scope = Source(text), scope or Scope()
    parser = Parser(source, scope, name_length(source, scope), len(source.plain))
    expression = parser.sum()
    if parser.next.kind != "end":
        raise parser.leftover()
    return expression


class Parser(Compounds):
    def __init__(self, source: Source, scope: Scope, start: int, end: int, index: str = "") -> None:
        super().__init__(source, scope, start, end, index)
        self._opener = ""
        for match in _NUMBERING.finditer(source.plain[start:end]):
            typed = source.typed[source.places[start + match.start()]]
            # "f = (2) x" has its number within the formula.
            named = source.plain[:start].endswith("=")
            if (match["before"] and not named) or match["dashes"] == "--" or typed in _LONG_DASHES:
                first, last = match.span(str(match.lastgroup))
                raise self._numbering(start + first, start + last)

    def _numbering(self, start: int, end: int) -> PltoolError:
        label = self.source.plain[start:end]
        return self.source.error(
            start,
            f"is “{label}” the number of an equation? If so, remove it. "
            "If it is part of the formula, write it as a plain number with its operator.",
        )

    def sum(self) -> Expression:
        seen, kinds = self.vectors_read, set[bool]()
        sign, total = None, None
        while total is None or (sign := self.accept("+", "-")):
            term = self._signed(self._term)
            if self.component and (self.vectors_read > seen or self.scope.bound(term).variables):
                kinds.add(self.vectors_read > seen)
            if len(kinds) == 2:
                raise self.error("this adds a single variable to a vector. Write it out.", sign)
            seen, name = self.vectors_read, "add" if sign and sign.kind == "+" else "sub"
            total = term if total is None else branch(name, total, term)
        return total

    def _signed(self, operand: Callable[[], Expression]) -> Expression:
        negative = False
        while sign := self.accept("+", "-"):
            negative ^= sign.kind == "-"
        return branch("neg", operand()) if negative else operand()

    def _term(self) -> Expression:
        first, seen = self.index, self.vectors_read
        product = self._power()
        while True:
            before = self.vectors_read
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
            if seen < before < self.vectors_read:
                raise self._product_of_vectors()

    def _product_of_vectors(self) -> PltoolError:
        return self.ambiguous("sum_i a_i x_i", "a_i x_i for each i", token=self.previous)

    def _at_factor(self) -> bool:
        if self.next.kind in ("|", "‖"):
            return self.next.kind != self._opener
        return self.next.kind in (*_NUMBERS, *_SYMBOLS, *_OPENINGS)

    def _check_coefficient(self, quotient: Expression) -> None:
        """A factor may follow a quotient only as in 1/2 x or 1/2(x + y)."""
        if self.scope.bound(quotient).variables or not (
            self.gap or self.next.kind in ("open", "|", "‖", "series")
        ):
            raise self.ambiguous("(1/2)x", "1/(2x)")

    def _check_juxtaposition(self, first: int) -> None:
        if self.next.kind in _NUMBERS:
            raise self.error("an operator is missing before this number. Put in *, ^ or +.")
        if self.previous.kind == "number" and self._at_fraction_of_numbers():
            raise self.ambiguous("2 + 1/2", "2 * 1/2")
        if "\n" in self.gap and "\\" not in self.source.typed:
            raise self.error("a new line starts with no operator. Give one formula at a time.")
        signed_bar = self.next.kind == "|" and self.after_next.kind in ("+", "-")
        if signed_bar and any(token.kind == "|" for token in self.tokens[first : self.index]):
            raise self.ambiguous("abs(2 abs(x) - 1)", "abs(2) x abs(-1)")
        self._check_bracketed_number()

    def _at_fraction_of_numbers(self) -> bool:
        kinds = [token.kind for token in self.tokens[self.index : self.index + 7]]
        is_exponent = self.index > 1 and self.tokens[self.index - 2].kind == "^"
        return kinds == [FRACTION, *["open", "number", "close"] * 2] and not is_exponent

    def _check_bracketed_number(self) -> None:
        """A number alone in brackets may be an index, as in x(1), or an equation's number."""
        ahead = self.tokens[self.index : self.index + 4]
        if [token.kind for token in ahead[:3]] != ["open", "number", "close"]:
            return
        opener, number, closer, following = ahead
        if self.gap and (following.kind == "end" or (following.kind == "," and not self._opener)):
            raise self._numbering(opener.start, closer.end)
        if self.previous.kind == "variable" and number.text.isdecimal():
            raise self.error(
                "an index in brackets is not read. Write the variables as x1, x2, …, counting "
                f"from 1. For a product, write {number.text[:20]}*{self.previous.text}.",
                self.previous,
            )

    def _power(self) -> Expression:
        seen, is_norm = self.vectors_read, self.next.kind in ("‖", "norm")
        base = self._atom()
        if not self.accept("^"):
            return base
        if self.vectors_read > seen:
            raise self._product_of_vectors()
        with self.nested(), self.reading_for(None):
            exponent = self._signed(self._power)
        if self.previous.kind not in ("close", "|") and not self.gap:
            monomial = base.variables and not exponent.variables
            if self.next.kind in _SYMBOLS and not monomial:
                raise self.ambiguous("e^(2x)", "e^2 * x")
            if self.next.kind == "/" and exponent.nodes in ((1.0,), (1.0, "neg")):
                raise self.ambiguous("x^(1/2)", "x/2")
        # A squared norm is smooth at 0, which the square of a root would hide.
        if is_norm and base.nodes[-1] == "sqrt" and exponent == leaf(2.0):
            return Expression(base.nodes[:-1])
        return branch("pow", base, exponent)

    def _atom(self) -> Expression:
        if token := self.accept("number"):
            return leaf(float(token.text))
        if token := self.accept("fraction"):
            ratio = Fraction(unicodedata.numeric(token.text)).limit_denominator(10)
            return branch("div", leaf(float(ratio.numerator)), leaf(float(ratio.denominator)))
        if token := self.accept(*_SYMBOLS):
            return self._symbol(token)
        if token := self.accept("open"):
            items = self._group(token, tuples=bool(self.component and self.component.tuples))
            return self._coordinate(items, token) if items[1:] else items[0]
        if self.accept(FRACTION):
            return branch("div", self._tex_argument(), self._tex_argument())
        with self.reading_for(None):
            return self._of_numbers()

    def _of_numbers(self) -> Expression:
        """The atoms that no vector outside them reaches into."""
        if token := self.accept("function"):
            return self._call(token)
        if token := self.accept("|"):
            return branch("abs", *self._group(token))
        if token := self.accept("series"):
            return self._series(token)
        if self.accept(ROOT):
            return self._root()
        if self.accept("‖", "norm"):
            opener = self.take() if self.previous.kind == "norm" else self.previous
            outer, self._opener = self._opener, opener.kind
            norm = self._norm(opener)
            self._opener = outer
            return norm
        raise self.missing_operand()

    def _tex_argument(self) -> Expression:
        if self.next.text != "{" and self.next.end - self.next.start != 1:
            raise self.error("put each argument in braces, like \\frac{x}{2}.")
        with self.nested():
            return self._atom()

    def _root(self) -> Expression:
        (order,), inside = self._group(self.take()), self._tex_argument()
        exponent = branch("div", leaf(1.0), order)
        count, *rest = self.scope.bound(order).nodes
        if rest or isinstance(count, str) or count % 2 != 1:
            return branch("pow", inside, exponent)
        # An odd root of a negative number exists, though that power of it does not.
        self.require_short(2 * len(inside.nodes))
        return branch("mul", branch("sign", inside), branch("pow", branch("abs", inside), exponent))

    def _group(
        self, opener: Token, listing: bool = False, tuples: bool = False
    ) -> list[Expression]:
        outer, self._opener = self._opener, opener.kind
        decimal_comma = None
        with self.nested():
            items = [self.sum()]
            while (listing or tuples) and self.next.kind == ",":
                decimal_comma = self.next if self.at_decimal_comma() else decimal_comma
                self.take()
                items.append(self.sum())
        self._opener = outer
        if listing and decimal_comma and len(items) > 2:
            raise self.ambiguous("max(x, 0.5)", "max(x, 0, 5)", token=decimal_comma)
        self._close(opener)
        return items

    def _close(self, opener: Token) -> None:
        closer = _CLOSERS[opener.text]
        if self.next.text == closer:
            self.take()
            return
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
        elif self.next.kind in ("open", "|", "‖", "norm"):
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
