"""What each panel says about itself."""

from dataclasses import replace

from pltool._labs.common.explaining import STEPPING, Explanations
from pltool._scene import Explanation, LessonStep

_CALLS = Explanation(
    "This counts gradients: “observed” is what the run used, and “needed” is what a run that "
    "could see the true gap would use. The budget is what the theorem allows, and the closed "
    "form is its formula. A cold start shows the cost of beginning every round afresh.",
    LessonStep("tracking", 7, "How much of it is needed?"),
    "the total of gradient calls is",
)
ALGORITHM = Explanation(
    "This is the rule that θ really follows, with the numbers of the round on show. The "
    "function moves, the drift sets a budget of steps, and θ descends from where it stood. "
    + STEPPING,
    LessonStep("tracking", 5, "Theorem 2.3.4: every round"),
)

EXPLANATIONS: Explanations = {
    "theta": Explanation(
        "The function moves a little in every round, and the star is its minimizer. θ starts each "
        "round where it ended the last, and steps downhill until it is near the minimum again. "
        "The dotted line is the first round, which starts cold.",
        LessonStep("tracking", 1, "A moving target"),
    ),
    "gap": Explanation(
        "This is how far θ is above the minimum when each round ends. The theorem promises that "
        "it stays under ε. The envelope is a second bound, which follows the number of steps that "
        "were really taken.",
        LessonStep("tracking", 5, "Theorem 2.3.4: every round"),
        "the closing gap is",
    ),
    "calls": _CALLS,
    "calls/Per round": replace(_CALLS, quantity="the round's count of gradient calls is"),
    "drift": Explanation(
        "This is the most that the function really changed, anywhere on the domain, in each "
        "round. The dashed line is the bound Cₜ that the algorithm is told. Its budget is safe as "
        "long as the real change stays under that line.",
        LessonStep("tracking", 4, "Lemma 2.3.5: one drift"),
        "the drift is",
    ),
    "opening": Explanation(
        "This is the gap just after the function has moved, and before θ has taken a step. A "
        "drift of Cₜ can raise θ's value by Cₜ and lower the minimum by Cₜ, so a warm start opens "
        "at most 2Cₜ + ε above it. The real gap is usually far smaller.",
        LessonStep("tracking", 4, "Lemma 2.3.5: one drift"),
        "the opening gap is",
    ),
    "scaling": Explanation(
        "The whole run is repeated at several values of one setting, and each dot is a run's "
        "total cost. Both scales are logarithmic, so a slope of 1 means that the cost grows in "
        "proportion. The ring is the run on show.",
        LessonStep("tracking", 6, "Theorem 2.3.1: add it up"),
        "the total of gradient calls is",
    ),
}
