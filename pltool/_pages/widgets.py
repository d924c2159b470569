"""A widget for each kind of plain value. Each shows the draft's value, and reports a new one."""

import math
import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, get_origin

from pltool._engine.core.parameters import Control
from pltool._engine.core.text import format_number
from pltool._engine.experts.markets import MAX_ROWS, MAX_STOCKS
from pltool._experiment.schema import Key
from pltool._pages.elements import Columns, Grid, Menu, Slider, Switch, TextBox, Toggle, Widget

OnChange = Callable[[Any], None]

_FINE_STEPS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
_COARSE_STEPS = (1, 2, 5)
_UNSET = -math.inf


def value_widget(
    owner: str, path: str, key: Key, control: Control, value: Any, report: OnChange, idle: str = ""
) -> Widget:
    """`owner` is the name of its state, and `idle` the reason that the value has no effect."""
    names = f"{owner}:{path}", control.title
    common: dict[str, Any] = {"help": idle or control.help, "disabled": bool(idle)}
    if key.is_list and get_origin(key.types[0]) is tuple:
        return Grid(*names, value, report, MAX_ROWS, MAX_STOCKS, **common)
    if key.is_list:
        text = ", ".join(map(_typed_form, value or ()))
        return TextBox(*names, text, lambda new: report(_coordinates(new)), **common)
    if key.types == (bool,):
        return Toggle(*names, value, report, **common)
    if key.words:
        labels = {word: control.labels[word] if control.labels else word for word in key.words}
        widget = Switch if sum(map(len, labels.values())) <= 20 else Menu
        return widget(*names, value, report, labels, **common)
    if control.slider:
        shown = _UNSET if value is None else value
        stops = sorted({*stops_of(key, control), shown, *[_UNSET] * key.optional})
        options = {stop: control.unset if stop == _UNSET else stop_label(stop) for stop in stops}
        return Slider(
            *names,
            shown,
            lambda new: report(_set(new)),
            options,
            lambda new: {path: _set(new)},
            **common,
        )
    text = "" if value is None else _typed_form(value)
    emptied = None if key.optional else ""
    return TextBox(*names, text, lambda new: report(new or emptied), **common)


@lru_cache(maxsize=2000, typed=True)
def stop_label(stop: float) -> str:
    return format_number(stop, 12)


def _set(stop: float) -> float | None:
    return None if stop == _UNSET else stop


def axes_widget(
    state_key: str, control: Control, axes: list[int], names: Sequence[str], report: OnChange
) -> Columns:
    """Two menus of coordinates. Choosing the other menu's coordinate swaps the two."""

    def menu(side: int, title: str) -> Menu:
        def choose(axis: int) -> None:
            report(axes[::-1] if axis in axes else [*axes[:side], axis, *axes[side + 1 :]])

        shown, options = min(axes[side], len(names)), dict(enumerate(names, start=1))
        return Menu(f"{state_key}.{side}", title, shown, choose, options, help=control.help)

    return Columns([[menu(0, "Slice across")], [menu(1, "Slice up")]])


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
) -> list[TextBox]:
    """A box for each line, which shows its hint while it is empty."""
    return [
        TextBox(
            f"{state_key}.{index}",
            control.title if index == 0 else f"{control.title} ({index + 1})",
            line,
            partial(report, index),
            hint,
            shows_title=index == 0,
            help=control.help,
        )
        for index, (line, hint) in enumerate(zip(lines, hints, strict=True))
    ]
