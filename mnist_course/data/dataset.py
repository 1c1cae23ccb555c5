"""A data set in memory: three splits of images and labels."""

from dataclasses import dataclass, field, replace

import numpy as np


@dataclass(frozen=True, eq=False)
class Split:
    """Images (uint8, N × 28 × 28) and their labels (integers, N). Slice it like a list."""

    images: np.ndarray = field(repr=False)
    labels: np.ndarray = field(repr=False)

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: slice | np.ndarray) -> "Split":
        return Split(self.images[rows], self.labels[rows])

    def __repr__(self) -> str:
        return f"Split({len(self):,} images)"


@dataclass(frozen=True, eq=False)
class Dataset:
    """Images to learn from (`train`), to choose with (`validation`) and to report on (`test`).

    Labels run from 0 to `classes` − 1. `packaged` is true for the course's own copy of MNIST,
    the only data that the chapters' expected figures apply to.
    """

    train: Split
    validation: Split
    test: Split
    classes: int = 10
    packaged: bool = False

    def without_validation(self) -> "Dataset":
        """The same data with the validation images put back in front of the training images."""
        whole = Split(
            np.concatenate([self.validation.images, self.train.images]),
            np.concatenate([self.validation.labels, self.train.labels]),
        )
        return replace(self, train=whole, validation=whole[:0])

    def first(self, count: int) -> "Dataset":
        """The same data with only the first `count` training images."""
        return replace(self, train=self.train[:count])
