"""What is true of the dual function q, the optimum p* and the dual optimum d*, when minimizing."""

from pltool._engine.theory.check import Claim

WEAK = Claim(
    "weak duality",
    "Whatever the multipliers, the dual function is a bound on the optimum.",
    r"q(\lambda) \le p^*",
)
STRONG = Claim(
    "strong duality",
    "On a convex problem that meets Slater's condition, the best such bound is the optimum.",
    r"\max_\lambda q(\lambda) = p^*",
)
SENSITIVITY = Claim(
    "sensitivity",
    "Loosening a constraint by u gains no more than its multiplier allows.",
    r"p^*(u) \ge q(\lambda) - \lambda u",
)
CENTRAL_PATH = Claim(
    "central path",
    "On a convex problem with m inequalities, the barrier's minimizer is within m/t of optimal.",
    r"g_0(\theta(t)) - p^* \le m/t",
)
