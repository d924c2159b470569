"""report.html: one file with no script and nothing to fetch."""

from collections.abc import Iterable
from html import escape

import numpy as np

from pltool._labs.common.lab import Report
from pltool._labs.fairness.findings import percent
from pltool._labs.fairness.study import Study
from pltool._labs.fairness.tables import Estimate, TextTable, members, rate_tables

_STYLE = """
:root { color-scheme: light dark; --accent: light-dark(#d6195c, #ff5c93); --rule: #8884 }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1.5rem;
  color: light-dark(#1c2333, #e9edf5); background: light-dark(#fff, #0f131c) }
h1 { margin-bottom: 0 } h2 { font-size: 1.1rem; margin: 1.6rem 0 .4rem }
h1 + p { font-size: 1.15rem } p, ul { max-width: 52rem }
aside { border-left: 4px solid #cf7a00; background: #cf7a0014; padding: .2rem 1rem }
main { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(32rem, 100%), 1fr));
  gap: 0 3rem }
section { break-inside: avoid; overflow-x: auto } small { opacity: .75 }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .35rem .8rem .35rem 0; border-bottom: 1px solid var(--rule);
  vertical-align: top }
th { white-space: nowrap }
td:has(svg) { white-space: nowrap }
svg { display: block; width: 100%; height: 8px; overflow: visible }
svg line { stroke: var(--rule) } svg .span { stroke: var(--accent); stroke-width: 2 }
svg circle { fill: var(--accent) }
"""


def report_html(report: Report, study: Study, about: list[str]) -> str:
    verdicts = TextTable(
        "Verdicts",
        ["Verdict", "Claim", "Reason"],
        [[check.verdict, check.claim, check.reason] for check in report.checks],
    )
    tables = [*rate_tables(study), members(study), *_curve(study)]
    warnings = f"<aside><h2>Warnings</h2>{_each('p', report.warnings)}</aside>"
    rounds = len(study.fit.tallies)
    settings = f"Model: {study.model}. Rounds: {rounds}. Seed: {study.seed}."
    title = escape(f"Fairness report: {study.rule}")
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>{_STYLE}</style>
<h1>{title}</h1>
{_each("p", [report.message, *about])}
{warnings if report.warnings else ""}
<main>{"".join(map(_section, tables))}</main>
{_section(verdicts)}
<p><small>Made by pltool. {settings}</small></p>
</html>
"""


def _curve(study: Study) -> list[TextTable]:
    if study.levels is None:
        return []
    errors = np.transpose([audit.curve for audit in study.audits if audit.curve is not None])
    rows: list[list[str | Estimate]] = [
        [f"{level:.3f}", *(percent(error, 2) for error in row)]
        for level, row in zip(study.levels, errors, strict=True)
    ]
    header = [study.rule.symbol, *(f"{audit.title} error" for audit in study.audits)]
    return [TextTable("Error against strictness", header, rows)]


def _each(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)


def _section(table: TextTable) -> str:
    shown = [cell.high for row in table.rows for cell in row if isinstance(cell, Estimate)]
    top = float(np.fmax.reduce(shown, initial=1e-9))
    rows = "".join(f"<tr>{''.join(_cell(cell, top) for cell in row)}</tr>\n" for row in table.rows)
    return (
        f"<section>{_each('h2', [table.title])}<table><tr>{_each('th', table.header)}</tr>\n"
        f"{rows}</table>{_each('small', [table.remark])}</section>\n"
    )


def _cell(cell: str | Estimate, top: float) -> str:
    """An estimate is also drawn, on a scale from 0 to `top` that its table shares."""
    if isinstance(cell, str) or np.isnan(cell.rate):
        return _each("td", [str(cell)])
    rate, low, high = (f"{share / top:.1%}" for share in (cell.rate, cell.low, cell.high))
    return (
        f'<td>{cell}<svg aria-hidden="true"><line x2="100%" y1="4" y2="4"/><line class="span" '
        f'x1="{low}" x2="{high}" y1="4" y2="4"/><circle cx="{rate}" cy="4" r="3"/></svg></td>'
    )
