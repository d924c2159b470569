"""The regret experiment."""

from collections.abc import Mapping
from typing import ClassVar, Literal

from pltool._engine.core.errors import FieldError
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.progress import Progress
from pltool._engine.experts.learners import play_experts
from pltool._engine.experts.markets import LEARNER_LABELS, AnyMarket, Cycle, LearnerName
from pltool._labs.common.lab import Experiment, Outcome, rounds_parameter
from pltool._labs.regret.outcome import regret_outcome


@component
class Regret(Experiment):
    title: ClassVar[str] = "Regret"
    about: ClassVar[str] = "Two investors learn from hindsight, in two different ways."
    panels: ClassVar[str] = (
        "market weights hedge swap leader gradient hedge_matrix swap_matrix leader_matrix "
        "gradient_matrix"
    )

    lab: Literal["regret"] = "regret"
    payoffs: AnyMarket = parameter(
        Cycle(), "Market", "What each stock pays in each round.", first=True
    )
    first: LearnerName = parameter(
        "hedge", "First player", "It has the upper row.", labels=LEARNER_LABELS, first=True
    )
    second: LearnerName = parameter(
        "swap_regret", "Second player", "It has the lower row.", labels=LEARNER_LABELS, first=True
    )
    rounds: int = rounds_parameter(1500)
    step: float | None = parameter(
        None,
        "Step η",
        (
            "How fast Hedge and the swap player learn. Left out, each takes the step that is best "
            "for its bound."
        ),
        least=1e-12,
        most=1e12,
        slider=(0.002, 5),
        unset="theory",
        first=True,
    )

    def __post_init__(self) -> None:
        if self.first == self.second:
            raise FieldError("second", "it is the same as the first player. Choose another.")

    def unused(self) -> Mapping[str, str]:
        playing = {self.first, self.second, *self.payoffs.watched}
        return {} if playing & {"hedge", "swap_regret"} else {"step": ""}

    def compute(self, progress: Progress) -> Outcome:
        names = self.first, self.second
        return regret_outcome(
            *play_experts(names, self.payoffs, self.rounds, self.step, self.seed, progress)
        )
