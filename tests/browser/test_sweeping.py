from playwright.sync_api import expect

import pltool


def test_a_click_on_the_heatmap_opens_the_run_whose_figure_it_shows(visitor):
    page = visitor.open("/tracking?rounds=5&objective.mu=1&objective.beta=2&version=1").page
    page.get_by_text("Sweep two settings").click()
    expect(page.get_by_role("slider", name="from and to")).to_have_count(4)
    visitor.settle()
    page.get_by_role("button", name="Run 7 × 7").click()
    cells = page.locator(".cells button")
    expect(cells).to_have_count(49)
    expect(cells.last).to_be_disabled()  # the largest μ, with the least β
    cell = cells.nth(1)
    place, shown = cell.get_attribute("aria-label").split(": ")
    with visitor.new_run():
        cell.click()
    visitor.wait_for_link(lambda link: "beta=2.0" not in link)

    summary = pltool.run(page.url).summary
    mu, beta = (summary["constants"][name]["value"] for name in ("mu", "beta"))
    assert place == f"PL constant μ = {mu:g}, Smoothness β = {beta:g}"
    assert shown == f"{summary['calls']['observed']:,}"
    expect(cell).to_have_attribute("aria-current", "true")
    expect(visitor.player).to_be_in_viewport()
