"""Words on the canvas can be read, and hide nothing."""

import re

import pytest
from playwright.sync_api import expect

from pltool._experiment import load
from pltool._experiment.links import link_to
from tests.browser.reading import collisions, overlap, record_text, text_on
from tests.support import one_in

DIVERGING = [
    {
        "lab": "game",
        "problem": {"kind": "typed", "minimize": "x^2 + y^2", "subject_to": ["x + y >= 1"]},
        "lambda_player": {"kind": "ascent"},
        "theta_player": {"kind": "gradient_step", "step": 3},
    },
    {"lab": "descent", "method": {"step": 4}, "steps": 400},
    {"lab": "sgd", "step": 2, "runs": 5},
    {"lab": "projection", "point": [-9e8, 7.5e8], "domain": {"center": [-8e8, 7e8]}},
    {"lab": "regret", "payoffs": {"kind": "table", "rows": [[1e9, -1e9], [-1e9, 1e9]]}},
]


@pytest.mark.parametrize("experiment", one_in(3, DIVERGING), ids=lambda each: each["lab"])
def test_huge_ranges_have_ticks_that_can_be_read(visitor, experiment):
    record_text(visitor.open(link_to(load(experiment))))
    visitor.unfold_charts()
    for panel in visitor.player.locator("[data-panel]").all():
        ticks = text_on(panel, "axes")
        assert not collisions(ticks)
        words = " ".join(each["text"] for each in ticks + text_on(panel, "marks"))
        assert words
        assert not re.search(r"\binf\b|Infinity|NaN|\de[+-]\d", words)


@pytest.mark.parametrize("link", ["/game", "/game?problem.kind=typed&rounds=5&version=1"])
def test_no_buttons_shorten_a_title(visitor, link):
    visitor.open(link).unfold_charts()
    shortened = """(titles) => titles.filter((title) => {
        const buttons = title.closest(".pl-header").querySelector(".pl-buttons");
        const [own, theirs] = [title, buttons].map((each) => each.getBoundingClientRect());
        const beside = theirs.left >= own.right && theirs.top < own.bottom - 5;
        return buttons.children.length && beside && title.scrollWidth > title.clientWidth;
    }).map((title) => title.textContent)"""
    plots = visitor.player.locator(".pl-plot")
    for width in (1180, 1024, 900, 390):
        visitor.page.set_viewport_size({"width": width, "height": 600})
        assert not visitor.player.locator(".pl-title").evaluate_all(shortened)
        assert all(plot.bounding_box()["height"] > 60 for plot in plots.all())


@pytest.mark.parametrize("shape", ["+ Half-plane", "+ Disc"])
def test_no_label_covers_a_new_constraints_handles(visitor, shape):
    visitor.open("/game").settle()
    with visitor.new_run():
        visitor.player.get_by_role("button", name=shape).click()
    record_text(visitor)
    panel = visitor.panel("theta")
    places = panel.evaluate(
        """({panel: {view, plot}}) => view.marks
            .filter((mark) => mark.removes || mark.origin)
            .map(({at: {data}}) => [plot.x.pixel(data[0]), plot.y.pixel(data[1])])"""
    )
    cross = panel.evaluate(
        """({panel: {plot}}) => plot.controls
            .filter(({width}) => width === 13 * plot.zoom)
            .flatMap(({left, top, width}) => [left + width / 2, top + width / 2])"""
    )
    for frame in (0, 30, 299):
        visitor.seek(frame)
        labels = text_on(panel, "marks")
        assert "best known" in [each["text"] for each in labels]
        for x, y in (*places, cross):
            spot = {"left": x - 5, "right": x + 5, "top": y - 5, "bottom": y + 5}
            assert not [each["text"] for each in labels if overlap(each, spot)]


@pytest.mark.thorough
def test_a_video_holds_the_whole_of_a_long_caption(phone):
    phone.open(link_to(load("three-phases", ["rounds=20"])))
    record_text(phone)
    phone.player.get_by_role("button", name="Record").tap()
    expect(phone.player).not_to_have_attribute("data-frame", re.compile("^(0|19)$"))
    with phone.page.expect_download():
        phone.player.get_by_role("button", name="Pause").tap()
    pieces = phone.page.evaluate(
        """() => {
            const {canvas} = written.find(({text}) => text.startsWith("Round "));
            return written.filter((each) => each.canvas === canvas).map((e) => [e.text, e.inside]);
        }"""
    )
    assert all(inside for _, inside in pieces)
    assert phone.player.locator(".pl-caption").inner_text() in "".join(text for text, _ in pieces)


def test_eight_stocks_have_eight_colours(visitor):
    visitor.open(link_to(load({"lab": "regret", "rounds": 20, "payoffs": {"stocks": 8}})))
    colors = visitor.panel("market").evaluate(
        "({panel}) => panel.view.marks.map((mark) => panel.plot.theme.color(mark.color))"
    )
    assert len(set(colors)) == 8 + 2
