"""The twelve lessons: they run, their predictions come true, and their challenges mark fairly."""

from functools import cache

import numpy as np
import pytest

from pltool._experiment.edits import locate
from pltool._lessons import lesson_files
from pltool._lessons.estimates import answer_of
from pltool._lessons.figure import before_prediction, with_controls
from pltool._lessons.flaws import flaws
from pltool._lessons.lesson import Challenge, Estimate, Prediction
from pltool._lessons.proof import marks, run_step
from pltool._lessons.reading import read_lesson
from pltool._pages.widgets import stops_of
from pltool._render.markup import to_html
from pltool._scene import Handle, Line

LESSONS = {slug: read_lesson(path) for slug, path in lesson_files().items()}
STEPS = {(slug, step.title): step for slug, each in LESSONS.items() for step in each.steps}

# The words of the right option, and what must be so of the run for them to be right.
TRAINED = "solutions.shrunk.training"
OUTCOMES = {
    ("projection", "The angle at the projection"): (
        "never goes under 90",
        "trace.angle.min > 89.99",
    ),
    ("projection", "The lowest allowed point"): ("Back on", "checks.fixed_point == 'holds'"),
    ("projection", "Take convexity away"): ("Acute all the way", "trace.angle.max < 90"),
    ("descent", "A longer step"): (
        "Fall at first, then grow",
        "trace.gap.1 < trace.gap.0; status == 'diverged'",
    ),
    ("descent", "Convex, and no more"): ("About 4", "abs(trace.gap.100 / trace.gap.200 - 4) < 0.5"),
    ("descent", "Momentum"): ("millionth", "trace.gap.last < 1e-6 * trace.other_method_gap.last"),
    ("curvature", "Try it, and halve it"): ("Two", "abs(calls.value / experiment.steps - 2) < 0.3"),
    ("curvature", "Tuned for the wrong bowl"): (
        "never settles",
        "abs(trace.theta_1.-1 - trace.theta_1.-4) < 1e-3; trace.gap.min > 1",
    ),
    ("curvature", "The digits double"): ("-8", "trace.gap.4 < 1e-7; trace.gap.4 > 1e-9"),
    ("curvature", "Too much trust"): (
        "by more each time",
        "trace.theta_1.1 < -trace.theta_1.0; trace.theta_1.2 > -trace.theta_1.1",
    ),
    ("feasible", "Step out, and come back"): (
        "exactly 0",
        "trace.theta_1.-3 == 0; trace.theta_1.-2 == 0; trace.theta_1.last == 0",
    ),
    ("feasible", "Head for a corner"): (
        "zigzag",
        "(trace.theta_1.11 - trace.theta_1.10) * (trace.theta_1.10 - trace.theta_1.9) < 0; "
        "trace.theta_3.last > 0",
    ),
    ("feasible", "Build a barrier"): (
        "halves",
        "abs((trace.g_0.-2 - 1) / (trace.g_0.-1 - 1) - 2) < 0.01; trace.g_1.max < 0",
    ),
    ("prices", "Every price gives a floor"): (
        "rises to",
        "abs(trace.dual_function.max - 4) < 1e-6; trace.dual_function.last < 0",
    ),
    ("prices", "What is left over is free"): ("Wood", "prices.0 == 0; min(prices.1, prices.2) > 0"),
    ("prices", "When no price works"): (
        "jumps",
        "trace.theta_1.first == 1; trace.theta_1.last == 0; gap > 0.2",
    ),
    ("pl", "A bumpy bowl"): (
        "slows down, then reaches",
        "trace.real_drop.2 < trace.real_drop.0 / 5; trace.gap.last < 1e-9",
    ),
    ("pl", "Many answers"): (
        "linear rate",
        "trace.gap.10 < trace.gap.0 / 1000; trace.gap.20 < trace.gap.10 / 1000",
    ),
    ("pl", "What PL rules out"): ("At ¼", "abs(trace.gap.last - 1/4) < 1e-6"),
    ("sgd", "A cloud of runs"): (
        "levels off",
        "trace.mean_gap.150 < trace.mean_gap.0 / 10; "
        "abs(trace.mean_gap.last / trace.mean_gap.150 - 1) < 0.25",
    ),
    ("sgd", "Shrink the step"): (
        "fourfold",
        "abs(trace.mean_gap.100 / trace.mean_gap.400 - 4) < 1",
    ),
    ("sgd", "Without convexity"): ("drawn at random", "checks.drawn_iterate == 'holds'"),
    ("multipliers", "Fine each violation"): (
        "None",
        "; ".join(f"players.{each}.solutions.last.max_violation > 0.01" for each in range(3)),
    ),
    ("multipliers", "Who gets paid"): (
        "Two",
        "min(multipliers.0, multipliers.1) > 0.1; max(multipliers.2, multipliers.3) == 0",
    ),
    ("multipliers", "How fast should prices move?"): (
        "= 2",
        "experiment.players.1.lambda_player.step == 2; "
        "100 * players.1.kkt_residual < min(players.0.kkt_residual, players.2.kkt_residual)",
    ),
    ("multipliers", "No curvature"): (
        "swings past",
        "trace.theta_1.min < -0.9; trace.theta_1.max > 0.9; abs(trace.theta_1.mean) < 0.1; "
        "abs(trace.theta_1.last) > 0.5",
    ),
    ("swap-regret", "A sharper hindsight"): (
        "Several times",
        "players.hedge.swap > 3 * players.hedge.external; abs(players.hedge.external) < 0.03",
    ),
    ("swap-regret", "Why a mixture?"): (
        "Neither",
        "solutions.shrunk.max_violation < 1e-6; solutions.shrunk.points.0.0 == -1; "
        "solutions.shrunk.points.1.0 == 1; "
        "(1 + abs(solutions.shrunk.weights.1 - solutions.shrunk.weights.0))^2 / 4 < 0.4",
    ),
    ("swap-regret", "Keep only a few rounds"): (
        "Five at most",
        "solutions.shrunk.weights.count <= 5",
    ),
    ("tracking", "A moving target"): ("Under half", "calls.observed < calls.cold_start / 2"),
    ("tracking", "Lemma 2.3.5: one drift"): ("2C_t", "checks.warm_start == 'holds'"),
    ("tracking", "Theorem 2.3.1: add it up"): (
        "Stays the same",
        "abs(epsilon * sqrt(experiment.rounds) - 1) < 1e-9; trace.budget.1 == trace.budget.last",
    ),
    ("tracking", "How much of it is needed?"): (
        "Under a fifth",
        "calls.observed < calls.budget / 5",
    ),
    ("fairness", "The rule as a game"): (
        "objective and group B",
        "trace.lambda_1.last < 0.01; min(trace.lambda_0.last, trace.lambda_2.last) > 0.2",
    ),
    ("fairness", "Eighty percent of what?"): (
        "Under 80%",
        f"abs({TRAINED}.level_reached - 0.8) < 1e-4; {TRAINED}.groups.sex.selection.ratio < 0.78",
    ),
    ("fairness", "New people"): (
        "misses by a few points",
        "abs(solutions.shrunk.held_out.level_reached - experiment.rule.level - 0.03) < 0.02",
    ),
    ("counterexamples", "Which side is μ on?"): (
        "stops too soon",
        "checks.accuracy == 'violated'; status == 'completed'",
    ),
    ("counterexamples", "Put up a wall"): (
        "Several hundred",
        "trace.gap.300 > 1e-6; trace.gap.600 < 1e-6",
    ),
    ("counterexamples", "Two PL functions, mixed"): ("At ½", "abs(trace.gap.last - 1/2) < 1e-6"),
    ("counterexamples", "A weaker θ-player"): ("one end", "trace.theta_1.max == -1"),
    ("counterexamples", "No room at all"): (
        "equally",
        "abs(trace.lambda_1.last - 1/2) < 0.01; abs(trace.lambda_2.last - 1/2) < 0.01",
    ),
}

# Worked by hand, with a check of the run where the lesson does not take its answer from it.
NUMBERS = {
    ("curvature", "A ball with momentum"): (2.5, "experiment.method.momentum == 0.6"),
    ("curvature", "Measure the curvature"): (1, "trace.gap.1 < 1e-20 * trace.gap.0"),
    ("feasible", "Multiply, and never subtract"): (0.2, "trace.theta_1.last > 0"),
    ("prices", "The right price"): (6, "abs(held.point.0 - 1) < 1e-6"),
    ("prices", "What a rule costs"): (0.04, "abs(prices.0 + 4) < 1e-6"),
}

# A right answer other than the lesson's own, and then near misses.
ANSWERS = {
    "descent": [
        {"objective.beta": 30, "method.step": 0.08},
        {"objective.beta": 15, "method.step": 0.1},
        {"objective.beta": 8, "method.step": 0.3},
    ],
    "curvature": [
        {"method.step": 0.5, "method.momentum": 0.55},
        {"method.step": 0.2, "method.momentum": 0.5},
        {"method.step": 0.8, "method.momentum": 0.5},
    ],
    "pl": [{"domain.lower": [0.5, -1]}, {"domain.lower": [0.3, -2]}, {"domain.lower": [0.7, -2]}],
    "sgd": [{"step": 0.12}, {"step": 0.06}, {"step": 0.2}],
    "projection": [{"point": [1.5, -3.6]}, {"point": [1.6, 3.4]}, {"point": [1.6, 6]}],
    "feasible": [{"lambda_player.growth": each} for each in (25, 15, 30)],
    "prices": [{"problem.parameters.h": each} for each in (26, 23, 27)],
    "multipliers": [
        {"lambda_player.step": 5, "lambda_player.radius": 2.5},
        {"lambda_player.step": 4, "lambda_player.radius": 2},
        {"lambda_player.step": 8, "lambda_player.radius": 3},
    ],
    "swap-regret": [
        {"payoffs.stocks": 5, "payoffs.hold": 60},
        {"payoffs.stocks": 3, "payoffs.hold": 80},
        {"payoffs.stocks": 2, "payoffs.hold": 150},
    ],
    "tracking": [
        {"drift.kind": "flip", "drift.size": 10},
        {"drift.kind": "flip", "drift.size": 2},
        {"drift.size": 8},
    ],
    "fairness": [{"rule.level": 0.87}, {"rule.level": 0.85}],
    "counterexamples": [
        {"given.mu": 1.2, "start": [-1.3, 1.4]},
        {"given.mu": 1},
        {"given.mu": 1, "start": [0.5, 0.5]},
    ],
}


@cache
def first_run(key):
    return run_step(STEPS[key])


def test_the_course_has_twelve_lessons_with_predictions_and_a_closing_challenge():
    assert list(LESSONS) == list(ANSWERS)
    for lesson in LESSONS.values():
        kinds = [type(step.question) for step in lesson.steps]
        assert kinds.count(Prediction) >= 2
        assert kinds[-1] is Challenge
        assert lesson.about.text
        assert lesson.footnote.text
        assert list(flaws(lesson)) == []


@pytest.mark.parametrize("key", STEPS, ids=": ".join)
def test_a_step_runs_and_its_prediction_comes_true(key):
    step, quantities = STEPS[key], first_run(key).quantities
    texts = [step.opening]
    if isinstance(step.question, Prediction):
        texts += [step.question.question, *step.question.options, step.closing]
        words, conditions = OUTCOMES[key]
        right = [index for index, each in enumerate(step.question.options) if words in each.text]
        assert right == [step.question.answer]
        assert [each for each in conditions.split("; ") if not quantities.meets(each)] == []
    if isinstance(step.question, Estimate):
        texts += [step.question.question, step.closing]
        answer, condition = NUMBERS[key]
        assert answer_of(step.question, quantities) == pytest.approx(answer)
        assert quantities.meets(condition)
    page = to_html("\n\n".join(map(quantities.fill, texts)))
    assert [sign for sign in ("{{", "$", "undefined", "<code>") if sign in page] == []


def assert_reachable(step, settings):
    for path, value in settings.items():
        assert path.removesuffix(".kind") in step.data["show"]["controls"]
        if ".parameters." in path:  # it has a box, which takes any number
            continue
        key, _ = locate(step.data, path.removesuffix(".kind"))
        if key.control.slider and not key.is_list:
            assert value in stops_of(key, key.control)


@pytest.mark.parametrize("slug", LESSONS)
def test_a_challenge_takes_right_answers_and_refuses_wrong_ones(slug):
    step = LESSONS[slug].steps[-1]
    challenge, (other, *wrong) = step.question, ANSWERS[slug]
    assert not all(marks(challenge, first_run((slug, step.title)).quantities.lenient()).values())
    for settings in (challenge.solution, other, *wrong):
        assert_reachable(step, settings)
        quantities = run_step(step, settings).quantities
        solved = all(marks(challenge, quantities).values())
        assert solved == (settings not in wrong), settings
        assert not solved or "undefined" not in quantities.fill(step.closing)


def test_only_a_steps_own_controls_can_be_dragged():
    scene = first_run(("projection", "Challenge: make a zero")).scene

    def draggable(scene):
        return {
            each.target.path for each in scene.panels["set"][0].marks if isinstance(each, Handle)
        }

    assert draggable(scene) == {"point", "domain.radius"}
    assert draggable(with_controls(scene, ["point"])) == {"point"}
    (fixed,) = with_controls(scene, []).panels["set"]
    assert (fixed.title, fixed.click) == ("The witness w tours the set", None)


def test_a_figure_keeps_its_ending_until_the_student_has_guessed():
    run = first_run(("counterexamples", "Two PL functions, mixed"))
    end = [run.quantities.value(f"trace.theta_{axis}.last") for axis in (1, 2)]

    def tells(scene):
        lines = [each for each in scene.panels["theta"][0].marks if isinstance(each, Line)]
        drawn = any(np.allclose(each.points[-1], end) for each in lines)
        return drawn, scene.panels["gap"][0].title

    assert tells(run.scene) == (True, "The gap")
    assert tells(before_prediction(run.scene)) == (False, "")
