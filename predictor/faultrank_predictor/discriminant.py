"""Kernel and linear discriminant classifiers (KDC and LDC), after Ma, Qin and Zhu (2014)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import solve
from scipy.spatial.distance import cdist, pdist

from faultrank_predictor.arrays import Flags, Floats
from faultrank_predictor.errors import TableError
from faultrank_predictor.scaling import LogScale

RULES = ("local-mean", "midpoint")
EXACT_ROWS = 1500
LANDMARKS = 500
WIDTH_SAMPLE = 1000
WIDTH_FACTOR = 4
RIDGE = 1e-3
NEIGHBOURS = 10
BATCH_ROWS = 4096


@dataclass(frozen=True)
class Features:
    """Scaled metrics or, given landmarks, their Gaussian kernel values against each landmark."""

    scale: LogScale
    landmarks: Floats | None = None
    width: float = 1.0

    def batches(self, X: Floats) -> Iterator[Floats]:
        """A few thousand rows at a time, so that memory does not grow with the table."""
        for start in range(0, len(X), BATCH_ROWS):
            points = self.scale(X[start : start + BATCH_ROWS])
            if self.landmarks is None:
                yield points
            else:
                yield np.exp(cdist(points, self.landmarks, "sqeuclidean") / -self.width)

    def along(self, direction: Floats, X: Floats) -> Floats:
        return np.concatenate([(batch * direction).sum(axis=1) for batch in self.batches(X)])


@dataclass(frozen=True)
class Discriminant:
    """Projects rows on a line where the training classes' means are -1 (clean) and 1."""

    features: Features
    direction: Floats
    midpoint: float
    rule: str
    clean: Floats
    defective: Floats
    """The sorted projections of each class's training rows."""

    def scores(self, X: Floats) -> Floats:
        return self.features.along(self.direction, X) - self.midpoint

    def flags(self, X: Floats) -> Flags:
        return self.margins(X) > 0

    def margins(self, X: Floats) -> Floats:
        """By how much the rule prefers defective to clean."""
        scores = self.scores(X)
        if self.rule == "midpoint":
            return scores
        to_clean = np.abs(scores - _local_means(self.clean, scores))
        margins: Floats = to_clean - np.abs(scores - _local_means(self.defective, scores))
        return margins


def fit_discriminant(
    X: Floats,
    labels: Flags,
    *,
    kernel: bool = True,
    rule: str = "local-mean",
    landmarks: int | None = None,
) -> Discriminant:
    """`landmarks` is how many training rows the kernel is taken against: all, in a small table."""
    if rule not in RULES:
        raise TableError(f"unknown rule {rule!r}: choose from {', '.join(RULES)}")
    features = Features(LogScale.fit(X))
    if kernel:
        count = landmarks or (len(X) if len(X) <= EXACT_ROWS else LANDMARKS)
        width = _kernel_width(features.scale(_sample(X, WIDTH_SAMPLE)))
        features = replace(features, landmarks=features.scale(_sample(X, count)), width=width)
    clean_mean, clean_scatter = _moments(features.batches(X[~labels]))
    defective_mean, defective_scatter = _moments(features.batches(X[labels]))
    scatter = (clean_scatter + defective_scatter) / len(X)
    scatter[np.diag_indices_from(scatter)] += RIDGE * (scatter.diagonal().mean() or 1.0)
    gap = defective_mean - clean_mean
    direction = solve(scatter, gap, assume_a="pos")
    # One scale for every fit, so that the scores of different folds can be pooled.
    direction *= 2 / (float(direction @ gap) or 1.0)
    midpoint = float(direction @ (clean_mean + defective_mean)) / 2
    scores = features.along(direction, X) - midpoint
    clean, defective = np.sort(scores[~labels]), np.sort(scores[labels])
    return Discriminant(features, direction, midpoint, rule, clean, defective)


def _sample(X: Floats, count: int) -> Floats:
    if len(X) <= count:
        return X
    return X[np.random.default_rng(0).choice(len(X), count, replace=False)]


def _kernel_width(points: Floats) -> float:
    distances = pdist(points, "sqeuclidean")
    return WIDTH_FACTOR * (float(np.median(distances[distances > 0])) if distances.any() else 1.0)


def _moments(batches: Iterator[Floats]) -> tuple[Floats, Floats]:
    """The rows' mean and their scatter about it, in one pass."""
    origin, count, total, products = None, 0, np.zeros(1), np.zeros((1, 1))
    for batch in batches:
        # Measuring from one of the rows keeps the subtraction below from cancelling.
        origin = batch[0] if origin is None else origin
        shifted = batch - origin
        count += len(batch)
        total = total + shifted.sum(axis=0)
        products = products + shifted.T @ shifted
    assert origin is not None
    return origin + total / count, products - np.outer(total, total / count)


def _local_means(ordered: Floats, scores: Floats) -> Floats:
    """For each score, the mean of its nearest values in `ordered`, which form one window of it."""
    count = min(NEIGHBOURS, len(ordered))
    # A window gives way to the next once the score is nearer the value gained than the one lost.
    starts = np.searchsorted((ordered[:-count] + ordered[count:]) / 2, scores)
    means: Floats = np.lib.stride_tricks.sliding_window_view(ordered, count).mean(axis=1)
    return means[starts]
