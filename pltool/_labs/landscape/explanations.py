"""What each panel says about itself."""

from pltool._labs.common.explaining import Explanations
from pltool._scene import Explanation, LessonStep

_RATIO = Explanation(
    "The PL ratio sets the function's steepness at a point against its height above the "
    "minimum. It is lowest at the cross, and that value is the PL constant μ. Where it nears "
    "0 the function is high but flat, and descent can stall.",
    LessonStep("pl", 2, "Steep wherever it is high"),
    "the PL ratio is",
)

EXPLANATIONS: Explanations = {
    "theta": Explanation(
        "This is the function, with a probe that takes gradient steps of 1/β from the start. The "
        "star is the minimizer. A coloured chord or ring is a witness: the place that shows the "
        "function to be outside a class.",
        LessonStep("pl", 1, "A bumpy bowl"),
    ),
    "theta/PL ratio": _RATIO,
    "ratio": _RATIO,
    "classes": Explanation(
        "Each class is a promise about the function's shape, and each earns gradient descent a "
        "different guarantee. A tick means that the function belongs, a cross that it does not, "
        "and a question mark that this is unknown. A function can be PL without being convex.",
        LessonStep("pl", 5, "What PL rules out"),
    ),
    "step": Explanation(
        "The straight chord joins two points of the graph, and the curve is f between them. A "
        "convex function never rises above a chord, and a strongly convex one sags clearly below "
        "it. This chord is the witness that the function fails.",
        LessonStep("pl", 1, "A bumpy bowl"),
        "the value is",
    ),
    "step/Step": Explanation(
        "The solid curve is f along the present step, and a dashed parabola of curvature β stands "
        "over it. The step goes to the parabola's lowest allowed point, so f must drop at least "
        "as far. Heights are scaled so that this promised drop is always 1.",
        LessonStep("descent", 1, "A parabola overhead"),
    ),
    "progress": Explanation(
        "The solid curve is how far f really falls in each step. Smoothness promises a fall of at "
        "least D/(2β), which is dashed. If the real fall is ever smaller, the β in use is too "
        "small.",
        LessonStep("tracking", 2, "Lemmas 2.3.2 and 2.3.3: one step"),
        "the drop is",
    ),
    "gap": Explanation(
        "This is how far the probe is above the minimum, on a logarithmic scale. On a PL function "
        "each step removes at least the share 1/κ of it, which gives the dashed line. A curve "
        "that levels off early is stuck where the function is flat.",
        LessonStep("pl", 3, "A proof in one line"),
        "the gap is",
    ),
}
