"""Which images a figure offers its reader."""

import numpy as np

from ..data import Split

EXAMPLES = 10


def first(split: Split, count: int) -> Split:
    """Up to `count` images from the start of a split, which must have some."""
    if not len(split):
        raise ValueError("This split has no images to show. Pass another, such as data.test.")
    return split[:count]


def assorted(split: Split) -> Split:
    """The first image of each of up to ten classes, in the order that they come."""
    _, rows = np.unique(first(split, len(split)).labels, return_index=True)
    return split[np.sort(rows)[:EXAMPLES]]


def check_labels(split: Split, classes: int) -> None:
    if split.labels.max() >= classes:
        raise ValueError(f"The model has {classes} classes, but a label is {split.labels.max()}.")


def offer(split: Split) -> dict[str, object]:
    """A split in the form that the browser's picker of digits takes."""
    return {"images": split.images, "labels": split.labels.tolist()}
