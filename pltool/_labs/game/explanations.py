"""What each panel says about itself."""

from dataclasses import replace

from pltool._labs.common.explaining import STEPPING, Explanations
from pltool._scene import Explanation, LessonStep

_CALLS = Explanation(
    "This counts the gradients that θ has asked for, which is the cost of the run. If θ is "
    "warm-started, the budget is what the theorem allows it, and the closed form is the "
    "theorem's formula for that allowance. The scale is logarithmic, so a small distance is a "
    "large factor.",
    LessonStep("tracking", 6, "Theorem 2.3.1: add it up"),
    "the total of gradient calls is",
)
ALGORITHM = Explanation(
    "This is the rule that the two players really follow, with the numbers of the round on "
    "show. λ sets the prices, θ descends at those prices, and λ learns from the constraints "
    "that θ breaks. " + STEPPING,
    LessonStep("multipliers", 2, "Let a player set the price"),
)

EXPLANATIONS: Explanations = {
    "theta": Explanation(
        "The contours, or the curve in one variable, show the function that θ descends in this "
        "round: the objective blended with the constraints. When λ changes the blend, its lowest "
        "point moves and θ follows. The yellow region is feasible, and the star is the best "
        "answer known, where the arrows show the gradients that balance each other.",
        LessonStep("multipliers", 2, "Let a player set the price"),
    ),
    "lambda": Explanation(
        "These weights add up to 1, and say how much the objective (λ₀) and each constraint count "
        "in θ's step. A constraint gains weight while it is violated, and loses it when there is "
        "room to spare. In the triangle a corner puts all the weight on one function, and in the "
        "band each weight is a thickness.",
        LessonStep("multipliers", 3, "Who gets paid"),
        "the weight is",
    ),
    "matrix/M": Explanation(
        "M is the λ-player's memory: each column says how one function's weight is passed on to "
        "the rows. A row grows when it pays more than the others, as a violated constraint does. "
        "The bars on top are λ, the one set of weights that this passing leaves unchanged.",
        LessonStep("swap-regret", 3, "One Hedge for each stock"),
    ),
    "matrix/Regrets": Explanation(
        "Each cell is what λ would have gained per round, in hindsight, by moving its column's "
        "weight to its row. A ring marks each column's best move. The ringed cells add up to the "
        "swap regret.",
        LessonStep("swap-regret", 2, "A sharper hindsight"),
    ),
    "multipliers": Explanation(
        "These are the weights on a textbook's scale, where the objective counts 1. Each is the "
        "price of a unit of its constraint. If they settle at an optimum, a positive one marks a "
        "constraint that holds θ back, and one with room to spare has a price of 0.",
        LessonStep("multipliers", 2, "Let a player set the price"),
        "the multiplier is",
    ),
    "calls": _CALLS,
    "calls/Per round": replace(_CALLS, quantity="the round's count of gradient calls is"),
    "gap": Explanation(
        "The game's answer is a mixture of its rounds, and this is how far its mean objective "
        "lies above the optimal value. It can be negative, since the mixture may be a little "
        "infeasible. A dashed curve is the most that the theorem allows.",
        LessonStep("swap-regret", 5, "Why a mixture?"),
        "the mixture's objective gap is",
    ),
    "violation": Explanation(
        "This is the mean value of the worst constraint, over the mixture of the rounds so far. "
        "At or under 0 the mixture is feasible, even if no single round is. The dashed bound is "
        "the swap regret divided by the objective's mean weight.",
        LessonStep("swap-regret", 4, "Constraints as stocks"),
        "the mixture's worst constraint is",
    ),
    "regret": Explanation(
        "This is what λ would have gained per round by replacing each of its choices with the "
        "best other one. It bounds the mixture's violation, so driving it to 0 is the λ-player's "
        "whole job. A dashed curve is what the player guarantees.",
        LessonStep("swap-regret", 4, "Constraints as stocks"),
        "the swap regret is",
    ),
    "drift": Explanation(
        "Each move of λ changes the function that θ descends, by at most the drift. A small drift "
        "leaves θ near the new minimum, so it needs few steps. The dashed cap follows from λ's "
        "step size.",
        LessonStep("tracking", 4, "Lemma 2.3.5: one drift"),
        "the drift is",
    ),
    "shrinking": Explanation(
        "Each dot is one round, placed by a constraint's value and the objective's. Mixtures of "
        "the rounds fill the grey hull, and those in the yellow part meet this constraint. "
        "Shrinking picks the best one that meets them all, and needs only the ringed rounds.",
        LessonStep("swap-regret", 6, "Keep only a few rounds"),
    ),
    "theta_regret": Explanation(
        "This is how much lower θ's mean loss would have been at the best single point, chosen in "
        "hindsight. It is negative when following λ has beaten every fixed point. With the swap "
        "regret, it bounds how far the mixture is from optimal.",
        LessonStep("swap-regret", 1, "Regret"),
        "θ's regret is",
    ),
    "nash_gap": Explanation(
        "This is how much θ and λ together could gain if each changed its average play alone. At "
        "0 the averages are an equilibrium, and the mixture is optimal. It can fall even while "
        "the rounds themselves go in circles.",
        LessonStep("multipliers", 5, "No curvature"),
        "the Nash gap is",
    ),
    "central_path": Explanation(
        "The barrier keeps θ strictly inside the constraints, so its objective stays a little "
        "above the optimal value. That gap closes as t grows. On a convex problem with m "
        "inequalities, a point of the central path is within m/t.",
        LessonStep("feasible", 6, "Build a barrier"),
        "the gap is",
    ),
}
