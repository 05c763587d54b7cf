"""Estimators that need no labels."""

import warnings
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from faultrank_predictor.arrays import Floats
from faultrank_predictor.clami import fit_clami
from faultrank_predictor.classifiers import learner_for
from faultrank_predictor.errors import TableError
from faultrank_predictor.estimators.consensus import fit_consensus
from faultrank_predictor.methods import VOTERS, fit_model
from faultrank_predictor.model import Model
from faultrank_predictor.powerlaw import fit_power_law
from faultrank_predictor.size import fit_size, size_column
from faultrank_predictor.thresholds import fit_cla


class Unsupervised(BaseEstimator, ABC):  # type: ignore[misc]
    """`fit` sets `model_`, and `labels_` for the rows it was given. It never looks at `y`."""

    @abstractmethod
    def _fit_model(self, X: Floats) -> Model: ...

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        metrics = validate_data(self, X, dtype=np.float64, order="F")
        self.model_ = self._fit_model(metrics)
        self.labels_ = self.model_.flags(metrics).astype(np.int64)
        return self

    def fit_predict(self, X: ArrayLike, y: object = None) -> NDArray[np.int64]:
        return self.fit(X).labels_

    def predict(self, X: ArrayLike) -> NDArray[np.int64]:
        """1 for each row that is flagged, else 0."""
        metrics = self._checked(X)
        return self.model_.flags(metrics).astype(np.int64)

    def decision_function(self, X: ArrayLike) -> Floats:
        """The method's own score for each row; higher is riskier."""
        metrics = self._checked(X)
        return self.model_.scores(metrics)

    def _checked(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        metrics: Floats = validate_data(self, X, dtype=np.float64, order="F", reset=False)
        return metrics

    def _size_position(self, size: int | str | None) -> int | None:
        names = list(getattr(self, "feature_names_in_", ()))
        if size is None:
            return size_column(names)
        if isinstance(size, str) and size not in names:
            raise TableError(f"there is no size column named {size!r}")
        return names.index(size) if isinstance(size, str) else size


class CLA(Unsupervised):
    """Counts the metrics above their `cutoff` percentile, which `thresholds_` holds."""

    def __init__(self, cutoff: int = 50) -> None:
        self.cutoff = cutoff

    def _fit_model(self, X: Floats) -> Model:
        model = fit_cla(X, self.cutoff)
        self.thresholds_ = model.thresholds
        return model


class CLAMI(Unsupervised):
    """Trains `classifier` (a name or any scikit-learn classifier) on CLA's most consistent labels.

    `selected_` holds the positions of the metrics it learnt from, and `thresholds_` the cutoffs.
    """

    _plus: ClassVar[bool] = False

    def __init__(self, cutoff: int = 50, classifier: Any = "logistic") -> None:
        self.cutoff = cutoff
        self.classifier = classifier

    def _fit_model(self, X: Floats) -> Model:
        model = fit_clami(X, self.cutoff, plus=self._plus, learner=learner_for(self.classifier))
        self.thresholds_, self.selected_ = model.thresholds, model.selected
        if model.fallback:
            warnings.warn(f"{model.fallback}, so the first labels are used", stacklevel=3)
        return model


class CLAMIPlus(CLAMI):
    """CLAMI whose first labels weigh how far each metric is from its cutoff."""

    _plus = True


class PowerLaw(Unsupervised):
    """Counts the metrics above the bend of their rank curve, which `thresholds_` holds."""

    def _fit_model(self, X: Floats) -> Model:
        model = fit_power_law(X)
        self.thresholds_ = model.thresholds
        return model


class KMeansPredictor(Unsupervised):
    """Splits the log-scaled rows in two, and flags the cluster with the higher metrics."""

    def _fit_model(self, X: Floats) -> Model:
        return fit_model("kmeans", X)


class XMeansPredictor(Unsupervised):
    """Splits the log-scaled rows into two to four clusters, and flags those above average."""

    def _fit_model(self, X: Floats) -> Model:
        return fit_model("xmeans", X)


class SizeBaseline(Unsupervised):
    """Scores rows by their size, and flags those above the median.

    `size` is a column's name or position: by default one named like `sloc`, else the first.
    """

    def __init__(self, size: int | str | None = None) -> None:
        self.size = size

    def _fit_model(self, X: Floats) -> Model:
        return fit_size(X, self._size_position(self.size) or 0)


class Consensus(Unsupervised):
    """The mean percentile of CLAMI, CLAMI+ and the power law. Flags the top tenth.

    `size` is the column that breaks ties: by default one named like `sloc`, else the mean
    percentile of all columns.
    """

    def __init__(self, cutoff: int = 50, size: int | str | None = None) -> None:
        self.cutoff = cutoff
        self.size = size

    def _fit_model(self, X: Floats) -> Model:
        voters = [fit_model(name, X, self.cutoff) for name in VOTERS]
        return fit_consensus(X, voters, self._size_position(self.size))
