"""What a descent method provides: its rule, what it needs, and what it guarantees."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.constants import Constant, Constants
from pltool._engine.core.pseudocode import Statement
from pltool._engine.domains import AnyDomain, Domain
from pltool._engine.methods.history import DescentHistory
from pltool._engine.methods.oracle import MethodOracle
from pltool._engine.methods.projected_descent import Step
from pltool._engine.methods.pseudocode import moving
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.theory.check import Check, Claim, Symbols

Measure = Literal["gap", "distance", "stationarity"]

GAP_K, GAP_0, DISTANCE_K = r"\mathrm{gap}_k", r"\mathrm{gap}_0", r"\|\theta_k - \theta^*\|"


@dataclass(frozen=True)
class Guarantee:
    """A method's theorem, applied to one run. Entry k is for the point after k steps."""

    claim: Claim
    observed: Array
    bound: Array
    assuming: Constants
    rounding: float
    """The error that `observed` may carry."""
    obstacle: str = ""
    """Why the theorem does not apply to this run."""
    _: KW_ONLY
    drawn: tuple[Measure, str] | None = None
    """The chart and the label of the bound. Of those for one chart, the last that applies shows."""
    observed_label: str = ""
    """If `observed` is not the chart's own measure, it is drawn too, under this name."""
    values: Symbols = field(default_factory=dict)
    """Of every symbol in the claim."""

    def check(self) -> Check:
        if self.obstacle:
            return self.claim.not_applicable(self.obstacle)
        # Most bounds begin at the start's own value, which would always be their closest point.
        later, rounding = self.bound.copy(), self.rounding
        if np.isfinite(later[1:]).any():
            later[0] = np.nan
        if np.any(later > 100 * rounding):  # nor should that be found among rounding errors
            later[np.fmax(later, self.observed) <= rounding] = np.nan
        return self.claim.compare(
            self.observed,
            later,
            self.values,
            assuming=self.assuming,
            rounding=rounding,
            unit="step",
            first=0,
        )


def convexity_alone(properties: FunctionProperties) -> Constants:
    """What a bound assumes if it needs no β."""
    return Constants(replace(properties.convexity, value=0.0), Constant(0.0, "proved"))


class Drawing(NamedTuple):
    """A line that shows a method's idea at each step."""

    points: Array
    """Of shape (steps, k, d). A NaN breaks the line."""
    label: str = ""
    look: Literal["model", "tried", "rays"] = "model"
    """A model is dashed, tried points are dots, and rays are thin."""
    heights: Array | None = None
    """In one variable, if the line does not lie on the graph."""


class Method(ABC):
    title: ClassVar[str]
    takes_l1: ClassVar[bool] = False
    """Whether it can minimize f + c‖θ‖₁."""
    proximal_name: ClassVar[str] = ""
    """Its name when it does so by proximal steps."""
    stays_in_domain: ClassVar[bool] = True
    """If not, every point is tested."""
    takes_short_steps: ClassVar[bool] = False
    """Whether it keeps to one step size η, for which 1/β is safe."""

    step: float | None = None
    """η, for a method that has the key, if the user set it."""

    @abstractmethod
    def steps(self, oracle: MethodOracle, properties: FunctionProperties) -> Iterator[Step]:
        """From `properties.start`, without end. It evaluates f only through the oracle."""

    @property
    def name(self) -> str:
        """As it stands in a sentence."""
        return self.title

    @property
    def label(self) -> str:
        """As it stands on a curve."""
        return self.name

    def settings(self) -> dict[str, Any]:
        """Those that tell it from another of its kind."""
        return {name: value for name, value in vars(self).items() if name != "kind"}

    @property
    def divergence_remedy(self) -> str:
        """What to try after a blow-up, for a method that has no `step_limits`."""
        return "Check the sign and the length of its steps."

    def step_size(self, properties: FunctionProperties) -> float | None:
        """η, or None for a method that has no one step size."""
        return None

    def step_limits(self, properties: FunctionProperties) -> Sequence[tuple[float, str]]:
        """Values of ηβ past which some quadratic makes it diverge, each with that η in symbols."""
        return ()

    def default_domain(self, usual: AnyDomain, dimension: int) -> AnyDomain:
        """Where it runs if the user names no domain."""
        return usual

    def default_start(self, usual: tuple[float, ...], domain: Domain) -> tuple[float, ...]:
        """Where it starts if the user names no start."""
        return usual

    def unsuited(self, domain: Domain, start: Array) -> str:
        """Why it cannot run on this domain from this start, whatever the function."""
        return ""

    def refusal(self, properties: FunctionProperties) -> str:
        """Why it cannot run on this function and domain, with the remedy."""
        return ""

    def pseudocode(self, run: DescentHistory) -> list[Statement]:
        """A step, which ends by setting θ. By default, only what is true of any method."""
        meaning = "The method may ask for values, gradients and projections, and gives a point."
        asked = {"{:gradient}": run.calls, "{:value}": run.value_calls}
        return [moving(run, f"the next point of {self.name}", meaning, asked)]

    def guarantees(self, run: DescentHistory) -> list[Guarantee]:
        return []

    def drawings(self, run: DescentHistory) -> list[Drawing]:
        return []

    def remark(self, run: DescentHistory) -> str:
        """A sentence, if the run went wrong in a way that is this method's own."""
        return ""
