"""Numbers, points, formulas and lists as they stand in a sentence."""

import re
from collections.abc import Sequence

import numpy as np

from pltool._engine.core.arrays import Array, Vector
from pltool._engine.core.parameters import MAX_DIMENSION

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def format_number(value: float, digits: int = 4) -> str:
    """A number for reading, with a real minus sign."""
    if value != value:
        return "undefined"
    whole = min(10**digits - 0.5, 1000) <= abs(value) < 1e9 and digits <= 4
    text = f"{value:,.0f}" if whole else f"{value + 0.0:.{digits}g}"
    mantissa, _, exponent = text.partition("e")
    if exponent:
        power = power_of_ten(int(exponent))
        text = mantissa[:-1] + power if mantissa in ("1", "-1") else f"{mantissa}×{power}"
    return text.replace("-", "−").replace("inf", "∞")


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_SUPERSCRIPTS)


def indexed(symbol: str, index: int) -> str:
    return symbol + str(index).translate(_SUBSCRIPTS)


def format_formula(formula: str) -> str:
    """Plain text, a little closer to print: 4*x1^2 - y <= 2 becomes 4x₁² − y ≤ 2."""
    formula = re.sub(r"\b([a-zA-Z])(\d+)\b", lambda name: indexed(name[1], int(name[2])), formula)
    formula = re.sub(r"\^2(?![\d.^])", "²", formula)
    formula = re.sub(r"(?<![\w.^/])([\d.]+)\*(?=[^\W\d_eE]|\()", r"\1", formula)
    for plain, sign in {"*": "·", "-": "−", "<=": "≤", ">=": "≥"}.items():
        formula = formula.replace(plain, sign)
    return formula


def latex_number(value: float, digits: int = 6) -> str:
    """Typeset, 1e-07 would read as e − 7."""
    mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa


def format_vector(point: Array | Vector, digits: int = 6) -> str:
    """Of a user's problem with very many variables, only the first coordinates."""
    shown = point if len(point) <= MAX_DIMENSION else point[:4]
    rest = "" if shown is point else f", … {len(point):,} in all"
    return "(" + ", ".join(format_number(each, digits) for each in shown) + f"{rest})"


def format_point(point: Array, digits: int = 4, origin: Array | float = 0.0) -> str:
    """A point for reading, without the rounding errors of coordinates that should be 0.

    `origin` is where the computation of the point began, whose size bounds those errors too.
    """
    rounding = max(1e-9 * np.abs(point).max(), 1e-13 * np.abs(origin).max())
    return format_vector(np.where(np.abs(point) < rounding, 0, point), digits)


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
