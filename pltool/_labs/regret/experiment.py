"""The regret experiment."""

from typing import ClassVar, Literal

from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.progress import Progress
from pltool._engine.experts.learners import play_experts
from pltool._engine.experts.markets import AnyMarket, Cycle
from pltool._labs.common.lab import Experiment, Outcome, rounds_parameter
from pltool._labs.regret.outcome import regret_outcome


@component
class Regret(Experiment):
    title: ClassVar[str] = "Regret"
    about: ClassVar[str] = "Two stock pickers, and the difference between external and swap regret."
    place: ClassVar[int] = 3

    lab: Literal["regret"] = "regret"
    payoffs: AnyMarket = parameter(
        Cycle(), "Market", "What each stock pays in each round.", first=True
    )
    rounds: int = rounds_parameter(1500)
    step: float | None = parameter(
        None,
        "Step η",
        "How fast both players learn. Left out, each takes the step that is best for its bound.",
        least=1e-12,
        most=1e12,
        slider=(0.002, 5),
        unset="theory",
        first=True,
    )

    def compute(self, progress: Progress) -> Outcome:
        return regret_outcome(
            *play_experts(self.payoffs, self.rounds, self.step, self.seed, progress)
        )
