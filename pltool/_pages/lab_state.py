"""One visitor's experiment in one lab: what they have set, and the last run that worked."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy, deepcopy
from dataclasses import dataclass, field
from typing import Any, Self

from pltool._engine.core.errors import PltoolError
from pltool._engine.core.parameters import Control
from pltool._engine.core.progress import Progress
from pltool._experiment.choices import Choices
from pltool._experiment.display import Display, validate_shown
from pltool._experiment.links import meaningful, query_of, read_query
from pltool._experiment.paths import flatten
from pltool._experiment.presets import Preset, presets_of
from pltool._experiment.reshaping import refitted
from pltool._experiment.schema import Table, dump
from pltool._experiment.titles import with_titles
from pltool._experiment.validation import validate
from pltool._labs.common.lab import Experiment
from pltool._pages.elements import Figure
from pltool._render.wire import Playback
from pltool._scene import Scene
from pltool._serving.cache import SHARED, Cache
from pltool._serving.showing import Request, Shown

_SLOWEST_PREVIEWED = 1.5
_DRAGGED = ("start", "point", "shapes")


@dataclass
class ItemFolder:
    """The sidebar's folder for a table in a list. It stays with its table when places shift."""

    serial: int
    open: bool = False


@dataclass
class LabState:
    lab: str
    name: str
    """Keeps its widgets apart from those of other labs and steps."""
    draft: Table
    """What the widgets show. It may be invalid, so that a mistake loses nothing."""
    preset: Preset | None = None
    """The preset that the draft still equals."""
    experiment: Experiment | None = None
    shown: Shown | None = None
    display: Display = field(default_factory=Display)
    pinned: Experiment | None = None
    """A pinned run, drawn behind the present one."""
    adjust_scene: Callable[[Scene], Scene] | None = None
    """A lesson's own changes to the picture."""
    offered_code: str = ""
    """A lesson's solution to a challenge to write an algorithm, once it has been asked for."""
    shown_for: Request | None = None
    shown_code: str = ""
    """The text of the visitor's own algorithm, if `shown_for` has one."""
    cache: Cache = SHARED
    refusal: str = ""
    """Why a link, file or typed value was not taken into the draft."""
    refused_text: tuple[str, str] = "", ""
    """The refusal of an experiment that was typed as TOML, and that text."""
    notice: str = ""
    """What the last change did to other settings."""
    own_settings: Choices = field(default_factory=Choices)
    before_preset: tuple[Table, Choices] | None = None
    """The visitor's own settings, which a preset has replaced."""
    item_folders: dict[str, list[ItemFolder]] = field(default_factory=dict)
    """By the path of their list."""
    folders_made: int = 0
    slid: dict[str, tuple[tuple[int, float], Control]] = field(default_factory=dict)
    """By path, the playthrough and value at which a parameter's slider was left, and its range."""
    link: Display = field(default_factory=Display)
    """How the link that Share gives is to show the run."""
    playthrough: int = 0
    """Counts the experiments opened, as opposed to adjusted."""
    failed_runs: int = 0
    address: Mapping[str, str] | None = None
    """The query as the address bar last had it."""
    touched: bool = False
    """Whether a control caused this rerun. The address sent with it may then be out of date."""

    @classmethod
    def opening(cls, lab: str) -> Self:
        """On the lab's first preset."""
        state = cls(lab, lab, {})
        state.open_preset(presets_of(lab)[0])
        state.touched = False
        return state

    def open(self, read: Callable[[], Table], source: str, *, as_keys: bool = False) -> None:
        """Replace the draft with a whole experiment, or say why not.

        The reason names a control, unless the user wrote the experiment `as_keys`.
        """
        self.touch()
        data: Table = {}
        try:
            data = read()
            experiment, display = validate_shown(data)
            if experiment.lab != self.lab:
                raise PltoolError(f"It is for the {experiment.lab} lab. Open it on that page.")
        except PltoolError as error:
            reason = str(error) if as_keys else with_titles(str(error), data)
            self.refusal = f"{source} was not opened. {reason}"
            return
        self.draft, self.refusal, self.playthrough = dump(experiment), "", self.playthrough + 1
        self.display, self.notice = display, ""
        matches = (each for each in presets_of(self.lab) if each.experiment == experiment)
        self.preset = next(matches, None)
        self.own_settings = Choices() if self.preset else Choices.in_opened(self.draft)

    def open_preset(self, preset: Preset) -> None:
        if self.preset is None and self.draft:
            # A nudged preset is quickly made again, and typed formulas are not.
            kept = self.before_preset and _is_typed(self.before_preset[0])
            if _is_typed(self.draft) or not kept:
                self.before_preset = self.draft, self.own_settings
        self.open(preset.data, preset.title)

    def undo_preset(self) -> None:
        if self.before_preset:
            (draft, self.own_settings), self.before_preset = self.before_preset, None
            self.change(lambda _: draft)
            self.playthrough += 1

    def touch(self) -> None:
        self.touched = True

    def change(self, revise: Callable[[Table], Table]) -> None:
        self.touch()
        self.notice = ""
        try:
            self.draft, self.refusal, self.preset = revise(self.draft), "", None
        except PltoolError as error:
            self.refusal = with_titles(str(error), self.draft)

    def edit(self, edits: Mapping[str, Any]) -> None:
        for path, value in edits.items():
            self.change(lambda draft: self.own_settings.edited(draft, path, value))  # noqa: B023
            holder, _, place = path.rpartition(".")
            if value is None and place.isdecimal():
                del self.item_folders.get(holder, [])[int(place) : int(place) + 1]

    def folders_of(self, path: str, count: int) -> list[ItemFolder]:
        folders = self.item_folders.setdefault(path, [])
        del folders[count:]
        while len(folders) < count:
            self.folders_made += 1
            folders.append(ItemFolder(self.folders_made))
        return folders

    def type_objective(self, sense: str, formula: str) -> None:
        def revise(draft: Table) -> Table:
            # A lesson or a link that picks the controls has chosen its domain on purpose.
            if self.display.controls is None:
                draft, self.notice = self.own_settings.without_presets_domain(draft)
            return refitted(self.own_settings.edited(draft, f"problem.{sense}", formula))

        self.change(revise)

    def choose_kinds(self, kinds: Mapping[str, str]) -> None:
        """A menu's choice, by path."""

        def revise(draft: Table) -> Table:
            draft, notices = self.own_settings.with_kind(draft, kinds)
            self.notice = " ".join(notices)
            return draft

        self.change(revise)

    def follow_address(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Open the link in the address bar, unless it is the one that this page put there."""
        query = dict(meaningful(pairs))
        if query and query != self.address and not self.touched:
            self.open(lambda: read_query(self.lab, query.items()), "This link")
            if self.refusal and self.address is None:
                self.preset = None
        self.address, self.touched = query, False

    @property
    def awaits_choice(self) -> bool:
        """The visit began with a bad link, and a default run could be taken for the link's."""
        return bool(self.refusal) and self.shown is None

    def check(self) -> tuple[Experiment | None, str]:
        """The draft as an experiment with its defaults spelled out, or else the reason."""
        try:
            experiment = validate(self.draft)
        except PltoolError as error:
            return None, with_titles(str(error), self.draft)
        self.draft = dump(experiment)
        return experiment, ""

    def request_for(self, experiment: Experiment) -> Request:
        return Request(experiment, self.display.panels, self.pinned, self.adjust_scene)

    def run(self, experiment: Experiment, progress: Progress) -> str:
        """Bring `shown` up to date, or else give the reason."""
        try:
            if (wanted := self.request_for(experiment)) != self.shown_for:
                self.shown = self.cache.get(wanted, progress)
        except PltoolError as error:
            self.failed_runs += 1
            return with_titles(str(error), self.draft)
        self.experiment, self.shown_for = experiment, wanted
        return ""

    def preview(self, edits: Mapping[str, Any]) -> bytes | None:
        """The scene after these edits, which are not kept. None if it is refused, or slow."""
        if self.shown is None or self.shown.seconds > _SLOWEST_PREVIEWED:
            return None
        trial = copy(self)
        trial.own_settings, trial.item_folders = deepcopy(self.own_settings), {}
        trial.edit(edits)
        experiment, _ = trial.check()
        if experiment is None or trial.refusal:
            return None
        try:
            if (wanted := self.request_for(experiment)) == self.shown_for:
                return self.shown.scene
            return self.cache.preview(wanted)
        except PltoolError:
            return None

    def figure(self, playback: Playback | None = None) -> Figure:
        assert self.shown
        key = f"{self.name}:player"
        return Figure(key, self.shown.scene, playback or self.playback, self.edit, self.preview)

    @property
    def playback(self) -> Playback:
        controls = self.display.controls
        editable = controls is None or any(path.split(".")[-1] in _DRAGGED for path in controls)
        present, round = self.display.present, self.display.round
        return Playback(editable, self.playthrough, present, round, failed_runs=self.failed_runs)

    def new_address(self) -> Mapping[str, str] | None:
        """The query to put in the address bar, unless it is there already."""
        if self.experiment is None:
            return None
        old, self.address = self.address, query_of(self.experiment, self.display)
        return None if self.address == old else self.address


def _is_typed(data: Table) -> bool:
    return any(path.endswith(".kind") and value == "typed" for path, value in flatten(data))
