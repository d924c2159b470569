"""Warnings about what a game was given, whatever came of it."""

from pltool._engine.game.analysis import Analysis
from pltool._scene import format_number, indexed


def game_warnings(analysis: Analysis) -> list[str]:
    found = []
    if (cap := analysis.game.lambda_player.requested_drift) is not None:
        widest = analysis.problem.spread.seen
        if 0 < widest <= cap:
            found.append(
                f"No step of λ can drift by more than W = {format_number(widest)} here, so the "
                f"cap of {format_number(cap)} counts as just under W."
            )
    if not analysis.problem.functions.batched and (rows := analysis.problem.wrong_gradients()):
        found.append(
            f"Near the start, the gradient of {', '.join(indexed('g', row) for row in rows)} "
            "disagrees with the function's values. Check it, since the verdicts rely on it."
        )
    if not analysis.game.theta_player.minimizes_globally:
        found += [
            f"Constraint {number} has steps in it, and no gradient shows θ where they are. "
            "Give it a smooth proxy."
            for number, constraint in enumerate(analysis.problem.constraints, start=1)
            if constraint.jumps
        ]
    return found
