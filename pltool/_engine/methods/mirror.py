"""Mirror descent on the simplex, which is Hedge with the gradient as its losses.

    θ_i ← θ_i exp(−η∇_i f(θ)),   and θ is divided by its sum

Needs: the simplex, a start with no coordinate at 0, and for its bound a convex function. G is the
largest entry, in size, of the gradients that the run has met.
Source: Beck and Teboulle, "Mirror Descent and Nonlinear Projected Subgradient Methods for Convex
Optimization".
"""

from collections.abc import Iterator
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, running_mean
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.pseudocode import Statement
from pltool._engine.core.text import format_point
from pltool._engine.domains import AnyDomain, Domain, Simplex
from pltool._engine.methods.history import DescentHistory
from pltool._engine.methods.oracle import MethodOracle
from pltool._engine.methods.projected_descent import Step
from pltool._engine.methods.protocol import Drawing, Guarantee, Method, convexity_alone
from pltool._engine.methods.pseudocode import moving, taking_gradient
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.objectives.second_order import is_quadratic, sharpness
from pltool._engine.theory.check import Claim, Symbols


@component
class Mirror(Method):
    title: ClassVar[str] = "Mirror descent"
    name: ClassVar[str] = "mirror descent"
    label: ClassVar[str] = "mirror"
    kind: Literal["mirror"] = "mirror"
    step: float | None = parameter(
        None,
        "Step η",
        "Left out, it suits the curvature on the way to the minimizer, or else the first gradient.",
        least=1e-12,
        most=1e9,
        slider=(0.01, 10),
        first=True,
    )

    def steps(self, oracle: MethodOracle, properties: FunctionProperties) -> Iterator[Step]:
        point, size = properties.start, self.step_size(properties)
        logarithms = np.log(point)  # so that a weight that underflows can come back
        while True:
            slope = oracle.gradient(point)
            logarithms = logarithms - size * slope
            logarithms -= logarithms.max()
            landing = np.exp(logarithms) / np.exp(logarithms).sum()
            yield Step(point, slope, landing, landing)
            point = landing

    def step_size(self, properties: FunctionProperties) -> float:
        return self.step or _usual_step(properties)

    def default_domain(self, usual: AnyDomain, dimension: int) -> AnyDomain:
        return Simplex()

    def default_start(self, usual: tuple[float, ...], domain: Domain) -> tuple[float, ...]:
        return (1 / len(usual),) * len(usual) if isinstance(domain, Simplex) else usual

    def unsuited(self, domain: Domain, start: Array) -> str:
        if not isinstance(domain, Simplex):
            return (
                "mirror descent moves weights that add up to 1. Choose the simplex as the domain."
            )
        if start.min() <= 0:
            return (
                f"mirror descent multiplies each coordinate, so from {format_point(start)} a 0 "
                "would stay 0 for ever. Move the start inside the simplex."
            )
        return ""

    def pseudocode(self, run: DescentHistory) -> list[Statement]:
        meaning = "Each weight is multiplied, so it stays above 0, and together they add up to 1."
        step = moving(run, "θ exp(−ηg), divided by its sum", meaning, {"η = {}": run.size})
        return [taking_gradient(run), step]

    def guarantees(self, run: DescentHistory) -> list[Guarantee]:
        f, largest = run.properties, np.maximum.accumulate(np.abs(run.gradients).max(axis=1))
        bound = -np.log(f.start.min()) / (run.size * run.k[1:]) + run.size * largest**2 / 2
        mean = np.r_[np.nan, running_mean(run.gaps[:-1])]
        obstacle = f.no_minimum or f.not_convex_where_defined
        assumed = convexity_alone(f)
        values: Symbols = {
            r"\tfrac1T\sum_{k<T}\mathrm{gap}_k": mean,
            r"\min\theta_0": f.start.min(),
            r"\eta": run.size,
            "T": run.k,
            "G": np.r_[np.nan, largest],
        }
        return [
            Guarantee(
                RATE,
                mean,
                np.r_[np.nan, bound],
                assumed,
                f.rounding,
                obstacle,
                drawn=("gap", "its bound"),
                observed_label="mean",
                values=values,
            )
        ]

    def drawings(self, run: DescentHistory) -> list[Drawing]:
        """Where longer steps would lead: a curve that bends away from every wall."""
        spread = np.maximum(np.ptp(run.gradients, axis=1, keepdims=True), 1e-300)
        losses = (run.gradients - run.gradients.min(axis=1, keepdims=True)) / spread
        lengths = np.r_[0, np.geomspace(0.05, 6, 24)][:, None]
        weights = run.origins[:, None] * np.exp(-lengths * losses[:, None])
        return [Drawing(weights / weights.sum(axis=-1, keepdims=True), "longer steps")]


def _usual_step(f: FunctionProperties) -> float:
    if f.not_smooth:
        return 0.25 / (float(np.abs(f.objective.gradient(f.start)).max()) or 1.0)
    beta = f.constants.beta.value
    if f.given.beta or is_quadratic(f.objective):
        return 1 / beta
    # β is often set by a corner that the run never nears.
    met = sharpness(f.objective, np.linspace(f.start, f.minimizer, 9)).max()
    return 1 / float(np.fmin(np.maximum(met, beta / 50), beta))


RATE = Claim(
    "mirror descent rate",
    "On a convex function, mirror descent's mean gap stays under Hedge's bound. From the uniform "
    "point, the logarithm is ln n.",
    r"\tfrac1T\sum_{k<T}\mathrm{gap}_k \le \tfrac{\ln(1/\min\theta_0)}{\eta T} + \tfrac{\eta G^2}2",
)
