"""One visit to the live site. It runs in the page's worker, and natively for the stored pages."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, cast

from pltool._labs import LABS
from pltool._live.computing import OwnThread
from pltool._live.course import Course
from pltool._live.description import Description
from pltool._live.lab_page import Regions, lab_page
from pltool._live.sharing import share_dialog
from pltool._live.state import LiveDualityState, LiveState, Trial
from pltool._live.student import LiveStudent
from pltool._live.tables import Tables
from pltool._pages.lessons import lessons_page
from pltool._serving.cache import Cache

_RUNS_KEPT = 24


class Session:
    """Events come as JSON. `post` takes each update of the page as soon as it is ready."""

    def __init__(
        self,
        course: Course,
        root: str,
        post: Callable[[bytes], None],
        is_wanted: Callable[[float], bool],
        read: Callable[[str], bytes],
    ) -> None:
        self._root, self._post = root, post
        tables = Tables(course.tables, read)
        self._cache = Cache(_RUNS_KEPT, own_sample=tables.table_for, workers=OwnThread(is_wanted))
        self._student = LiveStudent(self._cache, course)
        self._states: dict[str, LiveState] = {}
        self._page, self._query = "", dict[str, str]()
        self._description, self._sharing = Description(), False

    def handle(self, events: str) -> None:
        """Several events at once must be of one control, since they meet the page as it was."""
        for event in json.loads(events):
            self._take(event)
        if state := self._state_on_show:
            state.trial = None  # Building the page sets it again, if the run still needs one.
        self._student.latest_visit = None
        for region, elements in self._regions():
            self._send(regions={region: self._description.of(elements)})
        work, state = self._student.work, self._state_on_show
        address = state.new_address() if state and self._page in LABS else None
        trial = asdict(state.trial) if state and state.trial else None
        self._send(query=address, work=work.changes, record=trial)
        work.stored, work.changes = work.stored | work.changes, {}

    def preview(self, asked: str) -> bytes | None:
        return self._description.previews.answer(json.loads(asked))

    def download(self, name: str) -> str:
        return self._description.downloads[name].write()

    @property
    def _state_on_show(self) -> LiveState | None:
        if visit := self._student.latest_visit:
            return cast(LiveState, visit.state)
        return self._states.get(self._page)

    def _take(self, event: dict[str, Any]) -> None:
        state = self._state_on_show
        match event:
            case {"open": page, "query": query, "work": work, "code": code}:
                self._open(page, query, work, code)
            case {"key": key, "value": value} if key in self._description.actions:
                self._description.actions[key](value)
            case {"recording": recording, "data": data, "code": code} if state:
                state.take_recording(Trial(data, code), recording)
            case {"stop": True} if state:
                state.stop()
            case {"closes": "share"}:
                self._share(False)

    def _regions(self) -> Regions:
        if self._page == "lessons":
            yield "stage", list(lessons_page(self._student, self._query))
        elif self._page in LABS:
            state = self._state(self._page)
            yield from lab_page(state, self._enter, lambda: self._share(True))
            dialog = share_dialog(state, self._root, lambda: self._share(False))
            yield "dialog", list(dialog) if self._sharing else []

    def _open(
        self, page: str, query: Sequence[tuple[str, str]], work: dict[str, str], code: str
    ) -> None:
        if left := self._state_on_show:
            left.stopped, left.trial = False, None
        self._page, self._query, self._sharing = page, dict(query), False
        self._description, self._student.work.stored = Description(), work
        if page in LABS:
            state = self._state(page)
            state.touched = False
            state.follow_address((path, text) for path, text in query)
            if code and code != state.code:
                state.offered_code, state.code, state.came_with_code = code, "", True

    def _state(self, lab: str) -> LiveState:
        if lab not in self._states:
            state = (LiveDualityState if lab == "duality" else LiveState).opening(lab)
            self._states[lab], state.cache = state, self._cache
        return self._states[lab]

    def _enter(self, lab: str) -> LiveState:
        self._open(lab, [], self._student.work.stored, "")
        self._send(enter=lab)
        return self._state(lab)

    def _share(self, wanted: bool) -> None:
        self._sharing = wanted

    def _send(self, **update: Any) -> None:
        self._post(self._description.packed(update))
