"""One method on one dataset, measured against the real labels."""

from dataclasses import dataclass
from statistics import fmean

import numpy as np

from faultrank.study.evaluation.datasets import Dataset
from faultrank.study.evaluation.variants import RECORDED, Variant
from faultrank_predictor.classifiers import SUPERVISED, learner_for
from faultrank_predictor.errors import TrainingError
from faultrank_predictor.measures import MEASURES, measure
from faultrank_predictor.methods import predict
from faultrank_predictor.missing import fill_missing
from faultrank_predictor.supervised import held_out


@dataclass(frozen=True)
class Trial:
    measures: dict[str, float]
    """Empty if the method could not run."""
    selected: str = ""
    note: str = ""


def run_trial(dataset: Dataset, variant: Variant, folds: int, repeats: int | None) -> Trial:
    labels, size = dataset.labels, dataset.size
    if variant.predictor == "flag-all":
        return Trial(measure(labels, np.zeros(len(labels)), np.ones_like(labels), size))
    if variant.predictor == "size" and size is None:
        return Trial({}, note="no column is lines of code: name one with --size")
    if variant.predictor in dataset.orders:
        return Trial(measure(labels, *dataset.orders[variant.predictor], size))
    if variant.predictor in RECORDED:
        return Trial({}, note=f"{variant.predictor} needs {RECORDED[variant.predictor]}")
    if variant.predictor in SUPERVISED:
        return _cross_validate(dataset, variant.predictor, folds, repeats)
    prediction = predict(
        variant.predictor,
        fill_missing(dataset.X),
        size,
        cutoff=variant.cutoff or 50,
        learner=learner_for(variant.classifier) if variant.classifier else None,
    )
    return Trial(
        measure(labels, prediction.risk, prediction.flagged, size),
        selected=", ".join(dataset.metrics[at] for at in prediction.selected),
        note="; ".join(prediction.notes),
    )


def _cross_validate(dataset: Dataset, method: str, folds: int, repeats: int | None) -> Trial:
    runs = held_out(learner_for(method), dataset.X, dataset.labels, folds, repeats)
    try:
        measured = [measure(dataset.labels, scores, flags, dataset.size) for scores, flags in runs]
    except TrainingError as error:
        return Trial({}, note=str(error))
    return Trial({name: fmean(run[name] for run in measured) for name in MEASURES})
