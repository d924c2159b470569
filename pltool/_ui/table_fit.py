"""The descent and SGD pages, whose function may be a fit to the visitor's own table."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

import streamlit as st

from pltool._engine.core.errors import PltoolError
from pltool._engine.core.progress import Progress
from pltool._engine.objectives.table_fit import Design, TableFit, TableLogistic
from pltool._experiment.reshaping import resized
from pltool._experiment.schema import Table, dump
from pltool._experiment.titles import with_titles
from pltool._experiment.validation import validate
from pltool._labs.common.lab import Experiment
from pltool._labs.common.table_fit import fit_of, with_design
from pltool._ui.lab import lab_page, state_of
from pltool._ui.uploads import UploadState, file_controls, label_menu, positive_menu, several

if TYPE_CHECKING:
    from pltool._labs.fairness.menus import Menus

_SET_BY_THE_TABLE = "domain", "start"


@dataclass
class _FitState(UploadState):
    holder: ClassVar[str] = "objective"
    design: tuple[TableFit, Design] | None = None
    """The last choice of columns, with its numbers."""
    defaults: Table = field(default_factory=dict)
    """The domain and start that the table would give. While the draft has them, they follow it."""

    def check(self) -> tuple[Experiment | None, str]:
        experiment, mistake = super().check()
        fit = fit_of(experiment)
        if fit is None or self.upload is None or self._still_needed(fit):
            return experiment, mistake
        self.draft["objective"]["file"] = self.upload.name  # for an experiment that is downloaded
        try:
            design = self._design_of(fit, self.upload)
            experiment = with_design(validate(resized(self._own(), len(design.names))), design)
        except PltoolError as error:
            return None, with_titles(str(error), self.draft)
        self.draft = dump(experiment)
        with suppress(PltoolError):
            bare = validate(self.draft | dict.fromkeys(_SET_BY_THE_TABLE))
            settled = dump(with_design(bare, design))
            self.defaults = {key: settled[key] for key in _SET_BY_THE_TABLE}
        return experiment, ""

    def _own(self) -> Table:
        return {key: value for key, value in self.draft.items() if self.defaults.get(key) != value}

    def _design_of(self, fit: TableFit, upload: "Menus") -> Design:
        from pltool._data.regression import design_of

        if self.design is None or self.design[0] != fit:
            self.design = fit, design_of(upload.table, fit)
        return self.design[1]

    def choose_kinds(self, kinds: Mapping[str, str]) -> None:
        before = self.draft["objective"]
        if "label" in before:
            self.draft, self.defaults = self._own(), {}
        super().choose_kinds(kinds)
        if "label" in before and kinds.get("objective", "").startswith("table_"):
            self.edit({f"objective.{key}": before[key] for key in ("sheet", "label", "features")})

    def run(self, experiment: Experiment, progress: Progress) -> str:
        if (fit := fit_of(experiment)) and (request := self._still_needed(fit)):
            self.ask(request, experiment)
            return ""
        return super().run(experiment, progress)

    def _still_needed(self, fit: TableFit) -> str:
        if self.upload is None:
            return self.missing_table()
        if not fit.label:
            return "In the sidebar, choose the label: the column to predict."
        if isinstance(fit, TableLogistic) and not fit.positive:
            known = fit.label not in self.upload.columns or self.upload.evident_outcome(fit.label)
            return "" if known else "In the sidebar, choose the outcome that counts as positive."
        return ""

    def keep_what_fits(self, upload: "Menus") -> None:
        self.design, chosen = None, self.draft["objective"]
        if chosen.get("label") not in upload.columns:
            self.edit({"objective.label": None, "objective.positive": None})
        features = [name for name in chosen.get("features", []) if name in upload.columns]
        self.edit({"objective.features": features})

    def forget_file(self) -> None:
        self.draft, self.design, self.experiment = self._own(), None, None
        st.session_state.pop(f"{self.name}:sweep", None)
        super().forget_file()


def function_page(lab: str) -> None:
    state = state_of(lab, _FitState)
    lab_page(lab, "objective", lambda: _menus(state))


def _menus(state: _FitState) -> None:
    chosen = state.draft["objective"]
    if not chosen["kind"].startswith("table_"):
        return
    file_controls(state, "CSV, TSV or .xlsx, with a row for each example.")
    if (menus := state.upload) is None:
        return
    is_logistic = chosen["kind"] == TableLogistic.kind

    def choose_label(new: str | None) -> None:
        features = [name for name in chosen.get("features", []) if name != new]
        positive = menus.evident_outcome(new) if new and is_logistic else None
        edits = {"label": new, "features": features, "positive": positive}
        state.edit({f"objective.{key}": value for key, value in edits.items()})

    label = label_menu(state, menus, "The column to predict.", choose_label)
    if is_logistic:
        positive_menu(state, menus, label, "Positive", "The outcome that counts as +1")
    help = "The columns to predict it from. With none chosen, those that hold numbers."
    several(state, "features", "Features", [each for each in menus.columns if each != label], help)
