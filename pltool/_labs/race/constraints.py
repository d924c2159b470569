"""Which constraints a race charts, each with the one multiplier that its table gives."""

from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.game.analysis import Analysis
from pltool._scene import indexed

_MOST_CHARTED = 4
_BINDING_DISTANCE = 1e-4


@dataclass(frozen=True)
class WrittenConstraint:
    rows: list[int]
    """The i of its inequalities g_i ≤ 0."""
    signs: Array

    @property
    def sides(self) -> list[int]:
        """The rows with a boundary of their own: both of a range, and the first of an equality."""
        return [row for row, sign in zip(self.rows, self.signs, strict=True) if sign > 0]

    @property
    def multiplier_name(self) -> str:
        return "+".join(indexed("λ", row) for row in self.sides)

    @property
    def value_name(self) -> str:
        names = [indexed("g", row) for row in self.sides]
        return f"max({', '.join(names)})" if names[1:] else names[0]


def charted_constraints(analysis: Analysis) -> list[WrittenConstraint]:
    """Those that bind come first. Of too many, those with the largest weights are kept."""
    problem, history = analysis.problem, analysis.history
    written = [
        WrittenConstraint(list(range(rows.start + 1, rows.stop + 1)), np.array(each.signs))
        for each, rows in zip(problem.constraints, problem.rows(), strict=True)
    ]
    if len(written) < 2:
        return written
    optimum = analysis.reference.optimum
    points, shares = (optimum.points, optimum.weights) if optimum else (history.points[-1:], [1])
    reach = _BINDING_DISTANCE * (1 + np.abs(points).max()) * problem.slopes
    slack = shares @ problem.functions.values(points) < -reach
    weights = history.effective_weights.mean(axis=0)
    written.sort(key=lambda each: (slack[each.rows].all(), -abs(weights[each.rows] @ each.signs)))
    return sorted(written[:_MOST_CHARTED], key=lambda each: (slack[each.rows].all(), each.rows))
