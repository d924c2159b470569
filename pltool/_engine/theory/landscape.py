"""What β and μ assert of a function, everywhere on its domain."""

from pltool._engine.theory.check import Claim

UPPER_BOUND = Claim(
    "smoothness",
    "The function stays under the parabola of curvature β that touches it at any point.",
    r"f(\theta + d) \le f(\theta) + \langle\nabla f, d\rangle + \tfrac\beta2\|d\|^2",
)
PL_INEQUALITY = Claim(
    "PL inequality",
    "The function is steep wherever it is high. D is ‖∇f‖² where no constraint is active.",
    r"\mu\cdot\mathrm{gap} \le D/2",
)
CERTIFICATE = Claim(
    "certificate",
    "The last gradient bounds the gap after a step, with no knowledge of the minimum.",
    r"\mathrm{gap}^+ \le \tfrac D2(1/\mu - 1/\beta)",
)
