"""Small pieces of plain text. The player typesets Unicode subscripts, and reads no markup."""

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def indexed(symbol: str, index: int) -> str:
    return symbol + str(index).translate(_SUBSCRIPTS)


def coordinate_name(index: int, dimension: int) -> str:
    return "xyz"[index] if dimension <= 3 else indexed("x", index + 1)


def format_number(value: float, digits: int = 4) -> str:
    """A number for reading, with a real minus sign."""
    if value != value:
        return "undefined"
    whole = min(10**digits - 0.5, 1000) <= abs(value) < 1e9 and digits <= 4
    text = f"{value:,.0f}" if whole else f"{value + 0.0:.{digits}g}"
    mantissa, _, exponent = text.partition("e")
    if exponent:
        power = "10" + str(int(exponent)).translate(_SUPERSCRIPTS)
        text = mantissa[:-1] + power if mantissa in ("1", "-1") else f"{mantissa}×{power}"
    return text.replace("-", "−").replace("inf", "∞")
