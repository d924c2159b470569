"""Least squares and logistic regression on the user's own table.

Their keys only choose columns. The numbers are attached afterwards, by whoever holds the table,
so that validating a link or a file never opens another file.
"""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.errors import FieldError
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.parameters import attachment, component, parameter
from pltool._engine.domains import Box
from pltool._engine.objectives.finite_sums import FiniteSum, LogisticLoss, SquaredLoss

MAX_FITTED_ROWS = 10_000


@dataclass(frozen=True, eq=False)
class Design:
    """A table as numbers. A feature is its column less its centre, over its scale."""

    matrix: Array
    labels: Array
    names: tuple[str, ...]
    centres: Array
    scales: Array
    outcome: str
    """What the labels stand for."""
    notices: tuple[str, ...]


@component
class TableFit(FiniteSum):
    file: str = ""
    sheet: str = ""
    label: str = ""
    features: tuple[str, ...] = ()
    """Left empty, the columns of numbers."""
    standardize: bool = parameter(
        True,
        "Standardize",
        "Gives each column of numbers mean 0 and deviation 1. Turn it off to see κ grow.",
        first=True,
    )
    intercept: bool = parameter(True, "Intercept", "Adds a last feature that is always 1.")
    sample: int | None = parameter(
        None,
        "Rows to sample",
        "Fits only this many rows, drawn at random, and the same ones every time.",
        least=2,
        most=MAX_FITTED_ROWS,
        slider=(10, MAX_FITTED_ROWS),
        unset="all",
        first=True,
    )
    design: Design | None = attachment()

    @property
    def awaits_table(self) -> bool:
        return self.design is None

    @property
    def attached(self) -> Design:
        if self.design is None:
            raise FieldError(
                "objective.file",
                "this run needs a table of your own, which no link or lesson carries. Upload it "
                "on the lab's page, or give its path with --set objective.file=TABLE.csv.",
            )
        return self.design

    @property
    def matrix(self) -> Array:
        return self.attached.matrix

    @property
    def labels(self) -> Array:
        return self.attached.labels

    @property
    def natural_dimension(self) -> int:
        return self.matrix.shape[1]

    def names(self, dimension: int) -> tuple[str, ...]:
        return self.attached.names

    def check_dimension(self, dimension: int) -> None:
        if dimension != self.natural_dimension:
            raise FieldError(
                "start",
                f"the table gives {self.natural_dimension} variables, not {dimension}. Give the "
                "start and the domain that many coordinates, or leave them out.",
            )

    def default_domain(self, dimension: int) -> Box:
        """With room round the minimizer, in whatever units the table has."""
        best = self.known_minimizer(dimension)
        reach = 0.0 if best is None else 1.5 * float(np.abs(best).max())
        return Box.centred(float(np.clip(np.ceil(reach), 3, 1e9)), dimension)

    @property
    def notices(self) -> list[str]:
        return list(self.attached.notices)


@component
class TableLeastSquares(TableFit, SquaredLoss):
    title: ClassVar[str] = "Least squares on your table"
    kind: Literal["table_least_squares"] = "table_least_squares"


@component
class TableLogistic(TableFit, LogisticLoss):
    title: ClassVar[str] = "Logistic regression on your table"
    kind: Literal["table_logistic"] = "table_logistic"
    positive: tuple[str, ...] = ()

    @cached_property
    def _minimizer(self) -> Array | None:
        """By Newton's method, which never settles if the features separate the outcomes."""
        point = np.zeros(self.natural_dimension)
        sizes = np.sqrt(np.diag(self._gram))  # so that no column's units hide another column
        for _ in range(28):
            hessian = self.hessian(point) / np.outer(sizes, sizes)
            step = np.linalg.lstsq(hessian, self.gradient(point) / sizes)[0] / sizes
            if np.abs(self.matrix @ step).max() < 1e-7:
                return point - step
            while self.value(point - step) > self.value(point) * (1 + 1e-14):
                step /= 2
            point = point - step
        return None

    def known_minimizer(self, dimension: int) -> Array | None:
        return self._minimizer

    @property
    def notices(self) -> list[str]:
        separated = (
            "Newton's method finds no best weights, as when the features separate some rows of "
            "one outcome from all of the other. On the whole space the loss then keeps falling as "
            "θ grows, and gaps are measured from the least value found. A bounded domain or an "
            "ℓ1 penalty gives it a minimizer."
        )
        return super().notices + [separated] * (self._minimizer is None)


AnyTableFit = TableLeastSquares | TableLogistic
