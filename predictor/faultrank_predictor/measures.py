"""How well scores and flags match real labels.

All but two are ratios of one confusion matrix. scikit-learn would check the input again for each,
which takes longer than the predictions; the tests hold these to its results.
"""

import math

import numpy as np

from faultrank_predictor.arrays import Flags, Floats
from faultrank_predictor.percentiles import percentiles

MEASURES = (
    "precision",
    "recall",
    "f1",
    "accuracy",
    "false_alarms",
    "auc",
    "kappa",
    "mcc",
    "recall_at_20",
)
LOWER_IS_BETTER = ("false_alarms",)
LINE_BUDGET = 0.2


def measure(labels: Flags, scores: Floats, flags: Flags, size: Floats | None) -> dict[str, float]:
    """Each of `MEASURES`. An undefined ratio is 0; without `size`, `recall_at_20` is NaN."""
    tn, fp, fn, tp = np.bincount(2 * labels + flags, minlength=4).tolist()
    agreement = tp * tn - fp * fn
    return {
        "precision": _ratio(tp, tp + fp),
        "recall": _ratio(tp, tp + fn),
        "f1": _ratio(2 * tp, 2 * tp + fp + fn),
        "accuracy": _ratio(tp + tn, len(labels)),
        "false_alarms": _ratio(fp, fp + tn),
        "auc": auc(labels, scores),
        "kappa": _ratio(2 * agreement, (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)),
        "mcc": _ratio(agreement, math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))),
        "recall_at_20": math.nan if size is None else recall_within_budget(labels, scores, size),
    }


def auc(labels: Flags, scores: Floats) -> float:
    """The chance that a defective row outscores a clean one, a tie counting half."""
    ranks = percentiles(scores)
    return 0.5 + float(ranks[labels].mean() - ranks[~labels].mean())


def recall_within_budget(labels: Flags, scores: Floats, size: Floats) -> float:
    """The share of defective rows read in full within a fifth of all lines, riskiest first.

    Tied rows have no order, so where the budget ends among them they count in proportion.
    """
    _, group, members = np.unique(-scores, return_inverse=True, return_counts=True)
    lines, defects = np.bincount(group, size), np.bincount(group, labels)
    budget = LINE_BUDGET * size.sum()
    last = int(np.searchsorted(lines.cumsum(), budget, side="right"))
    found = defects[:last].sum()
    if last < len(members) and members[last] > 1:
        found += defects[last] * (budget - lines[:last].sum()) / lines[last]
    return float(found / labels.sum())


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
