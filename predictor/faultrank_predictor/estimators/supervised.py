"""Estimators that learn from labels."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from faultrank_predictor.arrays import Flags, Floats
from faultrank_predictor.discriminant import Discriminant, fit_discriminant
from faultrank_predictor.errors import TableError


class LDC(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Projects log-scaled rows on Fisher's discriminant, and classifies them there by `rule`.

    The rule is `local-mean` (the nearer mean of each class's ten nearest training rows) or
    `midpoint` (halfway between the class means).
    """

    def __init__(self, rule: str = "local-mean") -> None:
        self.rule = rule

    def _fit_model(self, X: Floats, labels: Flags) -> Discriminant:
        return fit_discriminant(X, labels, kernel=False, rule=self.rule)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        metrics, targets = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(targets)
        self.classes_: NDArray[Any] = np.unique(targets)
        if len(self.classes_) != 2:
            found = "one class" if len(self.classes_) == 1 else f"{len(self.classes_)} classes"
            raise TableError(f"Only binary classification is supported. y has {found}.")
        self.model_ = self._fit_model(metrics, targets == self.classes_[1])
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        flagged = self.decision_function(X) > 0
        return self.classes_[flagged.astype(np.intp)]

    def decision_function(self, X: ArrayLike) -> Floats:
        """The rule's margin, which is positive for the second of `classes_`."""
        metrics = self._checked(X)
        return self.model_.margins(metrics)

    def project(self, X: ArrayLike) -> Floats:
        """Each row's place on the discriminant: the score to rank by, whatever the rule."""
        metrics = self._checked(X)
        return self.model_.scores(metrics)

    def _checked(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        metrics: Floats = validate_data(self, X, dtype=np.float64, reset=False)
        return metrics

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class KDC(LDC):
    """LDC in the space of a Gaussian kernel, taken against `landmarks` training rows.

    By default these are all the rows up to 1,500, and 500 of a larger table.
    """

    def __init__(self, rule: str = "local-mean", landmarks: int | None = None) -> None:
        self.rule = rule
        self.landmarks = landmarks

    def _fit_model(self, X: Floats, labels: Flags) -> Discriminant:
        return fit_discriminant(X, labels, rule=self.rule, landmarks=self.landmarks)
