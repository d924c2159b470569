"""A list of steps over numbered registers, which yields formulas' values and derivatives.

Reverse-mode differentiation happens once, here, and appends ordinary steps. Repeated work is
shared and constants are folded, so evaluation is one short loop.
"""

from collections.abc import Iterable, Mapping

from pltool._engine.formula.operations import OPERATIONS, on_constants
from pltool._engine.formula.tree import Node, fold

Step = tuple[str, tuple[int, ...]]
"""An operation, and the registers of its arguments."""

# These powers are several times quicker as products.
_SMALL_POWERS = range(1, 9)


class Tape:
    """Registers 0 to dimension − 1 hold the point. Each later one is a constant or a step."""

    def __init__(self, dimension: int) -> None:
        self.dimension = dimension
        self.constants: dict[int, float] = {}
        self.steps: dict[int, Step] = {}
        self._registers: dict[str | Step, int] = {}

    @property
    def size(self) -> int:
        return self.dimension + len(self._registers)

    def record(self, nodes: Iterable[Node], inputs: Mapping[Node, int]) -> int:
        """Append a postfix formula, and return the register of its value."""
        return fold(
            nodes,
            lambda node: inputs[node] if node in inputs else self._constant(float(node)),
            self._apply,
        )

    def gradient(self, output: int) -> list[int]:
        """Append the derivatives of one register, and return theirs."""
        zero = self._constant(0.0)
        adjoints = {output: self._constant(1.0)}
        for register in range(output, self.dimension - 1, -1):
            if register not in adjoints or register in self.constants:
                continue
            name, arguments = self.steps[register]
            inputs: dict[Node, int] = dict(zip("rab", (register, *arguments), strict=False))
            for argument, rule in zip(arguments, OPERATIONS[name].partials, strict=True):
                if argument in self.constants:
                    continue
                share = self._apply("chain", adjoints[register], self.record(rule.split(), inputs))
                if argument in adjoints:
                    share = self._apply("add", adjoints[argument], share)
                adjoints[argument] = share
        return [adjoints.get(coordinate, zero) for coordinate in range(self.dimension)]

    def _constant(self, value: float) -> int:
        register = self._registers.setdefault(value.hex(), self.size)
        self.constants[register] = value
        return register

    def _apply(self, name: str, *arguments: int) -> int:
        known = [self.constants.get(argument) for argument in arguments]
        if None not in known:
            return self._constant(on_constants(name, *(self.constants[a] for a in arguments)))
        if name in ("mul", "chain") and 1 in known:
            return arguments[1 - known.index(1)]
        if name == "pow" and known[1] in _SMALL_POWERS:
            return self._product(arguments[0], int(self.constants[arguments[1]]))
        register = self._registers.setdefault((name, arguments), self.size)
        self.steps[register] = (name, arguments)
        return register

    def _product(self, factor: int, count: int) -> int:
        if count == 1:
            return factor
        half = count // 2
        return self._apply("mul", self._product(factor, half), self._product(factor, count - half))
