"""Each entrant's series, on the race's one clock."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array, padded
from pltool._engine.game import Game
from pltool._engine.game.analysis import Analysis
from pltool._engine.game.players import Player
from pltool._labs.game.outcome import GameOutcome
from pltool._labs.race.constraints import WrittenConstraint
from pltool._scene import format_number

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
class EntrantRun:
    name: str
    color: str
    outcome: GameOutcome

    @property
    def analysis(self) -> Analysis:
        return self.outcome.analysis

    def on_clock(self, series: Array) -> Array:
        """NaN after the round in which the run failed."""
        return padded(series, self.analysis.game.setup.rounds)

    @property
    def points(self) -> Array:
        return self.on_clock(self.analysis.history.points)

    @property
    def objective(self) -> Array:
        return self.on_clock(self.analysis.history.values[:, 0])

    @property
    def violation(self) -> Array:
        return self.on_clock(self.analysis.history.values[:, 1:].max(axis=1, initial=0))

    def multiplier(self, constraint: WrittenConstraint) -> Array:
        """The classical one. A penalty has none of its own, so this is its effective weight."""
        weights = self.analysis.history.shown_weights
        return self.on_clock(weights[:, constraint.rows] @ constraint.signs / weights[:, 0])

    def value(self, constraint: WrittenConstraint) -> Array:
        return self.on_clock(self.analysis.history.values[:, constraint.sides].max(axis=1))

    @property
    def calls(self) -> Array:
        return self.on_clock(np.cumsum(self.analysis.history.calls, dtype=float))


def entrant_names(games: Sequence[Game]) -> list[str]:
    """Each λ-player's name, with only what tells it from others of that name."""
    names = []
    for setup, theta_player, player in games:
        twins = [game for game in games if game.lambda_player.name == player.name]
        parts = [player.name]
        parts += [
            f"{_SYMBOLS.get(name, name.replace('_', ' '))} = {value}"
            for name, value in _differences(player, [twin.lambda_player for twin in twins])
        ]
        alike = [twin.theta_player for twin in twins if twin.theta_player.name == theta_player.name]
        if len(alike) < len(twins):
            parts.append(theta_player.name)
        parts += [f"θ {name} {value}" for name, value in _differences(theta_player, alike)]
        if len({twin.setup.order for twin in twins}) > 1:
            parts.append(setup.order)
        names.append(", ".join(parts))
    return [
        f"{name} ({number})" if name in names[: number - 1] else name
        for number, name in enumerate(names, start=1)
    ]


def _differences(player: Player, twins: Sequence[Player]) -> Iterator[tuple[str, str]]:
    """The player's settings that its twins do not all share."""
    for name, value in player.settings().items():
        if value is not None and any(twin.settings().get(name) != value for twin in twins):
            plain = isinstance(value, bool | str)
            yield name, str(value).lower() if plain else format_number(value)
