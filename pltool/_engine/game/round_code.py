"""A round as pseudocode: the players' statements, in the order of play."""

from dataclasses import replace

from pltool._engine.core.pseudocode import Pseudocode, Readings, Statement, following
from pltool._engine.game.loop import GameHistory
from pltool._engine.game.pairing import Game
from pltool._engine.game.pseudocode import forming_loss


def round_code(game: Game, history: GameHistory) -> Pseudocode:
    """It follows `orders`: what changes only the next row of the history is `ahead`."""
    setup, theta_player, lambda_player = game
    observing, updating, choosing = lambda_player.pseudocode(setup, history)
    waits = setup.order == "alternating" and not lambda_player.looks_ahead
    found = {
        "{:gradient}": history.calls,
        "θ = {}": history.points if waits else following(history.points),
    }
    *preparing, step = theta_player.pseudocode(setup, history)
    # The gradients that are drawn at θ go with it. Its calls are always the round's own.
    moved = "θ ∇g calls" if waits else "θ ∇g"
    responding = [*preparing, replace(_with_numbers(step, found), sets=moved)]
    loss = forming_loss(history, setup.problem.proxied, bool(updating) and not choosing)
    opening, measuring = [*([choosing] if choosing else []), loss], [observing]
    if setup.problem.count == 1:
        opening, measuring = [loss], []
        updating = updating if lambda_player.stays_inside else []
    if waits:
        return Pseudocode([*opening, *responding, *measuring], updating)
    if not lambda_player.looks_ahead:
        return Pseudocode([*opening, *measuring], [*responding, *updating])
    trial = Statement(
        step.code.replace("θ ←", "θ′ ←"),
        "θ makes a trial step, only to see what lies ahead.",
        where={**step.where, "θ′": "θ′ is where θ's trial step lands."},
    )
    real = replace(
        responding[-1],
        code=step.code.replace("∇L(θ)", "∇L(θ′; λ′)" if updating else "∇L(θ′)"),
        meaning="θ steps from where it stood, along the gradient that the trial found.",
    )
    return Pseudocode([*opening, *measuring, trial, *updating[:1]], [real, *updating[1:]])


def _with_numbers(step: Statement, found: Readings) -> Statement:
    cases = [(rounds, _with_numbers(each, found)) for rounds, each in step.cases]
    return replace(step, numbers={**step.numbers, **found}, cases=cases)
