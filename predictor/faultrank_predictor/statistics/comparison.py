"""Every test at once."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from faultrank_predictor.arrays import Floats, Indices
from faultrank_predictor.errors import TableError
from faultrank_predictor.statistics.corrections import MAX_BERGMANN_HOMMEL, bergmann_hommel, holm
from faultrank_predictor.statistics.friedman import rank_methods
from faultrank_predictor.statistics.scott_knott import scott_knott

ALPHA = 0.05
# Scores that differ only by rounding error must tie.
DECIMALS = 12


@dataclass(frozen=True)
class Comparison:
    """Arrays follow the order of `methods`; those named `p_` are methods by methods."""

    methods: tuple[str, ...]
    scores: Floats
    mean_ranks: Floats
    friedman_chi2: float
    friedman_p: float
    iman_davenport_f: float
    iman_davenport_p: float
    critical_difference: float
    correction: str
    """Which correction gave `p_corrected`."""
    p_raw: Floats
    p_corrected: Floats
    p_nemenyi: Floats
    p_mann_whitney: Floats
    scott_knott_groups: Indices
    wilcoxon_p: float | None
    """The paired test, for exactly two methods. It is then their `p_raw` and `p_corrected` too."""
    cautions: tuple[str, ...]


def compare(methods: list[str], scores: Floats, *, higher_is_better: bool = True) -> Comparison:
    """Tests `scores`, which has a row for each dataset and a column for each method."""
    if min(scores.shape) < 2:
        raise TableError("a comparison needs two methods with results on two or more tables")
    merits = np.round(scores if higher_is_better else -scores, DECIMALS)
    ranks = rank_methods(merits)
    raw, wilcoxon_p, cautions = ranks.raw_p(), None, []
    if len(methods) == 2:
        raw[0, 1] = raw[1, 0] = wilcoxon_p = _wilcoxon(merits[:, 0], merits[:, 1])
        if (least := 2 / 2 ** len(scores)) > ALPHA:
            cautions.append(f"With {len(scores)} tables, p cannot fall below {least:.3g}.")
    is_exhaustive = len(methods) <= MAX_BERGMANN_HOMMEL
    return Comparison(
        tuple(methods),
        scores,
        ranks.means,
        *ranks.friedman(),
        *ranks.iman_davenport(),
        critical_difference=ranks.critical_difference(ALPHA),
        correction="Bergmann-Hommel" if is_exhaustive else "Holm",
        p_raw=raw,
        p_corrected=bergmann_hommel(raw) if is_exhaustive else holm(raw),
        p_nemenyi=ranks.nemenyi_p(),
        p_mann_whitney=_mann_whitney(merits),
        scott_knott_groups=scott_knott(merits),
        wilcoxon_p=wilcoxon_p,
        cautions=tuple(cautions),
    )


def _wilcoxon(first: Floats, second: Floats) -> float:
    differences = np.round(first - second, DECIMALS)
    differences = differences[differences != 0]
    return float(stats.wilcoxon(differences).pvalue) if len(differences) > 1 else 1.0


def _mann_whitney(scores: Floats) -> Floats:
    # One pair at a time, since SciPy chooses the exact or the normal form once for a whole call.
    p_values = np.ones((scores.shape[1], scores.shape[1]))
    for a, b in zip(*np.triu_indices(scores.shape[1], 1), strict=True):
        if np.ptp(scores[:, [a, b]]) > 0:
            p_values[a, b] = p_values[b, a] = stats.mannwhitneyu(scores[:, a], scores[:, b]).pvalue
    return p_values
