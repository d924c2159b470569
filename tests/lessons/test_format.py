import re

import pytest

import pltool
from pltool import PltoolError
from pltool._cli.lessons import checked_lessons
from pltool._lessons import lesson_files
from pltool._lessons.flaws import flaws
from pltool._lessons.proof import marks, prove, run_step
from pltool._lessons.reading import read_lesson
from pltool._paths import SITE

EXAMPLE = re.search(
    r"````markdown\n(.*?)````", (SITE / "docs/lessons.md").read_text("utf-8"), re.S
)[1]


def lesson_from(tmp_path, text, encoding="utf-8", newline="\n"):
    path = tmp_path / "01-mine.md"
    path.write_text(text, encoding=encoding, newline=newline)
    return read_lesson(path)


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_the_manuals_example_takes_its_numbers_from_the_run(tmp_path, encoding, newline):
    lesson = lesson_from(tmp_path, EXAMPLE, encoding, newline)
    prove(lesson)
    step = lesson.steps[0]
    calls = pltool.run({**step.data, "show": {}}).summary["calls"]
    share = 100 * calls["observed"] / calls["budget"]
    assert (lesson.slug, lesson.title, len(lesson.steps)) == ("mine", "Warm starts", 2)
    assert run_step(step).quantities.fill(step.closing).strip() == f"It used {share:.3g}%."


def test_a_challenge_is_met_by_its_solution_and_not_by_a_near_miss(tmp_path):
    step = lesson_from(tmp_path, EXAMPLE).steps[1]
    for mu, met in ((2, True), (0.2, False)):
        quantities = run_step(step, {"given.mu": mu}).quantities
        assert marks(step.question, quantities) == {"The gap rises above ε": met}


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("# Warm starts", "Warm starts", "begins with its title"),
        ("```lesson", "```lessons", "Did you mean lesson?"),
        ("version = 2", "version = 99", "upgrade pltool"),
        ("version = 2", "verison = 2", "Did you mean version?"),
        ("One sentence", "{{ status }}", "belongs in the text of a step"),
        ("stand under", "{{ status }}", "belongs in the text of a step"),
        ("rises above ε", "rises above {{ epsilom }}", "Did you mean epsilon?"),
        ("given.mu = 2", "given.mu = 2, rounds = 90", "sets rounds, which students cannot"),
        ("The function changes", "![a](absent.png)", "absent.png is not in the lesson's folder"),
        ("The function changes", "![a](../other.png)", "outside the lesson's folder"),
        ("The function changes", "![a](mine.md)", "is not a picture"),
        ("rounds = 100", "rounds = -1", "rounds: -1 is not allowed"),
        ("rounds = 100", "rounds = 1,5", "not valid TOML"),
        ("rounds = 100", "round = 100", "Did you mean rounds?"),
        ('"drift.size"]', '"drift.sise"]', "Did you mean drift.size?"),
        ("```predict", "```predcit", "Did you mean predict?"),
        ("answer = 3", "answer = 4", "from 1 to 3"),
        ("answer = 3", "anwser = 3", "Did you mean answer?"),
        ("calls.budget", "calls.budgit", "Did you mean budget?"),
        ("| %", "| percent", "write % or the digits"),
        ("## Break", "## {{ status }} Break", "belongs in the text of a step"),
        ("trace.gap.max", "trace.gap", "is not one value"),
        ("== 'violated'", "is violated", "must compare two things"),
        ("== 'violated'", "== 'holds'", "before the student begins"),
        ("== 'violated'", "== 'inconclusive'", "the solution does not meet"),
    ],
)
def test_a_mistake_names_its_file_and_line(tmp_path, right, wrong, cause):
    line = EXAMPLE[: EXAMPLE.index(right)].count("\n") + 1
    (tmp_path / "mine.md").write_text(EXAMPLE.replace(right, wrong), encoding="utf-8")
    with pytest.raises(PltoolError, match=rf"mine\.md.*line {line}\b") as refusal:
        checked_lessons(tmp_path)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("{{experiment.rounds}}", "100"),
        ("{{ sqrt(experiment.rounds) /\n3|2 }}", "3.3"),
        (r"$\frac{{a}}{{b}} + x^{{n}}$", r"$\frac{{a}}{{b}} + x^{{n}}$"),
    ],
)
def test_numbers_are_found_however_they_are_spaced(tmp_path, typed, shown):
    text = EXAMPLE.replace("{{ calls.observed / calls.budget | % }}", typed)
    step = lesson_from(tmp_path, text).steps[0]
    assert run_step(step).quantities.fill(step.closing).strip() == f"It used {shown}."


def test_a_list_replaces_the_presets(tmp_path):
    text = """# T\n## S\n```experiment\npreset = "penalty-gap"
players = [{ lambda_player.kind = "ascent" }, { lambda_player.kind = "hedge" }]
show.controls = ["players.0.lambda_player.step"]\n```"""
    players = lesson_from(tmp_path, text).steps[0].data["players"]
    assert [each["lambda_player"]["kind"] for each in players] == ["ascent", "hedge"]


def test_no_break_spaces_are_spaces(tmp_path):
    pasted = lesson_from(tmp_path, EXAMPLE.replace(" ", "\N{NO-BREAK SPACE}"))
    assert pasted == lesson_from(tmp_path, EXAMPLE)


def test_an_empty_file_is_refused(tmp_path):
    with pytest.raises(PltoolError, match="line 1: a lesson begins with its title"):
        lesson_from(tmp_path, "")


def test_a_folder_without_lessons_is_refused(tmp_path):
    with pytest.raises(PltoolError, match="--lessons"):
        checked_lessons(tmp_path / "absent")


def test_files_that_differ_only_in_their_number_are_all_lessons(tmp_path):
    names = "03-exercises.md", "04-exercises.md", "05-pl.md", "06-pl.md", "07-Notes.MD"
    for name in (*names, "._03-exercises.md", "README.md"):
        (tmp_path / name).touch()
    files = lesson_files(tmp_path)
    assert {slug: path.name for slug, path in files.items() if path.parent == tmp_path} == dict(
        zip(("03-exercises", "exercises", "05-pl", "pl", "Notes"), names, strict=True)
    )
    assert len(files) == len(lesson_files()) + 4


@pytest.mark.parametrize(
    ("control", "solution", "reachable"),
    [
        ("point", "point.0 = 1", True),
        ("domain", 'domain.kind = "box"', True),
        ("domain", "domain.radius = 2", True),  # by its handle in the figure
        ("point", "domain.radius = 1", True),  # as it is already
        ("point", "domain.radius = 2", False),
        ("domain.radius", 'domain.kind = "box"', False),
    ],
)
def test_a_solution_may_set_only_what_students_can(tmp_path, control, solution, reachable):
    text = f"""# T\n## S\n```experiment\nlab = "projection"\nshow.controls = ["{control}"]
domain = {{ kind = "ball", radius = 1 }}\n```
```challenge\ngoals.Near = "distance < 1"\nsolution.{solution}\n```"""
    assert (list(flaws(lesson_from(tmp_path, text))) == []) == reachable


def test_work_is_named_by_a_steps_blocks_and_not_by_its_words(tmp_path):
    def names(text):
        return [step.fingerprint for step in lesson_from(tmp_path, text).steps]

    first, second = names(EXAMPLE)
    assert names(EXAMPLE.replace("## A moving", "## New\n\n## The moving"))[1:] == [first, second]
    changed = names(EXAMPLE.replace("answer = 3", "answer = 2"))
    assert (changed[0] == first, changed[1] == second) == (False, True)
    assert len(set(names(EXAMPLE + EXAMPLE[EXAMPLE.index("## ") :]))) == 4
