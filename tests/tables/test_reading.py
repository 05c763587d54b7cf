import io
import json
import sys

import numpy as np
import pandas as pd
import pytest

import faultrank
from faultrank.study.tables import sheet
from faultrank.study.tables.table import load_table
from support.tables import sample_frame, saved

FRAME = sample_frame()
CSV = FRAME.to_csv(index=False, lineterminator="\n")
HEADER, *LINES = CSV.splitlines()


def grouped(decimal, thousands, separator):
    marks = str.maketrans({".": decimal, ",": thousands})
    numbers = FRAME.select_dtypes("number").map(lambda value: f"{value:,}".translate(marks))
    return FRAME.assign(**numbers).to_csv(index=False, sep=separator)


def with_total():
    return CSV + "Total," + ",".join(map(str, FRAME.iloc[:, 1:].sum())) + "\n"


SAVED_OTHER_WAYS = {
    "tabs": FRAME.to_csv(index=False, sep="\t"),
    "semicolons": FRAME.to_csv(index=False, sep=";"),
    "decimal commas": FRAME.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "thousands commas": grouped(".", ",", ","),
    "thousands points": grouped(",", ".", ";"),
    "thousands spaces": grouped(",", "\u00a0", ";"),
    "spaced semicolons": CSV.replace(",", " ; ").replace("\n", " ; \n"),
    "aligned": FRAME.to_string(index=False),
    "byte-order mark": CSV.encode("utf-8-sig"),
    "utf-16": CSV.encode("utf-16"),
    "utf-32": CSV.encode("utf-32"),
    "utf-16 with no mark": CSV.encode("utf-16-le"),
    "windows-1252": CSV.encode("cp1252"),
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "title": "Metrics of release 2, 2024\n\n" + CSV,
    "padded title": "Report,,,,,\nYear,2024,,,,\n,,,,,\n" + CSV,
    "sep line": "sep=;\n" + FRAME.to_csv(index=False, sep=";"),
    "blank rows": CSV.replace("\n", "\n\n,,,,,\n"),
    "units": "\n".join([HEADER, ",lines,count,count,units,count", *LINES]),
    "footnote": CSV + "\nExported by some tool\n",
    "total": with_total(),
    "repeated header": "\n".join([HEADER, *LINES[:9], HEADER, *LINES[9:]]),
    "capitals": "\n".join([HEADER.upper(), *LINES]),
    "json": FRAME.to_json(orient="records"),
    "parquet": FRAME.to_parquet(),
}


def assert_same_as_frame(path, **options):
    result = faultrank.predict(path, **options).rename(columns=str.lower)
    pd.testing.assert_frame_equal(result, faultrank.predict(FRAME))


@pytest.mark.parametrize("way", SAVED_OTHER_WAYS)
def test_a_table_saved_another_way_gives_the_same_result(tmp_path, way):
    assert_same_as_frame(saved(tmp_path, SAVED_OTHER_WAYS[way], "no-extension"))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["€uro", "Café", "Œuvre", "µ"])
def test_one_accented_name_survives(tmp_path, encoding, name):
    path = saved(tmp_path, f"name,loc,cc\nA,40,29\n{name},930,29\n".encode(encoding))
    assert faultrank.predict(path)["name"].tolist() == ["A", name]


def test_a_workbook_with_a_cover_sheet_and_an_offset_table(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as writer:
        pd.DataFrame({"About": ["Our metrics"]}).to_excel(writer, sheet_name="Cover", index=False)
        FRAME.to_excel(writer, sheet_name="Data", index=False, startrow=3, startcol=1)
    assert_same_as_frame(tmp_path / "book.xlsx")


def test_a_workbook_with_two_tables_needs_a_choice(cli, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as writer:
        FRAME[:9].to_excel(writer, sheet_name="Old", index=False)
        FRAME.to_excel(writer, sheet_name="New", index=False)
    assert "Old, New each hold a table" in cli("predict", path).refusal
    assert_same_as_frame(path, sheet="New")


def test_standard_input(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CSV.encode("utf-16"))))
    assert cli("predict", "-", "--format", "csv").column("name") == FRAME["name"].tolist()


def test_arff_with_strings_dates_gaps_weights_and_sparse_rows(tmp_path):
    text = r"""% a comment
        @RELATION 'some classes'
        @Attribute 'class name' string
        @attribute date DATE "yyyy-MM-dd"
        @attribute loc	integer
        @attribute "c c" real
        @attribute defects{no,yes}
        @DATA
        'It\'s, 100% {odd}', 2024-01-02, 10.5, 1, yes % a comment
        "Größe"	2024-01-02	20	?	no, {3}
        {0 Sparse, 2 30}
    """
    table = load_table(saved(tmp_path, text))
    assert table.roles.names[0].texts() == ["It's, 100% {odd}", "Größe", "Sparse"]
    assert table.metric_names == ["loc", "c c"]
    np.testing.assert_array_equal(table.matrix(), [[10.5, 1], [20, np.nan], [30, 0]])
    assert table.labels().tolist() == [1, 0, 0]


def test_a_class_named_total_is_still_a_class(tmp_path):
    assert (
        faultrank.predict(saved(tmp_path, CSV + "Total,80,4,2,9.5,0\n"))["name"].iloc[-1] == "Total"
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name,loc,cc\nA,1,2\n\nB,3\nC,5,6\n", "line 4 has 2 cells, but the header has 3"),
        ("name,loc,cc\nA,1,2\nB,3,4,5\nC,5,6\n", "line 3 has 4 cells"),
        ("name,loc,cc\nA,1,2\nB,3,4\norg.cut.Sho", "line 4 has 1 cell,"),
        ("name,loc,cc\nA,1,2\nB\nC,5,6\n", "line 3 has 1 cell,"),
        ('name,loc,cc\nA,1,2\nB,1,2\nC,"3,4\nD,5,6\n', "line 4 has 2 cells"),
        ("name,loc,cc\nA,1,2\nB,lots,4\nC,5,6\n", "line 3, column 'loc': 'lots' is not a number"),
        ("name,loc,cc\nA,1,2\nB,3,1e999\nC,5,6\n", "line 3, column 'cc': the value is infinite"),
        ("name;loc;cc\nA;1;2\nB;1.234;4\n", "line 3, column 'loc': 1.234 may have decimals or"),
        ('name,loc,cc\nA,1,2\nB,"1,234",4\n', "line 3, column 'loc': 1,234 may have decimals or"),
        ("name;loc;cc\nA;1,5;2\nB;2.5;4\n", "line 3, column 'loc': '2.5' is not a number"),
        ("A,1,2\nB,3,4\nC,5,6\n", "no header"),
        ("name,loc\nA,1\n", "at least 2 rows"),
        ("name,loc\n", "no rows with numbers"),
        ("name,bug\nA,1\nB,0\n", "no column of metrics"),
        ("\n \n", "it is empty"),
        ("", "it is empty"),
        (bytes(range(256)), "not a spreadsheet, Parquet, or text"),
        (b"PK\x03\x04 cut short", "not a spreadsheet that can be read"),
        (b"PAR1 cut short", "not Parquet that can be read"),
        ('[{"loc": [1]}]', "flat objects"),
        ("@relation r\n@attribute a real\n@data\n1\n2,3\n", "line 5 has 2 values for 1"),
        ("@relation r\n@attribute a real\n@data\n{7 1}\n", "line 4 should pair"),
        ("@relation r\n@attribute a real\n", "no @data"),
        ("a," * 3000 + "\n" + "1," * 3000, "the limit is 2,000"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_bad_table_is_refused_with_its_cause(cli, tmp_path, content, cause):
    path = saved(tmp_path, content)
    refusal = cli("predict", path).refusal
    assert cause in refusal
    assert str(path) in refusal


@pytest.mark.parametrize(("mark", "value"), [("point", 1.234), ("comma", 1234)])
def test_the_decimal_option_settles_an_ambiguous_number(cli, tmp_path, mark, value):
    path = saved(tmp_path, "name;loc\nA;1\nB;1.234\n")
    rows = json.loads(cli("predict", path, "--decimal", mark, "--format", "json").out)
    assert rows[1]["loc"] == value


def test_a_missing_or_oversized_file_is_refused(cli, tmp_path):
    assert "No such file" in cli("predict", tmp_path / "absent.csv").refusal
    with (tmp_path / "huge.csv").open("wb") as stream:
        stream.truncate(sheet.MAX_BYTES + 1)
    assert "limit of 1 GiB" in cli("predict", tmp_path / "huge.csv").refusal
