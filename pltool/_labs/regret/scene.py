"""The picture of the experts problem: a row for each player."""

import numpy as np

from pltool._engine.experts.learners import Learner
from pltool._labs.common.simplex import band_view, colors, triangle_trail, triangle_view
from pltool._scene import Axis, Caption, Matrix, Moving, Scene, Trail, View

STOCK_NAMES = "ABCDEFGH"
TITLES = {"hedge": "Hedge", "swap_regret": "Swap player"}

_PLAYER_COLORS = {"hedge": "player1", "swap_regret": "player0"}
_COLORS = {"swap": "theta", "internal": "other", "external": "muted"}


def regret_scene(hedge: Learner, swap: Learner) -> Scene:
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


def _market_view(hedge: Learner, swap: Learner, names: list[str]) -> View:
    totals = np.cumsum(hedge.regrets.payoffs, axis=0).T
    marks = [
        Trail(total, color, name, width=1.2)
        for total, color, name in zip(totals, colors(len(names)), names, strict=True)
    ]
    marks += [
        Trail(each.earnings, _PLAYER_COLORS[each.key], TITLES[each.key], width=2.5)
        for each in (hedge, swap)
    ]
    return View("Total earnings", marks, Axis.around("", 0, totals, hedge.earnings, swap.earnings))


def _weight_views(hedge: Learner, swap: Learner, names: list[str]) -> list[View]:
    bands = [
        band_view("Holdings", names, each.regrets.weights, name)
        for each, name in ((hedge, "Hedge"), (swap, "Swap"))
    ]
    if len(names) != 3:
        return bands
    trails = [
        triangle_trail(each.regrets.weights, _PLAYER_COLORS[each.key], TITLES[each.key])
        for each in (hedge, swap)
    ]
    return [triangle_view("Holdings", names, trails), *bands]


def _regret_view(learner: Learner, bounded: str, axis: Axis) -> View:
    marks = [Trail(learner.bound, "theory", f"{bounded} bound", dash="dashed")]
    marks += [
        Trail(series, _COLORS[name], name) for name, series in reversed(learner.series.items())
    ]
    return View(f"{TITLES[learner.key]}: regret per round", marks, axis)


def _matrix_view(learner: Learner, names: list[str]) -> View:
    regrets = learner.regrets
    matrix = Matrix(
        Moving(regrets.matrices),
        names,
        colors(len(names)),
        Moving(regrets.weights),
        "λ",
        signed=True,
    )
    return View("Its gain from each swap", [matrix], x=Axis(), bare=True)


def _caption(hedge: Learner, names: list[str]) -> Caption:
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
