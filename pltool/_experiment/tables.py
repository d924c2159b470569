"""Opening the table that an experiment names, for the commands and for Python.

The app never does: its experiments come from visitors, who may name any path.
"""

from pltool._labs.common.lab import Experiment
from pltool._labs.common.table_fit import fit_of, with_design


def with_table(experiment: Experiment) -> Experiment:
    fit = fit_of(experiment)
    if fit is None or not fit.file:
        return experiment
    from pltool._data.regression import design_of  # They bring in pandas.
    from pltool._data.table import read_table

    return with_design(experiment, design_of(read_table(fit.file, sheet=fit.sheet), fit))
