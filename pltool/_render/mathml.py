"""TeX as MathML that browsers draw by themselves, and that can do nothing but be read."""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from html import escape, unescape
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element

# Usual TeX that the converter lacks, in the spelling that it knows.
_SPELLINGS = {
    r"\\(begin|end)\{(?:aligned|eqnarray\*?)\}": r"\\\1{align*}",
    r"\\(begin|end)\{align(?:ed)?at\*?\}(?:\{\d+\})?": r"\\\1{align*}",
    r"\\begin\{gather(?:ed|\*)?\}": r"\\begin{array}{c}",
    r"\\end\{gather(?:ed|\*)?\}": r"\\end{array}",
    r"\\(?:begin|end)\{equation\*?\}": "",
    r"\\(begin|end)\{dcases\}": r"\\\1{cases}",
    r"\\\\\[\s*-?[\d.]+\s*[a-z]{2}\s*\]": r"\\\\",
    r"(?<!\\)\\([NRZ])(?![A-Za-z])": r"\\mathbb{\1}",
}
# TeX can also ask for `href`, `style`, `class` and `id`.
_TYPOGRAPHY = re.compile(
    "accent(under)?|column(align|lines|spacing)|depth|display(style)?|fence|form|height|largeop"
    "|linethickness|[lr]space|math(background|color|size|variant)|(max|min)size|movablelimits"
    "|notation|row(lines|spacing)|scriptlevel|separator|stretchy|symmetric|voffset|width"
)
_FUNCTION = re.compile(r"[A-Za-z]{2,}")


@lru_cache(maxsize=500)
def to_mathml(latex: str, display: bool) -> str:
    """What cannot be typeset is shown as it was typed."""
    known = latex
    for usual, spelling in _SPELLINGS.items():
        known = re.sub(usual, spelling, known)
    try:
        tree = convert_to_element(known, display="block" if display else "inline")
    except Exception:  # the converter's errors share no base class
        return f"<code>{escape(latex)}</code>"
    for element in tree.iter():
        element.attrib = {
            name: value for name, value in element.items() if _TYPOGRAPHY.fullmatch(name)
        }
        # The converter writes symbols as numeric entities inside text.
        text = re.sub(r"&#x[0-9A-Fa-f]+;", lambda entity: unescape(entity[0]), element.text or "")
        if element.tag == "mtext":
            text = re.sub(r"\\([&%$#_{}])", r"\1", text)
        if (variant := element.get("mathvariant", "normal")) != "normal":
            text = "".join(_styled(letter, variant) for letter in text)
        elif element.tag == "mi" and re.fullmatch("[Α-Ω]", text):
            element.set("mathvariant", "normal")
        elif element.tag == "mo" and text in ("|", "‖", "/"):  # TeX sets these close
            element.attrib = {"lspace": "0", "rspace": "0"} | element.attrib
        element.text = text
    _space_functions(tree)
    return ElementTree.tostring(tree, encoding="unicode", short_empty_elements=False)


def _styled(letter: str, variant: str) -> str:
    """Chromium ignores `mathvariant`, and wants Unicode's own bold, script and other letters."""
    name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(letter, ""))
    style = variant.upper().replace("BOLD-", "BOLD ")
    for prefix in ("MATHEMATICAL ", ""):  # ℝ and a few others are older than the rest
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix}{style} {name}")
    return letter


def _space_functions(tree: ElementTree.Element) -> None:
    """TeX's thin spaces, without which `2 \\sin x` reads as one word."""
    for row in [*tree.iter("mrow"), *tree.iter("mtd")]:
        for place, element in reversed(list(enumerate(row))):
            name = element[0] if element.tag.startswith("msu") and len(element) else element
            if name.tag == "mi" and _FUNCTION.fullmatch(name.text or ""):
                for gap, neighbour in ((place + 1, place + 1), (place, place - 1)):
                    if 0 <= neighbour < len(row) and row[neighbour].tag != "mo":
                        row.insert(gap, ElementTree.Element("mspace", width="0.167em"))
