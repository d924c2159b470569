"""The picture follows a held handle or slider by previews, which change nothing else."""

import pytest
from playwright.sync_api import expect

from pltool._experiment import load
from pltool._experiment.links import link_to

DESCENT = {"lab": "descent", "start": [2, 1], "steps": 40}
TYPED_GAME = {
    "lab": "game",
    "problem": {"kind": "typed", "minimize": "(x - 2)^2 + y^2", "shapes": [{"kind": "disc"}]},
    "start": [-1.5, -1.5],
    "rounds": 20,
}
CAPPED = {
    "kind": "typed",
    "minimize": "(x - 2)^2 + (y - 1)^2",
    "subject_to": ["x + y <= u"],
    "parameters": {"u": 2},
}


def opened(visitor, experiment):
    visitor.open(link_to(load(experiment))).settle()
    return visitor.state("run")


def hold_handle(visitor, source, target):
    visitor.page.mouse.move(*visitor.pixel("theta", *source))
    visitor.page.mouse.down()
    visitor.page.mouse.move(*visitor.pixel("theta", *target))


def hold_slider(visitor, label):
    """Gives a function that moves it to so many pixels from where it began."""
    thumb = visitor.page.get_by_role("slider", name=label).locator("../..")
    thumb.hover()
    box = thumb.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    visitor.page.mouse.down()
    return lambda pixels: visitor.page.mouse.move(x + pixels, y)


def expect_preview(visitor):
    expect(visitor.player).to_have_attribute("data-preview", "")


def expect_whole(visitor, run):
    expect(visitor.player).not_to_have_attribute("data-preview", "")
    expect(visitor.player).to_have_attribute("data-run", run)


def test_the_address_waits_for_the_release_and_then_opens_the_same_run(visitor):
    page, runs = visitor.page, [opened(visitor, DESCENT)]
    for hold in (
        lambda: hold_handle(visitor, (2, 1), (1, 1.5)),
        lambda: hold_slider(visitor, "Smoothness β")(25),
    ):
        address = page.url
        with visitor.new_run():
            hold()
            expect_preview(visitor)
            assert visitor.state("run") not in runs
            assert page.url == address
            page.mouse.up()
        visitor.wait_for_link(address.__ne__)
        runs.append(visitor.state("run"))
    assert "start=%5B1" in page.url
    visitor.open(page.url.removeprefix(visitor.address))
    assert visitor.state("run") == runs[-1]


@pytest.mark.parametrize(
    ("experiment", "slider", "changed"),
    [
        ({"problem": CAPPED}, "u u", "[data-panel=theta] .pl-title"),
        ({}, "Accuracy ε", ".pl-code li:nth-child(4) .pl-statement >> nth=0"),
    ],
    ids=["title", "code"],
)
def test_nothing_moves_while_a_preview_has_other_words(visitor, experiment, slider, changed):
    visitor.page.set_viewport_size({"width": 1024, "height": 900})
    opened(visitor, {"lab": "game", "rounds": 20, **experiment})
    parts = visitor.player.locator(".pl-stage :is(.pl-plot, .pl-code, .pl-buttons > *)")
    boxes = "(parts) => parts.map((part) => part.getBoundingClientRect().toJSON())"
    words = visitor.player.locator(changed)
    before, text = parts.evaluate_all(boxes), words.text_content()
    hold_slider(visitor, slider)(200)
    expect(words).not_to_have_text(text)
    expect_preview(visitor)
    assert parts.evaluate_all(boxes) == before
    visitor.page.mouse.up()


def test_a_refused_value_leaves_no_preview_and_a_short_run_leaves_the_playhead(visitor):
    run = opened(visitor, DESCENT | {"objective": {"kind": "quadratic", "mu": 0.5, "beta": 2}})
    move = hold_slider(visitor, "Steps T")
    move(-200)
    expect(visitor.player).not_to_have_attribute("data-frames", "41")
    move(0)
    expect_whole(visitor, run)
    visitor.page.mouse.up()
    assert visitor.state("frame") == "40"

    move = hold_slider(visitor, "PL constant μ")
    move(15)
    expect_preview(visitor)
    move(200)  # past β
    expect_whole(visitor, run)
    visitor.page.mouse.up()
    expect(visitor.page.get_by_text("cannot exceed")).to_be_visible()
    expect_whole(visitor, run)


def test_a_preview_goes_if_only_the_whole_run_is_refused(visitor):
    """The scaling repeats the run with four times the rounds, which a preview does not."""
    flat = {"kind": "quadratic", "mu": 1e-6, "beta": 10}
    tracking = {"objective": flat, "epsilon": 1, "rounds": 10, "scale_against": "rounds"}
    run = opened(visitor, {"lab": "tracking", **tracking})
    hold_slider(visitor, "Rounds T")(40)
    expect_preview(visitor)
    expect(visitor.panel("scaling")).to_have_attribute("inert", "")
    visitor.page.mouse.up()
    expect(visitor.page.get_by_text("past the limit")).to_be_visible()
    expect_whole(visitor, run)


@pytest.mark.thorough
def test_the_run_of_an_earlier_drag_does_not_replace_the_preview_of_the_next(visitor):
    opened(visitor, {"lab": "game", "start": [1.5, 1], "rounds": 1000})
    address, mouse = visitor.page.url, visitor.page.mouse
    hold_handle(visitor, (1.5, 1), (1, 1.5))
    expect_preview(visitor)
    x, y = visitor.pixel("theta", 1, 1.5)
    mouse.up()
    mouse.down()
    mouse.move(x - 60, y + 60)
    visitor.wait_for_link(address.__ne__)
    expect_preview(visitor)
    mouse.up()


@pytest.mark.thorough
def test_a_view_that_previews_lack_fades_and_stays_chosen(visitor):
    opened(visitor, TYPED_GAME)
    panel = visitor.panel("theta")
    panel.get_by_role("button", name="Proof").click()
    title = panel.locator(".pl-title").inner_text()
    with visitor.new_run():
        hold_slider(visitor, "Rounds T")(25)
        expect(panel).to_have_attribute("inert", "")
        assert panel.locator(".pl-title").inner_text() == title
        visitor.page.mouse.up()
    expect(panel).not_to_have_attribute("inert", "")


@pytest.mark.thorough
def test_no_contour_is_made_up_where_a_preview_has_no_grid(visitor):
    """The axes stay under a held handle, while the preview frames the nearer start closely."""
    far = {"objective": {"kind": "quadratic"}, "domain": {"kind": "whole_space"}, "start": [9, 9]}
    opened(visitor, DESCENT | far)
    x, y = visitor.pixel("theta", 7, 9)
    painted = """({panel: {canvas}}, [x, y]) => {
        const {left, top} = canvas.getBoundingClientRect();
        const {data} = canvas.getContext("2d").getImageData(x - left, y - top, 14, 14);
        return data.filter((alpha, i) => i % 4 === 3 && alpha > 0).length / 14 ** 2;
    }"""
    assert visitor.panel("theta").evaluate(painted, [x, y]) == 1
    hold_handle(visitor, (9, 9), (1, 1))
    expect_preview(visitor)
    assert visitor.panel("theta").evaluate(painted, [x, y]) < 0.5
    visitor.page.mouse.up()
