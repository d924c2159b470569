"""The syntax tree. It is stored flat, so that no walk, hash or pickle of it recurses."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from pltool._engine.formula.operations import CONSTANTS, OPERATIONS, arity

Node = float | str
"""A number, or the name of a variable, a constant or an operation."""
Result = TypeVar("Result")


@dataclass(frozen=True)
class Expression:
    nodes: tuple[Node, ...]
    """In postfix order: each operation follows its arguments."""

    @property
    def variables(self) -> frozenset[str]:
        names = {node for node in self.nodes if isinstance(node, str)}
        return frozenset(names - OPERATIONS.keys() - CONSTANTS.keys())

    def __neg__(self) -> "Expression":
        return branch("neg", self)


def leaf(node: Node) -> Expression:
    return Expression((node,))


def branch(operation: str, *arguments: Expression) -> Expression:
    return Expression((*sum((argument.nodes for argument in arguments), ()), operation))


def fold(
    nodes: Iterable[Node], on_leaf: Callable[[Node], Result], on_branch: Callable[..., Result]
) -> Result:
    """Reduce a tree from its leaves up. `on_branch` gets a name, then its arguments' results."""
    stack: list[Result] = []
    for node in nodes:
        if isinstance(node, str) and node in OPERATIONS:
            count = arity(node)
            stack[-count:] = [on_branch(node, *stack[-count:])]
        else:
            stack.append(on_leaf(node))
    return stack.pop()
