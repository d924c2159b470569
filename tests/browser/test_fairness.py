import json

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driver import Visitor


def upload(visitor, rows):
    random = np.random.default_rng(0)
    team, skill = random.integers(2, size=rows), random.normal(size=rows)
    hired = skill + team + random.normal(size=rows) > 0.5
    columns = {"skill": skill, "**team**": np.where(team, "<b>x</b>", "=1+1"), "hired": hired * 1}
    content = pd.DataFrame(columns).to_csv(index=False).encode()
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": content}
    visitor.page.locator("input[type=file]").set_input_files(file)
    expect(visitor.page.get_by_text(f"mine.csv: {rows} rows")).to_be_visible()


def download(visitor, what):
    with visitor.page.expect_download() as started:
        visitor.page.get_by_role("button", name=f"Download the {what}").click()
    return started.value.path()


def test_an_upload_belongs_to_its_visitor(visitor, browser, address):
    page = visitor.open("/fairness").page
    visitor.choose("Data", "Your own table")
    upload(visitor, 400)
    expect(page.get_by_test_id("stDataFrame")).to_be_visible()
    page.get_by_role("button", name="Pin run").click()  # there is no run to pin yet
    visitor.settle()
    visitor.choose("Label", "hired")
    visitor.settle()
    visitor.choose("Groups", "**team**")
    page.keyboard.press("Escape")
    visitor.wait_for_picture()
    expect(page.get_by_role("cell", name="<b>x</b>", exact=True).first).to_be_visible()
    expect(
        page.get_by_role("heading", name="Training: selection rate by “**team**”")
    ).to_be_visible()
    assert json.loads(download(visitor, "model").read_text())["rule"] == "four-fifths"
    assert "&lt;b&gt;x" in download(visitor, "report").read_text(encoding="utf-8")
    assert len(pd.read_csv(download(visitor, "predictions"))) == 400

    other = Visitor(browser, address)
    other.page.goto(page.url)
    expect(other.page.get_by_text("It must be uploaded again")).to_be_visible()
    assert other.player.count() == 0
    upload(other, 600)
    other.wait_for_picture()
    assert len(pd.read_csv(download(other, "predictions"))) == 600
    other.page.close()

    run = visitor.state("run")
    visitor.go_to("tracking")
    expect(page.get_by_role("heading", name="Tracking a drifting")).to_be_visible()
    visitor.go_to("fairness")
    expect(page.get_by_text("mine.csv: 400 rows")).to_be_visible()
    expect(visitor.player).to_have_attribute("data-run", run)
    with visitor.new_run():
        visitor.nudge("Least ratio")
    page.get_by_role("button", name="Forget this table").click()
    expect(visitor.player).to_have_count(0)


@pytest.mark.thorough
def test_typed_bins_and_the_columns_outlast_another_source(visitor):
    page = visitor.open("/fairness").page
    visitor.choose("Data", "Your own table")
    upload(visitor, 400)
    visitor.choose("Label", "hired")
    visitor.wait_for_link(lambda link: "data.label=hired" in link)
    page.get_by_role("combobox", name="Groups").press_sequentially("skill:0.5")
    expect(page.get_by_role("option", name="**team**")).to_be_hidden()
    page.get_by_role("option", name="skill:0.5").click()
    page.keyboard.press("Escape")
    group = page.get_by_role("cell", name="0.5 and over").first
    expect(group).to_be_visible()
    visitor.settle()
    with visitor.new_run():
        visitor.choose("Data", "German credit")
    expect(group).to_be_hidden()
    visitor.choose("Data", "Your own table")
    expect(group).to_be_visible()
