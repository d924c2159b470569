"""What any experiment owes, whatever its values."""

import json
import pickle
import re
import time
import tomllib

import numpy as np

import pltool
from pltool._experiment import load
from pltool._experiment.files import to_toml
from pltool._experiment.links import link_to
from pltool._labs import outcome_of
from pltool._render.wire import encode
from tests.any_experiment import recounts

NAN = re.compile(r"\bnan\b", re.IGNORECASE)
UNDEFINED_FIGURE = re.compile(r"(gap \w+|from|objective|of) undefined")  # how NaN is written
BLAME = re.compile(r"assumption fails|Suspect the (given|estimated)")
# A group with no rows has no rate, and a model that favours nobody has no ratio. These are null.
MAY_BE_UNDEFINED = ("rate", "low", "high", "ratio", "level_reached")


class _TooLongError(Exception):
    pass


def examine(data, *, seconds=np.inf, verdicts=None):
    """How the experiment ended. Raises if that was neither a sound result nor a refusal.

    `verdicts` is a Counter of those that its checks gave.
    """
    due = time.process_time() + seconds

    def progress(share):
        if time.process_time() > due:
            raise _TooLongError

    try:
        experiment = load(data)
    except pltool.PltoolError:
        return "refused"
    assert load(link_to(experiment)) == experiment, "the link opens another experiment"
    assert load(tomllib.loads(to_toml(experiment))) == experiment, "the file holds another"
    try:
        outcome = outcome_of(experiment, progress)
    except pltool.PltoolError:
        return "refused"
    except _TooLongError:
        return "cut short"

    outcome = pickle.loads(pickle.dumps(outcome))  # as it comes from the app's workers
    result = pltool.Result(experiment, outcome)
    json.dumps(result.summary, allow_nan=False)
    result.trace.to_csv()
    report = outcome.report
    for sentence in (report.message, *report.warnings, *(each.reason for each in report.checks)):
        assert not NAN.search(sentence), f"NaN in: {sentence}"
    if report.status == "completed":
        assert not UNDEFINED_FIGURE.search(report.message), report.message
    for check in report.checks:
        if verdicts is not None:
            verdicts[check.verdict] += 1
        # A rule is a wish and not a theorem: the rows may allow no decisions that meet it.
        admitted = check.name == "rule" and " misses " in report.message
        assert check.verdict != "violated" or admitted or BLAME.search(check.reason), (
            f"{check.name} is violated: {check.reason}"
        )
    with np.errstate(all="ignore"):
        if report.status == "completed":
            assert not (places := list(_nans(outcome.details()))), f"NaN at {places[0]}"
            getattr(recounts, experiment.lab)(result.summary, result.trace, experiment, outcome)
        for note in outcome.notes():
            assert not NAN.search(note.markdown), f"NaN in the note {note.title}"
        encode(scene := outcome.scene(experiment))
        assert {*scene.panels} <= {*experiment.panels.split()}
    return report.status


def _nans(value, path="summary"):
    """`Result.summary` turns NaN into null, so it is looked for before that."""
    if isinstance(value, dict | list | tuple):
        for name, item in value.items() if isinstance(value, dict) else enumerate(value):
            if name not in MAY_BE_UNDEFINED:
                yield from _nans(item, f"{path}.{name}")
    elif isinstance(value, float | np.ndarray) and np.isnan(value).any():
        yield path
