"""A lab's page in the live site, region by region, in the order that they are ready."""

from collections.abc import Callable, Iterator, Sequence

from pltool._engine.core.progress import silent
from pltool._labs.common.lab import Experiment
from pltool._labs.common.prose import with_terms
from pltool._lessons.lesson import CODING_LABS
from pltool._live.elements import Heading
from pltool._live.own_algorithm import EXAMPLES, is_full
from pltool._live.state import LiveState
from pltool._pages.downloads import model_downloads
from pltool._pages.duality import PRICES_FOLLOW, prices
from pltool._pages.elements import Columns, Element, Folder, Group, Slot, Text
from pltool._pages.findings import findings
from pltool._pages.form import chosen_controls
from pltool._pages.heading import heading, heading_buttons
from pltool._pages.messages import comparison, messages
from pltool._pages.sidebar import Enter, sidebar
from pltool._render.markup import to_html

Regions = Iterator[tuple[str, Sequence[Element]]]

_NEEDS_APP = (
    "This page computes in your browser. Reading tables, sweeps, "
    "3-D surfaces, figures as PDF or SVG and SciPy's second opinion need the pltool app. "
    "[Licences](runtime/licences.txt)"
)


def lab_page(state: LiveState, enter: Enter, share: Callable[[], None]) -> Regions:
    experiment, mistake = state.check()
    prices_await_run = state.lab == "duality"
    if not prices_await_run:
        yield "sidebar", _sidebar(state, experiment, enter)
    yield "heading", [_heading(state, experiment, share)]
    if experiment is not None and not state.awaits_choice:
        mistake = state.run(experiment, silent)
    yield "stage", [messages(state, mistake), *([state.figure()] if state.shown else [])]
    if prices_await_run:
        yield "sidebar", _sidebar(state, experiment, enter)
    answers: list[Element] = []
    if state.shown:
        answers += comparison(state)
        if state.lab == "fairness":
            answers.append(Group("", model_downloads(state.shown), row=True))
        answers += findings(state, state.shown)
    yield "answers", [Group("answers", answers, tight=True), Text(_NEEDS_APP, "caption")]


def _has_sidebar(state: LiveState) -> bool:
    return state.display.controls is None and not state.display.present


def _sidebar(state: LiveState, experiment: Experiment | None, enter: Enter) -> list[Element]:
    if not _has_sidebar(state):
        return []
    elements: list[Element] = []
    for each in sidebar(state, experiment, enter, PRICES_FOLLOW):
        elements += prices(state) if isinstance(each, Slot) else [each]
    if state.lab in CODING_LABS:
        elements.insert(1, _editor(state, experiment))
    return [Group("settings", elements)]


def _editor(state: LiveState, experiment: Experiment | None) -> Folder:
    editor = state.editor(EXAMPLES[state.lab])
    parts: list[Element] = [editor]
    if state.code and experiment and is_full(experiment):
        parts.append(Text("This race is full, so yours takes the last one's place.", "caption"))
    return Folder(f"{editor.key}:folder", "Write your own algorithm", lambda: parts)


def _heading(state: LiveState, experiment: Experiment | None, share: Callable[[], None]) -> Group:
    (title, sentence), display = heading(state), state.display
    words = Heading("title", to_html(f"# {title}") + with_terms(to_html(sentence), state.lab))
    parts: list[Element] = [Group("", [words, *heading_buttons(state, share)], row=True)]
    if display.controls:
        parts.append(Columns(chosen_controls(state, display.controls), look="apart"))
    if state.came_with_code and state.lab in CODING_LABS and not _has_sidebar(state):
        parts.append(_editor(state, experiment))
    return Group("presenting" if display.present else "heading", parts)
