import copy
import pickle

import pytest

from pltool._engine.core.errors import PltoolError
from pltool._engine.formula import Program, degree, latex, parse_constraint, parse_expression


def refusal(parse, text):
    with pytest.raises(PltoolError) as caught:
        parse(text)
    message = str(caught.value)
    assert message.isprintable()
    assert len(message) < 400
    return message


@pytest.mark.parametrize(
    ("text", "place", "remedy"),
    [
        ("sinn(x)", 1, "Did you mean sin?"),
        ("1 + sine(x)", 5, "Did you mean sin?"),
        ("ex(x)", 1, "Did you mean exp?"),
        ("cot(x)", 1, "1/tan(x)"),
        ("x + w", 5, "x, y, z or x1 … x20"),
        ("x + θ", 5, "x, y, z or x1 … x20"),
        ("x0", 1, "x1 … x20"),
        ("x21", 1, "x1 … x20"),
        ("x + y2", 5, "y^2"),
        ("x2 + y", 6, "x2 and y cannot be mixed"),
        ("x +* y", 4, "missing before “*”"),
        ("x +", 4, "missing at the end"),
        ("2(x + 1", 2, "not closed"),
        ("(x + 1]", 1, "Add its “)”"),
        ("|x", 1, "not closed"),
        ("x + 1)", 6, "closes nothing"),
        ("0,5*x", 2, "Write 0.5"),
        ("sin(0,5)", 6, "Write 0.5"),
        ("max(x,0,5)", 8, "max(x, 0.5) or max(x, 0, 5)"),
        ("sin x^2", 6, "sin(x^2) or sin(x)^2"),
        ("sin x/2", 6, "sin(x/2) or sin(x)/2"),
        ("sin 2*x", 6, "sin(x*y) or sin(x)*y"),
        ("sin x (y+1)", 7, "ambiguous"),
        ("√2x", 3, "ambiguous"),
        ("sin⁻¹(x)", 4, "asin(x) or sin(x)^(-1)"),
        ("sin + 1", 1, "like sin(x)"),
        ("sin2(x)", 1, "sin(…)^2"),
        ("log3(x)", 1, "log(x)/log(3)"),
        ("log2x", 1, "log2(x) or log(2x)"),
        ("log2.5", 1, "ambiguous"),
        ("1/2x", 4, "(1/2)x or 1/(2x)"),
        ("x/2 y", 5, "ambiguous"),
        ("1/(x+1)(x-1)", 8, "ambiguous"),
        ("e^2x", 4, "e^(2x) or e^2 * x"),
        ("e^xy", 4, "ambiguous"),
        ("x^1/2", 4, "x^(1/2)"),
        ("x^-1/2", 5, "x^(1/2)"),
        ("x²^3", 3, "ambiguous"),
        ("e⁻ˣ²", 4, "ambiguous"),
        ("|2|x|-1|", 5, "abs("),
        ("|x - 2|y||", 11, "write abs(…)"),
        ("f(t) = t^2", 8, "t is not a known name"),
        ("2 3", 3, "operator is missing"),
        ("2½", 2, "operator is missing"),
        ("(x+1)2", 6, "operator is missing"),
        ("x\ny", 3, "one formula at a time"),
        ("1 + min (x-1)^2", 5, "two or more values"),
        ("1 + minimize x", 5, "very start"),
        ("(x(1)-3)^2 + (x(2)-1)^2", 2, "x1, x2"),
        ("x[0]^2 + x[1]^2", 1, "x1, x2"),
        ("2x{1} + 3", 2, "x1, x2"),
        ("y (2) + 1", 1, "write 2*y"),
        ("x^2 + y^2  (1)", 12, "is “(1)” the number of an equation?"),
        ("y = x^2", 3, "constraint"),
        (r"\frac{x}{2} + \int x", 15, r"\int is not read"),
        ("1e999", 1, "too large"),
        ("x.real", 2, "inside a number"),
        ("x.__class__", 2, "inside a number"),
        ("__import__('os')", 1, "index"),
        ("eval(x)", 1, "eval is not a known name"),
        ("x\x00", 2, "U+0000"),
        ("x\ud800", 2, "U+D800"),
        ("(" * 51 + "x" + ")" * 51, 51, "50 deep"),
        ("x^" * 900 + "x", 102, "50 deep"),
        ("√" * 1900 + "x", 51, "50 deep"),
        ("sin^(" * 300, 255, "50 deep"),
        ("f(" + "x" * 1900, 1, "not a known name"),
        ("q" * 2000, 1, "not a known name"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_expression_errors_give_the_place_and_a_remedy(text, place, remedy):
    message = refusal(parse_expression, text)
    assert message.startswith(f"at character {place} of “")
    assert remedy in message


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("x + y", "needs <=, >= or ="),
        ("x != 1", "not equal"),
        ("x ≠ 1", "not equal"),
        ("0 <= x, y <= 1", "0 <= x <= 1; 0 <= y <= 1 or 0 <= x; y <= 1"),
        ("x <= 1, 2", "a comma is astray"),
        ("x >= 0,5y <= 3", "Write 0.5"),
        ("x <= (0,5)", "Write 0.5"),
        ("x+y>=2 —(1)", "is “(1)” the number"),
        ("x+y>=2 – (1)", "is “(1)” the number"),
        ("x+y>=2 ― [2.1].", "is “[2.1]” the number"),
        ("x >= 2 – (1); y >= 0", "is “(1)” the number"),
        ("x >= 2 – (1), y >= 0", "is “(1)” the number"),
        ("x >= 2 (1), y >= 0", "is “(1)” the number"),
        ("s.t. (2) x + y >= 2", "is “(2)” the number"),
        (r"x + y \ge 2 \qquad (3)", "is “(3)” the number"),
        ("x <= 0,5", "Write 0.5"),
        ("0 <= x >= y", "one way"),
        ("x <= 1\n-y <= 1", "one line"),
        ("x <=", "missing at the end"),
        ("(x <= 1)", "outside any brackets"),
        ("(x <= 1", "not closed"),
        ("x1 <= y", "cannot be mixed"),
        (" ", "empty"),
        ("x+y>=2   (3)", "is “(3)” the number of an equation?"),
        ("x + y >= z (2.1)", "is “(2.1)” the number"),
        ("x + y >= 2 [3]", "is “[3]” the number"),
        ("x + y >= 2 ----(3)", "is “(3)” the number"),
        ("(2) x + y >= 2", "is “(2)” the number"),
        ("(2) -x + y >= 2", "is “(2)” the number"),
        ("2. x + y >= 2", "is “2.” the number"),
        ("(" * 10_000 + "x" + ")" * 10_000, "Shorten it to 2,000"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_constraint_errors(text, remedy):
    assert remedy in refusal(parse_constraint, text)


@pytest.mark.parametrize(
    ("text", "value", "slope", "expected_degree"),
    [
        ("+".join("x" * 1000), 1000, 1000, 1),
        ("x" * 2000, 1, 2000, 2000),
        ("x" + "/1" * 999, 1, 1, 1),
        ("-" * 1999 + "x", -1, -1, 1),
        ("max(" + "0, " * 600 + "x)", 1, 1, None),
        ("0+1*-abs(" * 50 + "x" + ")" * 50, -1, -1, None),
    ],
    ids=["sum", "product", "quotient", "signs", "arguments", "nesting"],
)
def test_formulas_at_the_limits_work_everywhere(text, value, slope, expected_degree):
    expression = parse_expression(text)
    assert len({expression, copy.deepcopy(expression), pickle.loads(pickle.dumps(expression))}) == 1
    assert latex(expression).count("x") >= text.count("x")
    assert degree(expression) == expected_degree
    program = pickle.loads(pickle.dumps(Program([expression], ["x"])))
    values, jacobian = program.values_and_jacobian([1.0])
    assert (values[0], jacobian[0, 0]) == (value, slope)
