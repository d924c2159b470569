"""A user's generator as a player. It promises nothing, so no rule's theorem is applied to it."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from pltool._engine.core.arrays import Array
from pltool._engine.core.user_code import FromPython, UserGenerator, require_generator_function
from pltool._engine.domains import Domain
from pltool._engine.game.players import LambdaPlayer, Player, ThetaPlayer
from pltool._engine.game.protocol import (
    GameSetup,
    Lagrangian,
    LambdaMove,
    LambdaState,
    Respond,
    ThetaMove,
    prepend,
)


class _UserPlayer(FromPython, Player):
    title: ClassVar[str] = "Your own"
    kind = "your generator"

    @property
    def name(self) -> str:
        return f"your {super().name}"


class UserLambdaPlayer(_UserPlayer, LambdaPlayer):
    """`source(m)` yields classical multipliers, and is sent g_1, …, g_m."""

    zero_sum: ClassVar[bool] = True

    @classmethod
    def of(cls, source: Any) -> "UserLambdaPlayer":
        require_generator_function(source, "m")
        return cls(source)

    def begin(self, setup: GameSetup) -> LambdaState:
        m = setup.problem.count - 1
        return _Yielded(UserGenerator("lambda_player", self.source, (m,), (m,)), None)


class _Yielded(LambdaState):
    def __init__(self, generator: UserGenerator, violations: Array | None) -> None:
        self._generator, self._multipliers = generator, generator.send(violations)
        for index in np.flatnonzero(~np.isfinite(self._multipliers) | (self._multipliers < 0)):
            raise generator.refusal(
                f"yielded {self._multipliers[index]:g} for constraint {index + 1}",
                "A multiplier must be finite, and not negative.",
            )

    def move(self) -> LambdaMove:
        return LambdaMove(prepend(1, self._multipliers))

    def after(self, violations: Array) -> LambdaState:
        return _Yielded(self._generator, violations)


class UserThetaPlayer(_UserPlayer, ThetaPlayer):
    """`source(x, oracle)` yields a point a round, as a descent method does a step."""

    @classmethod
    def of(cls, source: Any) -> "UserThetaPlayer":
        require_generator_function(source, "x", "oracle")
        return cls(source)

    def begin(self, setup: GameSetup) -> Respond:
        start, domain = setup.problem.start, setup.problem.domain
        oracle = RoundOracle(domain, start.shape)
        generator = UserGenerator("theta_player", self.source, (start, oracle), start.shape)

        def respond(point: Array, lagrangian: Lagrangian) -> ThetaMove:
            oracle.lagrangian, oracle.was_finite = lagrangian, True
            found = generator.send()
            if not np.isfinite(found).all():
                if oracle.was_finite:  # otherwise the problem is the cause, and that is a result
                    raise generator.refusal("yielded a point that is not finite", "Check its rule.")
            elif not domain.contains(found):
                raise generator.refusal("left the domain", "Yield oracle.project(x).")
            return ThetaMove([point, found])

        return respond


class RoundOracle:
    """What a user's θ-player may ask, about the loss of the round that is being played."""

    lagrangian: Lagrangian

    def __init__(self, domain: Domain, shape: tuple[int, ...]) -> None:
        self._domain, self._shape, self.was_finite = domain, shape, True

    def value(self, x: ArrayLike) -> float:
        return float(self._noted(self.lagrangian.value(self._point(x))))

    def gradient(self, x: ArrayLike) -> Array:
        return self._noted(self.lagrangian.gradient(self._point(x)))

    def project(self, x: ArrayLike) -> Array:
        return self._domain.project(self._point(x))

    def _point(self, x: ArrayLike) -> Array:
        if (point := np.array(x, float, ndmin=1)).shape != self._shape:
            raise ValueError(f"the oracle takes a point of shape {self._shape}, not {point.shape}")
        return point

    def _noted(self, found: Array) -> Array:
        self.was_finite &= bool(np.isfinite(found).all())
        return found
