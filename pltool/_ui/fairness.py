"""The fairness page: a lab page with an upload, menus of columns, and downloads."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, ClassVar, cast

import streamlit as st

from pltool._engine.core.progress import Progress
from pltool._experiment.schema import keys_of
from pltool._labs.common.lab import Experiment
from pltool._labs.fairness.experiment import Fairness
from pltool._labs.fairness.sources import Upload
from pltool._pages.downloads import model_downloads
from pltool._pages.elements import Download, Group
from pltool._serving.downloads import predictions, written
from pltool._ui.drawing import bound, draw
from pltool._ui.lab import lab_page, state_of
from pltool._ui.uploads import UploadState, file_controls, label_menu, positive_menu, several

if TYPE_CHECKING:
    from pltool._data.samples import Sample
    from pltool._labs.fairness.menus import Menus

_LAB = "fairness"
_SOURCES = keys_of(Fairness)["data"].kinds


@dataclass
class _FairnessState(UploadState):
    holder: ClassVar[str] = "data"

    def run(self, experiment: Experiment, progress: Progress) -> str:
        data = cast(Fairness, experiment).data
        if isinstance(data, Upload) and (request := self._still_needed(data)):
            self.ask(request, experiment)
            return ""
        return super().run(experiment, progress)

    def _still_needed(self, data: Upload) -> str:
        if self.upload and not (data.label and data.positive and data.groups):
            return "In the sidebar, choose the label, its favourable value and the groups."
        return self.missing_table()

    def own_sample(self, experiment: Experiment) -> "Sample | None":
        data = cast(Fairness, experiment).data
        if isinstance(data, Upload) and self.upload:
            return data.of(self.upload.table, credit=f"From {self.upload.name}.")
        return None

    def keep_what_fits(self, upload: "Menus") -> None:
        data = self.draft["data"]
        if data.get("label") not in upload.columns:
            self.edit({"data.label": None, "data.positive": None})
        groups = [each for each in data.get("groups", []) if upload.column_of(each)]
        dropped = [name for name in data.get("drop", []) if name in upload.columns]
        self.edit({"data.groups": groups, "data.drop": dropped})


def fairness_page() -> None:
    state = state_of(_LAB, _FairnessState)
    lab_page(_LAB, "data", lambda: _data_controls(state), lambda: _downloads(state))


def _data_controls(state: _FairnessState) -> None:
    kind = state.draft["data"]["kind"]
    if kind == Upload.kind:
        file_controls(state, "CSV, TSV or .xlsx, with a row for each person.")
        if state.upload:
            _column_menus(state, state.upload)
    elif "label" in state.draft["data"]:
        _column_menus(state, _shipped_menus(kind))


@cache
def _shipped_menus(kind: str) -> "Menus":
    from pltool._labs.fairness.menus import Menus

    return Menus(_SOURCES[kind]().sample(0).table)


def _column_menus(state: _FairnessState, menus: "Menus") -> None:
    data = state.draft["data"]

    def choose_label(new: str) -> None:
        groups = [each for each in data.get("groups", []) if menus.column_of(each) != new]
        positive = menus.evident_outcome(new) if new else []
        state.edit({"data.label": new or "", "data.positive": positive, "data.groups": groups})

    label = label_menu(state, menus, "The outcome to predict.", choose_label)
    positive_menu(state, menus, label, "Favourable", "The outcome that people hope for")

    def one_for_each_column(new: list[str]) -> list[str]:
        return [*{menus.column_of(each) or each: each for each in new}.values()]

    help = (
        "The rule holds within each column. Type one such as age:30,50 to cut it at those numbers."
    )
    several(
        state,
        "groups",
        "Groups",
        [each for each, of in menus.groups.items() if of != label],
        help,
        one_for_each_column,
    )
    help = "Columns that the model may not see."
    several(state, "drop", "Leave out", [name for name in menus.columns if name != label], help)
    st.toggle(
        "Groups as features",
        help="Lets the model see the group columns, so that a group alone can turn a decision.",
        **bound(
            f"{_LAB}:groups_as_features",
            data.get("groups_as_features", False),
            lambda new: state.edit({"data.groups_as_features": new}),
        ),
    )


def _downloads(state: _FairnessState) -> None:
    shown, experiment = state.shown, cast(Fairness, state.experiment)
    if shown is None:
        return

    def sample() -> "Sample":
        return state.own_sample(experiment) or experiment.data.sample(experiment.seed)

    model, report = model_downloads(shown)
    decisions = Download(
        "predictions.csv", "Download the predictions", lambda: written(predictions, shown, sample())
    )
    draw([Group("", [model, decisions, report], row=True)])
    st.caption(
        "The predictions hold each row's number, groups and part, with the delivered decision "
        "and that of the best single model."
    )
