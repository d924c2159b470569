"""The pseudocode is true: its lines, worked out from the numbers beside them, give the run."""

import numpy as np
import pytest

import pltool
from pltool._engine.core.errors import FieldError
from pltool._render.wire import encode
from pltool._scene.variants import with_panels
from tests.games import HS22, player, typed
from tests.render.test_wire import decode

BOWL = {"kind": "typed", "formula": "(x - 2)^2 + 3(y + 1)^2 + x^4/9"}
BOX = {"kind": "box", "lower": [-1, -0.5], "upper": [1, 1]}


def shown(experiment):
    """Each line's code in the last round but one, and its numbers by name. Then the trace."""
    result = pltool.run(experiment)
    lines = {}
    for line in result._scene.algorithm.lines:
        wording = line.wordings[line.choice.rows[-2] if line.choice else 0]
        lines[wording.code] = {
            name: each.values.rows if each.values else float(value)
            for each in wording.readings
            for name, _, value in [each.template.partition(" = ")]
        }
    return lines, result.trace


def game(dual, theta, **keys):
    return shown(typed(*HS22, 3, dual=dual, theta=theta, rounds=12, start=[2.0, 2.5], **keys))


def descent(method, **keys):
    experiment = {"lab": "descent", "objective": BOWL, "method": method, "steps": 6}
    return shown(experiment | {"start": [-1.0, 1.0]} | keys)[0]


def lagged(rows):
    return np.r_[rows[:1], rows[:-1]]


def test_swap_regret_and_the_warm_start_can_be_worked_by_hand():
    dual = player("swap_regret", step=0.25)
    lines, trace = shown({"lab": "game", "lambda_player": dual, "rounds": 12, "epsilon": 1e-4})
    choosing, _, budget, steps, paying, updating = lines.values()
    matrix = np.full((3, 3), 1 / 3)
    for weights, payoff in zip(choosing["λ"], paying["Δ"], strict=True):
        assert np.allclose(matrix @ weights, weights)
        matrix *= np.exp(updating["η"] * np.outer(payoff, weights))
        matrix /= matrix.sum(axis=0)
    allowed = np.ceil(budget["κ"] * np.log(1 + 2 * budget["Cₜ"] / 1e-4))
    assert np.array_equal(allowed[1:], budget["τₜ"][1:])
    assert np.array_equal(steps["θ"], trace[["theta_1", "theta_2"]])
    assert np.array_equal(steps["{:gradient}"], trace["calls"])


@pytest.mark.parametrize("order", ["alternating", "simultaneous"])
@pytest.mark.parametrize(
    ("kind", "code", "push"),
    [
        ("ascent", "λ ← max(0, λ + ηg)", lambda g: g),
        ("optimistic", "λ ← max(0, λ + η(2g − g⁻))", lambda g: 2 * g - lagged(g)),
    ],
)
def test_the_lines_stand_in_the_order_of_play(order, kind, code, push):
    lines, _ = game(player(kind, step=0.2), player("gradient_step", step=0.05), order=order)
    point, (weights, g, step) = np.array([2.0, 2.5]), (None,) * 3
    for t in range(11):
        for text, numbers in lines.items():
            if text == "L ← g₀ + Σ λᵢgᵢ":
                weights = numbers["λ"][t]
            elif text == "θ ← Π(θ − η∇L(θ))":
                slope = 2 * (point - [2, 1]) + weights @ [[1, 1], [2 * point[0], -1]]
                point = step = np.clip(point - numbers["η"] * slope, -3, 3)
                assert np.allclose(numbers["θ"][t], point)
            elif text == "g ← (g₁(θ), g₂(θ))":
                g = numbers["g"]
                assert np.allclose(g[t], [point.sum() - 2, point[0] ** 2 - point[1]])
            else:
                assert (text, step is None) == (code, False)
                moved = np.maximum(0, weights + numbers["η"][t] * push(g)[t])
                assert np.allclose(numbers["λ"][t], moved)


def test_the_self_scaling_player_says_when_it_holds_its_multipliers():
    experiment = typed("100(y - x^2)^2 + (1 - x)^2", ["x^2 + y^2 <= 1"], rounds=30)
    loss, _, measuring, updating, _ = pltool.run(experiment)._scene.algorithm.lines
    weights, penalty = (each.values.rows for each in loss.wordings[0].readings)
    g = measuring.wordings[0].readings[0].values.rows
    rules = {"λ ← max(0, λ + c·g)": np.maximum(0, weights + penalty * g), "λ ← λ": weights}
    codes = [updating.wordings[choice].code for choice in updating.choice.rows[:-1]]
    assert set(codes) == set(rules)
    assert np.array_equal([rules[code][t] for t, code in enumerate(codes)], weights[1:])


@pytest.mark.parametrize(
    ("dual", "theta", "last"),
    [
        ("hedge", "best_response", "λᵢ ← λᵢ exp(ηΔᵢ), rescaled"),
        ("nupi", "sgd_step", "λ ← max(0, λ + η(1g + 2(ξ − ξ⁻)))"),
        ("extragradient", "gradient_step", "λ ← max(0, λ + ηg(θ′))"),
        ("augmented", "backtracking", "λ ← max(0, λ + c·g)"),
        ("penalty", "quasi_newton", "g ← (g₁(θ), g₂(θ))"),
        (player("barrier", growth=2), "newton", "t ← t × growth"),
    ],
)
def test_each_player_shows_its_own_rule(dual, theta, last):
    lines, _ = game(dual, theta)
    assert [*lines][-1] == last
    assert sum("θ ← " in code for code in lines) == 1


def test_a_users_generators_are_named_and_given_no_rule():
    def prices(m):
        while True:
            yield np.ones(m)

    def rest(x, oracle):
        while True:
            yield x

    lines, _ = shown(typed(*HS22, rounds=4) | {"lambda_player": prices, "theta_player": rest})
    assert [*lines][1::2] == ["θ ← your rest(L)", "λ ← your prices(g)"]
    assert [*descent(rest)] == ["θ ← the next point of rest"]


def test_the_trackers_first_round_and_a_round_with_no_budget_read_as_they_ran():
    def budget_codes(**keys):
        line = pltool.run({"lab": "tracking", "rounds": 3, **keys})._scene.algorithm.lines[1]
        return [line.wordings[each].code for each in (line.choice.rows if line.choice else [0])]

    assert budget_codes() == ["τₜ ← ⌈κ ln(gap₀/ε)⌉", *["τₜ ← ⌈κ ln(1 + 2Cₜ/ε)⌉"] * 2]
    assert budget_codes(objective={"kind": "double_well"}) == ["τₜ ← 10"]


def test_a_projected_step_can_be_worked_by_hand():
    lines = descent(player("gradient", step=0.1), domain=BOX)
    assert [*lines] == ["g ← ∇f(θ)", "θ′ ← θ − ηg", "θ ← Π(θ′)"]
    slope, step, back = lines.values()
    x, y = slope["θ"].T
    assert np.allclose(slope["g"], np.c_[2 * (x - 2) + 4 * x**3 / 9, 6 * (y + 1)])
    assert np.allclose(step["θ′"], slope["θ"] - step["η"] * slope["g"])
    assert np.allclose(back["θ"], np.clip(step["θ′"], BOX["lower"], BOX["upper"]))


def test_nesterovs_momentum_is_the_one_that_it_used():
    ahead, slope, step = descent(player("nesterov", step=0.1, momentum="rising")).values()
    points = np.r_[[[-1.0, 1.0]], step["θ"][:5]]
    assert np.allclose(ahead["p"][:6], points + ahead["m"][:6, None] * (points - lagged(points)))
    assert np.allclose(step["θ"], ahead["p"] - step["η"] * slope["g"])


def test_newton_and_the_soft_threshold_can_be_worked_by_hand():
    slope, direction, search, step = descent(player("newton")).values()
    assert np.allclose(step["θ"], slope["θ"] + search["t"][:, None] * direction["d"])
    lines = descent(player("gradient", step=0.1), l1=5.0)
    before = lines["θ′ ← θ − ηg"]["θ′"]
    after = np.sign(before) * np.maximum(np.abs(before) - 0.5, 0)
    assert np.allclose(lines["θ ← soft(θ′, ηc)"]["θ"], after)


def test_a_choice_of_panels_sends_the_algorithm_only_if_it_is_named():
    scene = pltool.run({"lab": "tracking", "rounds": 3})._scene
    assert decode(encode(with_panels(scene, ["theta", "gap"])))["algorithm"] is None
    alone = decode(encode(with_panels(scene, ["algorithm"])))
    assert (alone["layout"], len(alone["algorithm"]["lines"])) == (["theta algorithm"], 3)
    with pytest.raises(FieldError, match="algorithm is not a panel"):
        with_panels(pltool.run({"lab": "projection"})._scene, ["algorithm"])
