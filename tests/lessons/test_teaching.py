"""Numbers as answers, and what a teacher's site leaves out."""

import base64
import json
import re
import struct

import pytest

from pltool import PltoolError
from pltool._cli.site import site
from pltool._lessons.estimates import accepts, answer_of, format_answer, read_number
from pltool._lessons.proof import prove, run_step
from pltool._lessons.reading import read_lesson

LESSON = """# Homework

```lesson
version = 2
```

Due on Friday.

## How far?

```experiment
lab = "descent"
steps = 5
start = [2.7183, 0]
objective = { kind = "quadratic", mu = 1.0, beta = 4.0 }
show = { panels = ["theta"] }
```

```predict
question = "Where is $x$ after a step?"
answer = "trace.theta_1.1"
tolerance = 0.0001
```

FIRST-SECRET ![](plot.svg)

## Which way?

```experiment
lab = "descent"
steps = 5
show = { panels = ["gap"] }
```

```predict
question = "The gap goes…"
options = ["Up", "Down"]
answer = 2
```

SECOND-SECRET

## Make a zero

```experiment
preset = "sparse-corners"
point = [2.6, 1.8]
show = { panels = ["set"], controls = ["point"] }
```

```challenge
goals = { "The first coordinate goes to 0" = "abs(projection.0) < 1.2345e-9" }
solution = { point = [1.6125, 3.8375] }
```

THIRD-SECRET
"""
PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg"><title>The answer</title></svg>'
SECRETS = [
    *(f"{place}-SECRET".encode() for place in ("FIRST", "SECOND", "THIRD")),
    b"2.0387",
    b"<strong>Down",
    b"3.8375",
    base64.b64encode(PICTURE),
    struct.pack("<f", 2.7183 * 3 / 4),
    struct.pack("<f", 3.8375),
]


def written(folder, text=LESSON):
    (folder / "plot.svg").write_bytes(PICTURE)
    (path := folder / "01-homework.md").write_text(text, "utf-8")
    return path


def published(folder, *flags):
    """By file: its bytes, followed by those of the scenes in it."""
    site(["--lessons", str(folder), "--out", str(folder / "out"), *flags], standalone_mode=False)
    pages = {path.name: path.read_bytes() for path in (folder / "out").iterdir()}
    return {name: page + b"".join(scenes_in(page)) for name, page in pages.items()}


def scenes_in(page):
    return [base64.b64decode(each) for each in re.findall(rb'data-scene="([\w+/=]+)"', page)]


@pytest.mark.parametrize("text", ["0.25", " 1/4 ", "25%", "2.5e-1", ".25", "sqrt(1/16)", "−(−.25)"])
def test_a_number_is_read_as_students_type_it(text):
    assert read_number(text) == pytest.approx(0.25)


@pytest.mark.parametrize("text", ["", "0,25", "x", "about 3", "1/0", "nan", "1e999", "1" * 500])
def test_what_is_not_a_number_is_refused(text):
    with pytest.raises(PltoolError, match="number"):
        read_number(text)


@pytest.mark.parametrize(
    ("answer", "tolerance", "right", "wrong"),
    [
        ("0.3", "0.1", [0.2, 0.4], [0.199, 0.401]),
        ("-200", '"5%"', [-190, -210], [-189, -211, 200]),
        ("12345", "0", [12345], [12346]),
        ('"trace.theta_1.1"', "0.0001", [2.0387, 2.0388], [2.04]),
    ],
)
def test_a_number_is_right_within_its_tolerance(tmp_path, answer, tolerance, right, wrong):
    text = LESSON.replace('"trace.theta_1.1"', answer).replace("0.0001", tolerance)
    step = read_lesson(written(tmp_path, text)).steps[0]
    value = answer_of(step.question, run_step(step).quantities)
    shown = read_number(format_answer(step.question, value).replace(",", ""))
    marked = [accepts(step.question, value, guess) for guess in (shown, *right, *wrong)]
    assert marked == [True] * (1 + len(right)) + [False] * len(wrong)


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("0.0001", "-1", "line 22: tolerance: give a number"),
        ("0.0001", '"a bit"', "line 22: tolerance: give a number"),
        ("tolerance = 0.0001", "", "line 21: give options to choose from, or a tolerance"),
        ("trace.theta_1.1", "status", "line 21: answer: status is not a number"),
        ("trace.theta_1.1", "stpe", "line 21: answer: .* Did you mean step"),
        ("version = 2", 'version = 2\nsolutions = "no"', "line 5: solutions: .* true or false"),
    ],
)
def test_a_teachers_mistake_is_named_with_its_line(tmp_path, right, wrong, cause):
    with pytest.raises(PltoolError, match=cause):
        prove(read_lesson(written(tmp_path, LESSON.replace(right, wrong))))


@pytest.mark.parametrize("by_flag", [True, False])
def test_withheld_solutions_are_in_none_of_the_published_files(tmp_path, by_flag):
    written(tmp_path)
    files = published(tmp_path, "--only-mine")
    assert set(files) == {"index.html", "lesson-homework.html"}
    assert [each for each in SECRETS if each not in files["lesson-homework.html"]] == []

    if not by_flag:
        written(tmp_path, LESSON.replace("version = 2", "version = 2\nsolutions = false"))
    files = published(tmp_path, "--only-mine", *["--no-solutions"] * by_flag)
    everything = b"".join(files.values())
    assert [each for each in [*SECRETS, b"1.2345e-9"] if each in everything] == []
    assert all(each in everything for each in (b"after a step?", b"Down", b"goes to 0"))
    for scene in scenes_in(files["lesson-homework.html"])[:2]:
        scene = scene[4 + struct.unpack_from("<I", scene)[0] :]
        header = json.loads(scene[4 : 4 + struct.unpack_from("<I", scene)[0]])
        assert header["clock"]["shape"] == [1]


def test_an_earlier_sites_pages_are_not_left_to_give_solutions_away(tmp_path):
    written(tmp_path)
    (tmp_path / "out").mkdir()
    (tmp_path / "out/lesson-old.html").write_text("A solution")
    with pytest.raises(PltoolError, match=r"still holds lesson-old\.html"):
        published(tmp_path, "--only-mine")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["lesson-old.html"]


def test_only_mine_needs_a_folder(tmp_path):
    with pytest.raises(PltoolError, match="--lessons DIR"):
        site(["--only-mine", "--out", str(tmp_path)], standalone_mode=False)
