"""What each panel says about itself."""

from pltool._labs.common.explaining import STEPPING, Explanations
from pltool._scene import Explanation, LessonStep

ALGORITHM = Explanation(
    "This is the rule that the chosen method really follows, with the numbers of the step on "
    "show. Its rivals follow their own. " + STEPPING,
    LessonStep("descent", 3, "Step, then project"),
)
LINE_SEARCH = Explanation(
    "The solid curve is f along the present step, and the dashed one is the limit that it "
    "must end under. Each cross is a trial that was too long, and was halved. The first trial "
    "under the limit is taken, so the method needs no β.",
    LessonStep("curvature", 2, "Try it, and halve it"),
)
MOMENTUM_MAP = Explanation(
    "Each place is one setting of the step size η and the momentum m, and darker ones "
    "converge faster on a quadratic. With too little momentum the ball creeps, and with too "
    "much it rings to and fro. Past the dashed line it diverges.",
    LessonStep("curvature", 3, "A ball with momentum"),
    "the number of steps for each digit is",
)
NEWTON_MODEL = Explanation(
    "The solid curve is f along Newton's step, and the dashed one is the parabola that the "
    "Hessian predicts. The full step, at t = 1, goes to the parabola's flat point. Where the "
    "two curves agree, that is nearly the minimum.",
    LessonStep("curvature", 5, "Measure the curvature"),
)
KINK = Explanation(
    "At a kink the function has no one slope. Every line of the fan touches it from below, "
    "and the slope of each is a subgradient. None of them need be small near the minimum, so "
    "the steps must shrink instead.",
    LessonStep("descent", 4, "Convex, and no more"),
)
TANGENT = Explanation(
    "Frank–Wolfe looks along the line from θ to the point s where the tangent plane is lowest "
    "on the domain. A convex function lies above its tangent, so the tangent's fall bounds "
    "the gap. The step goes only a share of the way to s.",
    LessonStep("feasible", 3, "Knowing when to stop"),
)
MIRROR_WEIGHTS = Explanation(
    "Each band's thickness is one coordinate of θ, and together they add up to 1. Mirror "
    "descent multiplies each by a positive factor, so θ never leaves the simplex. A "
    "coordinate that should be 0 fades, and never quite arrives.",
    LessonStep("feasible", 4, "Multiply, and never subtract"),
    "the weight is",
)
THRESHOLD = Explanation(
    "After the gradient step, each coordinate passes through this curve. One in the shaded "
    "strip becomes exactly 0, and the rest move towards 0 by ηc. That is how an ℓ1 penalty "
    "makes zeros.",
    LessonStep("projection", 7, "Challenge: make a zero"),
)

EXPLANATIONS: Explanations = {
    "theta": Explanation(
        "Each path is one method, going downhill on the same function from the same start. The "
        "purple line is the present step and, if that leaves the domain, a dotted line brings it "
        "back. You can see zigzags and overshoots here that the charts hide.",
        LessonStep("descent", 3, "Step, then project"),
    ),
    "gap": Explanation(
        "This is how far each method is above the minimum, or f itself if there is none. The "
        "gap's scale is logarithmic, so a straight line gains digits at a steady rate. A dashed "
        "curve is the guarantee of the method with its colour.",
        LessonStep("descent", 5, "Curvature from below"),
        "the gap is",
    ),
    "calls": Explanation(
        "This shows the same runs against their cost, in place of their steps. A value or a "
        "gradient counts as one call, and a Hessian as one for each variable. A method can lead "
        "by steps and still trail here.",
        LessonStep("curvature", 5, "Measure the curvature"),
        "the height is",
    ),
    "rates": Explanation(
        "A rate is a promise about the worst case, so these runs are on hard functions and not on "
        "yours. Each dot counts the steps that reach the accuracy ε. A slope of 1 means that they "
        "grow in proportion, and a slope of ½ like the square root.",
        LessonStep("descent", 7, "The rates, measured"),
        "the number of steps is",
    ),
    "rates/This run": Explanation(
        "Each dot counts the steps that a method took to reach the accuracy ε on this function. "
        "Both scales are logarithmic. A slope near 0 means that each further digit costs about as "
        "much as the last.",
        LessonStep("descent", 7, "The rates, measured"),
        "the number of steps is",
    ),
    "size": Explanation(
        "Gradient descent is run again at many step sizes, and this is the gap at which each run "
        "ends. Short steps crawl, and long ones overshoot. A step of 1/β is always safe, and past "
        "2/β the run can diverge.",
        LessonStep("descent", 2, "A longer step"),
        "the last gap is",
    ),
    "flat": Explanation(
        "This is how nearly level the function has been, at the best point so far. It falls on "
        "any smooth function that has a minimum, even one that is not convex. A level point need "
        "not be the lowest one.",
        LessonStep("descent", 1, "A parabola overhead"),
        "the least D is",
    ),
    "distance": Explanation(
        "This is how far each method's point is from the marked minimizer. On a strongly convex "
        "function, gradient descent shrinks it by a fixed share in every step. If there are "
        "several minimizers it may stay large while the gap closes.",
        LessonStep("descent", 5, "Curvature from below"),
        "the distance is",
    ),
    "zeros": Explanation(
        "An ℓ1 penalty makes some coordinates of the minimizer exactly 0, and this counts those "
        "of each method. A proximal step can land on 0 and stay there. A subgradient step only "
        "jumps to and fro across it.",
        LessonStep("projection", 7, "Challenge: make a zero"),
        "the number of zeros is",
    ),
}
