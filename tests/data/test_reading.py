import csv
import io

import numpy as np
import pandas as pd
import pytest

from pltool._data import files
from pltool._data.table import read_table
from pltool._data.values import numbers_of, safe_text
from pltool._data.workbooks import sheet_names
from pltool._engine.core.errors import PltoolError


def text(frame, **options):
    return frame.to_csv(index=False, **{"lineterminator": "\n", **options})


def spaced(frame):
    header, *rows = csv.reader(io.StringIO(text(frame)))
    return "\n".join(", ".join(f'"{cell}"' for cell in row) for row in [header, *rows])


def with_line(frame, position, line):
    lines = text(frame).splitlines()
    return "\n".join([*lines[:position], line, *lines[position:]])


def with_salary(frame, spell, **options):
    return text(frame.assign(salary=frame.salary.map(spell)), **options)


SAVED_AS = {
    "plain": text,
    "semicolons": lambda f: text(f, sep=";"),
    "tabs": lambda f: text(f, sep="\t"),
    "bars": lambda f: text(f, sep="|"),
    "spaces": lambda f: text(f, sep=" "),
    "decimal commas": lambda f: text(f, sep=";", decimal=","),
    "quoted decimal commas": lambda f: text(f, decimal=","),
    "thousands commas": lambda f: with_salary(f, "${:,}".format),
    "thousands points": lambda f: with_salary(
        f, lambda x: f"{x:_} €".replace(".", ",").replace("_", "."), sep=";"
    ),
    "byte-order mark": lambda f: text(f).encode("utf-8-sig"),
    "Windows-1252": lambda f: text(f).encode("cp1252"),
    "UTF-16": lambda f: text(f, sep="\t").encode("utf-16"),
    "UTF-16 with no mark": lambda f: text(f).encode("utf-16-le"),
    "a stray NUL": lambda f: text(f).replace("male", "ma\0le", 1),
    "CRLF": lambda f: text(f, lineterminator="\r\n"),
    "CR": lambda f: text(f, lineterminator="\r"),
    "all quoted": lambda f: text(f, quoting=csv.QUOTE_ALL),
    "space after separator": spaced,
    "empty rows": lambda f: with_line(f, 5, "\n,,,,\n  ") + "\n\n,,,,\n",
    "title": lambda f: "Applicants, 2024\n\n" + text(f),
    "padded title": lambda f: "Applicants,,,,\nExported by,Ann,,,\n,,,,\n" + text(f),
    "separator line": lambda f: "sep=;\n" + text(f, sep=";"),
    "two-row header": lambda f: "person,person,place,person,outcome\n" + text(f),
    "units row": lambda f: with_line(f, 1, "years,EUR,,,"),
    "repeated header": lambda f: text(f[:50]) + text(f[50:]),
    "total": lambda f: text(f) + "Total,123456,,,\n",
    "footnote": lambda f: text(f) + "\nSource: our records\n",
    "padded footnote": lambda f: text(f) + "Source: our records,,,,\n",
    "trailing separator": lambda f: text(f).replace("\n", ",\n"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_way_of_saving_gives_the_same_table(people, form):
    data = SAVED_AS[form](people)
    frame = read_table(data if isinstance(data, bytes) else data.encode()).frame
    assert frame.to_dict("list") == people.to_dict("list")


@pytest.mark.parametrize("written", ["40% 0.7% 0 125%", "40\u00a0% 0,7\u00a0% 0 125\u00a0%"])
def test_percentages_are_the_fractions_that_a_workbook_holds(written):
    rows = "".join(f"{cell};{row}\n" for row, cell in enumerate(written.split(" ")))
    frame = read_table(f"share;row\n{rows}".encode()).frame
    assert frame.share.tolist() == [0.4, 0.007, 0, 1.25]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("40%|0,7 %|0|(5%)|+.5%|1.e2%|tbc|", [0.4, 0.007, 0, -0.05, 0.005, 1, np.nan, np.nan]),
        ("40|35|100% sure", [40, 35, np.nan]),
    ],
)
def test_a_mistyped_cell_changes_no_other_number_in_its_column(written, expected):
    rows = "".join(f"{cell};{row}\n" for row, cell in enumerate(written.split("|")))
    numbers, stray = numbers_of(read_table(f"share;row\n{rows}".encode()).frame.share)
    np.testing.assert_array_equal(numbers, expected)
    assert len(stray) == 1


@pytest.mark.parametrize("last", [b"10%", b"tbc"])
def test_a_percentage_beside_a_bare_number_is_ambiguous(last):
    with pytest.raises(PltoolError, match="“share” holds percentages, but “35” has no %"):
        read_table(b"share,row\n40%,1\n35,2\n" + last + b",3\n")


@pytest.mark.parametrize(
    "word", ["Köln", "São Paulo", "東京", "Київ", "👩‍🎨", "22 ℃", "€", "≥65", "€50k"]
)
def test_utf8_is_never_taken_for_a_code_page(word):
    for repeats in (1, 300):
        assert read_table(("a,b\n" + f"1,{word}\n2,x\n" * repeats).encode()).frame.b[0] == word


def test_a_workbook_is_read_from_its_largest_sheet(people, workbook, tmp_path):
    rows = [["Applicants"], [], list(people), *people.to_numpy().tolist()]
    path = tmp_path / "people.xlsx"
    path.write_bytes(workbook({"Notes": [["Read me"]], "People": rows}))
    table = read_table(path)
    assert table.frame.to_dict("list") == people.to_dict("list")
    assert "“People”" in table.notices[0]


def test_sparse_or_long_notes_are_not_the_table_unless_they_are_chosen(workbook):
    sheets = {
        "Corners": [["Notes"], *[[]] * 38, [*[None] * 25, "v2"]],
        "Lines": [["note"], *([f"line {number}"] for number in range(50))],
        "People": [["age", "sex"], [30, "f"], [40, "m"]],
    }
    data = workbook(sheets)
    assert sheet_names(data) == list(sheets)
    assert list(read_table(data).frame) == ["age", "sex"]
    assert read_table(data, sheet="lines").frame.shape == (50, 1)
    with pytest.raises(PltoolError, match=r"no sheet “Staff”.*“People”"):
        read_table(data, sheet="Staff")
    with pytest.raises(PltoolError, match="not a workbook"):
        read_table(b"a,b\n1,2\n", sheet="People")


def test_merged_cells_are_filled_down_and_hidden_ones_reported(workbook):
    rows = [["Staff"], ["team", "age"], ["A", 30], [None, 31], [None, 32], ["B", 33], [None, 34]]
    data = workbook(
        {"S": [[], *([None, *row] for row in rows)]},
        extent='<cols><col min="3" max="3" hidden="1"/></cols>',
        after='<mergeCells><mergeCell ref="B2:C2"/><mergeCell ref="B4:B6"/></mergeCells>',
        hidden=(5, 7),
    )
    table = read_table(data)
    assert table.frame.to_dict("list") == {"team": [*"AAAB", ""], "age": [30, 31, 32, 33, 34]}
    assert table.row_numbers.tolist() == [4, 5, 6, 7, 8]
    for notice in ("into 2 cells", "hides 2 rows, from row 5", "hides 1 column, from column 3"):
        assert notice in " ".join(table.notices)


def test_rows_keep_the_numbers_that_a_spreadsheet_shows():
    data = b'Title\n\nn,note\n4,"two\nlines"\n\n6,x\n  \n# aside\nn,note\n10,x\n,\n12,y\n'
    table = read_table(data)
    assert table.row_numbers.tolist() == table.frame.n.tolist() == [4, 6, 10, 12]


@pytest.mark.parametrize("columns", [slice(None), ["city", "sex", "hired"], ["age", "salary"]])
def test_a_header_is_told_from_data(people, columns):
    people = people.loc[:, columns]
    table = read_table(text(people, header=False).encode())
    assert list(table.frame) == [f"column_{i + 1}" for i in range(people.shape[1])]
    assert table.frame.to_numpy().tolist() == people.to_numpy().tolist()
    assert "No header" in table.notices[0]
    assert list(read_table(text(people).encode()).frame) == list(people)


def test_years_may_name_columns(people):
    people.columns = ["2019", "2020", "city", "sex", "hired"]
    assert list(read_table(text(people).encode()).frame) == list(people)


@pytest.mark.parametrize("rows", [1, 2, 120])
@pytest.mark.parametrize("without", [[], ["sex"]])
def test_a_headerless_file_lines_up_with_its_training_table(people, rows, without):
    wanted = people.drop(columns=without)[:rows]
    data = "|junk\n" + text(wanted, header=False)
    frame = read_table(data.encode(), columns=list(people), label="sex").frame
    assert frame.to_dict("list") == wanted.to_dict("list")


def test_a_headerless_file_of_another_width_is_refused(people):
    with pytest.raises(PltoolError, match="no header and 2 columns"):
        read_table(b"30,5\n40,6\n", columns=list(people), label="hired")


def test_one_column_is_not_split_on_a_letter():
    assert read_table(b"score\n1\n2\n3\n").frame.to_dict("list") == {"score": [1, 2, 3]}


def test_missing_marks_are_missing_only_among_numbers():
    rows = ["?,NA", "NA,None", "#DIV/0!,NA", *(f"{i}.5,EU" for i in range(30))]
    frame = read_table("\n".join(["x,region", *rows]).encode()).frame
    assert np.isnan(frame.x[:3]).all()
    assert frame.x[3] == 0.5
    assert list(frame.region[:3]) == ["NA", "None", "NA"]


def test_a_first_row_with_blanks_is_kept(people):
    frame = read_table(with_line(people, 1, ",?,,male,").encode()).frame
    assert len(frame) == len(people) + 1


def test_repeated_and_blank_names_are_told_apart():
    table = read_table(b",x,x,x_2\n1,2,3,4\n5,6,7,8\n")
    assert list(table.frame) == ["column_1", "x", "x_3", "x_2"]
    assert "repeats" in table.notices[0]


def test_other_columns_settle_what_a_mark_means():
    assert list(read_table(b"a;b\n1.234;0,5\n2.500;1,25\n").frame.a) == [1234, 2500]
    assert list(read_table(b"a;b\n1,234;0.5\n2,500;1.25\n").frame.a) == [1234, 2500]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"a,b\n", "no rows"),
        (b"a;b\n1,234;x\n2,500;y\n", "“1,234” may mark decimals or thousands"),
        (b"a,b,c\n1,2,3\n4,5\n6,7,8\n9,1,2\n", "row 3, “4,5”, has 2 cells"),
        (b"a,b,c\n1,2,3\n4\n6,7,8\n9,1,2\n", "row 3"),
        (b"a,b,c\n1,2,3\n4,5,6,7\n6,7,8\n9,1,2\n", "row 3"),
        (b"a;b;c\n1;2;3\n4;5\n6;7;8\n9;1;2\n", "cells"),
        (b"a,b\n1,5,x\n2,5,y\n", "header has 2 names"),
        (b'a,b\n1,x\n2,"y\n3,z\n', "quotation mark"),
        (b'a,b\n1,x\n1,x\n"2,y\n3,z\n', "quotation mark"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "neither a text table"),
        (b"PK\x03\x04 cut short", "damaged"),
        pytest.param(b"1," * 3000 + b"1\n", "2,000 columns", id="wide"),
        pytest.param(b"1\n" * 5_000_002, "5,000,000 rows", id="long"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(data, cause):
    with pytest.raises(PltoolError, match=f"^up.csv: .*{cause}"):
        read_table(data, name="up.csv")


def test_files_that_are_absent_or_too_large_are_refused(tmp_path, workbook):
    path = tmp_path / "big.csv"
    with pytest.raises(PltoolError, match="cannot be opened"):
        read_table(path)
    with path.open("wb") as file:
        file.truncate(files.MAX_BYTES + 1)
    with pytest.raises(PltoolError, match="500 MB"):
        read_table(path)
    with pytest.raises(PltoolError, match="spans"):
        read_table(workbook({"S": [["a"]]}, extent='<dimension ref="A1:XFD1048576"/>'))


def test_names_that_look_like_markup_stay_text():
    names = ["<b>x</b>", "**x**", "=1+1"]
    frame = read_table(text(pd.DataFrame([[1, 2, 3]], columns=names)).encode()).frame
    assert list(frame) == names
    assert [safe_text(name) for name in names] == ["<b>x</b>", "**x**", "'=1+1"]
    assert [safe_text(cell) for cell in ("-1", "+1", ">=10")] == ["-1", "+1", ">=10"]
    assert all(safe_text(cell)[0] == "'" for cell in ("@SUM(A1)", "-1+1", " =1", "\tx"))


def test_numbered_columns_beside_a_named_one_are_a_header():
    frame = pd.DataFrame(np.random.default_rng(0).random((30, 12))).assign(label=[0, 1] * 15)
    assert list(read_table(text(frame).encode()).frame) == list(map(str, frame))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_sign_in_the_last_row_of_a_long_file_is_read_as_written(encoding):
    data = ("pay,n\n" + "low,1\n" * 50_000 + "€50k,2\n").encode(encoding)
    assert read_table(data).frame.pay.iloc[-1] == "€50k"


def test_a_list_in_every_cell_is_not_the_separator():
    frame = read_table(b"n,tags\n1,x;y\n2,x;z\n3,y;z\n4,a;b\n").frame
    assert list(frame.tags) == ["x;y", "x;z", "y;z", "a;b"]


def test_columns_may_be_lined_up_with_spaces(people):
    people = people.drop(columns="city")
    frame = read_table(people.to_string(index=False).encode()).frame
    assert frame.to_dict("list") == people.to_dict("list")


def test_dashes_for_units_and_a_trailing_minus():
    table = read_table(b"balance,job\n-,\n88-,cook\n1.5-,clerk\n(3),cook\n7,clerk\n")
    assert table.frame["balance"].astype(float).tolist() == [-88, -1.5, -3, 7]
