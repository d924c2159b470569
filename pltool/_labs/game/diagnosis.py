"""How a game ended, in plain words."""

from pltool._engine.game import Play
from pltool._engine.players import SwapRegret
from pltool._labs.game.match import Analysis
from pltool._labs.lab import Status
from pltool._labs.space import written
from pltool._scene import figure


def failure(play: Play) -> str:
    """Why a run stopped early."""
    when = f"In round {len(play.points) + 1:,}"
    if play.ending == "undefined":
        return (
            f"{when} θ reached {written(play.last_tried)}, where the problem is undefined. "
            "Move the start, or choose a domain that leaves that part out."
        )
    return (
        f"{when} θ or its values grew without bound. Either the steps are too large, or the "
        "Lagrangian has no minimum: choose a bounded domain."
    )


def diagnose(analysis: Analysis) -> tuple[Status, str]:
    if analysis.play.ending != "completed":
        return analysis.play.ending, failure(analysis.play)
    solutions, reference = analysis.solutions, analysis.reference
    shrunk = solutions.shrunk
    if reference.least_violation > 0 and not solutions.feasible:
        return "infeasible", (
            "The constraints contradict each other: every point and every mixture violates one "
            f"by at least {figure(reference.least_violation)}. Loosen or remove a constraint."
        )
    if not solutions.feasible:
        return "completed", (
            f"The run has not converged: the best mixture of its rounds still violates a "
            f"constraint by {figure(shrunk.max_violation, 3)}. Play more rounds."
        )
    optimum = reference.optimum
    against = f", against an optimum of {figure(optimum.objective, 6)}" if optimum else ""
    return "completed", (
        f"The shrunk mixture is feasible, with objective {figure(shrunk.objective, 6)}{against}."
    )


def warnings(analysis: Analysis) -> list[str]:
    found, player = list(analysis.match.notices), analysis.match.lambda_player
    if isinstance(player, SwapRegret) and player.drift is not None:
        widest = analysis.problem.spread.seen
        if 0 < widest <= player.drift:
            found.append(
                f"No step of λ can drift by more than W = {figure(widest)} here, so the cap of "
                f"{figure(player.drift)} counts as just under W."
            )
    return found
