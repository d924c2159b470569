"""A wheel, installed away from the checkout, must hold everything that the app serves."""

import subprocess
import sys

import pytest
from hatchling.builders.wheel import WheelBuilder

from pltool._paths import SITE
from tests.browser.driver import Visitor, serving


@pytest.mark.thorough
def test_a_wheel_serves_the_app(browser, tab, tmp_path):
    (wheel,) = WheelBuilder(str(SITE)).build(directory=str(tmp_path), versions=["standard"])
    installed = tmp_path / "installed"
    pip = sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index"
    subprocess.run([*pip, "--target", installed, wheel], check=True)
    where = [sys.executable, "-c", "from pltool._paths import SITE; print(SITE)"]
    assert subprocess.check_output(where, cwd=installed, text=True).startswith(str(installed))
    with serving(cwd=installed) as address:
        tab.emulate_media(color_scheme="dark")
        visitor = Visitor(browser, address, page=tab).open("/descent")
        background = "getComputedStyle(document.querySelector('.stApp')).backgroundColor"
        assert visitor.page.evaluate(background) == "rgb(15, 19, 28)"
        visitor.leave()
