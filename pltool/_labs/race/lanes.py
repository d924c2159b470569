"""Each entrant's series, on the race's one clock."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from pltool._engine.arrays import Array, padded
from pltool._labs.game.match import Match
from pltool._labs.game.outcome import Played
from pltool._scene import figure

_SYMBOLS = {
    "step": "η",
    "radius": "R",
    "penalty": "c",
    "drift": "Cₜ",
    "proportional": "P",
    "integral": "I",
    "nu": "ν",
}


@dataclass(frozen=True)
class Lane:
    name: str
    color: str
    outcome: Played

    def padded(self, series: Array) -> Array:
        """NaN after the round in which the run failed."""
        return padded(series, self.outcome.analysis.match.arena.rounds)

    @property
    def points(self) -> Array:
        return self.padded(self.outcome.analysis.play.points)

    @property
    def objective(self) -> Array:
        return self.padded(self.outcome.analysis.play.values[:, 0])

    @property
    def violation(self) -> Array:
        return self.padded(self.outcome.analysis.play.values[:, 1:].max(axis=1, initial=0))

    def misses(self, optimum: float) -> Array:
        """The larger of the violation and the gap, which is left out if the optimum is NaN."""
        return np.fmax(np.abs(self.objective - optimum), self.violation)

    @property
    def multipliers(self) -> Array:
        """The classical ones. A penalty has none of its own, so these are the weights it exerts."""
        played = self.outcome.analysis.play
        weights = played.weights if played.weights[:, 1:].any() else played.felt
        return self.padded(weights[:, 1:] / weights[:, :1])

    @property
    def calls(self) -> Array:
        return self.padded(np.cumsum(self.outcome.analysis.play.calls, dtype=float))


def names_of(matches: Sequence[Match]) -> list[str]:
    """Each λ-player's kind, with only what tells it from others of that kind."""
    names = []
    for number, match in enumerate(matches, start=1):
        player: Any = match.lambda_player
        twins = [other for other in matches if type(other.lambda_player) is type(player)]
        parts = [
            f"{_SYMBOLS.get(field.name, field.name)} = {figure(getattr(player, field.name))}"
            for field in fields(player)
            if getattr(player, field.name) is not None
            and len({getattr(twin.lambda_player, field.name) for twin in twins}) > 1
        ]
        if len({type(twin.theta_player) for twin in twins}) > 1:
            parts.append(match.theta_player.title.lower())
        elif len({getattr(twin.theta_player, "step", None) for twin in twins}) > 1:
            step = getattr(match.theta_player, "step", None)
            parts += [f"θ step {figure(step)}"] if step else []
        if len({twin.arena.order for twin in twins}) > 1:
            parts.append(match.arena.order)
        name = ", ".join([player.kind.replace("nupi", "νPI").replace("_", " "), *parts])
        names.append(f"{name} ({number})" if name in names else name)
    return names
