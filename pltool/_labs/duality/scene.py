"""The picture of a problem and its dual. Its clock is the multiplier in focus."""

from typing import Any

import numpy as np

from pltool._engine.duality.findings import Findings, Focus
from pltool._labs.common.explaining import explained
from pltool._labs.duality.dual_panel import dual_views
from pltool._labs.duality.explanations import EXPLANATIONS
from pltool._labs.duality.problem_panel import problem_views
from pltool._labs.duality.value_panels import sensitivity_view, values_view
from pltool._labs.duality.words import Words
from pltool._scene import Caption, Moving, Scene


def duality_scene(found: Findings, experiment: Any) -> Scene:
    return explained(_scene(found, experiment), "duality", EXPLANATIONS)


def _scene(found: Findings, experiment: Any) -> Scene:
    words, focus = Words(found), found.focus
    problem = problem_views(words, experiment.problem.shapes, experiment.axes)
    if focus is None:
        caption = Caption(["Add a constraint, and it will have a price."])
        return Scene({"theta": problem}, ["theta"], [1], Moving(np.zeros(1)), caption)
    prices = focus.sweep.multipliers[:, focus.index]
    return Scene(
        {
            "theta": problem,
            "dual": dual_views(words, focus, experiment.multipliers is not None),
            "values": [values_view(words, focus)],
            "sensitivity": [sensitivity_view(words, focus)],
        },
        layout=["theta dual", "values sensitivity"]
        if found.problem.dimension == 1
        else ["theta dual dual", "theta values sensitivity"],
        columns=[1, 1] if found.problem.dimension == 1 else [1.5, 1, 1],
        clock=Moving(prices),
        caption=_caption(words, focus),
        unit=f"{words.symbol('λ', found.priced[focus.index])} =",
        seconds=8,
        rests_at=float(prices[focus.sweep.held]),
    )


def _caption(words: Words, focus: Focus) -> Caption:
    found, sweep = words.found, focus.sweep
    link = found.priced[focus.index]
    price, g = words.symbol("λ", link), words.symbol("g", link)
    levels = found.values(sweep.points)[:, 1 + focus.index]
    shortfalls = found.primal.value - sweep.values
    best, side = words.either("least", "greatest"), words.either("below", "above")
    bound = "q = {q}" + (
        f" is {{short}} {side} the optimum." if found.primal.point is not None else "."
    )
    where = f"At {price} = {{price}}, L is {best} where {g} = {{level}}"
    rising, falling = (
        (f"so {price} should rise", f"so {price} should fall")
        if link.equality
        else (
            "which breaks the constraint: the price is too low",
            "with room to spare: the price is too high",
        )
    )
    templates = [
        f"{where}, {rising}. {bound}",
        f"{where}, {falling}. {bound}",
        f"At {price} = {{price}}, no change of {price} alone improves the bound. {bound}",
        f"At {price} = {{price}}, q = {{q}} meets the optimum: the price is right.",
        (
            f"At {price} = {{price}}, L {words.either('falls', 'rises')} for ever, so q = "
            f"{words.infinity}."
        ),
    ]
    size = 1e-6 * max(abs(found.primal.value), 1e-3) if found.primal.point is not None else -np.inf
    best_ones = found.dual.multipliers
    peak = np.all(sweep.multipliers == best_ones, axis=1) if best_ones is not None else False
    peak = (
        peak
        | (levels == 0)
        | ((levels < 0) & (sweep.multipliers[:, focus.index] == 0) & (not link.equality))
    )
    choice = np.select(
        [~np.isfinite(sweep.values), shortfalls <= size, peak, levels < 0], [4, 3, 2, 1]
    )
    values = {
        "price": sweep.multipliers[:, focus.index],
        "level": levels,
        "q": words.sign * sweep.values,
        "short": shortfalls,
    }
    return Caption(templates, Moving(choice), {name: Moving(each) for name, each in values.items()})
