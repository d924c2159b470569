"""An algorithm's own pseudocode, as the panel that stands beside its picture."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from pltool._engine.core.arrays import Integers
from pltool._engine.core.pseudocode import Pseudocode, Statement
from pltool._scene import Explanation, Moving, format_number
from pltool._scene.algorithm import Algorithm, CodeLine, Reading, Symbol, Wording
from pltool._scene.glossary import Term, pattern_of, terms_of
from pltool._scene.marks import Numbers

_MOST_ENTRIES = 3
_COLORS = {
    **dict.fromkeys(["θ", "θ⁻", "p"], "theta"),
    **dict.fromkeys(["θ′", "τₜ"], "budget"),
    **dict.fromkeys(["L", "f", "M"], "heat"),
    "g₀": "g0",
}


def algorithm_panel(
    code: Pseudocode,
    lab: str,
    title: str,
    rounds: Integers,
    explanation: Explanation,
    where: Mapping[str, str],
) -> Algorithm:
    """`rounds` has the number of the round that each tick shows, and `where` the lab's symbols."""
    rows = rounds - rounds[0]
    lines = [_line(each, rows, ahead=False) for each in code.present]
    lines += [_line(each, rows, ahead=True) for each in code.ahead]
    terms = {spelling: term for term in terms_of(lab) for spelling in term.spellings}
    for own in (where, *(statement.where for statement in (*code.present, *code.ahead))):
        terms |= {symbol: Term("", meaning) for symbol, meaning in own.items()}
    text = "\n".join(wording.code for line in lines for wording in line.wordings)
    symbols = [
        Symbol(symbol, term.name, term.meaning, _COLORS.get(symbol, "ink"))
        for symbol, term in terms.items()
        if symbol in text and re.search(pattern_of(symbol), text)
    ]
    return Algorithm(title, Moving(rounds), lines, symbols, explanation)


def _line(statement: Statement, rows: Integers, ahead: bool) -> CodeLine:
    statements = [statement, *(each for _, each in statement.cases)]
    choice = np.zeros(len(rows), int)
    for index, (applies, _) in reversed(list(enumerate(statement.cases, start=1))):
        choice[applies[rows]] = index
    ran = np.flatnonzero(np.bincount(choice))
    wordings = [
        Wording(each.code, each.meaning, list(_readings(each, rows)))
        for each in (statements[index] for index in ran)
    ]
    moving = Moving(np.searchsorted(ran, choice)) if len(ran) > 1 else None
    return CodeLine(wordings, moving, statement.sets.split(), ahead)


def _readings(statement: Statement, rows: Integers) -> Iterator[Reading]:
    for template, values in statement.numbers.items():
        if values is None or np.size(values) == 0:
            continue
        if np.ndim(values) == 0:
            yield Reading(template.format(format_number(float(values), 3)))
        else:
            yield _moving_reading(template, np.asarray(values), rows)


def _moving_reading(template: str, values: Numbers, rows: Integers) -> Reading:
    entries: Sequence[int] = values.shape[1:]
    if not entries:
        return Reading(template, Moving(values[rows]))
    if entries[0] > 1:
        template = template.replace("{}", "({}, …)" if entries[0] > _MOST_ENTRIES else "({})")
    return Reading(template, Moving(values[:, :_MOST_ENTRIES][rows]))
