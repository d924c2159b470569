"""Each page as it opens, computed beforehand, so that it shows while the engine loads."""

import json
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from pltool._engine.core.progress import Progress
from pltool._labs import LABS
from pltool._lessons import home
from pltool._live.course import Course
from pltool._live.description import Description
from pltool._live.session import Session
from pltool._pages.elements import Group
from pltool._pages.home import essay


class StoredPage(NamedTuple):
    name: str
    work_prefix: str
    """A student who has work saved under such a name sees another page."""
    updates: list[bytes]


def stored_pages(
    course: Course, read: Callable[[str], bytes], progress: Progress
) -> Iterator[StoredPage]:
    description = Description()
    stage = description.of([Group("essay", list(essay(home.section)))])
    yield StoredPage("home", "", [description.packed({"regions": {"stage": stage}})])
    pages: list[tuple[str, str, str, Any]] = [(page, "", page, []) for page in ("lessons", *LABS)]
    for slug, lesson in course.lessons.items():
        for number, step in enumerate(lesson.steps, start=1):
            query = [("lesson", slug), ("step", str(number))]
            pages.append((f"{slug}/{number}", f"{slug}:{step.fingerprint}:", "lessons", query))
    for index, (name, work, page, query) in enumerate(pages):
        progress(index / len(pages))
        updates: list[bytes] = []
        session = Session(course, "", updates.append, lambda share: True, read)
        session.handle(json.dumps([{"open": page, "query": query, "work": {}, "code": ""}]))
        yield StoredPage(name, work, updates)
