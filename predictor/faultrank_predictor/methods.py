"""The predictors that need no labels, by name. Importing this loads numpy and nothing heavier."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from faultrank_predictor.arrays import Flags, Floats
from faultrank_predictor.clami import Clami, fit_clami
from faultrank_predictor.errors import TableError
from faultrank_predictor.model import Learner, Model
from faultrank_predictor.names import PREDICTORS
from faultrank_predictor.percentiles import mean_of_percentiles, mean_percentile, percentiles
from faultrank_predictor.powerlaw import fit_power_law
from faultrank_predictor.size import fit_size
from faultrank_predictor.thresholds import ThresholdCount, cutoff_notes, fit_cla

VOTERS = ("clami", "clami+", "powerlaw")
CUTOFF_PREDICTORS = ("consensus", "clami", "clami+", "cla")
CLASSIFIER_PREDICTORS = ("consensus", "clami", "clami+")


@dataclass(frozen=True)
class Prediction:
    """A predictor's verdict on each row of a table."""

    risk: Floats
    """A percentile from 0 to 1. It is an order, not a probability."""
    flagged: Flags
    thresholds: Floats | None = None
    """One per metric; NaN where the power law has no fit."""
    selected: tuple[int, ...] = ()
    """The metrics that CLAMI or CLAMI+ learnt from."""
    notes: tuple[str, ...] = ()
    votes: dict[str, "Prediction"] = field(default_factory=dict)
    """The consensus's members."""


def predict(
    name: str,
    X: ArrayLike,
    size: ArrayLike | None,
    *,
    cutoff: int = 50,
    learner: Learner | None = None,
) -> Prediction:
    """Scores the rows of X, in which higher values are more suspect.

    `size` is each row's lines of code; without it, the mean percentile of the metrics breaks ties.
    `learner` replaces the logistic regression of CLAMI and CLAMI+.
    """
    metrics = _checked(X)
    if name == "size":
        if size is None:
            raise TableError("the size predictor needs a column of lines of code")
        lines = np.asarray(size, dtype=np.float64)[:, None]
        return Prediction(percentiles(lines[:, 0]), fit_size(lines, 0).flags(lines))
    if name == "consensus":
        return _consensus(metrics, size, cutoff, learner)
    model = fit_model(name, metrics, cutoff, learner)
    classifies = isinstance(model, Clami) and model.classifier is not None
    tie_breaker = mean_percentile(metrics) if classifies or size is None else size
    return _prediction(name, model, metrics, tie_breaker, cutoff)


def fit_model(name: str, X: Floats, cutoff: int = 50, learner: Learner | None = None) -> Model:
    """Fits any predictor but the consensus and size."""
    if name in ("clami", "clami+"):
        return fit_clami(X, cutoff, plus=name == "clami+", learner=learner)
    if name == "powerlaw":
        return fit_power_law(X)
    if name == "cla":
        return fit_cla(X, cutoff)
    if name in ("kmeans", "xmeans"):
        from faultrank_predictor.clustering import fit_kmeans, fit_xmeans

        return fit_kmeans(X) if name == "kmeans" else fit_xmeans(X)
    raise TableError(f"unknown predictor {name!r}: choose from {', '.join(PREDICTORS)}")


def top_tenth(risk: Floats) -> Flags:
    """The riskiest tenth of the rows, rounded up. Rows tied across that line are all left out."""
    flagged_count = -(-len(risk) // 10)
    if len(risk) <= flagged_count:
        return np.zeros(len(risk), dtype=np.bool_)
    flagged: Flags = risk > np.sort(risk)[-flagged_count - 1]
    return flagged


def _checked(X: ArrayLike) -> Floats:
    # Column order, because every method works on one metric at a time.
    metrics = np.asfortranarray(X, dtype=np.float64)
    if metrics.ndim != 2 or 0 in metrics.shape:
        raise TableError("there is nothing to rank: the table needs rows and numeric columns")
    if not np.isfinite(metrics).all():
        raise TableError("the metrics hold missing or infinite values")
    return metrics


def _consensus(
    X: Floats, size: ArrayLike | None, cutoff: int, learner: Learner | None
) -> Prediction:
    tie_breaker = mean_percentile(X) if size is None else size
    votes = {
        name: _prediction(name, fit_model(name, X, cutoff, learner), X, tie_breaker, cutoff)
        for name in VOTERS
    }
    risk = percentiles(mean_of_percentiles([vote.risk for vote in votes.values()]), tie_breaker)
    notes = dict.fromkeys(note for vote in votes.values() for note in vote.notes)
    return Prediction(risk, top_tenth(risk), notes=tuple(notes), votes=votes)


def _prediction(
    name: str, model: Model, X: Floats, tie_breaker: ArrayLike, cutoff: int
) -> Prediction:
    risk, flagged = percentiles(model.scores(X), tie_breaker), model.flags(X)
    notes = cutoff_notes(len(X), cutoff) if name in CUTOFF_PREDICTORS else ()
    if isinstance(model, Clami):
        if model.fallback:
            notes += (f"{name.upper()} uses its first labels, untrained: {model.fallback}",)
        return Prediction(risk, flagged, model.thresholds, tuple(model.selected.tolist()), notes)
    thresholds = model.thresholds if isinstance(model, ThresholdCount) else None
    return Prediction(risk, flagged, thresholds, notes=notes)
