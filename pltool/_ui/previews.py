"""Previews travel by a route of their own, since a rerun of the page is too slow for a drag."""

import json
import math
import re
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakValueDictionary

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pltool._experiment.schema import Table
from pltool._pages.elements import Slider
from pltool._pages.previews import Previews
from pltool._serving.cache import BusyError

_PATH = "_pltool/preview"
_LONGEST_REQUEST = 20_000
_LONGEST_HOLD, _SECONDS_TO_DRAW = 0.25, 0.04
_NONE, _ASK_AGAIN = 204, 202


@dataclass
class _TimedPreviews(Previews):
    answered_at: float = -math.inf
    """When the last one was. While one is being made, it is infinite."""


_BY_TOKEN: WeakValueDictionary[str, _TimedPreviews] = WeakValueDictionary()
"""Only a visitor's own page knows its token."""


def _own() -> tuple[str, _TimedPreviews]:
    if "previews" not in st.session_state:
        st.session_state["previews"] = token, previews = secrets.token_urlsafe(), _TimedPreviews()
        _BY_TOKEN[token] = previews
        _add_route()
    return st.session_state["previews"]


def await_preview() -> None:
    """A key both asks for a preview and reruns the page, which would slow that preview down."""
    previews, deadline = _own()[1], time.monotonic() + _LONGEST_HOLD
    while time.monotonic() < min(deadline, previews.answered_at + _SECONDS_TO_DRAW):
        time.sleep(0.005)


def offer_previews(preview: Callable[[Table], bytes | None]) -> str:
    """Gives their address, relative to the app's."""
    token, previews = _own()
    previews.of_figure = preview
    return f"{_PATH}/{token}"


def offer_slider(slider: Slider) -> None:
    """The browser knows it by the class that Streamlit makes of its key."""
    _own()[1].sliders["st-key-" + re.sub(r"[^a-zA-Z0-9_-]", "-", slider.key), slider.title] = slider


def _add_route() -> None:
    """The server is reached through the visitor's socket, so that `streamlit run` has it too."""
    context = get_script_run_ctx()
    client = runtime.get_instance().get_client(context.session_id) if context else None
    if socket := getattr(client, "__dict__", {}).get("_websocket"):  # AppTest has no server
        routes, base = socket.app.router.routes, st.get_option("server.baseUrlPath").strip("/")
        if not any(getattr(route, "endpoint", None) is _respond for route in routes):
            path = f"/{base}/{_PATH}/{{token}}".replace("//", "/")
            routes.insert(0, Route(path, _respond, methods=["POST"]))


async def _respond(request: Request) -> Response:
    previews = _BY_TOKEN.get(request.path_params["token"])
    length = request.headers.get("content-length")
    if previews is None or length is None or int(length) > _LONGEST_REQUEST:
        return Response(status_code=_NONE)
    try:
        asked = json.loads(await request.body())
    except (ValueError, RecursionError):
        return Response(status_code=400)
    previews.answered_at = math.inf
    try:
        scene = await run_in_threadpool(previews.answer, asked)
    except BusyError:
        return Response(status_code=_ASK_AGAIN)
    finally:
        previews.answered_at = time.monotonic()
    if scene is None:
        return Response(status_code=_NONE)
    # Compressing a scene would take longer than sending it across a lecture hall.
    return Response(scene, headers={"Content-Encoding": "identity"})
