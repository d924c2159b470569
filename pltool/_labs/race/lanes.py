"""Each entrant's series, on the race's one clock."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from pltool._engine.core.arrays import Array, padded
from pltool._labs.game.match import Match
from pltool._labs.game.outcome import GameOutcome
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
class Lane:
    name: str
    color: str
    outcome: GameOutcome

    def padded(self, series: Array) -> Array:
        """NaN after the round in which the run failed."""
        return padded(series, self.outcome.analysis.match.setup.rounds)

    @property
    def points(self) -> Array:
        return self.padded(self.outcome.analysis.play.points)

    @property
    def objective(self) -> Array:
        return self.padded(self.outcome.analysis.play.values[:, 0])

    @property
    def violation(self) -> Array:
        return self.padded(self.outcome.analysis.play.values[:, 1:].max(axis=1, initial=0))

    @property
    def multipliers(self) -> Array:
        """The classical ones. A penalty has none of its own, so these are the weights it exerts."""
        weights = self.outcome.analysis.play.exerted
        return self.padded(weights[:, 1:] / weights[:, :1])

    @property
    def calls(self) -> Array:
        return self.padded(np.cumsum(self.outcome.analysis.play.calls, dtype=float))


def names_of(matches: Sequence[Match]) -> list[str]:
    """Each λ-player's kind, with only what tells it from others of that kind."""
    names = []
    for match in matches:
        player: Any = match.lambda_player
        twins = [other for other in matches if type(other.lambda_player) is type(player)]
        parts = [player.kind.replace("nupi", "νPI").replace("_", " ")]
        parts += [
            f"{_SYMBOLS.get(name, name.replace('_', ' '))} = {value}"
            for name, value in _differences(player, [twin.lambda_player for twin in twins])
        ]
        partners = [twin.theta_player for twin in twins]
        if len(set(map(type, partners))) > 1:
            parts.append(match.theta_player.title.lower())
        alike = [each for each in partners if type(each) is type(match.theta_player)]
        parts += [f"θ {name} {value}" for name, value in _differences(match.theta_player, alike)]
        if len({twin.setup.order for twin in twins}) > 1:
            parts.append(match.setup.order)
        names.append(", ".join(parts))
    return [
        f"{name} ({number})" if name in names[: number - 1] else name
        for number, name in enumerate(names, start=1)
    ]


def _differences(player: Any, twins: Sequence[Any]) -> Iterator[tuple[str, str]]:
    """The player's settings that its twins do not all share."""
    for field in fields(player):
        value = getattr(player, field.name)
        if value is not None and any(getattr(twin, field.name) != value for twin in twins):
            yield (
                field.name,
                str(value).lower() if isinstance(value, bool | str) else format_number(value),
            )
