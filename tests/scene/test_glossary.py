from pathlib import Path

import pytest

from pltool._labs import LABS
from pltool._scene.glossary import TERMS, TOPICS, first_uses, terms_of
from pltool._scene.glossary.__main__ import page


def found(text, lab=""):
    return [(term.name, text[place]) for term, place in first_uses(text, lab)]


def test_the_manuals_page_is_the_glossary():
    assert (Path(__file__).parents[2] / "docs/glossary.md").read_text("utf-8") == page()


def test_each_term_is_defined_once_for_labs_that_exist():
    assert len(TERMS) == sum(map(len, TOPICS.values()))
    assert {lab for term in TERMS.values() for lab in term.labs + term.not_in} <= set(LABS)


@pytest.mark.parametrize("lab", LABS)
def test_a_spelling_has_one_meaning_in_a_lab(lab):
    for term in terms_of(lab):
        for spelling in term.spellings:
            assert found(f"So {spelling}, then.", lab) == [(term.name, spelling)]


def test_only_first_uses_and_whole_words_are_found():
    text = "Budgets: the duality gap is no gap in PLAY, and a gap is no budget. λ₁ grows."
    assert found(text) == [
        ("budget τₜ", "Budgets"),
        ("duality gap", "duality gap"),
        ("gap", "gap"),
        ("multiplier λ", "λ"),
    ]


def test_a_symbol_means_what_its_lab_means_by_it():
    assert [found("M", lab) for lab in ("game", "tracking", "sgd")] == [
        [("matrix M", "M")],
        [("first gap M", "M")],
        [],
    ]
