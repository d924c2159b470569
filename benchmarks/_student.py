"""A visitor that speaks to the server as the browser does, without a browser's cost."""

import asyncio
import json
import re
import time
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

NOTCHES = 4
"""How far from where it began a student takes a slider."""
_RERUN_LAG = 0.012
"""How long after a key's preview Chromium asks for the rerun."""


class Student:
    def __init__(self, socket, host, headers):
        self._host, self._headers, self._previews = host, headers or {}, ""
        self._socket, self._page, self._query = socket, "", ""
        self._sliders, self._home, self._cached = {}, {}, {}

    @classmethod
    async def arrive(cls, address, link, headers=None):
        stream = address.replace("http", "ws", 1) + "/_stcore/stream"
        socket = await connect(stream, max_size=None, proxy=None, additional_headers=headers)
        student = cls(socket, urlsplit(address).netloc, headers)
        await student.open(link)
        return student

    async def open(self, link):
        self._page, self._query = urlsplit(link).path.strip("/"), urlsplit(link).query
        await self.rerun()
        self._home = {name: _notch(slider) for name, slider in self._sliders.items()}

    async def leave(self):
        await self._socket.close()

    async def move_a_slider(self, random):
        """Any of those on show, by a key. Gives the seconds to a picture, and to the whole run."""
        name = random.choice([name for name in self._home if not self._sliders[name].disabled])
        slider, home = self._sliders[name], self._home[name]
        near = range(max(home - NOTCHES, 0), min(home + NOTCHES + 1, len(slider.options)))
        notch = random.choice([notch for notch in near if notch != _notch(slider)])
        label = slider.options[notch]
        preview, whole = await asyncio.gather(
            asyncio.to_thread(self._preview, slider, label, time.perf_counter()),
            self.rerun({slider.id: label}, _RERUN_LAG if self._previews else 0),
        )
        return min(preview, whole), whole

    def _preview(self, slider, label, began):
        if not self._previews:  # Release 0.1 has none.
            return float("inf")
        name = "st-key-" + re.sub(r"[^a-zA-Z0-9_-]", "-", slider.id.split("-", 2)[2])
        asked = json.dumps({"slider": name, "title": slider.label, "label": label})
        with closing(HTTPConnection(self._host)) as connection:
            connection.request("POST", f"/{self._previews}", asked, self._headers)
            scene = connection.getresponse().read()
        return time.perf_counter() - began if scene else float("inf")

    async def rerun(self, moved=None, lag=0):
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.query_string = self._page, self._query
        state.cached_message_hashes.extend(self._cached)
        for identity, value in (moved or {}).items():
            state.widget_states.widgets.add(id=identity).string_array_value.data.append(value)
        began, seconds = time.perf_counter(), None
        await asyncio.sleep(lag)
        await self._socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await self._socket.recv())
            if message.metadata.cacheable:
                self._cached[message.hash] = message
            message = self._cached.get(message.ref_hash, message)
            kind, element = message.WhichOneof("type"), message.delta.new_element
            assert not element.HasField("exception"), element.exception.message
            if kind == "page_info_changed":
                self._query = message.page_info_changed.query_string
            elif element.HasField("slider"):
                self._sliders[element.slider.label] = element.slider
            elif element.HasField("bidi_component"):
                seconds = time.perf_counter() - began
                found = re.search(rb'"previews":"(.+?)"', element.bidi_component.bytes[:500])
                self._previews = found[1].decode() if found else self._previews
            elif kind == "script_finished" and seconds is not None:
                return seconds


def _notch(slider):
    if slider.raw_value:
        return list(slider.options).index(slider.raw_value[0])
    return int(slider.default[0])
