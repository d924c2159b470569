"""The SGD experiment."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal

from pltool._engine.core.arrays import Vector
from pltool._engine.core.constants import Given
from pltool._engine.core.errors import FieldError
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.progress import Progress
from pltool._engine.domains import AnyDomain, Box, WholeSpace
from pltool._engine.objectives import AnyObjective, Quadratic
from pltool._engine.objectives.finite_sums import MAX_BATCH, FiniteSum
from pltool._engine.objectives.table_fit import AnyTableFit, TableFit
from pltool._engine.sgd.samplers import GaussianNoise, Minibatch, Sampler
from pltool._engine.sgd.schedules import SCHEDULES, ScheduleName
from pltool._engine.sgd.setting import SgdSetting
from pltool._labs.common.function import FunctionExperiment
from pltool._labs.common.lab import MAX_ROUNDS, Outcome
from pltool._labs.common.space import (
    axes_parameter,
    domain_parameter,
    given_parameter,
    start_parameter,
)
from pltool._labs.sgd.outcome import simulate

MAX_NUMBERS = 12_000_000


@component
class Sgd(FunctionExperiment):
    title: ClassVar[str] = "SGD"
    about: ClassVar[str] = "Descent with noisy gradients, as a whole cloud of runs."
    panels: ClassVar[str] = "theta bound schedules iterates batches"

    lab: Literal["sgd"] = "sgd"
    objective: AnyObjective | AnyTableFit = parameter(
        Quadratic(), "Function", "What θ minimizes.", first=True, resets=("step",)
    )
    schedule: ScheduleName = parameter(
        "constant",
        "Schedule",
        "Each schedule has a bound of its own.",
        labels={name: f"{each.formula}: {each.function_class}" for name, each in SCHEDULES.items()},
        first=True,
        resets=("domain",),
    )
    step: float | None = parameter(
        None,
        "Constant step η",
        "A longer one arrives sooner, at a higher noise floor. It is always among those compared.",
        least=1e-12,
        most=1e9,
        slider=(0.002, 2),
        unset="≤ 1/β",
        first=True,
    )
    noise: float = parameter(
        1.0,
        "Noise σ",
        "Gaussian noise is added to each gradient, with a mean squared length of σ².",
        least=0,
        most=1e9,
        slider=(0.05, 20),
        first=True,
    )
    batch: int = parameter(
        1,
        "Batch size b",
        "How many rows each step's gradient averages.",
        least=1,
        most=MAX_BATCH,
        slider=(1, 40),
        first=True,
    )
    replacement: bool = parameter(
        False, "Draw with replacement", "A row may then appear twice in one batch.", first=True
    )
    steps: int = parameter(
        200,
        "Steps T",
        "How many steps each run takes.",
        least=1,
        most=MAX_ROUNDS,
        slider=(10, 2000),
        first=True,
    )
    runs: int = parameter(
        200,
        "Runs",
        "More runs narrow the interval round the mean.",
        least=1,
        most=10_000,
        slider=(1, 500),
        first=True,
    )
    domain: AnyDomain | None = domain_parameter(first=True)
    axes: tuple[int, int] = axes_parameter()
    start: Vector | None = start_parameter()
    given: Given = given_parameter()

    def _settle_and_check(self) -> None:
        super()._settle_and_check()
        domain, start = self._space()
        if self.schedule == "diameter" and domain.bounds(len(start)) is None:
            raise FieldError(
                "domain", "steps of D/(G√k) need its diameter D. Choose a bounded one, like a ball."
            )
        if isinstance(self.objective, FiniteSum) and self.batch > self.objective.row_count:
            rows = self.objective.row_count
            raise FieldError("batch", f"there are only {rows} rows. Lower it, or use more rows.")
        width = self._sampler().width(len(start))
        if (self.steps + 1) * self.runs * width > MAX_NUMBERS:
            raise FieldError(
                "runs",
                f"runs × steps is past the limit of {MAX_NUMBERS // width:,} for this function. "
                "Lower either.",
            )

    def _default_domain(self, dimension: int) -> AnyDomain:
        if self.schedule not in ("diameter", "inverse"):
            return WholeSpace()
        if isinstance(self.objective, TableFit):
            return self.objective.default_domain(dimension)
        return Box.centred(3.0, dimension)

    def unused(self) -> Mapping[str, str]:
        hidden = ["noise"] if isinstance(self.objective, FiniteSum) else ["batch", "replacement"]
        return {**dict.fromkeys(hidden, ""), **super().unused()}

    def only_compared(self) -> Sequence[str]:
        return () if self.schedule == "constant" else ("step",)

    def _sampler(self) -> Sampler:
        if isinstance(self.objective, FiniteSum):
            return Minibatch(self.objective, self.batch, self.replacement)
        return GaussianNoise(self.objective, self.noise)

    def compute(self, progress: Progress) -> Outcome:
        properties, notices = self._properties()
        setting = SgdSetting(properties, self._sampler(), self.step, self.steps)
        return simulate(SCHEDULES[self.schedule](setting), self.runs, self.seed, notices, progress)
