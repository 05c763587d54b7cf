import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

import faultrank
from faultrank_predictor.methods import predict
from support.tables import sample_frame

UNSUPERVISED = {
    "cla": faultrank.CLA,
    "clami": faultrank.CLAMI,
    "clami+": faultrank.CLAMIPlus,
    "powerlaw": faultrank.PowerLaw,
    "kmeans": faultrank.KMeansPredictor,
    "xmeans": faultrank.XMeansPredictor,
    "size": faultrank.SizeBaseline,
    "consensus": faultrank.Consensus,
}
METRICS = sample_frame(120)[["wmc", "loc", "cbo", "effort"]]


@pytest.mark.filterwarnings("ignore:.*first labels", "ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("estimator", [*UNSUPERVISED.values(), faultrank.KDC, faultrank.LDC])
def test_scikit_learns_checks_pass(estimator):
    results = check_estimator(estimator())
    assert sum(result["status"] == "passed" for result in results) >= 40


@pytest.mark.parametrize("name", UNSUPERVISED)
def test_estimators_flag_what_the_commands_flag(name):
    wanted = predict(name, METRICS, METRICS["loc"]).flagged
    assert np.array_equal(UNSUPERVISED[name]().fit_predict(METRICS), wanted)


def test_the_consensus_scores_its_own_rows_as_the_command_does():
    named = faultrank.Consensus().fit(METRICS).decision_function(METRICS)
    assert named == pytest.approx(predict("consensus", METRICS, METRICS["loc"]).risk)
    X = METRICS.to_numpy()
    unnamed = faultrank.Consensus().fit(X).decision_function(X)
    assert unnamed == pytest.approx(predict("consensus", X, None).risk)


@pytest.mark.parametrize("name", UNSUPERVISED)
def test_new_rows_are_judged_by_what_was_fitted(name):
    X = METRICS.to_numpy()
    estimator = UNSUPERVISED[name]().fit(X)
    assert estimator.predict([X.max(axis=0) * 2, X.max(axis=0) * 3]).tolist() == [1, 1]
    assert estimator.predict([X.min(axis=0)]).tolist() == [0]


def test_clami_takes_any_classifier_and_leaves_it_unfitted():
    tree = DecisionTreeClassifier()
    estimator = faultrank.CLAMI(classifier=tree).fit(METRICS)
    assert set(estimator.decision_function(METRICS)) == {0, 1}
    assert not hasattr(tree, "tree_")
