"""The labs' scenes as the essay shows them: in its words, and with only what it has explained."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pltool._scene import (
    Arrow,
    Axis,
    Caption,
    Explanation,
    Field,
    LessonStep,
    Line,
    Mark,
    Matrix,
    Moving,
    Point,
    Region,
    Scene,
    Trail,
    View,
)

Trace = Mapping[str, Any]

_CAPS = "smoke", "water"
_MET = 0.02
_MET_BY_HAND = 0.11
"""In tonnes, how near to a cap counts as on it."""
_WORDS = {
    "optimum": "best feasible plan",
    "L's minimizer": "the plant's choice",
    "start": "cheapest plan",
    "λ₀ objective": "λ₀ cost",
    "λ₁": "λ₁ smoke",
    "λ₂": "λ₂ water",
    "λ₁/λ₀": "tax",
}
_PLANS = Explanation(
    "Each point is a plan: so much steel, and so much cement. The rings join plans with the same "
    "bill, and the plant takes the plan where they are darkest. A tax "
    "moves that plan towards the yellow plans, which break no cap.",
    LessonStep("prices", 1, "A price in place of a rule"),
)
_SMOKE = Explanation(
    "For each tax, this is how far the plant's smoke is over the cap. The higher the tax, the less "
    "smoke it chooses to make. The right tax is where the curve meets the cap.",
    LessonStep("prices", 2, "The right price"),
)
_TAX = Explanation(
    "This is the tax on a tonne of smoke, round by round. It rises fast while the smoke is far "
    "over the cap, and stops rising once the cap is met.",
    LessonStep("multipliers", 2, "Let a player set the price"),
    "the price of a tonne is",
)
"""The labs' own explanations use words that the essay has not yet reached."""


def _by_hand(scene: Scene, trace: Trace) -> Scene:
    taxes, excess = scene.clock.rows, scene.caption.values["level"].rows
    cheapest = Point(np.r_[trace["theta_1"][0], trace["theta_2"][0]], "theta", "start", "ring")
    bill = next(view for view in scene.panels["theta"] if view.name == "Lagrangian")
    plans = _plans(replace(bill, marks=[*bill.marks, cheapest]))
    ends = np.c_[taxes[[0, -1]], [0, 0]]
    marks: list[Mark] = [
        Line(ends, "g1", "the cap"),
        Trail(excess, "theta", x=taxes, width=2.5, head=5.5, preview=False),
    ]
    axes = Axis.around("", excess), Axis("tax λ", *ends[:, 0])
    smoke = View("Smoke over the cap", marks, *axes, explanation=_SMOKE)
    caption = Caption(
        [
            "With no tax, the plant takes its cheapest plan: {off} tonnes of smoke over the cap.",
            "The smoke is still {off} tonnes over the cap. The tax is too low.",
            "That is it. With no cap to force it, the plant chooses the best feasible plan.",
            "The smoke is {off} tonnes under the cap, at a needless cost. The tax is too high.",
        ],
        Moving(
            np.select([taxes == 0, excess > _MET_BY_HAND, excess > -_MET_BY_HAND], [0, 1, 2], 3)
        ),
        {"off": Moving(np.abs(excess))},
    )
    return replace(_pair(scene, caption, theta=plans, smoke=smoke), unit="Tax λ =")


def _by_rule(scene: Scene, trace: Trace) -> Scene:
    excess = trace["g_1"]
    caption = Caption(
        [
            "The smoke is {off} tonnes over the cap, so λ raises the tax.",
            "The smoke is at the cap, so the tax has all but stopped changing.",
        ],
        Moving(1 * (excess < _MET)),
        {"off": Moving(excess)},
    )
    tax = replace(_worded(scene.panels["multipliers"][0], "The tax"), explanation=_TAX)
    return _pair(scene, caption, theta=_plans(scene.panels["theta"][0]), multipliers=tax)


def _on_the_simplex(scene: Scene, trace: Trace) -> Scene:
    weights = _worded(scene.panels["lambda"][0], "The weights λ")
    plans = _plans(scene.panels["theta"][0])
    return _pair(scene, _two_caps(trace), theta=plans, **{"lambda": weights})


def _with_the_matrix(scene: Scene, trace: Trace) -> Scene:
    table = _worded(scene.panels["matrix"][0], "The table M")
    return _pair(scene, _two_caps(trace), theta=_plans(scene.panels["theta"][0]), matrix=table)


def _whole_game(scene: Scene, trace: Trace) -> Scene:
    titles = {
        "theta": "θ on the contours of L",
        "lambda": "The weights λ",
        "matrix": "The table M",
        "calls": "Gradients used so far",
    }
    panels = {key: [replace(scene.panels[key][0], title=title)] for key, title in titles.items()}
    view = panels["theta"][0]
    panels["theta"] = [replace(view, marks=[*filter(_is_explained, view.marks)])]
    layout = ["theta lambda matrix", "theta calls calls"]
    return replace(scene, panels=panels, layout=layout, columns=[2.1, 1, 1.1])


FIGURES: list[Callable[[Scene, Trace], Scene]] = [
    _by_hand,
    _by_rule,
    _on_the_simplex,
    _with_the_matrix,
    _whole_game,
]


def _pair(scene: Scene, caption: Caption, **views: View) -> Scene:
    panels = {key: [view] for key, view in views.items()}
    layout = [" ".join(panels)]
    return replace(
        scene, panels=panels, layout=layout, columns=[1.3, 1], caption=caption, seconds=9
    )


def _two_caps(trace: Trace) -> Caption:
    def states(name: str) -> list[str]:
        return [f"{{{name}}} tonnes over its cap", "at its cap", f"{{{name}}} tonnes under its cap"]

    excesses = dict(zip(_CAPS, (trace["g_1"], trace["g_2"]), strict=True))
    smoke, water = (np.select([g > _MET, g > -_MET], [0, 1], 2) for g in excesses.values())
    return Caption(
        [
            f"Smoke is {first}, and water is {second}."
            for first in states("smoke")
            for second in states("water")
        ],
        Moving(3 * smoke + water),
        {name: Moving(np.abs(excess)) for name, excess in excesses.items()},
    )


def _plans(view: View) -> View:
    assert view.x
    x, y = replace(view.x, label=""), replace(view.y, label="")
    view = replace(view, marks=[*filter(_is_explained, view.marks)], x=x, y=y, explanation=_PLANS)
    return _worded(view, "Tonnes of steel (across) and cement (up)")


def _is_explained(mark: Mark) -> bool:
    """The gradients, their cone and the optimum's contour are left to the labs."""
    cone = isinstance(mark, Line) and mark.width == 0
    return not (cone or isinstance(mark, Arrow) or (isinstance(mark, Region) and not mark.shaded))


def _worded(view: View, title: str) -> View:
    def worded(mark: Mark) -> Mark:
        if isinstance(mark, Region):
            return replace(mark, labels=[f"{name} cap" for name in _CAPS[: len(mark.labels)]])
        if isinstance(mark, Matrix):
            return replace(mark, labels=["cost", *_CAPS])
        if isinstance(mark, Field):
            return replace(mark, label="the bill")
        if isinstance(mark, Point | Trail):
            return replace(mark, label=_WORDS.get(mark.label, mark.label))
        return mark

    return replace(view, title=title, marks=[*map(worded, view.marks)])
