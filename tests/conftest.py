import os

import pytest

from pltool._cli import main

pytest_plugins = ["tests.people"]

# The workers fill the cores, and BLAS threads that wait for one slow everything down.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture
def command(capsys):
    def call(*arguments):
        with pytest.raises(SystemExit) as exit:
            main([str(argument) for argument in arguments])
        return exit.value.code, *capsys.readouterr()

    return call
