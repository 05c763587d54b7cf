"""k-means and x-means: cluster the rows, and flag the clusters with high metrics."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import ThreadpoolController

from faultrank_predictor.arrays import Flags, Floats, Indices, project
from faultrank_predictor.scaling import LogScale

STARTS = 10
MAX_CLUSTERS = 4
# Threads add up centres in no fixed order, so results would differ in their last digits.
_one_thread = partial(ThreadpoolController().limit, limits=1)


@dataclass(frozen=True)
class TwoClusters:
    """Scores a row by its position on the line from the low centre to the high one."""

    scale: LogScale
    low: Floats
    high: Floats

    def scores(self, X: Floats) -> Floats:
        return project(self.scale(X) - (self.low + self.high) / 2, self.high - self.low)

    def flags(self, X: Floats) -> Flags:
        return self.scores(X) > 0


@dataclass(frozen=True)
class Clusters:
    """Scores a row by the sum of its nearest centre's coordinates."""

    scale: LogScale
    centres: Floats

    def scores(self, X: Floats) -> Floats:
        sums: Floats = self.centres.sum(axis=1)
        return sums[_nearest(self.scale(X), self.centres)]

    def flags(self, X: Floats) -> Flags:
        # The mean row sum of z-scores is 0.
        return self.scores(X) > 0


def fit_kmeans(X: Floats) -> TwoClusters:
    scale = LogScale.fit(X)
    centres = _two_centres(scale(X))
    low, high = np.zeros((2, X.shape[1])) if centres is None else sorted(centres, key=sum)
    return TwoClusters(scale, low, high)


def fit_xmeans(X: Floats) -> Clusters:
    scale = LogScale.fit(X)
    points = scale(X)
    centres = _two_centres(points)
    if centres is None:
        return Clusters(scale, np.zeros((1, X.shape[1])))
    while len(centres) < MAX_CLUSTERS:
        grown = _split_clusters(points, centres)
        if len(grown) == len(centres):
            break
        centres = _centres(KMeans(len(grown), init=grown, n_init=1), points)
    return Clusters(scale, centres)


def _two_centres(points: Floats) -> Floats | None:
    """None if the points are all the same."""
    if len(points) < 2 or not np.ptp(points, axis=0).any():
        return None
    return _centres(KMeans(2, n_init=STARTS, random_state=0), points)


def _centres(clusterer: KMeans, points: Floats) -> Floats:
    with _one_thread():
        centres: Floats = clusterer.fit(points).cluster_centers_
    return centres


def _nearest(points: Floats, centres: Floats) -> Indices:
    distances = [((points - centre) ** 2).sum(axis=1) for centre in centres]
    nearest: Indices = np.argmin(distances, axis=0)
    return nearest


def _split_clusters(points: Floats, centres: Floats) -> Floats:
    """The centres after the splits that raise BIC most, as many as there is room for."""
    clusters = _nearest(points, centres)
    gains, halves = {}, {}
    for cluster in range(len(centres)):
        members = points[clusters == cluster]
        if len(members) > 2 and (pair := _two_centres(members)) is not None:
            gain = _bic(members, pair) - _bic(members, members.mean(axis=0, keepdims=True))
            if gain > 0:
                gains[cluster], halves[cluster] = gain, pair
    split = sorted(gains, key=gains.__getitem__, reverse=True)[: MAX_CLUSTERS - len(centres)]
    return np.vstack([halves[i] if i in split else centre for i, centre in enumerate(centres)])


def _bic(points: Floats, centres: Floats) -> float:
    """The Bayesian information criterion of spherical Gaussians with one shared variance."""
    (rows, metrics), count = points.shape, len(centres)
    clusters = _nearest(points, centres)
    variance = float(((points - centres[clusters]) ** 2).sum()) / (metrics * (rows - count))
    if variance == 0:
        return math.inf
    sizes = np.bincount(clusters)
    return float(
        (sizes * np.log(sizes / rows)).sum()
        - rows * metrics / 2 * math.log(2 * math.pi * variance)
        - metrics * (rows - count) / 2
        - count * (metrics + 1) / 2 * math.log(rows)
    )
