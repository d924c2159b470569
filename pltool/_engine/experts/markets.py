"""Sequences of payoffs for the experts problem, told as the daily returns of a few stocks."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.errors import FieldError
from pltool._engine.core.parameters import component, parameter

MAX_STOCKS = 8
MAX_ROWS = 500

LearnerName = Literal["hedge", "swap_regret", "follow_the_leader", "online_gradient"]
LEARNER_LABELS = {
    "hedge": "Hedge",
    "swap_regret": "Swap regret",
    "follow_the_leader": "Follow the leader",
    "online_gradient": "Online gradient descent",
}

Payer = Callable[[int, Mapping[str, Array]], Array]
"""From the round and each player's weights to that round's payoffs."""


class Market(ABC):
    title: ClassVar[str]

    @property
    @abstractmethod
    def count(self) -> int: ...

    @property
    def payoff_range(self) -> float:
        """ω: the most by which two payoffs of one round can differ."""
        return 2.0

    @property
    def watched(self) -> tuple[LearnerName, ...]:
        """The players whose weights the payoffs depend on."""
        return ()

    @abstractmethod
    def begin(self, rounds: int, seed: int) -> Payer: ...


def _hold_parameter(default: int) -> int:
    return parameter(
        default,
        "Rounds in a phase",
        "How long the payoffs stay the same before they change.",
        least=1,
        most=100_000,
        slider=(1, 1000),
        first=True,
    )


@component
class _Stocks(Market):
    stocks: int = parameter(
        3,
        "Stocks",
        "How many there are to choose from. With two, swap and external regret hardly differ.",
        least=2,
        most=MAX_STOCKS,
        slider=(2, MAX_STOCKS),
        linear=True,
        first=True,
    )

    @property
    def count(self) -> int:
        return self.stocks


@component
class Cycle(_Stocks):
    """Each stock in turn gains 1, while the next in line loses 1."""

    title: ClassVar[str] = "Stocks that take turns"
    kind: Literal["cycle"] = "cycle"
    hold: int = _hold_parameter(100)

    def begin(self, rounds: int, seed: int) -> Payer:
        phases = np.eye(self.stocks) - np.roll(np.eye(self.stocks), 1, axis=1)
        return lambda t, weights: phases[t // self.hold % self.stocks]


@component
class Random(_Stocks):
    """Each stock gains or loses 1 at random, with means that run from `edge` down to −`edge`."""

    title: ClassVar[str] = "Random returns"
    kind: Literal["random"] = "random"
    edge: float = parameter(
        0.1,
        "The best stock's edge",
        "Its mean return. At 0 every stock is a fair coin.",
        least=0,
        most=1,
        slider=(0, 0.5),
        linear=True,
        first=True,
    )

    def begin(self, rounds: int, seed: int) -> Payer:
        draws = np.random.default_rng(seed).uniform(-1, 1, (rounds, self.stocks))
        returns = np.where(draws < np.linspace(self.edge, -self.edge, self.stocks), 1.0, -1.0)
        return lambda t, weights: returns[t]


@component
class Adversary(_Stocks):
    """Sees one player's weights, and pays −1 on the stock held most and 1 on that held least."""

    title: ClassVar[str] = "An adversary"
    kind: Literal["adversary"] = "adversary"
    against: LearnerName = parameter(
        "hedge",
        "It plays against",
        "Whose weights the adversary watches. The other player gets the same payoffs.",
        labels=LEARNER_LABELS,
        first=True,
    )
    hold: int = _hold_parameter(20)

    @property
    def watched(self) -> tuple[LearnerName, ...]:
        return (self.against,)

    def begin(self, rounds: int, seed: int) -> Payer:
        payoff = np.zeros(self.stocks)

        def pay(t: int, weights: Mapping[str, Array]) -> Array:
            nonlocal payoff
            if t % self.hold == 0:
                # Rounded, so that ties fall the same way on every machine.
                ranking = np.argsort(np.log(weights[self.against]).round(9), kind="stable")
                payoff = np.zeros(self.stocks)
                payoff[ranking[[0, -1]]] = 1, -1
            return payoff

        return pay


@component
class PayoffTable(Market):
    """The rows in turn, again and again."""

    title: ClassVar[str] = "Your own table"
    kind: Literal["table"] = "table"
    rows: tuple[tuple[float, ...], ...] = parameter(
        ((5.0, 4.0, 0.0), (4.0, 5.0, 0.0), (3.0, 4.0, 5.0)),
        "Payoffs",
        "A row for each phase, and a column for each stock. After the last row comes the first.",
        longest=MAX_ROWS,
        first=True,
    )
    hold: int = _hold_parameter(500)

    def __post_init__(self) -> None:
        if not self.rows or not 2 <= len(self.rows[0]) <= MAX_STOCKS:
            raise FieldError("rows", f"give at least one row, of 2 to {MAX_STOCKS} payoffs.")
        for index, row in enumerate(self.rows):
            if len(row) != self.count:
                raise FieldError(f"rows.{index}", f"give {self.count} payoffs, like the first row.")
            if max(map(abs, row)) > 1e9:
                raise FieldError(
                    f"rows.{index}", "the limit of a payoff is ±1e9. Use larger units."
                )

    @property
    def count(self) -> int:
        return len(self.rows[0])

    @property
    def payoff_range(self) -> float:
        return float(np.ptp(self.rows, axis=1).max())

    def begin(self, rounds: int, seed: int) -> Payer:
        phases = np.array(self.rows, dtype=float)
        return lambda t, weights: phases[t // self.hold % len(phases)]


AnyMarket = Cycle | Random | Adversary | PayoffTable
