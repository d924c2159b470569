"""The one glossary: looking a term up, and finding where a text first uses each."""

import re
from collections.abc import Iterator
from functools import cache

from pltool._scene.glossary.terms import TOPICS, Term

__all__ = ["TERMS", "TOPICS", "Term", "first_uses", "pattern_of", "terms_of"]

TERMS = {term.name: term for terms in TOPICS.values() for term in terms}

# Spelled out, since \w means other things to Python and to JavaScript. A subscript may follow.
_LETTER = "[A-Za-z]"


def terms_of(lab: str) -> list[Term]:
    """Those that can be recognized in this lab's text. With no lab, the unambiguous ones."""
    return [t for t in TERMS.values() if t.spellings and (not t.labs or lab in t.labs)]


def pattern_of(spelling: str) -> str:
    """For Python and JavaScript alike. A word may have a capital or a plural, and a symbol not."""
    pattern = re.sub(r"[*()]", r"\\\g<0>", spelling)
    if re.match("[a-z]{2}", spelling):
        pattern = f"[{spelling[0]}{spelling[0].upper()}]{pattern[1:]}s?"
    before = f"(?<!{_LETTER})" if re.match(_LETTER, spelling) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, spelling[-1]) else ""
    return before + pattern + after


@cache
def _finder(lab: str) -> tuple[re.Pattern[str], list[Term]]:
    """The longest spelling wins, so that "duality gap" is not read as "gap"."""
    pairs = [(spelling, term) for term in terms_of(lab) for spelling in term.spellings]
    pairs.sort(key=lambda pair: -len(pair[0]))
    either = "|".join(f"({pattern_of(spelling)})" for spelling, _ in pairs)
    return re.compile(either), [term for _, term in pairs]


def first_uses(text: str, lab: str = "") -> Iterator[tuple[Term, slice]]:
    """Each term in a plain text, with the place where it first appears."""
    pattern, terms = _finder(lab)
    seen = set()
    for found in pattern.finditer(text):
        if (term := terms[(found.lastindex or 0) - 1]) not in seen:
            seen.add(term)
            yield term, slice(*found.span())
