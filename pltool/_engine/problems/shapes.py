"""Half-planes and discs, which any problem can take as further constraints."""

from collections.abc import Sequence
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, Vector, dot, norm, weighted_sum
from pltool._engine.core.errors import FieldError
from pltool._engine.core.oracle import Gradient
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.text import latex_number
from pltool._engine.domains import Domain
from pltool._engine.formula.tree import branch, leaf
from pltool._engine.problems.functions import Curvature, Formulas, Functions

MAX_SHAPES = 6


@component
class HalfPlane:
    """g = ⟨n, θ − point⟩, with n the unit normal."""

    title: ClassVar[str] = "Half-plane"
    bend: ClassVar[float] = 0.0
    kind: Literal["half_plane"] = "half_plane"
    point: Vector = parameter((0.0, 0.8), "Point", "Any point on the boundary.")
    normal: Vector = parameter((0.0, -1.0), "Normal", "Points to the forbidden side.")

    def __post_init__(self) -> None:
        if len(self.normal) != len(self.point):
            raise FieldError("normal", f"give {len(self.point)} coordinates, like point.")
        if not norm(np.array(self.normal, dtype=float)) > 0:
            raise FieldError("normal", "it is zero. Give the direction of the forbidden side.")

    @property
    def affine_part(self) -> tuple[Array, float]:
        unit = np.array(self.normal) / norm(np.array(self.normal, dtype=float))
        return unit, -float(unit @ self.point)

    @property
    def latex(self) -> str:
        unit, offset = self.affine_part
        return rf"\langle {_latex_tuple(unit)},\ \theta\rangle \le {latex_number(-offset, 3)}"

    @property
    def text(self) -> str:
        unit, offset = self.affine_part
        return f"⟨{_tuple(unit)}, θ⟩ <= {0.0 - offset:.3g}"


@component
class Disc:
    """g = ½(‖θ − center‖² − radius²)."""

    title: ClassVar[str] = "Disc"
    bend: ClassVar[float] = 1.0
    kind: Literal["disc"] = "disc"
    center: Vector = parameter((1.6, 0.6), "Centre", "The middle of the disc.")
    radius: float = parameter(
        1.1, "Radius", "How far the disc reaches.", above=0, most=1e9, slider=(0.2, 5)
    )

    @property
    def affine_part(self) -> tuple[Array, float]:
        center = np.array(self.center, dtype=float)
        return -center, float(center @ center - self.radius**2) / 2

    @property
    def latex(self) -> str:
        # As the game sees it, since a multiplier depends on how its constraint is written.
        distance = rf"\|\theta - {_latex_tuple(np.array(self.center))}\|"
        radius = latex_number(self.radius, 3)
        radius = f"({radius})" if "^" in radius else radius
        return rf"\tfrac12{distance}^2 \le \tfrac12 \cdot {radius}^2"

    @property
    def text(self) -> str:
        return f"‖θ - {_tuple(np.array(self.center))}‖^2/2 <= {self.radius:.3g}^2/2"


AnyShape = HalfPlane | Disc


def _latex_tuple(vector: Array) -> str:
    return "(" + ", ".join(latex_number(coordinate, 3) for coordinate in vector) + ")"


def _tuple(vector: Array) -> str:
    return "(" + ", ".join(f"{coordinate + 0.0:.3g}" for coordinate in vector) + ")"


def shapes_parameter(*default: AnyShape) -> tuple[AnyShape, ...]:
    return parameter(
        default, "Half-planes and discs", "θ must end up inside all of them.", longest=MAX_SHAPES
    )


class Shapes(Functions):
    """g_i = ½ b_i ‖θ‖² + ⟨a_i, θ⟩ + c_i."""

    def __init__(self, shapes: tuple[AnyShape, ...]) -> None:
        self.count = len(shapes)
        self._bends = np.array([shape.bend for shape in shapes])
        self._slopes = np.array([shape.affine_part[0] for shape in shapes])
        self._hessian_diagonals = self._bends[:, None] * np.ones_like(self._slopes)
        self._offsets = np.array([shape.affine_part[1] for shape in shapes])

    def values(self, points: Array) -> Array:
        bowls = (dot(points, points) / 2)[..., None] * self._bends
        return bowls + weighted_sum(points, self._slopes.T) + self._offsets

    def linearized(self, points: Array) -> tuple[Array, Array]:
        return self.values(points), self._hessian_diagonals * points[..., None, :] + self._slopes

    def gradient(self, points: Array, weights: Array) -> Array:
        return self.gradient_for(weights)(points)

    def gradient_for(self, weights: Array) -> Gradient:
        bend, slope = weights.dot(self._hessian_diagonals), weights.dot(self._slopes)
        return lambda points: bend * points + slope

    def curvature(self, domain: Domain, samples: Array) -> Curvature:
        return Curvature(self._bends, self._bends, "proved")

    def formulas(self, names: Sequence[str] = (), seen: bool = False) -> Formulas:
        expressions = []
        for bend, slopes, offset in zip(self._bends, self._slopes, self._offsets, strict=True):
            total = leaf(float(offset))
            for name, slope in zip(names, slopes, strict=True):
                square = branch("mul", leaf(float(bend / 2)), branch("pow", leaf(name), leaf(2.0)))
                total = branch(
                    "add",
                    branch("add", total, square),
                    branch("mul", leaf(float(slope)), leaf(name)),
                )
            expressions.append(total)
        return Formulas(tuple(expressions), tuple(names))
