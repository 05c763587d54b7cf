"""Classifiers by name. scikit-learn is imported only when one is built."""

import warnings
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from faultrank_predictor.arrays import Flags, Floats
from faultrank_predictor.errors import TableError, TrainingError
from faultrank_predictor.extras import require
from faultrank_predictor.logistic import fit_logistic
from faultrank_predictor.model import Learner, Model
from faultrank_predictor.scaling import signed_log

CLASSIFIERS = {
    "logistic": "logistic regression with Weka's tiny ridge, as CLAMI's authors use",
    "naive-bayes": "Gaussian naive Bayes",
    "lda": "linear discriminant analysis",
    "qda": "quadratic discriminant analysis",
    "1-nn": "nearest neighbour",
    "5-nn": "five nearest neighbours",
    "mlp": "multilayer perceptron",
    "perceptron": "single perceptron",
    "linear-svm": "linear support vector machine",
    "rbf-svm": "support vector machine with a Gaussian kernel",
    "j48": "a stand-in for Weka's J48: a pruned entropy tree",
    "lmt": "a stand-in for Weka's LMT: regularised logistic regression, with no tree",
    "stump": "a tree of one split",
    "extra-tree": "extremely randomised tree",
    "adaboost": "a stand-in for Weka's AdaBoostM1: 10 boosted stumps",
    "bagging": "a stand-in for Weka's Bagging: 10 entropy trees",
    "random-forest": "50 random trees",
}
STAND_INS = ("j48", "lmt", "adaboost", "bagging")
DISCRIMINANTS = ("kdc", "kdc-midpoint", "ldc")
SUPERVISED = (*DISCRIMINANTS, "tree", "smote", "weighted-logistic", *CLASSIFIERS)


@dataclass(frozen=True)
class FittedClassifier:
    """A scikit-learn classifier as a `Model`."""

    classifier: Any

    def scores(self, X: Floats) -> Floats:
        if hasattr(self.classifier, "decision_function"):
            return np.asarray(self.classifier.decision_function(X), dtype=np.float64)
        if hasattr(self.classifier, "predict_joint_log_proba"):
            # Naive Bayes's probabilities saturate, and would lose the order.
            log_odds: Floats = np.diff(self.classifier.predict_joint_log_proba(X))[:, 0]
            return log_odds
        if hasattr(self.classifier, "predict_proba"):
            return np.asarray(self.classifier.predict_proba(X)[:, 1], dtype=np.float64)
        return self.flags(X).astype(np.float64)

    def flags(self, X: Floats) -> Flags:
        return np.asarray(self.classifier.predict(X), dtype=np.bool_)


def learner_for(classifier: Any) -> Learner:
    """The learner for a name in `SUPERVISED`, or for any scikit-learn classifier."""
    if not isinstance(classifier, str):
        return partial(_fit, classifier)
    if classifier not in SUPERVISED:
        raise TableError(f"unknown classifier {classifier!r}: choose from {', '.join(SUPERVISED)}")
    if classifier == "logistic":
        return fit_logistic
    if classifier in DISCRIMINANTS:
        from faultrank_predictor.discriminant import fit_discriminant

        rule = "midpoint" if classifier == "kdc-midpoint" else "local-mean"
        return partial(fit_discriminant, kernel=classifier != "ldc", rule=rule)
    if classifier == "smote":
        require("imblearn", "papers", "SMOTE")
        return _fit_smote
    return partial(_fit, _untrained(classifier))


def stand_in_notes(names: list[str]) -> list[str]:
    return [f"{name} is {CLASSIFIERS[name]}" for name in STAND_INS if name in names]


def _fit(classifier: Any, X: Floats, labels: Flags) -> Model:
    from sklearn.base import clone
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings(), np.errstate(all="ignore"):
        # Defect data is often separable or collinear, which the fixed settings are meant to bear.
        warnings.simplefilter("ignore", ConvergenceWarning)
        try:
            model = FittedClassifier(clone(classifier).fit(X, labels.astype(int)))
            trial = model.scores(X[:1])
        except (ValueError, IndexError) as error:
            raise TrainingError(f"{len(X)} rows could not train it: {error}") from error
    if np.isnan(trial).any():
        raise TrainingError(f"its {len(X)} training rows are too alike")
    return model


def _fit_smote(X: Floats, labels: Flags) -> Model:
    from imblearn.over_sampling import SMOTE

    neighbours = min(5, int(labels.sum()) - 1, int((~labels).sum()) - 1)
    if neighbours > 0:
        X, labels = SMOTE(k_neighbors=neighbours, random_state=0).fit_resample(X, labels)
    return _fit(_untrained("tree"), X, labels)


def _untrained(name: str) -> Any:
    from sklearn import discriminant_analysis, ensemble, linear_model, svm, tree
    from sklearn.naive_bayes import GaussianNB
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer, StandardScaler

    def scaled(classifier: Any) -> Any:
        return make_pipeline(StandardScaler(), classifier)

    entropy_tree = partial(tree.DecisionTreeClassifier, criterion="entropy", random_state=0)
    stump = tree.DecisionTreeClassifier(max_depth=1, random_state=0)
    return {
        "naive-bayes": GaussianNB(),
        "lda": discriminant_analysis.LinearDiscriminantAnalysis(),
        "qda": scaled(discriminant_analysis.QuadraticDiscriminantAnalysis(reg_param=0.01)),
        "1-nn": scaled(KNeighborsClassifier(1)),
        "5-nn": scaled(KNeighborsClassifier(5)),
        "mlp": scaled(MLPClassifier((16,), solver="lbfgs", alpha=0.1, random_state=0)),
        "perceptron": scaled(linear_model.Perceptron(random_state=0)),
        "linear-svm": scaled(svm.LinearSVC(random_state=0)),
        "rbf-svm": scaled(svm.SVC()),
        "j48": entropy_tree(min_samples_leaf=2, ccp_alpha=0.01),
        "lmt": scaled(linear_model.LogisticRegression(max_iter=1000)),
        "stump": stump,
        "extra-tree": tree.ExtraTreeClassifier(random_state=0),
        "adaboost": ensemble.AdaBoostClassifier(stump, n_estimators=10, random_state=0),
        "bagging": ensemble.BaggingClassifier(entropy_tree(min_samples_leaf=2), random_state=0),
        "random-forest": ensemble.RandomForestClassifier(50, random_state=0),
        "tree": entropy_tree(),
        "weighted-logistic": make_pipeline(
            FunctionTransformer(signed_log),
            StandardScaler(),
            linear_model.LogisticRegression(class_weight="balanced", max_iter=1000),
        ),
    }[name]
