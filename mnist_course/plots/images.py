"""Grids of digits and weights, and pictures of a model's mistakes."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..data import Split
from .canvas import INK, SIGNED, canvas, show

MOST_IMAGES = 200


def _arrays(images: Sequence[ArrayLike] | np.ndarray) -> list[np.ndarray]:
    if not 1 <= len(images) <= MOST_IMAGES or np.ndim(images[0]) != 2:
        raise ValueError(
            f"A grid takes 1 to {MOST_IMAGES} images, each height × width. Pass a slice such as "
            "images[:20], or [image] for just one."
        )
    return [np.asarray(image) for image in images]


def _grid(images: list[np.ndarray], titles: list[str], columns: int, **colours: Any) -> Figure:
    columns = min(columns, len(images))
    rows = -(-len(images) // columns)
    side = min(1.5, 6.6 / columns)
    heading = 0.17 * max((title.count("\n") + 1.4 for title in titles), default=0)
    figure, panels = canvas(
        rows, columns, width=side * columns + 0.4, height=(side + heading) * rows, squeeze=False
    )
    for i, axes in enumerate(panels.flat):
        axes.set(xticks=[], yticks=[], visible=i < len(images))
        axes.spines[:].set(visible=True, color="#cccccc")
        if i < len(images):
            axes.imshow(images[i], interpolation="nearest", **colours)
        if i < len(titles):
            axes.set_title(titles[i], fontsize=9, pad=3)
    return figure


def _names(titles: Iterable[object] | None) -> list[str]:
    return [] if titles is None else [str(title) for title in titles]


def digits(
    images: Sequence[ArrayLike] | np.ndarray,
    titles: Iterable[object] | None = None,
    *,
    caption: str,
    columns: int = 10,
) -> None:
    """A grid of images (N × height × width), with 0 as paper and the largest value as ink."""
    arrays, names = _arrays(images), _names(titles)
    darkest = max(array.max() for array in arrays) or 1
    figure = _grid(arrays, names, columns, cmap=INK, vmin=0, vmax=darkest)
    titled = f", titled {'; '.join(names)}" if names else ""
    show(figure, caption, f"{len(images)} small grey images{titled}.")


def weights(
    images: Sequence[ArrayLike] | np.ndarray,
    titles: Iterable[object] | None = None,
    *,
    caption: str,
    columns: int = 10,
) -> None:
    """A grid of signed images (N × height × width) on one scale: red above zero, blue below."""
    arrays = _arrays(images)
    limit = float(np.percentile(np.abs(np.concatenate(arrays, axis=None)), 99.8)) or 1.0
    figure = _grid(arrays, _names(titles), columns, cmap=SIGNED, vmin=-limit, vmax=limit)
    figure.colorbar(figure.axes[0].images[0], ax=figure.axes, aspect=12, pad=0.02, label="value")
    show(figure, caption, f"{len(images)} images of values from −{limit:.2g} to {limit:.2g}.")


def confusion(labels: np.ndarray, logits: np.ndarray, *, caption: str) -> None:
    """How often each true class was taken for each class. The shading picks out the mistakes."""
    classes = logits.shape[1]
    counts = np.zeros((classes, classes), int)
    np.add.at(counts, (labels, logits.argmax(axis=1)), 1)
    wrong = counts * ~np.eye(classes, dtype=bool)
    figure, axes = canvas(width=4.8, height=4.4)
    axes.imshow(wrong, cmap="Oranges", vmin=0, vmax=1.5 * max(wrong.max(), 1))
    axes.set(xlabel="predicted class", ylabel="true class")
    if classes <= 20:
        axes.set(xticks=range(classes), yticks=range(classes))
        for row, column in np.argwhere(counts):
            axes.text(column, row, counts[row, column], ha="center", va="center", size=85 / classes)
    true, said = np.unravel_index(wrong.argmax(), wrong.shape)
    worst = f"Class {true} is taken for {said} most often, {wrong.max()} times."
    show(figure, caption, f"Confusion matrix. {worst if wrong.any() else 'No mistakes.'}")


def mistakes(split: Split, logits: np.ndarray, *, caption: str, count: int = 10) -> None:
    """The mistakes that a model was surest of, titled "truth → answer" with its confidence."""
    said = logits.argmax(axis=1)
    log_doubt = np.logaddexp.reduce((logits - logits.max(1, keepdims=True)).astype(float), axis=1)
    wrong = np.flatnonzero(said != split.labels)
    surest = wrong[np.argsort(log_doubt[wrong], kind="stable")][:count]
    if len(surest) == 0:
        print("There are no mistakes to show.")
        return
    titles = [f"{split.labels[i]} → {said[i]}\n{np.exp(-log_doubt[i]):.0%}" for i in surest]
    digits(split.images[surest], titles, caption=caption)
