import os

import pytest

from pltool._cli import main

pytest_plugins = ["tests.people"]

# The workers fill the cores, and BLAS threads that wait for one slow everything down.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def browser():
    from tests.browser.driver import CHROMIUM, chromium  # Playwright is slow to import

    if CHROMIUM is None:
        if os.environ.get("CI"):
            pytest.fail("CI must have Chromium")
        pytest.skip("Chromium is not on PATH, and PLTOOL_CHROMIUM is not set")
    with chromium() as browser:
        yield browser


@pytest.fixture
def command(capsys):
    def call(*arguments):
        with pytest.raises(SystemExit) as exit:
            main([str(argument) for argument in arguments])
        return exit.value.code, *capsys.readouterr()

    return call
