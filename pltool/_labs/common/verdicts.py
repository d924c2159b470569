"""A run's checks as a page shows them: one line, then what broke, then the rest."""

from collections import Counter
from collections.abc import Callable, Sequence

from pltool._engine.theory.check import Check, Verdict
from pltool._labs.common.prose import literal, math, table
from pltool._scene import format_number

_DIGITS = 5
_ORDER: tuple[Verdict, ...] = "violated", "holds", "inconclusive", "not applicable"


def split_checks(checks: Sequence[Check]) -> tuple[list[Check], list[Check]]:
    """Those that are violated, and the rest. Claims about other players are in neither."""
    own = [check for check in checks if not check.about_another]
    own.sort(key=lambda check: _ORDER.index(check.verdict))
    broken = [check for check in own if check.verdict == "violated"]
    return broken, own[len(broken) :]


def headline(checks: Sequence[Check]) -> str:
    counts = Counter(check.verdict for check in checks if not check.about_another)
    broken, held, unsure, idle = (counts[verdict] for verdict in _ORDER)
    judged = broken + held + unsure
    if judged == 0:
        return "No bound applies to this run."
    count, fate = broken or held, {0: "held", 1: "was violated"}.get(broken, "were violated")
    if held + broken == 0:
        line = f"This run cannot judge {'its bound' if judged == 1 else f'its {judged} bounds'}."
    elif count == judged:
        subject = {1: "The one bound", 2: "Both bounds"}.get(judged, f"All {judged} bounds")
        line = f"{subject} {fate}."
    else:
        line = f"{count} of {judged} bounds {fate}."
    if 0 < unsure < judged:
        line += f" This run cannot judge {unsure}."
    return line + (f" {idle} more {'does' if idle == 1 else 'do'} not apply." if idle else "")


def fold_title(after_broken: bool) -> str:
    return f"{'The other bounds' if after_broken else 'Each bound'}, with the numbers"


def verdict_table(checks: Sequence[Check], badge: Callable[[str], str]) -> str:
    rows = [
        (badge(check.verdict), literal(check.claim), math(check.latex), _evidence(check))
        for check in checks
    ]
    return table(("Verdict", "Claim", "Bound", "Evidence"), rows)


def _evidence(check: Check) -> str:
    values = "; ".join(
        f"{math(symbol)}\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}{format_number(value, _DIGITS)}"
        for symbol, value in check.values.items()
    )
    return literal(check.reason) + (f" Here {values}." if values else "")
