"""The fairness page: a lab page with an upload, menus of columns, and downloads."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, cast

import streamlit as st

from pltool._engine.core.errors import PltoolError
from pltool._experiment.schema import keys_of
from pltool._labs.common.lab import Experiment
from pltool._labs.common.prose import literal
from pltool._labs.fairness.experiment import Fairness
from pltool._labs.fairness.sources import Upload
from pltool._serving.cache import SHARED, Cache
from pltool._serving.downloads import predictions, written
from pltool._ui.lab import lab_page
from pltool._ui.lab_state import LabState
from pltool._ui.widgets import bound

if TYPE_CHECKING:
    from pltool._data.samples import Sample
    from pltool._labs.fairness.menus import Menus
    from pltool._labs.fairness.outcome import Trained

_LAB = "fairness"
_PREVIEWED_ROWS = 10
_OWN_RUNS_KEPT = 4
_SOURCES = keys_of(Fairness)["data"].kinds


@dataclass(frozen=True)
class _Workbook:
    """Kept while it has other sheets to choose."""

    name: str
    content: bytes
    sheets: list[str]


@dataclass
class _Bench(LabState):
    """Holds the visitor's table and its results, which never enter the cache that all share."""

    upload: "Menus | None" = None
    workbook: _Workbook | None = None

    def run(self, experiment: Experiment, bar: Any) -> str:
        data = cast(Fairness, experiment).data
        if isinstance(data, Upload) and (request := self._still_needed(data)):
            st.info(request)
            if self.upload:
                _preview(self.upload)
            self.experiment, self.shown, self.shown_for = experiment, None, None
            self.publish_address()
            return ""
        return super().run(experiment, bar)

    def _still_needed(self, data: Upload) -> str:
        if self.upload is None and self.workbook:
            return "In the sidebar, choose the sheet that holds the table."
        if self.upload is None and data.label:
            return (
                "This run used a table of your own, which no link carries. It must be uploaded "
                "again, in the sidebar."
            )
        if self.upload is None:
            return "Upload a table in the sidebar. It stays in memory, and no link carries it."
        if not (data.label and data.positive and data.groups):
            return "In the sidebar, choose the label, its favourable value and the groups."
        return ""

    def own_sample(self, experiment: Experiment) -> "Sample | None":
        data = cast(Fairness, experiment).data
        if isinstance(data, Upload) and self.upload:
            return data.of(self.upload.table, credit=f"From {self.upload.name}.")
        return None

    def take_file(self, file: Any) -> None:
        from pltool._data.workbooks import sheet_names

        content, sheets = file.getvalue(), []
        with suppress(PltoolError):  # Reading it gives the reason.
            sheets = sheet_names(content)
        self.workbook = _Workbook(file.name, content, sheets) if len(sheets) > 1 else None
        wanted = self.draft["data"].get("sheet")
        self.read(file.name, content, wanted if wanted in sheets else "")

    def read(self, name: str, content: bytes, sheet: str) -> None:
        from pltool._data.table import read_table
        from pltool._labs.fairness.menus import Menus

        self.touch()
        self.upload = self.shown = self.shown_for = self.pinned = None
        try:
            self.upload = Menus(read_table(content, name=name, sheet=sheet), name)
        except PltoolError as error:
            self.refusal = str(error)
            return
        self.refusal, self.cache = "", Cache(_OWN_RUNS_KEPT, own_sample=self.own_sample)
        # Choices that fit the new table stay, so that a link to an upload opens as it was.
        data, columns = self.draft["data"], self.upload.columns
        if data.get("label") not in columns:
            self.edit({"data.label": None, "data.positive": None})
        groups = [each for each in data.get("groups", []) if self.upload.column_of(each)]
        dropped = [name for name in data.get("drop", []) if name in columns]
        self.edit({"data.groups": groups, "data.drop": dropped, "data.sheet": sheet})

    def forget_file(self) -> None:
        self.upload = self.workbook = self.shown = self.shown_for = self.pinned = None
        self.cache = SHARED
        self.edit({"data": {"kind": Upload.kind}})


def fairness_page(*, title: str, look_for: str) -> None:
    state = cast(_Bench, _Bench.of(_LAB))
    lab_page(
        _LAB,
        title=title,
        look_for=look_for,
        controls={"data": lambda: _data_controls(state)},
        findings=lambda _: _downloads(state),
    )


def _data_controls(state: _Bench) -> None:
    kind = state.draft["data"]["kind"]
    if kind == Upload.kind:
        _file_controls(state)
        if state.upload:
            _column_menus(state, state.upload)
    elif "label" in state.draft["data"]:
        _column_menus(state, _shipped_menus(kind))


@cache
def _shipped_menus(kind: str) -> "Menus":
    from pltool._labs.fairness.menus import Menus

    return Menus(_SOURCES[kind]().sample(0).table)


def _file_controls(state: _Bench) -> None:
    if state.upload:
        st.caption(literal(f"{state.upload.name}: {len(state.upload.table.frame):,} rows"))
    if book := state.workbook:
        st.selectbox(
            "Sheet",
            book.sheets,
            **bound(
                f"{_LAB}:sheet",
                state.upload.table.sheet if state.upload else None,
                lambda sheet: state.read(book.name, book.content, sheet or ""),
            ),
        )
    if state.upload or book:
        st.button("Forget this table", on_click=state.forget_file)
        return
    key = f"{_LAB}:file"

    def take() -> None:
        if file := st.session_state[key]:
            state.take_file(file)

    help = "CSV, TSV or .xlsx, with a row for each person."
    st.file_uploader("Table", key=key, on_change=take, help=help)


def _preview(menus: "Menus") -> None:
    """The table as it was read, to choose columns by."""
    for notice in menus.table.notices:
        st.caption(literal(notice))
    st.dataframe(menus.table.frame.head(_PREVIEWED_ROWS).astype("string"), hide_index=True)


def _column_menus(state: _Bench, menus: "Menus") -> None:
    data = state.draft["data"]
    label = data.get("label") if data.get("label") in menus.columns else None

    def choose_label(new: str) -> None:
        groups = [each for each in data.get("groups", []) if menus.column_of(each) != new]
        positive = menus.evident_outcome(new) if new else []
        state.edit({"data.label": new or "", "data.positive": positive, "data.groups": groups})

    def several(key: str, title: str, options: list[str], help: str, pick: Any = None) -> None:
        """With `pick`, which settles what may stand together, entries can be typed too."""
        chosen = data.get(key, [])
        st.multiselect(
            title,
            list(dict.fromkeys([*options, *chosen])),
            help=help,
            accept_new_options=bool(pick),
            select_all=False,
            **bound(
                f"{_LAB}:{key}",
                chosen,
                lambda new: state.edit({f"data.{key}": (pick or list)(new)}),
            ),
        )

    help = "The outcome to predict."
    st.selectbox("Label", menus.columns, help=help, **bound(f"{_LAB}:label", label, choose_label))
    values, thresholds = menus.outcomes(label) if label else ([], [])

    def compatible(new: list[str]) -> list[str]:
        return new[-1:] if len(values) <= 2 or {*new} - {*values} else new

    def one_for_each_column(new: list[str]) -> list[str]:
        return [*{menus.column_of(each) or each: each for each in new}.values()]

    help = "The outcome that people hope for: a threshold such as >=10, or one or more values."
    several("positive", "Favourable", [*thresholds, *values], help, compatible)
    help = (
        "The rule holds within each column. Type one such as age:30,50 to cut it at those numbers."
    )
    several(
        "groups",
        "Groups",
        [each for each, of in menus.groups.items() if of != label],
        help,
        one_for_each_column,
    )
    help = "Columns that the model may not see."
    several("drop", "Leave out", [name for name in menus.columns if name != label], help)
    st.toggle(
        "Groups as features",
        help="Lets the model see the group columns, so that a group alone can turn a decision.",
        **bound(
            f"{_LAB}:groups_as_features",
            data.get("groups_as_features", False),
            lambda new: state.edit({"data.groups_as_features": new}),
        ),
    )


def _downloads(state: _Bench) -> None:
    shown, experiment = state.shown, cast(Fairness, state.experiment)
    if shown is None:
        return

    def trained() -> "Trained":
        return cast("Trained", shown.outcome())

    def sample() -> "Sample":
        return state.own_sample(experiment) or experiment.data.sample(experiment.seed)

    files: dict[str, tuple[str, Callable[[], str]]] = {
        "model.json": ("model", lambda: trained().model.to_json()),
        "predictions.csv": ("predictions", lambda: written(predictions, shown, sample())),
        "report.html": ("report", lambda: trained().report_html()),
    }
    with st.container(horizontal=True):
        for name, (what, write) in files.items():
            st.download_button(f"Download the {what}", write, name, on_click="ignore")
    st.caption(
        "The predictions hold each row's number, groups and part, with the delivered decision "
        "and that of the best single model."
    )
