from functools import partial

import numpy as np
import pytest

import pltool
from pltool._engine.core import oracle as oracles
from pltool._experiment import load
from pltool._labs import outcome_of
from tests.catalogue import WHOLE_SPACE, reason, typed
from tests.support import block, verdicts

BALL = {"kind": "ball", "center": [2, 1.5], "radius": 1}
HESSIAN = np.array([0.5, 4.0])


def run(method, **keys):
    result = pltool.run({"lab": "descent", "method": method, "steps": 30, **keys})
    assert result.to_html()
    return result


def plain(x, oracle, size=0.25):
    while True:
        x = oracle.project(x - size * oracle.gradient(x))
        yield x


def in_place(x, oracle):
    while True:
        slope = oracle.gradient(x)
        slope *= 0.25
        x -= slope
        x[:] = oracle.project(x)
        yield x


def heavy_ball(x, oracle):
    previous = x
    while True:
        x, previous = oracle.project(x - 0.1 * oracle.gradient(x) + 0.5 * (x - previous)), x
        yield x


def unprojected(x, oracle):
    while True:
        x = x - 0.25 * oracle.gradient(x)
        yield x


@pytest.mark.parametrize("domain", [WHOLE_SPACE, BALL])
@pytest.mark.parametrize("method", [plain, in_place])
def test_gradient_descent_written_by_hand_has_the_built_in_trace(method, domain):
    own, built_in = (run(each, domain=domain).trace for each in (method, {"kind": "gradient"}))
    shared = built_in.columns.drop("other_method_gap")
    assert own[shared].equals(built_in[shared])
    assert own.other_method_gap.equals(built_in.gap)
    assert own.other_method_2_gap.equals(built_in.other_method_gap)


def test_heavy_ball_follows_its_recurrence_beside_both_rivals():
    result, points = run(heavy_ball, start=[2, 1]), [np.array([2.0, 1.0])] * 2
    for _ in range(30):
        points.append((1.5 - 0.1 * HESSIAN) * points[-1] - 0.5 * points[-2])
    assert block(result.trace, "theta") == pytest.approx(np.array(points[1:]))
    assert [each["name"] for each in result.summary["rivals"]] == ["gradient descent", "Nesterov"]
    assert result.summary["step"] is None


def test_calls_are_counted_in_the_step_that_made_them():
    def costly(x, oracle):
        for count in range(100):
            for _ in range(count):
                oracle.gradient(x)
            assert oracle.value(x) == pytest.approx(HESSIAN @ x**2 / 2)
            yield x

    result = run(costly, steps=4)
    assert result.trace.calls.tolist() == [0, 0, 1, 2, 3]
    assert result.trace.value_calls.tolist() == [0, 1, 1, 1, 1]
    assert result.summary["calls"] == {"observed": 6, "value": 4}
    experiment = load({"lab": "descent", "method": costly, "steps": 4})
    (by_calls,) = outcome_of(experiment).scene(experiment).panels["calls"]
    assert by_calls.marks[-1].x.tolist() == [0, 1, 3, 6, 10]
    assert result.summary["rivals"][0]["calls"] == {"observed": 4, "value": 0}


def test_it_is_judged_only_by_what_holds_for_any_algorithm():
    slow = partial(plain, size=1e-6)
    found = verdicts(run(slow, domain=BALL))
    assert found == dict.fromkeys(["in the domain", "smoothness", "PL inequality"], "holds")
    assert verdicts(run(plain, given={"mu": 2}))["PL inequality"] == "violated"
    assert verdicts(run(plain, given={"beta": 1}))["smoothness"] == "violated"


def test_a_point_outside_the_domain_has_no_gap():
    result = run(unprojected, domain=BALL, start=[2.5, 2])
    assert verdicts(result)["in the domain"] == "violated"
    assert "Step 1 " in reason(result, "in the domain")
    assert "oracle.project" in result.summary["warnings"][0]
    assert "no gap" in result.summary["message"]
    assert result.trace.gap[1:].isna().all()


@pytest.mark.parametrize("steps", [20, 100, 3000])
@pytest.mark.parametrize("size", [1, -0.25])
def test_growth_is_divergence_and_no_built_ins_step_is_blamed(size, steps):
    summary = run(partial(plain, size=size), steps=steps).summary
    assert summary["status"] == "diverged"
    assert summary["message"].startswith("Under plain the value grew")


def test_wandering_from_the_minimizer_is_not_divergence():
    def wander(x, oracle):
        for move in np.random.default_rng(0).normal(size=(30, 2)):
            x += move
            yield x

    assert run(wander, start=[0, 0]).summary["status"] == "completed"


def test_it_is_not_resumed_at_a_point_where_the_function_is_undefined():
    def careful(x, oracle):
        while True:
            assert x[0] > 0
            x = x - oracle.gradient(x)
            yield x

    summary = run(careful, objective=typed("log(x)"), start=[0.5]).summary
    assert summary["status"] == "undefined"
    assert "(−1.5)" in summary["message"]


def test_its_own_nan_is_not_blamed_on_the_function():
    def normalized(x, oracle):
        while True:
            slope = oracle.gradient(x)
            x = x - slope / np.linalg.norm(slope)
            yield x

    summary = run(normalized, start=[2, 0]).summary
    assert summary["status"] == "undefined"
    assert summary["message"].startswith("In step 3 normalized gave a coordinate that is not a")


def raises(x, oracle):
    yield x
    yield x
    yield {}["missing"]


def too_wide(x, oracle):
    yield x
    yield np.r_[x, 0]


def asks_badly(x, oracle):
    yield oracle.gradient(x[:1])


def stops(x, oracle):
    yield from [x] * 4


def returns(x, oracle):
    return x


def never_yields(x, oracle):
    while oracle.value(x) > 0:
        pass
    yield x


@pytest.mark.parametrize(
    ("method", "words"),
    [
        (raises, ["KeyError in step 3", 'yield {}["missing"]']),
        (too_wide, ["shape (3,) in step 2", "yield np.r_[x, 0]"]),
        (asks_badly, ["in step 1", "oracle.gradient takes shape (2,), not (1,)", "x[:1]"]),
        (stops, ["stopped", "in step 5", "in stops"]),
        (returns, ["not a generator", "step 1"]),
        (lambda x: x, ["(x, oracle)"]),
        (never_yields, ["limit of 2,000 calls"]),
    ],
)
def test_a_faulty_generator_is_told_where_it_failed(method, words, monkeypatch):
    monkeypatch.setattr(oracles, "MAX_CALLS", 2000)
    with pytest.raises(pltool.PltoolError, match=r"^method: ") as caught:
        run(method)
    assert [each for each in words if each not in str(caught.value)] == []


def test_a_rival_that_fails_is_named_by_its_place():
    def short(x, oracle):
        yield x

    with pytest.raises(pltool.PltoolError, match=r"^rivals\.1: short stopped .* in step 2"):
        run(plain, rivals=[heavy_ball, short])


def test_twins_are_named_by_the_settings_that_partial_fixed():
    summary = run(heavy_ball, rivals=[plain, partial(plain, size=0.2)]).summary
    assert "With plain it is" in summary["message"]
    assert "With plain (size = 0.2) it is" in summary["message"]
