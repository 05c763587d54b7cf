"""Each metric's rank curve, with its power-law fit and threshold."""

import math
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullLocator

from faultrank.output.terminal import number, safe
from faultrank.study.plots.canvas import BLUE, GREY, ORANGE, canvas
from faultrank.study.plots.formats import plot_format
from faultrank_predictor.arrays import Floats
from faultrank_predictor.errors import TableError
from faultrank_predictor.powerlaw import fit_curve, ranked_values

MOST_METRICS = 100
_MOST_POINTS = 400


def draw_power_laws(metrics: list[str], X: Floats, output: Path) -> None:
    if len(metrics) > MOST_METRICS:
        raise TableError(f"a plot has room for {MOST_METRICS} metrics: choose some with --metrics")
    across = math.ceil(math.sqrt(len(metrics)))
    down = math.ceil(len(metrics) / across)
    with canvas((max(3 * across, 7), 2.3 * down + 0.8), plot_format(output), output) as figure:
        for at, (name, values) in enumerate(zip(metrics, X.T, strict=True), start=1):
            _draw_metric(figure.add_subplot(down, across, at), safe(name), values)
        figure.suptitle("Values by rank, with the power-law fit (solid) and its threshold (dashed)")
        figure.supxlabel("rank, largest first", fontsize=10)


def _draw_metric(axes: Axes, name: str, values: Floats) -> None:
    curve, ranked = fit_curve(values), ranked_values(values)
    if curve is None:
        axes.set_axis_off()
        axes.set_title(f"{name}\nno fit: under two distinct values above 0", fontsize=9)
        return
    # Evenly spaced on the log axis, where further points would only overlap.
    ranks = np.unique(np.geomspace(1, len(ranked), _MOST_POINTS).round()).astype(int)
    axes.loglog(ranks, ranked[ranks - 1], ".", color=BLUE, markersize=3)
    axes.loglog(ranks, curve.alpha * ranks**-curve.gamma, color=GREY, linewidth=1)
    axes.axhline(curve.threshold, color=ORANGE, linestyle="--", linewidth=1)
    above = f"{(ranked > curve.threshold).sum()} above {number(curve.threshold)}"
    axes.set_title(f"{name}\n{above}; R² {curve.r2:.2f}", fontsize=9)
    axes.tick_params(labelsize=8)
    for axis in (axes.xaxis, axes.yaxis):
        low, high = axis.get_view_interval()
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 50 * low else (1,), numticks=6))
        axis.set_major_formatter("{x:g}")
        axis.set_minor_locator(NullLocator())
