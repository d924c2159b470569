"""The glossary in the sidebar."""

from dataclasses import replace
from functools import lru_cache

from pltool._engine.core.parameters import Control
from pltool._labs.common.prose import literal
from pltool._scene.glossary import first_uses

_MOST_TERMS = 3


def with_definitions(control: Control, lab: str) -> Control:
    """Its help goes on to define the terms in it, and in its title."""
    definitions = _definitions(f"{control.title}. {control.help}", lab)
    return replace(control, help=control.help + definitions)


@lru_cache(maxsize=1000)
def _definitions(text: str, lab: str) -> str:
    terms = [term for term, _ in first_uses(text, lab)][:_MOST_TERMS]
    return "".join(f"\n\n**{literal(term.name)}:** {literal(term.meaning)}" for term in terms)
