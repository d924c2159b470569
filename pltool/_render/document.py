"""An HTML page that holds the player and all that it needs, and so works with no server."""

import base64
import json
import posixpath
import re
from collections.abc import Mapping
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from pltool._render.wire import Playback, with_playback

PLAYER = Path(__file__).parent / "player"


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _script_json(value: Any) -> str:
    return json.dumps(value).replace("<", "\\u003c")


@cache
def _import_map() -> str:
    """Each module as a data URL. Those have no folder, so relative imports become named ones."""
    imports = {}
    for path in sorted({*PLAYER.rglob("*.js")} - {*PLAYER.glob("lesson/*.js")}):
        name = f"pltool/{path.relative_to(PLAYER).as_posix()}"
        source = re.sub(
            r'(?<=from ")\.[^"]+',
            lambda found: posixpath.normpath(posixpath.join(name, "..", found[0])),  # noqa: B023
            path.read_text(encoding="utf-8"),
        )
        imports[name] = f"data:text/javascript;charset=utf-8;base64,{_base64(source.encode())}"
    return _script_json({"imports": imports})


def player_styles(*more: str) -> str:
    sheets = "player.css", "explaining.css", *more
    return "".join((PLAYER / name).read_text("utf-8") for name in sheets)


def player_html(scene: bytes, playback: Playback) -> str:
    return f'<div data-scene="{_base64(with_playback(scene, playback))}"></div>'


def figure_html(figure: Mapping[str, Any]) -> str:
    """A Plotly figure, with the whole library: about 5 MB."""
    import plotly.io

    return plotly.io.to_html(
        dict(figure), {"displaylogo": False}, full_html=False, validate=False, default_height=520
    )


def document(title: str, body: str) -> str:
    styles = player_styles("prose.css", "document.css")
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(title)}</title>
<style>{styles}</style>
<script type="importmap">{_import_map()}</script>
<script type="module">import "pltool/document.js";</script>
<main>
{body}
</main>
</html>
"""
