"""What each panel says about itself, by "topic/panel"."""

from pltool._labs.common.explaining import Explanations
from pltool._scene import Explanation, LessonStep

EXPLANATIONS: Explanations = {
    "angle/set": Explanation(
        "The projection Π(x) is the point of the set that is nearest to x. The witness w tours "
        "the set, looking for a nearer one. If the set is convex, all of it lies behind the wall "
        "through Π(x) that faces x.",
        LessonStep("projection", 1, "The nearest allowed point"),
    ),
    "angle/upper": Explanation(
        "This is the angle at Π(x), between the directions to x and to the witness. On a convex "
        "set it is never under 90°. A sharper angle would mean that moving towards w brings you "
        "nearer to x.",
        LessonStep("projection", 2, "The angle at the projection"),
        "the angle, in degrees, is",
    ),
    "angle/lower": Explanation(
        "The solid curve is the distance from x to the witness, as it tours the set. It never "
        "dips under the distance to Π(x), which is what makes that the projection. On a convex "
        "set it touches that line only at Π(x) itself.",
        LessonStep("projection", 1, "The nearest allowed point"),
        "the distance is",
    ),
    "pair/set": Explanation(
        "Two points are each carried to their projection. On a convex set they never end farther "
        "apart than they began. That is why a projection cannot undo the progress of a gradient "
        "step.",
        LessonStep("projection", 3, "Never farther apart"),
    ),
    "pair/upper": Explanation(
        "This is the distance between the two points, as both slide to their projections. The "
        "dashed line is their distance at first. Ending above it is possible only if the set is "
        "not convex.",
        LessonStep("projection", 3, "Never farther apart"),
        "the distance is",
    ),
    "pair/lower": Explanation(
        "The segment between the two points is cut into short pieces, and each is projected. This "
        "is the factor by which each piece's length changes. On a convex set it never exceeds 1, "
        "and it is 0 where a whole piece lands on one corner.",
        LessonStep("projection", 6, "Neighbours fly apart"),
        "the stretch is",
    ),
    "optimality/set": Explanation(
        "The bowl f has its bottom at x, and w* is its lowest point in the set. That is usually "
        "not the nearest point, Π(x). From w*, a gradient step leaves the set, and on a convex "
        "set the projection brings it straight back.",
        LessonStep("projection", 4, "The lowest allowed point"),
    ),
    "optimality/upper": Explanation(
        "This is the slope of f from w* towards the witness, times the distance between them. On "
        "a convex set it is never negative, so no allowed direction leads downhill. That takes "
        "the place of the rule that the gradient is 0 at a minimum.",
        LessonStep("projection", 4, "The lowest allowed point"),
        "the product is",
    ),
    "optimality/lower": Explanation(
        "One projected gradient step is taken from w*, and another from Π(x), at each step size "
        "η. On a convex set w* does not move at all. Any other point does, so descent can rest "
        "only at w*.",
        LessonStep("projection", 4, "The lowest allowed point"),
        "the move is",
    ),
}
