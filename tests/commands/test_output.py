import csv
import io
import json

import numpy as np
import pytest

from faultrank.output import files
from faultrank.render.table_formats import csv_chunks, json_chunks, table_lines


def read_csv(*tables):
    return list(csv.reader(io.StringIO(b"".join(csv_chunks(tables)).decode(), newline="")))


def test_csv_keeps_text_and_numbers():
    table = {"text": ['a,"b"\nc', None], "n": [-1, 2], "x": [0.5, np.nan], "yes": [True, False]}
    assert read_csv(table)[1:] == [['a,"b"\nc', "-1", "0.5", "1"], ["", "2", "", "0"]]


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-x", "@sum", "\tx", "\uff1d1"])
def test_csv_cell_is_never_a_formula(cell):
    assert read_csv({cell: [cell]}) == [["'" + cell]] * 2


@pytest.mark.parametrize("count", [0, 1, 9000])
def test_tables_of_any_length_stream_into_one_document(count):
    table = {"a b": np.arange(count), "name": ["x\n"] * count}
    expected = [{"a b": n, "name": "x\n"} for n in range(count)] * 2
    assert json.loads(b"".join(json_chunks([table, table]))) == expected
    assert read_csv(table, table)[1:] == [[str(row["a b"]), "x\n"] for row in expected]


def test_table_aligns_wide_characters_and_defuses_control_ones():
    lines = table_lines({"name": ["漢字", "\x1b[2J"], "n": [1, 20]})
    assert lines[1:] == ["漢字      1", r"\x1b[2J  20"]


def test_failed_write_leaves_the_old_file_whole(tmp_path):
    def chunks():
        yield b"half"
        raise KeyboardInterrupt

    target = tmp_path / "out.csv"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        files.write(chunks(), target)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.csv", "old")]


def test_extension_chooses_the_format_unless_one_is_given(project, tmp_path, cli):
    target = tmp_path / "out.JSON"
    assert cli("metrics", project, "-o", target).out == ""
    assert len(json.loads(target.read_text())) == 12
    cli("metrics", project, "-o", target, "--format=csv")
    assert target.read_text().startswith("language,path,line,name,")


def test_metrics_are_csv_in_a_pipe_and_a_table_on_a_terminal(project, cli, monkeypatch):
    assert cli("metrics", project) == cli("metrics", project, "--format=csv")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert cli("metrics", project) == cli("metrics", project, "--format=table")


def test_extension_of_a_format_that_is_not_written_is_refused(project, tmp_path, cli):
    target = tmp_path / "out.xlsx"
    assert "as xlsx: choose from table, csv, json" in cli("rank", project, "-o", target).refusal
    assert not target.exists()
    assert cli("rank", project, "-o", target, "--format=csv").code == 0
    assert cli("rank", project, "-o", tmp_path / "out.txt").code == 0


def test_long_note_is_wrapped_only_on_a_terminal(project, cli, monkeypatch):
    assert len(cli("explain", "Part", project).refusal) > 100
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    assert max(map(len, cli("explain", "Part", project).err.splitlines())) <= 100
