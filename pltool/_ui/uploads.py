"""A visitor's own table: taking it, choosing its sheet, and forgetting it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import streamlit as st

from pltool._engine.core.errors import PltoolError
from pltool._labs.common.lab import Experiment
from pltool._labs.common.prose import literal
from pltool._pages.lab_state import LabState
from pltool._serving.cache import SHARED, Cache
from pltool._ui.drawing import bound

if TYPE_CHECKING:
    from pltool._data.samples import Sample
    from pltool._labs.fairness.menus import Menus

_PREVIEWED_ROWS = 10
_OWN_RUNS_KEPT = 4


@dataclass(frozen=True)
class _Workbook:
    """Kept while it has other sheets to choose."""

    name: str
    content: bytes
    sheets: list[str]


@dataclass
class UploadState(LabState):
    """Holds the visitor's table and its results, which never enter the cache that all share."""

    holder: ClassVar[str]
    """The key whose table chooses the sheet and the columns."""
    upload: "Menus | None" = None
    workbook: _Workbook | None = None

    def own_sample(self, experiment: Experiment) -> "Sample | None":
        return None

    def keep_what_fits(self, upload: "Menus") -> None:
        """Choices that fit a new table stay, so that a link to an upload opens as it was."""

    def missing_table(self) -> str:
        if self.upload:
            return ""
        if self.workbook:
            return "In the sidebar, choose the sheet that holds the table."
        if self.draft[self.holder].get("label"):
            return (
                "This run used a table of your own, which no link carries. It must be uploaded "
                "again, in the sidebar."
            )
        return "Upload a table in the sidebar. It stays in memory, and no link carries it."

    def ask(self, request: str, experiment: Experiment) -> None:
        """In place of a run, with the table as it was read, to choose columns by."""
        st.info(request)
        if self.upload:
            table = self.upload.table
            for notice in table.notices:
                st.caption(literal(notice))
            st.dataframe(table.frame.head(_PREVIEWED_ROWS).astype("string"), hide_index=True)
        self.experiment, self.shown, self.shown_for = experiment, None, None

    def take_file(self, file: Any) -> None:
        from pltool._data.workbooks import sheet_names

        content, sheets = file.getvalue(), []
        with suppress(PltoolError):  # Reading it gives the reason.
            sheets = sheet_names(content)
        self.workbook = _Workbook(file.name, content, sheets) if len(sheets) > 1 else None
        wanted = self.draft[self.holder].get("sheet")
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
        self.edit({f"{self.holder}.sheet": sheet})
        self.keep_what_fits(self.upload)

    def forget_file(self) -> None:
        self.upload = self.workbook = self.shown = self.shown_for = self.pinned = None
        self.cache = SHARED
        self.edit({self.holder: {"kind": self.draft[self.holder]["kind"]}})


def file_controls(state: UploadState, help: str) -> None:
    if state.upload:
        st.caption(literal(f"{state.upload.name}: {len(state.upload.table.frame):,} rows"))
    if book := state.workbook:
        st.selectbox(
            "Sheet",
            book.sheets,
            **bound(
                f"{state.name}:sheet",
                state.upload.table.sheet if state.upload else None,
                lambda sheet: state.read(book.name, book.content, sheet or ""),
            ),
        )
    if state.upload or book:
        st.button("Forget this table", on_click=state.forget_file)
        return
    key = f"{state.name}:file"

    def take() -> None:
        if file := st.session_state[key]:
            state.take_file(file)

    st.file_uploader("Table", key=key, on_change=take, help=help)


def label_menu(
    state: UploadState, menus: "Menus", help: str, choose: Callable[[str], None]
) -> str | None:
    """Gives the label, if the table has such a column."""
    label = state.draft[state.holder].get("label")
    label = label if label in menus.columns else None
    st.selectbox("Label", menus.columns, help=help, **bound(f"{state.name}:label", label, choose))
    return label


def several(
    state: UploadState,
    key: str,
    title: str,
    options: list[str],
    help: str,
    pick: Callable[[list[str]], list[str]] | None = None,
) -> None:
    """With `pick`, which settles what may stand together, entries can be typed too."""
    chosen = state.draft[state.holder].get(key, [])
    st.multiselect(
        title,
        list(dict.fromkeys([*options, *chosen])),
        help=help,
        accept_new_options=bool(pick),
        select_all=False,
        **bound(
            f"{state.name}:{key}",
            chosen,
            lambda new: state.edit({f"{state.holder}.{key}": (pick or list)(new)}),
        ),
    )


def positive_menu(
    state: UploadState, menus: "Menus", label: str | None, title: str, meaning: str
) -> None:
    values, thresholds = menus.outcomes(label) if label else ([], [])

    def compatible(new: list[str]) -> list[str]:
        return new[-1:] if len(values) <= 2 or {*new} - {*values} else new

    help = f"{meaning}: a threshold such as >=10, or one or more values."
    several(state, "positive", title, [*thresholds, *values], help, compatible)
