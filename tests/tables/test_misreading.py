"""Tables whose rows or columns are not what they seem."""

import numpy as np
import pandas as pd
import pytest

import faultrank
from faultrank.study.tables.table import load_table
from support.tables import sample_frame, saved

FRAME = sample_frame()
GROUPS = [FRAME[:1], FRAME[1:25], FRAME[25:]]


def summary(name, statistic="sum", rows=FRAME):
    return pd.DataFrame([{"name": name, **rows.iloc[:, 1:].agg(statistic).round(2)}])


def with_subtotals(step):
    return [part for rows in GROUPS for part in (rows, summary("Teil", rows=rows))[::step]]


WITH_TOTALS = {
    "in German": [FRAME, summary("Summe")],
    "with no name": [FRAME, summary("")],
    "on top": [summary("Alle"), FRAME],
    "sorted in": [FRAME[:30], summary("Gesamt"), FRAME[30:]],
    "then others": [FRAME, summary("a"), summary("b", "max"), summary("c", "std")],
    "after others": [FRAME, summary("a", "mean"), summary("b", "max"), summary("c")],
    "of some columns": [FRAME, summary("Summe")[["name", "loc"]]],
    "with a mean in it": [FRAME, summary("Summe").assign(effort=FRAME["effort"].mean())],
    "only a maximum": [FRAME, summary("Max:", "max")],
    "subtotals": with_subtotals(1),
    "subtotals and their total": [*with_subtotals(1), summary("Alle")],
    "subtotals above": [summary("Alle"), *with_subtotals(-1)],
}


@pytest.mark.parametrize("way", WITH_TOTALS)
def test_totals_are_known_by_their_arithmetic(tmp_path, way):
    result = faultrank.predict(saved(tmp_path, pd.concat(WITH_TOTALS[way])))
    pd.testing.assert_frame_equal(result, faultrank.predict(FRAME))
    assert any("passed over the totals" in note for note in result.attrs["notes"])


def test_a_mean_may_be_named_in_a_column_of_numbers(tmp_path):
    numbered = FRAME.assign(name=range(60))
    path = saved(tmp_path, pd.concat([numbered, summary("Average", "mean")]))
    assert faultrank.predict(path)["name"].tolist() == list(range(60))


def test_the_smallest_row_is_not_taken_for_a_minimum():
    frame = pd.concat([FRAME, pd.DataFrame([["Tiny", 1, 0, 0, 0, 0]], columns=FRAME.columns)])
    for parts in ([summary("Alle", rows=frame), frame], [frame, summary("Alle", rows=frame)]):
        assert faultrank.predict(pd.concat(parts))["name"].tolist() == frame["name"].tolist()


def test_a_frame_keeps_the_index_of_the_rows_that_are_left():
    result = faultrank.predict(pd.concat(WITH_TOTALS["on top"]).set_index("name"))
    assert result.index.tolist() == FRAME["name"].tolist()


def test_rows_that_add_up_by_chance_are_kept():
    random = np.random.default_rng(0)
    frames = [pd.DataFrame(random.integers(1, 5, (7, 3))) for _ in range(100)]
    frames += [pd.DataFrame(np.outer(range(1, n), [100, 20, 30])) for n in range(3, 14)]
    frames += [FRAME.loc[FRAME.index.repeat(2)]]
    for frame in frames:
        frame = frame.rename(columns={0: "loc", 1: "wmc", 2: "cbo"})
        assert len(load_table(frame).sheet.lines) == len(frame)


def test_files_classes_and_methods_are_ranked_apart():
    kinds = np.tile(["File", "Public Class", "Interface", "Private Static Method"], 15)
    mixed = FRAME.assign(Kind=kinds)
    result = faultrank.predict(mixed)
    for kind in (["File"], ["Public Class", "Interface"], ["Private Static Method"]):
        rows = np.isin(kinds, kind)
        assert result["rank"][rows].tolist() == faultrank.predict(FRAME[rows])["rank"].tolist()
    assert "column 'Kind' mixes kinds (file, class, function)" in " ".join(result.attrs["notes"])
    assert faultrank.evaluate({"t": mixed}, "cla")["dataset"].nunique() == 3
    assert faultrank.predict(mixed, ignore="kind")["rank"].max() == 60
    with pytest.raises(faultrank.TableError, match="'Kind' mixes kinds"):
        faultrank.predict(FRAME, train=mixed)


def test_a_kind_may_have_one_row():
    result = faultrank.predict(FRAME.assign(kind=["Package", *["Class"] * 59]))
    assert result["rank"].tolist() == [1, *faultrank.predict(FRAME[1:])["rank"]]


def test_sorts_of_class_are_one_population():
    frame = FRAME.assign(type=np.tile(["class", "interface", "enum", "innerclass"], 15))
    assert faultrank.predict(frame)["rank"].equals(faultrank.predict(FRAME)["rank"])


@pytest.mark.parametrize("heading", ["mi", "Maintainability Index", "MI_original", "LineCoverage"])
def test_a_metric_that_is_better_when_high_is_reversed(heading):
    result = faultrank.predict(pd.DataFrame({"name": list("abcd"), heading: [90, 15, 60, 40]}))
    assert result["rank"].tolist() == [4, 1, 3, 2]
    assert result[heading].tolist() == [90, 15, 60, 40]
