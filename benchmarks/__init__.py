"""Speed, as ratios and figures from one run. Run them all with `python -m benchmarks`."""


def report(name, value, unit="", at_most=None, at_least=None):
    """One line: a figure, and how it stands to its target."""
    verdict = ""
    if at_most is not None:
        verdict = f"target ≤ {at_most:g}: {'met' if value <= at_most else 'MISSED'}"
    if at_least is not None:
        verdict = f"target ≥ {at_least:g}: {'met' if value >= at_least else 'MISSED'}"
    print(f"  {name:<52}{value:>8.3g} {unit:<5}{verdict}", flush=True)
