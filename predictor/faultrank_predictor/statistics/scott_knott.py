"""Scott-Knott effect size difference groups, version 2 (Tantithamthavorn et al.)."""

from collections.abc import Iterator

import numpy as np

from faultrank_predictor.arrays import Floats, Indices

NEGLIGIBLE_EFFECT = 0.2


def scott_knott(scores: Floats) -> Indices:
    """Each method's group, 1 being the best."""
    means, variances = scores.mean(axis=0), scores.var(axis=0, ddof=1)

    def groups_in(run: Indices) -> Iterator[Indices]:
        gap = means[run[0]] - means[run[-1]]
        if gap == 0 or gap < NEGLIGIBLE_EFFECT * np.sqrt(variances[run[[0, -1]]].mean()):
            yield run
            return
        cut = _best_cut(means[run])
        yield from groups_in(run[:cut])
        yield from groups_in(run[cut:])

    numbers = np.empty(len(means), dtype=np.intp)
    for number, group in enumerate(groups_in(np.argsort(-means, kind="stable")), start=1):
        numbers[group] = number
    return numbers


def _best_cut(means: Floats) -> int:
    def variance_between(cut: int) -> float:
        return float(cut * (len(means) - cut) * (means[:cut].mean() - means[cut:].mean()) ** 2)

    return max(range(1, len(means)), key=variance_between)
