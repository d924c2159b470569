"""The verdicts and outputs of a regret experiment."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pltool._engine.theory import regret as claims
from pltool._engine.theory.check import Check
from pltool._engine.theory.guarantee import SWAP_REGRET
from pltool._labs.common.lab import Note, Outcome, Report, columns
from pltool._labs.common.prose import table
from pltool._labs.regret.investors import STOCK_NAMES, Investor
from pltool._labs.regret.scene import regret_scene
from pltool._scene import Scene, format_number
from pltool._scene.marks import Numbers

_STORY = (
    "Every day an investor divides one pound among the stocks, and then sees what each paid. "
    "Looking back, they can regret three things, each counted per day.\n\n"
    "- **External:** “I should have held one stock all along.”\n"
    "- **Internal:** “Whenever I bought A, I should have bought B.”\n"
    "- **Swap:** the same for every stock at once, each with its own replacement.\n\n"
    "$S_{ij}$ is what the money held in stock $j$ would have earned per day in stock $i$. In the "
    "matrix, column $j$ and row $i$ hold $S_{ij} - S_{jj}$: the gain from moving $j$'s "
    "money to $i$. The ringed entries are the best swap, and add up to the swap regret."
)


@dataclass(frozen=True)
class Invested(Outcome):
    report: Report
    investors: tuple[Investor, Investor]

    def trace(self) -> dict[str, Numbers]:
        payoffs = self.investors[0].regrets.payoffs
        trace = {"round": np.arange(1, len(payoffs) + 1), **columns("payoff", payoffs)}
        for each in self.investors:
            trace |= columns(f"{each.key}_weight", each.regrets.weights)
            trace |= {f"{each.key}_{name}": series for name, series in each.series.items()}
        return trace

    def details(self) -> dict[str, Any]:
        players = {
            each.key: {
                "step": each.step,
                "earnings": each.earnings[-1],
                **{name: series[-1] for name, series in each.series.items()},
                "bound": each.bound[-1],
                "best_swap": _best_swap(each),
            }
            for each in self.investors
        }
        return {"players": players}

    def scene(self, experiment: Any) -> Scene:
        return regret_scene(*self.investors)

    def notes(self) -> list[Note]:
        def row(title: str, value: Any) -> list[str]:
            return [title, *(value(each) for each in self.investors)]

        rows = [
            row("Step η", lambda each: format_number(each.step, 3)),
            row("Earnings", lambda each: format_number(each.earnings[-1])),
            *(
                row(
                    f"{name.capitalize()} regret",
                    lambda each, name=name: format_number(each.series[name][-1], 3),
                )
                for name in ("external", "internal", "swap")
            ),
            row(
                "Best swap",
                lambda each: ", ".join(map(" → ".join, _best_swap(each).items())) or "none",
            ),
        ]
        header = ["", *(each.title for each in self.investors)]
        return [Note("Three kinds of regret", _STORY), Note("Final figures", table(header, rows))]


def _best_swap(investor: Investor) -> dict[str, str]:
    matrix = investor.regrets.matrices[-1]
    return {
        STOCK_NAMES[held]: STOCK_NAMES[better]
        for held, better in enumerate(matrix.argmax(axis=0))
        if matrix[better, held] > 0
    }


def judge(hedge: Investor, swap: Investor) -> Invested:
    message = " ".join(
        f"{each.title} ends with external regret {format_number(each.regrets.external[-1], 3)} "
        f"and swap regret {format_number(each.regrets.swap[-1], 3)}."
        for each in (hedge, swap)
    )
    return Invested(Report("completed", message, checks=_checks(hedge, swap)), (hedge, swap))


def _checks(hedge: Investor, swap: Investor) -> list[Check]:
    rounding = 1e-12 * float(np.abs(hedge.regrets.payoffs).max())
    unpromised = replace(
        SWAP_REGRET, name="swap regret of Hedge", words="Hedge's swap regret vanishes."
    )
    checks = [
        claims.EXTERNAL_REGRET.compare(hedge.regrets.external, hedge.bound, rounding=rounding),
        SWAP_REGRET.compare(swap.regrets.swap, swap.bound, rounding=rounding),
        unpromised.not_applicable(
            f"Hedge promises nothing here. It ends at {hedge.regrets.swap[-1]:.4g}, where the swap "
            f"player is sure to be under {swap.bound[-1]:.4g}."
        ),
    ]
    regrets = hedge.regrets, swap.regrets
    lesser = np.concatenate([np.maximum(each.external, each.internal) for each in regrets])
    swaps = np.concatenate([each.swap for each in regrets])
    multiple = np.concatenate([each.weights.shape[1] * each.internal for each in regrets])
    broken = np.any(lesser > swaps + rounding) or np.any(swaps > multiple + rounding)
    reason = "It fails in some round." if broken else "For both players, in every round."
    return [*checks, claims.ORDERING.judged("violated" if broken else "holds", reason)]
