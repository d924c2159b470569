"""The claims of Theorem 2.3.1 in Du's thesis and of its lemmas, for any warm-started run."""

from dataclasses import replace

import numpy as np

from pltool._engine.core.arrays import Array, Integers, running_mean
from pltool._engine.core.constants import Constants
from pltool._engine.theory.budget import CallBound
from pltool._engine.theory.check import Check, Claim, Symbols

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
    r"\mathrm{gap}_t \le U_t = (1 - 1/\kappa)^{k_t}(U_{t-1} + 2C_t)",
)
CALLS = Claim(
    "calls",
    "Gradient calls stay under the closed form, plus one a round for rounding (Theorem 2.3.1).",
    r"\textstyle\sum k_t \le \kappa\,(\ln\tfrac{M}{\varepsilon}"
    r" + T\ln(1 + \tfrac{2C}{\varepsilon})) + T",
)

NOT_PL = "No PL constant above 0 is known here, so there is no budget and no certificate."

_CALLS_IF_KAPPA_VARIES = (
    r"\textstyle\sum k_t \le \kappa_1\ln\tfrac{M}{\varepsilon}"
    r" + \bar\kappa\,T\ln(1 + \tfrac{2C}{\varepsilon}) + T"
)
_CALLS_IF_DRIFT_VARIES = (
    r"\textstyle\sum k_t \le \kappa\,(\ln\tfrac{M}{\varepsilon}"
    r" + \sum\ln(1 + \tfrac{2C_t}{\varepsilon})) + T"
)


def check_accuracy(gaps: Array, epsilon: float, constants: Constants, rounding: float) -> Check:
    values: Symbols = {r"f_t(\theta_t) - f_t^*": gaps, r"\varepsilon": epsilon}
    return ACCURACY.compare(gaps, epsilon, values, assuming=constants, rounding=rounding)


def check_calls(calls: Integers, bound: CallBound, constants: Constants) -> Check:
    """Either κ varies from round to round, as in a game, or the drift does, or neither."""
    kappas, drifts, epsilon = bound.kappas, bound.drifts, bound.epsilon
    own: Symbols
    if np.ptp(drifts) > 0:
        latex, logarithms = _CALLS_IF_DRIFT_VARIES, np.cumsum(np.log1p(2 * drifts / epsilon))
        own = {r"\kappa": kappas, r"\sum\ln(1 + \tfrac{2C_t}{\varepsilon})": logarithms}
    elif np.ptp(kappas) > 0:
        latex = _CALLS_IF_KAPPA_VARIES
        own = {r"\kappa_1": kappas[0], r"\bar\kappa": running_mean(kappas), "C": drifts}
    else:
        latex, own = CALLS.latex, {r"\kappa": kappas, "C": drifts}
    values: Symbols = {
        r"\sum k_t": np.cumsum(calls),
        **own,
        "M": max(bound.first_gap, epsilon),
        r"\varepsilon": epsilon,
        "T": np.arange(1, len(calls) + 1),
    }
    claim = replace(CALLS, latex=latex)
    return claim.compare(np.cumsum(calls), np.cumsum(bound.steps + 1), values, assuming=constants)
