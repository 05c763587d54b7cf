"""The methods to compare: each predictor with each cutoff and classifier that it can take."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from faultrank_predictor.classifiers import CLASSIFIERS, SUPERVISED, learner_for
from faultrank_predictor.errors import TableError
from faultrank_predictor.methods import CLASSIFIER_PREDICTORS, CUTOFF_PREDICTORS
from faultrank_predictor.names import PREDICTORS
from faultrank_predictor.thresholds import CUTOFFS

BASELINES = ("size", "flag-all")
# The orders that `backtest --export` records, and what a table must have for each.
RECORDED = {
    "default": "the columns rank, flagged and reasons of `backtest --export`",
    "activity": "the activity column of `backtest --export`, made with history",
}
# KDC, and the classifiers that its authors compare it with.
_SUPERVISED_GROUP = (
    *("kdc", "kdc-midpoint", "ldc", "tree", "naive-bayes", "random-forest", "adaboost", "smote"),
    *("lda", "weighted-logistic"),
)
_GROUPS = {
    "unsupervised": PREDICTORS,
    "supervised": _SUPERVISED_GROUP,
    "all": PREDICTORS + _SUPERVISED_GROUP,
}


@dataclass(frozen=True)
class Variant:
    name: str
    """Such as `clami/j48@70`."""
    predictor: str
    cutoff: int | None = None
    classifier: str | None = None
    is_baseline: bool = False
    """Added beside the methods that were asked for."""


def choose_variants(
    methods: list[str], cutoffs: list[str], classifiers: list[str]
) -> list[Variant]:
    """The baselines are always there, last."""
    predictors = _expand(
        "method", methods, (*PREDICTORS, *SUPERVISED, *RECORDED, "flag-all"), _GROUPS
    )
    every_cutoff = list(map(str, CUTOFFS))
    cutoffs = _expand("cutoff", cutoffs, every_cutoff, {"all": every_cutoff})
    classifiers = _expand("classifier", classifiers, SUPERVISED, {"all": list(CLASSIFIERS)})
    if "smote" in predictors + classifiers:
        learner_for("smote")  # refuses before any work if its library is missing
    variants = []
    for predictor in [name for name in predictors if name not in BASELINES] + list(BASELINES):
        for classifier, cutoff in product(
            classifiers if predictor in CLASSIFIER_PREDICTORS else [""],
            cutoffs if predictor in CUTOFF_PREDICTORS else [""],
        ):
            name = predictor
            name += f"/{classifier}" if classifier and classifiers != ["logistic"] else ""
            name += f"@{cutoff}" if cutoff and cutoffs != ["50"] else ""
            settings = int(cutoff or 0) or None, classifier or None
            variants.append(Variant(name, predictor, *settings, predictor not in predictors))
    return variants


def _expand(
    kind: str, given: list[str], known: Sequence[str], groups: Mapping[str, Sequence[str]]
) -> list[str]:
    names = [name for item in map(str.lower, given) for name in groups.get(item, [item])]
    for name in names or [""]:
        if name not in known:
            raise TableError(f"unknown {kind} {name!r}: choose from {', '.join([*groups, *known])}")
    return list(dict.fromkeys(names))
