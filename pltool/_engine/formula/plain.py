"""A tree as one line of plain text, for a terminal. It reads back as the same formula."""

from pltool._engine.formula.tree import Expression, Node, fold

_SUM, _PRODUCT, _NEGATION, _POWER, _ATOM = range(5)
_INFIX = {
    "add": (" + ", _SUM),
    "sub": (" - ", _SUM),
    "mul": ("*", _PRODUCT),
    "div": ("/", _PRODUCT),
}

_Piece = tuple[str, int]
"""Text, and how tightly it holds together."""


def plain_text(expression: Expression) -> str:
    return fold(expression.nodes, _leaf, _branch)[0]


def _leaf(node: Node) -> _Piece:
    return node if isinstance(node, str) else repr(node).removesuffix(".0"), _ATOM


def _branch(name: str, *arguments: _Piece) -> _Piece:
    first, last = arguments[0], arguments[-1]
    if name in _INFIX:
        sign, binding = _INFIX[name]
        # A power is bracketed before a slash, since x^1/2 has two readings.
        left = _held(first, _ATOM if name == "div" and first[0].endswith("^1") else binding)
        right = _held(last, _ATOM if last[0].startswith("-") else binding + 1)
        return left + sign + right, binding
    if name == "neg":
        return "-" + _held(first, _PRODUCT), _NEGATION if first[1] != _PRODUCT else _PRODUCT
    if name == "pow":
        return f"{_held(first, _ATOM)}^{_held(last, _ATOM)}", _POWER
    return f"{name}({', '.join(text for text, _ in arguments)})", _ATOM


def _held(piece: _Piece, binding: int) -> str:
    return piece[0] if piece[1] >= binding else f"({piece[0]})"
