"""Newton's method: go to the stationary point of the quadratic model.

    θ ← θ − t(∇²f)⁻¹∇f

Pure, t = 1. Damped, t is halved until f falls by a quarter of what its slope promises, and each
curvature counts by its size, so that the direction leads downhill.
Needs: the whole space, and a Hessian.
Source: Boyd and Vandenberghe, "Convex Optimization".
"""

from collections.abc import Iterator
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, dot, norm
from pltool._engine.core.constants import Constant, Constants
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.pseudocode import Statement
from pltool._engine.core.text import format_point
from pltool._engine.domains import AnyDomain, Domain, WholeSpace
from pltool._engine.methods.history import DescentHistory
from pltool._engine.methods.oracle import MethodOracle
from pltool._engine.methods.projected_descent import Step
from pltool._engine.methods.protocol import Drawing, Guarantee, Method, convexity_alone
from pltool._engine.methods.pseudocode import moving, taking_gradient
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.objectives.second_order import has_kink, hessian, is_quadratic
from pltool._engine.theory.check import Claim, Symbols

_STEPS_JUDGED = 200


@component
class Newton(Method):
    title: ClassVar[str] = "Newton"
    kind: Literal["newton"] = "newton"
    damped: bool = parameter(
        True,
        "Damped",
        "Shorten each step until f falls. Pure Newton can fly off, and is drawn to saddles.",
        first=True,
    )

    @property
    def name(self) -> str:
        return "Newton" if self.damped else "pure Newton"

    def steps(self, oracle: MethodOracle, properties: FunctionProperties) -> Iterator[Step]:
        point = properties.start
        value = oracle.value(point) if self.damped else np.nan
        while True:
            slope = oracle.gradient(point)
            move, share = self._direction(oracle.hessian(point), slope, point), 1.0
            if self.damped:
                allowed, promised = value + 1e-15 * np.abs(value), dot(slope, move) / 4
                while (
                    not (value := oracle.value(point + share * move)) <= allowed + share * promised
                ):
                    if not (share := share / 2) or not np.isfinite(promised):
                        break
            landing = point + share * move
            yield Step(point, slope, landing, landing, {"move": move, "share": share})
            point = landing

    def _direction(self, matrix: Array, slope: Array, point: Array) -> Array:
        if not np.isfinite(matrix).all():
            return -slope if self.damped or not slope.any() else np.nan * slope
        curvatures, axes = np.linalg.eigh(matrix)
        slopes, largest = slope @ axes, np.abs(curvatures).max()
        flat = np.abs(curvatures) <= 1e-15 * largest
        # Along a line of minimizers both are rounding errors, whose ratio means nothing.
        idle = (slopes == 0) | (flat & (np.abs(slopes) <= 1e-14 * largest * norm(point)))
        if self.damped:
            curvatures = np.where(curvatures == 0, norm(slope), np.abs(curvatures))
        lengths = np.where(idle, 0, slopes / curvatures)
        return -axes @ lengths if np.isfinite(lengths).all() else np.full(len(point), np.inf)

    @property
    def divergence_remedy(self) -> str:
        if self.damped:
            return super().divergence_remedy
        return "Damped steps would not raise it (method.damped)."

    def default_domain(self, usual: AnyDomain, dimension: int) -> AnyDomain:
        return WholeSpace()

    def unsuited(self, domain: Domain, start: Array) -> str:
        if isinstance(domain, WholeSpace):
            return ""
        return (
            "Newton's method needs the whole space, since its step, once projected, can stop "
            "short of the minimum. Change the domain, or the method."
        )

    def refusal(self, properties: FunctionProperties) -> str:
        if has_kink(properties.objective, properties.placement):
            return (
                "Newton's method needs a Hessian, and this function has a kink. Choose the "
                "subgradient method."
            )
        return ""

    def pseudocode(self, run: DescentHistory) -> list[Statement]:
        direction = Statement(
            "d ← −|∇²f|⁻¹g" if self.damped else "d ← −(∇²f)⁻¹g",
            "d leads to the flat point of the quadratic model."
            + (" Each curvature counts by its size, so d leads downhill." if self.damped else ""),
            {"d = {}": run.extras["move"]},
            "d",
            {"d": "d is Newton's full step."},
        )
        if not self.damped:
            full = moving(run, "θ + d", "θ takes the full step, wherever it leads.", {})
            return [taking_gradient(run), direction, full]
        search = Statement(
            "halve t from 1 until\nf(θ + t·d) ≤ f(θ) + t⟨g, d⟩/4",
            "The step is shortened until f falls by a quarter of what its slope promises.",
            {"t = {}": run.extras["share"]},
            where={"t": "t is the share of the full step that is taken."},
        )
        step = moving(run, "θ + t·d", "θ takes the share t of the full step.", {})
        return [taking_gradient(run), direction, search, step]

    def guarantees(self, run: DescentHistory) -> list[Guarantee]:
        return [one_step(run) if is_quadratic(run.properties.objective) else squaring(run)]

    def drawings(self, run: DescentHistory) -> list[Drawing]:
        origins, moves, f = run.origins[:, None], run.extras["move"], run.properties.objective
        if moves.shape[-1] == 1:
            shares = np.linspace(-0.6, 2.6, 33)
            falls = dot(run.gradients, moves)[:, None] * shares
            heights = run.values[:-1, None] + falls + model_curvatures(run)[:, None] * shares**2 / 2
            return [Drawing(origins + shares[:, None] * moves[:, None], "model", heights=heights)]
        if moves.shape[-1] > 2:
            return []
        matrices = np.nan_to_num(hessian(f, run.origins), posinf=0, neginf=0)
        return [Drawing(origins + _contours(matrices, run.gradients), "model")]

    def remark(self, run: DescentHistory) -> str:
        f, last = run.properties, run.points[-1]
        curvatures = np.linalg.eigvalsh(np.nan_to_num(hessian(f.objective, last)))
        if not curvatures.all() and f.objective.gradient(last).any() and not self.damped:
            return "The Hessian is singular at the last point, so there is no Newton step."
        settled = len(run.k) > 1 and norm(last - run.points[-2]) <= 1e-9 * (1 + norm(last))
        if settled and curvatures[0] < -1e-6 * np.abs(curvatures).max():
            kind = "saddle" if curvatures[-1] > 0 else "maximum"
            return (
                f"Newton seeks a zero gradient, and has stopped at the {kind} "
                f"{format_point(last, origin=f.start)}."
            )
        return ""


def model_curvatures(run: DescentHistory) -> Array:
    """The model's second derivative along each full step."""
    moves = run.extras["move"]
    return dot(moves, np.matvec(hessian(run.properties.objective, run.origins), moves))


def _contours(matrices: Array, slopes: Array) -> Array:
    """The moves d in the plane at which the model ⟨g, d⟩ + ⟨d, Hd⟩/2 is 0: a conic through θ."""
    angles = np.arctan2(slopes[:, 1], slopes[:, 0])[:, None] + np.linspace(0.5, 1.5, 65) * np.pi
    rays = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    curvatures = dot(rays, rays @ matrices)
    moves = -2 * (dot(rays, slopes[:, None]) / curvatures)[..., None] * rays
    moves[:, 1:][curvatures[:, 1:] * curvatures[:, :-1] < 0] = np.nan  # a hyperbola's asymptote
    return np.concatenate([moves[:, :32:-1], moves[:, 32::-1]], axis=1)


ONE_STEP = Claim(
    "Newton on a quadratic",
    "On a convex quadratic, Newton's model is the function, so one step is enough.",
    r"\mathrm{gap}_1 = 0",
)
SQUARING = Claim(
    "Newton's quadratic convergence",
    "Near a minimizer, a full Newton step squares the distance. The Hessian's least eigenvalue μ "
    "and its Lipschitz constant L are sampled between θ and the minimizer.",
    r"\|\theta^+ - \theta^*\| \le L\|\theta - \theta^*\|^2/(2\mu)",
)


def one_step(run: DescentHistory) -> Guarantee:
    f = run.properties
    # Solving for the step loses digits in proportion to κ.
    rounding = f.rounding + run.gaps[0] * min(1e-15 * f.own.kappa, 1e-3) ** 2
    bound, obstacle = np.where(run.k > 0, 0.0, np.nan), f.no_minimum or f.not_convex
    values = {r"\mathrm{gap}_1": run.gaps[:2][-1]}
    return Guarantee(
        ONE_STEP, run.gaps, bound, convexity_alone(f), rounding, obstacle, values=values
    )


def squaring(run: DescentHistory) -> Guarantee:
    f, count = run.properties, min(len(run.origins), _STEPS_JUDGED)
    distances, shares = run.distances[:count], np.linspace(0, 1, 17)[:, None]
    way = f.minimizer + shares[..., None] * (run.origins[:count] - f.minimizer)
    matrices = np.nan_to_num(hessian(f.objective, way), posinf=0, neginf=0)
    mu = np.linalg.eigvalsh(matrices)[..., 0].min(axis=0)
    changes = np.abs(np.linalg.eigvalsh(matrices[-1] - matrices[:-1])).max(axis=-1)
    factors = (changes / (1 - shares[:-1])).max(axis=0) / (2 * mu)
    promised = (mu > 0) & (factors < 1) & (run.extras["share"][:count] == 1)
    bound = np.full(len(run.k), np.nan)
    bound[1 : count + 1] = np.where(promised, (factors + 1e-6) * distances, np.nan)
    far = "No full step began close enough to a minimizer at which the Hessian is positive."
    obstacle = f.no_minimum or ("" if promised.any() else far)
    error = 1e-13 * (norm(f.start) + norm(f.minimizer))
    if not obstacle:  # one more step measures how well the minimizer itself is known
        error += 4 * norm(f.objective.gradient(f.minimizer)) / mu[promised].min()
    sampled = Constants(Constant(0.0, "estimated"), Constant(0.0, "proved"))
    values: Symbols = {
        r"\|\theta^+ - \theta^*\|": run.distances,
        "L": np.r_[np.nan, 2 * mu * factors / np.where(distances > 0, distances, np.inf)],
        r"\|\theta - \theta^*\|": np.r_[np.nan, distances],
        r"\mu": np.r_[np.nan, mu],
    }
    return Guarantee(
        SQUARING,
        run.distances,
        bound,
        sampled,
        float(error),
        obstacle,
        drawn=("distance", "bound"),
        values=values,
    )
