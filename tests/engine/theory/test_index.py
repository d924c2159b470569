import re

from tests.test_docs import ROOT, quoted, rows


def test_each_result_of_the_sources_is_where_the_manual_says():
    table = list(rows("docs/mathematics.md", "Result", "File", "Name"))
    assert table
    for result, file, names in table:
        source = (ROOT / "pltool/_engine" / quoted(file)[0]).read_text("utf-8")
        for name in quoted(names):
            assert re.search(rf"(def|class) {name}\b|^{name} =", source, re.M), result
