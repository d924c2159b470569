"""From a Markdown file to a lesson. Every mistake is reported with its file and line."""

import json
import math
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

from pltool._engine.core.errors import PltoolError, suggest
from pltool._experiment.display import validate_shown
from pltool._experiment.edits import edited
from pltool._experiment.files import read_text, read_toml
from pltool._experiment.schema import SHOW, Table, dump
from pltool._labs.common.lab import FORMAT_VERSION
from pltool._lessons.lesson import (
    CODING_LABS,
    Challenge,
    Estimate,
    Lesson,
    Place,
    Prediction,
    Prose,
    Step,
)
from pltool._lessons.quantities import PLACEHOLDER
from pltool._lessons.versions import UNNUMBERED, preset_data
from pltool._paths import ASSETS

_NUMBER_OR_TEXT = int, float, str
_BLOCKS: dict[str, dict[str, Any]] = {
    "lesson": {"version": int, "solutions": bool},
    "experiment": {},
    "predict": {"question": str, "options": list, "answer": int},
    "challenge": {"goals": dict, "solution": dict, "code": str},
}
_ESTIMATE = {"question": str, "answer": _NUMBER_OR_TEXT, "tolerance": _NUMBER_OR_TEXT}
_TYPE_NAMES = {
    str: "text in quotes",
    list: "a list",
    int: "a whole number",
    dict: "a table",
    bool: "true or false",
    _NUMBER_OR_TEXT: "a number",
}


@dataclass(frozen=True)
class _Piece:
    """A heading or one of our fenced blocks. Lines count from 0, and `end` is the next one."""

    kind: str
    content: str
    start: int
    end: int


def slug_of(path: Path) -> str:
    return re.sub(r"^\d+[-_ ]+", "", path.stem) or path.stem


def is_built_in(file: Path | str) -> bool:
    return Path(file).parent in (ASSETS / "lessons", ASSETS)


def read_lesson(path: Path, slug: str | None = None) -> Lesson:
    # Word processors leave no-break spaces, which are neither Markdown's nor TOML's spaces.
    lines = read_text(path).replace("\N{NO-BREAK SPACE}", " ").splitlines()
    pieces = list(_pieces("\n".join(lines), str(path)))
    if not pieces or pieces[0].kind != "h1":
        raise Place(str(path), 1).error("a lesson begins with its title, as “# Title”.")
    title, *rest = pieces
    version = FORMAT_VERSION if is_built_in(path) else UNNUMBERED
    solutions = True
    if rest and rest[0].kind == "lesson":
        block = rest.pop(0)
        version, solutions = _options(block, str(path))
        lines[block.start : block.end] = [""] * (block.end - block.start)
    if not rest or rest[0].kind != "h2":
        place = Place(str(path), rest[0].start + 1 if rest else len(lines))
        raise place.error("a step must begin here or earlier, as “## Its title”.")
    starts = [piece.start for piece in rest if piece.kind == "h2"]
    steps, seen = [], Counter[str]()
    for start, end in pairwise([*starts, len(lines)]):
        own = [piece for piece in rest if start <= piece.start < end]
        step = _step(own, lines[:end], str(path), version)
        seen[step.fingerprint] += 1
        steps.append(replace(step, fingerprint=f"{step.fingerprint}-{seen[step.fingerprint]}"))
    about, footnote = _preamble(lines[: starts[0]], title.end, str(path))
    place = Place(str(path), title.start + 1)
    slug = slug or slug_of(path)
    return Lesson(slug, version, title.content, place, about, footnote, tuple(steps), solutions)


def _options(block: _Piece, file: str) -> tuple[int, bool]:
    """The lesson's version, and whether it shows its solutions."""
    table = _checked({"solutions": True} | _table(block, file), _BLOCKS["lesson"], block, file)
    version = table["version"]
    if not UNNUMBERED <= version <= FORMAT_VERSION:
        raise _place_of("version", block, file).error(
            f"version: this pltool reads versions up to {FORMAT_VERSION}, not {version}. "
            "Correct it, or upgrade pltool."
        )
    return version, table["solutions"]


def _preamble(lines: list[str], start: int, file: str) -> tuple[Prose, Prose]:
    """The first paragraph from `start` on, and the rest."""
    first = next((n for n in range(start, len(lines)) if lines[n].strip()), len(lines))
    split = next((n for n in range(first, len(lines)) if not lines[n].strip()), len(lines))
    return (
        Prose("\n".join(lines[first:split]).strip(), Place(file, first + 1)),
        Prose("\n".join(lines[split:]).rstrip(), Place(file, split + 1)),
    )


def _pieces(text: str, file: str) -> Iterator[_Piece]:
    tokens = MarkdownIt("commonmark", {"html": False}).parse(text)
    kinds = list(_BLOCKS)
    for token, following in zip_longest(tokens, tokens[1:]):
        start, end = token.map or (0, 0)
        if token.tag == "h2":
            kinds = [kind for kind in _BLOCKS if kind != "lesson"]
        if token.type == "heading_open" and token.tag in ("h1", "h2") and following:
            yield _Piece(token.tag, following.content, start, end)
        elif token.type == "fence" and (kind := token.info.strip().lower()) in kinds:
            yield _Piece(kind, token.content, start, end)
        elif token.type == "fence" and (remedy := suggest(kind, kinds)).startswith("Did"):
            raise Place(file, start + 1).error(f"there is no “{kind}” block. {remedy}")


def _step(pieces: list[_Piece], lines: list[str], file: str, version: int) -> Step:
    heading, *blocks = pieces
    place = Place(file, heading.start + 1)
    lines = lines.copy()
    data = None
    asked: _Piece | None = None
    for block in blocks:
        where = Place(file, block.start + 1)
        if block.kind == "h1":
            raise where.error("a lesson has one title. Begin a step with “##”.")
        if (data if block.kind == "experiment" else asked) is not None:
            raise where.error("a step has one experiment and one question. Begin another step.")
        if block.kind == "experiment":
            data = _experiment(block, file, version)
        else:
            asked = block
        lines[block.start : block.end] = [""] * (block.end - block.start)
    if asked and data is None:
        raise place.error("a step with a question needs an experiment block too.")
    question = _question(asked, file) if asked else None
    writes_code = isinstance(question, Challenge) and question.code is not None
    if writes_code and data and data["lab"] not in CODING_LABS:
        raise place.error(f"a student's algorithm runs only in {', '.join(CODING_LABS)}.")
    for number in range(heading.start, len(lines) if data is None else heading.end):
        if PLACEHOLDER.search(lines[number]):
            raise Place(file, number + 1).error(
                "a number from the run belongs in the text of a step with an experiment block."
            )
    written = [_table(block, file) for block in blocks] or heading.content
    checksum = zlib.crc32(json.dumps([version, written], sort_keys=True, default=str).encode())
    split = asked.start if asked else len(lines)
    return Step(
        title=heading.content,
        place=place,
        opening=Prose("\n".join(lines[heading.end : split]), Place(file, heading.end + 1)),
        data=data,
        question=question,
        closing=Prose("\n".join(lines[split:]), Place(file, split + 1)),
        fingerprint=f"{checksum:08x}",
    )


def _table(block: _Piece, file: str) -> Table:
    # Blank lines in front make TOML's own line numbers those of the file.
    return read_toml("\n" * (block.start + 1) + block.content, f"{file}: the {block.kind} block")


def _place_of(field: str, block: _Piece, file: str) -> Place:
    """The line that sets a key, or failing that the block's first."""
    for name in reversed(field.split(".")):
        if found := re.search(rf"\b{re.escape(name)}\"?\s*[=\]]", block.content):
            return Place(file, block.start + 2 + block.content.count("\n", 0, found.start()))
    return Place(file, block.start + 1)


def _settings(table: Table, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """By dotted key. A list is one setting, so that it replaces a longer one."""
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _settings(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _experiment(block: _Piece, file: str, version: int) -> Table:
    """The block's keys, on top of a preset's if it names one."""
    data = _table(block, file)
    try:
        if "preset" in data:
            name = str(data.pop("preset"))
            changes, data = data, preset_data(name, data.get("version", version))
            for path, value in sorted(_settings(changes), key=lambda pair: "kind" not in pair[0]):
                data = edited(data, path, value)
        experiment, display = validate_shown({"version": version} | data)
    except PltoolError as error:
        raise _place_of(getattr(error, "field", "lab"), block, file).error(error) from None
    return {**dump(experiment), SHOW: {"controls": [], **dump(display)}}


def _checked(table: Table, types: dict[str, Any], block: _Piece, file: str) -> Table:
    """A block's table, which must have these keys and no others."""
    for name in [*table, *types]:
        where = _place_of(name, block, file)
        if name not in types:
            raise where.error(f"{name}: there is no such key. {suggest(name, types)}")
        if not isinstance(table.get(name), types[name]):
            raise where.error(
                f"{name}: the {block.kind} block needs it, as {_TYPE_NAMES[types[name]]}."
            )
    return table


def _question(block: _Piece, file: str) -> Prediction | Estimate | Challenge:
    table = _table(block, file)
    if block.kind == "predict" and "tolerance" in table and "options" not in table:
        return _estimate(_checked(table, _ESTIMATE, block, file), block, file)
    if block.kind == "predict" and table.keys() == {"question", "answer"}:
        raise _place_of("answer", block, file).error(
            "give options to choose from, or a tolerance if the answer is a number."
        )
    if block.kind == "challenge":
        return _challenge(table, block, file)
    _checked(table, _BLOCKS[block.kind], block, file)
    options: list[Any] = table["options"]
    if not 1 <= table["answer"] <= len(options):
        raise _place_of("answer", block, file).error(
            f"answer: give a number from 1 to {len(options)}."
        )
    return Prediction(
        Prose(table["question"], _place_of("question", block, file)),
        tuple(Prose(str(option), _place_of("options", block, file)) for option in options),
        table["answer"] - 1,
    )


def _challenge(table: Table, block: _Piece, file: str) -> Challenge:
    _checked({"code": ""} | table, _BLOCKS["challenge"], block, file)
    if not table["goals"]:
        raise _place_of("goals", block, file).error("goals: give at least one.")
    goals = {words: str(condition) for words, condition in table["goals"].items()}
    places = _place_of("goals", block, file), _place_of("solution", block, file)
    settings = dict(_settings(table["solution"]))
    solution_code = settings.pop("code", None)
    if isinstance(solution_code, str) != ("code" in table):
        raise places[1].error(
            "a challenge to write an algorithm needs both code and solution.code, as text."
        )
    return Challenge(goals, settings, *places, table.get("code"), solution_code or "")


def _estimate(table: Table, block: _Piece, file: str) -> Estimate:
    written = str(table["tolerance"]).strip()
    try:
        tolerance = float(written.removesuffix("%"))
    except ValueError:
        tolerance = math.nan
    if not 0 <= tolerance < math.inf:
        raise _place_of("tolerance", block, file).error(
            'tolerance: give a number that is at least 0, or a percentage such as "5%".'
        )
    question = Prose(table["question"], _place_of("question", block, file))
    place = _place_of("answer", block, file)
    return Estimate(question, str(table["answer"]), tolerance, written.endswith("%"), place)
