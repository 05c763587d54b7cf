"""The Friedman test and what follows from its ranks, as in Demšar (2006)."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import stats

from faultrank_predictor.arrays import Floats


@dataclass(frozen=True)
class Ranks:
    """Each method's ranks (1 is best), summed over the datasets. Sums keep ties exact."""

    sums: Floats
    datasets: int

    @property
    def means(self) -> Floats:
        return self.sums / self.datasets

    @property
    def standard_error(self) -> float:
        methods = len(self.sums)
        return math.sqrt(methods * (methods + 1) / (6 * self.datasets))

    def friedman(self) -> tuple[float, float]:
        """χ² and p. SciPy's test corrects for ties, which the published examples do not."""
        k, n = len(self.sums), self.datasets
        chi2 = 12 * float(((self.sums - n * (k + 1) / 2) ** 2).sum()) / (n * k * (k + 1))
        return chi2, float(stats.chi2.sf(chi2, k - 1))

    def iman_davenport(self) -> tuple[float, float]:
        """F and p."""
        k, n = len(self.sums), self.datasets
        chi2, _ = self.friedman()
        if chi2 >= n * (k - 1):
            # Every table gives the same order, and the chance of that is known exactly.
            return math.inf, math.exp((1 - n) * math.lgamma(k + 1))
        f = (n - 1) * chi2 / (n * (k - 1) - chi2)
        return f, float(stats.f.sf(f, k - 1, (k - 1) * (n - 1)))

    def critical_difference(self, alpha: float) -> float:
        """The least gap between mean ranks that Nemenyi's test finds significant."""
        quantile = float(stats.studentized_range.ppf(1 - alpha, len(self.sums), np.inf))
        return quantile / math.sqrt(2) * self.standard_error

    def raw_p(self) -> Floats:
        """Methods by methods, with no correction for the number of pairs."""
        return np.asarray(2 * stats.norm.sf(self._z()))

    def nemenyi_p(self) -> Floats:
        # SciPy integrates once for each value, and most gaps occur several times.
        gaps, at = np.unique(self._z(), return_inverse=True)
        p_values = stats.studentized_range.sf(gaps * math.sqrt(2), len(self.sums), np.inf)
        return np.asarray(p_values[at]).reshape(len(self.sums), -1)

    def _z(self) -> Floats:
        return np.abs(self.sums[:, None] - self.sums) / (self.datasets * self.standard_error)


def rank_methods(scores: Floats) -> Ranks:
    return Ranks(stats.rankdata(-scores, axis=1).sum(axis=0), len(scores))
