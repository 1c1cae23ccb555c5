"""Labelled images in memory."""

from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from ..errors import DataError, about
from .arrays import as_array, as_labels, is_words, squared


@dataclass(frozen=True, eq=False, init=False)
class Split:
    """Images and their labels. Slice it like a list, and join two with `+`.

    Args:
        images: N × 28 × 28, or flat, or with one channel. Their values are kept as they are.
        labels: N whole numbers from 0, or a column of them, one-hot rows, or the classes' names.
        writers: Who wrote each image, or one name for all of them.
        names: What the classes are called, in the order of their labels.
    """

    images: np.ndarray
    labels: np.ndarray
    writers: np.ndarray | None
    names: tuple[str, ...] | None

    def __init__(self, images: Any, labels: Any, writers: Any = None, names: Any = None) -> None:
        with about("`images`"):
            images = squared(as_array(images))
        with about("`labels`"):
            labels, names = _numbered(as_array(labels), names)
        if writers is not None:
            writers = np.asarray([writers] * len(labels) if np.isscalar(writers) else writers, str)
        for what, values in (("labels", labels), ("writers", writers)):
            if values is not None and values.shape != (len(images),):
                raise DataError(
                    f"There are {len(images):,} images but {values.size:,} {what}. "
                    "Give a list with one for each image."
                )
        vars(self).update(images=images, labels=labels, writers=writers, names=names)

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: int | slice | list[int] | np.ndarray) -> Split:
        """Some of the images with their labels. One number gives a split of one image."""
        if isinstance(rows, str | tuple):
            raise TypeError("A Split is cut by rows, as in split[:100]. Its pixels are in .images.")
        if isinstance(rows, int | np.integer):
            rows = [int(rows)]
        writers = None if self.writers is None else self.writers[rows]
        return Split(self.images[rows], self.labels[rows], writers, self.names)

    def __add__(self, other: Split) -> Split:
        """This split and then `other`. Where only one knows its writers, the rest are ""."""
        if not isinstance(other, Split):
            raise TypeError(f"Join a Split to another, like data.train, not to {type(other)}.")
        if self.names and other.names and self.names != other.names:
            raise DataError(
                f"These splits have different classes: {self.names} and {other.names}. "
                "Make both with the same `names`."
            )
        both, writers = (self, other), None
        if self.writers is not None or other.writers is not None:
            each = [np.full(len(s), "") if s.writers is None else s.writers for s in both]
            writers = np.concatenate(each)
        return Split(
            np.concatenate([split.images for split in both]),
            np.concatenate([split.labels for split in both]),
            writers,
            self.names or other.names,
        )

    def __iter__(self) -> NoReturn:
        raise TypeError(
            "A Split holds two arrays, .images and .labels. To go through both, write "
            "`for image, label in zip(split.images, split.labels)`."
        )

    def __array__(self, dtype: Any = None, copy: Any = None) -> NoReturn:
        raise TypeError("A Split is not an array. Pass its .images or its .labels.")

    def __repr__(self) -> str:
        return f"Split({len(self):,} image{'s' * (len(self) != 1)})"


def _numbered(labels: np.ndarray, names: Any) -> tuple[np.ndarray, tuple[str, ...] | None]:
    """Labels as numbers, and the classes' names. Words with no `names` go in sorted order."""
    names = None if names is None else tuple(str(name) for name in names)
    if is_words(labels):
        words, labels = np.unique(labels.astype(str), return_inverse=True)
        names = names or tuple(words.tolist())
        if unknown := set(words.tolist()) - set(names):
            raise DataError(f"has {min(unknown)!r}, which is not in `names`. Add it there.")
        labels = np.array([names.index(word) for word in words])[labels]
    labels = as_labels(labels)
    if names is not None and labels.max(initial=-1) >= len(names):
        raise DataError(
            f"runs up to {labels.max()}, but there are only {len(names)} names. "
            "Name every class, starting with label 0."
        )
    return labels, names
