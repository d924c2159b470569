import io
import zipfile
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def people():
    generator = np.random.default_rng(0)
    rows = 120
    return pd.DataFrame(
        {
            "age": generator.integers(18, 70, rows),
            "salary": generator.integers(500, 9000, rows) + generator.choice([0.5, 0.25], rows),
            "city": generator.choice(["Köln", "São Paulo", "Paris, TX", "L'Aquila"], rows),
            "sex": generator.choice(["female", "male"], rows),
            "hired": generator.choice(["no", "yes"], rows),
        }
    )


@pytest.fixture
def workbook():
    """Makes the smallest .xlsx that holds the given sheets."""

    def cell(value):
        if value is None:
            return "<c/>"
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    def make(sheets, extent="", after="", hidden=()):
        kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        names = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
        links = "".join(
            f'<Relationship Id="{name}" Type="{kind}/worksheet" Target="worksheets/{name}.xml"/>'
            for name in sheets
        )
        root = f'<Relationship Id="a" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
        parts = {
            "_rels/.rels": f"<Relationships>{root}</Relationships>",
            "xl/workbook.xml": f'<workbook xmlns:r="{kind}"><sheets>{names}</sheets></workbook>',
            "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        }
        for name, rows in sheets.items():
            body = "".join(
                f'<row r="{at}" hidden="{int(at in hidden)}">{"".join(map(cell, row))}</row>'
                for at, row in enumerate(rows, 1)
            )
            sheet = f"<worksheet>{extent}<sheetData>{body}</sheetData>{after}</worksheet>"
            parts[f"xl/worksheets/{name}.xml"] = sheet
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w") as archive:
            for path, text in parts.items():
                archive.writestr(path, text)
        return out.getvalue()

    return make
