"""Pictures as plain data."""

from pltool._engine.core.text import format_number, indexed
from pltool._scene.explanation import Explanation, LessonStep
from pltool._scene.layout import Action, Axis, Caption, Scene, View
from pltool._scene.marks import (
    Arrow,
    Band,
    Boxes,
    Field,
    Grids,
    Handle,
    Heatmap,
    Line,
    Mark,
    Matrix,
    Moving,
    Point,
    Region,
    Slices,
    Surface,
    Target,
    Trail,
)

__all__ = [
    "Action",
    "Arrow",
    "Axis",
    "Band",
    "Boxes",
    "Caption",
    "Explanation",
    "Field",
    "Grids",
    "Handle",
    "Heatmap",
    "LessonStep",
    "Line",
    "Mark",
    "Matrix",
    "Moving",
    "Point",
    "Region",
    "Scene",
    "Slices",
    "Surface",
    "Target",
    "Trail",
    "View",
    "format_number",
    "indexed",
]
