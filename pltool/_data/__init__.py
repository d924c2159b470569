"""A user's table -> a numeric data set."""

from pltool._data.dataset import Dataset, Rows, Schema, prepare, split
from pltool._data.encoder import Encoder, fit_encoder
from pltool._data.files import MAX_BYTES
from pltool._data.groups import UNSEEN, Grouping, offer_bins
from pltool._data.labels import Label, label_values
from pltool._data.samples import Sample, adult, german, synthetic
from pltool._data.table import Table, as_frame, read_table
from pltool._data.values import safe_text
from pltool._data.workbooks import sheet_names

__all__ = [
    "MAX_BYTES",
    "UNSEEN",
    "Dataset",
    "Encoder",
    "Grouping",
    "Label",
    "Rows",
    "Sample",
    "Schema",
    "Table",
    "adult",
    "as_frame",
    "fit_encoder",
    "german",
    "label_values",
    "offer_bins",
    "prepare",
    "read_table",
    "safe_text",
    "sheet_names",
    "split",
    "synthetic",
]
