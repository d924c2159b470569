"""What happens in each round of a game, in two sentences."""

import numpy as np
from numpy.typing import NDArray

from pltool._engine.game.analysis import Analysis
from pltool._scene import Caption, Moving, indexed

_REACTIONS = (".", ", so λ shifts towards {}.", ", and λ is at rest.")
_STILL = 1e-9


def game_caption(analysis: Analysis) -> Caption:
    history = analysis.history
    effort = "θ responds to λ with {calls:gradient call}"
    if analysis.certified:
        effort += " of a budget of {budget}"
    values = {"calls": Moving(history.calls), "budget": Moving(history.budgets)}
    if analysis.problem.count == 1:
        return Caption([f"{effort}. With no constraints, the game is plain descent."], None, values)

    names = [indexed("g", row) for row in range(1, analysis.problem.count)]
    findings = {"the objective": "Every constraint is met"}
    findings |= {name: f"It violates {name} by {{worst}}" for name in names}
    templates = [
        f"{effort}. {finding}{reaction.format(favoured)}"
        for favoured, finding in findings.items()
        for reaction in _REACTIONS
    ]
    beyond_rounding = history.values[:, 1:] > 1e-12 * analysis.iterates.units[1:]
    violations = np.c_[
        np.zeros(analysis.rounds), np.where(beyond_rounding, history.values[:, 1:], 0)
    ]
    worst = violations.argmax(axis=1)
    choice = len(_REACTIONS) * worst + _reactions(analysis, worst)
    return Caption(templates, Moving(choice), values | {"worst": Moving(violations.max(axis=1))})


def _reactions(analysis: Analysis, worst: NDArray[np.intp]) -> NDArray[np.intp]:
    """What λ really does next, since momentum, a radius or a rival constraint can hold it back."""
    weights = analysis.history.weights
    if len(weights) == 1 or not weights[:, 1:].any():  # a plain penalty has no λ to speak of
        return np.zeros_like(worst)
    moves = np.diff(weights, axis=0)
    resting = np.abs(moves).max(axis=1) <= _STILL
    rising = moves[np.arange(len(moves)), worst[:-1]] > 0
    # The last round has no next move to tell of.
    return np.r_[np.select([resting, rising], [2, 1]), 2 * resting[-1]]
