"""The PL constant μ and the smoothness β, each with its origin."""

from dataclasses import dataclass, replace
from typing import Literal

from pltool._engine.core.errors import FieldError
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.text import format_number

Origin = Literal["proved", "estimated", "given"]

SMALLEST_CONSTANT = 1e-9
LARGEST_CONSTANT = 1e9


@dataclass(frozen=True)
class Constant:
    value: float
    origin: Origin


@dataclass(frozen=True)
class Constants:
    mu: Constant
    beta: Constant
    faults: tuple[str, ...] = ()
    """Sentences on given constants that the function does not have."""

    @property
    def kappa(self) -> float:
        return self.beta.value / self.mu.value if self.mu.value > 0 else float("inf")

    @property
    def proved(self) -> bool:
        return self.mu.origin == self.beta.origin == "proved"

    def summary(self) -> dict[str, dict[str, float | str]]:
        return {"mu": dict(vars(self.mu)), "beta": dict(vars(self.beta))}


def mu_parameter(default: float) -> float:
    return parameter(
        default,
        "PL constant μ",
        "How steep the function must be wherever it is above its minimum. Small μ is slow.",
        least=SMALLEST_CONSTANT,
        most=LARGEST_CONSTANT,
        slider=(0.05, 5),
        first=True,
    )


def beta_parameter(default: float) -> float:
    return parameter(
        default,
        "Smoothness β",
        "How fast the gradient may change. Each step has size 1/β, so large β is slow.",
        least=SMALLEST_CONSTANT,
        most=LARGEST_CONSTANT,
        slider=(0.5, 50),
        first=True,
    )


def require_ordered(mu: float, beta: float) -> None:
    if mu > beta:
        raise FieldError("mu", f"μ = {mu:g} cannot exceed β = {beta:g}. Lower mu or raise beta.")


@component
class Given:
    """Constants that the user asserts, rightly or wrongly, in place of the function's own."""

    mu: float | None = parameter(
        None,
        "Assume μ",
        "Use this PL constant in place of the function's own. Overstate it to break a bound.",
        least=SMALLEST_CONSTANT,
        most=LARGEST_CONSTANT,
        slider=(0.01, 50),
        unset="its own",
    )
    beta: float | None = parameter(
        None,
        "Assume β",
        "Use this smoothness in place of the function's own. Understate it to break a bound.",
        least=SMALLEST_CONSTANT,
        most=LARGEST_CONSTANT,
        slider=(0.1, 100),
        unset="its own",
    )

    def __post_init__(self) -> None:
        if self.mu is not None and self.beta is not None:
            require_ordered(self.mu, self.beta)

    def over(self, own: Constants) -> Constants:
        """The constants that a run will use."""
        if self.mu is None and self.beta is None:
            return own
        mu = own.mu if self.mu is None else Constant(self.mu, "given")
        beta = own.beta if self.beta is None else Constant(self.beta, "given")
        faults = []
        # The allowance keeps an estimate's last digits from contradicting an exact value.
        if mu.value > own.mu.value * (1 + 1e-4):
            faults.append(_fault("PL", "μ", mu, "above", own.mu))
        if beta.value < own.beta.value * (1 - 1e-4):
            faults.append(_fault("smoothness", "β", beta, "below", own.beta))
        return Constants(replace(mu, value=min(mu.value, beta.value)), beta, tuple(faults))


def _fault(assumption: str, symbol: str, given: Constant, side: str, own: Constant) -> str:
    return (
        f"The {assumption} assumption fails: the given {symbol} = {format_number(given.value)} "
        f"is {side} the {own.origin} {format_number(own.value)}."
    )


def no_beta(reason: str) -> str:
    return f"The smoothness assumption fails: {reason}, so no β is large enough."
