import numpy as np
import pytest

from pltool import PltoolError
from pltool._engine.game.analysis import references
from pltool._experiment import load
from pltool._experiment.schema import dump
from pltool._labs import outcome_of
from tests.support import block, run


def finals(preset):
    return {each["name"]: each["solutions"]["last"] for each in run(preset).summary["players"]}


def test_each_entrant_is_the_game_that_its_players_would_play_alone():
    race, trace = dump(load("four-families")), run("four-families").trace
    common = {name: race[name] for name in ("problem", "domain", "start", "rounds")}
    for entrant, (_, rows) in zip(
        race["players"], trace.groupby("player", sort=False), strict=True
    ):
        alone = run({"lab": "game", **common, **entrant}).trace
        assert np.array_equal(block(rows, "theta"), block(alone, "theta"))


def test_the_reference_is_searched_for_once(monkeypatch):
    searches, search = [], references.find_reference
    monkeypatch.setattr(references, "find_reference", lambda *a: searches.append(a) or search(*a))
    assert len(run("four-families", "rounds=20").summary["players"]) == 4
    assert len(searches) == 1


def test_ascent_orbits_while_the_others_spiral_in():
    recent = run("orbits").trace.query("round > 250")
    reach = recent.theta_1.abs().groupby(recent.player).max()
    assert reach["ascent"] > 0.9
    assert max(reach["optimistic"], reach["extragradient"]) < 0.02


def test_the_penalty_stays_infeasible_by_its_multiplier_over_c():
    last = finals("penalty-gap")
    assert last["penalty, c = 100"]["max_violation"] == pytest.approx(2 / 100, rel=0.1)
    assert last["penalty, c = 100"]["max_violation"] < last["penalty, c = 10"]["max_violation"] / 5
    assert last["augmented"]["max_violation"] < 1e-3


def test_a_dual_step_can_be_too_small_or_too_large():
    slow, right, wild = (abs(last["objective"] - 0.625) for last in finals("dual-step").values())
    assert right < 1e-6 < 1e-2 < min(slow, wild)


def test_a_radius_under_the_multipliers_sum_stays_infeasible():
    small, nearly, enough = (last["max_violation"] for last in finals("small-radius").values())
    assert small > nearly > 0.02
    assert enough < 1e-3


def test_one_player_diverging_is_a_warning_and_not_the_races_status():
    reckless = "players.1.theta_player={kind='gradient_step', step=50}"
    summary = run("four-families", "domain.kind=whole_space", reckless).summary
    assert summary["status"] == "completed"
    assert summary["players"][1]["status"] == "diverged"
    assert "ascent" in summary["warnings"][-1]


def test_gaps_are_measured_from_the_optimum_and_not_from_a_slightly_infeasible_point():
    assert run("four-families").summary["optimum"] == pytest.approx(0.625, abs=1e-12)


def test_the_caption_owns_up_to_a_player_that_has_dropped_out():
    steps = ",".join(
        f"{{lambda_player.kind='ascent', theta_player={{kind='gradient_step', step={step}}}}}"
        for step in (0.1, 50)
    )
    race = load("four-families", ["domain.kind=whole_space", f"players=[{steps}]", "rounds=30"])
    caption = outcome_of(race).scene(race).caption
    first, last = (caption.templates[choice] for choice in caption.choice.rows[[0, -1]])
    assert "The farthest" in first
    assert last.startswith("Nearest now is ascent, θ step 0.1,")
    assert last.endswith("Not every player got this far.")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("players=[]", "players: a race needs"),
        ("players=[{},{},{},{},{}]", "players: the limit is 4"),
        ("players.2.theta_player.kind=backtracking", "players.2.theta_player: extragradient"),
    ],
)
def test_refusals_name_the_player(setting, message):
    with pytest.raises(PltoolError, match=message):
        load("orbits", [setting])


def test_an_entrant_that_comes_near_in_the_last_rounds_is_told_that_it_was_too_late():
    arrival = run("four-families").summary["players"][1]["arrival"]["round"]
    result = run("four-families", f"rounds={arrival}")
    last = result.trace.query("player == 'ascent'").iloc[-1]
    assert max(abs(last.g_0 - 0.625), last.g_1, last.g_2) < 1e-3
    assert result.summary["players"][1]["arrival"] is None
    assert "too late to count" in result.summary["message"].partition("“ascent”")[2].split("“")[0]


def test_the_table_gives_no_multipliers_where_none_exist():
    # At the only feasible point, 0, the constraint is level and the objective is not.
    problem = {"kind": "typed", "minimize": "x", "subject_to": ["x^2 <= 0"]}
    (note,) = outcome_of(load({"lab": "race", "problem": problem, "rounds": 20})).notes()
    assert note.markdown.count("none exist") == 2


def raced(*constraints, **more):
    problem = {"kind": "typed", "minimize": "(x-2)^2 + 2(y-1)^2", "subject_to": list(constraints)}
    experiment = load({"lab": "race", "problem": problem, **more})
    return outcome_of(experiment).scene(experiment).panels


@pytest.mark.parametrize(
    ("constraint", "name", "multiplier"),
    [("x + y = 1", "λ₁", 8 / 3), ("x + y = 4", "λ₁", -4 / 3), ("-3 <= x + y <= 1", "λ₁+λ₂", 8 / 3)],
)
def test_a_constraint_as_written_has_one_chart_that_ends_at_its_multiplier(
    constraint, name, multiplier
):
    """Under x + y = b, stationarity gives λ = 4(3 − b)/3."""
    panels = raced(constraint, picture="phase")
    (chart,), (phase,) = panels["multipliers"], panels["theta"]
    assert chart.name == phase.name == name
    for trail in (*chart.marks, *phase.marks[1:]):
        assert trail.y[-1] == pytest.approx(multiplier, abs=0.02)
    assert [trail.x[-1] for trail in phase.marks[1:]] == pytest.approx([0, 0], abs=0.01)


def test_the_charts_open_on_a_constraint_that_binds():
    slack = [f"x + y <= {level}" for level in (1.1, 1.2, 1.3, 1.4)]
    names = [view.name for view in raced(*slack, "x + y <= 1", rounds=5)["multipliers"]]
    assert (names[0], len(names)) == ("λ₅", 4)
