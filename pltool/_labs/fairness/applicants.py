"""The simulated applicants in the plane of their two scores, under the moving decision boundary."""

from dataclasses import dataclass

import numpy as np

from pltool._data.dataset import Dataset
from pltool._data.schema import Numeric
from pltool._engine.core.arrays import Array, Integers
from pltool._engine.fairness.counts import Mask
from pltool._engine.fairness.models import Model, boundary
from pltool._engine.fairness.training import Fit
from pltool._scene import Axis, Line, Mark, Moving, Point, View

_REACH = 3.2
_MOST_DOTS = 900


@dataclass(frozen=True)
class Applicants:
    scores: Array
    hired: Mask
    groups: Integers
    names: tuple[str, ...]
    means: Array
    scales: Array

    @classmethod
    def of(cls, data: Dataset) -> "Applicants":
        features = [each for each in data.schema.encoder.features if isinstance(each, Numeric)]
        means, scales = np.transpose([(each.mean, each.scale) for each in features])
        rows, shown = data.train, slice(_MOST_DOTS)
        scores, names = rows.features[shown] * scales + means, data.groupings[0].names
        return cls(scores, rows.favourable[shown], rows.groups[shown, 0], names, means, scales)

    def view(self, fit: Fit) -> View:
        # A straight boundary needs only its two ends.
        across = np.linspace(-_REACH, _REACH, 33 if len(fit.unconstrained.outputs) else 2)
        up = np.r_[-100, np.linspace(-_REACH, _REACH, len(across)), 100]

        def boundary_of(model: Model) -> Array:
            return boundary(lambda at: model.scores((at - self.means) / self.scales), across, up)

        moving = np.array([boundary_of(fit.model_at(at)) for at in fit.history.points])
        still = boundary_of(fit.unconstrained)
        marks: list[Mark] = []
        for group in range(len(self.names)):
            for hired, radius, opacity in ((False, 1.7, 0.35), (True, 2.4, 0.8)):
                dots = self.scores[(self.groups == group) & (self.hired == hired)]
                marks.append(Line(dots, f"g{group + 1}", width=0, dots=radius, opacity=opacity))
        marks += [
            Line(still, "muted", dash="dotted"),
            Line(Moving(moving), "theta", width=3),
            Point(_near_edge(still), "muted", "unconstrained", "none"),
            Point(
                Moving(np.array([_near_edge(line[::-1]) for line in moving])), "theta", "θ", "none"
            ),
            Point(np.array([0.7, 0.88]) * _REACH, "ink", "accepted", "none", side="above"),
            Point(np.array([-0.72, -0.97]) * _REACH, "ink", "rejected", "none", side="above"),
        ]
        for group, name in enumerate(self.names):
            place = np.array([0.82, 0.55]) * _REACH * (-1) ** group
            marks.append(Point(place, f"g{group + 1}", f"group {name}", "none", side="above"))
        x, y = Axis("test score", -_REACH, _REACH), Axis("interview", -_REACH, _REACH)
        return View("Applicants (bold dots were hired)", marks, y, x, equal=True)


def _near_edge(line: Array) -> Array:
    """A place for a line's label: the first that is well inside the picture."""
    across = np.linspace(line[0, 0], line[-1, 0], 200)
    points = np.column_stack([across, np.interp(across, *line[np.argsort(line[:, 0])].T)])
    return points[(np.abs(points).max(axis=1) < 0.85 * _REACH).argmax()]
