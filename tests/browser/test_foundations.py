import numpy as np
import pytest
from playwright.sync_api import expect

from pltool._experiment import load
from pltool._experiment.links import link_to


def test_a_projection_follows_its_point_while_the_button_is_still_down(visitor):
    visitor.open("/projection").settle()
    mouse = visitor.page.mouse
    mouse.move(*visitor.pixel("set", *load("obtuse-angle").point))
    mouse.down()
    mouse.move(*visitor.pixel("set", 0, 0.5))
    expect(visitor.player.locator(".pl-caption")).to_contain_text("x is in the set")
    link = visitor.page.url
    mouse.up()
    visitor.wait_for_link(lambda new: new != link)
    assert load(visitor.page.url).point == pytest.approx((0, 0.5), abs=0.05)


def test_one_coordinate_of_many_is_dragged(visitor):
    before = np.array(load("isotonic").point)
    visitor.open(link_to(load("isotonic"))).settle()
    visitor.page.mouse.move(*visitor.pixel("set", 5, before[4]))
    visitor.page.mouse.down()
    with visitor.new_run():
        visitor.page.mouse.move(*visitor.pixel("set", 5, -1))
        visitor.page.mouse.up()
    before[4] = -1
    assert load(visitor.page.url).point == pytest.approx(before, abs=0.05)


@pytest.mark.thorough
def test_a_click_on_the_ratio_map_moves_the_probe_and_the_surface_unfolds(visitor):
    visitor.open("/landscape").settle()
    with visitor.new_run():
        visitor.page.mouse.click(*visitor.pixel("ratio", -2, 3))
    assert load(visitor.page.url).start == pytest.approx((-2, 3), abs=0.1)
    visitor.page.get_by_text("The surface in 3-D").click()
    expect(visitor.page.get_by_test_id("stPlotlyChart")).to_be_visible()
