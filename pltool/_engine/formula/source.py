"""Typed text: its limits, its plain spelling, and errors that point into it."""

import unicodedata

from pltool._engine.core.errors import PltoolError
from pltool._engine.formula.tex import without_latex

MAX_LENGTH = 2000
MAX_DEPTH = 50
MAX_WRITTEN_OUT = 6000
"""Symbols, once sums and norms are expanded. No text without them comes to more."""
_EXCERPT_REACH = 12

_LOOKALIKES = {
    **dict.fromkeys("−–—‐‑‒―", "-"),
    **dict.fromkeys("·×⋅∙•∗", "*"),
    **dict.fromkeys("÷∕⁄", "/"),
    **dict.fromkeys("⩽≦⪯≼", "≤"),
    **dict.fromkeys("⩾≧⪰≽", "≥"),
    **dict(zip("µϵϑϕϱ∆", "μεθφρΔ", strict=True)),
    "∣": "|",
    "∥": "‖",
    "ˆ": "^",
    # Invisible marks that come along with text pasted from a page or an equation editor.
    **dict.fromkeys("\u200b\u200e\u2060\u2061\u2062\ufeff", " "),
}


class Source:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise PltoolError(
                f"the formula has {len(text):,} characters. Shorten it to {MAX_LENGTH:,}."
            )
        self.typed = text
        self.cased, self.places = without_latex("".join(map(_plain, text)))
        self.plain = "".join(char.lower() if char.isascii() else char for char in self.cased)

    def error(self, place: int, problem: str) -> PltoolError:
        place = self.places[place]
        start, end = max(0, place - _EXCERPT_REACH), place + _EXCERPT_REACH
        shown = "".join(char if char.isprintable() else " " for char in self.typed[start:end])
        excerpt = "…" * (start > 0) + shown.strip() + "…" * (end < len(self.typed))
        return PltoolError(f"at character {place + 1} of “{excerpt}”: {problem}")


def _plain(char: str) -> str:
    # Italic and full-width forms only: folding all of them would turn x² into x2.
    if unicodedata.decomposition(char).startswith(("<font>", "<wide>")):
        char = unicodedata.normalize("NFKC", char)[0]
    return _LOOKALIKES.get(char, char)
