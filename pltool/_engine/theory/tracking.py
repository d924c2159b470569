"""The claims of Theorem 2.3.1 in Du's thesis and of its lemmas, for any warm-started run."""

import numpy as np

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.core.constants import Constants
from pltool._engine.theory.check import Check, Claim

DRIFT = Claim(
    "drift",
    "The function changes by at most Cₜ from one round to the next.",
    r"\sup_\Theta |f_t - f_{t-1}| \le C_t",
)
WARM_START = Claim(
    "warm start",
    "Each round starts within 2Cₜ + ε of its minimum (Lemma 2.3.5).",
    r"f_t(\theta_{t-1}) - f_t^* \le 2C_t + \varepsilon",
)
ACCURACY = Claim(
    "accuracy",
    "Each round ends within ε of its minimum, and so does their mean (Theorem 2.3.4).",
    r"f_t(\theta_t) - f_t^* \le \varepsilon",
)
ENVELOPE = Claim(
    "envelope",
    "The gap stays under its envelope, however many steps a round takes.",
    r"U_t = (1 - 1/\kappa)^{k_t}(U_{t-1} + 2C_t)",
)
CALLS = Claim(
    "calls",
    "Gradient calls stay under the closed form, plus one a round for rounding (Theorem 2.3.1).",
    r"\textstyle\sum k_t \le \kappa\,(\ln\tfrac{M}{\varepsilon}"
    r" + T\ln(1 + \tfrac{2C}{\varepsilon})) + T",
)

NOT_PL = "The function is not PL here (μ = 0), so there is no budget and no certificate."


def check_calls(calls: Integers, closed_form: Array, constants: Constants) -> Check:
    return CALLS.compare(np.cumsum(calls), np.cumsum(closed_form + 1), assuming=constants)
