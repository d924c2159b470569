"""Where a student's generators stand in each lab's experiment."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pltool._engine.core.errors import FieldError
from pltool._engine.descent.race import MAX_RIVALS, usual_rivals
from pltool._experiment.schema import Table, dump
from pltool._experiment.validation import validate
from pltool._labs.common.lab import Experiment
from pltool._labs.descent.experiment import Descent
from pltool._labs.game.experiment import GameExperiment
from pltool._labs.race.experiment import MAX_ENTRANTS, Race

Generators = Mapping[str, Callable[..., Any]]
"""By the key that each stands for: method, lambda_player or theta_player."""


@dataclass(frozen=True)
class Role:
    parameters: tuple[str, ...]
    width: int
    """How many numbers it yields at a time."""
    unit: str

    @property
    def has_oracle(self) -> bool:
        return "oracle" in self.parameters


def roles_in(experiment: Experiment) -> dict[str, Role]:
    if isinstance(experiment, Descent):
        return {"method": Role(("x", "oracle"), len(experiment.start or ()), "step")}
    if isinstance(experiment, GameExperiment | Race):
        return {
            "lambda_player": Role(("m",), experiment.posed.count - 1, "round"),
            "theta_player": Role(("x", "oracle"), experiment.posed.dimension, "round"),
        }
    raise FieldError("lab", "your own algorithm can run in descent, the game and the race.")


def is_full(experiment: Experiment) -> bool:
    """Whether a student's algorithm must take the place of the last rival or entrant."""
    if isinstance(experiment, Descent):
        return len(experiment.rivals) == MAX_RIVALS
    return isinstance(experiment, Race) and len(experiment.players) == MAX_ENTRANTS


def entered(experiment: Experiment, own: Generators, alone: bool = False) -> Experiment:
    """With `alone`, a race has no other entrants."""
    data = dump(experiment)
    if isinstance(experiment, Descent):
        assert experiment.method
        rivals = experiment.method, *(experiment.rivals or usual_rivals(experiment.method))
        return validate({**data, **own, "rivals": dump(rivals[:MAX_RIVALS])})
    if isinstance(experiment, Race):
        others = [] if alone else data["players"][: MAX_ENTRANTS - 1]
        # Like the first entrant in all else, so that the two differ only in the student's rule.
        return _paired(data["players"][0], own, lambda it: data | {"players": [*others, it]})
    return _paired(data, own, lambda game: game)


def _paired(game: Table, own: Generators, whole: Callable[[Table], Table]) -> Experiment:
    """The game keeps its other player if that can meet a generator. Otherwise it gets the usual."""
    try:
        return validate(whole({**game, **own}))
    except FieldError:
        return validate(whole({**game, "lambda_player": None, "theta_player": None, **own}))
