"""Giving a scene's views their explanations, and the scene the terms that it uses."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from pltool._scene import Explanation, Scene, View
from pltool._scene.explanation import Definition
from pltool._scene.glossary import Term, first_uses

Explanations = Mapping[str, Explanation]
"""By a panel's key or, for one of its views, by "key/name"."""

STEPPING = (
    "Step through it to watch each line change the picture, and point at a symbol to find it in "
    "the plots."
)


def explained(scene: Scene, lab: str, explanations: Explanations) -> Scene:
    """A view that came with an explanation keeps it."""
    used: list[Term] = []

    def with_terms(explanation: Explanation, words: str) -> Explanation:
        terms = _terms_in(words, lab)
        used.extend([*terms, *_terms_in_fixed(explanation.text, lab)])
        return replace(explanation, terms=[term.name for term in terms])

    def with_explanation(key: str, view: View) -> View:
        found = view.explanation or explanations.get(f"{key}/{view.name}") or explanations.get(key)
        labels = dict.fromkeys(getattr(mark, "label", "") for mark in view.marks)
        words = "\n".join([view.title, *labels])
        return replace(view, explanation=found and with_terms(found, words))

    panels = {
        key: [with_explanation(key, view) for view in views] for key, views in scene.panels.items()
    }
    sentences = list(scene.caption.templates)
    if algorithm := scene.algorithm:
        used += _terms_in_fixed(algorithm.explanation.text, lab)
        sentences += [each.meaning for line in algorithm.lines for each in line.wordings]
    used += _terms_in("\n".join(sentences), lab)
    definitions = [Definition(t.name, t.meaning, t.spellings) for t in dict.fromkeys(used)]
    return replace(scene, panels=panels, definitions=definitions)


def _terms_in(text: str, lab: str) -> list[Term]:
    return [term for term, _ in first_uses(text, lab)]


_terms_in_fixed = cache(_terms_in)
"""For the product's own text. A user's names must not outlive their run."""
