"""What each panel says about itself."""

from pltool._labs.common.explaining import Explanations
from pltool._scene import Explanation, LessonStep

_SWAPS = Explanation(
    "Each cell is what the player would have gained per round by buying its row's stock "
    "whenever it bought its column's. A ring marks each column's best swap, and the ringed "
    "cells add up to the swap regret. The bars on top are its present holdings.",
    LessonStep("swap-regret", 2, "A sharper hindsight"),
)

EXPLANATIONS: Explanations = {
    "market": Explanation(
        "Each thin line is what one stock has paid so far, and each thick one is what a player "
        "has earned. A player must choose before it sees the round's payoffs. Its distance under "
        "the best stock, divided by the rounds, is its external regret.",
        LessonStep("swap-regret", 1, "Regret"),
        "the total earned is",
    ),
    "weights": Explanation(
        "This is how each player divides its one unit among the stocks. In the triangle a corner "
        "is everything on one stock, and in a band each share is a thickness. A player that "
        "reacts late is still holding a stock after it has stopped paying.",
        LessonStep("swap-regret", 3, "One Hedge for each stock"),
        "the share held is",
    ),
    "hedge": Explanation(
        "Each curve is what Hedge would have gained per round with one kind of hindsight. Its "
        "external regret must stay under the dashed bound. Nothing holds down its swap regret, "
        "which can stay large for ever.",
        LessonStep("swap-regret", 2, "A sharper hindsight"),
        "the regret is",
    ),
    "swap": Explanation(
        "Each curve is what the swap-regret player would have gained per round with one kind of "
        "hindsight. It runs one copy of Hedge for each stock, which keeps its swap regret under "
        "the dashed bound. The other two regrets are never larger.",
        LessonStep("swap-regret", 3, "One Hedge for each stock"),
        "the regret is",
    ),
    "leader": Explanation(
        "Each curve is what following the leader would have gained per round with one kind of "
        "hindsight. It puts everything on the stock that has paid most so far, and has no "
        "guarantee. Stocks that take turns can fool it in every round.",
        LessonStep("swap-regret", 1, "Regret"),
        "the regret is",
    ),
    "gradient": Explanation(
        "Each curve is what online gradient descent would have gained per round with one kind of "
        "hindsight. It adds a share of the payoffs to its holdings, and projects them onto the "
        "simplex. That keeps its external regret under the dashed bound.",
        LessonStep("swap-regret", 1, "Regret"),
        "the regret is",
    ),
    **{f"{player}_matrix": _SWAPS for player in ("hedge", "swap", "leader", "gradient")},
}
