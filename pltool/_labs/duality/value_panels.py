"""The objective against one constraint: over all points, and at the optimum."""

from collections.abc import Mapping

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.duality.findings import Focus
from pltool._engine.duality.links import Link
from pltool._labs.duality.marks import bands, label, padded_axis, share_of, straight
from pltool._labs.duality.words import Words
from pltool._scene import Line, Mark, Moving, Point, View, format_number
from pltool._scene.text import label_of


def values_view(words: Words, focus: Focus) -> View:
    found, sweep, sign = words.found, focus.sweep, words.sign
    link, alone = found.priced[focus.index], len(found.priced) == 1
    others = np.r_[1.0, found.held.multipliers]
    others[1 + focus.index] = 0

    def placed(points: Array) -> Array:
        values = found.values(points)
        return np.stack([values[..., 1 + focus.index], sign * values @ others], axis=-1)

    x = padded_axis(words.symbol("g", link), np.array(focus.span), below=0.08, above=0.04)
    lower, upper = focus.value_set.lower * [1, sign], focus.value_set.upper
    seen = sign * lower[(lower[:, 0] >= x.low) & (lower[:, 0] <= x.high), 1]
    seen = seen[np.isfinite(seen)]
    bulk = sign * np.quantile(seen, [0, 0.6 if upper is None else 0.8]) if len(seen) else 0.0
    known = sign * np.array([found.primal.value, found.dual.value])
    y = padded_axis("f" if alone else "", bulk, known, below=0.2, above=0.2)
    marks = bands(np.array([x.low, 0]), np.array([not link.equality] * 2), y, "feasible", "")
    marks.append(Line(np.array([[0, y.low], [0, y.high]]), "muted", width=1))
    title = f"All values of ({x.label}, {'f' if alone else 'the rest of L'})"
    unbounded = found.primal.value == -np.inf and upper is not None
    if (unbounded or not alone) and not np.isfinite(sweep.values).any():
        # The set may have no edge at all, and a search for one would draw where it gave up.
        text = f"q = {words.infinity}: no line supports them"
        return View(title, [*marks, label(share_of(x, 0.05), share_of(y, 0.5), text, "ink")], y, x)
    if upper is not None:
        far = 10 * (y.high - y.low)
        region = np.vstack([lower, upper[::-1] * [1, sign]])
        region = region[np.isfinite(region).all(axis=1)]
        region[:, 1] = region[:, 1].clip(y.low - far, y.high + far)
        marks.append(Line(region, "g0", width=0, fill=0.2))
    marks.append(Line(lower, "g0"))
    if found.primal.optimum is not None:
        marks.append(
            Point(placed(found.primal.optimum), "ink", "p*" if alone else "optimum", "star", 9)
        )
    if (mixture := found.dual.mixture) and found.gap > 0:
        ends = placed(mixture.points)
        marks += [
            Line(ends, "budget", dash="dashed", closed=len(ends) > 2, dots=3.5),
            Point(mixture.weights @ ends, "budget", "best mixture", "diamond"),
        ]
    heights, slopes = sign * sweep.values, -sign * sweep.multipliers[:, focus.index]
    marks += [
        Line(Moving(straight(x, 0, heights, slopes)), "theta"),
        Point(Moving(placed(sweep.points)), "theta", size=4.5),
        Point(Moving(np.c_[0 * heights, heights]), "theta", "q", "ring", 4),
    ]
    return View(title, marks, y, x)


def _right_side(link: Link, parameters: Mapping[str, float]) -> tuple[float, str]:
    """Its value and its name. One that is a formula is drawn by what is added to it."""
    if link.right_side in parameters:
        return parameters[link.right_side], label_of(link.right_side)
    try:
        return float(link.right_side), "right side"
    except ValueError:
        return 0.0, "added"


def sensitivity_view(words: Words, focus: Focus) -> View:
    found, sweep, sign = words.found, focus.sweep, words.sign
    link = found.priced[focus.index]
    here, name = _right_side(link, found.parameters)
    levels, optima = focus.optimal_values.T
    sides, optimum = here + link.relaxes * levels, sign * found.primal.value
    ends = here + link.relaxes * np.array(focus.span)
    x = padded_axis(name, ends, below=0.06, above=0.06)
    y = padded_axis("p*", sign * optima, sign * found.dual.value, below=0.2, above=0.2)
    marks: list[Mark] = []
    if np.isfinite(optima).any():
        nodes = np.linspace(x.low, x.high, 200)
        solved = sides[np.isfinite(optima)]
        failed = sides[np.isnan(optima)]
        beyond = (nodes < solved.min()) & np.any(failed < solved.min())
        beyond |= (nodes > solved.max()) & np.any(failed > solved.max())
        # The optimum is worst beside that stretch, which leaves the other corner free.
        marks += bands(nodes, beyond, y, "muted", "infeasible", 0.3 if sign > 0 else 0.75)
    slopes = -sign * link.relaxes * sweep.multipliers[:, focus.index]
    marks += [
        Line(np.c_[sides, sign * optima], "g0", width=2.5),
        Line(Moving(straight(x, here, sign * sweep.values, slopes)), "theta", width=1.5),
    ]
    tight = share_of(x, 0.5 - 0.4 * link.relaxes)
    bound = np.c_[np.full(len(slopes), tight), sign * sweep.values + slopes * (tight - here)]
    marks.append(Point(Moving(bound), "theta", "λ's bound", "none", 1))
    if not np.isnan(price := found.price(link)):
        tangent = straight(x, here, np.array(optimum), np.array(price))
        marks.append(Line(tangent, "theory", dash="dashed", width=1.5))
    if found.primal.point is not None:
        unknown = "no multiplier" if found.missing else "p*"
        text = unknown if np.isnan(price) else f"slope {format_number(price)}"
        marks.append(Point(np.array([here, optimum]), "ink", text, "star", 9))
    elif not np.isfinite(optima).any():
        marks.append(label(share_of(x, 0.4), share_of(y, 0.5), "no optimum", "muted"))
    return View(f"Sensitivity to {words.symbol('g', link)}", marks, y, x)
