"""λ in the textbook's scale, where the objective has the weight 1."""

from pltool._engine.game.analysis import Analysis
from pltool._engine.solution.equalities import equality_rows
from pltool._scene import Axis, Trail, View, indexed

_MOST_CURVES = 6


def multiplier_views(analysis: Analysis) -> list[View]:
    """An equality's two weights make one multiplier, of either sign."""
    weights = analysis.history.shown_weights
    classical = weights / weights[:, :1]
    equalities = equality_rows(analysis.problem)
    trails = []
    for row in range(1, analysis.problem.count):
        name, values = indexed("λ", row), classical[:, row]
        if row in equalities:
            name, values = f"({name}−{indexed('λ', row + 1)})", values - classical[:, row + 1]
        if row - 1 not in equalities:
            trails.append(Trail(values, f"g{row}", f"{name}/λ₀", denotes="λ"))
    heaviest = sorted(trails, key=lambda trail: -abs(trail.y[-1]))[:_MOST_CURVES]
    # A brief early surge would flatten the rest.
    axis = Axis.around("", 0, *(trail.y[len(trail.y) // 20 :] for trail in heaviest))
    shown = [trail for trail in trails if any(trail is each for each in heaviest)]
    return [View("Classical multipliers", shown, axis, readout=True)]
