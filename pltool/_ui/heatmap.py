"""A sweep's rows as a grid of buttons, each shaded by its figure."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import numpy as np
import streamlit as st

from pltool._engine.core.arrays import Array
from pltool._engine.core.text import format_number
from pltool._paths import ASSETS
from pltool._sweep.rows import Row

Axis = tuple[str, Sequence[float]]

_SCRIPT = """
export default ({ parentElement, data, setTriggerValue }) => {
  const map = parentElement.querySelector(".map");
  map.innerHTML = data;
  map.onclick = ({ target }) => {
    const cell = target.closest("button");
    if (!cell) return;
    setTriggerValue("run", Number(cell.value));
    document.querySelector("h1")?.scrollIntoView({ block: "end" });
  };
};
"""


@st.cache_resource(show_spinner=False)
def _component() -> Callable[..., Any]:
    css = (ASSETS / "heatmap.css").read_text(encoding="utf-8")
    return st.components.v2.component(
        "heatmap", html='<div class="map"></div>', js=_SCRIPT, css=css
    )


def show_heatmap(
    key: str,
    axes: Sequence[Axis],
    rows: Sequence[Row],
    measure: str,
    current: int | None,
    on_click: Callable[[int], None],
) -> None:
    """`axes` are up and then across, and `current` is the run to ring."""
    (up, y), (across, x) = axes
    values = np.array([row.get(measure) for row in rows], dtype=float)
    # The figure of a run that diverged would flatten all the others.
    sound = np.where([row["status"] != "diverged" for row in rows], values, np.nan)
    shades, scale = _shades(sound)
    parts = [f'<div class="title up">{escape(up)}</div>']
    for line in reversed(range(len(y))):
        parts.append(f'<div class="tick up">{format_number(y[line])}</div>')
        for column in range(len(x)):
            run = line * len(x) + column
            place = f"{across} = {format_number(x[column])}, {up} = {format_number(y[line])}"
            parts.append(_cell(run, place, rows[run], values[run], shades[run], run == current))
    parts += [
        "<div></div>",
        *(f'<div class="tick">{_breakable(format_number(value))}</div>' for value in x),
    ]
    parts.append(f'<div class="title across">{escape(across)}</div><div class="key">{scale}</div>')
    html = f'<div class="cells" style="--columns: {len(x)}">{"".join(parts)}</div>'
    _component()(key=key, data=html, on_run_change=lambda: on_click(st.session_state[key]["run"]))


def _shades(values: Array) -> tuple[Array, str]:
    """From 0 to 1, and the key to them. The scale is logarithmic where the figures span decades."""
    known = values[np.isfinite(values)]
    if len(known) == 0:
        return values, ""
    low, high = float(known.min()), float(known.max())
    floor = float(known[known > 0].min(initial=np.inf))  # an exact 0 is shaded like it
    log = low >= 0 and high > 30 * floor
    places = np.log(np.maximum(values, floor)) if log else values / 2
    shades = (places - np.nanmin(places)) / (np.nanmax(places) - np.nanmin(places) or 1)
    return (
        shades,
        f"{format_number(low, 3)}<i></i>{format_number(high, 3)}{', logarithmic' if log else ''}",
    )


def _breakable(number: str) -> str:
    """In a narrow cell, a number goes on to a second line before its power or after a comma."""
    return number.replace("×", "<wbr>×").replace(",", ",<wbr>")


def _cell(run: int, place: str, row: Row, value: float, shade: float, current: bool) -> str:
    status, known = row["status"], bool(np.isfinite(value))
    remark = "violated" if "violated" in row.values() else "" if status == "completed" else status
    text = format_number(value, 3) if known else "" if remark else "none"
    look = f'style="--shade: {shade:.3f}"' if np.isfinite(shade) else 'class="blank"'
    return (
        f'<button value="{run}" {look} aria-current="{str(current).lower()}" '
        f'aria-label="{escape(f"{place}: {text} {remark}".strip())}" '
        f'title="{escape(place)}. {escape(row["message"])}"{" disabled" * (status == "refused")}>'
        f"{_breakable(text)}<small>{remark}</small></button>"
    )
