import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import wilcoxon
from sklearn.metrics import f1_score, roc_auc_score

import faultrank
from faultrank.study.tables.table import load_table
from support.tables import sample_frame, saved

FRAMES = {name: sample_frame(seed=seed) for seed, name in enumerate(["ant", "bee", "cow"])}


@pytest.fixture
def tables(tmp_path):
    return [saved(tmp_path, frame, f"{name}.csv") for name, frame in FRAMES.items()]


def test_it_measures_what_predict_says_against_the_real_labels():
    results = faultrank.evaluate(FRAMES, "clami").set_index(["dataset", "method"])
    for name, frame in FRAMES.items():
        predicted, real = faultrank.predict(frame, "clami"), frame["bug"] > 0
        row = results.loc[name, "clami"]
        assert row["f1"] == pytest.approx(f1_score(real, predicted["flagged"]))
        assert row["auc"] == pytest.approx(roc_auc_score(real, predicted["risk"]))
        assert f"CLAMI selected: {row['selected']}" in predicted.attrs["notes"]
        assert results.loc[name, "flag-all"]["precision"] == pytest.approx(real.mean())
        assert results.loc[name, "size"]["auc"] == pytest.approx(roc_auc_score(real, frame["loc"]))


def test_the_summary_has_every_part_and_fits_the_screen(cli, tables):
    out = cli("evaluate", *tables, "--cutoff", "30,50").out
    for part in ("Means over 3 tables", "AUC by table", "Metrics selected", "Friedman", "Holm"):
        assert part in out
    assert max(map(len, out.splitlines())) <= 100


def test_cutoffs_and_classifiers_are_swept(cli, tables):
    options = ["--methods", "clami+,powerlaw", "--cutoff", "all", "--classifier", "j48,logistic"]
    outcome = cli("evaluate", tables[0], *options, "--format", "csv")
    swept = [f"clami+/{name}@{q}" for name in ("j48", "logistic") for q in range(10, 100, 10)]
    assert outcome.column("method") == [*swept, "powerlaw", "size", "flag-all"]
    assert outcome.column("cutoff")[-4:] == ["90", "", "", ""]
    assert "j48 is a stand-in" in outcome.err


def test_min_kappa_drops_weak_methods_but_never_the_baselines():
    kappas = faultrank.evaluate(FRAMES, "cla", cutoffs="all").groupby("method")["kappa"].mean()
    limit = kappas.median()
    kept = faultrank.evaluate(FRAMES, "cla", cutoffs="all", min_kappa=limit)
    assert set(kept["method"]) == {*kappas.index[kappas > limit], "size", "flag-all"}


def test_supervised_results_do_not_depend_on_the_job_count(cli, tables):
    options = ["--methods", "kdc", "--repeats", 2, "--folds", 3, "--format", "csv"]
    one, two = (cli("evaluate", *tables, *options, "--jobs", jobs) for jobs in (1, 2))
    assert one.rows == two.rows


def test_means_are_over_the_tables_that_every_method_ran_on(cli, tables, tmp_path):
    sizeless = saved(tmp_path, FRAMES["ant"].drop(columns="loc"), "sizeless.csv")
    mixed = cli("evaluate", *tables, sizeless, "--methods", "cla").out.splitlines()
    assert "the 3 tables all methods ran on" in mixed[0]
    assert mixed[1:5] == cli("evaluate", *tables, "--methods", "cla").out.splitlines()[1:5]


def test_rows_with_no_label_are_left_out_and_counted():
    frame = FRAMES["ant"]
    results = faultrank.evaluate(frame.assign(bug=frame["bug"].where(frame.index >= 5)), "cla")
    assert "5 with no label left out" in results.attrs["notes"][0]
    pd.testing.assert_frame_equal(results, faultrank.evaluate(frame[5:], "cla"))


def test_each_release_of_our_own_table_is_a_dataset(project):
    metrics = faultrank.metrics(project.path).assign(fixes=np.arange(12) // 9)
    table = pd.concat([metrics.assign(release=release) for release in ("v1", "v2")])
    assert faultrank.evaluate({"app": table}, "cla")["dataset"].unique().tolist() == [
        "app v1",
        "app v2",
    ]


def test_statistics_and_plots_are_written(cli, tables, tmp_path):
    options = ["--statistics", tmp_path / "tests.json", "--plots", tmp_path / "plots"]
    assert (
        cli("evaluate", *tables, "--methods", "cla,clami,size", "--measure", "f1", *options).code
        == 0
    )
    written = json.loads((tmp_path / "tests.json").read_text())
    tests = faultrank.compare(faultrank.evaluate(tables, ["cla", "clami", "size"]), "f1")
    assert written["friedman"]["chi2"] == tests.friedman_chi2
    assert [pair["p_corrected"] for pair in written["pairs"]][:2] == tests.p_corrected[
        0, 1:
    ].tolist()
    pictures = {path.stem: path.read_bytes()[1:4] for path in (tmp_path / "plots").iterdir()}
    assert pictures == dict.fromkeys(
        ["critical-difference", "bergmann-hommel", "scott-knott"], b"PNG"
    )


def test_a_baseline_that_was_not_asked_for_is_in_no_test(cli, tmp_path):
    paths = [saved(tmp_path, sample_frame(seed=seed), f"t{seed}.csv") for seed in range(8)]
    results = faultrank.evaluate(paths, ["clami", "cla"])
    auc = results.pivot(index="dataset", columns="method", values="auc")
    tests = faultrank.compare(results)
    assert tests.methods == ("clami", "cla")
    assert tests.wilcoxon_p == pytest.approx(wilcoxon(auc["clami"], auc["cla"]).pvalue)
    out = cli("evaluate", *paths, "--methods", "clami,cla").out
    assert f"paired by table: p = {tests.wilcoxon_p:.3g}" in out
    assert f"outside the test: size {auc['size'].mean():.3f}, flag-all 0.500" in out
    assert "Friedman" not in out

    three = faultrank.compare(faultrank.evaluate(paths, ["clami", "cla", "size"]))
    assert three.mean_ranks == pytest.approx((-auc[list(three.methods)]).rank(axis=1).mean())
    assert three.methods == ("clami", "cla", "size")
    assert faultrank.compare(faultrank.evaluate(paths, "cla")).methods == ("cla", "size")
    stored_earlier = results.drop(columns=["baseline", "project"])
    assert faultrank.compare(stored_earlier).methods == ("clami", "cla", "size")


def test_releases_of_one_project_are_known_by_their_file_names_or_their_rows():
    def cautions(frames):
        return " ".join(faultrank.compare(faultrank.evaluate(frames, "cla")).cautions)

    a, b, c = (frame.assign(name=name + frame["name"]) for name, frame in FRAMES.items())
    assert "releases" not in cautions({"pc1": a, "pc2": b})
    assert "releases of one project (2 of ant)" in cautions({"ant-1.3": a, "ant-1.4": b, "cow": c})
    assert "releases of one project (2 of old)" in cautions({"old": a, "bee": b, "new": a[9:]})


@pytest.fixture
def export(project):
    """As a back-test writes it, with an order that is right and an activity that is wrong."""
    fixes = np.arange(12) % 3 == 0
    rank = np.argsort(np.argsort(~fixes, kind="stable")) + 1
    table = faultrank.metrics(project.path).assign(
        commits=1, activity=rank / 2, rank=rank, risk=0.5, flagged=1 * (rank < 3), reasons="large"
    )
    return pd.concat([table.assign(release=tag, fixes=1 * fixes) for tag in ("v1", "v2")])


def test_the_orders_in_an_export_are_judged(cli, export, tables, tmp_path):
    results = faultrank.evaluate(export, ["default", "activity"]).set_index("method")
    assert results.loc["default", ["auc", "precision", "recall"]].mean().tolist() == [1, 1, 0.5]
    assert results.loc["activity", "auc"].tolist() == pytest.approx([0, 0])
    outcome = cli("evaluate", saved(tmp_path, export, "app.csv"), "--methods", "cla")
    assert "--methods default,activity" in outcome.err
    assert "The tables are releases of one project (2 of app)" in outcome.out
    assert "backtest --export" in cli("evaluate", *tables, "--methods", "default").refusal
    with pytest.raises(faultrank.TableError, match="made with history"):
        faultrank.evaluate(export.assign(activity=np.nan), "activity")


@pytest.mark.parametrize("dropped", [[], ["fixes"], ["wmc"]])
def test_what_an_export_found_is_neither_metric_nor_label(export, dropped):
    old = export.drop(columns=dropped)
    found = ["own_commits", "past_fixes", "authors", "main_share", "chance", "coverage"]
    new = old.assign(**dict.fromkeys(found, np.arange(24) % 2))
    before, after = load_table(old), load_table(new)
    assert after.metric_names == before.metric_names
    assert getattr(after.roles.label, "name", None) == ("fixes" if "fixes" in old else None)


def test_what_cannot_be_evaluated_is_refused(cli, tables, tmp_path):
    unlabelled = saved(tmp_path, FRAMES["ant"].drop(columns="bug"), "unlabelled.csv")
    spotless = saved(tmp_path, FRAMES["ant"].assign(bug=0), "spotless.csv")
    assert "--label" in cli("evaluate", unlabelled).refusal
    assert "no row is defective" in cli("evaluate", spotless).refusal
    assert "given twice" in cli("evaluate", tables[0], tables[0]).refusal
    assert "unknown method 'oracle'" in cli("evaluate", *tables, "--methods", "oracle").refusal
    assert "unknown cutoff '55'" in cli("evaluate", *tables, "--cutoff", 55).refusal
    assert "two or more" in cli("evaluate", tables[0], "--plots", tmp_path / "plots").refusal


def test_separability_finds_nothing_in_shuffled_labels(cli, tmp_path):
    def kernel_auc(frame):
        rows = pd.DataFrame(cli("separability", saved(tmp_path, frame), "--format", "csv").rows)
        return roc_auc_score(rows["defective"].astype(int), rows["kda"].astype(float))

    frame = sample_frame(200)
    assert kernel_auc(frame) > 0.8
    assert kernel_auc(frame.assign(bug=np.random.default_rng(0).permutation(frame["bug"]))) < 0.6


def test_separability_prints_or_draws(cli, tables, tmp_path):
    lines = cli("separability", tables[0]).out.splitlines()
    assert [line.split()[0] for line in lines] == ["projection", "lda", "kda", "size"]
    assert cli("separability", tables[0], "-o", tmp_path / "plot.svg").code == 0
    assert "Kernel discriminant (KDA): AUC" in (tmp_path / "plot.svg").read_text()
