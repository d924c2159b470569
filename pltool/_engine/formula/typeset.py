"""A tree as LaTeX that KaTeX accepts, with only the brackets that its reading needs."""

from enum import IntEnum, auto
from typing import NamedTuple

from pltool._engine.formula.names import Name
from pltool._engine.formula.tree import Expression, Node, fold


class _Binding(IntEnum):
    """How tightly a piece holds together."""

    SUM = auto()
    NEGATION = auto()
    PRODUCT = auto()
    FACTOR = auto()
    ATOM = auto()


class _Piece(NamedTuple):
    text: str
    binding: _Binding


_OPEN, _CLOSE, _BAR = r"\left(", r"\right)", r"\left|"
_COMMANDS = {
    **{name: "\\" + name for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{name: "\\" + name for name in ("exp", "min", "max")},
    **{"a" + name: r"\arc" + name for name in ("sin", "cos", "tan")},
    "log": r"\ln",
    "log2": r"\log_{2}",
    "log10": r"\log_{10}",
}


def latex(expression: Expression) -> str:
    return fold(expression.nodes, _leaf, _branch).text


def _leaf(node: Node) -> _Piece:
    if node == "pi":
        return _Piece(r"\pi", _Binding.ATOM)
    if isinstance(node, str):
        return _Piece(Name.of(node).latex, _Binding.ATOM)
    digits, _, exponent = repr(node).removesuffix(".0").partition("e")
    if not exponent:
        return _Piece(digits, _Binding.ATOM)
    scale = f"10^{{{int(exponent)}}}"
    return _Piece(scale if digits == "1" else rf"{digits} \cdot {scale}", _Binding.PRODUCT)


def _branch(name: str, *arguments: _Piece) -> _Piece:
    first, last = arguments[0], arguments[-1]
    match name:
        case "add":
            return _Piece(f"{first.text} + {_following(last, _Binding.SUM)}", _Binding.SUM)
        case "sub":
            return _Piece(f"{first.text} - {_following(last, _Binding.PRODUCT)}", _Binding.SUM)
        case "neg":
            return _Piece(f"-{_held(first, _Binding.PRODUCT)}", _Binding.NEGATION)
        case "mul":
            return _product(first, last)
        # A long run of divisions would stack fractions past reading, and past KaTeX's stack.
        case "div" if first.text.startswith(r"\frac{\frac"):
            return _product(first, _Piece(rf"\frac{{1}}{{{last.text}}}", _Binding.FACTOR))
        case "div":
            return _Piece(rf"\frac{{{first.text}}}{{{last.text}}}", _Binding.FACTOR)
        case "pow":
            return _Piece(f"{_held(first, _Binding.ATOM)}^{{{last.text}}}", _Binding.FACTOR)
        case "sqrt":
            return _Piece(rf"\sqrt{{{first.text}}}", _Binding.FACTOR)
        case "abs":
            return _Piece(rf"{_BAR}{first.text}\right|", _Binding.ATOM)
    return _call(name, arguments)


def _product(left: _Piece, right: _Piece) -> _Piece:
    before, after = _held(left, _Binding.PRODUCT), _following(right, _Binding.PRODUCT)
    # Without a dot these would look like one number, a mixed fraction, or nested bars.
    dotted = (
        after[0].isdigit()
        or after.startswith(r"\frac")
        or (after.startswith(_BAR) and _BAR in before)
    )
    return _Piece(rf"{before} \cdot {after}" if dotted else f"{before} {after}", _Binding.PRODUCT)


def _call(name: str, arguments: tuple[_Piece, ...]) -> _Piece:
    head = _COMMANDS.get(name, rf"\operatorname{{{name}}}") + _OPEN
    texts = [argument.text for argument in arguments]
    # min(a, b, c) is held as min(min(a, b), c).
    if len(texts) == 2 and arguments[0].binding is _Binding.FACTOR and texts[0].startswith(head):
        texts[0] = texts[0].removeprefix(head).removesuffix(_CLOSE)
    return _Piece(head + ", ".join(texts) + _CLOSE, _Binding.FACTOR)


def _held(piece: _Piece, binding: _Binding) -> str:
    return piece.text if piece.binding >= binding else _OPEN + piece.text + _CLOSE


def _following(piece: _Piece, binding: _Binding) -> str:
    """A piece that comes after an operator, where a bare minus sign may not."""
    return _held(piece, _Binding.ATOM if piece.text.startswith("-") else binding)
