import re
import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from html import unescape

import numpy as np
import pytest

import pltool
from tests.games import HS22, player, typed
from tests.support import verdicts

STEP = player("gradient_step", step=0.1)
CLIMB = player("ascent", step=0.2)


def ascent(m, step=0.2):
    multipliers = np.zeros(m)
    while True:
        violations = yield multipliers
        violations *= step  # in place, which must not reach the record
        np.maximum(0, multipliers + violations, out=multipliers)


def descend(x, oracle, steps=1):
    while True:
        for _ in range(steps):
            x -= 0.1 * oracle.gradient(x)
            x[:] = oracle.project(x)
        yield x


def game(theta=STEP, dual=CLIMB, **keys):
    return pltool.run(typed(*HS22, 3, theta=theta, dual=dual, rounds=40, **keys))


@pytest.mark.parametrize("order", ["alternating", "simultaneous"])
@pytest.mark.parametrize("own", [{"dual": ascent}, {"theta": descend}], ids=["lambda", "theta"])
def test_a_generator_plays_the_same_game_as_the_rule_that_it_copies(own, order):
    assert game(**own, order=order).trace.equals(game(order=order).trace)


def test_only_the_checks_that_hold_for_any_algorithm_apply():
    def erratic(m):
        draws = np.random.default_rng(0)
        while True:
            yield draws.exponential(3, m)

    applied = {n: v for n, v in verdicts(game(descend, erratic)).items() if v != "not applicable"}
    names = "feasibility", "optimality", "near-optimality", "near-feasibility"
    assert applied == dict.fromkeys(names, "holds")
    assert verdicts(game())["Nash gap"] == "holds"


def test_every_gradient_is_counted():
    assert set(game(partial(descend, steps=3)).trace.calls) == {3}


def test_a_generator_is_begun_once_and_asked_for_no_round_past_the_last():
    begun = []

    def exact(m):
        begun.append(m)
        for _ in range(40):
            yield [1] * m

    assert game(player("gradient_step", step=5), exact).summary["status"] == "diverged"
    assert begun == [2]


def third(act):
    """A player of either side, on two variables and two constraints, that errs in round 3."""

    def erring(*_):
        yield [1, 1]
        yield [1, 1]
        if act:
            yield act()

    return erring


@pytest.mark.parametrize(
    ("side", "act", "words"),
    [
        ("dual", lambda: {}["x"], "lambda_player: erring raised KeyError in round 3"),
        ("theta", lambda: 1 / 0, "theta_player: erring raised ZeroDivisionError in round 3"),
        ("dual", lambda: [1, 2, 3], r"yielded shape \(3,\) in round 3. Yield shape \(2,\)"),
        ("dual", lambda: None, "yielded None in round 3"),
        ("dual", lambda: [1, [2]], r"yielded \[1, \[2\]\] in round 3"),
        ("dual", lambda: [1, -2], "yielded -2 for constraint 2 in round 3"),
        ("dual", lambda: [np.nan, 1], "yielded nan for constraint 1 in round 3"),
        ("dual", None, "stopped without yielding in round 3"),
        ("theta", lambda: [9, 0], "left the domain in round 3"),
        ("theta", lambda: [np.nan, 0], "not finite in round 3"),
    ],
)
def test_a_failure_names_its_round_and_has_only_the_users_frames(side, act, words):
    with pytest.raises(pltool.PltoolError, match=words) as caught:
        game(**{side: third(act)})
    assert set(re.findall(r'File "(.*?)"', str(caught.value))) == {__file__}


@pytest.mark.parametrize(
    ("dual", "words"),
    [
        (lambda m: np.zeros(m), "is not a generator"),
        (ascent(2), "give the function ascent itself"),
        (descend, r"called as descend\(m\), which fails: missing"),
        (object(), "nor a generator function"),
    ],
)
def test_what_is_not_a_generator_function_is_refused(dual, words):
    with pytest.raises(pltool.PltoolError, match=f"lambda_player: .*{words}"):
        game(dual=dual)


def test_a_theta_player_that_meets_an_undefined_gradient_is_a_result():
    found = pltool.run(typed("sqrt(x)", theta=descend, start=[0.01])).summary
    assert found["status"] == "undefined"


def test_a_race_names_its_entrants_and_blames_the_one_that_fails():
    def race(*rules):
        players = [{"lambda_player": rule} for rule in rules]
        return pltool.run({"lab": "race", "rounds": 10, "players": players})

    found = race(partial(ascent, step=1), partial(ascent, step=2), CLIMB).summary["players"]
    names = ["your ascent, η = 1", "your ascent, η = 2", "ascent"]
    assert [each["name"] for each in found] == names
    with pytest.raises(pltool.PltoolError, match=r"players\.1\.lambda_player: erring") as caught:
        race(CLIMB, third(lambda: 1 / 0))
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_the_exported_experiment_names_the_generator_and_cannot_be_run_without_it():
    toml = unescape(re.findall(r"<pre>(.*?)</pre>", game(dual=ascent).to_html(), re.S)[-1])
    with pytest.raises(pltool.PltoolError, match="lambda_player: 'ascent' was a Python object"):
        pltool.run(tomllib.loads(toml))


@pytest.mark.parametrize("name", ["os.getcwd", "os:getcwd", "lambda m: 0"])
def test_a_link_cannot_name_code(name):
    with pytest.raises(pltool.PltoolError, match="is not a table"):
        pltool.run(f"/game?lambda_player={name}&version=1")


def test_a_sweep_has_no_link_for_a_generator():
    with ThreadPoolExecutor(1) as executor:
        vary = {"lambda_player": [ascent, CLIMB]}
        table = pltool.sweep(
            {"lab": "game", "rounds": 9, "theta_player": STEP}, vary, executor=executor
        )
    assert table["lambda_player"][0] == "ascent"
    assert table["link"].isna().tolist() == [True, False]
    assert table["last.theta_1"].nunique() == 1
