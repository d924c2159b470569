"""What can be read off a tree without evaluating it at a point."""

from collections.abc import Sequence
from typing import NamedTuple

from pltool._engine.core.errors import PltoolError
from pltool._engine.formula.operations import CONSTANTS, NONSMOOTH, on_constants
from pltool._engine.formula.tree import Expression, Node, fold


def postfix(expression: Expression, names: Sequence[str]) -> list[str | float]:
    """A stack program of numbers, coordinates (x0, x1, … in the order of names) and operations."""
    if missing := expression.variables.difference(names):
        raise PltoolError(f"{min(missing)} is not one of the variables {', '.join(names)}.")
    leaves: dict[Node, Node] = {name: f"x{index}" for index, name in enumerate(names)}
    leaves.update(CONSTANTS.items())
    return [leaves.get(node, node) for node in expression.nodes]


def degree(expression: Expression) -> int | None:
    """The degree as written, with no cancelling, or None if this is not a polynomial."""
    return fold(expression.nodes, _leaf_shape, _branch_shape).degree


def is_smooth(expression: Expression) -> bool:
    """False if abs, min, max, sign or step acts on a variable."""
    return fold(expression.nodes, _leaf_shape, _branch_shape).smooth


class _Shape(NamedTuple):
    degree: int | None
    constant: float | None = None
    smooth: bool = True


def _leaf_shape(node: Node) -> _Shape:
    if not isinstance(node, str):
        return _Shape(0, node)
    return _Shape(0, CONSTANTS[node]) if node in CONSTANTS else _Shape(1)


def _branch_shape(name: str, *arguments: _Shape) -> _Shape:
    constants = [shape.constant for shape in arguments if shape.constant is not None]
    if len(constants) == len(arguments):
        return _Shape(0, on_constants(name, *constants))
    smooth = name not in NONSMOOTH and all(shape.smooth for shape in arguments)
    return _Shape(_branch_degree(name, arguments), smooth=smooth)


def _branch_degree(name: str, arguments: Sequence[_Shape]) -> int | None:
    degrees = [shape.degree for shape in arguments if shape.degree is not None]
    if len(degrees) < len(arguments):
        return None
    if name in ("add", "sub", "neg"):
        return max(degrees)
    if name == "mul":
        return sum(degrees)
    last = arguments[-1].constant
    if name == "div" and last is not None:
        return degrees[0]
    if name == "pow" and last is not None and last >= 0 and last.is_integer():
        return degrees[0] * int(last)
    return None


def may_oscillate(expression: Expression) -> bool:
    """Whether it may do so infinitely often on a bounded set, as sin(1/x) does."""
    variables = expression.variables

    def on_leaf(node: Node) -> _Behaviour:
        return _Behaviour(node in variables, is_literal=node not in variables)

    return fold(expression.nodes, on_leaf, _branch_behaviour).oscillates


class _Behaviour(NamedTuple):
    varies: bool
    may_blow_up: bool = False
    oscillates: bool = False
    is_literal: bool = False
    """A number as it was typed, which is never negative."""


def _branch_behaviour(name: str, *parts: _Behaviour) -> _Behaviour:
    varies, blows_up, oscillates, _ = (any(column) for column in zip(*parts, strict=True))
    pole = name in ("div", "tan", "log", "log2", "log10") and parts[-1].varies
    pole |= name == "pow" and parts[0].varies and not parts[1].is_literal
    return _Behaviour(
        varies, blows_up or pole, oscillates or (blows_up and name in ("sin", "cos", "tan"))
    )
