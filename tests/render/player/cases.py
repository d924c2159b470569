"""What Python makes, as JSON, for the player's unit tests to be judged against."""

import json
import sys

import numpy as np

from pltool._engine.formula import Program, parse_expression, postfix
from pltool._engine.formula.operations import OPERATIONS
from pltool._render.wire import Playback, encode, with_playback
from pltool._scene import Axis, Caption, Field, Grids, Line, Moving, Point, Scene, Trail, View


def scene_bytes():
    marks = [
        Point(Moving(np.array([[0, 10], [2, 30], [np.nan, 50]])), "theta", "θ₁ 😀"),
        Line(np.array([[0, 10], [np.inf, -1e200]]), "ink"),
        Trail(np.array([5, 6, 7]), "g1"),
        Field(Grids(1e9 + np.arange(9.0).reshape(1, 3, 3), [0, 1, 0, 1]), "f"),
    ]
    panels = {"plane": [View("Plane", marks, Axis("y", 1, 100, log=True))]}
    scene = Scene(panels, ["plane"], [1], Moving(np.array([5, 6, 7])), Caption(["é"]))
    return list(with_playback(encode(scene), Playback(editable=True, round=2)))


def slice_cases():
    """Every operation, on a grid of z across and x up that holds 0, ±1 and undefined places."""
    names, side, point = ["x", "y", "z"], 9, [9.0, 0.75, 9.0]
    texts = [
        "x + y z",
        "x - z",
        "x / z",
        "x ^ z",
        "z ^ 2",
        "-x",
        "min(x, z)",
        "max(y, z)",
        "y",
        "3",
    ]
    texts += [
        "sqrt(x) ^ z",
        "z ^ sqrt(x)",
        "z ^ (1 / x)",
        "softplus(400 x)",
        "sigmoid(400 z)",
        "step(log(x))",
    ]
    others = {"add", "sub", "mul", "div", "pow", "neg", "min", "max", "chain"}
    texts += [f"{name}(x - z / 2)" for name in sorted(OPERATIONS.keys() - others)]
    z, x = np.meshgrid(np.linspace(-2, 2, side), np.linspace(-1, 3, side))
    points = np.c_[x.ravel(), np.full(side**2, point[1]), z.ravel()]
    expressions = [parse_expression(text) for text in texts]
    return {
        "texts": texts,
        "side": side,
        "point": point,
        "slices": {
            "programs": [postfix(each, names) for each in expressions],
            "extent": [-2, 2, -1, 3],
            "axes": [2, 0],
        },
        # As text, since JSON has no NaN or infinity.
        "values": [
            [*map(json.dumps, row)] for row in Program(expressions, names).values(points).T.tolist()
        ],
    }


if __name__ == "__main__":
    print(json.dumps({"wire": scene_bytes, "slices": slice_cases}[sys.argv[1]]()))
