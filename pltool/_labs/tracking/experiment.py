"""The tracking experiment."""

import math
from collections.abc import Mapping
from typing import ClassVar, Literal

from pltool._engine.core.arrays import Vector
from pltool._engine.core.constants import Given
from pltool._engine.core.errors import FieldError, blamed_on
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.progress import Progress
from pltool._engine.domains import AnyDomain, Box
from pltool._engine.formula.scope import ROUND
from pltool._engine.objectives import AnyObjective, Quadratic
from pltool._engine.objectives.typed import TypedObjective
from pltool._engine.tracking.drifts import AnyDrift, Circle, Drift
from pltool._engine.tracking.drifts.pacing import DriftSetup, drift_setup
from pltool._engine.tracking.drifts.typed import TypedSequence, typed_sequence
from pltool._engine.tracking.run import TrackingSettings
from pltool._engine.tracking.stopping import Stop, stop_parameter
from pltool._labs.common.function import FunctionExperiment
from pltool._labs.common.lab import Outcome, epsilon_parameter, rounds_parameter
from pltool._labs.common.space import (
    axes_parameter,
    domain_parameter,
    given_parameter,
    start_parameter,
)
from pltool._labs.tracking.outcome import tracking_outcome
from pltool._labs.tracking.scaling import SYMBOLS, Against


@component
class Tracking(FunctionExperiment):
    title: ClassVar[str] = "Tracking"
    about: ClassVar[str] = "θ keeps up with a minimum that never stops moving."
    panels: ClassVar[str] = "theta algorithm gap calls drift opening scaling"

    lab: Literal["tracking"] = "tracking"
    objective: AnyObjective = parameter(Quadratic(), "Function", "What θ minimizes.", first=True)
    drift: AnyDrift = parameter(Circle(), "Motion", "How the function moves.", first=True)
    epsilon: float = epsilon_parameter()
    rounds: int = rounds_parameter(200)
    theorem_scaling: bool = parameter(
        False,
        "The theorem's scaling",
        "Read the drift as C, and use Cₜ = C/√T and ε = 1/√T. A round's cost is then constant.",
        first=True,
    )
    scale_against: Against = parameter(
        "nothing",
        "Plot total calls against",
        "Repeats the run for several values, to show how its cost grows.",
        labels={"nothing": "off", **SYMBOLS},
        first=True,
    )
    axes: tuple[int, int] = axes_parameter()
    stop: Stop = stop_parameter()
    start: Vector | None = start_parameter()
    domain: AnyDomain | None = domain_parameter()
    given: Given = given_parameter()

    def __post_init__(self) -> None:
        super().__post_init__()
        domain, start = self._space()
        domain.require_bounds(len(start))
        if isinstance(self.drift, Drift) and self.drift.turns and len(start) != 2:
            raise FieldError("drift", "rotation needs two variables. Choose another kind.")
        if self.scale_against == "kappa" and not hasattr(self.objective, "beta"):
            raise FieldError(
                "scale_against", "κ can vary only for a function with free μ and β. Choose one."
            )

    def _check_objective(self, dimension: int) -> None:
        typed = self.objective if isinstance(self.objective, TypedObjective) else None
        if isinstance(self.drift, Drift):
            if typed and typed.moves:
                raise FieldError(
                    "objective.formula",
                    't has no value here. Make it the round with drift.kind = "typed".',
                )
            super()._check_objective(dimension)
        elif typed is None:
            raise FieldError(
                "drift", "this motion needs a typed function. Type one that holds t, the round."
            )
        elif typed.scope.knows(ROUND):
            raise FieldError("drift", "t is the round here. Give your own t another name.")
        elif self.scale_against == "drift":
            raise FieldError(
                "scale_against", "the formula sets Cₜ, so it cannot vary. Sweep a parameter."
            )
        else:
            with blamed_on("domain"):
                typed.names(dimension)

    def _default_domain(self, dimension: int) -> AnyDomain:
        return Box.centred(3.0, dimension)

    def unused(self) -> Mapping[str, str]:
        scaled = {"epsilon": "The theorem's scaling sets ε = 1/√T."} if self.theorem_scaling else {}
        return {**scaled, **super().unused()}

    def in_effect(self) -> Mapping[str, float]:
        return {"epsilon": 1 / math.sqrt(self.rounds)} if self.theorem_scaling else {}

    def retitled(self) -> Mapping[str, str]:
        return {"drift.size": "Drift C, for Cₜ = C/√T"} if self.theorem_scaling else {}

    def compute(self, progress: Progress) -> Outcome:
        properties, notices = self._properties()
        shrink = 1 / math.sqrt(self.rounds)
        domain, dimension = properties.domain, len(properties.start)
        setup: DriftSetup | TypedSequence
        if isinstance(self.drift, Drift):
            setup = drift_setup(self.objective, domain, self.drift, dimension)
            size = self.drift.size
        else:
            assert isinstance(self.objective, TypedObjective)
            setup, size = typed_sequence(self.objective, domain, dimension, self.rounds), 0.0
            if not self.objective.moves:
                notices.append("The formula has no t, so it stands still. Try x - sin(t/10) for x.")
        settings = TrackingSettings(
            setup=setup,
            start=properties.start,
            drift_size=size * shrink if self.theorem_scaling else size,
            epsilon=shrink if self.theorem_scaling else self.epsilon,
            rounds=self.rounds,
            stop=self.stop,
            given=self.given,
            seed=self.seed,
            theorem_scaling=self.theorem_scaling,
        )
        return tracking_outcome(settings, self.scale_against, notices, progress)
