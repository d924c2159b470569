"""Prints the manual's page: `python -m pltool._scene.glossary > docs/glossary.md`."""

from pltool._scene.glossary import TOPICS

_OPENING = """# Glossary

These are the words and symbols that pltool uses, with the definitions that the app shows. Each topic begins with its simplest terms.
[Mathematics](mathematics.md) has the exact statements.

This page is made from `pltool/_scene/glossary/terms.py`, by `python -m pltool._scene.glossary > docs/glossary.md`.
"""  # noqa: E501


def page() -> str:
    parts = [_OPENING]
    for topic, terms in TOPICS.items():
        rows = "".join(f"| {term.name} | {term.meaning} |\n" for term in terms)
        parts.append(f"## {topic}\n\n| Term | Meaning |\n|---|---|\n" + rows.replace("*", r"\*"))
    return "\n".join(parts)


if __name__ == "__main__":
    print(page(), end="")
