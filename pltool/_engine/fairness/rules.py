"""The five rules. Each bounds a group's rate by a linear function of another rate."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple, get_args

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.errors import FieldError
from pltool._engine.core.parameters import component, parameter
from pltool._engine.fairness.counts import GroupCounts, Measure, spelled

EVERYONE = -1
MOST_CONSTRAINTS = 200


class Limit(NamedTuple):
    """One constraint: a group's rate against another group's, or everyone's."""

    measure: Measure
    column: int
    group: int
    against: int
    side: Literal["low", "high"]
    """Where the group's rate is when the constraint is broken."""


@dataclass(frozen=True)
class Constraints:
    """g = matrix · tally − slack ≤ 0, in units of rates."""

    limits: tuple[Limit, ...]
    matrix: Array
    slack: float

    def values(self, tallies: Array) -> Array:
        return tallies @ self.matrix.T - self.slack


class Rule(ABC):
    title: ClassVar[str]
    measures: ClassVar[tuple[Measure, ...]] = ("selection",)
    pairwise: ClassVar[bool] = False
    """Each group is held against every other, and not against everyone."""
    strictest: ClassVar[float]
    symbol: ClassVar[str]
    kind: str
    level: float

    @abstractmethod
    def band(self, reference: Array) -> tuple[Array, Array]:
        """The lowest and highest rate that a group may have beside a reference rate."""

    @abstractmethod
    def constraints(self, counter: GroupCounts, level: float | None = None) -> Constraints:
        """A rate over no rows is undefined, and has no constraint."""

    @abstractmethod
    def level_of(self, rates: Array) -> float:
        """The strictest level that some groups' rates, followed by everyone's, would meet."""

    @property
    @abstractmethod
    def words(self) -> str: ...

    def __str__(self) -> str:
        return f"{self.kind}={self.level:g}"

    def reached(self, counter: GroupCounts, tally: Array) -> float:
        """The strictest level that a model meets. NaN if it favours nobody, so no ratio exists."""
        levels = np.array(
            [
                self.level_of(counter.rates(tally, measure, column))
                for column in range(len(counter.groups_per_column))
                for measure in self.measures
            ]
        )
        return float(levels[np.abs(levels - self.strictest).argmax()])

    def reference(self, rates: Array) -> Array:
        """What the groups are held against, given their rates and then everyone's."""
        return np.fmax.reduce(rates[..., :-1], axis=-1) if self.pairwise else rates[..., -1]

    def _comparisons(self, counter: GroupCounts) -> Iterator[tuple[Limit, Array, Array]]:
        """Each lower limit, with the rows that give its two rates from a tally."""
        for column, count in enumerate(counter.groups_per_column):
            for measure in self.measures:
                sizes = counter.counts(measure, column)
                shares = counter.members(measure, column) / np.where(sizes > 0, sizes, 1)[:, None]
                groups = np.flatnonzero(sizes[:count]).tolist()
                for group in groups:
                    for against in groups if self.pairwise else [EVERYONE]:
                        if against != group:
                            limit = Limit(measure, column, group, against, "low")
                            yield limit, shares[group], shares[against]

    @property
    def _rates(self) -> str:
        return " and ".join(map(spelled, self.measures)) + " rate"


class _Share(Rule):
    """rate(G) ≥ r · rate(H)."""

    strictest = 1.0
    symbol = "r"

    def band(self, reference: Array) -> tuple[Array, Array]:
        return self.level * reference, np.ones_like(reference)

    def constraints(self, counter: GroupCounts, level: float | None = None) -> Constraints:
        share = self.level if level is None else level
        rows = {limit: share * other - own for limit, own, other in self._comparisons(counter)}
        return _stacked(rows, counter, 0)

    def level_of(self, rates: Array) -> float:
        reference = self.reference(rates)
        return float(np.fmin.reduce(rates[:-1]) / reference) if reference > 0 else np.nan

    @property
    def words(self) -> str:
        whose = "every other group's" if self.pairwise else "everyone's"
        return f"Each group's {self._rates} is at least {self.level:g} of {whose}."


class _Gap(Rule):
    """|rate(G) − rate(everyone)| ≤ d."""

    strictest = 0.0
    symbol = "d"

    def band(self, reference: Array) -> tuple[Array, Array]:
        return reference - self.level, reference + self.level

    def constraints(self, counter: GroupCounts, level: float | None = None) -> Constraints:
        rows: dict[Limit, Array] = {}
        for limit, own, other in self._comparisons(counter):
            rows |= {limit: other - own, limit._replace(side="high"): own - other}
        return _stacked(rows, counter, self.level if level is None else level)

    def level_of(self, rates: Array) -> float:
        return float(np.fmax.reduce(np.abs(rates - rates[-1])))

    @property
    def words(self) -> str:
        verb = "s are" if len(self.measures) > 1 else " is"
        return f"Each group's {self._rates}{verb} within {self.level:g} of everyone's."


def _stacked(rows: dict[Limit, Array], counter: GroupCounts, slack: float) -> Constraints:
    if len(rows) > MOST_CONSTRAINTS:
        raise FieldError(
            "rule",
            f"with these groups it makes {len(rows):,} constraints, and the limit is "
            f"{MOST_CONSTRAINTS}. Merge some groups, or use ratio, which makes one for each.",
        )
    return Constraints(tuple(rows), np.reshape([*rows.values()], (-1, len(counter.sizes))), slack)


def _share(default: float, whose: str = "everyone's") -> float:
    help = f"A group's rate must be at least this share of {whose}. 1 is strictest."
    return parameter(
        default, "Least ratio r", help, least=0, most=1, slider=(0.5, 1), linear=True, first=True
    )


def _gap(default: float) -> float:
    help = "How far a group's rate may be from everyone's. 0 is strictest."
    return parameter(
        default, "Largest gap d", help, least=0, most=1, slider=(0, 0.25), linear=True, first=True
    )


@component
class Ratio(_Share):
    title: ClassVar[str] = "Ratio to everyone (thesis)"
    kind: Literal["ratio"] = "ratio"
    level: float = _share(0.8)


@component
class FourFifths(_Share):
    title: ClassVar[str] = "Four-fifths (80% rule)"
    pairwise: ClassVar[bool] = True
    kind: Literal["four-fifths"] = "four-fifths"
    level: float = _share(0.8, "the highest group's")

    def __str__(self) -> str:
        return self.kind if self.level == FourFifths.level else super().__str__()


@component
class Parity(_Gap):
    title: ClassVar[str] = "Demographic parity"
    kind: Literal["parity"] = "parity"
    level: float = _gap(0.02)


@component
class Opportunity(_Share):
    title: ClassVar[str] = "Equal opportunity"
    measures: ClassVar[tuple[Measure, ...]] = ("true_positive",)
    kind: Literal["opportunity"] = "opportunity"
    level: float = _share(0.95)


@component
class Odds(_Gap):
    title: ClassVar[str] = "Equalized odds"
    measures: ClassVar[tuple[Measure, ...]] = ("true_positive", "false_positive")
    kind: Literal["odds"] = "odds"
    level: float = _gap(0.03)


AnyRule = FourFifths | Ratio | Parity | Opportunity | Odds

EXAMPLES = ", ".join(str(cls()) for cls in get_args(AnyRule))

_NAMES: dict[str, type[AnyRule]] = {cls.kind: cls for cls in get_args(AnyRule)} | {
    "80%": FourFifths,
    "80%-rule": FourFifths,
    "demographic-parity": Parity,
    "equal-opportunity": Opportunity,
    "true-positive-rate-parity": Opportunity,
    "equalized-odds": Odds,
    "equalised-odds": Odds,
}


def parse_rule(text: object) -> AnyRule:
    """From `ratio=0.8`, `ratio=80%`, or a name alone for its usual level."""
    name, equals, number = (part.strip() for part in str(text).lower().partition("="))
    cls = _NAMES.get(name.replace("_", "-").replace(" ", "-"))
    if cls is None:
        raise FieldError("rule", f"“{text}” is not a rule. Write one like these: {EXAMPLES}.")
    if not equals:
        return cls()
    try:
        level = float(number.removesuffix("%").replace(",", ".")) / (100 if "%" in number else 1)
    except ValueError:
        level = np.nan
    if not 0 <= level <= 1:
        example = f"{cls.kind}={cls.level:g}"
        raise FieldError("rule", f"“{number}” is not a number from 0 to 1. Write it as {example}.")
    return cls(level=level)
