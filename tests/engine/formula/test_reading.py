"""What people type, against what they mean in Python's own arithmetic."""

from math import asin, cos, e, exp, log, log2, log10, pi, sin, sqrt

import pytest

from pltool._engine.formula import (
    Program,
    latex,
    parse_constraint,
    parse_expression,
    plain_text,
    read_heading,
    variable_names,
)

x, y, z = 0.7, 1.9, -0.4


def value(expression):
    return Program([expression], variable_names([expression], 3)).values([x, y, z])[0]


READINGS = {
    "x^2+1": x**2 + 1,
    "-x^2": -(x**2),
    "2^-x": 2**-x,
    "x**2": x**2,
    "2^3^2": 512,
    "x-y-z": x - y - z,
    "x/y/z": x / y / z,
    "x/y*z": x / y * z,
    "x*-y - -z": -x * y + z,
    "2x": 2 * x,
    "3 sin(x)": 3 * sin(x),
    "(x+1)(y-1)": (x + 1) * (y - 1),
    "x(y+1)": x * (y + 1),
    "(2)x + 2(3) + y(0.5)": 2 * x + 6 + y / 2,
    "(0.5) x * (3)": 1.5 * x,
    "(2) + sin (1)": 2 + sin(1),
    "(x^1)/2 - -(x y)^2 / -z": x / 2 + (x * y) ** 2 / -z,
    "x²": x**2,
    "x⁻¹ + y¹⁰": 1 / x + y**10,
    "x²y³": x**2 * y**3,
    "x^2y": x**2 * y,
    "xy^2": x * y**2,
    "−x·y×z÷2": -x * y * z / 2,
    "x\u00a0–\u2009y\u200b": x - y,
    "𝑥² ＋ 𝜋𝑦": x**2 + pi * y,
    "x +\n y": x + y,
    "2πx + PI": 2 * pi * x + pi,
    "ln(x) + log(y)": log(x * y),
    "Sin(X)": sin(x),
    "arcsin(x)": asin(x),
    "1e-3x": x / 1000,
    "2E−3 + .5 + 1.": 1.502,
    "2e - 3": 2 * e - 3,
    "2e^x": 2 * exp(x),
    "xe^-x": x * exp(-x),
    "e^-x^2": exp(-(x**2)),
    "e⁻²ˣ": exp(-2 * x),
    "e^x y + e^xsin(y)": exp(x) * (y + sin(y)),
    "e^{2x}y": exp(2 * x) * y,
    "2[x + {y - 1}]": 2 * (x + y - 1),
    "x1x2 + x_3": x * y + z,
    "X1 x₂² - x_{3}": x * y**2 - z,
    "x2": y,
    "1/2 x^2": x**2 / 2,
    "½x² + ⅔y": x**2 / 2 + 2 * y / 3,
    "-1/2(x + y)": -(x + y) / 2,
    "1/(2pi) x": x / (2 * pi),
    "x^2/2": x**2 / 2,
    "sin(x)^2": sin(x) ** 2,
    "sin^2(x)": sin(x) ** 2,
    "sin²x": sin(x) ** 2,
    "sin 2x + 1": sin(2 * x) + 1,
    "sinxcosy": sin(x) * cos(y),
    "sin x * cos y": sin(x) * cos(y),
    "x ln x": x * log(x),
    "ln|z|": log(-z),
    "log2(x) + log_10(y) + log₂x": 2 * log2(x) + log10(y),
    "√x + √(y+1)": sqrt(x) + sqrt(y + 1),
    "√2/2 x": sqrt(2) / 2 * x,
    "||z| - 1|": 0.6,
    "2|x||z|": -2 * x * z,
    "|(2|z|) - 1|": 0.2,
    "max(0,5*x)": 5 * x,
    "min(x, y, z)": z,
    "f(x, y) = x + y": x + y,
    "g_0(x₁, …, x₃) := x1": x,
    "F = x": x,
}


@pytest.mark.parametrize(("text", "meaning"), READINGS.items())
def test_read_as_meant(text, meaning):
    assert value(parse_expression(text)) == pytest.approx(meaning, rel=1e-13)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x ≤ y", [(x - y, False, r"x \le y")]),
        ("x < 0", [(x, False, r"x \le 0")]),
        ("x ≥ y", [(y - x, False, r"x \ge y")]),
        ("x > 0", [(-x, False, r"x \ge 0")]),
        ("x + y = 1", [(x + y - 1, True, "x + y = 1")]),
        ("0 == x", [(-x, True, "0 = x")]),
        ("-1 <= x <= 1", [(-1 - x, False, r"-1 \le x"), (x - 1, False, r"x \le 1")]),
        ("|z| ⩾ y = x", [(y + z, False, r"\left|z\right| \ge y"), (y - x, True, "y = x")]),
    ],
)
def test_constraints(text, expected):
    relations = parse_constraint(text)
    assert [(value(each.expression), each.equality, each.latex) for each in relations] == expected


@pytest.mark.parametrize(
    ("text", "typeset"),
    [
        ("((x))^2+1", "x^{2} + 1"),
        ("-x^2", "-x^{2}"),
        ("(-x)^2", "(-x)^{2}"),
        ("2^-x", "2^{-x}"),
        ("(x^y)^z", "(x^{y})^{z}"),
        ("x^y^z", "x^{y^{z}}"),
        ("x-(y-z)", "x - (y - z)"),
        ("x+(-y+z)", "x + (-y + z)"),
        ("-(x+y)", "-(x + y)"),
        ("x*-y", "x (-y)"),
        ("(x+1)(y-1)", "(x + 1) (y - 1)"),
        ("2*3x", r"2 \cdot 3 x"),
        ("2*(1/3)", r"2 \cdot \frac{1}{3}"),
        ("-1/2 x²", r"-\frac{1}{2} x^{2}"),
        ("(x/y)^2", r"(\frac{x}{y})^{2}"),
        ("x/2/3/4", r"\frac{\frac{x}{2}}{3} \cdot \frac{1}{4}"),
        ("πx12", r"\pi x_{12}"),
        ("1e-3x", "0.001 x"),
        ("2.5e-7^x", r"(2.5 \cdot 10^{-7})^{x}"),
        ("3 Sin(X)", r"3 \sin(x)"),
        ("sin²x", r"(\sin(x))^{2}"),
        ("log(√x) + asin(y)", r"\ln(\sqrt{x}) + \arcsin(y)"),
        ("|x|y|z|", r"|x| y \cdot |z|"),
        ("max(x, y, 0)", r"\max(x, y, 0)"),
        ("max(max(x, y) + 1, 0)", r"\max(\max(x, y) + 1, 0)"),
        ("softplus(x)", r"\operatorname{softplus}(x)"),
    ],
)
def test_typeset(text, typeset):
    assert latex(parse_expression(text)).replace(r"\left", "").replace(r"\right", "") == typeset


@pytest.mark.parametrize("text", READINGS)
def test_the_plain_text_reads_back_as_the_same_formula(text):
    assert value(parse_expression(plain_text(parse_expression(text)))) == pytest.approx(
        READINGS[text]
    )


@pytest.mark.parametrize(
    ("text", "sense", "rest"),
    [
        ("max xy", "maximize", "xy"),
        ("Maximise: x + y", "maximize", "x + y"),
        ("max z = 3x + 5y", "maximize", "3x + 5y"),
        ("max(x y)", "maximize", "(x y)"),
        ("max (x + 1)(y + 2)", "maximize", "(x + 1)(y + 2)"),
        ("min max(x, y)", "minimize", "max(x, y)"),
        ("max(x, y)", None, "max(x, y)"),
        ("max (x, (y)) + 1", None, "max (x, (y)) + 1"),
        ("max(x) + y", None, "max(x) + y"),
    ],
)
def test_a_sense_before_an_objective_is_told_from_the_functions_min_and_max(text, sense, rest):
    assert read_heading(text)[:2] == (sense, rest)
