"""What each panel says about itself."""

from pltool._labs.common.explaining import Explanations
from pltool._scene import Explanation, LessonStep

EXPLANATIONS: Explanations = {
    "theta": Explanation(
        "Each dot is one run of SGD, and all began at the same start. Noise spreads them into a "
        "cloud, whose mean is the thick path. Plain gradient descent shows where they would go "
        "with exact gradients.",
        LessonStep("sgd", 1, "A cloud of runs"),
    ),
    "bound": Explanation(
        "The solid curve is the mean over all the runs, and its band is the 95% interval of that "
        "mean. A dashed curve is the schedule's guarantee, which is about the mean and not about "
        "any one run. Under a constant step both level off, at a noise floor.",
        LessonStep("sgd", 2, "The floor"),
        "the height is",
    ),
    "schedules": Explanation(
        "The same problem is run under three schedules, beside plain gradient descent. A constant "
        "step falls fast and then stalls, while shrinking steps are slower and keep going. By "
        "cost, each step is charged for the rows of data that it reads.",
        LessonStep("sgd", 3, "Shrink the step"),
        "the mean gap is",
    ),
    "iterates": Explanation(
        "Without convexity, a theorem can promise only that the gradient gets small somewhere "
        "along the run. These curves compare three ways to choose that point: the last, the best, "
        "and one drawn at random. The guarantee covers the last two of these.",
        LessonStep("sgd", 5, "Without convexity"),
        "the mean of ‖∇f‖² is",
    ),
    "batches": Explanation(
        "This is the noise in a minibatch's gradient, against its number of rows b. The dots are "
        "measured, and the dashed curves are the formulas. If no row may repeat, the noise "
        "vanishes once the batch holds them all.",
        LessonStep("sgd", 6, "Use more rows"),
        "the variance is",
    ),
}
