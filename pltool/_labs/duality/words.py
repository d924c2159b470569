"""Names and numbers in the user's sense. The engine minimizes, whatever was typed."""

from collections.abc import Sequence
from dataclasses import dataclass

from pltool._engine.core.arrays import Array
from pltool._engine.core.text import format_formula, format_point
from pltool._engine.duality.findings import Findings
from pltool._engine.duality.links import Link
from pltool._engine.duality.primal import KktPoint
from pltool._scene import format_number, indexed
from pltool._scene.text import label_of


@dataclass(frozen=True)
class Words:
    found: Findings

    @property
    def sign(self) -> int:
        return self.found.problem.goal.sign

    def either(self, minimizing: str, maximizing: str) -> str:
        return minimizing if self.sign > 0 else maximizing

    def value(self, value: float, digits: int = 6) -> str:
        return format_number(self.sign * value, digits)

    @property
    def infinity(self) -> str:
        """The value of q where it says nothing."""
        return self.either("−∞", "+∞")

    def symbol(self, letter: str, link: Link) -> str:
        return indexed(letter, link.number) if len(self.found.links) > 1 else letter

    def multipliers(self, values: Array) -> str:
        pairs = zip(self.found.priced, values, strict=True)
        return ", ".join(f"{self.symbol('λ', link)} = {format_number(at, 6)}" for link, at in pairs)

    def kkt_multipliers(self, kkt: KktPoint) -> str:
        return self.multipliers(kkt.multipliers[[link.number - 1 for link in self.found.priced]])

    def point(self, point: Array) -> str:
        return self._named(format_point(point, 6, origin=self.found.frame[1] * 1e3))

    def path(self, formulas: Sequence[str]) -> str:
        return self._named(f"({', '.join(map(format_formula, formulas))})")

    def _named(self, text: str) -> str:
        names = [*map(label_of, self.found.problem.names)]
        if self.found.problem.dimension == 1:
            return f"{names[0]} = {text[1:-1]}" if names else text[1:-1]
        return f"({', '.join(names)}) = {text}" if 0 < len(names) <= 4 else text


def color_of(link: Link) -> str:
    return f"g{link.number}"
