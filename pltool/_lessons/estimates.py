"""A prediction whose answer is a number: reading a student's, and marking it."""

import math

import numpy as np

from pltool._engine.core.errors import PltoolError
from pltool._engine.formula import Program, parse_expression
from pltool._lessons.lesson import Estimate
from pltool._lessons.quantities import Quantities
from pltool._scene import format_number

_LONGEST = 60
_ROUNDING = 1e-9


def read_number(text: str) -> float:
    """Arithmetic such as 1/3 or sqrt(2) is a number too, and 25% is 0.25."""
    text = text.strip()
    if "," in text:
        raise PltoolError("Write the number with no comma, as in 0.5 or 1200.")
    try:
        program = Program([parse_expression(text[:_LONGEST].removesuffix("%"))], ("x",))
        with np.errstate(all="ignore"):
            value = float(program.values(np.array([np.nan]))[0])
    except PltoolError:
        value = math.nan
    if len(text) > _LONGEST or not math.isfinite(value):
        raise PltoolError("Type a number, such as 0.25, 1/4 or 2.5e-1.")
    return value / 100 if text.endswith("%") else value


def answer_of(estimate: Estimate, quantities: Quantities) -> float:
    try:
        answer = quantities.value(estimate.answer)
    except PltoolError as error:
        raise estimate.place.error(f"answer: {error}") from None
    if isinstance(answer, str) or not math.isfinite(answer):
        raise estimate.place.error(f"answer: {estimate.answer} is not a number in this run.")
    return answer


def accepts(estimate: Estimate, answer: float, guess: float) -> bool:
    allowed = estimate.tolerance * (abs(answer) / 100 if estimate.in_percent else 1)
    return abs(guess - answer) <= allowed + _ROUNDING * abs(answer)


def format_answer(estimate: Estimate, answer: float) -> str:
    """With enough digits that what is shown would be marked right."""
    digits = next(n for n in range(3, 18) if accepts(estimate, answer, float(f"{answer:.{n}g}")))
    return format_number(answer, digits)


def format_tolerance(estimate: Estimate) -> str:
    if estimate.tolerance == 0:
        return "Give the exact number."
    size = format_number(estimate.tolerance, 6) + ("%" if estimate.in_percent else "")
    return f"An answer within {size} counts."
