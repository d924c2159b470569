"""Recording and replay, without a browser. The oracle is the generator itself, in pltool.run."""

import base64
import json
import pickle

import numpy as np
import pytest

import pltool
from pltool._experiment import load
from pltool._experiment.presets import presets, presets_of
from pltool._experiment.schema import dump
from pltool._live.own_algorithm import EXAMPLES, CodeError, printed, record, with_recording
from pltool._live.own_algorithm import recording as limits
from pltool._render.wire import encode
from pltool._serving.showing import Request, prepare

DESCENT = {"lab": "descent", "steps": 5}
GAME = {"lab": "game", "rounds": 5}
SEARCH = """
def search(x, oracle):
    while True:
        step, slope = 1.0, oracle.gradient(x)
        while oracle.value(oracle.project(x - step * slope)) > oracle.value(x) and step > 1e-9:
            step /= 2
        x[:] = oracle.project(x - step * slope)
        yield x
"""


def opening(lab):
    return presets_of(lab)[0].data()


def replayed(data, code):
    return with_recording(data, record(data, code))


def shown(experiment):
    found = prepare(Request(experiment), None, None, lambda share: None)
    return pltool.Result(experiment, found.outcome()).summary, found.scene


def directly(data):
    """The same by pltool.run, since a function made by exec cannot be pickled."""
    result = pltool.run(data)
    with np.errstate(all="ignore"):
        return result.summary, encode(result._scene)


def function_in(code, name):
    exec(code, names := {"np": np})
    return names[name]


def natively(lab):
    """The opening preset with the example, as a user of pltool.run would write it."""
    data = opening(lab)
    if lab == "descent":
        rivals = [{"kind": "gradient"}, {"kind": "nesterov"}]
        return data | {"method": function_in(EXAMPLES[lab], "momentum"), "rivals": rivals}
    if lab == "game":
        own = function_in(EXAMPLES[lab], "ascent")
        return data | {"lambda_player": own, "theta_player": {"kind": "warm_start"}}
    entrant = data["players"][0] | {"lambda_player": function_in(EXAMPLES[lab], "damped")}
    return data | {"players": [*data["players"], entrant]}


@pytest.mark.parametrize("lab", EXAMPLES)
def test_an_example_does_well_and_its_replay_is_the_run_itself(lab):
    experiment = replayed(opening(lab), EXAMPLES[lab])
    summary, scene = shown(experiment)
    assert (summary, scene) == directly(natively(lab))
    success = {"descent": "0.001: momentum", "game": "has converged", "race": "damped” wins"}
    assert success[lab] in summary["message"]
    again = replayed(opening(lab), EXAMPLES[lab])
    assert {experiment, again, pickle.loads(pickle.dumps(experiment))} == {experiment}
    assert replayed(opening(lab), EXAMPLES[lab].replace("= 0.", "= 0.0")) != experiment


def test_the_races_example_finds_the_multiplier_of_a_typed_problem():
    problem = {
        "kind": "typed",
        "minimize": "(x - 3)^2 + (y + 4)^2",
        "subject_to": ["x^2 + y^2 <= 4"],
    }
    data = dump(load({"lab": "race", "problem": problem, "players": opening("race")["players"]}))
    summary, _ = shown(replayed(data, EXAMPLES["race"]))
    assert summary["players"][-1]["multipliers"] == pytest.approx([5 / 2 - 1], abs=1e-4)


def test_both_players_are_replayed_with_their_calls_and_helpers_are_passed_over():
    code = f"""
def earlier(m):
    yield 1 / 0
{SEARCH}
def shrinking(m):
    multipliers = np.zeros(m)
    for step in schedule(0.3):
        multipliers = np.maximum(0, multipliers + step * (yield multipliers))

def schedule(step):
    while True:
        yield (step := 0.9 * step)
"""
    theta, lambda_ = function_in(code, "search"), function_in(code, "shrinking")
    native = directly(GAME | {"theta_player": theta, "lambda_player": lambda_})
    assert shown(replayed(GAME, code)) == native


@pytest.mark.parametrize(
    ("code", "named", "kinds"),
    [
        (SEARCH, {"lambda_player": {"kind": "hedge"}}, ("hedge", "your generator")),
        (SEARCH, {"lambda_player": {"kind": "extragradient"}}, ("swap_regret", "your generator")),
        (
            EXAMPLES["game"],
            {"theta_player": {"kind": "newton"}},
            ("your generator", "gradient_step"),
        ),
    ],
    ids=["kept", "looks ahead", "needs a barrier"],
)
def test_the_other_player_is_kept_if_it_suits(code, named, kinds):
    problem = {"kind": "typed", "minimize": "x^2 + y^2", "subject_to": ["x <= 5"]}
    game = replayed(GAME | {"problem": problem, **named}, code)
    assert (game.lambda_player.kind, game.theta_player.kind) == kinds


def test_the_last_built_in_makes_room_in_a_full_race():
    data = presets()["four-way-race"].data()
    before, after = load(data), replayed(data, SEARCH)
    assert (after.method.name, after.rivals) == ("search", (before.method, *before.rivals[:2]))
    data = presets()["four-families"].data() | {"rounds": 5}
    before, after = load(data), replayed(data, EXAMPLES["race"])
    assert after.players[:3] == before.players[:3]
    assert [each.lambda_player.name for each in after.players[3:]] == ["your damped"]


def test_divergence_is_a_result():
    code = "def wild(x, oracle):\n    while True:\n        yield (x := x * 1e200)"
    assert shown(replayed(DESCENT, code))[0]["status"] == "diverged"


@pytest.mark.parametrize(
    ("data", "code", "line", "said"),
    [
        (DESCENT, "a = 1\ndef f(x, oracle)\n yield x", 2, "SyntaxError: expected ':'"),
        (DESCENT, "\nimport nothing_such", 2, "ModuleNotFoundError"),
        (DESCENT, "def g():\n 1 / 0\ndef f(x, o):\n yield x\n g()", 2, r"zero \(in step 2\)$"),
        (DESCENT, "def f(x, o):\n yield x\n raise SystemExit", 3, "SystemExit"),
        (DESCENT, "def g():\n g()\ndef f(x, o):\n yield g()", 2, "RecursionError"),
        (DESCENT, "def f(x, o):\n yield o.gradient([1, 2, 3])", 2, r"takes shape \(2,\)"),
        (DESCENT, "def f(x, o):\n yield o.hessian(x)", 2, "no attribute 'hessian'"),
        (DESCENT, "def f(x, o):\n yield x\n yield x[:1]", 3, r"^f yielded shape \(1,\) in step 2"),
        (DESCENT, "def g():\n yield 'a'\ndef f(x, o):\n yield from g()", 2, "array of numbers.$"),
        (DESCENT, "def f(x, o):\n yield x", 2, "stopped without yielding in step 2"),
        (DESCENT, "\ndef f(x, o):\n return x", 2, r"no generator function of \(x, oracle\)\."),
        (DESCENT, f"def {'f' * 41}(x, o):\n yield x", 1, "at most 40 characters"),
        (GAME, "", None, r"of \(m\) or \(x, oracle\)"),
        (GAME, f"def f(m):\n yield -np.ones(m){SEARCH}", 2, "not negative.$"),
        (GAME, "def f(x, o):\n yield x\n yield x + 99", 3, "left the domain in round 2"),
        ({"lab": "race"}, "def f(m):\n yield 1", 2, r"Yield shape \(2,\)"),
        (
            DESCENT,
            "def f(x, o):\n while 1:\n  o.value(x)\n yield",
            3,
            "limit of 100 yields and calls",
        ),
    ],
)
def test_an_error_has_its_line(data, code, line, said, monkeypatch):
    monkeypatch.setattr(limits, "MAX_EVENTS", 100)
    with pytest.raises(CodeError, match=said) as error:
        replayed(data, code)
    assert error.value.line == pickle.loads(pickle.dumps(error.value)).line == line


def test_another_lab_is_refused():
    with pytest.raises(pltool.PltoolError, match="descent, the game and the race"):
        replayed({"lab": "sgd"}, SEARCH)


def test_what_is_printed_is_kept_and_bounded_even_after_an_error():
    assert printed(record(DESCENT, f"print('θ', 1)\nprint('\\ud800'){SEARCH}")) == "θ 1\n?\n"
    flood = printed(record(DESCENT, "for k in range(9999): print(k)\n1 / 0"))
    assert flood.startswith("0\n1\n")
    assert flood.endswith("not shown.")
    assert len(flood) == limits.MAX_PRINTED


def test_one_run_leaves_nothing_for_the_next():
    clean = record(GAME, EXAMPLES["game"])
    record(GAME, "import json\nleft = np.maximum = json.dumps = 0\nnp.seterr(all='raise')")
    assert record(GAME, EXAMPLES["game"]) == clean
    assert "NameError" in record(GAME, "left")


def test_a_recording_serves_other_views_but_no_other_settings():
    race = {"lab": "race", "rounds": 5}
    recording = record(race, EXAMPLES["race"])
    assert with_recording(dump(load(race)) | {"against": "calls"}, recording).against == "calls"
    with pytest.raises(CodeError, match="other settings"):
        with_recording(race | {"rounds": 4}, recording)


def forged(key="lambda_player", **changes):
    recording = json.loads(record(GAME, EXAMPLES["game"]))
    recording["tapes"] = {key: recording["tapes"]["lambda_player"] | changes}
    return json.dumps(recording)


@pytest.mark.parametrize(
    "changes",
    [
        {"name": "<img src=x onerror=alert(1)>"},
        {"name": "[a](b)"},
        {"name": "$x$"},
        {"name": "a" * 41},
        {"name": ["a"]},
        {"events": "yyyyg"},
        {"events": "yyyy"},
        {"events": "", "numbers": ""},
        {"numbers": "?"},
        {"numbers": None},
        {"key": "problem"},
        {"key": "theta_player", "events": "yyyyh"},
    ],
    ids=str,
)
def test_a_forged_tape_is_refused(changes):
    assert with_recording(GAME, forged()).lambda_player.name == "your ascent"
    with pytest.raises(CodeError, match="not a recording"):
        with_recording(GAME, forged(**changes))


@pytest.mark.parametrize(
    "text",
    [
        *("", "[]", "{}", None, '{"error": 1}', '{"printed": 1, "settings": 0, "tapes": {}}'),
        '{"error": {"message": "", "line": "<b>"}}',
        pytest.param("[" * 100_000, id="nested"),
    ],
)
def test_other_text_is_refused(text):
    with pytest.raises(CodeError, match="not a recording"):
        with_recording(GAME, text)
    assert printed(text) == ""


@pytest.mark.parametrize("limit", ["MAX_JSON_LENGTH", "MAX_EVENTS", "MAX_NUMBERS"])
def test_an_oversized_recording_is_refused(limit, monkeypatch):
    recording = forged()
    monkeypatch.setattr(limits, limit, 4)
    with pytest.raises(CodeError, match="not a recording"):
        with_recording(GAME, recording)


@pytest.mark.parametrize(("numbers", "said"), [([1, 1], "not a recording"), ([1, -1], "negative")])
def test_forged_numbers_meet_the_engines_own_checks(numbers, said):
    text = base64.b64encode(np.array(numbers, "<f8").tobytes()).decode()
    with pytest.raises(pltool.PltoolError, match=said):
        shown(with_recording(GAME, forged(events="y", numbers=text)))


def test_a_name_set_by_the_code_does_not_reach_the_picture():
    summary, scene = shown(replayed(DESCENT, f"{SEARCH}search.__name__ = '<b>bold</b>'"))
    assert summary["method"]["name"] == "search"
    assert b"bold<" not in scene
