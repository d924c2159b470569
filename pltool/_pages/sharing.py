"""What Share offers: a link with its options, the run as Python, and opening a file."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from pltool._engine.core.user_code import PLACEHOLDER, code_seed
from pltool._experiment.files import read_toml
from pltool._experiment.schema import dump
from pltool._labs.common.lab import MAX_ROUNDS
from pltool._pages.elements import CountBox, Element, Several, Toggle
from pltool._pages.entries import control_titles
from pltool._pages.lab_state import LabState
from pltool._scene.algorithm import ALGORITHM
from pltool._serving.showing import Contents

_MOST_CONTROLS = 6


def link_options(state: LabState, contents: Contents) -> Iterator[Element]:
    """They set `state.link`, which is first cleared of what this run lacks."""
    panels = contents.titles | ({ALGORITHM: "The algorithm"} if contents.has_algorithm else {})
    controls, link = control_titles(state.draft), state.link
    state.link = link = replace(
        link,
        panels=tuple(key for key in link.panels or () if key in panels) or None,
        controls=link.controls and tuple(path for path in link.controls if path in controls),
    )

    def put(**options: Any) -> None:
        state.link = replace(state.link, **options)

    yield Toggle(
        "link:present",
        "For the projector",
        link.present,
        lambda on: put(present=on),
        help="Large type, and no sidebar.",
    )
    yield CountBox(
        "link:round",
        "Pause at round",
        link.round,
        lambda round: put(round=round),
        MAX_ROUNDS,
        "none: play from the start",
    )
    yield Several(
        "link:panels",
        "Panels",
        list(link.panels or ()),
        lambda keys: put(panels=tuple(keys) or None),
        panels,
        "all",
    )
    yield Toggle(
        "link:hidden",
        "Hide the controls",
        link.controls is not None,
        lambda on: put(controls=() if on else None),
        help="Students see only the ones that you keep.",
    )
    if link.controls is not None:
        yield Several(
            "link:controls",
            "But keep these",
            list(link.controls),
            lambda paths: put(controls=tuple(paths)),
            controls,
            "none",
            _MOST_CONTROLS,
        )


def python_for(state: LabState) -> str:
    """A script that repeats the run on show."""
    assert state.shown_for
    data, opening = dump(state.shown_for.experiment), "import pltool\n"
    settings = "".join(f"    {name!r}: {value!r},\n" for name, value in data.items())
    if code := state.shown_code:
        seeding = f"\nnp.random.seed({code_seed(data['seed'])})\n" if "random" in code else ""
        opening = f"import numpy as np\n{opening}{seeding}\n{code.strip()}\n"
        settings = re.sub(f"'{PLACEHOLDER}([^']+)'", r"\1", settings)
    return (
        f"{opening}\nexperiment = {{\n{settings}}}\n\nresult = pltool.run(experiment)\n"
        'print(result.summary["message"])\nprint(result.trace)\n'
    )


def open_file(state: LabState, read: Callable[[], str]) -> None:
    state.open(lambda: read_toml(read(), "It"), "The file", as_keys=True)
