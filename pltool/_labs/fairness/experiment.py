"""The fairness experiment."""

from collections.abc import Mapping
from typing import ClassVar, Literal

from pltool._data.dataset import Dataset, DataSource
from pltool._data.simulated import CREDIT, simulated_dataset
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.progress import Progress
from pltool._engine.fairness.models import ModelKind
from pltool._engine.fairness.rules import AnyRule, FourFifths
from pltool._engine.fairness.training import MOST_ROUNDS
from pltool._labs.common.lab import Experiment
from pltool._labs.fairness.applicants import Applicants
from pltool._labs.fairness.outcome import FairnessOutcome, fairness_outcome
from pltool._labs.fairness.sources import Adult, AnySource, Synthetic
from pltool._labs.fairness.study import Study, run_study


@component
class Evaluation:
    title: ClassVar[str] = "Evaluation"
    holdout: float = parameter(
        0.25,
        "Held-out share",
        "The share of rows kept out of training, to test on.",
        least=0,
        most=1,
        slider=(0, 0.5),
        linear=True,
    )
    curve: bool = parameter(
        True, "Error against strictness", "Plays short games at other levels, to draw that curve."
    )


@component
class Fairness(Experiment):
    title: ClassVar[str] = "Fairness"
    about: ClassVar[str] = "The game holds a classifier to a rule of fairness, on your table too."
    panels: ClassVar[str] = "plane rates lambda matrix error training held-out curve"

    version: int = 2
    lab: Literal["fairness"] = "fairness"
    data: AnySource = parameter(Synthetic(), "Data", "The table to learn from.", first=True)
    rule: AnyRule = parameter(FourFifths(), "Rule", "What the groups' rates must meet.", first=True)
    model: ModelKind = parameter(
        "logistic",
        "Model",
        "Logistic regression, or the same with 16 hidden units beside it.",
        labels={"logistic": "Logistic", "network": "Network"},
        first=True,
    )
    rounds: int | None = parameter(
        None,
        "Rounds T",
        "How many rounds are played. Left to itself: 100 for two groups, and up to 320 for more.",
        least=1,
        most=MOST_ROUNDS,
        slider=(10, 1000),
        first=True,
    )
    evaluation: Evaluation = parameter(Evaluation(), "Evaluation", "How the result is tested.")

    def unused(self) -> Mapping[str, str]:
        official = {"evaluation.holdout": "Adult comes with its own test rows."}
        return official if isinstance(self.data, Adult) else {}

    def compute(self, progress: Progress) -> FairnessOutcome:
        if not isinstance(self.data, Synthetic):
            return self.compute_on(self.data.sample(self.seed), progress)
        data = simulated_dataset(self.data.bias, self.evaluation.holdout, self.seed)
        return fairness_outcome(self._study(data, progress), data, CREDIT, Applicants.of(data))

    def compute_on(self, sample: DataSource, progress: Progress) -> FairnessOutcome:
        data = sample.dataset(self.evaluation.holdout, self.seed)
        return fairness_outcome(self._study(data, progress), data, sample.credit, None)

    def _study(self, data: Dataset, progress: Progress) -> Study:
        settings = self.rule, self.model, self.rounds, self.seed
        return run_study(data, *settings, progress, self.evaluation.curve)
