"""What each panel says about itself."""

from pltool._labs.common.explaining import Explanations
from pltool._scene import Explanation, LessonStep

EXPLANATIONS: Explanations = {
    "theta": Explanation(
        "This is the problem itself: the objective, the feasible set in yellow, and a star at the "
        "optimum. The red point is the best one for the Lagrangian, in which the constraints are "
        "only priced and not enforced. At the right prices it usually lands on the star.",
        LessonStep("prices", 1, "A price in place of a rule"),
    ),
    "theta/Lagrangian": Explanation(
        "The Lagrangian L is the objective with each constraint charged at its price. The red "
        "point is its best point, which is free to break the constraints. Raising a price pushes "
        "that point towards the side that its constraint allows.",
        LessonStep("prices", 2, "The right price"),
    ),
    "dual": Explanation(
        "The dual function is the best value of the Lagrangian at each price, and every such "
        "value is a bound on the optimum. The star, d*, is the tightest of these bounds. If it "
        "falls short of the optimal value p*, the difference is the duality gap.",
        LessonStep("prices", 3, "Every price gives a floor"),
    ),
    "values": Explanation(
        "Every point of the domain is placed here by its constraint's value, across, and its "
        "objective, up. A price is the slope of a line that is pushed against this set, and it "
        "cuts the axis at q(λ). A dent that no line can reach into is a duality gap.",
        LessonStep("prices", 7, "When no price works"),
    ),
    "sensitivity": Explanation(
        "The blue curve is the optimal value as the constraint is loosened or tightened. Its "
        "slope at the star is the constraint's price. The red line is the bound that the present "
        "multiplier puts on the whole curve.",
        LessonStep("prices", 4, "What a rule costs"),
    ),
}
