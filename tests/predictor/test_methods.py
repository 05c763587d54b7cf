import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import rankdata
from sklearn.linear_model import LogisticRegression

from faultrank_predictor.clami import SoftCount, select
from faultrank_predictor.classifiers import CLASSIFIERS, learner_for
from faultrank_predictor.errors import TableError
from faultrank_predictor.logistic import fit_logistic
from faultrank_predictor.methods import predict, top_tenth
from faultrank_predictor.names import PREDICTORS
from faultrank_predictor.percentiles import percentiles
from faultrank_predictor.powerlaw import Curve, fit_curve, fit_power_law
from faultrank_predictor.thresholds import CUTOFFS, fit_cla, metric_cutoffs
from support.tables import sample_frame

WORKED = np.array(
    [
        [10, 20, 30, 40, 50, 60, 70, 400],
        [1, 2, 4, 3, 6, 5, 9, 0],
        [1, 0, 2, 7, 3, 8, 6, 9],
        [5] * 8,
    ],
    dtype=float,
).T
SAMPLE = sample_frame(200)[["loc", "wmc", "cbo", "effort"]].to_numpy()


def flagged_rows(name, X):
    return (np.flatnonzero(predict(name, X, X[:, 0]).flagged) + 1).tolist()


@pytest.mark.parametrize("scale", [1, 0.3, -1, 1000])
def test_percentiles_are_mean_ranks(scale):
    values = np.random.default_rng(0).integers(0, 9, 50) * scale
    assert percentiles(values) == pytest.approx((rankdata(values) - 0.5) / 50)


def test_tie_breakers_apply_in_turn():
    ranks = percentiles([1, 1, 1, 1, 0], [2, 1, 1, 1, 9], [0, 5, 3, 3, 9]) * 5 + 0.5
    assert ranks == pytest.approx([5, 4, 2.5, 2.5, 1])


def test_cutoffs_of_the_worked_example():
    assert metric_cutoffs(WORKED, 50) == pytest.approx([45, 3.5, 4.5, 5])
    assert metric_cutoffs(WORKED, 70) == pytest.approx([63, 5.3, 7.3, 5])


@pytest.mark.parametrize("cutoff", CUTOFFS)
@pytest.mark.parametrize("rows", [1, 3, 200])
def test_cutoffs_are_weibull_percentiles(cutoff, rows):
    wanted = np.percentile(SAMPLE[:rows], cutoff, axis=0, method="weibull")
    assert metric_cutoffs(SAMPLE[:rows], cutoff) == pytest.approx(wanted)


def test_cla_and_clami_on_the_worked_example():
    assert fit_cla(WORKED, 50).scores(WORKED).tolist() == [0, 0, 1, 1, 2, 3, 3, 2]
    assert flagged_rows("cla", WORKED) == flagged_rows("clami", WORKED) == [5, 6, 7, 8]
    assert predict("clami", WORKED, None).selected == (0,)


def test_clami_plus_on_the_worked_example():
    wanted = [0.1513, 0.1734, 0.2996, 0.4521, 0.6500, 0.8221, 0.8284, 0.6296]
    assert SoftCount(metric_cutoffs(WORKED, 50)).scores(WORKED) == pytest.approx(wanted, abs=5e-5)


def test_power_law_on_the_worked_example():
    model = fit_power_law(WORKED)
    assert model.thresholds == pytest.approx([7.936, 3.490, 3.658, np.nan], abs=5e-4, nan_ok=True)
    assert model.scores(WORKED).tolist() == [1, 1, 2, 2, 2, 3, 3, 2]
    assert flagged_rows("powerlaw", WORKED) == [6, 7]


def test_an_exact_power_law_is_recovered():
    assert fit_curve(np.append(1 / np.arange(1, 30) ** 2, [0, -4])) == pytest.approx((1, 2, 1))
    assert Curve(alpha=1, gamma=2, r2=1).threshold == pytest.approx(0.58480, abs=5e-6)


def test_selection_moves_to_the_next_count_when_no_row_is_left():
    # The first two metrics tie, but between them they contradict every row.
    X = np.array([[1, 0, 1], [1, 0, 1], [0, 1, 1], [0, 1, 0]], dtype=float)
    selected, kept = select(X, np.zeros(3), np.zeros(4, dtype=bool))
    assert (selected.tolist(), kept.tolist()) == ([2], [False, False, False, True])


@pytest.mark.filterwarnings("ignore:The inner solver")
@pytest.mark.parametrize("separable", [True, False])
def test_the_logistic_fit_is_scikit_learns(separable):
    X = SAMPLE[:, :2]
    labels = SAMPLE[:, 0 if separable else 2] > np.median(SAMPLE[:, 0 if separable else 2])
    Z = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    oracle = LogisticRegression(C=5e7, solver="newton-cholesky", tol=1e-12, max_iter=500)
    wanted = oracle.fit(Z, labels).decision_function(Z)
    assert fit_logistic(X, labels).scores(X) == pytest.approx(wanted, rel=1e-3, abs=1e-3)


@pytest.mark.parametrize("name", PREDICTORS)
@pytest.mark.parametrize("rows", [1, 2, 30])
def test_equal_rows_are_never_flagged(name, rows):
    prediction = predict(name, np.full((rows, 3), 0.1), np.ones(rows))
    assert not prediction.flagged.any()
    assert prediction.risk.tolist() == [0.5] * rows


@pytest.mark.parametrize("name", [name for name in PREDICTORS if name != "powerlaw"])
def test_of_two_rows_the_larger_is_riskier(name):
    prediction = predict(name, [[90, 8], [10, 1]], [90, 10])
    assert prediction.risk.tolist() == [0.75, 0.25]
    assert prediction.flagged.tolist() == [True, False]


@pytest.mark.parametrize("name", ["consensus", "clami", "clami+", "powerlaw", "cla"])
def test_the_order_of_rows_does_not_matter(name):
    X = np.vstack([SAMPLE, SAMPLE[:7]])
    order = np.random.default_rng(0).permutation(len(X))
    straight, shuffled = predict(name, X, X[:, 0]), predict(name, X[order], X[order, 0])
    assert np.array_equal(straight.risk[order], shuffled.risk)
    assert np.array_equal(straight.flagged[order], shuffled.flagged)
    assert np.array_equal(straight.risk[:7], straight.risk[-7:])


def test_clami_says_when_it_falls_back_or_the_cutoff_is_too_high():
    notes = predict("clami", WORKED[:4], None, cutoff=90).notes
    assert "with 4 rows, cutoff 90" in notes[0]
    assert "first labels" in notes[1]


def test_the_consensus_is_the_mean_of_its_votes_and_flags_a_tenth():
    prediction = predict("consensus", SAMPLE, SAMPLE[:, 0])
    assert list(prediction.votes) == ["clami", "clami+", "powerlaw"]
    mean = np.mean([vote.risk for vote in prediction.votes.values()], axis=0)
    assert (np.diff(mean[np.argsort(prediction.risk)]) > -1e-12).all()
    assert np.array_equal(prediction.flagged, prediction.risk > 0.9)


def test_the_top_tenth_rounds_up_and_leaves_out_ties_across_the_line():
    assert top_tenth(np.arange(11.0)).sum() == 2
    assert top_tenth(np.array([9, 8, 8, *[0] * 17])).sum() == 1


def test_x_means_finds_four_clusters_and_flags_the_high_two():
    levels = np.repeat([1, 10, 3000, 30000], 50)
    X = levels[:, None] * np.random.default_rng(0).lognormal(0, 0.05, (200, 5))
    prediction = predict("xmeans", X, np.ones(200))
    assert np.array_equal(prediction.risk, percentiles(levels))
    assert np.array_equal(prediction.flagged, levels > 10)


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_clami_learns_its_labels_with_every_classifier(classifier):
    prediction = predict("clami", SAMPLE, None, learner=learner_for(classifier))
    assert not prediction.notes
    assert (prediction.flagged == predict("cla", SAMPLE, None).flagged).mean() > 0.7


def test_a_classifier_with_too_few_rows_falls_back():
    prediction = predict("clami", WORKED[2:6], None, learner=learner_for("5-nn"))
    assert "could not train" in prediction.notes[0]


@pytest.mark.parametrize(
    ("name", "X", "cutoff", "cause"),
    [
        ("cla", [[1.0], [np.nan]], 50, "missing"),
        ("cla", np.empty((0, 3)), 50, "nothing to rank"),
        ("cla", WORKED, 55, "cutoff"),
        ("oracle", WORKED, 50, "unknown predictor"),
        ("size", WORKED, 50, "lines of code"),
    ],
)
def test_bad_input_is_refused(name, X, cutoff, cause):
    with pytest.raises(TableError, match=cause):
        predict(name, X, None, cutoff=cutoff)


def test_the_default_ranking_imports_nothing_heavy():
    script = (
        "import sys; from faultrank_predictor.methods import predict;"
        "predict('consensus', [[1, 2], [3, 4], [9, 9]], [1, 3, 9]);"
        "print(sorted({'sklearn', 'scipy', 'pandas'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
