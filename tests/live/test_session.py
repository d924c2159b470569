"""The live site's Python, run here and given the events that its page would send."""

import gzip
import io
import json
import struct
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import pltool
from pltool._experiment import load
from pltool._experiment.links import link_to
from pltool._labs import outcome_of
from pltool._lessons.reading import read_lesson
from pltool._live import computing
from pltool._live.course import Course, pack, unpack, without_solutions
from pltool._live.own_algorithm import EXAMPLES, record
from pltool._live.session import Session
from pltool._render.wire import encode
from tests.live.test_own_algorithm import natively
from tests.support import one_in

LESSON = Path(__file__).parents[1] / "compat/0.2/lessons/01-own-step.md"
ROOT = "https://example.org/course/"


class Page:
    """Keeps what a browser would show."""

    def __init__(self, *lessons, is_wanted=lambda share: True):
        course = unpack(pack(Course({each.slug: each for each in lessons}, {}, {})))
        self.session = Session(course, ROOT, self._take, is_wanted, read=None)
        self.regions, self.work, self.scene, self.query, self.trial = {}, {}, None, None, None

    def _take(self, packed):
        (length,) = struct.unpack_from("<I", packed)
        update = json.loads(packed[4 : 4 + length])
        self.regions |= update.get("regions", {})
        self.work |= update.get("work") or {}
        self.scene = packed[4 + length :] or self.scene
        self.query, self.trial = update.get("query") or self.query, update.get("record", self.trial)

    def send(self, **event):
        self.session.handle(json.dumps([event]))
        return self

    def open(self, link, code=""):
        parts = urlsplit(link)
        return self.send(
            open=parts.path.strip("/"), query=parse_qsl(parts.query), work={}, code=code
        )

    def nodes(self, kind, within=None):
        within = [*self.regions.values()] if within is None else within
        for node in within:
            if isinstance(node, list):
                yield from self.nodes(kind, node)
                continue
            if node["type"] == kind:
                yield node
            yield from self.nodes(kind, node.get("children") or node.get("columns") or [])

    def run_code(self, code):
        (editor,) = self.nodes("CodeEditor")
        self.send(key=editor["key"], value=code)
        data, code = self.trial["data"], self.trial["code"]
        return self.send(data=data, code=code, recording=record(json.loads(data), code))

    @property
    def text(self):
        return " ".join(node["html"] for kind in ("Text", "Prose") for node in self.nodes(kind))


def scene_of(experiment):
    return encode(outcome_of(experiment).scene(experiment))


def lab_in_the_app(lab):
    from pltool._ui import lab_page

    lab_page(lab)


@pytest.mark.parametrize("lab", one_in(4, ["tracking", "game", "duality", "regret"]))
def test_the_site_has_the_apps_sliders(lab):
    app = AppTest.from_function(lab_in_the_app, args=(lab,), default_timeout=60).run()
    ours = {each["title"]: each["options"] for each in Page().open(f"/{lab}").nodes("Slider")}
    theirs = {each.label: each.options for each in app.select_slider}
    assert len(theirs) >= 2
    assert theirs.items() <= ours.items()


def test_a_slider_gives_the_run_of_its_link_and_a_preview_changes_nothing():
    page = Page().open("/game?rounds=20&version=1")
    asked = {"slider": "game:problem.beta", "title": "Smoothness β", "label": "12"}
    assert page.session.preview(json.dumps(asked)) not in (None, page.scene)
    assert page.send(key="unknown", value=1).query["problem.beta"] == "8.0"
    page.send(key="game:problem.beta", value="12")
    assert page.query["problem.beta"] == "12.0"
    assert page.scene == scene_of(load("game", ["rounds=20", "problem.beta=12"]))


@pytest.mark.parametrize(
    "link",
    ["/fairness?data.kind=adult&version=2", "/sgd?objective.kind=table_least_squares&version=1"],
)
def test_a_table_is_said_to_need_the_app(link):
    page = Page().open(link)
    assert "needs the pltool app" in page.regions["stage"][0]["children"][0]["children"][0]["html"]
    assert page.scene is None


def test_a_run_that_is_no_longer_wanted_stops_and_is_not_kept(monkeypatch):
    monkeypatch.setattr(computing, "_FIRST_LOOK_SECONDS", 0)
    answers = iter([False])
    page = Page(is_wanted=lambda share: next(answers, True)).open("/game?rounds=30&version=1")
    assert ("The run was stopped" in page.text, page.scene) == (True, None)
    assert page.send(key="unknown", value=1).scene == scene_of(load("game", ["rounds=30"]))


def test_a_price_that_moves_during_a_run_keeps_the_one_that_began_it(monkeypatch):
    monkeypatch.setattr(computing, "_FIRST_LOOK_SECONDS", 0)
    answers = []
    page = Page(is_wanted=lambda share: not answers or answers.pop())
    problem = {"minimize": "x^2 + y^2", "subject_to": ["x >= 1", "x + y >= 3"]}
    page.open(link_to(load({"lab": "duality", "problem": {"kind": "typed", **problem}})))
    first, second = (each for each in page.nodes("Slider") if "price" in each["key"])
    answers.append(False)
    assert "stopped" in page.send(key=first["key"], value=first["options"][3]).text
    page.send(key=second["key"], value=second["options"][5])
    prices = [each["value"] for each in page.nodes("Slider") if "price" in each["key"]]
    assert prices == [first["options"][3], second["options"][5]]


def test_users_text_stays_text():
    page = Page().open("/descent?objective.kind=typed&objective.formula=<img src=x>&version=2")
    assert "&lt;" in page.text
    assert "<img" not in page.text


def test_share_gives_a_link_a_frame_and_files_for_the_same_run():
    experiment = load("lens", ["rounds=20"])
    page = Page().open(link_to(experiment)).send(key="share", value=None)
    link, frame, _ = (each["text"] for each in page.nodes("Copyable"))
    assert link.startswith(f"{ROOT}game/?")
    assert load(link) == experiment
    assert f'src="{link.replace("&", "&amp;")}#embed"' in frame
    assert page.session.download("game.html") == pltool.run(link).to_html()
    assert len(page.session.download("game.csv").splitlines()) == 21


def test_code_in_a_link_is_offered_and_never_run(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    page = Page().open("/descent", code)
    (editor,) = page.nodes("CodeEditor")
    assert (editor["offered"], editor["running"], page.trial) == (code, "", None)
    page.send(key=editor["key"], value=code)
    assert page.trial["code"] == code  # for the sandbox
    assert not (tmp_path / "ran").exists()


NOISY = """\
def with_step(step):
    def method(x, oracle):
        while True:
            x = x - step * (oracle.gradient(x) + np.random.randn(2))
            yield x
    return method
mine = with_step(0.02)
"""


@pytest.mark.parametrize("lab", EXAMPLES)
def test_the_python_that_share_gives_repeats_a_run_of_ones_own_algorithm(lab):
    page = Page().open(f"/{lab}").run_code(NOISY if lab == "descent" else EXAMPLES[lab])
    *_, python = page.send(key="share", value=None).nodes("Copyable")
    exec(python["text"], names := {})
    shown = pd.read_csv(io.StringIO(page.session.download(f"{lab}.csv")))
    pd.testing.assert_frame_equal(names["result"].trace, shown, check_dtype=False)
    assert "The settings alone" in page.text


def test_pin_keeps_the_run_of_ones_own_algorithm():
    page = Page().open("/descent").run_code(EXAMPLES["descent"])
    first = pltool.run(natively("descent")).summary["message"].partition(",")[0]
    page.send(key="pin", value=None).run_code(NOISY)
    (table,) = (each["html"] for each in page.nodes("Text") if "the pinned run" in each["html"])
    assert "momentum (your code)" in table
    assert first in table


def test_ones_own_algorithm_says_when_it_takes_a_rivals_place():
    for rivals, said in ((2, False), (3, True)):
        full = load({"lab": "descent", "rivals": [{"kind": "nesterov"}] * rivals})
        page = Page().open(link_to(full)).run_code(EXAMPLES["descent"])
        assert ("the last one" in page.text) == said


def test_a_stopped_run_stays_stopped_until_a_setting_changes(monkeypatch):
    monkeypatch.setattr(computing, "_FIRST_LOOK_SECONDS", 0)
    answers = [False]
    page = Page(is_wanted=lambda share: not answers or answers.pop())
    page.open("/game?rounds=30&version=1").send(stop=True)
    for key in ("present", "all-controls"):
        assert "stopped" in page.send(key=key, value=None).text
    assert "stopped" not in page.send(key="game:problem.beta", value="12").text


def test_a_preset_loses_no_typed_problem():
    problem = {"kind": "typed", "minimize": "(x - 3)^2 + y^2", "subject_to": ["x + 2y <= 1"]}
    page = Page().open(link_to(load({"lab": "game", "problem": problem, "rounds": 20})))
    typed = page.scene
    page.send(key="game:preset", value="The lens").send(key="game:problem.beta", value="12")
    assert page.send(key="game:preset", value="The lens").scene != typed
    assert page.send(key="game:preset", value="Back to your own settings").scene == typed


def test_a_challenge_to_write_an_algorithm_is_marked_on_the_students_own():
    lesson = read_lesson(LESSON)
    challenge, page = lesson.steps[1].question, Page(lesson).open("/lessons?lesson=own-step&step=2")
    assert "Solved" not in page.text  # though the built-in method meets the goal
    assert "Solved" not in page.run_code(challenge.code).text
    assert not page.work
    assert "Solved" in page.run_code(challenge.solution_code).text
    assert list(page.work.values()) == ["true"]
    (to_lab,) = (each for each in page.nodes("Link") if each["page"] == "descent")
    assert to_lab["code"] == challenge.solution_code
    query = [("lesson", "own-step"), ("step", "2")]
    reloaded = Page(lesson).send(open="lessons", query=query, work=page.work, code="")
    assert "You have solved this" in reloaded.text


def test_neither_a_command_nor_the_app_runs_a_lessons_code(command, tmp_path, monkeypatch):
    def lessons():
        from pltool._ui import lessons_page

        lessons_page()

    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\ndef mine"
    (tmp_path / "own.md").write_text(LESSON.read_text("utf-8").replace("def mine", trap), "utf-8")
    assert command("site", "--only-mine", "--lessons", tmp_path, "--out", tmp_path / "site")[0] == 0
    monkeypatch.setenv("PLTOOL_LESSONS", str(tmp_path))
    app = AppTest.from_function(lessons, default_timeout=60)
    app.query_params.update(lesson="own", step="2")
    assert "never runs" in app.run().info[0].value
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("solution.code", "solution.seed", "both code and solution.code"),
        ('lab = "descent"\nsteps = 10', 'lab = "landscape"\nsteps = 10', "runs only in descent"),
    ],
)
def test_a_faulty_challenge_to_write_code_is_refused(tmp_path, old, new, message):
    (path := tmp_path / "own.md").write_text(LESSON.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(pltool.PltoolError, match=message):
        read_lesson(path)


def test_a_withheld_answer_is_taken_but_not_marked():
    lesson = without_solutions(replace(read_lesson(LESSON), shows_solutions=False))
    page = Page(lesson).open("/lessons?lesson=own-step")
    (question,) = (each for each in page.nodes("Prose") if "<form>" in each["html"])
    page.send(key=question["key"], value="1")
    assert "You said 1." in page.text
    assert "0.25" not in page.text


def published(folder):
    contents = (path.read_bytes() for path in folder.rglob("*") if path.is_file())
    return b"".join(gzip.decompress(each) if each[:2] == b"\x1f\x8b" else each for each in contents)


@pytest.mark.thorough
def test_a_site_without_solutions_holds_none_even_from_an_earlier_one(command, tmp_path, runtime):
    site = ("site", "--live", "--only-mine", "--lessons", LESSON.parent, "--out", tmp_path)
    withheld = b"the best constant step", b"Two thirds suits", b"as the slider shows"
    (tmp_path / "notes.txt").write_text("the teacher's own")
    assert command(*site)[0] == 0
    first = published(tmp_path)
    assert command(*site, "--no-solutions")[0] == 0
    second = published(tmp_path)
    assert [(each in first, each in second) for each in withheld] == [(True, False)] * 3
    assert str(LESSON.parent).encode() not in first
    assert (tmp_path / "notes.txt").exists()
