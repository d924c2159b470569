"""What every scene owes a reader who asks what a panel shows."""

import re
from functools import cache

from pltool._lessons import lesson_files
from pltool._lessons.reading import read_lesson


@cache
def step_titles(slug):
    return [step.title for step in read_lesson(lesson_files()[slug], slug).steps]


def assert_sound(explanation):
    assert len(re.findall(r"\.(?: |$)", explanation.text)) in (2, 3), explanation.text
    step = explanation.taught_in
    assert dict(enumerate(step_titles(step.lesson), start=1))[step.number] == step.title


def assert_explained(scene, experiment):
    assert {*scene.panels, *" ".join(scene.layout).split()} <= {*experiment.panels.split()}
    defined = {each.name for each in scene.definitions}
    for key, views in scene.panels.items():
        for view in views:
            assert view.explanation, f"{key}/{view.name}"
            assert_sound(view.explanation)
            assert set(view.explanation.terms) <= defined
            # Or the pointer could only speak of "the height".
            assert view.x or view.explanation.quantity, f"{key}/{view.name}"
    if scene.algorithm:
        assert_sound(scene.algorithm.explanation)
