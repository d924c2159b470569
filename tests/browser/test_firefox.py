"""The player in Firefox. Playwright drives only its own build, so this speaks WebDriver BiDi."""

import json
import os
import shutil
import subprocess

import pytest
from websockets.sync.client import connect

import pltool
from tests.browser.driver import free_port, wait_until_listening
from tests.support import soon

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
KEYS = {"Home": "\ue011", "ArrowRight": "\ue014"}
PLAYER = "document.querySelector('.pl-player')"


class Tab:
    def __init__(self, socket):
        self._socket, self.errors = socket, []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(timeout=60)))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def open(self, url):
        self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def evaluate(self, expression):
        answer = self._send(
            "script.evaluate",
            expression=f"JSON.stringify(({expression}) ?? null)",
            target={"context": self._context},
            awaitPromise=False,
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def press(self, key):
        strokes = [{"type": kind, "value": KEYS[key]} for kind in ("keyDown", "keyUp")]
        actions = [{"type": "key", "id": "keyboard", "actions": strokes}]
        self._send("input.performActions", context=self._context, actions=actions)


@pytest.fixture
def firefox(tmp_path):
    if FIREFOX is None:
        if os.environ.get("CI"):
            pytest.fail("CI must have Firefox")
        pytest.skip("Firefox is not on PATH")
    port, profile = free_port(), tmp_path / "profile"
    profile.mkdir()
    # Offline, it cannot call its makers for updates and settings.
    flags = "--headless", "--offline", "--profile", profile, f"--remote-debugging-port={port}"
    process = subprocess.Popen([FIREFOX, *flags], env={**os.environ, "HOME": str(tmp_path)})
    try:
        wait_until_listening(process, port)
        with connect(f"ws://127.0.0.1:{port}/session", proxy=None) as socket:
            yield Tab(socket)
    finally:
        process.terminate()
        process.wait()


def test_an_export_plays_steps_and_draws_theta_where_the_trace_has_it(firefox, tmp_path):
    result, path = pltool.run("lens"), tmp_path / "run.html"
    path.write_text(result.to_html(), encoding="utf-8")
    firefox.open(path.as_uri())
    assert soon(lambda: firefox.evaluate(f"{PLAYER}?.dataset.frame > 0"))

    for key in ("Home", "ArrowRight", "ArrowRight"):
        firefox.press(key)
    panel = "document.querySelector('[data-panel=theta]')"
    assert soon(lambda: firefox.evaluate(f"{panel}.dataset.frame") == "2")
    x, y = result.trace.theta_1[2], result.trace.theta_2[2]
    color = firefox.evaluate(
        f"""(({{context, x, y}}) => [...context.getImageData(
            x.pixel({x}), y.pixel({y}), 1, 1).data])({panel}.panel.plot)"""
    )
    assert color == [214, 25, 92, 255]
    assert f"{result.trace.calls[2]} gradient" in firefox.evaluate(f"{PLAYER}.innerText")
    assert firefox.evaluate(f"{PLAYER}.querySelector('[type=range]').clientWidth") > 150
    assert not firefox.errors
