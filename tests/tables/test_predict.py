import json

import numpy as np
import pandas as pd
import pytest

import faultrank
from faultrank.render.table_formats import write_table
from faultrank_predictor.names import PREDICTORS
from support.tables import sample_frame, saved

FRAME = sample_frame()


@pytest.fixture
def table(tmp_path):
    return saved(tmp_path, FRAME)


@pytest.mark.parametrize("predictor", PREDICTORS)
def test_rows_keep_their_order_and_gain_a_verdict(cli, table, predictor):
    outcome = cli("predict", table, "--predictor", predictor, "--format", "csv")
    assert list(outcome.rows[0]) == [*FRAME.columns, "rank", "risk", "flagged"]
    assert outcome.column("name") == FRAME["name"].tolist()
    by_rank = sorted(outcome.rows, key=lambda row: int(row["rank"]))
    assert [int(row["rank"]) for row in by_rank] == list(range(1, 61))
    assert (np.diff([float(row["risk"]) for row in by_rank]) <= 0).all()
    assert (by_rank[0]["flagged"], by_rank[-1]["flagged"]) == ("1", "0")


def test_it_says_what_it_took_as_what(cli, table):
    assert cli("predict", table).err.splitlines()[:4] == [
        "names: name",
        "metrics: loc, wmc, cbo, effort",
        "size: loc",
        "label: bug",
    ]


def test_the_label_changes_nothing():
    unlabelled = faultrank.predict(FRAME.drop(columns="bug"))
    assert faultrank.predict(FRAME)["risk"].equals(unlabelled["risk"])


def test_its_own_output_ranks_the_same_again(cli, table, tmp_path):
    cli("predict", table, "-o", tmp_path / "ranked.csv")
    again = cli("predict", tmp_path / "ranked.csv", "--format", "csv")
    assert again.out == (tmp_path / "ranked.csv").read_text(encoding="utf-8")


def test_top_gives_the_riskiest_first(cli, table):
    assert cli("predict", table, "--top", 3, "--format", "csv").column("rank") == ["1", "2", "3"]


def test_ties_go_by_name():
    frame = pd.DataFrame({"name": ["c", "a", "big", "b"], "loc": [5, 5, 9, 5]})
    assert faultrank.predict(frame)["rank"].tolist() == [4, 2, 1, 3]


def test_a_frame_keeps_its_index():
    result = faultrank.predict(FRAME.set_index("name")[::-1])
    assert result.index.tolist() == FRAME["name"].tolist()[::-1]


def test_missing_values_take_the_median_and_are_counted(cli, tmp_path):
    gappy = FRAME.astype({"wmc": object})
    gappy.loc[[3, 4, 5], "wmc"] = ["", "?", "N/A"]
    filled = FRAME.astype({"wmc": float})
    filled.loc[[3, 4, 5], "wmc"] = FRAME["wmc"].drop([3, 4, 5]).median()
    outcome = cli("predict", saved(tmp_path, gappy), "--format", "csv")
    assert "missing values, each replaced by a median: 3 (3 in wmc)" in outcome.err
    assert list(map(int, outcome.column("rank"))) == faultrank.predict(filled)["rank"].tolist()
    assert outcome.column("wmc")[3] == ""


def test_names_stay_as_written_and_never_become_formulas(cli, tmp_path):
    path = saved(tmp_path, "=name,version,line,loc\n=1+1,1.10,7,-5\n@x\x1b[2J,1.9,8,9\n")
    rows = cli("predict", path, "--format", "csv").rows
    assert [rows[0][key] for key in ("'=name", "version", "loc")] == ["'=1+1", "1.10", "-5"]
    first = json.loads(cli("predict", path, "--format", "json").out)[0]
    assert [first[key] for key in ("=name", "version", "line")] == ["=1+1", "1.10", 7]
    assert "\x1b" not in cli("predict", path).out


@pytest.mark.parametrize("level", ["class", "function", "file"])
@pytest.mark.parametrize("extension", ["csv", "json", "arff", "parquet"])
def test_our_own_tables_rank_as_the_checkout_does(cli, project, tmp_path, level, extension):
    path = tmp_path / f"metrics.{extension}"
    assert cli("metrics", project, "--level", level, "-o", path).code == 0
    options = ["--top", 0, "--format", "json"]
    predicted = json.loads(cli("predict", path, *options).out)
    ranked = json.loads(cli("rank", project, "--level", level, "--no-history", *options).out)
    assert predicted == [{key: row[key] for key in predicted[0]} for row in ranked]


def test_each_release_is_ranked_alone(project):
    new = faultrank.metrics(project.path)
    result = faultrank.predict(pd.concat([new[:5].assign(release="v1"), new.assign(release="v2")]))
    assert result["rank"].tolist() == [*range(5, 0, -1), *range(12, 0, -1)]


def test_our_rounded_layout_is_not_taken_for_data(cli, project, tmp_path):
    rounded = cli("metrics", project, "--format=table").out
    assert "--format csv" in cli("predict", saved(tmp_path, rounded)).refusal


@pytest.mark.parametrize("output_format", ["arff", "parquet"])
def test_awkward_text_and_gaps_survive_writing(tmp_path, output_format):
    names = ["it's {a}, 100%", 'back\\slash "q"', "two\nlines", "Größe"]
    columns = {"the name": names, "loc": np.array([1.5, np.nan, 3, 4])}
    write_table(columns, output_format, tmp_path / "out")
    result = faultrank.predict(tmp_path / "out")
    assert result["the name"].tolist() == names
    np.testing.assert_array_equal(result["loc"], columns["loc"])


@pytest.mark.parametrize("predictor", ["kdc", "kdc-midpoint", "ldc"])
def test_training_on_another_table_matches_columns_by_name(predictor):
    training = sample_frame(200, seed=1)
    unlabelled = FRAME[["effort", "cbo", "name", "wmc", "loc"]].rename(columns=str.upper)
    result = faultrank.predict(unlabelled, predictor, train=training, label="bug")
    assert (result["flagged"] == (FRAME["bug"] > 0)).mean() > 0.7
    assert result["risk"].equals(faultrank.predict(FRAME, predictor, train=training)["risk"])


def test_a_stand_in_is_said_to_be_one(cli, table):
    outcome = cli("predict", table, "--predictor", "clami+", "--classifier", "lmt")
    assert "lmt is a stand-in for Weka's LMT" in outcome.err


def test_options_that_do_not_fit_are_refused(cli, table, tmp_path):
    narrow = saved(tmp_path, FRAME[["name", "loc"]], "narrow.csv")
    assert "--train" in cli("predict", table, "--predictor", "kdc").refusal
    assert "no labels" in cli("predict", table, "--predictor", "cla", "--train", table).refusal
    assert (
        "--classifier" in cli("predict", table, "--predictor", "cla", "--classifier", "j48").refusal
    )
    assert "no column 'wmc'" in cli("predict", narrow, "--train", table).refusal
    assert "--label" in cli("predict", table, "--train", narrow).refusal
    assert "this command reads" in cli("predict", table, "-o", table).refusal
    assert ".png" in cli("predict", table, "--plot", tmp_path / "plot.doc").refusal


def test_the_plot_shows_each_metric_and_is_the_same_each_time(cli, tmp_path):
    path = saved(tmp_path, FRAME.assign(**{"$\\cost$": 5}))
    for name in ("first.svg", "second.svg"):
        assert cli("predict", path, "--plot", tmp_path / name).code == 0
    drawing = (tmp_path / "first.svg").read_text()
    assert drawing == (tmp_path / "second.svg").read_text()
    assert all(f"<!-- {name} -->" in drawing for name in ("loc", "effort", "$\\cost$"))


def test_reasons_of_an_earlier_ranking_are_not_carried_over(project, cli, tmp_path):
    cli("rank", project, "-o", tmp_path / "ranked.csv")
    outcome = cli("predict", tmp_path / "ranked.csv", "--format=csv")
    assert "reasons" not in outcome.rows[0]
    assert "left out (earlier result): rank, risk, flagged, reasons" in outcome.err
