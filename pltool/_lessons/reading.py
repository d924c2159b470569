"""From a Markdown file to a lesson. Every mistake is reported with its file and line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

from pltool._engine.errors import FieldError, PltoolError, suggest
from pltool._experiment.display import SHOW, validate_shown
from pltool._experiment.edits import edited
from pltool._experiment.files import read_text, read_toml
from pltool._experiment.presets import presets
from pltool._experiment.schema import Table, dump
from pltool._lessons.lesson import Challenge, Lesson, Place, Prediction, Prose, Step
from pltool._lessons.quantities import PLACEHOLDER

_BLOCKS: dict[str, dict[str, type]] = {
    "experiment": {},
    "predict": {"question": str, "options": list, "answer": int},
    "challenge": {"goals": dict, "solution": dict},
}
_TYPE_NAMES = {str: "text in quotes", list: "a list", int: "a whole number", dict: "a table"}


@dataclass(frozen=True)
class _Piece:
    """A heading or one of our fenced blocks. Lines count from 0, and `end` is the next one."""

    kind: str
    content: str
    start: int
    end: int


def slug_of(path: Path) -> str:
    return re.sub(r"^\d+[-_ ]+", "", path.stem)


def read_lesson(path: Path) -> Lesson:
    # Word processors leave no-break spaces, which are neither Markdown's nor TOML's spaces.
    lines = read_text(path).replace("\N{NO-BREAK SPACE}", " ").splitlines()
    pieces = list(_pieces("\n".join(lines), str(path)))
    if not pieces or pieces[0].kind != "h1":
        raise Place(str(path), 1).error("a lesson begins with its title, as “# Title”.")
    title, *rest = pieces
    if not rest or rest[0].kind != "h2":
        place = Place(str(path), rest[0].start + 1 if rest else len(lines))
        raise place.error("a step must begin here or earlier, as “## Its title”.")
    starts = [piece.start for piece in rest if piece.kind == "h2"]
    steps = [
        _step([piece for piece in rest if start <= piece.start < end], lines[:end], str(path))
        for start, end in pairwise([*starts, len(lines)])
    ]
    preamble = "\n".join(line.rstrip() for line in lines[title.end : starts[0]]).strip()
    about, _, footnote = preamble.partition("\n\n")
    return Lesson(slug_of(path), title.content, about, footnote.strip(), tuple(steps))


def _pieces(text: str, file: str) -> Iterator[_Piece]:
    tokens = MarkdownIt("commonmark", {"html": False}).parse(text)
    for token, following in zip_longest(tokens, tokens[1:]):
        start, end = token.map or (0, 0)
        if token.type == "heading_open" and token.tag in ("h1", "h2") and following:
            yield _Piece(token.tag, following.content, start, end)
        elif token.type == "fence" and (kind := token.info.strip().lower()) in _BLOCKS:
            yield _Piece(kind, token.content, start, end)
        elif token.type == "fence" and (remedy := suggest(kind, _BLOCKS)).startswith("Did"):
            raise Place(file, start + 1).error(f"there is no “{kind}” block. {remedy}")


def _step(pieces: list[_Piece], lines: list[str], file: str) -> Step:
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
            data = _experiment(block, file)
        else:
            asked = block
        lines[block.start : block.end] = [""] * (block.end - block.start)
    if asked and data is None:
        raise place.error("a step with a question needs an experiment block too.")
    for number in range(heading.start, len(lines) if data is None else heading.end):
        if PLACEHOLDER.search(lines[number]):
            raise Place(file, number + 1).error(
                "a number from the run belongs in the text of a step with an experiment block."
            )
    split = asked.start if asked else len(lines)
    return Step(
        title=heading.content,
        place=place,
        opening=Prose("\n".join(lines[heading.end : split]), Place(file, heading.end + 1)),
        data=data,
        question=_question(asked, file) if asked else None,
        closing=Prose("\n".join(lines[split:]), Place(file, split + 1)),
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


def _experiment(block: _Piece, file: str) -> Table:
    """The block's keys, on top of a preset's if it names one."""
    data = _table(block, file)
    try:
        if "preset" in data:
            name = str(data.pop("preset"))
            if name not in presets():
                raise FieldError("preset", f"{name} is not a preset. {suggest(name, presets())}")
            changes, data = data, dump(presets()[name].experiment)
            for path, value in sorted(_settings(changes), key=lambda pair: "kind" not in pair[0]):
                data = edited(data, path, value)
        experiment, display = validate_shown(data)
    except PltoolError as error:
        raise _place_of(getattr(error, "field", "lab"), block, file).error(error) from None
    return {**dump(experiment), SHOW: {"controls": [], **dump(display)}}


def _question(block: _Piece, file: str) -> Prediction | Challenge:
    table, types = _table(block, file), _BLOCKS[block.kind]
    for name in [*table, *types]:
        where = _place_of(name, block, file)
        if name not in types:
            raise where.error(f"{name}: there is no such key. {suggest(name, types)}")
        if not isinstance(table.get(name), types[name]):
            raise where.error(
                f"{name}: the {block.kind} block needs it, as {_TYPE_NAMES[types[name]]}."
            )
    if block.kind == "challenge":
        if not table["goals"]:
            raise _place_of("goals", block, file).error("goals: give at least one.")
        goals = {words: str(condition) for words, condition in table["goals"].items()}
        return Challenge(goals, dict(_settings(table["solution"])), _place_of("goals", block, file))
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
