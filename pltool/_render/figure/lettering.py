"""Measuring and wrapping text, in the typeface that comes with Matplotlib."""

import unicodedata
from collections.abc import Iterable
from functools import cache

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.ft2font import LoadFlags

FAMILY = "DejaVu Sans"
SIZE = 7.0
TITLE_SIZE = 8.0
LINE_HEIGHT = 1.3


@cache
def _advance(character: str) -> float | None:
    """As a share of the type's size. None if the typeface lacks the character."""
    plain = FontProperties(family=[FAMILY], style="normal", weight="normal", stretch="normal")
    font = get_font(findfont(plain))
    if not font.get_char_index(ord(character)):
        return None
    font.set_size(100, 72)
    return font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100


def width_of(lines: Iterable[str], size: float = SIZE) -> float:
    def width(line: str) -> float:
        return sum(1 if advance is None else advance for advance in map(_advance, line))

    return size * max(map(width, lines), default=0)


def printable(text: str) -> str:
    """On one line, and without the control characters that no SVG file may hold."""
    words = " ".join(text.split())
    return "".join(each for each in words if unicodedata.category(each) not in ("Cc", "Cs", "Cn"))


def wrapped(text: str, room: float, size: float = SIZE) -> list[str]:
    lines: list[str] = []
    for word in printable(text).split():
        # A line does not end after a lone symbol.
        if lines and (len(lines[-1]) < 3 or width_of([f"{lines[-1]} {word}"], size) <= room):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def families_for(text: str) -> list[str]:
    """Ours, and then those of this machine that have the characters which it lacks."""
    families, lacking = [FAMILY], {each for each in text if _advance(each) is None}
    for entry in fontManager.ttflist:
        if lacking and "Last Resort" not in entry.name and entry.weight == 400:
            font = get_font(entry.fname)
            if found := {each for each in lacking if font.get_char_index(ord(each))}:
                families.append(entry.name)
                lacking -= found
    return families
