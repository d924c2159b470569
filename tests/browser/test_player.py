import re

import pytest
from playwright.sync_api import expect

import pltool
from pltool._experiment import load
from pltool._experiment.links import link_to
from pltool._experiment.presets import presets_of
from pltool._labs import LABS

THETA = (214, 25, 92)


def picture(visitor, key):
    return visitor.panel(key).locator("canvas").evaluate("canvas => canvas.toDataURL()")


def color_at(visitor, key, x, y):
    return tuple(
        visitor.panel(key).evaluate(
            """({panel: {plot}}, [x, y]) => [...plot.context.getImageData(
                plot.x.pixel(x), plot.y.pixel(y), 1, 1).data.slice(0, 3)]""",
            [x, y],
        )
    )


@pytest.mark.parametrize("lab", LABS)
def test_a_lab_draws_every_view_and_fits_a_laptop(visitor, lab):
    visitor.open(f"/{lab}").settle()
    timeline = visitor.player.locator(".pl-timeline").bounding_box()
    assert timeline["y"] + timeline["height"] <= 768
    expect(visitor.player.locator(".pl-caption")).not_to_contain_text(re.compile("{|undefined"))
    visitor.unfold_charts()
    for button in visitor.player.locator("[aria-pressed]").all():
        button.click()
        expect(button).to_have_attribute("aria-pressed", "true")
    assert load(visitor.page.url) == presets_of(lab)[0].experiment


def test_it_plays_on_opening_unless_motion_is_reduced(visitor):
    assert visitor.open("/game").state("playing") == "false"
    visitor.page.emulate_media(reduced_motion="no-preference")
    visitor.open("/game")
    expect(visitor.player).not_to_have_attribute("data-frame", visitor.state("frame"))
    visitor.player.get_by_role("button", name="Pause").click()
    expect(visitor.player).to_have_attribute("data-playing", "false")


def test_theta_is_painted_where_the_trace_has_it(visitor):
    trace = pltool.run("lens").trace
    visitor.open("/game")
    for frame in (0, 12):
        visitor.seek(frame)
        assert color_at(visitor, "theta", trace.theta_1[frame], trace.theta_2[frame]) == THETA
        expect(visitor.player.locator(".pl-caption")).to_contain_text(
            f"{trace.calls[frame]} gradient"
        )
    visitor.seek(0)
    assert color_at(visitor, "theta", trace.theta_1[12], trace.theta_2[12]) != THETA


def test_scrubbing_back_restores_every_layer_on_one_round(visitor):
    visitor.open("/game").seek(0)
    panels = "theta", "lambda", "matrix", "calls"
    visitor.page.wait_for_timeout(300)
    first = [picture(visitor, key) for key in panels]
    visitor.player.get_by_role("button", name="Play", exact=True).click()
    expect(visitor.player).to_have_attribute("data-frame", re.compile(r"\d\d"))
    visitor.player.get_by_role("button", name="Pause").click()
    expect(visitor.player).to_have_attribute("data-playing", "false")
    assert {visitor.panel(key).get_attribute("data-frame") for key in panels} == {
        visitor.state("frame")
    }
    assert all(picture(visitor, key) != was for key, was in zip(panels, first, strict=True))
    visitor.seek(0)
    assert [picture(visitor, key) for key in panels] == first


def test_zoom_playhead_and_play_state_outlive_a_slider_move(visitor):
    visitor.open("/game").seek(40)
    visitor.page.mouse.move(*visitor.pixel("theta", 0, 0))
    visitor.page.mouse.wheel(0, -200)
    expect(visitor.panel("theta")).to_have_attribute("data-zoom", "1.56")
    with visitor.new_run():
        visitor.nudge("β")
    assert (visitor.state("frame"), visitor.state("playing")) == ("40", "false")
    visitor.player.get_by_role("button", name="Play", exact=True).click()
    with visitor.new_run():
        visitor.nudge("ε")
    assert visitor.state("playing") == "true"
    expect(visitor.panel("theta")).to_have_attribute("data-zoom", "1.56")


def test_keys_step_seek_play_and_fill_the_screen(visitor):
    visitor.open("/game")
    for key, frame in (("Home", 0), ("ArrowRight", 1), ("Shift+ArrowRight", 11), ("End", 299)):
        visitor.page.keyboard.press(key)
        expect(visitor.player).to_have_attribute("data-frame", str(frame))
    visitor.page.keyboard.press("Space")
    expect(visitor.player).to_have_attribute("data-playing", "true")
    visitor.page.keyboard.press("f")
    visitor.page.wait_for_function("document.fullscreenElement?.dataset.testid === 'pltool-player'")


def test_hover_reads_the_function_under_the_pointer(visitor):
    visitor.open(link_to(load({"lab": "game", "problem": {"kind": "catalogue", "shapes": []}})))
    visitor.page.mouse.move(*visitor.pixel("theta", -2, 1))
    tooltip = visitor.panel("theta").locator(".pl-tooltip")
    expect(tooltip).to_contain_text("), L is about")
    x, y, value = map(float, re.findall(r"-?\d+(?:\.\d+)?", tooltip.inner_text().replace("−", "-")))
    assert value == pytest.approx((0.5 * x**2 + 4 * y**2) / 2, rel=0.01)


def test_a_slice_follows_the_current_point(visitor):
    problem = {"kind": "typed", "minimize": "x^2 + y^2 + (z - 1)^4 + 3z"}
    players = {"theta_player": {"kind": "gradient_step", "step": 0.02}}
    experiment = {"lab": "game", "rounds": 30, "start": [1, 1, 2], "problem": problem, **players}
    visitor.open(link_to(load(experiment)))
    for frame in (0, 29):
        visitor.seek(frame)
        visitor.page.mouse.move(*visitor.pixel("theta", -0.5 - frame / 100, 0.5))
        tooltip = visitor.panel("theta").locator(".pl-tooltip")
        expect(tooltip).to_contain_text("At (−0." + ("7" if frame else ""))
        x, y, value = map(
            float, re.findall(r"-?\d+(?:\.\d+)?", tooltip.inner_text().replace("−", "-"))
        )
        z = pltool.run(experiment).trace.theta_3[frame]
        assert value == pytest.approx(x**2 + y**2 + (z - 1) ** 4 + 3 * z, rel=0.01)


def test_the_player_follows_a_dark_theme(visitor):
    visitor.page.emulate_media(color_scheme="dark")
    assert max(color_at(visitor.open("/game"), "theta", 1.5, -1.5)) < 100
