"""A visitor that speaks to the server as the browser does, without a browser's cost."""

import time
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

NOTCHES = 4
"""How far from where it began a student takes a slider."""


class Student:
    def __init__(self, socket):
        self._socket, self._page, self._query = socket, "", ""
        self._sliders, self._home, self._cached = {}, {}, {}

    @classmethod
    async def arrive(cls, address, link, headers=None):
        stream = address.replace("http", "ws", 1) + "/_stcore/stream"
        socket = await connect(stream, max_size=None, proxy=None, additional_headers=headers)
        student = cls(socket)
        await student.open(link)
        return student

    async def open(self, link):
        self._page, self._query = urlsplit(link).path.strip("/"), urlsplit(link).query
        await self.rerun()
        self._home = {name: _notch(slider) for name, slider in self._sliders.items()}

    async def leave(self):
        await self._socket.close()

    async def move_a_slider(self, random):
        """Any of the sliders on show. Returns the seconds until the picture arrived."""
        name = random.choice([name for name in self._home if not self._sliders[name].disabled])
        slider, home = self._sliders[name], self._home[name]
        near = range(max(home - NOTCHES, 0), min(home + NOTCHES + 1, len(slider.options)))
        notch = random.choice([notch for notch in near if notch != _notch(slider)])
        return await self.rerun({slider.id: slider.options[notch]})

    async def rerun(self, moved=None):
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.query_string = self._page, self._query
        state.cached_message_hashes.extend(self._cached)
        for identity, value in (moved or {}).items():
            state.widget_states.widgets.add(id=identity).string_array_value.data.append(value)
        began, seconds = time.perf_counter(), None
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
            elif kind == "script_finished" and seconds is not None:
                return seconds


def _notch(slider):
    if slider.raw_value:
        return list(slider.options).index(slider.raw_value[0])
    return int(slider.default[0])
