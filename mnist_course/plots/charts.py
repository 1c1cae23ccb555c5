"""Lines, bars and histograms."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter
from numpy.typing import ArrayLike

from ..history import History
from .canvas import COLOURS, canvas, show

DASHES = ["-", "--", "-.", ":"]  # so that no line is known by its colour alone
PLAIN_NUMBER = FuncFormatter(lambda value, _: f"{value:,g}")


def log_scale(axes: Axes, which: str) -> None:
    """Make the "x" or "y" axis logarithmic, labelled 0.1, 0.2, 0.5 rather than in powers."""
    axes.set(**{f"{which}scale": "log"})
    axis = getattr(axes, f"{which}axis")
    low, high = axis.get_view_interval()
    if high / low < 300:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)) if high / low > 5 else MaxNLocator(5))
    axis.set_major_formatter(PLAIN_NUMBER)
    axis.set_minor_formatter(NullFormatter())


def lines(
    x: ArrayLike,
    series: Mapping[str, ArrayLike],
    *,
    xlabel: str,
    ylabel: str,
    caption: str,
    log: str = "",
) -> None:
    """One line for each named series. `log` names the logarithmic axes: "x", "y" or "xy"."""
    figure, axes = canvas(width=6, height=2.7)
    for (name, y), dash in zip(series.items(), cycle(DASHES)):
        axes.plot(x, y, dash, label=name, marker="o" if np.size(x) <= 12 else "", markersize=4)
    axes.set(xlabel=xlabel, ylabel=ylabel)
    for which in log:
        log_scale(axes, which)
    if len(series) > 1:
        axes.legend()
    show(figure, caption, f"Line plot of {ylabel} against {xlabel} for: {', '.join(series)}.")


def curves(histories: Mapping[str, History], *, caption: str) -> None:
    """Each named run's training loss and, beside it, its error on the splits that all share."""
    runs = list(histories.values())
    splits = [split for split in runs[0].scores if all(split in run.scores for run in runs)]
    if all(len(run.checkpoints) < 2 for run in runs):
        splits = []  # one point is no curve
    figure, panels = canvas(1, 1 + bool(splits), squeeze=False, sharex=True, height=3.1)
    left, right = panels[0, 0], panels[0, -1]
    for (name, run), colour, dash in zip(histories.items(), cycle(COLOURS), cycle(DASHES)):
        # Single steps are too noisy to read, so each point is the mean of a stretch of them.
        stretches = np.array_split(np.arange(len(run.loss)), np.clip(len(run.loss), 1, 80))
        steps = [stretch.mean() + 1 for stretch in stretches]
        means = [run.loss[stretch].mean() for stretch in stretches]
        left.plot(steps, means, dash, color=colour, label=name)
        for split, marker, face in zip(splits, cycle("os^"), cycle([colour, "white"])):
            style = {"color": colour, "marker": marker, "markersize": 4, "markerfacecolor": face}
            right.plot(run.checkpoints, 100 * (1 - run.accuracy(split)), dash, **style)
    left.set(xlabel="step", ylabel="training loss")
    left.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    left.xaxis.set_major_formatter(PLAIN_NUMBER)
    log_scale(left, "y")
    if len(runs) > 1:
        figure.legend(loc="outside lower center", ncols=2 if len(runs) > 3 else 3)
    if splits:
        right.set(xlabel="step", ylabel=f"{splits[0]} error, %" if len(splits) == 1 else "error, %")
        if len(splits) > 1:
            right.legend(right.lines[: len(splits)], splits)
        if all(line.get_ydata().min() > 0 for line in right.lines):
            log_scale(right, "y")
    drawn = "Training loss and error" if splits else "Training loss"
    show(figure, caption, f"{drawn} against step for: {', '.join(histories)}.")


def bars(values: Mapping[str, float], *, xlabel: str, caption: str) -> None:
    """One horizontal bar for each named value, with the value written beside it."""
    figure, axes = canvas(width=6, height=0.7 + 0.26 * len(values))
    axes.bar_label(axes.barh(list(values), list(values.values())), fmt="{:.3g}", padding=3)
    axes.invert_yaxis()
    axes.set(xlabel=xlabel)
    listed = ", ".join(f"{name}: {value:.3g}" for name, value in values.items())
    show(figure, caption, f"Bar chart of {xlabel}. {listed}.")


def histograms(samples: Mapping[str, ArrayLike], *, xlabel: str, caption: str) -> None:
    """A histogram of each named array, side by side."""
    figure, panels = canvas(1, len(samples), squeeze=False, height=2.3)
    for axes, (name, values), colour in zip(panels.flat, samples.items(), cycle(COLOURS)):
        counts, edges = np.histogram(values, bins=40)
        axes.stairs(100 * counts / counts.sum(), edges, fill=True, color=colour)
        axes.set(title=name, xlabel=xlabel)
    panels[0, 0].set(ylabel="share, %")
    show(figure, caption, f"Histograms of {xlabel} for: {', '.join(samples)}.")
