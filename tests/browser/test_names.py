"""Pasting a problem, and answering the page's offers."""

from urllib.parse import parse_qs, urlsplit


def query(link):
    return {key: value for key, (value,) in parse_qs(urlsplit(link).query).items()}


def test_a_pasted_problem_gets_its_variables_and_sliders_by_clicks(visitor):
    visitor.open("/duality?problem.kind=typed&problem.maximize=-x^2&version=1").settle()
    visitor.type("Maximize", r"\min_{K} (K - a)^2 \quad \text{s.t.} \quad K \ge 0")
    for name, role in (("K", "variable"), ("a", "slider")):
        button = visitor.page.locator(f'[class*="offer-{name}-{role}"] button').first
        button.click()
        button.wait_for(state="detached")
    visitor.wait_for_link(lambda link: query(link).get("problem.minimize") == "(K - a)^2")
    visitor.type("Value of a", "1/4")
    visitor.wait_for_link(lambda link: query(link)["problem.parameters.a"] == "0.25")
    visitor.page.get_by_role("group", name="a", exact=True).get_by_role("slider").press(
        "ArrowRight"
    )
    visitor.wait_for_link(lambda link: query(link)["problem.parameters.a"] == "0.26")
    assert query(visitor.page.url)["problem.variables"] == '["K"]'
