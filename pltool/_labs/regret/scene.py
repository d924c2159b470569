"""The picture of the experts problem: a row for each player."""

import numpy as np

from pltool._engine.experts.learners import Learner
from pltool._labs.common.explaining import explained
from pltool._labs.common.simplex import SWAPPING, band_view, colors, triangle_trail, triangle_view
from pltool._labs.regret.explanations import EXPLANATIONS
from pltool._scene import Axis, Caption, Matrix, Moving, Scene, Trail, View

STOCK_NAMES = "ABCDEFGH"
TITLES = {
    "hedge": "Hedge",
    "swap_regret": "Swap player",
    "follow_the_leader": "Follow the leader",
    "online_gradient": "Online gradient",
}

_PANELS = {
    "hedge": "hedge",
    "swap_regret": "swap",
    "follow_the_leader": "leader",
    "online_gradient": "gradient",
}
_PLAYER_COLORS = {
    "hedge": "player1",
    "swap_regret": "player0",
    "follow_the_leader": "player2",
    "online_gradient": "player3",
}
_COLORS = {"swap": "theta", "internal": "other", "external": "muted"}


def regret_scene(first: Learner, second: Learner) -> Scene:
    rounds, count = first.regrets.payoffs.shape
    names = list(STOCK_NAMES[:count])
    # One scale for both players. The first rounds' large regrets are left to run off the top.
    settled = [each[rounds // 8 :] for player in (first, second) for each in player.series.values()]
    bounds = [1.3 * each.bound[-1] for each in (first, second) if each.bound is not None]
    axis = Axis.around("", 0, *settled, *bounds, 1.25 * np.max(settled))
    panels: dict[str, list[View]] = {}
    layout = []
    shared = {
        "market": [_market_view(first, second, names)],
        "weights": _weight_views(first, second, names),
    }
    for (beside, views), player in zip(shared.items(), (first, second), strict=True):
        key = _PANELS[player.key]
        panels |= {
            beside: views,
            key: [_regret_view(player, axis)],
            f"{key}_matrix": [_matrix_view(player, names)],
        }
        layout.append(f"{beside} {key} {key}_matrix")
    clock = Moving(np.arange(1, rounds + 1))
    scene = Scene(panels, layout, [1.4, 1.6, 1], clock, _caption(first, names), seconds=20)
    return explained(scene, "regret", EXPLANATIONS)


def _market_view(first: Learner, second: Learner, names: list[str]) -> View:
    totals = np.cumsum(first.regrets.payoffs, axis=0).T
    marks = [
        Trail(total, color, name, width=1.2)
        for total, color, name in zip(totals, colors(len(names)), names, strict=True)
    ]
    marks += [
        Trail(each.earnings, _PLAYER_COLORS[each.key], TITLES[each.key], width=2.5)
        for each in (first, second)
    ]
    return View(
        "Total earnings", marks, Axis.around("", 0, totals, first.earnings, second.earnings)
    )


def _weight_views(first: Learner, second: Learner, names: list[str]) -> list[View]:
    bands = [
        band_view("Holdings", names, each.regrets.weights, _PANELS[each.key].capitalize())
        for each in (first, second)
    ]
    if len(names) != 3:
        return bands
    trails = [
        triangle_trail(each.regrets.weights, _PLAYER_COLORS[each.key], TITLES[each.key])
        for each in (first, second)
    ]
    return [triangle_view("Holdings", names, trails), *bands]


def _regret_view(learner: Learner, axis: Axis) -> View:
    marks, bounded = [], "swap" if learner.key == "swap_regret" else "external"
    if learner.bound is not None:
        marks.append(Trail(learner.bound, "theory", f"{bounded} bound", dash="dashed"))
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
        sentences=SWAPPING,
    )
    return View("Its gain from each swap", [matrix], x=Axis(), bare=True)


def _caption(learner: Learner, names: list[str]) -> Caption:
    who = "Hedge" if learner.key == "hedge" else f"“{TITLES[learner.key]}”"
    templates = [
        f"Had {who} bought {better} whenever it bought {held}, it would have gained {{internal}} a "
        "round. Against the best single stock its regret is {external}."
        if better != held
        else f"No swap of one stock for another would have helped {who} so far."
        for better in names
        for held in names
    ]
    regrets = learner.regrets
    choice = regrets.matrices.reshape(len(regrets.matrices), -1).argmax(axis=1)
    values = {"internal": Moving(regrets.internal), "external": Moving(regrets.external)}
    return Caption(templates, Moving(choice), values)
