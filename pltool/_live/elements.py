"""The elements that only the live site has."""

from collections.abc import Callable
from dataclasses import dataclass

from pltool._pages.elements import Element


@dataclass(frozen=True)
class Heading(Element):
    html: str
    """A page's title, and the sentence under it."""


@dataclass(frozen=True)
class Copyable(Element):
    title: str
    text: str


@dataclass(frozen=True)
class FilePicker(Element):
    title: str
    on_text: Callable[[str], None]


@dataclass(frozen=True)
class CodeEditor(Element):
    """The browser keeps its text under its key."""

    is_work: bool
    """Whether the text is part of a student's work in the lessons."""
    example: str
    offered: str
    """From a link or a lesson's solution. It is shown, and runs only when the visitor asks."""
    running: str
    """The text that the visitor last asked to run, if it is still in."""
    error: str
    line: int | None
    printed: str
    on_run: Callable[[str], None]
    """Empty text takes the algorithm out again."""
    on_overwrite: Callable[[], None]
    """The visitor has typed over what was offered."""
