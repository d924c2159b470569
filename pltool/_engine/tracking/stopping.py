"""When a round of Algorithm 2 ends. As printed, it spends its whole budget."""

import math
from collections.abc import Iterator
from typing import Literal

from pltool._engine.core.oracle import MAX_CALLS, too_much_work
from pltool._engine.core.parameters import parameter
from pltool._engine.core.text import format_number
from pltool._engine.methods.projected_descent import Step, certificate
from pltool._engine.tracking.tracker import Loss, StoppingRule, TrackerMove


def at_certificate(
    move: TrackerMove, steps: Iterator[Step], loss: Loss, epsilon: float
) -> TrackerMove:
    """Stop once the last gradient proves that the gap is at most ε."""
    mu, beta, gap_bound = loss.mu, loss.beta, move.gap_bound
    for step in steps:
        move.path.append(step.landing)
        certified = float(certificate(step, mu, beta))
        gap_bound = min(certified, gap_bound * (1 - mu / beta))
        if not certified > epsilon:  # NaN ends the round too
            break
    move.gap_bound = max(gap_bound, 0.0)
    return move


def at_budget(move: TrackerMove, steps: Iterator[Step], loss: Loss, epsilon: float) -> TrackerMove:
    if move.budget > MAX_CALLS:
        raise too_much_work(
            f"one round's budget of {format_number(move.budget, 3)} gradient calls "
            f"is past the limit of {MAX_CALLS:,}."
        )
    return at_certificate(move, steps, loss, -math.inf)


Stop = Literal["certificate", "budget"]

STOPPING_RULES: dict[Stop, StoppingRule] = {"certificate": at_certificate, "budget": at_budget}


def stop_parameter() -> Stop:
    return parameter(
        "certificate",
        "A round stops",
        "The certificate proves from the last gradient that the gap is under ε.",
        labels={"certificate": "at the certificate", "budget": "when its budget is spent"},
    )
