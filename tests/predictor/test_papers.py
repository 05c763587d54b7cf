"""The predictors against published figures, and against the program of CLAMI's authors."""

import numpy as np
import pytest

from faultrank_predictor.classifiers import learner_for
from faultrank_predictor.measures import auc, measure
from faultrank_predictor.methods import fit_model, predict
from faultrank_predictor.powerlaw import fit_power_law
from faultrank_predictor.supervised import held_out
from support.tables import expected, needs_data, public_paths, public_table

pytestmark = needs_data


def confusion(labels, flags):
    tn, fp, fn, tp = np.bincount(2 * labels + flags, minlength=4)
    return [tp, fp, fn, tn]


def reference_runs(method):
    runs = expected("reference_program_cla_clami")
    for run in runs[runs["method"] == method].itertuples():
        X, _, labels = public_table(run.dataset)
        model = fit_model(method, X, run.quantile)
        difference = np.subtract(
            confusion(labels, model.flags(X)), [run.tp, run.fp, run.fn, run.tn]
        )
        yield run, model, np.abs(difference).sum() / 2, len(X)


def test_power_law_thresholds_are_within_half_a_percent_of_table_1():
    thresholds = fit_power_law(public_table("camel-1.6")[0]).thresholds
    assert thresholds == pytest.approx(expected("published_table1")["threshold"], rel=0.005)


@pytest.mark.parametrize(
    ("method", "misses"),
    [
        ("powerlaw", {"ar1", "Apache"}),
        ("cla", {"Intercafe"}),  # a misprint: 3 of 12 is not 0.230
        ("clami", {"Termo", "Pbeans2", "ar4", "ar5", "Apache"}),
    ],
)
def test_tables_4_to_6(method, misses):
    files = expected("reproduced_tables4_6").groupby("dataset")["file"].first()
    published = expected("published_tables4_6").set_index(["method", "dataset"])
    differing = set()
    for name, file in files.items():
        X, size, labels = public_table(file)
        prediction = predict(method, X, size)
        ours = measure(labels, prediction.risk, prediction.flagged, size)
        if any(
            abs(ours[key] - value) > 0.0015 for key, value in published.loc[method, name].items()
        ):
            differing.add(name)
    assert len(files) == 12
    assert differing == misses


def test_cla_equals_its_authors_program_but_for_one_row():
    runs = list(reference_runs("cla"))
    assert len(runs) == 828
    differing = [(run.dataset, run.quantile, rows) for run, _, rows, _ in runs if rows]
    assert differing == [("camel-1.0", 70, 1)]


def test_clami_agrees_with_its_authors_program():
    runs = list(reference_runs("clami"))
    assert all(bool(model.fallback) == (run.status == "refused") for run, model, _, _ in runs)
    differing, rows = np.array([run[2:] for run in runs if run[0].status == "ok"]).T
    assert len(rows) == 807
    assert (differing == 0).sum() >= 712
    assert differing.sum() / rows.sum() < 0.001


def test_the_consensus_ranks_at_least_as_well_as_size():
    tables = [table for table in map(public_table, public_paths()) if table[1] is not None]
    consensus = np.mean([auc(y, predict("consensus", X, size).risk) for X, size, y in tables])
    assert len(tables) == 93
    assert np.mean([auc(y, size) for _, size, y in tables]) == pytest.approx(0.724, abs=5e-4)
    assert consensus >= 0.724


@pytest.mark.parametrize("method", ["kmeans", "xmeans"])
def test_clustering_on_the_power_law_papers_tables(method):
    reference = expected("reproduced_tables4_6").query("method == @method")
    for row in reference.itertuples():
        X, size, labels = public_table(row.file)
        prediction = predict(method, X, size)
        f1 = measure(labels, prediction.risk, prediction.flagged, size)["f1"]
        assert f1 == pytest.approx(row.f1, abs=0.03)


@pytest.mark.parametrize(("method", "name"), [("kdc", "kdc"), ("kdc-midpoint", "kda_midpoint")])
def test_kdc_on_the_small_nasa_and_softlab_tables(method, name):
    """All 17 take minutes: benchmarks/papers/kernel_discriminant.py runs them."""
    small = ["KC3", "MC2", "MW1", "ar1", "ar3", "ar4", "ar5", "ar6"]
    runs = expected("reproduced_kdc_cv")
    wanted = runs[(runs["method"] == name) & runs["dataset"].isin(small)]["f1"].mean()
    found = [
        measure(labels, *run, size)["f1"]
        for X, size, labels in map(public_table, small)
        for run in held_out(learner_for(method), X, labels, repeats=3)
    ]
    assert np.mean(found) == pytest.approx(wanted, abs=0.02)
