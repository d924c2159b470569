"""A problem in exact terms: minimize an objective where inequalities ≤ 0 and equalities = 0."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.lazy import cached_property
from pltool._engine.domains import Domain
from pltool._engine.domains.limits import Limits
from pltool._engine.formula import Expression
from pltool._engine.problems.problem import Problem
from pltool._engine.problems.typed_functions import TypedFunctions
from pltool._engine.proof.algebra import substituted, subterms
from pltool._engine.proof.domains import walls
from pltool._engine.proof.enclosure import Enclosure, enclose
from pltool._engine.proof.interval import Flags, Interval
from pltool._engine.proof.reading import Guard, as_expression, read
from pltool._engine.proof.terms import ZERO, Term, summands, total, variable


@dataclass(frozen=True)
class Model:
    dimension: int
    objective: Term
    inequalities: tuple[Term, ...] = ()
    equalities: tuple[Term, ...] = ()
    guards: tuple[Guard, ...] = ()

    @classmethod
    @np.errstate(all="ignore")
    def of(
        cls,
        expressions: Sequence[Expression],
        names: Sequence[str],
        domain: Domain,
    ) -> "Model":
        """From g_0, g_1, …. Two inequalities that are each other's negative make an equality."""
        terms, guards = zip(*(read(expression, names) for expression in expressions), strict=True)
        rows = dict.fromkeys([*terms[1:], *walls(domain, len(names))])
        equalities: list[Term] = []
        for row in rows:
            if -row in rows and -row not in equalities:
                equalities.append(row)
        needed = dict.fromkeys(guard for each in guards for guard in each)
        return cls(
            len(names),
            terms[0],
            tuple(row for row in rows if -row not in rows),
            tuple(equalities),
            tuple(guard for guard in needed if not _always_holds(guard, len(names))),
        )

    @cached_property
    def box(self) -> Interval:
        """What the constraints on single variables allow, wherever they were typed."""
        low, high = np.full(self.dimension, -np.inf), np.full(self.dimension, np.inf)
        for row in filter(_is_bound, [*self.inequalities, *self._guard_rows]):
            (index,), (pairs, constant) = row.variables, summands(row)
            level = Interval.of(-constant / pairs[0][1])
            if pairs[0][1] > 0:
                high[index] = min(high[index], level.high)
            else:
                low[index] = max(low[index], level.low)
        return Interval(low, high)

    @cached_property
    def general(self) -> tuple[Term, ...]:
        """The inequalities that `box` does not stand for."""
        return tuple(row for row in self.inequalities if not _is_bound(row))

    @cached_property
    def constraints(self) -> tuple[Term, ...]:
        """Those that have multipliers: the general inequalities, then the equalities."""
        return *self.general, *self.equalities

    @cached_property
    def one_sided(self) -> tuple[Term, ...]:
        """`constraints` as inequalities. The other side of each equality comes at the end."""
        return *self.constraints, *(-row for row in self.equalities)

    @cached_property
    def _guard_rows(self) -> list[Term]:
        """Inequalities that hold wherever the formulas are defined."""
        return [-guard.term for guard in self.guards if guard.must_be != "nonzero"]

    @property
    def names(self) -> list[str]:
        """Of the variables, as `as_expression` spells them."""
        return [f"x{index + 1}" for index in range(self.dimension)]

    @cached_property
    def problem(self) -> Problem:
        """For local searches."""
        rows = [as_expression(row) for row in (self.objective, *self.one_sided)]
        functions = TypedFunctions(rows, self.names)
        return Problem(functions, Limits(self.box.low, self.box.high), self.box.middle)

    def signed(self, multipliers: Array) -> Array:
        """One multiplier for each of `constraints`, from those of `problem`."""
        count = len(self.constraints)
        return multipliers[:count] - np.r_[np.zeros(len(self.general)), multipliers[count:]]

    @cached_property
    def _conditions(self) -> tuple[Enclosure, Interval]:
        signs = [row for row in self._guard_rows if not _is_bound(row)]
        rows = [self.objective, *self.general, *signs]
        floors = np.r_[np.full(len(rows), -np.inf), np.zeros(len(self.equalities))]
        relate = bool(self.constraints) and not np.isfinite(self.box.width).all()
        return Enclosure([*rows, *self.equalities], relate), Interval(floors, np.zeros(len(floors)))

    def contracted(self, boxes: Interval, ceiling: float = np.inf) -> tuple[Interval, Flags]:
        """To what may be feasible with an objective of at most `ceiling`, and which are empty."""
        enclosure, allowed = self._conditions
        return enclosure.contracted(boxes, Interval(allowed.low, np.r_[ceiling, allowed.high[1:]]))

    def tightened(self, ceiling: float = np.inf) -> Interval | None:
        """One box round all such points, or None if there are none."""
        if any(map(_is_positive, self.one_sided)):
            return None
        box = self.box[None]
        for _ in range(8):
            before, (box, empty) = box, self.contracted(box, ceiling)
            if empty[0] or np.any(box.low > box.high):
                return None
            gains = np.fmax(box.low - before.low, before.high - box.high)
            if not np.any(gains > 0.1 * np.minimum(box.width, box.smallest + 1e-3)):
                break
        return box[0]

    @cached_property
    def _guards(self) -> Enclosure:
        return Enclosure([guard.term for guard in self.guards])

    def is_defined(self, boxes: Interval) -> Flags:
        """Whether every formula is known to have a value at every point of each box."""
        defined, ranges = np.ones(boxes.low.shape[:-1], dtype=bool), self._guards(boxes)
        for index, guard in enumerate(self.guards):
            defined &= holds(guard, ranges[..., index])
        return defined

    def mapped(self, change: Callable[[Term], Term], dimension: int) -> "Model":
        return Model(
            dimension,
            change(self.objective),
            tuple(map(change, self.inequalities)),
            tuple(map(change, self.equalities)),
            tuple(Guard(change(guard.term), guard.must_be) for guard in self.guards),
        )

    @cached_property
    def components(self) -> list[tuple[list[int], "Model"]]:
        """Problems in separate variables, with those variables, whose objectives add up to this."""
        pairs, constant = summands(self.objective)
        rows = [*self.inequalities, *self.equalities, *(guard.term for guard in self.guards)]
        groups = [{index} for index in range(self.dimension)]
        for linked in [each.variables for each in (*rows, *(part for part, _ in pairs))]:
            merged = set().union(*(group for group in groups if group & linked))
            groups = [group for group in groups if not group & linked] + [merged] * bool(merged)
        if len(groups) == 1:
            return [(list(range(self.dimension)), self)]
        found = []
        for group in sorted(map(sorted, groups)):

            def belongs(term: Term, group: list[int] = group) -> bool:
                return min(term.variables, default=0) in group

            part = Model(
                self.dimension,
                total((pair for pair in pairs if belongs(pair[0])), constant * (0 in group)),
                tuple(filter(belongs, self.inequalities)),
                tuple(filter(belongs, self.equalities)),
                tuple(guard for guard in self.guards if belongs(guard.term)),
            )
            names = {old: variable(new) for new, old in enumerate(group)}
            found.append((group, part.mapped(lambda term: substituted(term, names), len(group))))  # noqa: B023
        return found

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """All but the bounds on single variables."""
        guards = (guard.term for guard in self.guards)
        return self.objective, *self.constraints, *guards

    def minimizing(self, objective: Term) -> "Model":
        return replace(self, objective=objective)

    @cached_property
    def minimizing_nothing(self) -> "Model":
        return self.minimizing(ZERO)

    @cached_property
    def feasible_box(self) -> Interval:
        """`box`, tightened by the other constraints."""
        return self.minimizing_nothing.tightened() or self.box


def holds(guard: Guard, values: Interval) -> Flags:
    if guard.must_be == "nonzero":
        return ~values.holds_zero
    return values.low > 0 if guard.must_be == "positive" else values.low >= 0


def _always_holds(guard: Guard, dimension: int) -> bool:
    everywhere = Interval(np.full(dimension, -np.inf), np.full(dimension, np.inf))
    return _is_positive(guard.term) or bool(holds(guard, enclose(guard.term, everywhere)))


def _is_positive(term: Term) -> bool:
    """Intervals cannot tell this of eˣ, which underflows to 0."""
    if term.kind == "sum":
        return term.value >= 0 and min(term.numbers) > 0 and all(map(_is_positive, term.parts))
    if term.kind == "product":
        return all(map(_is_positive, term.parts))
    if term.kind == "exp":  # xʸ is read as exp(y log x), and is 0 at x = 0
        return all(each.kind != "log" for each in subterms(term))
    return term.kind in ("cosh", "sigmoid", "softplus")


def _is_bound(row: Term) -> bool:
    return len(row.variables) == 1 and all(part.kind == "variable" for part, _ in summands(row)[0])
