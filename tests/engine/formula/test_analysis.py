import pytest

from pltool._engine.core.errors import PltoolError
from pltool._engine.formula import degree, is_smooth, parse_expression, postfix, variable_names


def names(texts, dimension):
    return variable_names(map(parse_expression, texts), dimension)


@pytest.mark.parametrize(
    ("texts", "dimension", "expected"),
    [
        (["pi"], None, ("x",)),
        ([], 2, ("x", "y")),
        (["1"], 4, ("x1", "x2", "x3", "x4")),
        (["x", "z"], None, ("x", "y", "z")),
        (["x"], 2, ("x", "y")),
        (["x1"], 2, ("x1", "x2")),
        (["x10", "x9"], None, tuple(f"x{index}" for index in range(1, 11))),
    ],
)
def test_variable_names(texts, dimension, expected):
    assert names(texts, dimension) == expected


@pytest.mark.parametrize(
    ("texts", "dimension", "message"),
    [
        (["x2", "y"], None, "x2 and y cannot be mixed"),
        (["z"], 2, "z is variable 3, but the dimension is 2"),
        (["x"], 4, "Use x1 … x4"),
        (["x1"], 21, "1 to 20"),
        (["x"], 0, "1 to 20"),
    ],
)
def test_variable_errors(texts, dimension, message):
    with pytest.raises(PltoolError, match=message):
        names(texts, dimension)


@pytest.mark.parametrize(
    ("text", "expected_degree", "smooth"),
    [
        ("sin(1) + |-2|", 0, True),
        ("-x/2 + max(1, pi) y", 1, True),
        ("x^2 - x^2", 2, True),
        ("(xy + 1)^(4/2) z", 5, True),
        ("x^0", 0, True),
        *[(text, None, True) for text in ("1/x", "x^-1", "x^0.5", "2^x", "sin(x)", "x^9^9^9")],
        *[(text, None, False) for text in ("1 + |x|", "min(x, 0)", "max(0, x)^2")],
        *[(text, None, False) for text in ("sign(x)", "exp(step(x))")],
    ],
)
def test_degree_and_smoothness(text, expected_degree, smooth):
    expression = parse_expression(text)
    assert (degree(expression), is_smooth(expression)) == (expected_degree, smooth)


def test_postfix_counts_coordinates_from_zero():
    program = postfix(parse_expression("ln(x1) - 2x2"), ("x1", "x2"))
    assert program == ["x0", "log", 2.0, "x1", "mul", "sub"]


def test_postfix_refuses_a_variable_with_no_coordinate():
    with pytest.raises(PltoolError, match="x1 is not one of the variables x, y"):
        postfix(parse_expression("x1"), ("x", "y"))
