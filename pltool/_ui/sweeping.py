"""A sweep of two settings under a lab's findings, as a heatmap whose cells open their runs."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from pltool._engine.core.errors import PltoolError
from pltool._engine.core.text import format_number
from pltool._experiment.edits import with_values
from pltool._experiment.schema import dump
from pltool._experiment.titles import with_titles
from pltool._labs.common.lab import Experiment
from pltool._labs.common.prose import literal
from pltool._labs.common.table_fit import fit_of
from pltool._pages.entries import distinct_titles, with_lists_opened
from pltool._pages.lab_state import LabState
from pltool._pages.widgets import stops_of
from pltool._serving.sweep import MAX_RUN_SECONDS, MAX_SWEEP_SECONDS, TOO_LONG, Sweep
from pltool._sweep.grid import Grid
from pltool._sweep.rows import Row
from pltool._ui.heatmap import show_heatmap
from pltool._ui.waiting import waiting

MAX_SIDE = 7

# Each lab's most telling figure is the first of these that it has.
_TELLING = (
    *(
        "primal.value",
        "calls.observed",
        "solutions.shrunk.held_out.error",
        "players.0.kkt_residual",
    ),
    *("players.swap_regret.swap", "worst_ratio", "last.gap", "last.mean_gap", "distance"),
)
_CURVES = ("batch_variance.", "rates.")
"""A summary's long lists, whose single entries would swamp the menu."""


@dataclass(frozen=True)
class Sweepable:
    path: str
    title: str
    value: float | None
    stops: list[float]


def sliders_of(experiment: Experiment) -> list[Sweepable]:
    """Those that change the run itself, in the sidebar's order."""
    data, idle = dump(experiment), {*experiment.unused(), *experiment.only_compared()}
    entries = [
        each
        for each in with_lists_opened(type(experiment), data)
        if each.control.slider and not each.key.is_list and each.path not in idle
    ]
    titles = distinct_titles(entries, data)
    return [
        Sweepable(each.path, titles[each.path], each.value, stops_of(each.key, each.control))
        for each in sorted(entries, key=lambda each: not each.control.first)
    ]


def show_sweep(state: LabState) -> None:
    if state.experiment is None or state.display.controls is not None or state.display.present:
        return
    key = f"{state.name}:sweep"
    folder = st.expander("Sweep two settings", key=f"{key}:folder", on_change=state.touch)
    if not folder.open:
        return
    with folder:
        controls, picture = st.columns([1, 2.6], gap="large")
        with controls:
            _set_up(state, state.experiment, key)
        if (sweep := st.session_state.get(key)) is None:
            picture.caption("Each cell will be one run, and a click will open it.")
            return
        bar = picture.empty()
        if len(sweep.rows) < sweep.grid.size:
            with waiting(bar) as progress:
                sweep.finish(progress)
        with picture:
            _draw(state, sweep, key)


def _set_up(state: LabState, experiment: Experiment, key: str) -> None:
    # The sweep is given the table as it was sampled.
    sliders = [each for each in sliders_of(experiment) if each.path != "objective.sample"]
    if len(sliders) < 2:
        st.caption("A sweep needs two sliders, and this experiment has fewer.")
        return
    across, x = _axis(state, "Across", sliders, key)
    up, y = _axis(state, "Up", [each for each in sliders if each is not across], key)
    if st.button(f"Run {len(x)} × {len(y)}", f"{key}:run", type="primary", on_click=state.touch):
        try:
            grid = Grid(dump(experiment), {up.path: y, across.path: x})
            design = fit.design if (fit := fit_of(experiment)) else None
            st.session_state[key] = Sweep(grid, (up.title, across.title), design)
        except PltoolError as refusal:
            st.error(literal(with_titles(str(refusal), state.draft)))


def _axis(
    state: LabState, side: str, sliders: list[Sweepable], key: str
) -> tuple[Sweepable, list[float]]:
    by_path = {each.path: each for each in sliders}
    path = st.selectbox(
        side,
        list(by_path),
        format_func=lambda path: by_path[path].title,
        key=f"{key}:{side}",
        help=f"A setting to try up to {MAX_SIDE} values of, from the range below.",
        on_change=state.touch,
    )
    slider = by_path[path]
    stops = slider.stops
    # At first, half of the slider's range, round the present value.
    reach = max(len(stops) // 2, min(len(stops), MAX_SIDE) - 1)
    middle = len(stops) // 2 if slider.value is None else int(np.searchsorted(stops, slider.value))
    first = min(max(middle - reach // 2, 0), len(stops) - 1 - reach)
    ends = st.select_slider(
        f"{side}: from and to",
        stops,
        (stops[first], stops[first + reach]),
        format_func=lambda stop: format_number(stop, 12),
        key=f"{key}:{side}:{path}:{stops[0]}:{stops[-1]}",
        on_change=state.touch,
        label_visibility="collapsed",
    )
    places = np.linspace(stops.index(ends[0]), stops.index(ends[1]), MAX_SIDE).round()
    return slider, [stops[int(place)] for place in np.unique(places)]


def _draw(state: LabState, sweep: Sweep, key: str) -> None:
    def open_run(run: int) -> None:
        if run in range(sweep.grid.size):
            state.open(lambda: sweep.data(run), "That run")

    rows = [{**row, "message": with_titles(row["message"], sweep.grid.base)} for row in sweep.rows]
    measures = _measures(rows)
    if not measures:
        st.warning(f"No run gave a figure. {literal(rows[0]['message'])}")
        return
    measure = st.selectbox(
        "Colour by",
        measures,
        key=f"{key}:measure",
        help="A figure from the run's summary or, after “last.”, from its last round.",
        on_change=state.touch,
    )
    runs = range(sweep.grid.size)
    current = next((run for run in runs if sweep.data(run) == state.draft), None)
    axes = list(zip(sweep.titles, sweep.grid.axes.values(), strict=True))
    show_heatmap(f"{key}:map", axes, rows, measure, current, open_run)
    notes = ["Click a cell to open its run." + " The ringed one is open." * (current is not None)]
    if with_values(state.draft, sweep.grid.settings(0).items()) != sweep.data(0):
        notes.append("Other settings have changed since this sweep, and a click brings them back.")
    if TOO_LONG in sweep.rows:
        notes.append(
            f"Here a run may compute for {MAX_RUN_SECONDS:g} s, and a sweep for "
            f"{MAX_SWEEP_SECONDS:g} s. The command `pltool sweep` has no such limit."
        )
    st.caption(" ".join(notes))


def _measures(rows: list[Row]) -> list[str]:
    """The columns of numbers: those that vary first, led by the most telling."""
    seen: dict[str, set[float]] = {}
    for row in rows:
        for name, value in row.items():
            if type(value) in (int, float) and np.isfinite(value) and not name.startswith(_CURVES):
                seen.setdefault(name, set()).add(value)
    rank = {name: place for place, name in enumerate(_TELLING)}
    return sorted(seen, key=lambda name: (len(seen[name]) == 1, rank.get(name, len(rank))))
