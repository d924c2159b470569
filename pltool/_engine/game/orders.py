"""The orders of play. Each yields rounds without end, and round t holds the pair (θ_t, λ_t)."""

from collections.abc import Iterator
from typing import NamedTuple

from pltool._engine.core.arrays import Array
from pltool._engine.core.oracle import Oracle
from pltool._engine.game.protocol import Lagrangian, LambdaMove, LambdaState, Respond, ThetaMove
from pltool._engine.problems import Functions


class Round(NamedTuple):
    point: Array
    lambda_move: LambdaMove
    values: Array
    """The true g_0, …, g_m at the point."""
    theta_move: ThetaMove


def alternating(
    functions: Functions, point: Array, respond: Respond, state: LambdaState, oracle: Oracle
) -> Iterator[Round]:
    """θ_t responds to λ_t, and λ_{t+1} to θ_t."""
    while True:
        lambda_move = state.move()
        theta_move = respond(point, Lagrangian(functions, lambda_move, oracle))
        point = theta_move.path[-1]
        values = functions.values(point)
        yield Round(point, theta_move.played(lambda_move), values, theta_move)
        state = theta_move.update(state, values[..., 1:])


def simultaneous(
    functions: Functions, point: Array, respond: Respond, state: LambdaState, oracle: Oracle
) -> Iterator[Round]:
    """θ_{t+1} responds to λ_t, and λ_{t+1} to θ_t, as in the loop of Algorithm 1."""
    while True:
        lambda_move = state.move()
        theta_move = respond(point, Lagrangian(functions, lambda_move, oracle))
        values = functions.values(point)
        yield Round(point, lambda_move, values, theta_move)
        point = theta_move.path[-1]
        state = theta_move.update(state, values[..., 1:])


def looking_ahead(
    functions: Functions, point: Array, respond: Respond, state: LambdaState, oracle: Oracle
) -> Iterator[Round]:
    """Both make a trial move, and then move from where they stood by the gradients found there."""
    while True:
        lambda_move = state.move()
        trial_point = respond(point, Lagrangian(functions, lambda_move, oracle, point)).path[-1]
        values = functions.values(point)
        trial_lambda = state.after(values[..., 1:]).move()
        theta_move = respond(point, Lagrangian(functions, trial_lambda, oracle, trial_point))
        yield Round(point, lambda_move, values, theta_move)
        point = theta_move.path[-1]
        state = state.after(functions.values(trial_point)[..., 1:])
