"""The parts of a page, as data with callbacks. Titles, help and texts are Markdown.

Text can be coloured as in Streamlit: `:red[words]` or `:green-badge[words]`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pltool._experiment.schema import Table
from pltool._render.wire import Playback


@dataclass(frozen=True)
class Element:
    key: str
    """Keeps its place, focus and folding while the page changes. Plain text needs none."""


@dataclass(frozen=True)
class Widget(Element):
    """It shows a value, and reports a new one."""

    title: str
    value: Any
    on_change: Callable[[Any], None]
    help: str = field(default="", kw_only=True)
    disabled: bool = field(default=False, kw_only=True)


@dataclass(frozen=True)
class Choice(Widget):
    options: Mapping[Any, str]
    """Each value, with its label."""

    def labelled(self, label: str) -> Any:
        return {text: value for value, text in self.options.items()}[label]


@dataclass(frozen=True)
class Slider(Choice):
    edits: Callable[[Any], Table]
    """What a value would set, so that the picture can follow before the slider is let go."""


@dataclass(frozen=True)
class Menu(Choice):
    placeholder: str | None = None
    searchable: bool = True


@dataclass(frozen=True)
class Switch(Choice):
    """A few short options side by side."""


@dataclass(frozen=True)
class Several(Choice):
    """Its value is a list of options."""

    placeholder: str
    most: int | None = None


@dataclass(frozen=True)
class Toggle(Widget):
    pass


@dataclass(frozen=True)
class TextBox(Widget):
    placeholder: str = ""
    shows_title: bool = True


@dataclass(frozen=True)
class TextArea(Widget):
    pass


@dataclass(frozen=True)
class CountBox(Widget):
    """A whole number from 0, or None."""

    most: int
    placeholder: str


@dataclass(frozen=True)
class Grid(Widget):
    """Rows of numbers, which come back as text. Validation names a cell that is no number."""

    most_rows: int
    most_columns: int


@dataclass(frozen=True)
class Button(Element):
    title: str
    on_click: Callable[[], None]
    look: Literal["plain", "quiet", "small"] = "plain"
    help: str = ""
    disabled: bool = False
    confirmation: str = ""
    """The title of a second button, which is the one that acts."""
    keeps_run: bool = False
    """Whether it leaves the run as it is, so that one in progress need not start again."""


@dataclass(frozen=True)
class Download(Element):
    """Its key is the file's name."""

    title: str
    write: Callable[[], str]


@dataclass(frozen=True)
class Jump(Element):
    """A button that opens another query of the same page."""

    title: str
    query: Mapping[str, str]
    primary: bool = False


@dataclass(frozen=True)
class Link(Element):
    title: str
    page: str
    query: Mapping[str, str] = field(default_factory=dict)
    small: bool = False
    code: str = ""
    """An algorithm for that page's editor to offer."""


@dataclass(frozen=True)
class Text(Element):
    key: str = field(default="", init=False)
    markdown: str
    look: Literal["plain", "caption", "info", "warning", "error"] = "plain"


@dataclass(frozen=True)
class Prose(Element):
    """HTML from pltool's own typesetter. `on_choice` gets a button's value, or a typed answer."""

    html: str
    on_choice: Callable[[str], None] | None = None
    jumps: bool = False
    """Whether its buttons' values are queries of the same page, which they open."""


@dataclass(frozen=True)
class Figure(Element):
    scene: bytes
    playback: Playback
    on_edit: Callable[[Table], None] | None = None
    preview: Callable[[Table], bytes | None] | None = None
    """The scene as some edits would make it, if that is quick to find. It changes nothing."""


@dataclass(frozen=True)
class Group(Element):
    children: Sequence[Element]
    row: bool = False
    tight: bool = False


@dataclass(frozen=True)
class Columns(Element):
    key: str = field(default="", init=False)
    columns: Sequence[Sequence[Element]]
    shares: Sequence[float] = ()
    """Of the width. By default they are equal."""
    look: Literal["close", "level", "apart", "wide", "cards"] = "close"


@dataclass(frozen=True)
class Folder(Element):
    title: str
    content: Callable[[], Sequence[Element]]
    on_turn: Callable[[], None] | None = None
    """With this, the app asks for the content only while it is open, which keeps a page quick."""


@dataclass(frozen=True)
class Item(Element):
    """A folder for a table in a list. Its title may change while it is open."""

    title: str
    content: Callable[[], Sequence[Element]]
    open: bool
    on_turn: Callable[[bool], None]


@dataclass(frozen=True)
class Slot(Element):
    """A place under the control of the path `key`, for controls of the page's own."""
