"""Figures about a model's answers."""

from typing import Any

import numpy as np

from ..data import Split
from ..plots.canvas import canvas, png
from .examples import assorted, check_labels, first
from .network import layer_values, softmax, steps
from .stills import figure, still
from .widget import Widget

MAX_CLASSES = 100
PER_CELL = 20
MAX_DIGITS = 1500


def confusion(
    model: Any,
    split: Split,
    *,
    caption: str = "Rows are true labels and columns are the model's answers. Choose a cell to "
    "see the digits in it.",
) -> Widget:
    """A confusion matrix whose cells open their digits, those given the lowest chance first."""
    from ..training import predict  # Only here, so that chapter 1 never waits for TensorFlow.

    classes = predict(model, first(split, 1).images).shape[1]
    if classes > MAX_CLASSES:
        raise ValueError(f"This figure shows up to {MAX_CLASSES} classes, not {classes}.")
    check_labels(split, classes)
    chances = softmax(predict(model, split.images))
    cells = split.labels.astype(np.int64) * classes + chances.argmax(1)
    counts = np.bincount(cells, minlength=classes**2)

    # Sort by cell, and then by the chance given to the true label. Keep the start of each cell.
    order = np.lexsort((chances[np.arange(len(split)), split.labels], cells))
    rank = np.arange(len(split)) - (counts.cumsum() - counts)[cells[order]]
    fitting = (n for n in range(PER_CELL, 0, -1) if np.minimum(counts, n).sum() <= MAX_DIGITS)
    rows = order[rank < next(fitting, 1)]
    data = {
        "counts": counts.tolist(),
        "images": split.images[rows],
        "rows": rows.tolist(),
        "cells": cells[rows].tolist(),
        "chances": chances[rows].max(1),
    }
    picture, plot = canvas(height=3, width=6)
    misses = counts.reshape(classes, classes) * (1 - np.eye(classes))
    picture.colorbar(plot.imshow(misses, cmap="Oranges"), label="Misses")
    ticks = range(0, classes, -(-classes // 10))
    plot.set(xlabel="The model's answer", ylabel="True label", xticks=ticks, yticks=ticks)
    return figure(
        "confusion",
        data,
        png(picture),
        label="confusion matrix",
        alt="A grid of true labels against answers, darker where the model misses more often.",
        caption=caption,
    )


def drawing_pad(
    model: Any,
    split: Split | None = None,
    *,
    caption: str = "Draw a digit. The network that was just trained reads it as you go.",
) -> Widget:
    """Run the model on what the reader draws. With a `split`, the pad starts on an example."""
    network = steps(model)
    images = np.zeros((0, 28, 28), np.uint8) if split is None else assorted(split).images
    shown = images[:1] if len(images) else np.zeros((1, 28, 28), np.uint8)
    chances = softmax(layer_values(model, shown)[-1])[0]
    return figure(
        "pad",
        {"network": network, "images": images},
        still({"What the network sees": shown[0], "Probability": chances}),
        label="drawing pad",
        alt="The pad's 28 × 28 image, beside the probability that the network gives each class.",
        caption=caption,
    )
