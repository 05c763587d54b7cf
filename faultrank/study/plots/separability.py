"""Defective and clean rows on two metrics, and on the two held-out discriminants."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from faultrank.output.terminal import safe
from faultrank.study.evaluation.datasets import Dataset
from faultrank.study.plots.canvas import BLUE, ORANGE, canvas
from faultrank_predictor.arrays import Flags, Floats
from faultrank_predictor.measures import auc

_TITLES = {"lda": "Linear discriminant (LDA)", "kda": "Kernel discriminant (KDA)"}
_BINS = 30


def draw_separability(
    dataset: Dataset, projected: dict[str, Floats], image_format: str, output: Path | None
) -> None:
    labels = dataset.labels
    classes = [
        (f"clean ({(~labels).sum()})", ~labels, BLUE),
        (f"defective ({labels.sum()})", labels, ORANGE),
    ]
    with canvas((13, 4.2), image_format, output) as figure:
        first, *others = figure.subplots(1, 3)
        _draw_metrics(first, dataset, classes)
        for axes, (name, scores) in zip(others, projected.items(), strict=True):
            # A few far rows would otherwise squeeze all the rest into one bar.
            shown = np.clip(scores, *np.quantile(scores, [0.005, 0.995]))
            bins = np.histogram_bin_edges(shown, _BINS)
            for title, rows, colour in classes:
                shares = np.full(rows.sum(), 1 / rows.sum())
                axes.hist(shown[rows], bins, weights=shares, color=colour, alpha=0.55, label=title)
            axes.set_title(f"{_TITLES[name]}: AUC {auc(labels, scores):.3f}", fontsize=11)
            axes.set(xlabel="held-out projection", ylabel="share of the class")
        others[-1].legend(frameon=False)
        baseline = "" if dataset.size is None else f" (size: AUC {auc(labels, dataset.size):.3f})"
        figure.suptitle(safe(dataset.name) + baseline)


def _draw_metrics(axes: Axes, dataset: Dataset, classes: list[tuple[str, Flags, str]]) -> None:
    x, y = 0, min(1, len(dataset.metrics) - 1)
    for title, rows, colour in classes:
        points = dataset.X[rows]
        axes.plot(
            points[:, x], points[:, y], ".", c=colour, alpha=0.5, label=title, rasterized=True
        )
    axes.set(xscale="symlog", yscale="symlog")
    axes.set(xlabel=safe(dataset.metrics[x]), ylabel=safe(dataset.metrics[y]))
    axes.set_title("The first two metrics", fontsize=11)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:g}")
