"""The first page: a short essay with live figures, and then the way to each lab."""

from collections.abc import Callable, Iterator

from pltool._experiment.links import query_of
from pltool._labs import COURSE, LABS
from pltool._lessons import home
from pltool._lessons.proof import experiment_of
from pltool._pages.elements import Columns, Element, Figure, Group, Link, Prose, Text

_ONWARD = (
    "<h2>Where to go next</h2><p>The lessons teach all of this from the first gradient step, and "
    "ask you to predict as you go. In the labs every setting is yours, and you can type a problem "
    "of your own.</p>"
)


def essay(section_at: Callable[[int], home.Section]) -> Iterator[Element]:
    yield Prose("title", home.heading())
    for index in range(len(home.essay().steps)):
        section = section_at(index)
        words = Prose(f"essay:{index}", section.html)
        figure = Figure(f"home:player:{index}", section.scene, section.playback)
        yield Group(f"essay-section-{index}", [Columns([[words], [figure]], [1, 1.7], "wide")])
    last_run, _ = experiment_of(home.essay().steps[-1], {})
    ways = [
        Link("begin", "**Begin the lessons →**", "lessons"),
        Link("change", "**Change this game yourself →**", "game", query_of(last_run)),
    ]
    cards = [list(_card(number, part)) for number, part in enumerate(COURSE, start=1)]
    yield Group(
        "essay-onward",
        [
            Prose("onward", _ONWARD),
            Group("essay-buttons", ways, row=True),
            Group("cards", [Columns(cards, look="cards")]),
        ],
    )


def _card(number: int, part: str) -> Iterator[Element]:
    yield Text(f"### {number}. {part}")
    for name in COURSE[part]:
        yield Link(name, f"**{LABS[name].title} →**", name)
        yield Text(LABS[name].about, "caption")
