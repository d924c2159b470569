import numpy as np
import pytest
from scipy.special import softmax

from pltool import PltoolError
from pltool._engine.experts import learners
from tests.support import block, run, verdicts


def test_hedge_is_the_softmax_of_past_payoffs():
    trace = run("one-good-stock", "rounds=50", "step=0.3").trace
    totals = np.cumsum(block(trace, "payoff"), axis=0)
    assert block(trace, "hedge_weight")[1:] == pytest.approx(softmax(0.3 * totals[:-1], axis=1))
    earned = (block(trace, "hedge_weight") * block(trace, "payoff")).sum()
    assert trace.hedge_external.iloc[-1] == pytest.approx((totals[-1].max() - earned) / 50)


def test_hedges_external_regret_vanishes_while_its_swap_regret_does_not():
    short, long = (
        run("hedge-is-not-enough", f"rounds={rounds}", f"payoffs.hold={hold}").summary["players"]
        for rounds, hold in ((1440, 80), (12960, 240))
    )
    assert long["hedge"]["external"] < 0.02
    assert long["hedge"]["swap"] > 0.9 * short["hedge"]["swap"] > 0.1
    assert long["swap_regret"]["swap"] < short["swap_regret"]["swap"] / 2


def test_hedge_stays_with_a_while_it_loses():
    trace = run("hedge-is-not-enough").trace
    assert trace.hedge_weight_1[trace.payoff_1 < 0].mean() > 2 / 3


def test_the_three_phases_make_hedge_regret_buying_b():
    hedge = run("three-phases").summary["players"]["hedge"]
    assert hedge["best_swap"]["B"] == "C"
    assert hedge["swap"] > 10 * hedge["external"]


@pytest.mark.parametrize("market", ["cycle", "random", "adversary", "table"])
@pytest.mark.parametrize("step", [0.01, 1, 1e6])
def test_both_bounds_hold_in_every_market(market, step):
    found = verdicts(
        run({"lab": "regret", "rounds": 300, "step": step, "payoffs": {"kind": market}})
    )
    assert found.pop("swap regret of Hedge") == "not applicable"
    assert set(found.values()) == {"holds"}


def test_an_adversary_makes_hedges_bound_nearly_tight():
    settings = "payoffs.against=hedge", "payoffs.stocks=2", "payoffs.hold=1", "step=0.2"
    hedge = run("adversary", *settings).summary["players"]["hedge"]
    assert 0.9 < hedge["external"] / hedge["bound"] <= 1


def test_one_good_stock_uses_most_of_the_swap_bound():
    settings = "payoffs.rows=[[1, 0]]", "rounds=3000", "step=0.01"
    swap = run("three-phases", *settings).summary["players"]["swap_regret"]
    assert 0.75 < swap["swap"] / swap["bound"] <= 1


def test_players_that_never_learn_violate_their_bounds(monkeypatch):
    for state in (learners.HedgeState, learners.SwapState):
        monkeypatch.setattr(state, "paid", lambda self, payoff: self)
    found = verdicts(run("three-phases", "payoffs.rows=[[1, 0]]", "rounds=200"))
    assert found["external regret"] == found["swap regret"] == "violated"


@pytest.mark.parametrize("learner", ["hedge", "follow_the_leader"])
def test_a_learner_plays_the_same_round_by_round_as_from_the_totals(learner):
    """An adversary's target plays round by round. A table of its payoffs lets it play at once."""
    settings = f"first={learner}", "second=swap_regret", "rounds=60", "step=0.3"
    watched = run("adversary", *settings, f"payoffs.against={learner}", "payoffs.hold=3").trace
    rows = watched.filter(regex="^payoff_").to_numpy().tolist()
    replayed = run("three-phases", *settings, f"payoffs.rows={rows}", "payoffs.hold=1").trace
    first, second = (
        each.filter(like=f"{learner}_weight").to_numpy() for each in (watched, replayed)
    )
    assert first.std(axis=0).max() > 0.01
    assert first == pytest.approx(second, abs=1e-13)


def test_a_ragged_table_is_refused_by_row():
    with pytest.raises(PltoolError, match=r"payoffs\.rows\.1: give 2 payoffs"):
        run("three-phases", "payoffs.rows=[[1, 2], [1]]")


def test_the_leader_and_online_gradient_descent_take_the_steps_worked_by_hand():
    trace = run("do-not-be-greedy", "payoffs.rows=[[0.5, 0], [0, 1], [2, 0]]", "rounds=4").trace
    assert list(trace.follow_the_leader_weight_1) == [0.5, 1, 0, 1]
    # ω = 2, so G = √2 and η = 1/√t. A step moves half of the difference in payoffs.
    third = 0.75 - 0.5 / 2**0.5
    assert list(trace.online_gradient_weight_1) == pytest.approx(
        [0.5, 0.75, third, third + 3**-0.5]
    )


def test_the_leaders_regret_stays_while_that_of_online_gradient_descent_vanishes():
    result = run("do-not-be-greedy", "rounds=2000")
    leader, gradient = result.summary["players"].values()
    assert leader["external"] == pytest.approx(0.5)
    # Each round loses about its step 1/√t, and the mean of those is about 2/√T.
    assert gradient["external"] == pytest.approx(2 / 2000**0.5, rel=0.03)
    assert 0.25 * gradient["bound"] < gradient["external"] < gradient["bound"]
    assert verdicts(result)["regret of follow the leader"] == "not applicable"


@pytest.mark.parametrize("market", ["cycle", "random", "adversary", "table"])
def test_online_gradient_descents_bound_holds_in_every_market(market):
    against = {"against": "online_gradient", "hold": 1} if market == "adversary" else {}
    keys = {"first": "online_gradient", "rounds": 300, "payoffs": {"kind": market, **against}}
    assert set(verdicts(run({"lab": "regret", **keys})).values()) == {"holds"}


def test_online_gradient_descent_violates_its_bound_if_it_never_learns(monkeypatch):
    monkeypatch.setattr(learners.GradientState, "paid", lambda self, payoff: self)
    found = verdicts(run("do-not-be-greedy", "payoffs.rows=[[1, 0]]"))
    assert found["regret of online gradient descent"] == "violated"
