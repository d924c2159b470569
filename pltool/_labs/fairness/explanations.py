"""What each panel says about itself."""

from pltool._labs.common.explaining import Explanations
from pltool._scene import Explanation, LessonStep

EXPLANATIONS: Explanations = {
    "plane": Explanation(
        "Each dot is a simulated applicant, coloured by group. The red line is the present "
        "model's boundary between accepting and rejecting, and the dotted one is that of a model "
        "with no rule. The game moves the line until the groups' rates meet the rule.",
        LessonStep("fairness", 1, "A model that copies the past"),
    ),
    "rates": Explanation(
        "Each coloured curve is one group's rate of favourable decisions, under the model of each "
        "round. The yellow band is what the rule allows. A group that is outside it gains weight, "
        "and the next model is pulled its way.",
        LessonStep("fairness", 2, "The rule as a game"),
        "the rate, in percent, is",
    ),
    "lambda": Explanation(
        "These weights add up to 1, and say how much the error and each of the rule's constraints "
        "count in the model's next step. A constraint gains weight while it is violated. The "
        "weight that it keeps shows how hard the rule pulls against accuracy.",
        LessonStep("fairness", 2, "The rule as a game"),
        "the weight is",
    ),
    "matrix": Explanation(
        "M is the λ-player's memory: each column says how one function's weight is passed on to "
        "the rows. g₀ is the error, and the others are the rule's constraints, in their groups' "
        "colours. The bars on top are λ, the one set of weights that this passing leaves "
        "unchanged.",
        LessonStep("swap-regret", 3, "One Hedge for each stock"),
    ),
    "error": Explanation(
        "This is the share of the training rows that each round's model gets wrong. The dotted "
        "line is the error with no rule, and the thin one is that of the delivered model. The "
        "distance between those two is what the rule costs.",
        LessonStep("fairness", 3, "The price of the rule"),
        "the error, in percent, is",
    ),
    "training": Explanation(
        "Each row is one group: the ring is its rate with no rule, and the dot is its rate under "
        "the delivered model. The lines are 95% intervals, and the yellow band is what the rule "
        "allows. These are the rows that the model was trained on.",
        LessonStep("fairness", 4, "Eighty percent of what?"),
    ),
    "held-out": Explanation(
        "This is the same audit on held-out rows, which the model never saw. The ring is a "
        "group's rate with no rule, and the dot is its rate under the delivered model. A dot can "
        "miss the yellow band by chance, most easily when its 95% interval is wide.",
        LessonStep("fairness", 5, "New people"),
    ),
    "curve": Explanation(
        "Each dot is the least expected error that was found at one level of the rule. This "
        "frontier shows what more strictness costs. The red dot is the delivered model, at the "
        "level that you chose.",
        LessonStep("fairness", 3, "The price of the rule"),
        "the error, in percent, is",
    ),
}
