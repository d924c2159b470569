"""A widget for each kind of plain value. Each shows the draft's value, and reports a new one."""

import math
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, get_origin

import streamlit as st

from pltool._engine.core.parameters import Control
from pltool._engine.core.text import format_number
from pltool._experiment.schema import Key
from pltool._ui.grid import grid_widget

Report = Callable[[Any], None]

_FINE_STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
_COARSE_STEPS = (1, 2, 5)
_UNSET = -math.inf


def bound(key: str, shown: Any, report: Report) -> dict[str, Any]:
    """The arguments that make a widget show a value and report changes to it."""
    st.session_state[key] = shown
    return {"key": key, "on_change": lambda: report(st.session_state[key])}


def value_widget(
    state_key: str, key: Key, control: Control, value: Any, report: Report, disabled: str = ""
) -> None:
    """`disabled` is the reason that the value has no effect."""
    common: dict[str, Any] = {
        "label": control.title,
        "help": disabled or control.help or None,
        "disabled": bool(disabled),
    }
    if key.is_list and get_origin(key.types[0]) is tuple:
        grid_widget(state_key, control, value, report)
    elif key.is_list:
        text = ", ".join(map(_typed_form, value or ()))
        st.text_input(**common, **bound(state_key, text, lambda new: report(_coordinates(new))))
    elif key.types == (bool,):
        st.toggle(**common, **bound(state_key, value, report))
    elif key.words:
        labels = control.labels or {word: word for word in key.words}
        common |= {
            "options": key.words,
            "format_func": labels.get,
            **bound(state_key, value, report),
        }
        if sum(map(len, labels.values())) <= 20:
            st.segmented_control(**common, required=True)
        else:
            st.selectbox(**common)
    elif control.slider:
        stops = stops_of(key, control)
        stops = sorted({*stops, *([] if value is None else [value]), *[_UNSET] * key.optional})
        st.select_slider(
            **common,
            options=stops,
            format_func=lambda stop: control.unset if stop == _UNSET else format_number(stop, 12),
            **bound(
                state_key,
                _UNSET if value is None else value,
                lambda new: report(None if new == _UNSET else new),
            ),
        )
    else:
        text = "" if value is None else _typed_form(value)
        emptied = None if key.optional else ""
        st.text_input(**common, **bound(state_key, text, lambda new: report(new or emptied)))


def axes_widget(
    state_key: str, control: Control, axes: list[int], names: Sequence[str], report: Report
) -> None:
    """Two menus of coordinates. Choosing the other menu's coordinate swaps the two."""
    for side, column in enumerate(st.columns(2)):

        def choose(axis: int, side: int = side) -> None:
            report(axes[::-1] if axis in axes else [*axes[:side], axis, *axes[side + 1 :]])

        column.selectbox(
            ("Slice across", "Slice up")[side],
            range(1, len(names) + 1),
            format_func=lambda axis: names[axis - 1],
            help=control.help,
            **bound(f"{state_key}.{side}", min(axes[side], len(names)), choose),
        )


def _typed_form(value: Any) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _coordinates(text: str) -> list[str] | None:
    """Left as text: validation makes numbers of them, or names the one that is not."""
    return re.findall(r"[^\s,;()\[\]]+", text.replace("−", "-")) or None


def stops_of(key: Key, control: Control) -> list[float]:
    assert control.slider
    (low, high), whole = control.slider, key.types == (int,)
    if control.linear:
        unit = 10.0 ** math.floor(math.log10((high - low) / 20))
        step = 1.0 if whole else unit * (5 if (high - low) / unit > 100 else 1)
        stops = [round(low + index * step, 12) for index in range(round((high - low) / step) + 1)]
    else:
        steps = _FINE_STEPS if high / low <= 1e4 else _COARSE_STEPS
        decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        stops = [float(f"{step}e{decade}") for decade in decades for step in steps]
        stops = [stop for stop in stops if low <= stop <= high]
    return sorted({round(stop) for stop in stops}) if whole else stops


def lines_widget(
    state_key: str,
    control: Control,
    lines: Sequence[str],
    hints: Sequence[str],
    report: Callable[[int, str], None],
) -> None:
    """A box for each line, which shows its hint while it is empty."""
    for index, (line, hint) in enumerate(zip(lines, hints, strict=True)):
        st.text_input(
            control.title if index == 0 else f"{control.title} ({index + 1})",
            help=control.help,
            placeholder=hint,
            label_visibility="collapsed" if index else "visible",
            **bound(f"{state_key}.{index}", line, partial(report, index)),
        )
