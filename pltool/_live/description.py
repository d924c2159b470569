"""Elements as JSON for the site's scripts, and the way back from their events to the callbacks."""

import json
import re
import struct
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from pltool._live.elements import CodeEditor, FilePicker
from pltool._pages import elements as el
from pltool._pages.previews import Previews
from pltool._render.markup import to_html

_COLOURED = re.compile(r"(?<!\\):(green|red|gray|orange)(?:-badge)?\[([^\]]*)\]")
# Private characters carry a colour's ends through the typesetter.
_MARKED = re.compile("\ue000(green|red|gray|orange)\ue001(.*?)\ue002")


@lru_cache(maxsize=1000)
def _typeset(markdown: str, inline: bool = False) -> str:
    html = to_html(_COLOURED.sub("\ue000\\1\ue001\\2\ue002", markdown), inline=inline)
    return _MARKED.sub(r'<span class="\1">\2</span>', html)


@dataclass
class Description:
    """Of one page. It remembers what each element does, by its key."""

    actions: dict[str, Callable[[Any], None]] = field(default_factory=dict)
    downloads: dict[str, el.Download] = field(default_factory=dict)
    previews: Previews = field(default_factory=Previews)
    _scenes: list[bytes] = field(default_factory=list)

    def of(self, elements: Iterable[el.Element]) -> list[dict[str, Any]]:
        return [self._node(element) for element in elements]

    def packed(self, update: dict[str, Any]) -> bytes:
        """The length of its JSON, that JSON, and then the scenes described since the last one."""
        text, scenes, self._scenes = json.dumps(update).encode(), self._scenes, []
        return b"".join([struct.pack("<I", len(text)), text, *scenes])

    def _node(self, element: el.Element) -> dict[str, Any]:
        node = {name: value for name, value in vars(element).items() if not callable(value)}
        if action := _action(element):
            self.actions[element.key] = action
        if "title" in node:
            node["html"] = _typeset(node["title"], inline=True)
        if "help" in node:
            node["help"] = _typeset(node["help"])
        return node | {"type": type(element).__name__} | self._particulars(element)

    def _particulars(self, element: el.Element) -> dict[str, Any]:
        match element:
            case el.Several(value=values, options=options):
                return {"options": [*options.values()], "value": [*map(options.get, values)]}
            case el.Choice(key=key, title=title, value=value, options=options):
                if isinstance(element, el.Slider):
                    self.previews.sliders[key, title] = element
                return {"options": [*options.values()], "value": options.get(value)}
            case el.Text(markdown=markdown):
                return {"markdown": None, "html": _typeset(markdown)}
            case el.Group(children=children):
                return {"children": self.of(children)}
            case el.Columns(columns=columns):
                return {"columns": [self.of(column) for column in columns]}
            case el.Folder(content=content) | el.Item(content=content):
                return {"children": self.of(content())}
            case el.Figure(scene=scene, playback=playback, preview=preview):
                self.previews.of_figure = preview or self.previews.of_figure
                start = sum(map(len, self._scenes))
                self._scenes.append(scene)
                return {"scene": [start, start + len(scene)], "playback": vars(playback)}
            case el.Download(key=key):
                self.downloads[key] = element
        return {}


def _action(element: el.Element) -> Callable[[Any], None] | None:
    match element:
        case el.Several() as several:
            return lambda labels: several.on_change([*map(several.labelled, labels)])
        case el.Choice() as choice:
            # A label can outlive its option, while the page catches up with an earlier change.
            known = choice.options.values()
            return lambda label: (
                choice.on_change(choice.labelled(label)) if label in known else None
            )
        case el.Button(on_click=click):
            return lambda _: click()
        case CodeEditor(on_run=run, on_overwrite=overwrite):
            return lambda code: overwrite() if code is None else run(code)
        case el.Widget(on_change=act) | FilePicker(on_text=act):
            return act
        case el.Prose(on_choice=choose):
            return choose
        case el.Figure(on_edit=edit):
            return edit
    return None
