import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import make_circles
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from faultrank_predictor.classifiers import SUPERVISED, learner_for
from faultrank_predictor.discriminant import BATCH_ROWS, fit_discriminant
from faultrank_predictor.errors import TrainingError
from faultrank_predictor.measures import auc, measure, recall_within_budget
from faultrank_predictor.size import fit_size
from faultrank_predictor.supervised import held_out, train_and_score
from support.tables import sample_frame

FRAME = sample_frame(150)
X, LABELS = FRAME[["loc", "wmc", "cbo", "effort"]].to_numpy(), FRAME["bug"].to_numpy() > 0


def held_out_auc(method, X, labels):
    scores, _ = next(held_out(learner_for(method), X, labels, folds=3))
    return auc(labels, scores)


@pytest.mark.parametrize("method", SUPERVISED)
def test_every_method_learns_that_large_classes_have_bugs(method):
    assert held_out_auc(method, X, LABELS) > 0.65


def test_only_the_kernel_parts_a_ring_from_its_centre():
    points, inside = make_circles(300, noise=0.08, factor=0.4, random_state=0)
    assert held_out_auc("kdc", points, inside > 0) > 0.99
    assert held_out_auc("ldc", points, inside > 0) < 0.6


def test_landmarks_serve_a_large_table():
    points, inside = make_circles(3 * BATCH_ROWS, noise=0.08, factor=0.4, random_state=0)
    model = fit_discriminant(points, inside > 0)
    assert len(model.features.landmarks) == 500
    assert (model.flags(points) == inside).mean() > 0.99


def test_the_linear_direction_is_fishers():
    model = fit_discriminant(X, LABELS, kernel=False)
    oracle = LinearDiscriminantAnalysis().fit(np.log1p(X), LABELS).decision_function(np.log1p(X))
    assert np.corrcoef(model.scores(X), oracle)[0, 1] > 0.9999


@pytest.mark.parametrize("rows", [12, 100])
def test_the_local_mean_rule_by_brute_force(rows):
    model = fit_discriminant(X[:rows], LABELS[:rows])
    trained, scores = model.scores(X[:rows]), model.scores(X[100:])

    def distance(score, members):
        return abs(score - np.mean(sorted(members, key=lambda value: abs(value - score))[:10]))

    defective, clean = trained[LABELS[:rows]], trained[~LABELS[:rows]]
    wanted = [distance(score, defective) < distance(score, clean) for score in scores]
    assert model.flags(X[100:]).tolist() == wanted


def test_no_row_is_scored_by_a_model_that_saw_it():
    shuffled = np.random.default_rng(0).permutation(LABELS)
    assert auc(shuffled, learner_for("1-nn")(X, shuffled).scores(X)) == pytest.approx(1)
    assert held_out_auc("1-nn", X, shuffled) < 0.6


def test_gaps_are_filled_from_the_training_rows_alone():
    training, test = np.array([[1.0], [2], [9]]), np.array([[np.nan], [100], [200]])
    labels = np.array([False, False, True])
    scores, _ = train_and_score(lambda X, _: fit_size(X, 0), training, labels, test)
    assert scores.tolist() == [2, 100, 200]


def test_one_defective_row_cannot_be_cross_validated():
    with pytest.raises(TrainingError, match="two defective"):
        next(held_out(learner_for("kdc"), X, np.arange(len(X)) == 0))


@pytest.mark.parametrize("limit", [0, 8, 1000])
def test_measures_are_scikit_learns(limit):
    scores = X[:, 2]
    flags = scores >= limit
    measured = measure(LABELS, scores, flags, None)
    assert np.isnan(measured.pop("recall_at_20"))
    assert measured == pytest.approx(
        {
            "precision": metrics.precision_score(LABELS, flags, zero_division=0),
            "recall": metrics.recall_score(LABELS, flags),
            "f1": metrics.f1_score(LABELS, flags),
            "accuracy": metrics.accuracy_score(LABELS, flags),
            "false_alarms": 1 - metrics.recall_score(~LABELS, ~flags),
            "auc": metrics.roc_auc_score(LABELS, scores),
            "kappa": metrics.cohen_kappa_score(LABELS, flags),
            "mcc": metrics.matthews_corrcoef(LABELS, flags),
        }
    )


def test_recall_within_a_fifth_of_the_lines():
    labels, size = np.array([True, False, True, True]), np.array([10.0, 5, 6, 79])
    assert recall_within_budget(labels, np.array([4.0, 3, 2, 1]), size) == pytest.approx(1 / 3)
    assert recall_within_budget(labels, np.zeros(4), size) == pytest.approx(0.2)
