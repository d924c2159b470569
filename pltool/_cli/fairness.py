"""The commands that train a fair model on a table, and apply it to another."""

from pathlib import Path
from typing import get_args

import click

from pltool._cli.experiments import deliver
from pltool._cli.outputs import terminal_progress, write_files
from pltool._engine.core.errors import FieldError
from pltool._engine.fairness.models import ModelKind
from pltool._engine.fairness.rules import EXAMPLES, parse_rule
from pltool._experiment.schema import dump
from pltool._experiment.validation import validate
from pltool._labs.fairness.experiment import Evaluation, Fairness
from pltool._labs.fairness.model_file import SavedModel
from pltool._labs.fairness.sources import Upload

_PATH = click.Path(path_type=Path)
_SHEET = click.option(
    "--sheet", default="", metavar="NAME", help="The sheet of DATA to read. By default the fullest."
)


@click.command()
@click.argument("data", type=_PATH)
@click.option("--label", required=True, metavar="COLUMN", help="The outcome to predict.")
@click.option(
    "--positive",
    multiple=True,
    metavar="VALUE",
    help="The favourable outcome: a value, several, or a threshold such as '>=10'.",
)
@click.option(
    "--group",
    multiple=True,
    required=True,
    metavar="COLUMN",
    help="A column of groups, or of numbers to bin, as in age:30,50. May be repeated.",
)
@click.option(
    "--rule",
    default=str(Fairness.rule),
    metavar="RULE",
    help=f"Such as {EXAMPLES}. By default {Fairness.rule}, the 80% rule.",
)
@_SHEET
@click.option("--test", type=_PATH, metavar="FILE", help="Test on this, and train on all of DATA.")
@click.option("--test-sheet", default="", metavar="NAME", help="The sheet of the test file.")
@click.option(
    "--holdout",
    type=float,
    metavar="SHARE",
    help=f"The share of DATA to test on. By default {Evaluation.holdout}.",
)
@click.option("--drop", multiple=True, metavar="COLUMN", help="A column not to learn from.")
@click.option("--groups-as-features", is_flag=True, help="Let the model see the group columns.")
@click.option("--model", type=click.Choice(get_args(ModelKind)), default="logistic")
@click.option(
    "--rounds", type=int, metavar="N", help="By default 100, or up to 320 for many groups."
)
@click.option("--curve", is_flag=True, help="Also find the error at other levels of the rule.")
@click.option("--seed", type=int, default=0, metavar="N", help="For the split and the draws.")
@click.option("--out", type=_PATH, required=True, metavar="DIR", help="Where to write the files.")
def fair(
    data: Path,
    label: str,
    positive: tuple[str, ...],
    group: tuple[str, ...],
    rule: str,
    sheet: str,
    test: Path | None,
    test_sheet: str,
    holdout: float | None,
    drop: tuple[str, ...],
    groups_as_features: bool,
    model: ModelKind,
    rounds: int | None,
    curve: bool,
    seed: int,
    out: Path,
) -> int:
    """Train a classifier on DATA under a fairness rule.

    DATA is a CSV, TSV or .xlsx file. Writes model.json and report.html, beside a run's usual files.
    """
    from pltool._data.table import read_table  # slow to import, and most commands do not need it

    if test and holdout is not None:
        raise FieldError(
            "holdout", "--test already gives the held-out rows. Leave one of them out."
        )
    if test_sheet and not test:
        raise FieldError("--test-sheet", "it is a sheet of the test file. Give --test too.")
    columns = Upload(
        label=label,
        positive=positive,
        groups=group,
        drop=drop,
        groups_as_features=groups_as_features,
        sheet=sheet,
    )
    settings = {"model": model, "rounds": rounds, "seed": seed, "rule": dump(parse_rule(rule))}
    evaluation = {"holdout": 0 if test else holdout, "curve": curve}
    experiment = validate(
        {"lab": "fairness", "data": dump(columns), "evaluation": evaluation, **settings}
    )
    assert isinstance(experiment, Fairness)
    with terminal_progress() as progress:
        table = read_table(data, sheet=sheet)
        names = [*table.frame.columns]
        tests = read_table(test, columns=names, label=label, sheet=test_sheet) if test else None
        outcome = experiment.compute_on(columns.of(table, tests, f"From {data.name}."), progress)
    files = {"model.json": outcome.model.to_json(), "report.html": outcome.report_html()}
    return deliver(experiment, outcome, out, **files)


@click.command()
@click.argument("model", type=_PATH)
@click.argument("data", type=_PATH)
@_SHEET
@click.option(
    "--single", is_flag=True, help="Use the best single model, which leaves nothing to chance."
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    metavar="FILE.csv",
    help="The file to write.",
)
def predict(model: Path, data: Path, sheet: str, single: bool, out: Path) -> None:
    """Decide each row of DATA by MODEL, a model.json."""
    from pltool._data.table import read_table
    from pltool._labs.fairness.predictions import predictions

    if out.resolve() in (model.resolve(), data.resolve()):
        raise FieldError("--out", f"writing {out} would replace an input. Choose another name.")
    if out.suffix.lower() not in (".csv", ".txt", ""):
        raise FieldError(
            "--out", f"predict writes CSV, and not {out.suffix}. Name it {out.stem}.csv."
        )
    saved = SavedModel.read(model)
    table = read_table(
        data, columns=saved.table.columns, label=saved.table.label.column, sheet=sheet
    )
    decided, notices = predictions(saved, table, single)
    write_files(out.parent, {out.name: decided.to_csv(index=False, lineterminator="\n")})
    for notice in notices:
        click.echo(f"warning: {notice}")
    click.echo(f"Wrote {out}. The favourable outcome is {saved.table.label.names[1]}.")
