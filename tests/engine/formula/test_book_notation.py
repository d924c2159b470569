"""Names, LaTeX, norms, sums and lists, against the same formulas written out in SymPy."""

import numpy as np
import pytest
import sympy

from pltool._engine.core.errors import PltoolError
from pltool._engine.formula import (
    Program,
    Scope,
    latex,
    parse_constraints,
    parse_expression,
    plain_text,
    read_heading,
)

USUAL = Scope()
FIRM = Scope(["K", "L", "k"], {"a": 0.3, "alpha": -2, "p_x": 4, "cost": 7})
GREEK = Scope(["θ", "w_1", "e"], {"μ": 3, "π": 5})
VECTOR = Scope(["x1", "x_2", "x₃"], {"c1": 1, "c2": -2, "c3": 0.5, "n": 3})
THREE = Scope(parameters={"n": 3, "a11": 1, "a12": 2, "a21": 3, "a22": 4})
POINT = [0.7, 1.9, 0.4]
SYMBOLS = sympy.symbols("u v w", real=True)

READINGS = [
    (FIRM, "K^a L^(1 - a)", "u**0.3 * v**0.7"),
    (FIRM, "KL - aK + 2k", "u*v - 0.3*u + 2*w"),
    (FIRM, r"\alpha^2 K + αL + alpha k", "4*u - 2*v - 2*w"),
    (FIRM, "p_xK + p_{x} L + cost k + cos k", "4*u + 4*v + 7*w + cos(w)"),
    (FIRM, r"U(K, L) = a\sin K + max(K, L)", "0.3*sin(u) + v"),
    (FIRM, "a/2 K^2", "0.15*u**2"),
    (GREEK, r"\theta^2 + μw₁ + \mu w_{1}^2 + w1 theta", "u**2 + 3*v + 3*v**2 + u*v"),
    (GREEK, r"e^2 + \pi θ", "w**2 + 5*u"),
    (USUAL, r"$\frac{1}{2}\left(x - 1\right)^2$", "(u - 1)**2/2"),
    (USUAL, r"\frac12x + \dfrac xy + \frac\pi2 z", "u/2 + u/v + pi*w/2"),
    (USUAL, r"\[ x_{1}^{2} \cdot x^2_2 \times 3 \]", "3 * u**2 * v**2"),
    (USUAL, r"\sqrt{x}y + \sqrt[4]{z} + \sqrt[3]{x - y}", "sqrt(u)*v + w**0.25 - cbrt(v - u)"),
    (
        USUAL,
        r"x\ln x + \log_2 y + \log2 + e^{-\frac{z}{2}}",
        "u*log(2*u)+log(v,2)+exp(-w/2)+(1-u)*log(2)",
    ),
    (USUAL, r"\max\left\{x, y\right\} + \lvert z - 1\rvert.", "v + 1 - w"),
    (USUAL, r"\operatorname{sigmoid}(x) + \mathrm{e}^y\,z", "1/(1 + exp(-u)) + exp(v)*w"),
    (USUAL, r"x^2\frac{1}{2} + y^\frac{1}{2}", "u**2/2 + sqrt(v)"),
    (USUAL, "norm(x - 1, y) + ‖(x, y) - (1,2)‖", "sqrt((u-1)**2+v**2) + sqrt((u-1)**2+(v-2)**2)"),
    (USUAL, "norm([x, -y], 1) + norm((x, -y), inf) + ||(x, z)||^2", "u + 2*v + u**2 + w**2"),
    (USUAL, "||x - y||", "v - u"),
    (VECTOR, r"\frac12 \|x - c\|_2^2", "((u-1)**2 + (v+2)**2 + (w-0.5)**2)/2"),
    (VECTOR, r"\lVert \mathbf{x} \rVert_1 + 2‖-x‖_∞ + ||2x||", "u+3*v+w + 2*sqrt(u**2+v**2+w**2)"),
    (VECTOR, r"\sum_i c_i x_i + 1", "u - 2*v + w/2 + 1"),
    (VECTOR, "Σᵢ xᵢ ln(xᵢ)", "u*log(u) + v*log(v) + w*log(w)"),
    (THREE, r"\sum_{i=1}^{n} (x_i - i)^2", "(u-1)**2 + (v-2)**2 + (w-3)**2"),
    (THREE, r"\sum\limits^{n-1}_{i=1} i(x_{i+1} - x_i^2)^2", "(v-u**2)**2 + 2*(w-v**2)**2"),
    (THREE, "sum_{i=1}^2 sum_{j=i}^2 a_{ij}x_ix_j", "u*u + 2*u*v + 4*v*v"),
    (USUAL, r"\prod_{k=1}^3 x_k", "u*v*w"),
    (VECTOR, r"\frac12 x^Tx - c^\top x + 2c'x", "(u**2 + v**2 + w**2)/2 + u - 2*v + w/2"),
    (VECTOR, r"(\mathbf{1}^{\mathsf T} x - 1)^2", "(u + v + w - 1)**2"),
    (Scope(["c", "k", "l"], {"β": 0.9, "T": 3}), "β^T c", "0.729*u"),
]


def evaluated(scope, text):
    expression = scope.bound(parse_expression(text, scope))
    program = Program([expression], scope.coordinates([expression], 3))
    values, jacobian = program.values_and_jacobian(POINT)
    return np.r_[values, jacobian[0]]


@pytest.mark.parametrize(("scope", "text", "meaning"), READINGS, ids=[r[1] for r in READINGS])
def test_value_and_gradient_are_sympys(scope, text, meaning):
    exact = sympy.sympify(meaning, dict(zip("uvw", SYMBOLS, strict=True)))
    at = dict(zip(SYMBOLS, POINT, strict=True))
    expected = [float(each.subs(at)) for each in (exact, *map(exact.diff, SYMBOLS))]
    assert evaluated(scope, text) == pytest.approx(expected, abs=1e-12)
    written = parse_expression(text, scope)
    for printed in (plain_text(written), latex(written)):
        assert evaluated(scope, printed) == pytest.approx(expected, abs=1e-12)


def test_a_squared_norm_has_no_root_in_it():
    assert plain_text(parse_expression("‖(x, y)‖²")) == "x^2 + y^2"


@pytest.mark.parametrize(
    ("scope", "text", "remedy"),
    [
        (FIRM, "l + K", "Did you mean L?"),
        (FIRM, "x + K", "The variables are K, L, k"),
        (FIRM, "asin(K)", "arcsin or a*sin"),
        (THREE, "x + Y", "Did you mean y?"),
        (Scope(["x", "y", "xy"]), "xy", "xy or x*y"),
        (GREEK, "2e-3", "ambiguous"),
        (USUAL, r"1/2\pi", "ambiguous"),
        (USUAL, r"2\frac{1}{2}", "2 + 1/2 or 2 * 1/2"),
        (USUAL, r"\frac{x}23", "braces"),
        (USUAL, "‖x‖^2", "If x is a number"),
        (USUAL, "norm(y, 1)", "ambiguous"),
        (USUAL, "‖x - (1, 2)‖", "single variable to a vector"),
        (USUAL, "‖(x, y) - (1, 2, 3)‖", "3 coordinates"),
        (VECTOR, "‖c x‖", "ambiguous"),
        (VECTOR, "‖x^2‖", "ambiguous"),
        (USUAL, "x^T x", "a product of two vectors"),
        (VECTOR, r"c^\top x^2", "a product of two vectors"),
        (USUAL, "x ∈ [0, 1]", "an interval in a constraint"),
        (VECTOR, "x + 1", "stands for x1 … x3"),
        (VECTOR, "sum_i x_i^2 + x_i", "outside its sum"),
        (VECTOR, "sum_i x_{i+1}", "x4 is not a known name"),
        (USUAL, "sum_i x_i", "how far i runs"),
        (USUAL, "sum(x)", "sum_{i=1}^3"),
        (USUAL, "sum_{i=3}^1 x_i", "cannot run"),
        (Scope(parameters={"n": 2.5}), "sum_{i=1}^n x_i", "must be whole"),
        (USUAL, "sum_{i=1}^{999999999} x", "fewer terms"),
        (USUAL, "".join(f"sum_{{{i}=1}}^{{99}} " for i in "ijklm") + "x", "fewer terms"),
        (USUAL, r"\sqrt[3]{" * 20 + "x" + "}" * 20, "fewer terms"),
        (USUAL, r"\frac" * 300 + " xy", "50 deep"),
    ],
    ids=lambda value: ascii(value)[:24] if isinstance(value, str) else "",
)
def test_refusals(scope, text, remedy):
    with pytest.raises(PltoolError) as caught:
        parse_expression(text, scope)
    assert remedy in str(caught.value)


@pytest.mark.parametrize(
    ("scope", "text", "constraints"),
    [
        (USUAL, "x, y >= 0", "x >= 0; y >= 0"),
        (USUAL, "0 <= x, y", "0 <= x; 0 <= y"),
        (USUAL, "x + y <= 4, x, y ≥ 0", "x + y <= 4; x >= 0; y >= 0"),
        (USUAL, "0 <= x <= 1, 0 <= y", "0 <= x and x <= 1; 0 <= y"),
        (USUAL, "x >= 2 - (1)", "x >= 2 - 1"),
        (USUAL, r"\text{s.t.}\quad & x \le 1, \\ & y \geq 2 \tag{3}", "x <= 1; y >= 2"),
        (USUAL, "x + y <= 4 and x >= 0", "x + y <= 4; x >= 0"),
        (USUAL, r"\text{and}\quad x_1, x_2 \ge 0", "x1 >= 0; x2 >= 0"),
        (USUAL, r"2x \in [-1,1]", "-1 <= 2*x and 2*x <= 1"),
        (USUAL, r"g(x, y) = x + y \le 1; h_1(x) \equiv x = 2", "x + y <= 1; x = 2"),
        (FIRM, "a(K) = L <= 1", "a*K = L and L <= 1"),
        (VECTOR, r"x \succeq c", "x1 >= c1; x2 >= c2; x3 >= c3"),
        (VECTOR, r"x \ge 0", "x1 >= 0; x2 >= 0; x3 >= 0"),
        (VECTOR, r"x_i \le c_i \quad \forall i", "x1 <= c1; x2 <= c2; x3 <= c3"),
        (THREE, r"x_i \ge i, \; i = 2, \ldots, n", "x2 >= 2; x3 >= 3"),
        (USUAL, "x1 + x2 = 1, x_i >= 0 for i = 1, 2", "x1 + x2 = 1; x1 >= 0; x2 >= 0"),
    ],
)
def test_a_line_may_hold_several_constraints(scope, text, constraints):
    chains = parse_constraints(text, scope)
    assert "; ".join(" and ".join(link.text for link in chain) for chain in chains) == constraints


@pytest.mark.parametrize(
    ("text", "sense", "formula", "constraints"),
    [
        (r"\min_{x} x^2", "minimize", "x^2", ""),
        (r"\max_{x \in \mathbb{R}^2}\; x_1 x_2", "maximize", "x_1 x_2", ""),
        (r"\underset{x, y}{\text{minimize}} \quad xy", "minimize", "xy", ""),
        (
            r"\min\frac{x}{2} \quad \text{s.t.} \quad x \ge 1",
            "minimize",
            r"\frac{x}{2}",
            r"x \ge 1",
        ),
        (r"\max \pi = 3x - x^2", "maximize", "3x - x^2", ""),
        ("xy, subject to x + y = 1", None, "xy", "x + y = 1"),
    ],
)
def test_what_stands_round_an_objective(text, sense, formula, constraints):
    assert read_heading(text)[:3] == (sense, formula, constraints)


def test_a_condition_under_min_is_not_dropped():
    with pytest.raises(PltoolError, match="as a constraint"):
        read_heading(r"\min_{x \ge 0} x^2")


def test_a_heading_leaves_the_first_bracket_its_size():
    heading = read_heading(r"\min_x \left(x - 1\right)^2 \text{ s.t. } \bigl(x\bigr) \le 0")
    assert heading.formula == r"\left(x - 1\right)^2"
    assert heading.constraints == r"\bigl(x\bigr) \le 0"
