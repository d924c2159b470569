"""What is true of the projection Π onto a closed convex set."""

from pltool._engine.theory.check import Claim

UNIQUE = Claim(
    "uniqueness",
    "No other point of the set is as near to x as Π(x) is.",
    r"\|x - w\| > \|x - \Pi x\|",
)
OBTUSE = Claim(
    "obtuse angle",
    "Seen from Π(x), x and any point w of the set are at least 90° apart.",
    r"\langle x - \Pi x,\ w - \Pi x\rangle \le 0",
)
NON_EXPANSIVE = Claim(
    "non-expansiveness",
    "Projection never moves two points farther apart.",
    r"\|\Pi x_1 - \Pi x_2\| \le \|x_1 - x_2\|",
)
OPTIMALITY = Claim(
    "optimality",
    "From the minimizer of a convex f, no direction into the set leads downhill.",
    r"\langle\nabla f(w^*),\ w - w^*\rangle \ge 0",
)
DISPLACEMENT = r"\|w^* - \Pi(w^* - \eta\nabla f(w^*))\|"
FIXED_POINT = Claim(
    "fixed point",
    "A projected gradient step of any size leaves that minimizer where it is.",
    f"{DISPLACEMENT} = 0",
)
