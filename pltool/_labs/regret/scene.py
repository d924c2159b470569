"""The picture of the experts problem: a row for each player."""

import numpy as np

from pltool._labs.common.simplex import band_view, colors, triangle_trail, triangle_view
from pltool._labs.regret.investors import STOCK_NAMES, Investor
from pltool._scene import Axis, Caption, Matrix, Moving, Scene, Trail, View

_COLORS = {"swap": "theta", "internal": "other", "external": "muted"}


def regret_scene(hedge: Investor, swap: Investor) -> Scene:
    rounds, count = hedge.regrets.payoffs.shape
    names = list(STOCK_NAMES[:count])
    # One scale for both players. The first rounds' large regrets are left to run off the top.
    settled = [each[rounds // 8 :] for player in (hedge, swap) for each in player.series.values()]
    axis = Axis.around("", 0, *settled, 1.3 * swap.bound[-1], 1.25 * np.max(settled))
    panels = {
        "market": [_market_view(hedge, swap, names)],
        "hedge": [_regret_view(hedge, "external", axis)],
        "hedge_matrix": [_matrix_view(hedge, names)],
        "weights": _weight_views(hedge, swap, names),
        "swap": [_regret_view(swap, "swap", axis)],
        "swap_matrix": [_matrix_view(swap, names)],
    }
    layout = ["market hedge hedge_matrix", "weights swap swap_matrix"]
    clock = Moving(np.arange(1, rounds + 1))
    return Scene(panels, layout, [1.4, 1.6, 1], clock, _caption(hedge, names), seconds=20)


def _market_view(hedge: Investor, swap: Investor, names: list[str]) -> View:
    totals = np.cumsum(hedge.regrets.payoffs, axis=0).T
    marks = [
        Trail(total, color, name, width=1.2)
        for total, color, name in zip(totals, colors(len(names)), names, strict=True)
    ]
    marks += [Trail(each.earnings, each.color, each.title, width=2.5) for each in (hedge, swap)]
    return View("Total earnings", marks, Axis.around("", 0, totals, hedge.earnings, swap.earnings))


def _weight_views(hedge: Investor, swap: Investor, names: list[str]) -> list[View]:
    bands = [
        band_view("Holdings", names, each.regrets.weights, name)
        for each, name in ((hedge, "Hedge"), (swap, "Swap"))
    ]
    if len(names) != 3:
        return bands
    trails = [
        triangle_trail(each.regrets.weights, each.color, each.title) for each in (hedge, swap)
    ]
    return [triangle_view("Holdings", names, trails), *bands]


def _regret_view(investor: Investor, bounded: str, axis: Axis) -> View:
    marks = [Trail(investor.bound, "theory", f"{bounded} bound", dash="dashed")]
    marks += [
        Trail(series, _COLORS[name], name) for name, series in reversed(investor.series.items())
    ]
    return View(f"{investor.title}: regret per round", marks, axis)


def _matrix_view(investor: Investor, names: list[str]) -> View:
    regrets = investor.regrets
    matrix = Matrix(
        Moving(regrets.matrices),
        names,
        colors(len(names)),
        Moving(regrets.weights),
        "λ",
        signed=True,
    )
    return View("Its gain from each swap", [matrix], x=Axis(), bare=True)


def _caption(hedge: Investor, names: list[str]) -> Caption:
    templates = [
        f"Had Hedge bought {better} whenever it bought {held}, it would have gained {{internal}} a "
        "round. Against the best single stock its regret is {external}."
        if better != held
        else "No swap of one stock for another would have helped Hedge so far."
        for better in names
        for held in names
    ]
    regrets = hedge.regrets
    choice = regrets.matrices.reshape(len(regrets.matrices), -1).argmax(axis=1)
    values = {"internal": Moving(regrets.internal), "external": Moving(regrets.external)}
    return Caption(templates, Moving(choice), values)
