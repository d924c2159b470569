"""What each panel says about itself."""

from pltool._labs.common.explaining import Explanations
from pltool._scene import Explanation, LessonStep

PHASE = Explanation(
    "Each curve sets an entrant's multiplier against its constraint's value, which is "
    "violated right of the line, or on both sides for an equality. A positive value raises the "
    "price, and a high price pushes θ back, so the curve turns. A closed loop never settles, and "
    "an inward spiral does.",
    LessonStep("multipliers", 5, "No curvature"),
)

EXPLANATIONS: Explanations = {
    "theta": Explanation(
        "Each path is one entrant's θ, on the same problem and from the same start. The "
        "background is the objective, and the star is the best feasible point known. A path that "
        "circles the star has a λ that keeps overshooting.",
        LessonStep("multipliers", 5, "No curvature"),
    ),
    "multipliers": Explanation(
        "This is the price that each entrant puts on one constraint, of either sign for an "
        "equality. Entrants that reach the same optimum usually agree on it in the end. A penalty "
        "has no multiplier, so its effective weight is drawn.",
        LessonStep("multipliers", 4, "How fast should prices move?"),
        "the multiplier is",
    ),
    "violation": Explanation(
        "This is how far each entrant's present point breaks its worst constraint. A feasible "
        "point is drawn on the floor. Regular dips mean that θ swings in and out of the feasible "
        "region.",
        LessonStep("multipliers", 1, "Fine each violation"),
        "the violation is",
    ),
    "gap": Explanation(
        "This is how far each entrant's objective is from the optimal value, on either side, or "
        "the objective itself if no optimum is known. A sharp dip is only a swing through that "
        "value. An entrant has arrived once this and its violation both stay small.",
        LessonStep("multipliers", 6, "Look ahead"),
        "the height is",
    ),
}
