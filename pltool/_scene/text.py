"""Small pieces of plain text. The player typesets Unicode subscripts, and reads no markup."""

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def indexed(symbol: str, index: int) -> str:
    return symbol + str(index).translate(_SUBSCRIPTS)


def coordinate_name(index: int, dimension: int) -> str:
    return "xyz"[index] if dimension <= 3 else indexed("x", index + 1)


def figure(value: float, digits: int = 4) -> str:
    """A number for reading, with a real minus sign."""
    if value != value:
        return "undefined"
    whole = 1000 <= abs(value) < 1e9 and digits <= 4
    return (f"{value:,.0f}" if whole else f"{value + 0.0:.{digits}g}").replace("-", "−")
