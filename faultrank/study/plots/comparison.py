"""The three usual pictures of how methods differ."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from scikit_posthocs import critical_difference_diagram

from faultrank.study.plots.canvas import BLUE, GREY, canvas
from faultrank_predictor.errors import TableError
from faultrank_predictor.statistics.comparison import ALPHA, Comparison


def draw_comparison(tests: Comparison, measure: str, folder: Path, image_format: str) -> list[Path]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TableError(f"cannot make the folder {folder}: {error.strerror}") from error
    count = len(tests.methods)
    side = 5 + count / 6
    drawings = {
        "critical-difference": (_critical_difference, (10, 2 + count / 5)),
        "bergmann-hommel": (_graph, (side + 2, side)),
        "scott-knott": (_groups, (8, 1.5 + count / 3.5)),
    }
    paths = [folder / f"{name}.{image_format}" for name in drawings]
    for path, (draw, size) in zip(paths, drawings.values(), strict=True):
        with canvas(size, image_format, path) as figure:
            title = draw(figure.add_subplot(), tests)
            figure.suptitle(f"{measure} over {len(tests.scores)} tables: {title}", fontsize=11)
    return paths


def _critical_difference(axes: Axes, tests: Comparison) -> str:
    methods = list(tests.methods)
    critical_difference_diagram(
        pd.Series(tests.mean_ranks, methods),
        pd.DataFrame(tests.p_nemenyi, methods, methods),
        alpha=ALPHA,
        ax=axes,
        label_fmt_left="{label} ({rank:.2f}) ",
        label_fmt_right=" ({rank:.2f}) {label}",
        color_palette=dict.fromkeys(methods, BLUE),
        elbow_props={"linewidth": 0.8},
    )
    axes.spines["top"].set_visible(True)
    axes.set_ylim(top=0.5)
    return (
        "mean ranks, best on the left\nA bar joins methods that Nemenyi's test cannot tell apart "
        f"(critical difference {tests.critical_difference:.2f})"
    )


def _graph(axes: Axes, tests: Comparison) -> str:
    order = np.argsort(tests.mean_ranks, kind="stable")
    angles = 2 * np.pi * np.argsort(order) / len(order)
    x, y = np.sin(angles), np.cos(angles)
    for pair in map(list, combinations(range(len(order)), 2)):
        if tests.p_corrected[tuple(pair)] >= ALPHA:
            axes.plot(x[pair], y[pair], color=GREY, linewidth=0.8, zorder=1)
    axes.scatter(x, y, s=90, color=BLUE, zorder=2)
    for at, method in enumerate(tests.methods):
        side = "center" if abs(x[at]) < 1e-9 else "left" if x[at] > 0 else "right"
        label = f"{method} ({tests.mean_ranks[at]:.2f})"
        # Near the top and bottom, neighbours are level with each other and need more room.
        lift = 0.08 * y[at] + 0.1 * y[at] ** (2 * len(order) + 1)
        axes.text(1.07 * x[at], y[at] + lift, label, ha=side, va="center", fontsize=9)
    axes.set(xlim=(-1.6, 1.6), ylim=(-1.25, 1.25), aspect="equal")
    axes.set_axis_off()
    return (
        "mean ranks, clockwise from the best\n"
        f"A line joins methods that do not differ after {tests.correction} correction"
    )


def _groups(axes: Axes, tests: Comparison) -> str:
    means, groups = tests.scores.mean(axis=0), tests.scott_knott_groups
    order = np.lexsort([tests.mean_ranks, groups])
    for row, at in enumerate(order):
        colour = colormaps["tab10"]((groups[at] - 1) % 10)
        deviation = tests.scores[:, at].std(ddof=1)
        axes.errorbar(means[at], row, xerr=deviation, fmt="o", color=colour, capsize=3)
    labels = [f"{tests.methods[at]}   group {groups[at]}" for at in order]
    axes.set_yticks(range(len(order)), labels)
    axes.invert_yaxis()
    axes.set_xlabel("mean and standard deviation")
    return "Scott-Knott ESD groups\nWithin a group, the differences are negligible"
